//! The `rand` and `noise` functions, which always give the same result for the same arguments.

use crate::math::{mix, seeded_random};

/// Gives a number in 0..1 that depends on every bit of each seed, and on their order.
pub fn random(seeds: &[f64]) -> f64 {
    let mut mixed: f64 = 0.0;
    for &seed in seeds {
        if seed.is_nan() {
            return f64::NAN;
        }
        mixed = seeded_random(stream_of(seed).wrapping_add(mixed.to_bits()));
    }
    mixed
}

/// Joins random heights in -1..1 at the whole numbers, with no jump in speed or acceleration.
pub fn noise(x: f64, seed: f64) -> f64 {
    let stream = stream_of(seed);
    let cell = x.floor();
    let t = x - cell;
    let share = t * t * t * (10.0 + t * (6.0 * t - 15.0));
    mix(height_at(stream, cell), height_at(stream, cell + 1.0), share)
}

fn height_at(stream: u64, cell: f64) -> f64 {
    2.0 * seeded_random(stream.wrapping_add(cell as i64 as u64)) - 1.0
}

/// Gives the place in the sequence of random numbers at which a seed's own numbers start.
fn stream_of(seed: f64) -> u64 {
    // Adding zero makes -0 the same seed as 0.
    seeded_random((seed + 0.0).to_bits()).to_bits().rotate_left(20)
}
