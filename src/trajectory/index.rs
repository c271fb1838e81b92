//! A trajectory's file, indexed so that any step can be read when it is needed.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::elements::Species;
use super::envelope::Envelope;
use super::history::History;
use super::lines::{Lines, ReadError};
use super::overview::Overview;
use super::step::{ReadOptions, Step, Wrapping};
use super::store::{StepStore, StoredStep};
use crate::diagnostic::{Diagnostic, plural};
use crate::frames::MOST_FRAMES;

/// The steps that were used last are kept, up to this many atoms and this many steps.
const MOST_KEPT_ATOMS: usize = 500_000;
const MOST_KEPT_STEPS: usize = 256;

/// A moment between two steps needs both, however large they are.
const FEWEST_KEPT_STEPS: usize = 2;

const MOST_SPECIES: usize = 10_000;

/// An indexed file. It has at least one atom. Its steps are counted from 0.
#[derive(Debug)]
pub struct Trajectory {
    path: PathBuf,
    pub(super) options: ReadOptions,
    store: StepStore,
    steps: Vec<IndexedStep>,
    pub(super) history: History,
    /// The envelope of the centres of each species' atoms.
    pub(super) envelopes: FxHashMap<Species, Envelope>,
    pub(super) cell_envelope: Envelope,
    /// The first step that has any atoms.
    pub(super) first_filled_step: Option<usize>,
    /// The steps that were used last, the latest first.
    kept: Mutex<VecDeque<(usize, Arc<Step>)>>,
    pub overview: Overview,
    /// The warning about an end that is missing.
    pub warning: Option<Diagnostic>,
}

#[derive(Clone, Copy, Debug)]
struct IndexedStep {
    stored: StoredStep,
    /// The hash of all the text that decides its atoms.
    fingerprint: u64,
}

impl Trajectory {
    /// Reads a file through, and checks every step.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self, Diagnostic> {
        let cannot_read = format!("cannot read the trajectory {}", path.display());
        let (text, store) = StepStore::open(path)
            .map_err(|cause| Diagnostic::error(format!("{cannot_read}: {cause}")))?;
        let mut trajectory = Self::empty(path, options, store);
        let warning = match trajectory.index_steps(&mut Lines::new(text)) {
            Ok(Ending::Whole) => None,
            Ok(Ending::NoLineEnd) => Some(trajectory.warning_of_no_line_end()),
            Err(ReadError::CutOff) => Some(trajectory.warning_of_cut()),
            Err(ReadError::Invalid(error)) => return Err(error.in_context(&cannot_read)),
        };
        if trajectory.first_filled_step.is_none() {
            let reason = if warning.is_some() { "no whole step" } else { "no atoms" };
            return Err(Diagnostic::error(format!("{cannot_read}: it has {reason}")));
        }
        Ok(Self { warning, ..trajectory })
    }

    fn empty(path: &Path, options: &ReadOptions, store: StepStore) -> Self {
        Self {
            path: path.to_owned(),
            options: options.clone(),
            store,
            steps: Vec::new(),
            history: History::default(),
            envelopes: FxHashMap::default(),
            cell_envelope: Envelope::default(),
            first_filled_step: None,
            kept: Mutex::default(),
            overview: Overview::empty(),
            warning: None,
        }
    }

    fn index_steps(&mut self, lines: &mut Lines<impl BufRead>) -> Result<Ending, ReadError> {
        let mut previous: Option<Step> = None;
        let mut ending = Ending::Whole;
        while let Some(mut step) = Step::read(lines, &self.options)? {
            let index = self.steps.len();
            if index == MOST_FRAMES as usize || self.envelopes.len() > MOST_SPECIES {
                return Err(lines.error(format!(
                    "a trajectory may have up to {MOST_FRAMES} steps and {MOST_SPECIES} kinds of atom"
                )));
            }
            if !lines.is_line_ended() {
                ending = Ending::NoLineEnd;
            }
            let stored = self.store.add(lines.step_bytes())?;
            let mut fingerprint = stored.hash;
            if self.must_unwrap(&step) {
                if let Some(previous) = &previous {
                    self.history.note_crossings(index, previous, &step);
                    let earlier = self.fingerprint(index - 1);
                    fingerprint = xxh3_64_with_seed(&stored.hash.to_le_bytes(), earlier);
                }
                self.history.unwrap_atoms(index, &mut step);
            }
            self.steps.push(IndexedStep { stored, fingerprint });
            self.history.note_atoms(index, previous.as_ref(), &step);
            self.note_extent(index, &step);
            self.overview.add(index, &step);
            previous = Some(step);
        }
        Ok(ending)
    }

    /// Whether a step is to be unwrapped, though the file does not say which walls were crossed.
    fn must_unwrap(&self, step: &Step) -> bool {
        self.options.wrapping == Wrapping::Unwrap && step.is_wrapped
    }

    fn note_extent(&mut self, index: usize, step: &Step) {
        for atom in &step.atoms {
            self.envelopes.entry(atom.species).or_default().add(atom.position);
            self.first_filled_step.get_or_insert(index);
        }
        for corner in step.header.cell.iter().flat_map(|cell| cell.corners()) {
            self.cell_envelope.add(corner);
        }
    }

    fn warning_of_cut(&self) -> Diagnostic {
        let path = self.path.display();
        let whole = plural(self.steps.len(), "whole step");
        Diagnostic::warning(format!("{path} is cut off after {whole}, so it plays up to there"))
    }

    fn warning_of_no_line_end(&self) -> Diagnostic {
        let path = self.path.display();
        Diagnostic::warning(format!(
            "{path} has no last line end, so its last number may be cut off"
        ))
        .help("if the file is whole, end its last line")
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn has_atom(&self, id: u64) -> bool {
        self.history.has_atom(id)
    }

    /// The lowest and the highest id of any atom.
    pub fn id_range(&self) -> [u64; 2] {
        self.history.id_range().unwrap_or_default()
    }

    /// Every kind of atom in it, in no particular order.
    pub fn species(&self) -> impl Iterator<Item = Species> {
        self.envelopes.keys().copied()
    }

    /// A hash that changes if a step's atoms do, but not if later steps are added.
    pub fn fingerprint(&self, step: usize) -> u64 {
        self.steps[step].fingerprint
    }

    /// Reads a step, unless it is among those that were used last.
    pub(super) fn step(&self, index: usize) -> io::Result<Arc<Step>> {
        let known =
            self.kept().iter().find(|(kept, _)| *kept == index).map(|(_, step)| step.clone());
        let step = match known {
            Some(step) => step,
            None => Arc::new(self.read_step(index).map_err(|cause| {
                io::Error::other(format!("cannot read {}: {cause}", self.path.display()))
            })?),
        };

        let [_, most_atoms] = self.overview.atom_counts;
        let room = (MOST_KEPT_ATOMS / most_atoms).clamp(FEWEST_KEPT_STEPS, MOST_KEPT_STEPS);
        let mut kept = self.kept();
        kept.retain(|(other, _)| *other != index);
        kept.push_front((index, Arc::clone(&step)));
        kept.truncate(room);
        Ok(step)
    }

    fn read_step(&self, index: usize) -> io::Result<Step> {
        let text = self.store.text_of(self.steps[index].stored)?;
        let step = Step::read(&mut Lines::new(text.as_slice()), &self.options);
        let mut step = step.ok().flatten().expect("this very text has been read before");
        if self.must_unwrap(&step) {
            self.history.unwrap_atoms(index, &mut step);
        }
        Ok(step)
    }

    fn kept(&self) -> MutexGuard<'_, VecDeque<(usize, Arc<Step>)>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How a file ends, if its last step has all of its lines.
enum Ending {
    Whole,
    NoLineEnd,
}
