//! The options of DATA that say how its table is written.

use crate::diagnostic::Diagnostic;
use crate::script::spec::{GivenOptions, OptionSpec, ValueKind, ValueSpec};
use crate::script::syntax::Field;
use crate::table::{Dates, DecimalMark, TableOptions};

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

const DATE_ORDERS: [(&str, Dates); 4] = [
    ("ymd", Dates::YearMonthDay),
    ("dmy", Dates::DayMonthYear),
    ("mdy", Dates::MonthDayYear),
    ("none", Dates::None),
];
pub const DATES: OptionSpec<Dates> = OptionSpec::new(
    "dates",
    ValueSpec::new(
        ValueKind::Choice(|| words(&DATE_ORDERS)),
        "`ymd`, `dmy`, `mdy` or `none`",
        "dmy",
        |field| choose(field, &DATE_ORDERS),
    ),
    "The order of year, month and day in the column of times.",
);

pub fn take_table_options(options: &mut GivenOptions) -> TableOptions {
    TableOptions { decimal: options.take(&DECIMAL), dates: options.take(&DATES) }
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
