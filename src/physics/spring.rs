//! A damped spring that chases a target.

use std::f64::consts::TAU;

use super::stepping::Stepping;
use crate::math::{Value, mix};

/// A spring has settled once it is nearer than this share of its farthest distance from the target.
/// It then stops exactly, so that the frames after that are identical.
const SETTLED: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    /// How often it would swing in a second with no damping.
    pub frequency: f64,
    /// With 1 it arrives as soon as it can without overshooting.
    pub damping: f64,
}

/// The value of a spring at each step.
#[derive(Debug)]
pub struct SpringMotion {
    stepping: Stepping,
    /// For each part of the value, its number at each step.
    pub parts: Vec<Vec<f64>>,
}

/// One number on a spring. It moves exactly as it should while its target holds still for a step.
#[derive(Clone, Copy, Debug)]
pub struct Oscillator {
    pub value: f64,
    speed: f64,
    farthest: f64,
    /// The undamped frequency, in radians a second.
    rate: f64,
    /// What an offset of 1 becomes after one step.
    from_offset: Response,
    /// What a speed of 1 becomes after one step.
    from_speed: Response,
}

/// An offset from the target and a speed, at the end of a step.
#[derive(Clone, Copy, Debug)]
struct Response {
    offset: f64,
    speed: f64,
}

impl Spring {
    /// A number at rest at `value`, which moves in steps of `seconds`.
    pub fn oscillator(self, value: f64, seconds: f64) -> Oscillator {
        let rate = TAU * self.frequency;
        let decay = self.damping * rate;
        let [even, odd] = self.free_motions(seconds);
        Oscillator {
            value,
            speed: 0.0,
            farthest: 0.0,
            rate,
            from_offset: Response { offset: even + decay * odd, speed: -rate * rate * odd },
            from_speed: Response { offset: odd, speed: even - decay * odd },
        }
    }

    /// The two motions of which every other is a sum, after some `seconds`. Below critical damping
    /// they are a decaying cosine, and a decaying sine that starts with a speed of 1.
    fn free_motions(self, seconds: f64) -> [f64; 2] {
        let rate = TAU * self.frequency;
        let decay = self.damping * rate;
        let swing = rate * (1.0 - self.damping * self.damping).abs().sqrt();
        let left = libm::exp(-decay * seconds);
        if swing == 0.0 {
            return [left, left * seconds];
        }
        if self.damping < 1.0 {
            let (sine, cosine) = libm::sincos(swing * seconds);
            return [left * cosine, left * sine / swing];
        }
        let slow = libm::exp((swing - decay) * seconds);
        let fast = libm::exp((-swing - decay) * seconds);
        [(slow + fast) / 2.0, (slow - fast) / (2.0 * swing)]
    }

    /// Follows a target from rest. `target_at` takes a time in the script's frames.
    pub fn follow(
        self,
        stepping: Stepping,
        mut target_at: impl FnMut(f64) -> Value,
    ) -> SpringMotion {
        let mut oscillators = Vec::new();
        let mut parts = Vec::new();
        for &start in target_at(1.0).parts() {
            oscillators.push(self.oscillator(start, stepping.seconds));
            parts.push(vec![start]);
        }
        for step in 0..stepping.last_step {
            // The middle of a step stands for all of it, so a jump on a frame comes exactly on time.
            let target = target_at(stepping.time_of(step as f64 + 0.5));
            for (index, oscillator) in oscillators.iter_mut().enumerate() {
                oscillator.step(target.part(index));
                parts[index].push(oscillator.value);
            }
        }
        SpringMotion { stepping, parts }
    }
}

impl Oscillator {
    pub fn step(&mut self, target: f64) {
        let offset = self.value - target;
        self.value =
            target + self.from_offset.offset * offset + self.from_speed.offset * self.speed;
        self.speed = self.from_offset.speed * offset + self.from_speed.speed * self.speed;

        self.farthest = self.farthest.max(offset.abs());
        let reach = (self.value - target).abs() + self.speed.abs() / self.rate;
        if reach < SETTLED * self.farthest {
            self.value = target;
            self.speed = 0.0;
        }
    }
}

impl SpringMotion {
    pub fn at(&self, time: f64) -> Value {
        let point = self.stepping.point_at(time);
        let next = (point.step + 1).min(self.stepping.last_step);
        Value::from_fn(self.parts.len(), |index| {
            let numbers = &self.parts[index];
            if point.share == 0.0 {
                return numbers[point.step];
            }
            mix(numbers[point.step], numbers[next], point.share)
        })
    }
}
