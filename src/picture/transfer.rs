//! Between a file's samples and linear light. Tables stand in for the powers, which are slow.

use std::sync::{Arc, Mutex, PoisonError};

const STEPS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transfer {
    Srgb,
    /// Light is the sample to this power.
    Power(f64),
}

pub(super) struct Curve {
    by_byte: [f32; 256],
    by_sample: [f32; STEPS + 2],
    /// By the square root of the light, in which the steep start is nearly straight.
    by_root: [f32; STEPS + 2],
}

impl Transfer {
    pub fn decode(self, sample: f64) -> f64 {
        match self {
            Self::Srgb if sample <= 0.04045 => sample / 12.92,
            Self::Srgb => libm::pow((sample + 0.055) / 1.055, 2.4),
            Self::Power(power) => libm::pow(sample, power),
        }
    }

    fn encode(self, light: f64) -> f64 {
        match self {
            Self::Srgb if light <= 0.003_130_8 => light * 12.92,
            Self::Srgb => 1.055 * libm::pow(light, 1.0 / 2.4) - 0.055,
            Self::Power(power) => libm::pow(light, 1.0 / power),
        }
    }

    pub(super) fn curve(self) -> Arc<Curve> {
        static MADE: Mutex<Vec<(Transfer, Arc<Curve>)>> = Mutex::new(Vec::new());
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, curve)) = made.iter().find(|(transfer, _)| *transfer == self) {
            return Arc::clone(curve);
        }
        let share = |step: usize| step as f64 / STEPS as f64;
        let curve = Arc::new(Curve {
            by_byte: std::array::from_fn(|byte| self.decode(byte as f64 / 255.0) as f32),
            by_sample: std::array::from_fn(|step| self.decode(share(step)) as f32),
            by_root: std::array::from_fn(|step| self.encode(share(step) * share(step)) as f32),
        });
        made.push((self, Arc::clone(&curve)));
        curve
    }
}

/// `share` is from 0 to 1, or NaN.
fn look_up(table: &[f32; STEPS + 2], share: f32) -> f32 {
    let place = share * STEPS as f32;
    let step = (place as usize).min(STEPS);
    table[step] + (table[step + 1] - table[step]) * (place - step as f32)
}

impl Curve {
    pub fn decode_byte(&self, byte: u8) -> f32 {
        self.by_byte[usize::from(byte)]
    }

    pub fn decode(&self, sample: f32) -> f32 {
        look_up(&self.by_sample, sample)
    }

    pub fn encode(&self, light: f32) -> f32 {
        look_up(&self.by_root, light.clamp(0.0, 1.0).sqrt())
    }
}
