//! Reads the trajectories that atomistic simulations write: XYZ, extended XYZ and LAMMPS text dumps.
//!
//! A [`Trajectory`] reads its file through once, to check it and to note where each step is. After
//! that it holds only the steps that were used last. Everything here is in the file's own axes and
//! units.

mod atom_reader;
mod bonds;
mod cell;
mod columns;
mod elements;
mod envelope;
mod history;
mod index;
mod lammps;
mod lines;
mod look;
mod overview;
mod playback;
mod step;
mod store;
#[cfg(test)]
mod tests;
mod xyz;

pub use elements::{AtomicNumber, Species};
pub use index::Trajectory;
pub use look::{Bonding, Look, Solid, SolidColour};
pub use playback::Playhead;
pub use step::{ReadOptions, Wrapping};
