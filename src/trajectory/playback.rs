//! Where the atoms are at any moment, which may be between two steps.

use std::io;
use std::sync::Arc;

use glam::{BVec3, DVec3};

use super::cell::Cell;
use super::index::Trajectory;
use super::step::{Atom, Step};
use crate::math::{mix, snap_to_whole};

/// A moment of a trajectory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead {
    /// The step at or before the moment, counted from 0.
    step: usize,
    /// How far the moment is towards the next step. It is below 1, and 0 at the last step.
    share: f64,
}

/// An atom at some moment.
#[derive(Clone, Copy, Debug)]
pub struct PlacedAtom {
    pub atom: Atom,
    /// This is 1, but for an atom that is coming or going, and 0 for one that is not there.
    pub presence: f64,
}

/// The two steps around a moment. They are the same one if the moment is at a step.
pub(super) struct Between {
    earlier: Arc<Step>,
    later: Arc<Step>,
    share: f64,
    pub cell: Option<Cell>,
}

impl Trajectory {
    /// The moment at a place among the steps, which is counted from 1 and may be fractional.
    pub fn playhead(&self, place: f64) -> Playhead {
        let last = self.step_count() as f64 - 1.0;
        let steps = snap_to_whole(place - 1.0).max(0.0).min(last);
        Playhead { step: steps as usize, share: steps.fract() }
    }

    /// A text that changes if the atoms at a moment do, and that takes no reading.
    pub fn signature(&self, playhead: Playhead) -> String {
        let Playhead { step, share } = playhead;
        let earlier = self.fingerprint(step);
        if share == 0.0 {
            return format!("{earlier:016x}");
        }
        format!("{earlier:016x} {:016x} {share}", self.fingerprint(step + 1))
    }

    /// One atom at a moment. An atom that is not there is where it was last, or will be first.
    pub fn atom_at(&self, id: u64, playhead: Playhead) -> io::Result<PlacedAtom> {
        if let Some(placed) = self.between(playhead)?.atom(id) {
            return Ok(placed);
        }
        if let Some(nearest) = self.history.nearest_step_with(id, playhead.step)
            && let Some(&atom) = self.step(nearest)?.atom(id)
        {
            return Ok(PlacedAtom { atom, presence: 0.0 });
        }
        Err(io::Error::other(format!("no step has atom {id}")))
    }

    pub(super) fn between(&self, playhead: Playhead) -> io::Result<Between> {
        let Playhead { step, share } = playhead;
        let earlier = self.step(step)?;
        let mut later = Arc::clone(&earlier);
        let mut cell = earlier.header.cell;
        if share > 0.0 {
            later = self.step(step + 1)?;
            if let (Some(earlier_cell), Some(later_cell)) = (&cell, &later.header.cell) {
                cell = Some(earlier_cell.towards(later_cell, share));
            }
        }
        Ok(Between { earlier, later, share, cell })
    }
}

impl Between {
    /// Every atom that either step has.
    pub fn atoms(&self) -> Vec<PlacedAtom> {
        let mut placed = Vec::with_capacity(self.earlier.atoms.len());
        let mut later_atoms = self.later.atoms.iter().peekable();
        for earlier in &self.earlier.atoms {
            while let Some(newcomer) = later_atoms.next_if(|later| later.id < earlier.id) {
                placed.extend(self.place(None, Some(newcomer)));
            }
            let later = later_atoms.next_if(|later| later.id == earlier.id);
            placed.extend(self.place(Some(earlier), later));
        }
        for newcomer in later_atoms {
            placed.extend(self.place(None, Some(newcomer)));
        }
        placed
    }

    fn atom(&self, id: u64) -> Option<PlacedAtom> {
        self.place(self.earlier.atom(id), self.later.atom(id))
    }

    /// Places an atom, given what each of the two steps has for it.
    fn place(&self, earlier: Option<&Atom>, later: Option<&Atom>) -> Option<PlacedAtom> {
        Some(match (earlier, later) {
            (None, None) => return None,
            (None, Some(&atom)) => PlacedAtom { atom, presence: self.share },
            (Some(earlier), Some(later)) if self.share > 0.0 => {
                let position = self.position(earlier.position, later.position);
                let value = mix(earlier.value, later.value, self.share);
                PlacedAtom { atom: Atom { position, value, ..*earlier }, presence: 1.0 }
            }
            (Some(&atom), _) => PlacedAtom { atom, presence: 1.0 - self.share },
        })
    }

    /// The point on an atom's way from `start` to `end`. If the short way is through a periodic
    /// wall, the atom goes up to that wall, and comes on from the opposite one.
    fn position(&self, start: DVec3, end: DVec3) -> DVec3 {
        let cells = (&self.earlier.header.cell, &self.cell, &self.later.header.cell);
        let (Some(earlier_cell), Some(cell), Some(later_cell)) = cells else {
            return start.lerp(end, self.share);
        };
        let mut jump = DVec3::ZERO;
        if self.later.is_wrapped {
            jump = earlier_cell.jump(start, later_cell, end);
        }
        let unbroken = start.lerp(end - later_cell.offset(jump), self.share);
        let from_middle = cell.fractions(unbroken) - 0.5;
        // Of the two copies of the atom, the one nearer to the cell's middle is inside it.
        let has_crossed: BVec3 = (from_middle + jump).abs().cmplt(from_middle.abs());
        unbroken + cell.offset(DVec3::select(has_crossed, jump, DVec3::ZERO))
    }
}
