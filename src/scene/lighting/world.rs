//! Finds which of a scene's code belongs to its world.
//!
//! All code does, except for cameras and declarations that have no side effects. A declaration
//! belongs to the world after all if the world reads its name.

use std::collections::{HashMap, HashSet};

use crate::pov::{NodeKind, ParsedFile, SyntaxNode, Token};
use crate::scene::side_effects::SideEffects;
use crate::source::Span;

/// The code of a scene's world.
pub struct WorldCode<'a> {
    /// Every word that the world reads.
    words: HashSet<&'a str>,
    /// The code that is outside the world, in order.
    excluded: Vec<Span>,
}

/// A camera or a declaration that has no side effects.
struct PureCode<'a> {
    span: Span,
    /// The name that it declares, unless it is a camera.
    name: Option<&'a str>,
    words: Vec<&'a str>,
}

impl<'a> WorldCode<'a> {
    /// `is_mentioned` tells whether a macro's name is in any code that may run.
    pub fn find(files: &'a [ParsedFile], is_mentioned: impl Fn(&str) -> bool) -> Self {
        let side_effects = SideEffects::of(files);
        let mut pure_code = Vec::new();
        let mut pending_words = HashSet::new();
        for file in files {
            let skipped = find_pure_code(file, &side_effects, &is_mentioned, &mut pure_code);
            let tokens = file.cursor().filter(|token| token.is_word());
            let in_world = tokens.filter(|token| !is_within(&skipped, token.span));
            pending_words.extend(in_world.map(|token| token.word()));
        }
        Self::follow_names(pending_words.into_iter().collect(), pure_code)
    }

    /// Adds to the world each declaration of a name that it reads, until there are no more.
    fn follow_names(mut pending_words: Vec<&'a str>, pure_code: Vec<PureCode<'a>>) -> Self {
        let mut unread: HashMap<Option<&str>, Vec<PureCode<'_>>> = HashMap::new();
        for code in pure_code {
            unread.entry(code.name).or_default().push(code);
        }

        let mut words = HashSet::new();
        while let Some(word) = pending_words.pop() {
            words.insert(word);
            for declaration in unread.remove(&Some(word)).unwrap_or_default() {
                pending_words.extend(declaration.words);
            }
        }

        let mut excluded: Vec<Span> = unread.values().flatten().map(|code| code.span).collect();
        excluded.sort();
        Self { words, excluded }
    }

    pub fn reads(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether any of a span may be in the world.
    pub fn contains(&self, span: Span) -> bool {
        !is_within(&self.excluded, span)
    }
}

/// Whether `span` lies inside one of `spans`, which are in order and do not overlap.
fn is_within(spans: &[Span], span: Span) -> bool {
    let earlier =
        spans.partition_point(|other| (other.file, other.start) <= (span.file, span.start));
    spans[..earlier].last().is_some_and(|other| other.file == span.file && span.end <= other.end)
}

/// Adds a file's pure code to `found`. Returns the spans of that and of the file's unused macros.
fn find_pure_code<'a>(
    file: &'a ParsedFile,
    side_effects: &SideEffects<'_>,
    is_mentioned: impl Fn(&str) -> bool,
    found: &mut Vec<PureCode<'a>>,
) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for node in file.nodes() {
        if spans.last().is_some_and(|last| node.start() < last.end) {
            continue;
        }
        if node.kind() == NodeKind::Macro
            && !is_mentioned(node.macro_name())
            && let Some(end) = node.end()
        {
            spans.push(file.source().span(node.start(), end));
        } else if let Some(code) = as_pure_code(file, node, side_effects) {
            spans.push(code.span);
            found.push(code);
        }
    }
    spans
}

fn as_pure_code<'a>(
    file: &ParsedFile,
    node: SyntaxNode<'a>,
    side_effects: &SideEffects<'_>,
) -> Option<PureCode<'a>> {
    let declaration = node.declaration();
    let tokens: Vec<Token<'a>> = match &declaration {
        Some(declaration) => {
            let mut after_value = declaration.value.clone();
            after_value.skip_declared_value()?;
            declaration.value.tokens_before(after_value.end).collect()
        }
        None if node.is_block() && node.keyword().word() == "camera" => {
            node.contents().tokens_before(node.end()?).collect()
        }
        None => return None,
    };
    if side_effects.are_in(&tokens) {
        return None;
    }

    Some(PureCode {
        span: file.source().span(node.start(), tokens.last()?.span.end),
        name: declaration.map(|declaration| declaration.name.word()),
        words: tokens.iter().filter(|token| token.is_word()).map(Token::word).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    /// Whether the word `Slide` could change the light of a scene that also has a lamp at `Lamp`.
    fn slide_is_in_world(code: &str) -> bool {
        let scene = format!("{code} light_source {{ Lamp, 1 }}");
        let source = Sources::default().add_bytes("scene.pov".as_ref(), scene.into());
        WorldCode::find(&[ParsedFile::new(source)], |_| true).reads("Slide")
    }

    #[test]
    fn a_value_that_reaches_only_the_camera_is_not_in_the_world() {
        for code in [
            "camera { location Slide }",
            "#declare Eye = Slide * 2; camera { #if (Eye > 0) location Eye #end }",
            "#macro Half(A) #local B = A / 2; B #end camera { location Half(Slide) }",
            "#macro Sum(A) #for (I, 1, 2) +A #end #end camera { location Sum(Slide) }",
        ] {
            assert!(!slide_is_in_world(code), "{code}");
        }
    }

    #[test]
    fn a_value_that_reaches_a_lamp_through_names_is_in_the_world() {
        assert!(slide_is_in_world("#declare Eye = Slide; #declare Lamp = Eye + y;"));
    }

    #[test]
    fn a_value_that_is_passed_to_code_with_side_effects_is_in_the_world() {
        for definition in [
            "#macro M(A, B) #declare Lamp = B; B #end",
            "#macro M(A, B) #local A = B; B #end",
            "#macro M(A, B) #local Lamps[0] = B; B #end",
            "#macro M(A, B) #local (A, C) = (B, B); B #end",
            "#macro M(A, B) #for (A, B, B) #end B #end",
            "#macro M(A, B) trace(Hill, B, -y, A) #end",
            "#macro M(A, B) B; light_source { B, 1 } #end",
            "#macro Set(C, D) #local C = D; #end #macro M(A, B) Set(A, B) B #end",
            "#macro Define() #macro M(A, B) #local A = B; B #end #end Define()",
        ] {
            for call in ["camera { location M(Lamp, Slide) }", "#declare Eye = M(Lamp, Slide);"] {
                assert!(slide_is_in_world(&format!("{definition} {call}")), "{definition} {call}");
            }
        }
        assert!(slide_is_in_world("camera { look_at trace(Hill, Slide, -y, Lamp) }"));
    }
}
