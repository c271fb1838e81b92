//! Finds which of many periods hold a time, without looking at each of them.

use std::ops::Range;

/// An interval tree over periods that never change.
///
/// The periods are sorted by their starts. The middle one of any slice that a search visits is the
/// root of that slice, and the two halves beside it are its subtrees.
#[derive(Debug)]
pub struct PeriodIndex {
    nodes: Vec<PeriodNode>,
}

#[derive(Debug)]
struct PeriodNode {
    /// The period's position among those that were given.
    index: usize,
    period: Range<f64>,
    /// The latest end of any period in the subtree that this node is the root of.
    latest_end: f64,
}

impl PeriodIndex {
    pub fn new(periods: impl Iterator<Item = Range<f64>>) -> Self {
        let mut nodes: Vec<PeriodNode> = periods
            .enumerate()
            .map(|(index, period)| PeriodNode { index, latest_end: period.end, period })
            .collect();
        nodes.sort_by(|a, b| a.period.start.total_cmp(&b.period.start));
        note_latest_ends(&mut nodes);
        Self { nodes }
    }

    /// The positions of the periods that hold `time`, in rising order.
    pub fn holding(&self, time: f64) -> Vec<usize> {
        let mut found = Vec::new();
        search(&self.nodes, time, &mut found);
        found.sort_unstable();
        found
    }
}

/// Fills in `latest_end` throughout a subtree, and returns that of its root.
fn note_latest_ends(nodes: &mut [PeriodNode]) -> f64 {
    let (before, rest) = nodes.split_at_mut(nodes.len() / 2);
    let Some((root, after)) = rest.split_first_mut() else { return f64::NEG_INFINITY };
    root.latest_end = root.period.end.max(note_latest_ends(before)).max(note_latest_ends(after));
    root.latest_end
}

fn search(nodes: &[PeriodNode], time: f64, found: &mut Vec<usize>) {
    let (before, rest) = nodes.split_at(nodes.len() / 2);
    let Some((root, after)) = rest.split_first() else { return };
    if root.latest_end <= time {
        return;
    }

    search(before, time, found);
    if root.period.contains(&time) {
        found.push(root.index);
    }
    if root.period.start <= time {
        search(after, time, found);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_looking_at_every_period_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut periods = Vec::new();
        for _ in 0..200 {
            let start = f64::from(random.u32(0..100));
            // Some of the periods are empty, or end before they start.
            periods.push(start..start + f64::from(random.i32(-2..30)));
        }

        let index = PeriodIndex::new(periods.iter().cloned());
        for time in (0..280).map(|half_frames| f64::from(half_frames) / 2.0) {
            let expected: Vec<usize> = (0..200).filter(|&at| periods[at].contains(&time)).collect();
            assert_eq!(index.holding(time), expected, "at {time}");
        }
    }
}
