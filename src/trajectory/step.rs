//! One step of a trajectory, and the reading of it in either format.

use std::io::BufRead;

use glam::DVec3;

use super::atom_reader::AtomReader;
use super::cell::Cell;
use super::elements::{AtomicNumber, Species};
use super::lines::{Lines, ReadError};
use super::{lammps, xyz};

pub const MOST_ATOMS: usize = 5_000_000;

/// Room is made for no more atoms than this before they are read, since the count may be wrong.
const MOST_RESERVED: usize = 100_000;

/// No length in a sound file is greater, and none this great can overflow.
const LARGEST_LENGTH: f64 = 1e15;

/// The choices that change what is read from a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ReadOptions {
    pub wrapping: Wrapping,
    /// The element of each numbered type, from type 1.
    pub elements: Vec<AtomicNumber>,
    /// The column that gives each atom its value.
    pub value_column: Option<String>,
}

/// What becomes of an atom that crosses a periodic wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrapping {
    #[default]
    AsInFile,
    /// It comes back through the opposite wall.
    Wrap,
    /// It carries on, outside the cell.
    Unwrap,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Atom {
    pub id: u64,
    pub species: Species,
    pub position: DVec3,
    /// Its number in [`ReadOptions::value_column`], or else zero.
    pub value: f64,
}

#[derive(Debug)]
pub struct Step {
    pub header: Header,
    /// The atoms are in the order of their ids.
    pub atoms: Vec<Atom>,
    /// Whether an atom that crosses a periodic wall may have been put back into the cell.
    pub is_wrapped: bool,
}

/// What the lines before a step's atoms say.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub atom_count: usize,
    pub cell: Option<Cell>,
    /// The name of each column of the atoms' lines.
    pub columns: Vec<String>,
    /// Whether a number in the `species` column is a type, and not an atomic number.
    pub numbers_are_types: bool,
    /// The simulation's own number for the step.
    pub timestep: Option<f64>,
    /// Other numbers that belong to the whole step, such as its energy, by their names.
    pub quantities: Vec<(String, f64)>,
}

impl Step {
    /// Reads the next step, or gives `None` at the end of the text.
    pub fn read(
        lines: &mut Lines<impl BufRead>,
        options: &ReadOptions,
    ) -> Result<Option<Self>, ReadError> {
        lines.start_step();
        if !lines.skip_blank_lines()? {
            return Ok(None);
        }
        let mut is_at_first_atom = false;
        let header = if lines.line().starts_with(lammps::ITEM) {
            lammps::read_header(lines)?
        } else {
            xyz::read_header(lines, &mut is_at_first_atom)?
        };

        let mut reader = AtomReader::new(&header, options, lines)?;
        let mut atoms = Vec::with_capacity(header.atom_count.min(MOST_RESERVED));
        for place in 1..=header.atom_count as u64 {
            if place > 1 || !is_at_first_atom {
                lines.require_line()?;
            }
            atoms.push(reader.read(lines, place)?);
        }
        let is_wrapped = reader.gives_wrapped_positions();

        atoms.sort_unstable_by_key(|atom| atom.id);
        if let Some(pair) = atoms.windows(2).find(|pair| pair[0].id == pair[1].id) {
            let id = pair[0].id;
            return Err(lines.error(format!("the step that ends here has two atoms with id {id}")));
        }
        Ok(Some(Self { header, atoms, is_wrapped }))
    }

    pub fn atom(&self, id: u64) -> Option<&Atom> {
        let index = self.atoms.binary_search_by_key(&id, |atom| atom.id).ok()?;
        Some(&self.atoms[index])
    }
}

/// Parses a word of the current line as the number of atoms in a step.
pub fn atom_count(lines: &Lines<impl BufRead>, word: &str) -> Result<usize, ReadError> {
    let count = lines.parse(word, "the number of atoms in a step")?;
    if count > MOST_ATOMS {
        return Err(lines.error(format!("a step may have up to {MOST_ATOMS} atoms, not {count}")));
    }
    Ok(count)
}

/// Parses a word of the current line as a coordinate or a length.
pub fn length(lines: &Lines<impl BufRead>, word: &str) -> Result<f64, ReadError> {
    match number(word) {
        Some(length) if length.abs() <= LARGEST_LENGTH => Ok(length),
        Some(_) => Err(lines.expected("a number no greater than 1e15", word)),
        None => Err(lines.expected("a number", word)),
    }
}

/// A finite number, whose exponent may start with Fortran's `D`.
pub fn number(word: &str) -> Option<f64> {
    let number: f64 = match word.parse() {
        Ok(number) => number,
        Err(_) => word.replace(['D', 'd'], "e").parse().ok()?,
    };
    if number.is_finite() { Some(number) } else { None }
}
