//! The curve of an ANIMATIONPOINT.

use super::{Blend, Ease};
use crate::math::Value;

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
    pub(super) fn extent(&self) -> [f64; 2] {
        [self.0[0].first, self.0[self.0.len() - 1].last]
    }

    pub(super) fn key_times(&self) -> impl Iterator<Item = f64> {
        self.0.iter().flat_map(|range| [range.first, range.last])
    }

    pub(super) fn at(&self, time: f64, blend: Blend) -> Value {
        let begun = &self.0[..self.0.partition_point(|range| range.first <= time)];
        match begun.last() {
            None => self.0[0].from,
            Some(range) if time >= range.last => range.to,
            Some(range) => {
                let t = (time - range.first) / (range.last - range.first);
                blend.between(range.from, range.to, range.ease.at(t))
            }
        }
    }
}
