//! A smooth curve through keys that never overshoots them.
//!
//! A stretch with no ease is a cubic whose end speeds have the sign of its own travel and at most
//! three times its mean speed. Fritsch and Carlson showed that such a cubic is monotone.

use super::{Blend, Ease};
use crate::math::{Value, mix, short_turn};

#[derive(Clone, Debug)]
pub struct Key {
    pub time: f64,
    pub value: Value,
    /// Shapes the stretch that starts here.
    pub ease: Option<Ease>,
}

#[derive(Clone, Debug)]
pub struct Keys {
    keys: Vec<Key>,
    /// For each stretch, its speed at each end as a multiple of its mean speed, part by part.
    slopes: Vec<[Value; 2]>,
}

/// What the choice of a key's speed needs to know of a stretch beside it.
struct Stretch {
    duration: f64,
    /// Mean speed, part by part; for a rotation, its axis times its angular speed.
    velocity: Value,
    eased_slopes: Option<[f64; 2]>,
}

impl Stretch {
    fn new(from: &Key, to: &Key, blend: Blend) -> Self {
        let travel = match blend {
            Blend::PartByPart => to.value - from.value,
            Blend::ShortestArc => {
                Value::from_vec3(short_turn(from.value.to_rotation(), to.value.to_rotation()))
            }
        };
        let duration = to.time - from.time;
        let eased_slopes = from.ease.as_ref().map(Ease::end_slopes);
        Self { duration, velocity: travel * duration.recip(), eased_slopes }
    }

    /// This stretch's slope at the key that it shares with `other`, which is that one's end `side`.
    fn slope_beside(&self, other: &Self, side: usize, blend: Blend) -> Value {
        let slope = |own: f64, others: f64| {
            let speed = match other.eased_slopes {
                Some(slopes) => others * slopes[side],
                None => monotone_speed([own, others], [self.duration, other.duration]),
            };
            if own == 0.0 { 0.0 } else { (speed / own).clamp(0.0, 3.0) }
        };
        match blend {
            Blend::PartByPart => self.velocity.zip(other.velocity, slope),
            Blend::ShortestArc => {
                // The sharper the change of axis, the more the turn slows for it.
                let (own, others) = (self.velocity.to_vec3(), other.velocity.to_vec3());
                let agreement = own.normalize_or_zero().dot(others.normalize_or_zero());
                let slope = slope(own.length(), others.length() * agreement.signum());
                Value::number(slope * agreement.abs())
            }
        }
    }
}

impl Keys {
    /// `keys` must be in order of time, and not empty. Two at one time are a cut. If `wraps`, the last key leads on into the
    /// first, as in a loop; otherwise the curve is flat at both ends.
    pub fn new(keys: Vec<Key>, blend: Blend, wraps: bool) -> Self {
        let stretches: Vec<Stretch> =
            keys.windows(2).map(|pair| Stretch::new(&pair[0], &pair[1], blend)).collect();
        let slopes = stretches.iter().enumerate().map(|(index, stretch)| {
            let before = stretches[..index].last().or(stretches.last().filter(|_| wraps));
            let after = stretches.get(index + 1).or(stretches.first().filter(|_| wraps));
            [(before, 1), (after, 0)].map(|(other, side)| {
                // Each side of a cut is a curve of its own.
                let other = other.filter(|other| other.duration > 0.0 && stretch.duration > 0.0);
                other.map_or(Value::ZERO, |other| stretch.slope_beside(other, side, blend))
            })
        });
        Self { slopes: slopes.collect(), keys }
    }

    pub(super) fn extent(&self) -> [f64; 2] {
        [self.keys[0].time, self.keys[self.keys.len() - 1].time]
    }

    pub(super) fn key_times(&self) -> impl Iterator<Item = f64> {
        self.keys.iter().map(|key| key.time)
    }

    pub(super) fn at(&self, time: f64, blend: Blend) -> Value {
        let index = self.keys.partition_point(|key| key.time <= time).saturating_sub(1);
        let from = &self.keys[index];
        let Some(to) = self.keys.get(index + 1).filter(|_| time > from.time) else {
            return from.value;
        };
        // Rounding must not put a frame that falls on a cut before it.
        if let Some(after) = self.keys.get(index + 2).filter(|after| after.time - time < 1e-9) {
            return after.value;
        }
        let t = (time - from.time) / (to.time - from.time);
        let [start, end] = &self.slopes[index];
        let smooth = |part| hermite(t, start.part(part), end.part(part));
        match (&from.ease, blend) {
            (Some(ease), _) => blend.between(from.value, to.value, ease.at(t)),
            (None, Blend::ShortestArc) => blend.between(from.value, to.value, smooth(0)),
            (None, Blend::PartByPart) => Value::from_fn(from.value.size(), |part| {
                mix(from.value.part(part), to.value.part(part), smooth(part))
            }),
        }
    }
}

/// The speed at a key, from the mean speeds and the durations of the stretches beside it.
pub(super) fn monotone_speed([own, others]: [f64; 2], durations: [f64; 2]) -> f64 {
    let most = 3.0 * own.abs().min(others.abs());
    // The slope of the parabola through the three keys.
    let speed = mix(own, others, durations[0] / (durations[0] + durations[1]));
    if own * others > 0.0 { speed.clamp(-most, most) } else { 0.0 }
}

/// The cubic from 0 to 1 with the given slopes at its ends.
pub(super) fn hermite(t: f64, start: f64, end: f64) -> f64 {
    let rest = 1.0 - t;
    t * t * (3.0 - 2.0 * t) + t * rest * (start * rest - end * t)
}
