//! Transfer functions, which lead between a file's samples and linear light.

use std::array;
use std::sync::{Arc, Mutex, PoisonError};

/// How many equal steps a table has from 0 to 1.
const STEPS: usize = 4096;

/// A function's values at each step, and at one more, so that 1 too has a next entry to blend with.
type LookupTable = [f32; STEPS + 2];

/// How a sample from 0 to 1 stands for an amount of light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transfer {
    Srgb,
    /// The light is the sample to this power.
    Power(f64),
}

impl Transfer {
    /// The linear light that a sample stands for.
    pub fn decode(self, sample: f64) -> f64 {
        match self {
            Self::Srgb if sample <= 0.04045 => sample / 12.92,
            Self::Srgb => libm::pow((sample + 0.055) / 1.055, 2.4),
            Self::Power(power) => libm::pow(sample, power),
        }
    }

    /// The sample that stands for an amount of linear light.
    pub fn encode(self, light: f64) -> f64 {
        match self {
            Self::Srgb if light <= 0.003_130_8 => light * 12.92,
            Self::Srgb => 1.055 * libm::pow(light, 1.0 / 2.4) - 0.055,
            Self::Power(power) => libm::pow(light, 1.0 / power),
        }
    }

    /// The tables of this function, which are made once and then shared.
    pub(super) fn tables(self) -> Arc<TransferTables> {
        static CACHE: Mutex<Vec<Arc<TransferTables>>> = Mutex::new(Vec::new());

        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tables) = cache.iter().find(|tables| tables.transfer == self) {
            return Arc::clone(tables);
        }

        let tables = Arc::new(TransferTables::new(self));
        cache.push(Arc::clone(&tables));
        tables
    }
}

/// Tables that stand in for a transfer function, whose powers are too slow for every pixel.
pub(super) struct TransferTables {
    transfer: Transfer,
    light_by_byte: [f32; 256],
    light_by_sample: LookupTable,
    /// This is indexed by the square root of the light, in which the steep start is nearly straight.
    sample_by_root: LookupTable,
}

impl TransferTables {
    fn new(transfer: Transfer) -> Self {
        Self {
            transfer,
            light_by_byte: array::from_fn(|byte| transfer.decode(byte as f64 / 255.0) as f32),
            light_by_sample: tabulate(|sample| transfer.decode(sample)),
            sample_by_root: tabulate(|root| transfer.encode(root * root)),
        }
    }

    #[inline]
    pub fn decode_byte(&self, byte: u8) -> f32 {
        self.light_by_byte[usize::from(byte)]
    }

    #[inline]
    pub fn decode(&self, sample: f32) -> f32 {
        look_up(&self.light_by_sample, sample)
    }

    #[inline]
    pub fn encode(&self, light: f32) -> f32 {
        look_up(&self.sample_by_root, light.clamp(0.0, 1.0).sqrt())
    }
}

fn tabulate(function: impl Fn(f64) -> f64) -> LookupTable {
    array::from_fn(|step| function(step as f64 / STEPS as f64) as f32)
}

/// Blends the two entries around `input`, which is from 0 to 1, or NaN.
#[inline]
fn look_up(table: &LookupTable, input: f32) -> f32 {
    let position = input * STEPS as f32;
    // Going between a float and a `usize` takes several times as long as for a small integer.
    let whole_steps = (position as u16).min(STEPS as u16);
    let step = usize::from(whole_steps);
    table[step] + (table[step + 1] - table[step]) * (position - f32::from(whole_steps))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_give_the_published_srgb_values_and_clip_at_white() {
        let tables = Transfer::Srgb.tables();
        assert!((tables.decode(0.5) - 0.214_041).abs() < 1e-6);
        assert!((tables.encode(0.18) - 0.461_356).abs() < 1e-6);
        assert_eq!(tables.encode(7.0), 1.0);
    }
}
