//! The lines that come before the atoms in a step of a LAMMPS text dump.

use std::io::BufRead;

use glam::DVec3;

use super::cell::Cell;
use super::lines::{Lines, ReadError};
use super::step::{Header, atom_count, length};

/// The start of each line that says what the next lines hold.
pub const ITEM: &str = "ITEM:";

/// Reads from the current line, which is the step's first, to the line that names the columns.
pub fn read_header(lines: &mut Lines<impl BufRead>) -> Result<Header, ReadError> {
    let mut header = Header { numbers_are_types: true, ..Header::default() };
    let mut count = None;
    loop {
        let line = lines.line().into_owned();
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            [ITEM, "TIMESTEP"] => header.timestep = Some(read_number(lines)?),
            [ITEM, "TIME"] => header.quantities = vec![("time".into(), read_number(lines)?)],
            [ITEM, "UNITS"] => lines.require_line()?,
            [ITEM, "NUMBER", "OF", "ATOMS"] => {
                lines.require_line()?;
                count = Some(atom_count(lines, &lines.line())?);
            }
            [ITEM, "BOX", "BOUNDS", ref flags @ ..] => header.cell = Some(read_cell(lines, flags)?),
            [ITEM, "ATOMS", ref columns @ ..] => {
                let Some(count) = count else {
                    return Err(lines.error("the step has no `ITEM: NUMBER OF ATOMS`"));
                };
                header.atom_count = count;
                header.columns = columns.iter().map(|&column| column.to_owned()).collect();
                return Ok(header);
            }
            _ => {
                let error = lines.expected("an item such as `ITEM: ATOMS`", &line);
                return Err(error.help("kf reads what `dump atom` and `dump custom` write"));
            }
        }
        lines.require_line()?;
    }
}

fn read_number(lines: &mut Lines<impl BufRead>) -> Result<f64, ReadError> {
    lines.require_line()?;
    length(lines, &lines.line())
}

/// `flags` are the words after `BOX BOUNDS`. They say what form the three lines have, and end with
/// the kind of each pair of walls.
fn read_cell(lines: &mut Lines<impl BufRead>, flags: &[&str]) -> Result<Cell, ReadError> {
    let is_tilted = flags.contains(&"xy");
    let is_general = flags.contains(&"abc");
    let periodic = match flags {
        [.., x, y, z] if *z != "yz" => [x, y, z].map(|walls| *walls == "pp"),
        _ => [true; 3],
    };

    if is_general {
        // Each line has one edge, and then one part of the origin.
        let rows = read_rows(lines, 4)?;
        let origin = DVec3::new(rows[0][3], rows[1][3], rows[2][3]);
        return Ok(Cell::new(origin, rows.map(|row| DVec3::from_slice(&row)), periodic));
    }

    let [x, y, z] = read_rows(lines, if is_tilted { 3 } else { 2 })?;
    let xy = x[2];
    let xz = y[2];
    let yz = z[2];
    // The file gives the box around a tilted cell, so what the tilts add to that is taken off.
    let low = DVec3::new(x[0] - xy.min(0.0) - xz.min(0.0), y[0] - yz.min(0.0), z[0]);
    let high = DVec3::new(x[1] - xy.max(0.0) - xz.max(0.0), y[1] - yz.max(0.0), z[1]);
    let size = high - low;
    let edges = [DVec3::X * size.x, DVec3::new(xy, size.y, 0.0), DVec3::new(xz, yz, size.z)];
    Ok(Cell::new(low, edges, periodic))
}

/// Reads three lines of `width` numbers each. The rest of each row is zero.
fn read_rows(lines: &mut Lines<impl BufRead>, width: usize) -> Result<[[f64; 4]; 3], ReadError> {
    let mut rows = [[0.0; 4]; 3];
    for row in &mut rows {
        lines.require_line()?;
        let line = lines.line();
        if line.split_whitespace().count() != width {
            return Err(lines.expected(&format!("{width} numbers for the box"), &line));
        }
        for (number, word) in row.iter_mut().zip(line.split_whitespace()) {
            *number = length(lines, word)?;
        }
    }
    Ok(rows)
}
