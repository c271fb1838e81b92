//! What happens to each atom over the steps: when it comes and goes, and which walls it crosses.
//!
//! Only the changes are kept, so this stays far smaller than the file.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::step::Step;

/// One atom in one step. The order keeps each atom's steps together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct AtomInStep {
    id: u64,
    step: usize,
}

#[derive(Debug, Default)]
pub struct History {
    /// The first step that has each id.
    arrivals: FxHashMap<u64, usize>,
    /// Each step that has an atom which the next step lacks.
    departures: BTreeSet<AtomInStep>,
    /// The whole cells that unwrap an atom, from each step at which they change.
    images: BTreeMap<AtomInStep, [i32; 3]>,
}

impl History {
    /// Notes which atoms have come and gone in the step with this index.
    pub fn note_atoms(&mut self, index: usize, previous: Option<&Step>, step: &Step) {
        let previous_atoms = previous.map_or(&[][..], |previous| &previous.atoms);
        if previous_atoms.iter().map(|atom| atom.id).eq(step.atoms.iter().map(|atom| atom.id)) {
            return;
        }
        for atom in &step.atoms {
            self.arrivals.entry(atom.id).or_insert(index);
        }
        for atom in previous_atoms {
            if step.atom(atom.id).is_none() {
                self.departures.insert(AtomInStep { id: atom.id, step: index - 1 });
            }
        }
    }

    /// Notes which walls the atoms have crossed. `previous` must be unwrapped, and `step` not yet.
    pub fn note_crossings(&mut self, index: usize, previous: &Step, step: &Step) {
        let (Some(previous_cell), Some(cell)) = (&previous.header.cell, &step.header.cell) else {
            return;
        };
        for atom in &step.atoms {
            let image = match previous.atom(atom.id) {
                Some(before) => -previous_cell.jump(before.position, cell, atom.position),
                None => DVec3::ZERO,
            };
            let image = image.to_array().map(|cells| cells as i32);
            if image != self.image(atom.id, index) {
                self.images.insert(AtomInStep { id: atom.id, step: index }, image);
            }
        }
    }

    /// Moves each atom of a step back across all the walls that it has crossed by then.
    pub fn unwrap_atoms(&self, index: usize, step: &mut Step) {
        if let Some(cell) = &step.header.cell {
            for atom in &mut step.atoms {
                atom.position += cell.offset(self.image(atom.id, index).map(f64::from).into());
            }
        }
        step.is_wrapped = false;
    }

    fn image(&self, id: u64, step: usize) -> [i32; 3] {
        let so_far = AtomInStep { id, step: 0 }..=AtomInStep { id, step };
        self.images.range(so_far).next_back().map_or([0; 3], |(_, &image)| image)
    }

    pub fn has_atom(&self, id: u64) -> bool {
        self.arrivals.contains_key(&id)
    }

    /// The lowest and the highest id.
    pub fn id_range(&self) -> Option<[u64; 2]> {
        Some([*self.arrivals.keys().min()?, *self.arrivals.keys().max()?])
    }

    /// For an atom that `step` lacks, the last step before it that has the atom, or else the first.
    pub fn nearest_step_with(&self, id: u64, step: usize) -> Option<usize> {
        let so_far = AtomInStep { id, step: 0 }..=AtomInStep { id, step };
        match self.departures.range(so_far).next_back() {
            Some(departure) => Some(departure.step),
            None => self.arrivals.get(&id).copied(),
        }
    }
}
