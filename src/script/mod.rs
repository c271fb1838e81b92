//! The script language: text to statements. It reads no files and knows no curves.
//!
//! From the bottom up:
//! - `syntax` is what can be written in a field: names, numbers, times, texts and expressions.
//! - `spec` has the terms in which statements and options are declared, and tells notes from
//!   statements.
//! - `statements` has each declaration, and the one table that lists them.
//! - `settle` works out the constants, `unroll` expands FOR and INCLUDE, and `reader` collects the
//!   result. So a [`Statement`] holds only numbers and finished names.
//! - `line_parts` and `tokens` show a line to an editor, whether or not it parses.

mod line_parts;
mod reader;
mod recognize;
mod set_option;
mod settle;
mod spec;
mod statements;
mod syntax;
mod tokens;
mod unroll;

use std::collections::HashSet;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::Expression;
use crate::math::Value;
use crate::source::{Span, Spanned, Text};
use crate::space::Measurements;
pub use line_parts::{FieldPart, FieldRole, LineParts, StatementParts};
pub use set_option::{SetOption, SetValue, parse_set};
pub use spec::{DefinedName, NameKind, OptionInfo, ValueKind};
pub use statements::*;
pub use syntax::lexer::is_identifier;
pub use syntax::{
    Constants, DEFAULT_FPS, EaseCall, Name, TextPiece, Time, family_of, file_field,
    parse_expression, parse_time, parse_value, quoted_if_needed,
};
pub use tokens::{ScriptToken, ScriptTokenKind, tokens};
pub use unroll::{Includes, include_lines};

/// What a script's lines need from outside its own text.
pub struct ParseInputs<'a> {
    pub includes: &'a Includes,
    /// The values that replace those of its constants.
    pub sets: &'a [(String, Value)],
    /// Its length, if it has no FRAMES and the length has been found from its files.
    pub frames: Option<u32>,
    pub measurements: &'a Arc<Measurements>,
}

/// A parsed script, with every FOR and INCLUDE unrolled.
///
/// The table in `statements` gives it a method for each kind of statement, such as [`Self::bones`].
#[derive(Debug, Default)]
pub struct Script {
    pub constants: Constants,
    pub source: Option<Spanned<String>>,
    /// SOURCE's `step`, which chooses among numbered files.
    pub step: Option<Expression>,
    pub file_number: Option<Spanned<u64>>,
    pub frames: Option<Spanned<Length>>,
    pub fps: Option<Spanned<f64>>,
    /// Every statement but the settings, in the order written.
    pub statements: Vec<Statement>,
    /// The names that those statements define, in the same order.
    pub defined_names: Vec<DefinedName>,
    /// The names on lines that failed to parse. A mention of one deserves no second error.
    pub broken_names: HashSet<String>,
    /// The keywords of lines that failed to parse.
    broken_keywords: HashSet<Keyword>,
    suspect_notes: Vec<SuspectNote>,
}

/// A line that is ignored, but may have been meant as a statement.
#[derive(Debug)]
struct SuspectNote {
    keyword: Keyword,
    is_prose: bool,
    span: Span,
}

impl Script {
    /// Parses as much as it can. A line with an error is reported, and left out.
    pub fn parse(text: Text<'_>, inputs: &ParseInputs<'_>, problems: &mut Problems) -> Self {
        let constants = settle::settle_constants(text, inputs);
        reader::read_script(text, inputs.includes, constants, problems)
    }

    /// Whether any statement failed to parse.
    pub fn is_broken(&self) -> bool {
        !self.broken_keywords.is_empty()
    }

    /// The place that stands for the scene: the SOURCE line's file, or else the first model's.
    pub fn scene_span(&self) -> Option<Span> {
        Some(self.source.as_ref().or(self.first_shown_file())?.span)
    }

    /// The file of the first MODEL, or else of the first TRAJECTORY.
    pub fn first_shown_file(&self) -> Option<&Spanned<String>> {
        let models = self.models().map(|line| &line.file);
        models.chain(self.trajectories().map(|line| &line.file)).next()
    }

    /// Reports that a required line is absent, unless a faulty line may have been meant for it.
    pub fn report_missing(&self, keyword: Keyword, problems: &mut Problems) {
        let length_is_broken = self.broken_keywords.iter().any(|broken| broken.info().gives_length);
        let model_is_broken = self.broken_keywords.contains(&Keyword::Model)
            || self.broken_keywords.contains(&Keyword::Trajectory);
        if self.broken_keywords.contains(&keyword)
            || (keyword == Keyword::Source && model_is_broken)
            || (keyword == Keyword::Frames && length_is_broken)
        {
            return;
        }

        let mut error = Diagnostic::error(format!("the script has no {} line", keyword.name()))
            .help(format!("add a line such as `{}`", keyword.info().example));
        // A line that does not read as prose is the likelier one to have been meant.
        let suspects = self.suspect_notes.iter().filter(|note| note.keyword == keyword);
        if let Some(suspect) = suspects.min_by_key(|note| note.is_prose) {
            error = error.label(suspect.span, "this line is ignored");
        }
        problems.push(error);
    }
}
