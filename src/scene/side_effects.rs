//! Decides whether running some code could do more than give a value. It errs towards saying so.

use std::collections::{HashMap, HashSet};

use crate::pov::{BlockPosition, NodeKind, ParsedFile, SyntaxNode, Token, is_object};

/// The directives that only choose between pieces of text.
const CONDITIONALS: [&str; 10] =
    ["if", "ifdef", "ifndef", "elseif", "else", "switch", "case", "range", "break", "end"];

/// The words with which a macro can change something that outlasts its call.
const LASTING_WORDS: [&str; 13] = [
    "declare", "undef", "global", "macro", "default", "version", "include", "fopen", "fclose",
    "read", "write", "rand", "trace",
];

/// Knows which of a scene's macros may have side effects.
pub struct SideEffects<'a> {
    macros: HashSet<&'a str>,
}

impl<'a> SideEffects<'a> {
    /// For code in a declaration or a camera, where placing an object is a side effect.
    pub fn of(files: &'a [ParsedFile]) -> Self {
        Self::find(files, true)
    }

    /// For code inside an object, which takes in whatever a macro places.
    pub fn inside_object(files: &'a [ParsedFile]) -> Self {
        Self::find(files, false)
    }

    fn find(files: &'a [ParsedFile], placing_counts: bool) -> Self {
        let mut pending = Vec::new();
        let mut callers: HashMap<&str, Vec<&str>> = HashMap::new();
        for definition in files.iter().flat_map(ParsedFile::macros) {
            let name = definition.macro_name();
            let tokens: Vec<Token<'a>> = definition.tokens().collect();
            if has_own_effects(definition, &tokens) || (placing_counts && places_object(definition))
            {
                pending.push(name);
            }
            for callee in called_names(&tokens) {
                callers.entry(callee).or_default().push(name);
            }
        }

        // A macro has the effects of all that it calls.
        let mut macros = HashSet::new();
        while let Some(name) = pending.pop() {
            macros.insert(name);
            pending.extend(callers.remove(name).unwrap_or_default());
        }
        Self { macros }
    }

    /// Whether the tokens of a camera, a declared value or an object may have side effects.
    pub fn are_in(&self, tokens: &[Token<'_>]) -> bool {
        let calls_rand = tokens.iter().any(|token| token.word() == "rand");
        for [hash, directive] in tokens.array_windows() {
            // Under a conditional, how far `rand` advances its stream depends on the condition.
            if hash.is(b'#') && (calls_rand || !CONDITIONALS.contains(&directive.word())) {
                return true;
            }
        }
        // `trace` stores a normal in its last argument.
        called_names(tokens).any(|name| name == "trace" || self.macros.contains(name))
    }
}

/// Each word that an opening parenthesis follows.
fn called_names<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    let calls = tokens.array_windows().filter(|[name, next]| name.is_word() && next.is(b'('));
    calls.map(|[name, _]| name.word())
}

/// Whether a macro may have side effects, apart from those of the macros that it calls.
fn has_own_effects(definition: SyntaxNode<'_>, tokens: &[Token<'_>]) -> bool {
    let heading = tokens.iter().skip(1).take_while(|token| !token.is(b')'));
    let parameters: Vec<&str> = heading.filter(|token| token.is_word()).map(Token::word).collect();

    definition.end().is_none()
        || tokens.iter().any(|token| LASTING_WORDS.contains(&token.word()))
        || definition.descendants().any(|node| may_assign_outside(node, &parameters))
}

/// Whether a node in a macro may assign to a variable of the caller's. POV-Ray passes a name by
/// reference, so even a `#local` does that if it assigns to a parameter.
fn may_assign_outside(node: SyntaxNode<'_>, parameters: &[&str]) -> bool {
    if let Some(declaration) = node.declaration() {
        return parameters.contains(&declaration.name.word());
    }
    match node.keyword().word() {
        // This `#local` is of a tuple, or of an element of an array that may be anyone's.
        "local" => true,
        "for" => node.contents().nth(1).is_some_and(|counter| parameters.contains(&counter.word())),
        _ => false,
    }
}

/// Whether a macro has an object as a statement. If the macro gives anything else before it, the
/// object goes into the scene, and not into the declaration that made the call.
fn places_object(definition: SyntaxNode<'_>) -> bool {
    let mut covered_until = 0;
    for block in definition.descendants().filter(SyntaxNode::is_block) {
        if block.start() < covered_until {
            continue;
        }
        let is_statement = block.kind() == NodeKind::Block(BlockPosition::Statement);
        if is_statement && is_object(block.keyword().word()) {
            return true;
        }
        covered_until = block.end().unwrap_or(covered_until);
    }
    false
}
