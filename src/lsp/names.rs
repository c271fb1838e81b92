//! The names that a script defines, in the protocol's terms.

use lsp_types::{CompletionItemKind, SymbolKind};

use crate::script::{DefinedName, NameKind, family_of};

pub fn symbol_kind(kind: NameKind) -> SymbolKind {
    match kind {
        NameKind::Track | NameKind::PoseKeys => SymbolKind::VARIABLE,
        NameKind::Constant => SymbolKind::CONSTANT,
        NameKind::Mark => SymbolKind::EVENT,
        NameKind::Ease => SymbolKind::FUNCTION,
        NameKind::Bone | NameKind::SoftBody => SymbolKind::CLASS,
        NameKind::Pose => SymbolKind::ENUM_MEMBER,
    }
}

pub fn completion_kind(kind: NameKind) -> CompletionItemKind {
    match kind {
        NameKind::Track | NameKind::PoseKeys => CompletionItemKind::VARIABLE,
        NameKind::Constant => CompletionItemKind::CONSTANT,
        NameKind::Mark => CompletionItemKind::EVENT,
        NameKind::Ease => CompletionItemKind::FUNCTION,
        NameKind::Bone | NameKind::SoftBody => CompletionItemKind::CLASS,
        NameKind::Pose => CompletionItemKind::ENUM_MEMBER,
    }
}

/// A name without its indices, which is how a line's tokens show it.
pub fn without_indices(defined: &DefinedName) -> &str {
    match family_of(&defined.name.value) {
        Some((family, _)) => family,
        None => &defined.name.value,
    }
}

/// Whether `word` is `name`, or something of it such as `Arm.tail` or `Link[2]`.
pub fn starts_with_name(word: &str, name: &str) -> bool {
    word.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}
