//! Semantic tokens, which colour a name by what it is.

use std::collections::HashMap;

use lsp_types::{SemanticToken, SemanticTokenType, SemanticTokens};

use super::analysis::Analysis;
use super::cursor::AnalysedDocument;
use super::names::without_indices;
use super::position::utf16_length;
use crate::curve::builtin_eases;
use crate::diagnostic::lines;
use crate::formula::function_names;
use crate::script::{NameKind, ScriptTokenKind, tokens};

/// The types of token, which the protocol refers to by their places in this list.
pub static LEGEND: [SemanticTokenType; 9] = [
    SemanticTokenType::KEYWORD,
    SemanticTokenType::COMMENT,
    SemanticTokenType::STRING,
    SemanticTokenType::NUMBER,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::ENUM_MEMBER,
    SemanticTokenType::CLASS,
];

type TypesByName<'a> = HashMap<&'a str, SemanticTokenType>;

/// The tokens of a script. A scene has none, since its own language support colours it.
pub fn semantic_tokens(document: AnalysedDocument<'_>) -> SemanticTokens {
    if document.analysis.is_scene_file(document.path) {
        return SemanticTokens::default();
    }

    let names = types_by_name(document.analysis);
    let mut data = Vec::new();
    // The protocol counts each token's place from that of the token before it.
    let mut last_line = 0;
    for (line_number, line) in lines(document.text).enumerate() {
        let mut last_column = 0;
        for token in tokens(line) {
            let text = &line[token.range.clone()];
            let Some(token_type) = type_index(token.kind, text, &names) else { continue };
            let column = utf16_length(&line[..token.range.start]);
            data.push(SemanticToken {
                delta_line: (line_number - last_line) as u32,
                delta_start: (column - last_column) as u32,
                length: utf16_length(text) as u32,
                token_type: token_type as u32,
                token_modifiers_bitset: 0,
            });
            last_line = line_number;
            last_column = column;
        }
    }
    SemanticTokens { result_id: None, data }
}

/// The type of each known name. The script's own names hide the built-in ones.
fn types_by_name(analysis: &Analysis) -> TypesByName<'_> {
    let mut types = HashMap::new();
    for function in function_names() {
        types.insert(function, SemanticTokenType::FUNCTION);
    }
    // Each word of an ease such as `quad-out` is a token of its own.
    for ease in builtin_eases() {
        for word in ease.name.split('-') {
            types.insert(word, SemanticTokenType::FUNCTION);
        }
    }
    for defined in analysis.defined_names() {
        types.insert(without_indices(defined), type_of_name(defined.kind));
    }
    types
}

fn type_of_name(kind: NameKind) -> SemanticTokenType {
    match kind {
        NameKind::Track | NameKind::PoseKeys => SemanticTokenType::VARIABLE,
        NameKind::Ease => SemanticTokenType::FUNCTION,
        NameKind::Mark | NameKind::Constant | NameKind::Pose => SemanticTokenType::ENUM_MEMBER,
        NameKind::Bone | NameKind::SoftBody => SemanticTokenType::CLASS,
    }
}

/// The place in [`LEGEND`] of a token's type. An unknown word has none.
fn type_index(kind: ScriptTokenKind, text: &str, names: &TypesByName<'_>) -> Option<usize> {
    let token_type = match kind {
        ScriptTokenKind::Keyword(_) => SemanticTokenType::KEYWORD,
        ScriptTokenKind::Note => SemanticTokenType::COMMENT,
        ScriptTokenKind::Text => SemanticTokenType::STRING,
        ScriptTokenKind::Number => SemanticTokenType::NUMBER,
        ScriptTokenKind::Option(_) => SemanticTokenType::PROPERTY,
        ScriptTokenKind::Word => names.get(text.split('.').next()?)?.clone(),
    };
    LEGEND.iter().position(|known| *known == token_type)
}
