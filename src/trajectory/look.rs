//! Turns the atoms at a moment into coloured balls and rods.

use std::io;

use glam::DVec3;

use super::bonds::{near_pairs, spacing};
use super::elements::Species;
use super::envelope::Envelope;
use super::index::Trajectory;
use super::playback::{PlacedAtom, Playhead};
use super::step::Atom;

/// A ball's radius, in covalent radii. Balls are smaller where they would hide their bonds.
const BALL_SIZE: f64 = 0.9;
const BONDED_BALL_SIZE: f64 = 0.5;

/// A bond's radius, in radii of the smaller of its two balls.
const BOND_THICKNESS: f64 = 0.38;

/// Two atoms are bonded up to this many times the sum of their covalent radii.
const BOND_TOLERANCE: f64 = 1.25;

/// The radius of a cell's edges, as a share of its diagonal.
const EDGE_THICKNESS: f64 = 0.003;
const EDGE_COLOUR: u32 = 0x404040;

/// How far the envelope reaches beyond a cell, in radii of the largest ball. LAMMPS lets atoms drift a
/// little past a wall before it wraps them.
const ROOM_AT_WALLS: f64 = 1.5;

/// The sides of the envelope are rounded outward to this share of the first step's size.
const ENVELOPE_GRAIN: f64 = 0.025;

/// The colours of types that name no element, from type 1. Colour-blind people can tell them apart.
const TYPE_COLOURS: [u32; 7] =
    [0x56B4E9, 0xE69F00, 0x009E73, 0xCC79A7, 0xF0E442, 0x0072B2, 0xD55E00];

/// How a trajectory is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// The factor on the size of every ball.
    pub radius: f64,
    pub bonding: Option<Bonding>,
    pub shows_cell: bool,
    /// The values at the two ends of the colour scale, if the atoms are coloured by their values.
    pub value_range: Option<[f64; 2]>,
    /// What stands for the covalent radius of a type that names no element.
    type_radius: f64,
    /// The power of two that is nearest to the diagonal of the box around the first step.
    first_size: f64,
}

/// Which atoms are joined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bonding {
    /// Those that nearly touch, at their covalent radii.
    ByRadii,
    /// Those that are no further apart than this.
    Within(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    Ball { centre: DVec3, radius: f64 },
    Rod { ends: [DVec3; 2], radius: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SolidColour {
    /// An sRGB colour, as `0xRRGGBB`.
    Fixed(u32),
    /// A place on the colour scale, whose top is [`u8::MAX`].
    OnScale(u8),
}

impl Look {
    /// Plain balls. Only the first step decides their sizes, so that later steps change nothing.
    pub fn of(trajectory: &Trajectory) -> io::Result<Self> {
        let first = trajectory.step(trajectory.first_filled_step.unwrap_or_default())?;
        let points: Vec<DVec3> = first.atoms.iter().map(|atom| atom.position).collect();
        let spacing = spacing(&points).unwrap_or(1.0);
        let [low, high] = crate::math::bounds(points);
        Ok(Self {
            radius: 1.0,
            bonding: None,
            shows_cell: false,
            value_range: None,
            type_radius: spacing / 2.0,
            first_size: libm::exp2(libm::log2(low.distance(high) + spacing).round()),
        })
    }

    /// All that decides the shapes, besides the steps themselves.
    pub fn signature(&self, trajectory: &Trajectory) -> String {
        let mut drawn = Self { first_size: 0.0, ..*self };
        if trajectory.species().all(|species| matches!(species, Species::Element(_))) {
            drawn.type_radius = 0.0;
        }
        format!("{drawn:?} {:?}", trajectory.options)
    }

    /// A convex shape that holds all that is drawn at any step.
    pub fn envelope(&self, trajectory: &Trajectory) -> Envelope {
        let mut envelope = Envelope::default();
        let mut largest_radius: f64 = 0.0;
        for (&species, centres) in &trajectory.envelopes {
            largest_radius = largest_radius.max(self.ball_radius(species));
            envelope.join(&centres.widened(self.ball_radius(species)));
        }
        if self.shows_cell {
            // With room for any atom at a wall, later steps leave the view as it is.
            let room = (ROOM_AT_WALLS * largest_radius).max(EDGE_THICKNESS * self.first_size);
            envelope.join(&trajectory.cell_envelope.widened(room));
        }
        envelope.rounded_outward(ENVELOPE_GRAIN * self.first_size)
    }

    /// Gives `draw` each shape of a moment.
    pub fn draw(
        &self,
        trajectory: &Trajectory,
        playhead: Playhead,
        mut draw: impl FnMut(Solid, SolidColour),
    ) -> io::Result<()> {
        let between = trajectory.between(playhead)?;
        let atoms = between.atoms();
        for placed in &atoms {
            let ball = Solid::Ball { centre: placed.atom.position, radius: self.radius_of(placed) };
            draw(ball, self.colour(&placed.atom));
        }
        for [first, second] in self.bonds(&atoms)? {
            self.draw_bond(&atoms[first], &atoms[second], &mut draw);
        }
        if self.shows_cell
            && let Some(cell) = &between.cell
        {
            let radius = EDGE_THICKNESS * cell.offset(DVec3::ONE).length();
            for ends in cell.outline() {
                draw(Solid::Rod { ends, radius }, SolidColour::Fixed(EDGE_COLOUR));
            }
            for centre in cell.corners() {
                draw(Solid::Ball { centre, radius }, SolidColour::Fixed(EDGE_COLOUR));
            }
        }
        Ok(())
    }

    fn bonds(&self, atoms: &[PlacedAtom]) -> io::Result<Vec<[usize; 2]>> {
        let Some(bonding) = self.bonding else { return Ok(Vec::new()) };
        let mut points = Vec::new();
        let mut reaches = Vec::new();
        for PlacedAtom { atom, .. } in atoms {
            points.push(atom.position);
            reaches.push(match bonding {
                Bonding::ByRadii => BOND_TOLERANCE * self.covalent_radius(atom.species),
                Bonding::Within(length) => length / 2.0,
            });
        }
        near_pairs(&points, &reaches)
    }

    /// Each atom colours its own half of what shows between the two balls.
    fn draw_bond(
        &self,
        first: &PlacedAtom,
        second: &PlacedAtom,
        draw: &mut impl FnMut(Solid, SolidColour),
    ) {
        let start = first.atom.position;
        let end = second.atom.position;
        let radius = BOND_THICKNESS * self.radius_of(first).min(self.radius_of(second));
        let first_colour = self.colour(&first.atom);
        let second_colour = self.colour(&second.atom);
        if first_colour == second_colour {
            return draw(Solid::Rod { ends: [start, end], radius }, first_colour);
        }
        let shift = (self.radius_of(first) - self.radius_of(second)) / 2.0;
        let middle = start.midpoint(end) + (end - start).normalize_or_zero() * shift;
        draw(Solid::Rod { ends: [start, middle], radius }, first_colour);
        draw(Solid::Rod { ends: [middle, end], radius }, second_colour);
    }

    fn covalent_radius(&self, species: Species) -> f64 {
        match species {
            Species::Element(number) => number.element().radius,
            Species::Type(_) | Species::Label(_) => self.type_radius,
        }
    }

    fn ball_radius(&self, species: Species) -> f64 {
        let size = if self.bonding.is_some() { BONDED_BALL_SIZE } else { BALL_SIZE };
        self.radius * size * self.covalent_radius(species)
    }

    /// An atom grows as it comes, and shrinks as it goes.
    fn radius_of(&self, placed: &PlacedAtom) -> f64 {
        self.ball_radius(placed.atom.species) * placed.presence
    }

    fn colour(&self, atom: &Atom) -> SolidColour {
        if let Some([low, high]) = self.value_range {
            let share = if high > low { (atom.value - low) / (high - low) } else { 0.5 };
            return SolidColour::OnScale((share.clamp(0.0, 1.0) * f64::from(u8::MAX)).round() as u8);
        }
        SolidColour::Fixed(match atom.species {
            Species::Element(number) => number.element().colour,
            Species::Type(number) | Species::Label(number) => {
                TYPE_COLOURS[number.saturating_sub(1) as usize % TYPE_COLOURS.len()]
            }
        })
    }
}
