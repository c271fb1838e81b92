//! Warnings about tracks that change nothing, or more than was meant.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::Binder;
use super::placeholders::splits_word;
use crate::diagnostic::{Diagnostic, nearest, quoted};
use crate::files::name_of;
use crate::pov::{Declaration, Lexer, is_reserved, is_reserved_in_3_8};
use crate::scene::Fill;
use crate::script::family_of;
use crate::source::{Source, Span};
use crate::timeline::{Origin, Query, TrackId};

/// Looking for the reason means searching the whole template, so only the first few get one.
const MOST_EXPLAINED: usize = 20;

impl Binder<'_> {
    pub(super) fn check_names(&mut self, templates: &[Arc<Source>]) {
        let graph = &self.draft.graph;
        let placed = self.edits.fills.iter().filter_map(|fill| fill.query()?.track());
        let placed: BTreeSet<TrackId> = placed.collect();
        self.warn_of_undriven(&placed, templates);
        for track in placed {
            let track = &graph.tracks[track];
            self.problems.extend(
                reserved(&track.name)
                    .filter(|_| track.origin != Origin::Set)
                    .map(|warning| warning.at(track.span)),
            );
        }
        self.warn_of_unused();
        self.warn_of_unread();
        self.warn_of_redeclared(templates);
    }

    /// A name that the template uses is replaced there, so an include that declares it is left alone.
    fn warn_of_undriven(&mut self, placed: &BTreeSet<TrackId>, templates: &[Arc<Source>]) {
        // Looking into includes costs a survey, which a scene with none is spared.
        if memchr::memmem::find(self.files.main.bytes(), b"include").is_none() {
            return;
        }
        let own = self.files.users_own();
        for track in placed.iter().filter(|track| !self.declared.contains_key(track)) {
            let name = &self.draft.graph.tracks[*track].name;
            let places = self.declared_in_includes(name, templates, |_| true);
            if let Some((place, file)) = places
                .into_iter()
                .find_map(|place| Some((place, own.iter().find(|file| file.id == place.file)?)))
            {
                let warning = Diagnostic::warning(format!(
                    "`{name}` is replaced in the template, but this declaration keeps its value"
                ));
                self.problems.push(warning.at(place).help(format!(
                    "to drive the declaration instead, add the line `TEMPLATE:{}`",
                    name_of(&file.path)
                )));
            }
        }
    }

    fn warn_of_unused(&mut self) {
        let graph = &self.draft.graph;
        let mut unused = graph.unused_tracks(self.code_queries());
        // A scene need not show the whole of a family, and one warning does for all of it.
        let family = |track: TrackId| {
            family_of(&graph.tracks[track].name)
                .map(|(name, _)| name)
                .filter(|name| graph.families.contains_key(*name))
        };
        let mut counts: HashMap<&str, usize> = HashMap::new();
        unused.retain(|&track| {
            family(track).is_none_or(|name| {
                let count = counts.entry(name).or_default();
                *count += 1;
                *count == graph.families[name].members.len()
            })
        });
        if unused.is_empty() {
            return;
        }
        let remarked = self.edits.fills.iter().filter_map(Fill::query).chain(self.code_queries());
        let unmentioned: BTreeSet<TrackId> = graph.unused_tracks(remarked).into_iter().collect();
        let words: BTreeSet<&str> =
            Lexer::new(&self.files.main).map(|token| token.word()).collect();
        for (count, index) in unused.into_iter().enumerate() {
            let track = &graph.tracks[index];
            let reason =
                (count < MOST_EXPLAINED).then(|| self.explain(&track.name, &words)).flatten();
            // A value in a comment may be all that was wanted.
            if reason.is_none() && !unmentioned.contains(&index) {
                continue;
            }
            let warning = Diagnostic::warning(format!(
                "the template never uses {}",
                quoted(family(index).unwrap_or(&track.name))
            ))
            .at(track.span);
            self.problems.push(
                warning
                    .help("put its name where the scene needs its value, or remove the track")
                    .prefer_help(reason),
            );
            self.problems.extend(reserved(&track.name).map(|warning| warning.at(track.span)));
        }
    }

    /// A declaration that is driven, but that nothing reads.
    fn warn_of_unread(&mut self) {
        let (graph, files) = (&self.draft.graph, self.files);
        let is_unread = |track: &TrackId| {
            let (survey, name) = (files.survey(), &graph.tracks[*track].name);
            !(survey.has_unseen_code
                || survey.obstacle.is_some()
                || survey.walk.builds_words()
                || survey.mentions_any(&[name]))
        };
        let unread: BTreeSet<TrackId> = self.declared.keys().copied().filter(is_unread).collect();
        if unread.is_empty() {
            return;
        }
        let is_other = |query: &Query| query.track().is_none_or(|track| !unread.contains(&track));
        for track in graph
            .unused_tracks(self.code_queries().into_iter().filter(is_other))
            .into_iter()
            .filter(|track| unread.contains(track))
        {
            let name = &graph.tracks[track].name;
            let warning = Diagnostic::warning(format!(
                "the scene declares `{name}` but never reads it, so its track changes nothing"
            ));
            let hint = "the scene may have the value written out instead; REPLACE or CAMERA can drive that";
            self.problems.push(warning.at(self.declared[&track][0]).help(hint));
        }
    }

    /// A declaration in the main file that a later include overrules.
    fn warn_of_redeclared(&mut self, templates: &[Arc<Source>]) {
        let main = self.files.main.id;
        for (&track, names) in &self.declared {
            let Some(own) = names.iter().filter(|name| name.file == main).max() else { continue };
            let name = &self.draft.graph.tracks[track].name;
            let overrules = |found: &Declaration<'_>| {
                !found.is_default
                    && !found
                        .value
                        .clone()
                        .take(200)
                        .take_while(|token| !token.is_any(b";#"))
                        .any(|token| token.word() == name)
            };
            let survey = self.files.survey();
            let is_later = |place: &Span| {
                let includers = survey.with_includers([place.file]);
                let later = survey
                    .uses
                    .iter()
                    .filter(|used| used.site.keyword.file == main && used.site.keyword > *own);
                later.flat_map(|used| &used.includes).any(|(_, file)| includers.contains(file))
            };
            if let Some(again) =
                self.declared_in_includes(name, templates, overrules).into_iter().find(is_later)
            {
                let warning = Diagnostic::warning(format!(
                    "an include declares `{name}` again, so its track changes nothing after that"
                ));
                let hint = "remove the template's declaration, and kf drives the include's instead";
                self.problems.push(warning.at(*own).label(again, "this one wins").help(hint));
            }
        }
    }

    fn explain(&self, name: &str, words: &BTreeSet<&str>) -> Option<String> {
        let graph = &self.draft.graph;
        if let Some((bone, _)) = name.split_once('.') {
            if graph.names.contains_key(bone) {
                return Some(format!(
                    "nothing in the template follows that bone; place a shape with `{bone}.world`"
                ));
            }
            if let Some(bone) = nearest(bone, graph.bone_names()) {
                return Some(format!("did you mean a channel of the bone `{bone}`?"));
            }
        }
        let is_include = |source: &Arc<Source>| source.id != self.files.main.id;
        if let Some(file) = self.files.declaring(name).into_iter().find(is_include) {
            return Some(format!(
                "{} declares it, but in a macro, or not as a value that kf can replace; try MOVE or REPLACE",
                name_of(&file.path)
            ));
        }
        if let Some(file) = self
            .files
            .users_own()
            .into_iter()
            .filter(is_include)
            .find(|source| has_in_code(source, name))
        {
            return Some(format!(
                "it is only in the included file {0}; add the line `TEMPLATE:{0}`",
                name_of(&file.path)
            ));
        }
        if let Some(longer) =
            words.iter().find(|word| word.len() > name.len() && word.contains(name))
        {
            return Some(format!(
                "it is only inside the longer word {}; correct the name, or pass `--substring`",
                quoted(longer)
            ));
        }
        let others = words
            .iter()
            .copied()
            .filter(|word| !graph.names.contains_key(*word) && !is_reserved(word));
        nearest(name, others).map(|near| format!("did you mean `{near}`, which the template has?"))
    }
}

fn has_in_code(source: &Source, name: &str) -> bool {
    let bytes = source.bytes();
    let stands_at = |at: usize| {
        bytes[at..].starts_with(name.as_bytes()) && !splits_word(bytes, at + name.len())
    };
    memchr::memmem::find(bytes, name.as_bytes()).is_some()
        && Lexer::new(source).code().any(|token| stands_at(token.span.start))
}

fn reserved(name: &str) -> Option<Diagnostic> {
    let who = if is_reserved(name) {
        "POV-Ray"
    } else {
        is_reserved_in_3_8(name).then_some("POV-Ray 3.8")?
    };
    let warning = Diagnostic::warning(format!(
        "{who} reserves the word `{name}`, and kf replaces it wherever it stands"
    ));
    Some(warning.help(format!("rename the track, for example to `My_{name}`")))
}
