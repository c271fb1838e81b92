//! Turns edits into a scene. A changed include becomes a side file, and so does each file on the
//! way to it, because POV-Ray would find the original first.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use super::edits::{Slot, quoted_path};
use super::{Edits, Fill, FillId, Scene, Template, TemplateId};
use crate::math::Precision;
use crate::source::{FileId, Source, Span};
use crate::survey::{Access, Survey};

/// What wraps a computed `#include` name, to turn it into that of a side file.
const REDIRECT: &str = "Kf_Side_File";

impl Edits {
    /// Passes the name at `operand` through a macro, given as far as its last argument. The
    /// `concat` makes POV-Ray leave the macro before it opens the file.
    pub fn wrap(&mut self, source: &Arc<Source>, operand: Span, call: &str) {
        self.insert(source, operand.start, [Fill::Text(format!("concat(\"\",{call}"))]);
        self.insert(source, operand.end, [Fill::text("))")]);
    }

    /// Points each `#include` that leads to one of `copied` at its side file.
    pub fn redirect(&mut self, survey: &Survey, copied: &HashSet<FileId>) {
        let mut by_name = BTreeMap::new();
        for used in &survey.uses {
            let mut targets =
                used.includes.iter().filter(|(_, file)| copied.contains(file)).peekable();
            let (Some(&&(_, first)), Some(operand)) = (targets.peek(), used.site.operand) else {
                continue;
            };
            let source = survey.finder.sources().get(operand.file);
            let has_slots = self.files.get(&operand.file).is_some_and(|(_, slots)| {
                slots.iter().any(|slot| (operand.start..operand.end).contains(&slot.span.start))
            });
            if matches!(used.access, Access::Fixed(_)) && !has_slots {
                self.replace(&source, operand, quoted_path(Fill::SideName(first)));
            } else {
                by_name.extend(targets.cloned());
                self.wrap(&source, operand, &format!("{REDIRECT}("));
            }
        }
        if by_name.is_empty() {
            return;
        }
        let mut fills =
            vec![Fill::Text(format!("#macro {REDIRECT}(Kf_Name) #local Kf_Path = Kf_Name; "))];
        for (name, file) in by_name {
            fills.push(Fill::Text(format!(
                "#if (strcmp(Kf_Name, \"{name}\") = 0) #local Kf_Path = "
            )));
            fills.extend(quoted_path(Fill::SideName(file)));
            fills.push(Fill::text("; #end "));
        }
        self.prepend(fills.into_iter().chain([Fill::text("Kf_Path #end ")]));
    }
}

impl Scene {
    /// `survey` is needed only if more than the main file is changed.
    pub(super) fn link<'a>(
        edits: Edits,
        precision: Precision,
        survey: impl FnOnce(&Edits) -> &'a Survey,
    ) -> Self {
        let mut linked = edits.clone();
        if edits.files.len() > 1 {
            let survey = survey(&edits);
            let mut copied = survey.with_includers(edits.files.keys().copied());
            copied.remove(&edits.main.id);
            linked.redirect(survey, &copied);
        }
        Self::assemble(edits, linked, precision)
    }

    /// `linked` is `edits` with every side file's includers redirected.
    pub(super) fn assemble(edits: Edits, linked: Edits, precision: Precision) -> Self {
        let Edits { main, files, fills, .. } = linked;
        let mut files: Vec<_> = files.into_values().collect();
        files.sort_by_key(|(source, _)| source.id != main.id);
        let template = |(source, mut slots): (Arc<Source>, Vec<Slot>)| {
            slots.sort_by_key(|slot| slot.span);
            Template { source, slots, identity: 0, varying: Vec::new() }
        };
        let mut scene =
            Self { templates: files.into_iter().map(template).collect(), fills, edits, precision };
        scene.identify_side_files();
        scene
    }

    /// A side file is named by what it is made from. That needs no order, so includes may loop.
    fn identify_side_files(&mut self) {
        let ids: HashMap<FileId, TemplateId> = self
            .templates
            .iter_enumerated()
            .map(|(id, template)| (template.source.id, id))
            .collect();
        let sides: Vec<TemplateId> = self.templates.indices().skip(1).collect();
        let own: HashMap<TemplateId, u128> =
            sides.iter().map(|&id| (id, self.hash_of(&self.templates[id]))).collect();
        for side in sides {
            let (mut below, mut hasher, mut varying) = (vec![side], Xxh3Default::new(), Vec::new());
            let (mut seen, mut next) = (HashSet::<FillId>::new(), 0);
            while let Some(&id) = below.get(next) {
                next += 1;
                hasher.update(&own[&id].to_le_bytes());
                for slot in self.templates[id].slots.iter().filter(|slot| seen.insert(slot.fill)) {
                    match &self.fills[slot.fill] {
                        Fill::SideName(file) => below.push(ids[file]),
                        fill => varying.extend(fill.query().map(|_| slot.fill)),
                    }
                }
            }
            (self.templates[side].identity, self.templates[side].varying) =
                (hasher.digest128(), varying);
        }
    }

    fn hash_of(&self, template: &Template) -> u128 {
        let mut hasher = Xxh3Default::new();
        hasher.update(template.source.bytes());
        let mut numbers = HashMap::new();
        for slot in &template.slots {
            let count = numbers.len();
            let number = *numbers.entry(slot.fill).or_insert(count);
            let text =
                if let Fill::Text(text) = &self.fills[slot.fill] { text.as_str() } else { "" };
            hasher.update(
                format!("\n{} {} {number} {text}", slot.span.start, slot.span.end).as_bytes(),
            );
        }
        hasher.digest128()
    }
}
