//! Decides which mentions of the script's names become slots.

mod declaration;
mod declared;
mod matcher;
mod mentions;
mod scan;
mod unused;

use std::collections::HashSet;
use std::sync::Arc;

use super::{Binding, Edits, Fill, Scene, Slot, scale};
use crate::diagnostic::Problems;
use crate::math::Precision;
use crate::source::{Source, Span};
use crate::timeline::{BrokenNames, Draft, Graph, Probe, Query, TrackId};
use scan::scan;

#[derive(Clone, Copy, Debug, Default)]
pub struct BindOptions {
    /// Match names as plain text, as KF.jar does, and not as whole words.
    pub substring: bool,
    pub precision: Precision,
}

pub fn bind(
    source: Arc<Source>,
    draft: &Draft,
    options: BindOptions,
    problems: &mut Problems,
) -> Binding {
    let graph = &draft.graph;
    let scan = scan(&source, graph, options.substring);
    let mut edits = Edits::new(Arc::clone(&source));
    let mut binder = Binder {
        source: &source,
        graph,
        broken: &draft.broken,
        problems,
        edits: &mut edits,
        declared: HashSet::new(),
        variables: Vec::new(),
    };
    binder.bind_declarations(&scan);
    binder.warn_of_tests(&scan);
    binder.bind_mentions(&scan);
    binder.reject_unknown_bones(&scan);

    let mut variables = binder.variables;
    variables.extend(edits.files[&source.id].1.iter().filter_map(|slot| {
        match edits.fills[slot.fill] {
            Fill::Query { query: Query::Value(probe), .. } if !scan.scales.is_empty() => {
                Some((slot.span, probe))
            }
            _ => None,
        }
    }));
    let scales = scale::watches(&source, &scan.scales, variables);
    Binding { scene: Scene::assemble(edits.clone(), edits, options.precision), scales }
}

struct Binder<'a> {
    source: &'a Arc<Source>,
    graph: &'a Graph,
    broken: &'a BrokenNames,
    problems: &'a mut Problems,
    edits: &'a mut Edits,
    /// The tracks that the template declares.
    declared: HashSet<TrackId>,
    /// Mentions of those, which POV-Ray itself will give the track's value.
    variables: Vec<(Span, Probe)>,
}

impl Binder<'_> {
    fn slots(&mut self) -> &mut Vec<Slot> {
        self.edits.slots_of(self.source)
    }

    fn add_slot(&mut self, span: Span, fill: Fill) {
        let slot = self.edits.slot(span, fill);
        self.slots().push(slot);
    }
}
