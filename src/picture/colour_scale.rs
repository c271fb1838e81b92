//! The colours that stand for the values of a quantity.

use super::Colour;

/// The viridis scale, from dark violet to yellow. Equal steps along it look equally large, also in
/// grey and to the colour-blind.
pub struct ColourScale;

impl ColourScale {
    /// The colour at a share of the way from 0 to 1. A share beyond either end gets that end's
    /// colour, and one that is not a number gets the first.
    pub fn at(share: f64) -> Colour {
        let share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        let bytes = colorous::VIRIDIS.eval_continuous(share).as_array();
        Colour(bytes.map(|byte| f64::from(byte) / 255.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_has_the_ends_of_viridis_and_stays_within_them() {
        for share in [0.0, -3.0, f64::NAN] {
            assert_eq!(ColourScale::at(share), Colour::from_hex(0x440154));
        }
        for share in [1.0, f64::INFINITY] {
            assert_eq!(ColourScale::at(share), Colour::from_hex(0xFDE725));
        }
    }
}
