//! Names and tokens that stand for their values.

use std::collections::{BTreeMap, HashSet};

use super::FileBinder;
use super::scan::{Context, Mention, Scan};
use crate::diagnostic::{Diagnostic, Severity, did_you_mean, quoted};
use crate::math::part_index;
use crate::pov::{Lexer, is_word_byte};
use crate::scene::Fill;
use crate::script::is_identifier;
use crate::source::Span;
use crate::timeline::{Entity, Probe, Quantity, Query, TrackId};

impl<'a> FileBinder<'a> {
    pub(super) fn bind_mentions(&mut self, scan: &Scan) {
        self.slots().sort_by_key(|slot| slot.span);
        let (mut in_code, mut in_strings) = (HashSet::new(), BTreeMap::new());
        let mut values = self.slots().clone().into_iter().peekable();
        let mut done = 0;
        for mention in &scan.mentions {
            while let Some(value) = values.next_if(|value| value.span.start < mention.span.end) {
                done = value.span.end;
            }

            if mention.span.start < done || scan.is_shadowed(mention) {
                continue;
            }
            let found = match mention.entity {
                Entity::Track(track) => self.track_query(mention, track),
                _ => self.bone_query(mention),
            };
            if let Some((span, query)) = self.problems.note(found).flatten() {
                self.add_slot(
                    span,
                    match (query, mention.context) {
                        (Query::Value(probe), Context::Comment) => Fill::Remark(probe),
                        (Query::Text(track), Context::Text | Context::FileName) => {
                            Fill::Words(track)
                        }
                        (_, context) => Fill::Query {
                            query,
                            guarded: context == Context::Code { guarded: true },
                        },
                    },
                );
                done = span.end;
                match (mention.entity, mention.context) {
                    (Entity::Track(track), Context::Text) => {
                        _ = in_strings.entry(track).or_insert(span)
                    }
                    (Entity::Track(track), Context::Code { .. }) => drop(in_code.insert(track)),
                    _ => {}
                }
                if matches!(mention.context, Context::Code { .. }) {
                    self.check_call(span);
                }
                if mention.context == Context::FileName {
                    let warning =
                        Diagnostic::warning("this placeholder is inside the name of a file")
                            .at(span);
                    self.problems.push(
                        warning.help(
                            "it is replaced here too; if that is not meant, rename the track",
                        ),
                    );
                }
            }
        }
        self.slots().sort_by_key(|slot| slot.span);
        in_strings
            .into_iter()
            .filter(|(track, _)| in_code.contains(track))
            .for_each(|(track, span)| self.warn_of_label(track, span));
    }

    /// A string that is nothing but the name, or a name such as `$X$`, is surely meant for the value.
    fn warn_of_label(&mut self, track: TrackId, span: Span) {
        let (name, bytes) = (&self.graph.tracks[track].name, self.source.bytes());
        if is_identifier(name)
            && !self.graph.tracks[track].is_text()
            && !(bytes[..span.start].ends_with(b"\"") && bytes[span.end..].starts_with(b"\""))
        {
            let warning = Diagnostic::warning(format!(
                "`{name}` is replaced in this string, as well as in the code"
            ))
            .at(span);
            self.problems.push(warning.help(format!("to keep the word, add `#declare {name} = 0;` above: kf then sets that, and leaves the name alone")));
        }
    }

    /// `Name(frame - 1)` works in a script's expressions, and people try it in the template.
    fn check_call(&mut self, span: Span) {
        let name = String::from_utf8_lossy(span.of(self.source.bytes()));
        if self.substring
            || self.source.bytes().get(span.end) != Some(&b'(')
            || !name.split('.').all(is_identifier)
        {
            return;
        }
        let mut argument = Lexer::new(self.source)
            .at(span.end)
            .code()
            .take(20)
            .take_while(|token| !token.is(b')'));
        // Commas are optional, so any other bracket could be the next value.
        let is_certain = argument.any(|token| ["frame", "frames", "time"].contains(&token.word()));
        let problem = Diagnostic::new(
            if is_certain { Severity::Error } else { Severity::Warning },
            format!("a template cannot read `{name}` at another time"),
        );
        self.problems.push(problem.at(span).help(format!(
            "add a track such as `EXPR:Earlier:{name}(frame - 1)` to the script, and use that"
        )));
    }

    /// The dotted words after `name`, at most `most`, and the place of the whole.
    fn suffix(&self, name: Span, most: usize) -> (&'a str, Span) {
        let mut end = name.end;
        for _ in 0..most {
            let [b'.', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] = self.source.bytes()[end..] else {
                break;
            };
            end += 1 + self.source.bytes()[end + 1..]
                .iter()
                .take_while(|&&byte| is_word_byte(byte))
                .count();
        }
        let suffix =
            self.source.bytes().get(name.end + 1..end).and_then(|bytes| str::from_utf8(bytes).ok());
        (suffix.unwrap_or(""), name.moved(name.start, end))
    }

    fn checked_query(&self, entity: Entity, suffix: &str, span: Span) -> Result<Query, Diagnostic> {
        let query = self.graph.query(entity, suffix).ok_or_else(|| {
            if self.problems.wants_hints() {
                return self.graph.bad_query(entity, suffix).at(span);
            }
            Diagnostic::error(format!("unknown token {}", quoted(suffix))).at(span)
        })?;
        match query {
            Query::Value(probe) if self.graph.has_size(probe) => {
                self.graph.size_of(probe).map(|_| query).map_err(|error| error.at(span))
            }
            _ => Ok(query),
        }
    }

    fn track_query(
        &mut self,
        mention: &Mention,
        track: TrackId,
    ) -> Result<Option<(Span, Query)>, Diagnostic> {
        if self.graph.tracks[track].is_text() {
            // A text could end the comment that it was put in.
            let is_replaced =
                mention.context != Context::Comment && !self.declared.contains_key(&track);
            return Ok(is_replaced.then_some((mention.span, Query::Text(track))));
        }
        let whole = Probe::from(Quantity::Track(track));
        let in_code = matches!(mention.context, Context::Code { .. });
        let (suffix, span) = self.suffix(mention.span, 1);
        let is_vector = self.graph.size_of(whole).is_ok_and(|size| size > 1);
        // POV-Ray can work out a colour's `.gray` by itself.
        let must_resolve = in_code && is_vector && suffix != "gray";
        let may_resolve = must_resolve || self.graph.query(mention.entity, suffix).is_some();
        let (span, query) =
            match may_resolve.then(|| self.checked_query(mention.entity, suffix, span)) {
                Some(Ok(query)) => (span, query),
                Some(Err(error)) if must_resolve => return Err(error),
                _ => (mention.span, Query::Value(whole)),
            };
        // POV-Ray knows every name for a part but `w`.
        if !self.declared.contains_key(&track) || (suffix == "w" && in_code && is_vector) {
            return Ok(Some((span, query)));
        }
        if let Query::Value(probe) = query {
            self.variables.push((span, probe));
        }
        Ok(None)
    }

    fn bone_query(&self, mention: &Mention) -> Result<Option<(Span, Query)>, Diagnostic> {
        let (suffix, span) = self.suffix(mention.span, 3);
        // The template may have a vector or a colour of its own under the bone's name.
        if suffix.is_empty() || suffix == "gray" || part_index(suffix).is_some() {
            return Ok(None);
        }
        Ok(Some((span, self.checked_query(mention.entity, suffix, span)?)))
    }

    pub(super) fn reject_unknown_bones(&mut self, scan: &Scan) {
        let slots = &self.edits.files[&self.source.id].1;
        let is_mention = |span: &&Span| {
            let later = scan.mentions.partition_point(|mention| mention.span.end <= span.start);
            let in_slot = slots.partition_point(|slot| slot.span.end <= span.start);
            scan.mentions.get(later).is_some_and(|mention| mention.span.start <= span.start)
                || slots.get(in_slot).is_some_and(|slot| slot.span.start <= span.start)
        };
        let bones = || self.graph.bone_names();
        for span in
            scan.bone_like.iter().filter(|span| !self.graph.bones.is_empty() && !is_mention(span))
        {
            let text = String::from_utf8_lossy(span.of(self.source.bytes()));
            let name = text.split('.').next().unwrap_or_default().trim();
            // A misspelt joint has been reported with its clip's name.
            if !self.source.bytes()[..span.start].ends_with(b".") && !self.broken.covers(name) {
                let error =
                    Diagnostic::error(format!("the script has no bone {}", quoted(name))).at(*span);
                let hint =
                    self.problems.wants_hints().then(|| did_you_mean(name, bones())).flatten();
                self.problems.push(error.prefer_help(hint));
            }
        }
    }
}
