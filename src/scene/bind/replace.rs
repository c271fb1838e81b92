//! REPLACE, which makes a slot of any run of tokens. Each file is searched once for all the lines.

use std::collections::HashMap;

use rustc_hash::FxHashMap;

use super::text_search::{Occurrence, PhraseId, TextSearch};
use crate::diagnostic::{Diagnostic, Problems, plural};
use crate::pov::{Lexer, Token, starts_value};
use crate::scene::edits::Edits;
use crate::scene::files::SceneFiles;
use crate::scene::fill::{Fill, value_of};
use crate::script::OverrideTarget;
use crate::source::{FileId, Span, Spanned};
use crate::timeline::{SceneOverride, TrackId};

/// The most occurrences that one warning points at.
const MOST_LABELS: usize = 20;

/// What one REPLACE line asks for.
struct Replacement<'a> {
    /// The place of the text in the script.
    span: Span,
    phrase: PhraseId,
    /// How many keywords lead up to the value, as in `angle 40`. They only say where it is, and stay.
    kept_tokens: usize,
    has_value: bool,
    file: Option<&'a Spanned<String>>,
    nth: Option<Spanned<u32>>,
    /// The track of the new value, unless its expression has an error.
    track: Option<TrackId>,
}

/// Searches each file for every line's text, when the first line asks about that file.
struct SearchResults<'a> {
    files: &'a SceneFiles,
    search: TextSearch<'a>,
    by_file: HashMap<FileId, FxHashMap<PhraseId, Vec<Occurrence>>>,
}

impl SearchResults<'_> {
    fn occurrences(&mut self, phrase: PhraseId, file: FileId) -> &[Occurrence] {
        let found = self
            .by_file
            .entry(file)
            .or_insert_with(|| self.search.search(self.files.parsed(file).cursor()));
        found.get(&phrase).map_or(&[], Vec::as_slice)
    }
}

/// Binds every REPLACE line.
pub fn bind(
    files: &SceneFiles,
    lines: &[SceneOverride],
    edits: &mut Edits,
    problems: &mut Problems,
) {
    let mut search = TextSearch::new();
    let replacements: Vec<Replacement<'_>> =
        lines.iter().filter_map(|line| read_line(line, &mut search)).collect();
    if replacements.is_empty() {
        return;
    }

    let own_files: Vec<FileId> = files.own_files().collect();
    let mut results = SearchResults { files, search, by_file: HashMap::new() };
    for replacement in replacements {
        let found = problems.note(find(&replacement, &own_files, &mut results));
        if let Some(occurrences) = found
            && let Some(track) = replacement.track
        {
            replace_all(files, &replacement, track, &occurrences, edits, problems);
        }
    }
}

/// Reads a line if it is a REPLACE, and adds its text to the search.
fn read_line<'a>(line: &'a SceneOverride, search: &mut TextSearch<'a>) -> Option<Replacement<'a>> {
    let OverrideTarget::Text { text, file, nth } = &line.target.value else { return None };
    let span = line.target.span;
    let tokens: Vec<Token<'a>> = Lexer::of_bytes(span.file, text.as_bytes()).code().collect();
    let kept_tokens =
        tokens.iter().take_while(|token| token.is_word() && !starts_value(token.word())).count();

    Some(Replacement {
        span,
        phrase: search.add(&tokens),
        kept_tokens,
        has_value: kept_tokens < tokens.len(),
        file: file.as_ref(),
        nth: *nth,
        track: line.values.first().map(|&(_, track)| track),
    })
}

/// The occurrences that a line replaces.
fn find(
    replacement: &Replacement<'_>,
    own_files: &[FileId],
    results: &mut SearchResults<'_>,
) -> Result<Vec<Occurrence>, Diagnostic> {
    if !replacement.has_value {
        let error = Diagnostic::error("there is no value in this text to replace");
        return Err(error.at(replacement.span));
    }
    let searched = match replacement.file {
        Some(name) => &[results.files.named(name)?],
        None => own_files,
    };

    let mut chosen = Vec::new();
    let mut count = 0;
    for &file in searched {
        let occurrences = results.occurrences(replacement.phrase, file);
        if let Some(nth) = replacement.nth {
            if let Some(index) = (nth.value as usize).checked_sub(count + 1) {
                chosen.extend(occurrences.get(index));
            }
        } else {
            chosen.extend(occurrences);
        }
        count += occurrences.len();
    }

    if count == 0 {
        let searched = replacement.file.map_or("the scene", |name| &name.value);
        let error = Diagnostic::error(format!("{searched} does not have this text"));
        let hint = "blanks and comments do not matter, but `1.0` does not match `1`";
        return Err(error.at(replacement.span).help(hint));
    }
    if let Some(nth) = replacement.nth
        && chosen.is_empty()
    {
        let message = format!("the text is in only {}", plural(count, "place"));
        return Err(Diagnostic::error(message).at(nth.span));
    }
    Ok(chosen)
}

fn replace_all(
    files: &SceneFiles,
    replacement: &Replacement<'_>,
    track: TrackId,
    occurrences: &[Occurrence],
    edits: &mut Edits,
    problems: &mut Problems,
) {
    let mut spans = Vec::new();
    for occurrence in occurrences {
        let source = files.source(occurrence.span.file);
        let mut tokens = Lexer::new(&source).at(occurrence.span.start).code();
        let Some(value_start) = tokens.nth(replacement.kept_tokens) else { continue };
        let span = value_start.span.to(occurrence.span);

        let guarded = replacement.kept_tokens > 0 || occurrence.may_follow_operand;
        edits.replace(&source, span, vec![Fill::Query { query: value_of(track), guarded }]);
        spans.push(span);
    }

    if spans.len() > 1 {
        let message = format!("this text is in {} places, and each is replaced", spans.len());
        let mut warning = Diagnostic::warning(message).at(replacement.span);
        for (index, &span) in spans.iter().take(MOST_LABELS).enumerate() {
            warning = warning.label(span, format!("nth={}", index + 1));
        }
        problems.push(warning.help("choose one with `nth=`, or give more of the text"));
    }
}
