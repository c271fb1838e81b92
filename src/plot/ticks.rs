//! Chooses the numbers along an axis, and writes them.

use crate::math::{Precision, denoise};

/// Round numbers from `low` to `high`, at least `least_gap` apart.
pub fn ticks(low: f64, high: f64, least_gap: f64) -> impl Iterator<Item = f64> {
    const MOST_TICKS: u32 = 20;

    let step = round_step(least_gap);
    let first_multiple = (low / step - 1e-9).ceil();
    (0..MOST_TICKS)
        .map(move |index| denoise((first_multiple + f64::from(index)) * step, step))
        .take_while(move |&tick| tick <= high + 1e-9 * step)
}

/// The smallest step of 1, 2 or 5 times a power of ten that is no less than `least`.
fn round_step(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least).floor());
    for factor in [1.0, 2.0, 5.0] {
        if factor * power >= least {
            return factor * power;
        }
    }
    10.0 * power
}

/// A value as a plain decimal, or with an exponent if that would not fit beside the axis.
pub fn value_label(value: f64) -> String {
    const LONGEST: usize = 10;

    let plain = Precision::default().to_string(value);
    if plain.len() <= LONGEST { plain } else { format!("{value:.2e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_rounding_loses_neither_end() {
        assert_eq!(ticks(-7.0, 12.0, 3.8).collect::<Vec<_>>(), [-5.0, 0.0, 5.0, 10.0]);

        let labels: Vec<String> = ticks(0.1, 0.3, 0.07).map(value_label).collect();
        assert_eq!(labels, ["0.1", "0.2", "0.3"]);
    }

    #[test]
    fn a_long_label_takes_an_exponent() {
        assert_eq!(value_label(2.5e12), "2.50e12");
    }
}
