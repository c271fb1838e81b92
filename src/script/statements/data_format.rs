//! The options of DATA that say how its table is written.

use crate::diagnostic::Diagnostic;
use crate::script::spec::{GivenOptions, OptionSpec, ValueKind, ValueSpec};
use crate::script::syntax::Field;
use crate::table::{DecimalMark, TableOptions};

const DECIMAL_MARKS: [(&str, DecimalMark); 2] =
    [("point", DecimalMark::Point), ("comma", DecimalMark::Comma)];
pub const DECIMAL: OptionSpec<DecimalMark> = OptionSpec::new(
    "decimal",
    ValueSpec::new(
        ValueKind::Choice(|| words(&DECIMAL_MARKS)),
        "`point` or `comma`",
        "comma",
        |field| choose(field, &DECIMAL_MARKS),
    ),
    "The decimal mark. The other one may then stand between thousands.",
);

pub fn take_table_options(options: &mut GivenOptions) -> TableOptions {
    TableOptions { decimal: options.take(&DECIMAL) }
}

fn words<T>(choices: &[(&'static str, T)]) -> Vec<&'static str> {
    choices.iter().map(|&(word, _)| word).collect()
}

/// The meaning of the word in a field.
fn choose<T: Copy>(field: Field<'_>, choices: &[(&'static str, T)]) -> Result<T, Diagnostic> {
    match choices.iter().find(|(word, _)| *word == field.text) {
        Some(&(_, meaning)) => Ok(meaning),
        None => Err(field.expected(&format!("`{}`", words(choices).join("` or `")))),
    }
}
