//! The two lines that start a step of an XYZ file: the number of atoms, and a comment. In extended
//! XYZ, the comment holds `key=value` pairs that give the cell and name the columns.

use std::io::BufRead;

use glam::DVec3;

use super::cell::Cell;
use super::lines::{Lines, ReadError};
use super::step::{Header, atom_count, length, number};

const PLAIN_COLUMNS: [&str; 4] = ["species", "x", "y", "z"];
const MOST_COLUMNS: usize = 10_000;

/// How LAMMPS starts the comment, in an XYZ file that has its numbered types in place of elements.
const LAMMPS_COMMENT: &str = "Atoms. Timestep:";

/// Reads from the current line, which has the number of atoms. If the comment is blank, this goes
/// on to the first atom's line, and sets `is_at_first_atom`.
pub fn read_header(
    lines: &mut Lines<impl BufRead>,
    is_at_first_atom: &mut bool,
) -> Result<Header, ReadError> {
    let count = atom_count(lines, &lines.line()).map_err(|error| {
        error.help("a step starts with its number of atoms in XYZ, or with `ITEM:` in a dump")
    })?;
    let columns = PLAIN_COLUMNS.map(String::from).into();
    let mut header = Header { atom_count: count, columns, ..Header::default() };
    if !lines.advance()? {
        return Err(ReadError::CutOff);
    }
    // A blank line is the comment, unless the file has a blank line after every line.
    if lines.line().is_empty() && count > 0 {
        lines.require_line()?;
        *is_at_first_atom = is_atom(&lines.line());
    }
    if !*is_at_first_atom {
        read_comment(lines, &mut header)?;
    }
    Ok(header)
}

fn is_atom(line: &str) -> bool {
    line.split_whitespace().skip(1).take(3).filter_map(number).count() == 3 && !line.contains('=')
}

fn read_comment(lines: &Lines<impl BufRead>, header: &mut Header) -> Result<(), ReadError> {
    let comment = lines.line();
    if let Some(rest) = comment.strip_prefix(LAMMPS_COMMENT) {
        header.numbers_are_types = true;
        header.timestep = rest.split_whitespace().next().and_then(number);
    }

    let mut edges = None;
    let mut origin = DVec3::ZERO;
    let mut periodic = [true; 3];
    for (key, value) in pairs(&comment) {
        // A comment in free text may use these words too, but then only one word is the value.
        let is_list = list_items(value).nth(1).is_some();
        match key.to_ascii_lowercase().as_str() {
            "lattice" if is_list => edges = Some(vectors::<3>(lines, key, value)?),
            "origin" if is_list => [origin] = vectors(lines, key, value)?,
            "pbc" => periodic = truths(value),
            "properties" if value.contains(':') => header.columns = columns(lines, value)?,
            "step" | "timestep" => header.timestep = number(value),
            _ => header.quantities.extend(number(value).map(|number| (key.to_owned(), number))),
        }
    }
    header.cell = edges.map(|edges| Cell::new(origin, edges, periodic));
    Ok(())
}

/// Each `key=value` in a comment, without the value's quotes or brackets.
fn pairs(comment: &str) -> Vec<(&str, &str)> {
    let mut pairs = Vec::new();
    let mut rest = comment;
    while let Some((before, after)) = rest.split_once('=') {
        let key = before.trim_end().rsplit([' ', '\t', ',']).next().unwrap_or_default();
        let after = after.trim_start();
        let split = match after.chars().next() {
            Some(quote @ ('"' | '\'')) => after[1..].split_once(quote),
            Some('{') => after[1..].split_once('}'),
            Some('[') if after.starts_with("[[") => after[2..].split_once("]]"),
            Some('[') => after[1..].split_once(']'),
            _ => after.split_once([' ', '\t']),
        };
        let (value, later) = split.unwrap_or((after, ""));
        pairs.push((key, value.trim().trim_end_matches([',', ';'])));
        rest = later;
    }
    pairs
}

fn list_items(value: &str) -> impl Iterator<Item = &str> {
    value.split([' ', '\t', ',', '[', ']']).filter(|item| !item.is_empty())
}

fn vectors<const COUNT: usize>(
    lines: &Lines<impl BufRead>,
    key: &str,
    value: &str,
) -> Result<[DVec3; COUNT], ReadError> {
    let mut numbers = Vec::new();
    for item in list_items(value) {
        numbers.push(length(lines, item)?);
    }
    if numbers.len() != 3 * COUNT {
        let message = format!("`{key}` needs {} numbers, but has {}", 3 * COUNT, numbers.len());
        return Err(lines.error(message));
    }
    Ok(std::array::from_fn(|index| DVec3::from_slice(&numbers[3 * index..])))
}

/// Reads a value such as `T T F`. A single truth stands for all three.
fn truths(value: &str) -> [bool; 3] {
    let mut truths = [true; 3];
    for (axis, item) in list_items(value).take(3).enumerate() {
        truths[axis..].fill(item.starts_with(['T', 't', '1']));
    }
    truths
}

/// The names of the columns, from a value such as `species:S:1:pos:R:3`. The parts of a vector are
/// named as in `forces.x`, but for those of the position, which are plain `x`, `y` and `z`.
fn columns(lines: &Lines<impl BufRead>, properties: &str) -> Result<Vec<String>, ReadError> {
    let words: Vec<&str> = properties.split(':').collect();
    let mut columns = Vec::new();
    for property in words.chunks(3) {
        let &[name, _, width] = property else {
            return Err(lines.expected("a name, a type and a width for each property", properties));
        };
        let width: usize = lines.parse(width, "the width of a property")?;
        if width > MOST_COLUMNS - columns.len() {
            return Err(lines.error(format!("a step may have up to {MOST_COLUMNS} columns")));
        }
        match (name, width) {
            ("pos" | "positions", 3) => columns.extend(["x", "y", "z"].map(String::from)),
            (_, 3) => columns.extend(["x", "y", "z"].map(|part| format!("{name}.{part}"))),
            (_, 1) => columns.push(name.to_owned()),
            _ => columns.extend((1..=width).map(|part| format!("{name}.{part}"))),
        }
    }
    Ok(columns)
}
