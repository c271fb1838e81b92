//! Lets POV-Ray's own loops index a family, by declaring its members as an array on the scene's
//! first line. A mention whose index is a plain number is an ordinary placeholder instead.

use std::collections::{BTreeMap, BTreeSet};

use xxhash_rust::xxh3::xxh3_64;

use crate::diagnostic::{Diagnostic, Problems};
use crate::pov::{Cursor, ParsedFile, is_reserved};
use crate::scene::edits::Edits;
use crate::scene::files::SceneFiles;
use crate::scene::fill::Fill;
use crate::source::{FileId, Span};
use crate::timeline::{Family, Graph, Query};

/// A mention such as `Link[K].world`, or a bare `Link` that `dimension_size` asks about.
struct FamilyMention {
    family: String,
    name: Span,
    suffix: MemberSuffix,
}

/// The dotted words after a member's indices, such as `.world`. It may be empty.
pub struct MemberSuffix {
    pub text: String,
    pub span: Span,
}

/// An array that holds the same part of every member of a family.
struct FamilyArray<'a> {
    name: &'a str,
    family: &'a str,
    suffix: &'a str,
    /// The place that any error is reported at.
    span: Span,
}

/// Declares the arrays that the scene needs, and points the templates' mentions at them.
pub fn bind(
    files: &SceneFiles,
    templates: &[FileId],
    graph: &Graph,
    edits: &mut Edits,
    problems: &mut Problems,
) {
    if graph.families.is_empty() {
        return;
    }
    let track_families = declare_track_families(files, graph, edits, problems);

    // Each array is declared once. The query of its first element says what kind of thing it holds.
    let mut first_queries = BTreeMap::new();
    for &template in templates {
        let source = files.source(template);
        for mention in find_mentions(&edits.masked_source(&source), graph) {
            let FamilyMention { family, name, suffix } = mention;
            if suffix.text.is_empty() && track_families.contains(family.as_str()) {
                continue;
            }

            let array_name = array_name(&family, &suffix.text);
            let first_query = *first_queries.entry(array_name.clone()).or_insert_with(|| {
                let span = name.to(suffix.span);
                let array =
                    FamilyArray { name: &array_name, family: &family, suffix: &suffix.text, span };
                declare_array(&array, graph, edits, problems)
            });

            let (before, after) = match first_query {
                None | Some(Query::Value(_) | Query::Text(_)) => ("", ""),
                Some(
                    Query::Figure(_) | Query::Model(_) | Query::Trajectory(_) | Query::SoftBody(_),
                ) => ("object { ", " }"),
                Some(_) => ("transform { ", " }"),
            };
            edits.replace(&source, name, vec![Fill::Text(format!("{before}{array_name}"))]);
            edits.replace(&source, suffix.span, vec![Fill::text(after)]);
        }
    }
}

/// Declares each family of tracks that the user's files mention as an array under its own name,
/// which includes and macros can see too. Returns those names.
fn declare_track_families<'a>(
    files: &SceneFiles,
    graph: &'a Graph,
    edits: &mut Edits,
    problems: &mut Problems,
) -> BTreeSet<&'a str> {
    let mut declared = BTreeSet::new();
    for (name, family) in &graph.families {
        let first_member = format!("{name}{}", family.members[0]);
        let has_values = graph.token(&first_member).is_some_and(|query| query.is_ok());
        if has_values && files.mentioning(name).any(|file| !files.is_standard(file)) {
            check_name_is_free(files, name, family, problems);
            let array = FamilyArray { name, family: name, suffix: "", span: family.span };
            declare_array(&array, graph, edits, problems);
            declared.insert(name.as_str());
        }
    }
    declared
}

fn check_name_is_free(files: &SceneFiles, name: &str, family: &Family, problems: &mut Problems) {
    if let Some(&declaration) = files.find_declarations(name, &[], |_| true).first() {
        let message = format!("the scene declares `{name}`, but it is a family of the script's");
        let error = Diagnostic::error(message).at(declaration);
        problems.push(error.label(family.span, "defined here").help("rename one of them"));
    } else if is_reserved(name) {
        let error = Diagnostic::error(format!("POV-Ray reserves the word `{name}`"));
        problems.push(error.at(family.span).help("rename the family"));
    }
}

/// The name starts with a hash, because POV-Ray tells names apart only by their first 40 characters.
fn array_name(family: &str, suffix: &str) -> String {
    let hash = xxh3_64(format!("{family}{suffix}").as_bytes()) as u32;
    format!("Kf_{hash:08x}{}", suffix.replace('.', "_"))
}

fn find_mentions(masked: &ParsedFile, graph: &Graph) -> Vec<FamilyMention> {
    let mut mentions = Vec::new();
    let mut cursor = masked.cursor();
    let mut previous_word = "";
    let mut word_before_previous = "";
    while let Some(token) = cursor.next() {
        if token.is_word() && graph.families.contains_key(token.word()) {
            let suffix = read_member_suffix(token.span, cursor.clone());
            let is_measured = matches!(word_before_previous, "dimension_size" | "dimensions");
            if is_measured || !suffix.text.is_empty() {
                mentions.push(FamilyMention {
                    family: token.word().into(),
                    name: token.span,
                    suffix,
                });
            }
        }
        word_before_previous = previous_word;
        previous_word = token.word();
    }
    mentions
}

/// Reads past the indices after a family's name, given a cursor that has just taken the name.
pub fn read_member_suffix(name: Span, mut cursor: Cursor<'_>) -> MemberSuffix {
    cursor.skip_indices();
    let mut text = String::new();
    let mut span = Span { file: name.file, start: cursor.end, end: cursor.end };

    let has_indices = cursor.end > name.end;
    // POV-Ray can work out a colour's `.gray` by itself.
    while has_indices
        && cursor.eat(b".")
        && let Some(word) = cursor.next_if(|token| token.is_word() && token.word() != "gray")
    {
        text = format!("{text}.{}", word.word());
        span.end = word.span.end;
    }
    MemberSuffix { text, span }
}

/// Declares an array, and returns the query of its first element. The array of a family of bones
/// stays empty without a suffix, and serves only to be measured.
fn declare_array(
    array: &FamilyArray<'_>,
    graph: &Graph,
    edits: &mut Edits,
    problems: &mut Problems,
) -> Option<Query> {
    let family = &graph.families[array.family];
    let sizes: String = family.sizes.iter().map(|size| format!("[{size}]")).collect();
    let mut fills = vec![Fill::Text(format!("#declare {} = array{sizes}; ", array.name))];

    let mut first_query = None;
    for indices in &family.members {
        let query = match graph.token(&format!("{}{indices}{}", array.family, array.suffix))? {
            Ok(Query::Value(probe)) if graph.has_size(probe) => {
                graph.size_of(probe).map(|_| Query::Value(probe))
            }
            Err(_) if array.suffix.is_empty() => break,
            other => other,
        };
        let query = problems.note(query.map_err(|error| error.at(array.span)))?;
        first_query.get_or_insert(query);

        let (before, after) = match query {
            Query::Value(_) | Query::Text(_) => ("", "; "),
            Query::Figure(_) | Query::Model(_) | Query::Trajectory(_) | Query::SoftBody(_) => {
                ("", " ")
            }
            _ => ("transform { ", " } "),
        };
        fills.push(Fill::Text(format!("#declare {}{indices}={before}", array.name)));
        fills.push(Fill::unguarded(query));
        fills.push(Fill::text(after));
    }
    edits.prepend(fills);
    first_query
}
