//! The facts about a whole trajectory that are gathered while it is indexed.

use std::collections::BTreeMap;

use super::step::Step;

/// Further names in the comments are ignored.
const MOST_QUANTITIES: usize = 64;

/// What is known of all the steps together.
#[derive(Debug)]
pub struct Overview {
    /// Each step's own number, or else its place from 1.
    pub timesteps: Vec<f64>,
    /// The other numbers that belong to whole steps, by their names.
    pub quantities: BTreeMap<String, StepValues>,
    /// The least and the greatest value of any atom.
    pub value_range: [f64; 2],
    /// The fewest and the most atoms in a step.
    pub atom_counts: [usize; 2],
    /// The names of the first step's columns.
    pub columns: Vec<String>,
    /// Whether any step has a cell.
    pub has_cell: bool,
}

/// A number such as the energy, in each of the steps that give it.
#[derive(Debug, Default)]
pub struct StepValues {
    pub steps: Vec<usize>,
    pub values: Vec<f64>,
}

impl Overview {
    pub(super) fn empty() -> Self {
        Self {
            timesteps: Vec::new(),
            quantities: BTreeMap::new(),
            value_range: [f64::INFINITY, f64::NEG_INFINITY],
            atom_counts: [usize::MAX, 0],
            columns: Vec::new(),
            has_cell: false,
        }
    }

    /// Takes in the next step, which has this index.
    pub(super) fn add(&mut self, index: usize, step: &Step) {
        let header = &step.header;
        if index == 0 {
            self.columns.clone_from(&header.columns);
        }
        self.has_cell |= header.cell.is_some();
        self.timesteps.push(header.timestep.unwrap_or(index as f64 + 1.0));
        let [fewest, most] = self.atom_counts;
        self.atom_counts = [fewest.min(header.atom_count), most.max(header.atom_count)];
        for atom in &step.atoms {
            let [least, greatest] = self.value_range;
            self.value_range = [least.min(atom.value), greatest.max(atom.value)];
        }

        for (name, value) in &header.quantities {
            if self.quantities.len() == MOST_QUANTITIES && !self.quantities.contains_key(name) {
                continue;
            }
            let quantity = self.quantities.entry(name.clone()).or_default();
            if quantity.steps.last() != Some(&index) {
                quantity.steps.push(index);
                quantity.values.push(*value);
            }
        }
    }
}
