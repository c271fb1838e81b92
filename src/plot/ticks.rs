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
pub fn round_step(least: f64) -> f64 {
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

/// A value with every digit down to that of `unit`, so that values which are that far apart read
/// differently. It has an exponent if it would be long without one.
pub fn label_to_unit(value: f64, unit: f64) -> String {
    const LONGEST_PLAIN: usize = 7;

    let last_place = libm::log10(unit * (1.0 + 1e-9)).floor();
    let in_units = (value / libm::exp10(last_place)).round();
    // Reading the digits back gives the number that prints with just those digits.
    let rounded: f64 = format!("{}e{last_place}", in_units + 0.0).parse().unwrap_or(value);
    let plain = rounded.to_string();
    let with_exponent = format!("{rounded:e}");
    if plain.len() <= LONGEST_PLAIN.max(with_exponent.len()) { plain } else { with_exponent }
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

    #[test]
    fn a_label_keeps_the_digits_that_tell_it_from_its_neighbours() {
        assert_eq!(label_to_unit(-123456.78905, 0.00005), "-123456.78905");
        assert_eq!(label_to_unit(0.1 + 0.2, 0.1), "0.3");
        assert_eq!(label_to_unit(1.5e-19, 5e-20), "1.5e-19");
        assert_eq!(label_to_unit(-1e-17, 2.0), "0");
    }
}
