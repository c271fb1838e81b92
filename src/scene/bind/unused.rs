//! Warnings about the script's names, in the light of the template.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::matcher::splits_word;
use crate::diagnostic::{Diagnostic, Problems, nearest, quoted};
use crate::pov::{Lexer, is_reserved};
use crate::scene::{Fill, Scene};
use crate::source::Source;
use crate::survey::Finder;
use crate::timeline::{Graph, Probe, Quantity, Query, TrackId};

/// Looking for the reason means searching the whole template, so only the first few get one.
const MOST_EXPLAINED: usize = 20;

impl Scene {
    pub fn check_names(&self, graph: &Graph, finder: &Arc<Finder>, problems: &mut Problems) {
        let mut warned = BTreeSet::new();
        for query in self.queries() {
            if let Query::Value(Probe { quantity: Quantity::Track(index), .. }) = query
                && let track = &graph.tracks[index]
                && is_reserved(&track.name)
                && warned.insert(index)
            {
                problems.push(reserved(&track.name).at(track.span));
            }
        }

        let unused = graph.unused_tracks(self.fills.iter().filter_map(|fill| match fill {
            Fill::Query { query, .. } => Some(*query),
            _ => None,
        }));
        if unused.is_empty() {
            return;
        }
        let unmentioned: BTreeSet<TrackId> =
            graph.unused_tracks(self.queries()).into_iter().collect();
        let words: BTreeSet<&str> = Lexer::new(self.main()).map(|token| token.word()).collect();
        let files = self.survey(finder).walk.files;
        let includes: Vec<_> =
            files[1..].iter().map(|file| finder.sources().get(file.file)).collect();
        for (count, index) in unused.into_iter().enumerate() {
            let track = &graph.tracks[index];
            let reason = (count < MOST_EXPLAINED)
                .then(|| explain(&track.name, graph, &words, &includes))
                .flatten();
            // A value in a comment may be all that was wanted.
            if reason.is_none() && !unmentioned.contains(&index) {
                continue;
            }
            let warning =
                Diagnostic::warning(format!("the template never uses {}", quoted(&track.name)));
            problems.push(
                warning
                    .at(track.span)
                    .help("put its name where the scene needs its value, or remove the track")
                    .prefer_help(reason),
            );
            if is_reserved(&track.name) {
                problems.push(reserved(&track.name).at(track.span));
            }
        }
    }
}

fn reserved(name: &str) -> Diagnostic {
    Diagnostic::warning(format!(
        "POV-Ray reserves the word `{name}`, and kf replaces it wherever it stands"
    ))
    .help(format!("rename the track, for example to `My_{name}`"))
}

fn explain(
    name: &str,
    graph: &Graph,
    words: &BTreeSet<&str>,
    includes: &[Arc<Source>],
) -> Option<String> {
    let has_whole = |bytes: &[u8]| {
        memchr::memmem::find_iter(bytes, name)
            .any(|at| !splits_word(bytes, at) && !splits_word(bytes, at + name.len()))
    };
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
    if let Some(file) = includes.iter().find(|file| has_whole(file.bytes())) {
        let file = file.path.file_name()?.display();
        return Some(format!(
            "it is only in the included file {file}, which kf does not change; add `#declare \
             {name} = 0;` to the template, before the #include"
        ));
    }
    if let Some(longer) = words.iter().find(|word| word.len() > name.len() && word.contains(name)) {
        return Some(format!(
            "it is only inside the longer word {}; correct the name, or pass `--substring`",
            quoted(longer)
        ));
    }
    let others =
        words.iter().copied().filter(|word| !graph.names.contains_key(*word) && !is_reserved(word));
    nearest(name, others).map(|near| format!("did you mean `{near}`, which the template has?"))
}
