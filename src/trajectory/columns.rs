//! Finds the columns of a step by their names. Columns are counted from 0.

use std::io::BufRead;

use super::lines::{Lines, ReadError};
use super::step::Wrapping;
use crate::diagnostic::{did_you_mean, quoted};

/// The ways in which a dump gives positions, in the order in which kf prefers them.
const POSITION_FORMS: [PositionForm; 4] = [
    PositionForm { names: ["x", "y", "z"], is_scaled: false, is_unwrapped: false },
    PositionForm { names: ["xs", "ys", "zs"], is_scaled: true, is_unwrapped: false },
    PositionForm { names: ["xu", "yu", "zu"], is_scaled: false, is_unwrapped: true },
    PositionForm { names: ["xsu", "ysu", "zsu"], is_scaled: true, is_unwrapped: true },
];

/// LAMMPS's short names for vectors, each with the names that extended XYZ files give that vector.
const VECTOR_NAMES: [(&str, &[&str]); 2] =
    [("v", &["vel", "velo", "velocity", "velocities"]), ("f", &["force", "forces"])];

/// A hint lists no more columns than this.
const MOST_LISTED: usize = 30;

#[derive(Clone, Copy)]
pub struct PositionForm {
    names: [&'static str; 3],
    /// Whether the numbers are fractions of the cell's edges.
    pub is_scaled: bool,
    pub is_unwrapped: bool,
}

pub fn find(names: &[String], wanted: &str) -> Option<usize> {
    names.iter().position(|name| name == wanted)
}

/// The columns of a vector's parts. The last may be absent.
pub fn vector_columns(names: &[String], [x, y, z]: [&str; 3]) -> Option<Vec<usize>> {
    let mut columns = vec![find(names, x)?, find(names, y)?];
    columns.extend(find(names, z));
    Some(columns)
}

pub fn position_columns(
    names: &[String],
    wrapping: Wrapping,
) -> Option<(PositionForm, Vec<usize>)> {
    let mut forms = POSITION_FORMS;
    if wrapping == Wrapping::Unwrap {
        forms.sort_by_key(|form| !form.is_unwrapped);
    }
    forms.into_iter().find_map(|form| Some((form, vector_columns(names, form.names)?)))
}

/// The columns that a name such as `vx`, `forces` or `5` means.
pub fn value_columns(names: &[String], wanted: &str) -> Option<Vec<usize>> {
    if let Ok(number) = wanted.parse::<u16>() {
        return Some(vec![usize::from(number).checked_sub(1)?]);
    }
    let mut spellings = vec![wanted.to_owned()];
    for (short_name, long_names) in VECTOR_NAMES {
        match wanted.strip_prefix(short_name) {
            Some("") => spellings.extend(long_names.iter().map(|&name| name.to_owned())),
            Some(part) => spellings.extend(long_names.iter().map(|name| format!("{name}.{part}"))),
            None => {}
        }
    }
    for spelling in spellings {
        if let Some(column) = find(names, &spelling) {
            return Some(vec![column]);
        }
        for joint in [".", ""] {
            let [x, y, z] = ["x", "y", "z"].map(|part| format!("{spelling}{joint}{part}"));
            if let Some(columns) = vector_columns(names, [&x, &y, &z]) {
                return Some(columns);
            }
        }
    }
    None
}

pub fn no_column(names: &[String], wanted: &str, lines: &Lines<impl BufRead>) -> ReadError {
    let listed = names[..names.len().min(MOST_LISTED)].join(", ");
    let mut hint = format!("the columns are {listed}, and any may be given by its number");
    let part = wanted.strip_prefix('v').filter(|part| part.len() <= 1);
    if let Some(part) = part
        && find(names, "momenta.x").is_some()
    {
        let momentum =
            if part.is_empty() { "momenta".to_owned() } else { format!("momenta.{part}") };
        hint += &format!("; ASE writes `{momentum}` in place of a velocity");
    } else if let Some(guess) = did_you_mean(wanted, names.iter().map(String::as_str)) {
        hint += &format!("; {guess}");
    }
    lines.error(format!("the atoms have no column {}", quoted(wanted))).help(hint)
}
