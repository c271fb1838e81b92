//! The options of DATA that say how its table is written.

use crate::diagnostic::Diagnostic;
use crate::script::spec::{GivenOptions, OptionSpec, ValueKind, ValueSpec};
use crate::script::syntax::{Field, count};
use crate::table::{Comments, Dates, DecimalMark, EmptyRows, HeaderPlace, Separator, TableOptions};

pub const HEADER: OptionSpec<HeaderPlace> = OptionSpec::new(
    "header",
    ValueSpec::new(ValueKind::Verbatim, "a line's number, a range of them, or `none`", "1", header),
    "The line or lines of the header. The data starts just below.",
);

const SEPARATORS: [(&str, Separator); 5] = [
    ("comma", Separator::COMMA),
    ("semicolon", Separator::SEMICOLON),
    ("tab", Separator::TAB),
    ("bar", Separator::BAR),
    ("blanks", Separator::BLANKS),
];
pub const SEPARATOR: OptionSpec<Separator> = OptionSpec::new(
    "separator",
    ValueSpec::new(
        ValueKind::Choice(|| words(&SEPARATORS)),
        "a separator's name",
        "semicolon",
        |field| choose(field, &SEPARATORS),
    ),
    "What stands between the cells.",
);

const EMPTY_ROWS: [(&str, EmptyRows); 2] = [("gap", EmptyRows::Gap), ("skip", EmptyRows::Skip)];
pub const EMPTY: OptionSpec<EmptyRows> = OptionSpec::new(
    "empty",
    ValueSpec::new(ValueKind::Choice(|| words(&EMPTY_ROWS)), "`gap` or `skip`", "skip", |field| {
        choose(field, &EMPTY_ROWS)
    }),
    "Whether an empty row keeps its frame, or is left out.",
);

const COMMENT_RULES: [(&str, Comments); 2] = [("skip", Comments::Skip), ("none", Comments::None)];
pub const COMMENTS: OptionSpec<Comments> = OptionSpec::new(
    "comments",
    ValueSpec::new(
        ValueKind::Choice(|| words(&COMMENT_RULES)),
        "`skip` or `none`",
        "none",
        |field| choose(field, &COMMENT_RULES),
    ),
    "Whether lines that start with `#`, `%` or `//` are left out, or are rows.",
);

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
    TableOptions {
        header: options.take(&HEADER),
        separator: options.take(&SEPARATOR),
        empty: options.take(&EMPTY),
        comments: options.take(&COMMENTS),
        decimal: options.take(&DECIMAL),
        dates: options.take(&DATES),
    }
}

fn header(field: Field<'_>) -> Result<HeaderPlace, Diagnostic> {
    if field.text == "none" {
        return Ok(HeaderPlace::None);
    }
    let (first, last) = field.text.split_once("..").unwrap_or((field.text, field.text));
    match [first, last].map(|line| count(field.slice(line).trim())) {
        [Ok(first), Ok(last)] if first <= last => {
            Ok(HeaderPlace::Lines { first: first as usize, last: last as usize })
        }
        _ => Err(field.expected("a line's number from 1, a range such as `1..2`, or `none`")),
    }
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
