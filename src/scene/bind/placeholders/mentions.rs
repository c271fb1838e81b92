//! Turns the mentions of names into slots, each with any suffix such as `.x` or `.world`.

use std::collections::{BTreeMap, HashSet};

use super::matcher::Matching;
use super::scan::{Mention, MentionContext, TemplateScan};
use crate::diagnostic::{Diagnostic, Problems, Severity, quoted};
use crate::math::part_index;
use crate::pov::{Lexer, is_word_byte};
use crate::scene::bind::declarations::DeclaredTracks;
use crate::scene::edits::Edits;
use crate::scene::fill::Fill;
use crate::script::is_identifier;
use crate::source::{Source, Span, Spanned};
use crate::timeline::{Entity, Graph, Probe, Quantity, Query, TrackId};

/// The most dotted words after a bone's name, as in `.world.quat.x`.
const LONGEST_BONE_SUFFIX: usize = 3;
/// How many tokens after a placeholder's `(` are searched for a time.
const LONGEST_ARGUMENT: usize = 20;

/// What a mention comes to. Each span covers the name and whatever suffix belongs to it.
enum Meaning {
    /// A placeholder, which becomes a slot.
    Placeholder(Spanned<Query>),
    /// A declared track, which POV-Ray itself will give the track's value.
    Variable(Spanned<Probe>),
    /// Text that stays as it is.
    Nothing,
}

/// Adds the slots of one template's placeholders, and leaves its slots in order. Returns the
/// mentions of declared tracks, which need none.
pub fn bind_mentions(
    scan: &TemplateScan,
    graph: &Graph,
    declared: &DeclaredTracks,
    edits: &mut Edits,
    problems: &mut Problems,
) -> Vec<Spanned<Probe>> {
    let source = &scan.source;
    let resolver = MentionResolver { bytes: source.bytes(), graph, declared };
    let mut declared_values = Vec::from_iter(edits.slots(source.id).iter().map(|slot| slot.span));
    declared_values.sort();
    let mut declared_values = declared_values.into_iter().peekable();

    let mut variables = Vec::new();
    let mut usage = TrackUsage::default();
    let mut replaced_until = 0;
    for mention in &scan.mentions {
        while let Some(value) = declared_values.next_if(|value| value.start < mention.span.end) {
            replaced_until = value.end;
        }
        if mention.span.start < replaced_until || scan.is_shadowed(mention) {
            continue;
        }

        match resolver.meaning_of(mention, problems) {
            Ok(Meaning::Placeholder(Spanned { value: query, span })) => {
                edits.add_slot(source, span, fill_for(query, mention.context));
                replaced_until = span.end;
                usage.add(mention, span);
                check_placeholder(scan, mention, span, problems);
            }
            Ok(Meaning::Variable(variable)) => variables.push(variable),
            Ok(Meaning::Nothing) => {}
            Err(error) => problems.push(error),
        }
    }

    edits.file_mut(source).slots.sort_by_key(|slot| slot.span);
    usage.warn_of_labels(source, graph, problems);
    variables
}

fn fill_for(query: Query, context: MentionContext) -> Fill {
    match (query, context) {
        (Query::Value(probe), MentionContext::Comment) => Fill::ValueInComment(probe),
        (Query::Text(track), MentionContext::String | MentionContext::FileName) => {
            Fill::TextInString(track)
        }
        (_, MentionContext::Code { may_follow_operand: true }) => Fill::guarded(query),
        _ => Fill::unguarded(query),
    }
}

fn check_placeholder(scan: &TemplateScan, mention: &Mention, span: Span, problems: &mut Problems) {
    if mention.is_in_code() && scan.matching == Matching::WholeWords {
        check_call(&scan.source, span, problems);
    }
    if mention.context == MentionContext::FileName {
        let warning = Diagnostic::warning("this placeholder is inside the name of a file");
        let hint = "it is replaced here too; if that is not meant, rename the track";
        problems.push(warning.at(span).help(hint));
    }
}

/// Reports `Name(frame - 1)`, which works in a script's expressions but not in a template.
fn check_call(source: &Source, span: Span, problems: &mut Problems) {
    if source.bytes().get(span.end) != Some(&b'(') {
        return;
    }
    let name = String::from_utf8_lossy(span.of(source.bytes()));
    if !name.split('.').all(is_identifier) {
        return;
    }

    // Commas are optional, so a bracket with no time in it could be the next value.
    let tokens = Lexer::new(source).at(span.end).code().take(LONGEST_ARGUMENT);
    let mut argument = tokens.take_while(|token| !token.is(b')'));
    let has_time = argument.any(|token| matches!(token.word(), "frame" | "frames" | "time"));
    let severity = if has_time { Severity::Error } else { Severity::Warning };

    let message = format!("a template cannot read `{name}` at another time");
    let hint =
        format!("add a track such as `EXPR:Earlier:{name}(frame - 1)` to the script, and use that");
    problems.push(Diagnostic::new(severity, message).at(span).help(hint));
}

/// Which tracks are replaced in a template's code, and which in its strings.
#[derive(Default)]
struct TrackUsage {
    in_code: HashSet<TrackId>,
    first_in_string: BTreeMap<TrackId, Span>,
}

impl TrackUsage {
    fn add(&mut self, mention: &Mention, span: Span) {
        let Entity::Track(track) = mention.entity else { return };
        if mention.is_in_code() {
            self.in_code.insert(track);
        } else if mention.context == MentionContext::String {
            self.first_in_string.entry(track).or_insert(span);
        }
    }

    /// Warns of each track that is replaced in both, since the string may be a label such as `"Size = "`.
    fn warn_of_labels(&self, source: &Source, graph: &Graph, problems: &mut Problems) {
        let bytes = source.bytes();
        for (id, &span) in &self.first_in_string {
            let track = &graph.tracks[*id];
            let name = &track.name;
            // A string that is nothing but the name, or a name such as `$X$`, is meant for the value.
            let is_whole_string =
                bytes[..span.start].ends_with(b"\"") && bytes[span.end..].starts_with(b"\"");
            let is_meant = is_whole_string || !is_identifier(name) || track.is_text();
            if is_meant || !self.in_code.contains(id) {
                continue;
            }

            let message = format!("`{name}` is replaced in this string, as well as in the code");
            let hint = format!(
                "to keep the word, add `#declare {name} = 0;` above: kf then sets that, and leaves the name alone"
            );
            problems.push(Diagnostic::warning(message).at(span).help(hint));
        }
    }
}

/// Works out what the mentions in one template mean.
struct MentionResolver<'a> {
    bytes: &'a [u8],
    graph: &'a Graph,
    declared: &'a DeclaredTracks,
}

impl<'a> MentionResolver<'a> {
    fn meaning_of(&self, mention: &Mention, problems: &Problems) -> Result<Meaning, Diagnostic> {
        match mention.entity {
            Entity::Track(track) if self.graph.tracks[track].is_text() => {
                Ok(self.text_meaning(mention, track))
            }
            Entity::Track(track) => self.track_meaning(mention, track, problems),
            Entity::Bone(_) if self.bytes.get(mention.span.end) == Some(&b'[') => {
                self.atom_meaning(mention)
            }
            _ => self.bone_meaning(mention, problems),
        }
    }

    fn text_meaning(&self, mention: &Mention, track: TrackId) -> Meaning {
        // A text could end the comment that it was put in.
        if mention.context == MentionContext::Comment || self.declared.contains_key(&track) {
            return Meaning::Nothing;
        }
        Meaning::Placeholder(Spanned { value: Query::Text(track), span: mention.span })
    }

    fn track_meaning(
        &self,
        mention: &Mention,
        track: TrackId,
        problems: &Problems,
    ) -> Result<Meaning, Diagnostic> {
        let whole = Probe::from(Quantity::Track(track));
        let suffix = self.suffix(mention.span, 1);
        let is_vector_in_code =
            mention.is_in_code() && self.graph.size_of(whole).is_ok_and(|size| size > 1);

        // After a vector in code, a suffix must be a component. POV-Ray works out `.gray` by itself.
        let mut query = Spanned { value: Query::Value(whole), span: mention.span };
        if is_vector_in_code && suffix.value != "gray" {
            query = self.query(mention.entity, suffix, problems)?;
        } else if self.graph.query(mention.entity, suffix.value).is_some() {
            query = self.query(mention.entity, suffix, problems).unwrap_or(query);
        }

        // POV-Ray can read a declared track itself, and knows every name of a component but `w`.
        if !self.declared.contains_key(&track) || (is_vector_in_code && suffix.value == "w") {
            return Ok(Meaning::Placeholder(query));
        }
        match query.value {
            Query::Value(probe) => {
                Ok(Meaning::Variable(Spanned { value: probe, span: query.span }))
            }
            _ => Ok(Meaning::Nothing),
        }
    }

    /// Reads a mention such as `Md[12].x`, of which only the trajectory's name has been matched.
    fn atom_meaning(&self, mention: &Mention) -> Result<Meaning, Diagnostic> {
        let inside = &self.bytes[mention.span.end + 1..];
        let length =
            inside.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b' ').count();
        if inside.get(length) != Some(&b']') {
            let hint =
                "for a loop, make a family with a line such as `FOR:i=1..9:EXPR:Atom[i]:Md[i]`";
            let error = Diagnostic::error("in a template, an atom's id must be a plain number");
            return Err(error.at(mention.span).help(hint));
        }
        let atom = Span { end: mention.span.end + length + "[]".len(), ..mention.span };
        let span = self.suffix(atom, 1).span;
        let Some(query) = self.graph.token(&String::from_utf8_lossy(span.of(self.bytes))) else {
            return Ok(Meaning::Nothing);
        };
        let query = query.map_err(|error| error.at(span))?;
        if let Query::Value(probe) = query {
            self.graph.size_of(probe).map_err(|error| error.at(span))?;
        }
        Ok(Meaning::Placeholder(span.holding(query)))
    }

    fn bone_meaning(&self, mention: &Mention, problems: &Problems) -> Result<Meaning, Diagnostic> {
        let suffix = self.suffix(mention.span, LONGEST_BONE_SUFFIX);
        // The template may have a vector or a colour of its own under the bone's name.
        if matches!(suffix.value, "" | "gray") || part_index(suffix.value).is_some() {
            return Ok(Meaning::Nothing);
        }
        self.query(mention.entity, suffix, problems).map(Meaning::Placeholder)
    }

    /// The dotted words after a name, without the first dot. The span covers the name too.
    fn suffix(&self, name: Span, most_words: usize) -> Spanned<&'a str> {
        let mut end = name.end;
        for _ in 0..most_words {
            let [b'.', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] = self.bytes[end..] else { break };
            let word = self.bytes[end + 1..].iter().take_while(|&&byte| is_word_byte(byte));
            end += 1 + word.count();
        }
        let words = self.bytes.get(name.end + 1..end).unwrap_or_default();
        Spanned { value: str::from_utf8(words).unwrap_or_default(), span: Span { end, ..name } }
    }

    /// What a name with a suffix asks for. An error has a hint only while `problems` wants them.
    fn query(
        &self,
        entity: Entity,
        suffix: Spanned<&str>,
        problems: &Problems,
    ) -> Result<Spanned<Query>, Diagnostic> {
        let span = suffix.span;
        let Some(query) = self.graph.query(entity, suffix.value) else {
            let error = if problems.wants_hints() {
                self.graph.bad_query(entity, suffix.value)
            } else {
                Diagnostic::error(format!("unknown token {}", quoted(suffix.value)))
            };
            return Err(error.at(span));
        };

        if let Query::Value(probe) = query
            && self.graph.has_size(probe)
        {
            self.graph.size_of(probe).map_err(|error| error.at(span))?;
        }
        Ok(Spanned { value: query, span })
    }
}
