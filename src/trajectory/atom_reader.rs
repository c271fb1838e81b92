//! Reads the line of each atom in a step.

use std::io::BufRead;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::cell::Cell;
use super::columns::{
    PositionForm, find, no_column, position_columns, value_columns, vector_columns,
};
use super::elements::{AtomicNumber, Species};
use super::lines::{Lines, ReadError};
use super::step::{Atom, Header, ReadOptions, Wrapping, length, number};
use crate::diagnostic::plural;
use crate::math::LARGEST;

/// Reads the atoms of one step. Its columns are counted from 0.
pub struct AtomReader<'a> {
    header: &'a Header,
    options: &'a ReadOptions,
    /// How many words each line must have.
    width: usize,
    id: Option<usize>,
    species: Option<usize>,
    form: PositionForm,
    /// The position has only two columns in some dumps of flat systems.
    position: Vec<usize>,
    /// The columns that count the cells that an atom has crossed, if they are to be used.
    image: Option<Vec<usize>>,
    /// One column gives the value itself, and several give a vector whose length is the value.
    value: Vec<usize>,
    known_labels: FxHashMap<String, Species>,
}

impl<'a> AtomReader<'a> {
    /// `lines` gives an error its place.
    pub fn new(
        header: &'a Header,
        options: &'a ReadOptions,
        lines: &Lines<impl BufRead>,
    ) -> Result<Self, ReadError> {
        let names = &header.columns;
        let Some((form, position)) = position_columns(names, options.wrapping) else {
            let error = lines.error("the atoms have no positions");
            return Err(error.help("they need columns such as `x y z`, `xs ys zs` or `pos`"));
        };
        if form.is_scaled && header.cell.is_none() {
            return Err(lines.error("the positions are scaled, but the step has no box"));
        }
        let mut image = None;
        if options.wrapping == Wrapping::Unwrap && !form.is_unwrapped {
            image = vector_columns(names, ["ix", "iy", "iz"]);
        }
        let mut value = Vec::new();
        if let Some(name) = &options.value_column {
            value = value_columns(names, name).ok_or_else(|| no_column(names, name, lines))?;
        }

        // `elements=` is about types, so it overrules a dump's own column of elements.
        let species_names = if options.elements.is_empty() {
            ["species", "element", "Z", "typelabel", "type"]
        } else {
            ["type", "species", "element", "Z", "typelabel"]
        };
        Ok(Self {
            header,
            options,
            width: value.iter().fold(names.len(), |width, &column| width.max(column + 1)),
            id: find(names, "id"),
            species: species_names.iter().find_map(|name| find(names, name)),
            form,
            position,
            image,
            value,
            known_labels: FxHashMap::default(),
        })
    }

    /// See [`super::step::Step::is_wrapped`].
    pub fn gives_wrapped_positions(&self) -> bool {
        let is_unwrapped = self.form.is_unwrapped || self.image.is_some();
        self.options.wrapping == Wrapping::Wrap || !is_unwrapped
    }

    /// Reads the current line, which has this place among the step's atoms, counted from 1.
    pub fn read(&mut self, lines: &Lines<impl BufRead>, place: u64) -> Result<Atom, ReadError> {
        let line = lines.line();
        let mut words = Vec::with_capacity(self.width);
        words.extend(line.split_ascii_whitespace());
        if words.len() < self.width || words[0] == super::lammps::ITEM {
            let columns = plural(self.width, "column");
            let wanted = format!("{columns} for atom {place} of {}", self.header.atom_count);
            return Err(lines.expected(&wanted, &line));
        }

        let id = match self.id {
            Some(column) => lines.parse(words[column], "an atom's id")?,
            None => place,
        };
        let species = match self.species {
            Some(column) => self.species_of(words[column], column, lines)?,
            None => self.species_of_type(1, lines)?,
        };
        let mut position = vector_in(&words, &self.position, lines)?;
        if let Some(cell) = &self.header.cell {
            position = self.place_in(cell, position, &words, lines)?;
        }
        Ok(Atom { id, species, position, value: self.value_in(&words, lines)? })
    }

    fn place_in(
        &self,
        cell: &Cell,
        written: DVec3,
        words: &[&str],
        lines: &Lines<impl BufRead>,
    ) -> Result<DVec3, ReadError> {
        let mut position = if self.form.is_scaled { cell.point(written) } else { written };
        if let Some(columns) = &self.image {
            position += cell.offset(vector_in(words, columns, lines)?);
        }
        if self.options.wrapping == Wrapping::Wrap {
            position = cell.wrap(position);
        }
        Ok(position)
    }

    fn value_in(&self, words: &[&str], lines: &Lines<impl BufRead>) -> Result<f64, ReadError> {
        let [column] = self.value[..] else {
            return Ok(vector_in(words, &self.value, lines)?.length());
        };
        match number(words[column]) {
            Some(value) if value.abs() <= LARGEST => Ok(value),
            _ => Err(lines.expected("a number to colour the atom by", words[column])),
        }
    }

    fn species_of(
        &mut self,
        label: &str,
        column: usize,
        lines: &Lines<impl BufRead>,
    ) -> Result<Species, ReadError> {
        if let Some(&species) = self.known_labels.get(label) {
            return Ok(species);
        }
        let are_types = match self.header.columns[column].as_str() {
            "Z" => false,
            "type" => true,
            _ => self.header.numbers_are_types || !self.options.elements.is_empty(),
        };
        let species = match label.parse() {
            Ok(number) if are_types => self.species_of_type(number, lines)?,
            Ok(number) => AtomicNumber::new(number).map_or(Species::Type(number), Species::Element),
            Err(_) => Species::of_label(label),
        };
        self.known_labels.insert(label.to_owned(), species);
        Ok(species)
    }

    fn species_of_type(
        &self,
        number: u32,
        lines: &Lines<impl BufRead>,
    ) -> Result<Species, ReadError> {
        let elements = &self.options.elements;
        if elements.is_empty() {
            return Ok(Species::Type(number));
        }
        match (number as usize).checked_sub(1).and_then(|index| elements.get(index)) {
            Some(&element) => Ok(Species::Element(element)),
            None => Err(lines
                .error(format!("`elements` gives no element for type {number}"))
                .help("list one for each type, from type 1")),
        }
    }
}

fn vector_in(
    words: &[&str],
    columns: &[usize],
    lines: &Lines<impl BufRead>,
) -> Result<DVec3, ReadError> {
    let mut vector = DVec3::ZERO;
    for (axis, &column) in columns.iter().enumerate() {
        vector[axis] = length(lines, words[column])?;
    }
    Ok(vector)
}
