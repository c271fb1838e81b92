//! The curve of a KEYS statement: it passes smoothly through its keys, and never overshoots them.
//!
//! A *stretch* is the part between two neighbouring keys. One with no ease is a monotone cubic.

use super::blend::Blend;
use super::ease::{Ease, EndSlopes};
use super::interval::Interval;
use super::monotone::{STEEPEST_SLOPE, Secant, hermite, speed_between};
use crate::math::{Value, mix, short_turn};

/// A value that a curve has at one time.
#[derive(Clone, Debug)]
pub struct Key {
    pub time: f64,
    pub value: Value,
    /// The ease of the stretch that starts here.
    pub ease: Option<Ease>,
}

/// What a curve does at its first key and its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyEnds {
    /// It starts and ends at rest.
    Flat,
    /// The last key leads on into the first, as in a loop.
    Wrapped,
}

/// A curve through keys.
#[derive(Clone, Debug)]
pub struct Keys {
    keys: Vec<Key>,
    slopes: Vec<StretchSlopes>,
}

/// A stretch's speed at each of its ends, as a multiple of its mean speed, part by part.
#[derive(Clone, Debug)]
struct StretchSlopes {
    start: Value,
    end: Value,
}

impl Keys {
    /// `keys` must be in order of time, and not empty. Two at one time are a cut.
    pub fn through(keys: Vec<Key>, blend: Blend, ends: KeyEnds) -> Self {
        let stretches: Vec<KeyStretch> =
            keys.array_windows().map(|[from, to]| KeyStretch::new(from, to, blend)).collect();

        let mut slopes = Vec::with_capacity(stretches.len());
        for (index, stretch) in stretches.iter().enumerate() {
            let mut before = stretches[..index].last();
            let mut after = stretches.get(index + 1);
            if ends == KeyEnds::Wrapped {
                before = before.or(stretches.last());
                after = after.or(stretches.first());
            }
            slopes.push(StretchSlopes {
                start: stretch.slope_at(StretchEnd::Start, before, blend),
                end: stretch.slope_at(StretchEnd::End, after, blend),
            });
        }
        Self { keys, slopes }
    }

    pub(super) fn interval(&self) -> Interval {
        Interval { first: self.keys[0].time, last: self.keys[self.keys.len() - 1].time }
    }

    pub(super) fn key_times(&self) -> impl Iterator<Item = f64> {
        self.keys.iter().map(|key| key.time)
    }

    pub(super) fn at(&self, time: f64, blend: Blend) -> Value {
        let index = self.keys.partition_point(|key| key.time <= time).saturating_sub(1);
        let from = &self.keys[index];
        let to = match self.keys.get(index + 1) {
            Some(to) if time > from.time => to,
            _ => return from.value,
        };
        // Rounding must not put a frame that falls on a cut before it.
        if let Some(after_cut) = self.keys.get(index + 2)
            && after_cut.time - time < 1e-9
        {
            return after_cut.value;
        }

        let t = (time - from.time) / (to.time - from.time);
        if let Some(ease) = &from.ease {
            return blend.between(from.value, to.value, ease.at(t));
        }

        let slopes = &self.slopes[index];
        match blend {
            Blend::ShortestArc => blend.between(from.value, to.value, slopes.progress(t, 0)),
            Blend::PartByPart => Value::from_fn(from.value.size(), |part| {
                mix(from.value.part(part), to.value.part(part), slopes.progress(t, part))
            }),
        }
    }
}

impl StretchSlopes {
    fn progress(&self, t: f64, part: usize) -> f64 {
        hermite(t, self.start.part(part), self.end.part(part))
    }
}

#[derive(Clone, Copy)]
enum StretchEnd {
    Start,
    End,
}

/// What the speed at a key depends on, of each stretch beside it.
struct KeyStretch {
    duration: f64,
    /// The mean speed, part by part. For a rotation, it is the axis times the angular speed.
    velocity: Value,
    ease_slopes: Option<EndSlopes>,
}

impl KeyStretch {
    fn new(from: &Key, to: &Key, blend: Blend) -> Self {
        let travel = match blend {
            Blend::PartByPart => to.value - from.value,
            Blend::ShortestArc => {
                Value::from_vec3(short_turn(from.value.to_rotation(), to.value.to_rotation()))
            }
        };
        let duration = to.time - from.time;
        let ease_slopes = from.ease.as_ref().map(Ease::end_slopes);
        Self { duration, velocity: travel * duration.recip(), ease_slopes }
    }

    /// This stretch's slope at one of its ends, where it meets `neighbour`.
    fn slope_at(&self, end: StretchEnd, neighbour: Option<&Self>, blend: Blend) -> Value {
        // A cut takes no time, and each side of it is a curve of its own.
        let neighbour = match neighbour {
            Some(neighbour) if neighbour.duration > 0.0 && self.duration > 0.0 => neighbour,
            _ => return Value::ZERO,
        };

        match blend {
            Blend::PartByPart => self.velocity.zip(neighbour.velocity, |speed, neighbour_speed| {
                self.part_slope(end, speed, neighbour, neighbour_speed)
            }),
            Blend::ShortestArc => {
                let own = self.velocity.to_vec3();
                let other = neighbour.velocity.to_vec3();
                let agreement = own.normalize_or_zero().dot(other.normalize_or_zero());
                let neighbour_speed = other.length() * agreement.signum();
                let slope = self.part_slope(end, own.length(), neighbour, neighbour_speed);
                // The sharper the change of axis, the more the turn slows for it.
                Value::number(slope * agreement.abs())
            }
        }
    }

    /// The slope of one part, from that part's mean speeds here and in `neighbour`.
    fn part_slope(
        &self,
        end: StretchEnd,
        speed: f64,
        neighbour: &Self,
        neighbour_speed: f64,
    ) -> f64 {
        if speed == 0.0 {
            return 0.0;
        }

        // A neighbour's ease settles the speed at the key, so this stretch must match it.
        let speed_at_key = match (neighbour.ease_slopes, end) {
            (Some(slopes), StretchEnd::Start) => neighbour_speed * slopes.end,
            (Some(slopes), StretchEnd::End) => neighbour_speed * slopes.start,
            (None, _) => speed_between(
                Secant { speed, duration: self.duration },
                Secant { speed: neighbour_speed, duration: neighbour.duration },
            ),
        };
        (speed_at_key / speed).clamp(0.0, STEEPEST_SLOPE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(points: &[(f64, f64)], ends: KeyEnds) -> Keys {
        let mut keys = Vec::new();
        for &(time, value) in points {
            keys.push(Key { time, value: Value::number(value), ease: None });
        }
        Keys::through(keys, Blend::PartByPart, ends)
    }

    fn number_at(keys: &Keys, time: f64) -> f64 {
        keys.at(time, Blend::PartByPart).part(0)
    }

    #[test]
    fn flat_ends_ease_in_and_out_while_wrapped_ends_keep_the_speed() {
        let points = [(0.0, 0.0), (4.0, 32.0)];
        assert_eq!(number_at(&curve(&points, KeyEnds::Flat), 1.0), 5.0);
        assert_eq!(number_at(&curve(&points, KeyEnds::Wrapped), 1.0), 8.0);
    }

    #[test]
    fn a_cut_parts_the_curve_and_owns_the_frame_that_falls_on_it() {
        let keys = curve(&[(0.0, 0.0), (4.0, 32.0), (4.0, 50.0), (8.0, 90.0)], KeyEnds::Flat);
        assert_eq!(number_at(&keys, 3.0), 27.0);
        assert_eq!(number_at(&keys, 4.0 - 1e-12), 50.0);
        assert_eq!(number_at(&keys, 4.0), 50.0);
    }
}
