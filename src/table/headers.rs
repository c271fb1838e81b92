//! Ranks the lines above a table's data by how likely each is to be its header.

use std::cmp::Reverse;

use super::rows::Rows;

/// A line that may be the header. It may as well be a title, or a line of units.
pub struct HeaderLine<'a> {
    pub cells: Vec<&'a str>,
    /// Whether the line is a comment, which is how NumPy writes its header.
    pub is_comment: bool,
}

/// The lines that could head `width` columns, the likeliest first.
pub fn ranked<'a>(mut lines: Rows<'a>, width: usize) -> Vec<HeaderLine<'a>> {
    let mut headers = Vec::new();
    let mut cells = Vec::new();
    loop {
        let is_comment = lines.skip_comment_marks();
        if !lines.read_line(&mut cells) {
            break;
        }
        let may_be_header = cells.len() == width || (cells.len() > 1 && !is_comment);
        if may_be_header && count_filled(&cells) > 0 {
            headers.push(HeaderLine { cells: cells.clone(), is_comment });
        }
    }

    // The sort is stable, so a header stays ahead of the line of units below it.
    headers.sort_by_key(|header| {
        let is_narrow = header.cells.len() < width;
        (header.is_comment, is_narrow, Reverse(count_filled(&header.cells)))
    });
    if width == 1 {
        // Over one column a title is as wide as the header, which is the lower of the two.
        headers.reverse();
        headers.sort_by_key(|header| header.is_comment);
    }
    headers
}

/// How many of the cells are not empty.
pub fn count_filled(cells: &[&str]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// The first of the cells, if they are whole numbers that count up by one.
pub fn count_from(cells: &[&str]) -> Option<u64> {
    let first = u64::from(cells.first()?.parse::<u32>().ok()?);
    let counts_up = cells.iter().zip(first..).all(|(cell, number)| *cell == number.to_string());
    if counts_up { Some(first) } else { None }
}
