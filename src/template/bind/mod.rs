//! Decides which mentions of the script's names become slots.

mod declared;
mod mentions;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::scan::{Context, scan};
use super::{Fill, Slot, Template, scale};
use crate::diagnostic::Problems;
use crate::math::Precision;
use crate::source::{Source, Span};
use crate::timeline::{BrokenNames, Draft, Graph, Probe, Query, TrackId};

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
) -> Template {
    let graph = &draft.graph;
    let scan = scan(&source, graph, options.substring);
    let mut binder = Binder {
        source: &source,
        graph,
        broken: &draft.broken,
        problems,
        slots: Vec::new(),
        fills: Vec::new(),
        fill_numbers: HashMap::new(),
        declared: HashSet::new(),
        variables: Vec::new(),
    };
    binder.bind_declarations(&scan);
    binder.warn_of_tests(&scan);
    binder.bind_mentions(&scan);
    binder.reject_unknown_bones(&scan);

    let Binder { slots, fills, mut variables, .. } = binder;
    variables.extend(slots.iter().filter_map(|slot| match fills[slot.fill] {
        Fill::Query { query: Query::Value(probe), .. } if !scan.scales.is_empty() => {
            Some((slot.span, probe))
        }
        _ => None,
    }));
    let scales = scale::watches(&source, &scan.scales, variables);
    let fills_strings =
        scan.mentions.iter().any(|it| matches!(it.context, Context::Text | Context::FileName));
    Template { source, slots, fills, scales, fills_strings, precision: options.precision }
}

struct Binder<'a> {
    source: &'a Source,
    graph: &'a Graph,
    broken: &'a BrokenNames,
    problems: &'a mut Problems,
    slots: Vec<Slot>,
    fills: Vec<Fill>,
    fill_numbers: HashMap<Fill, usize>,
    /// The tracks that the template declares.
    declared: HashSet<TrackId>,
    /// Mentions of those, which POV-Ray itself will give the track's value.
    variables: Vec<(Span, Probe)>,
}

impl Binder<'_> {
    fn add_slot(&mut self, span: Span, fill: Fill) {
        let number = *self.fill_numbers.entry(fill).or_insert(self.fills.len());
        if number == self.fills.len() {
            self.fills.push(fill);
        }
        self.slots.push(Slot { span, fill: number });
    }
}
