//! The curve of an ANIMATIONPOINT.

use super::blend::Blend;
use super::ease::Ease;
use super::interval::Interval;
use crate::math::Value;

/// A move from the value `from` at the time `first` to the value `to` at the time `last`.
#[derive(Clone, Debug)]
pub struct Range {
    pub first: f64,
    pub last: f64,
    pub from: Value,
    pub to: Value,
    pub ease: Ease,
}

/// One or more ranges in order, which overlap at most by sharing an end.
#[derive(Clone, Debug)]
pub struct Ranges(pub Vec<Range>);

impl Ranges {
    pub(super) fn interval(&self) -> Interval {
        Interval { first: self.0[0].first, last: self.0[self.0.len() - 1].last }
    }

    pub(super) fn key_times(&self) -> impl Iterator<Item = f64> {
        self.0.iter().flat_map(|range| [range.first, range.last])
    }

    /// The value of the latest range that has begun. Between two ranges it holds still.
    pub(super) fn at(&self, time: f64, blend: Blend) -> Value {
        let begun = self.0.partition_point(|range| range.first <= time);
        let Some(range) = self.0[..begun].last() else { return self.0[0].from };
        if time >= range.last {
            return range.to;
        }

        let t = (time - range.first) / (range.last - range.first);
        blend.between(range.from, range.to, range.ease.at(t))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(first: f64, last: f64, from: f64, to: f64) -> Range {
        let ease = Ease::default();
        Range { first, last, from: Value::number(from), to: Value::number(to), ease }
    }

    #[test]
    fn a_gap_holds_still_and_a_shared_end_belongs_to_the_later_range() {
        let ranges = Ranges(vec![
            range(1.0, 3.0, 10.0, 20.0),
            range(5.0, 7.0, 30.0, 40.0),
            range(7.0, 9.0, 50.0, 60.0),
        ]);
        for (time, value) in [(0.0, 10.0), (2.0, 15.0), (4.0, 20.0), (7.0, 50.0), (99.0, 60.0)] {
            assert_eq!(ranges.at(time, Blend::PartByPart), Value::number(value), "at {time}");
        }
    }
}
