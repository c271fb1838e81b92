//! Arithmetic on single numbers that keeps rounding noise out of the frames.

/// No number may be larger. It keeps products finite, and plain decimals short enough for POV-Ray.
pub const LARGEST: f64 = 1e100;

/// `result`, or zero if it is only the rounding error of arithmetic on numbers of size `magnitude`.
pub fn denoise(result: f64, magnitude: f64) -> f64 {
    let size = result.abs();
    let is_tiny_share = size < 1e-13 * magnitude;
    // Beside a large number, such as a timestamp, a tiny share of it can still be a real amount.
    if is_tiny_share && size < (8.0 * f64::EPSILON * magnitude).max(1e-9) { 0.0 } else { result }
}

/// `a + b`, or zero if they cancel but for rounding.
pub(super) fn denoised_sum(a: f64, b: f64) -> f64 {
    let sum = denoise(a + b, a.abs());
    if sum == 0.0 && add_exactly(a, b) {
        // Adding zero turns a negative zero into a positive one.
        return a + b + 0.0;
    }
    sum
}

/// Whether two numbers that nearly cancel have no rounding error, as whole ones below 2^53 do not.
fn add_exactly(a: f64, b: f64) -> bool {
    a.abs() < 9e15 && a.fract() == 0.0 && b.fract() == 0.0
}

/// The whole number that `x` misses only by rounding, or else `x`.
pub fn snap_to_whole(x: f64) -> f64 {
    if (x - x.round()).abs() < 1e-9 { x.round() } else { x }
}

/// A linear blend that gives `from` and `to` exactly, and holds still between equal ends.
pub fn mix(from: f64, to: f64, progress: f64) -> f64 {
    if progress == 1.0 {
        return to;
    }
    denoise(from + (to - from) * progress, from.abs())
}

/// Halves the gap between `inside`, where `holds` is true, and `outside`, where it is false, until
/// the gap closes. Returns the last point at which it held.
pub fn bisect(mut inside: f64, mut outside: f64, mut holds: impl FnMut(f64) -> bool) -> f64 {
    /// Each halving settles one bit of a double's fraction.
    const HALVINGS: usize = 52;

    for _ in 0..HALVINGS {
        let middle = 0.5 * (inside + outside);
        if holds(middle) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    inside
}

/// A repeatable number in 0..1 for each `seed`, by the SplitMix64 mixing function.
pub fn seeded_random(seed: u64) -> f64 {
    let mut bits = seed.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^= bits >> 31;

    // A double holds the top 53 bits exactly.
    (bits >> 11) as f64 / (1u64 << 53) as f64
}

/// The middle value, or the higher of the two middle ones, or zero if there are none.
pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// How far `distance` is along a fade of this `length`, from 0 to 1. A fade of no length is a cut,
/// and gives 1.
pub fn ramp(distance: f64, length: f64) -> f64 {
    if length > 0.0 { (distance / length).clamp(0.0, 1.0) } else { 1.0 }
}

/// Eases in and out as `t` goes from 0 to 1.
pub fn smoothstep(t: f64) -> f64 {
    t * t * (3.0 - 2.0 * t)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_noise_cancels_but_a_small_real_difference_does_not() {
        assert_eq!(denoised_sum(0.1 + 0.2, -0.3), 0.0);
        assert_eq!(denoised_sum(4e15 + 1.0, -4e15), 1.0);

        let timestamp = 1_700_000_000.0;
        assert!((denoised_sum(timestamp + 1e-4, -timestamp) - 1e-4).abs() < 1e-6);
    }

    #[test]
    fn a_mix_lands_exactly_on_its_end_and_on_zero() {
        assert_eq!(mix(10.0, 0.1, 1.0), 0.1);
        assert_eq!(mix(-0.1, 0.2, 1.0 / 3.0), 0.0);
    }

    #[test]
    fn bisection_finds_a_square_root_from_either_side() {
        let root = std::f64::consts::SQRT_2;
        assert!((bisect(1.0, 2.0, |x| x * x < 2.0) - root).abs() < 1e-15);
        assert!((bisect(2.0, 1.0, |x| x * x > 2.0) - root).abs() < 1e-15);
    }

    #[test]
    fn the_first_random_number_is_that_of_splitmix64() {
        let published = 0xE220_A839_7B1D_CDAF_u64 as f64 / 2f64.powi(64);
        assert!((seeded_random(0) - published).abs() < 1e-15);
    }
}
