//! Plans how to fill the rows in which a value is unknown.

/// An unknown row, to be filled `progress` of the way from one known row to another.
#[derive(Debug, PartialEq)]
pub struct Bridge {
    pub row: usize,
    pub before: usize,
    pub after: usize,
    pub progress: f64,
}

/// A bridge for each unknown row, or `None` if no row is known. At either end of the recording
/// the nearest known row is held.
pub fn bridges(row_count: usize, is_known: impl Fn(usize) -> bool) -> Option<Vec<Bridge>> {
    let mut bridges = Vec::new();
    let mut last_known = None;
    for after in (0..row_count).filter(|&row| is_known(row)) {
        let gap_start = last_known.map_or(0, |before| before + 1);
        let before = last_known.unwrap_or(after);
        for row in gap_start..after {
            let progress = (row + 1 - gap_start) as f64 / (after + 1 - gap_start) as f64;
            bridges.push(Bridge { row, before, after, progress });
        }
        last_known = Some(after);
    }

    let last_known = last_known?;
    for row in last_known + 1..row_count {
        bridges.push(Bridge { row, before: last_known, after: last_known, progress: 0.0 });
    }
    Some(bridges)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_is_crossed_evenly_and_the_ends_are_held() {
        let values = [None, Some(2.0), None, None, None, Some(6.0), None];
        let mut filled = values;
        for bridge in bridges(values.len(), |row| values[row].is_some()).unwrap() {
            let before = values[bridge.before].unwrap();
            let after = values[bridge.after].unwrap();
            filled[bridge.row] = Some(before + (after - before) * bridge.progress);
        }
        assert_eq!(filled, [2.0, 2.0, 3.0, 4.0, 5.0, 6.0, 6.0].map(Some));
    }

    #[test]
    fn nothing_can_be_filled_if_no_row_is_known() {
        assert_eq!(bridges(3, |_| false), None);
    }
}
