//! The two ways to get from one value to another.

use crate::math::{Value, slerp};

/// How a curve gets from one value to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// Each part moves in a straight line.
    PartByPart,
    /// The values are rotations, and turn the short way about one axis.
    ShortestArc,
}

impl Blend {
    /// The value at `progress` from `from` to `to`. At 0 and 1 it is exactly as it was written.
    pub(super) fn between(self, from: Value, to: Value, progress: f64) -> Value {
        if progress == 0.0 {
            return from;
        }
        if progress == 1.0 {
            return to;
        }
        match self {
            Self::PartByPart => from.mix(to, progress),
            Self::ShortestArc => {
                let rotation = slerp(from.to_rotation(), to.to_rotation(), progress);
                Value::from_rotation(rotation, from.size())
            }
        }
    }

    /// `value`, carried on by `cycles` times the travel from `first` to `last`.
    pub(super) fn advanced(self, value: Value, first: Value, last: Value, cycles: f64) -> Value {
        match self {
            Self::PartByPart => value + (last - first) * cycles,
            Self::ShortestArc => {
                let first = first.to_rotation();
                let travel = slerp(first, last.to_rotation(), cycles) * first.conjugate();
                Value::from_rotation(travel * value.to_rotation(), value.size())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_rotation_takes_the_short_way_round() {
        let from = Value::from_parts(&[0.0, 0.0, 10.0]);
        let to = Value::from_parts(&[0.0, 0.0, 330.0]);
        assert_eq!(Blend::PartByPart.between(from, to, 0.5).part(2), 170.0);
        assert!((Blend::ShortestArc.between(from, to, 0.5).part(2) + 10.0).abs() < 1e-9);
        assert_eq!(Blend::ShortestArc.between(from, to, 1.0), to);
    }
}
