//! Bridging the rows in which a value is unknown.

/// An unknown row, to be filled `progress` of the way between two known ones.
pub struct Bridge {
    pub row: usize,
    pub before: usize,
    pub after: usize,
    pub progress: f64,
}

/// A bridge for each unknown row; at either end the nearest known row is held.
/// `None` if no row is known.
pub fn bridges(rows: usize, is_known: impl Fn(usize) -> bool) -> Option<Vec<Bridge>> {
    let mut bridges = Vec::new();
    let mut last_known = None;
    for after in (0..rows).filter(|&row| is_known(row)) {
        let (first, before) = last_known.map_or((0, after), |before| (before + 1, before));
        let progress = |row: usize| (row + 1 - first) as f64 / (after + 1 - first) as f64;
        bridges.extend((first..after).map(|row| Bridge {
            row,
            before,
            after,
            progress: progress(row),
        }));
        last_known = Some(after);
    }
    let before = last_known?;
    bridges.extend((before + 1..rows).map(|row| Bridge {
        row,
        before,
        after: before,
        progress: 0.0,
    }));
    Some(bridges)
}
