//! Decides which mentions of the script's names become slots.

mod declaration;
mod declared;
mod matcher;
mod mentions;
mod scan;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Binder;
use crate::diagnostic::Problems;
use crate::scene::edits::Edits;
use crate::scene::{Fill, Slot, scale};
use crate::source::{Source, Span};
use crate::timeline::{BrokenNames, Graph, Probe, Query, TrackId};
pub use matcher::splits_word;
use scan::{Scan, scan};

/// Binds one template.
struct FileBinder<'a> {
    source: &'a Arc<Source>,
    graph: &'a Graph,
    broken: &'a BrokenNames,
    problems: &'a mut Problems,
    edits: &'a mut Edits,
    declared: &'a BTreeMap<TrackId, Vec<Span>>,
    substring: bool,
    /// Mentions of declared tracks, which POV-Ray itself will give the track's value.
    variables: Vec<(Span, Probe)>,
}

impl Binder<'_> {
    pub(super) fn bind_placeholders(&mut self, templates: &[Arc<Source>]) {
        let scans: Vec<Scan> = templates
            .iter()
            .map(|source| scan(source, &self.draft.graph, self.substring))
            .collect();
        for &(track, name) in scans.iter().flat_map(|scan| &scan.declarations) {
            self.declared.entry(track).or_default().push(name);
        }
        for (track, names) in self.declared.clone() {
            self.drive_declarations(track, &names);
        }
        for (source, scan) in templates.iter().zip(&scans) {
            let mut binder = FileBinder {
                source,
                graph: &self.draft.graph,
                broken: &self.draft.broken,
                problems: self.problems,
                edits: &mut self.edits,
                declared: &self.declared,
                substring: self.substring,
                variables: Vec::new(),
            };
            binder.check_bindings(scan);
            binder.bind_mentions(scan);
            binder.reject_unknown_bones(scan);

            let mut variables = binder.variables;
            variables.extend(self.edits.files[&source.id].1.iter().filter_map(|slot| {
                match self.edits.fills[slot.fill] {
                    Fill::Query { query: Query::Value(probe), .. } if !scan.scales.is_empty() => {
                        Some((slot.span, probe))
                    }
                    _ => None,
                }
            }));
            self.scales.extend(scale::watches(source, &scan.scales, variables));
        }
    }
}

impl FileBinder<'_> {
    fn slots(&mut self) -> &mut Vec<Slot> {
        self.edits.slots_of(self.source)
    }

    fn add_slot(&mut self, span: Span, fill: Fill) {
        let slot = self.edits.slot(span, fill);
        self.slots().push(slot);
    }
}
