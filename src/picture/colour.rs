//! Colours as people name them, in sRGB.

use std::str::FromStr;

use super::samples::LinearRgba;
use super::transfer::Transfer;

const NAMED_COLOURS: [(&str, u32); 11] = [
    ("black", 0x000000),
    ("white", 0xFFFFFF),
    ("gray", 0x808080),
    ("grey", 0x808080),
    ("red", 0xFF0000),
    ("green", 0x00FF00),
    ("blue", 0x0000FF),
    ("yellow", 0xFFFF00),
    ("cyan", 0x00FFFF),
    ("magenta", 0xFF00FF),
    ("orange", 0xFFA500),
];

/// Red, green and blue in sRGB, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub [f64; 3]);

impl Colour {
    pub const BLACK: Self = Self([0.0; 3]);
    pub const WHITE: Self = Self([1.0; 3]);

    /// The colour that is written `0xRRGGBB`.
    pub fn from_hex(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self([red, green, blue].map(|byte| f64::from(byte) / 255.0))
    }

    /// This colour in linear light, fully opaque.
    pub fn to_linear(self) -> LinearRgba {
        let [red, green, blue] =
            self.0.map(|part| Transfer::Srgb.decode(part.clamp(0.0, 1.0)) as f32);
        LinearRgba::new(red, green, blue, 1.0)
    }

    /// Black or white, whichever stands out more against this colour.
    pub(super) fn contrasting(self) -> Self {
        const LUMINANCE_WEIGHTS: LinearRgba = LinearRgba::new(0.2126, 0.7152, 0.0722, 0.0);
        const MIDDLE_GREY: f32 = 0.18;

        let luminance = self.to_linear().dot(LUMINANCE_WEIGHTS);
        if luminance > MIDDLE_GREY { Self::BLACK } else { Self::WHITE }
    }
}

impl FromStr for Colour {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let hex = match text.strip_prefix('#') {
            Some(digits) => parse_hex(digits),
            None => look_up_name(text),
        };
        hex.map(Self::from_hex)
            .ok_or_else(|| "write a name such as white, or `#ffcc00`, or `<1,0.8,0>`".into())
    }
}

/// Reads `ffcc00`, or its short form `fc0`.
fn parse_hex(digits: &str) -> Option<u32> {
    if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    let six_digits: String = match digits.len() {
        3 => digits.chars().flat_map(|digit| [digit, digit]).collect(),
        6 => digits.to_owned(),
        _ => return None,
    };
    u32::from_str_radix(&six_digits, 16).ok()
}

fn look_up_name(text: &str) -> Option<u32> {
    let (_, hex) = NAMED_COLOURS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text))?;
    Some(*hex)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_a_name_or_three_or_six_hex_digits() {
        assert_eq!("#ffcc00".parse(), Ok(Colour([1.0, 0.8, 0.0])));
        assert_eq!("#FC0".parse(), Ok(Colour([1.0, 0.8, 0.0])));
        assert_eq!("Cyan".parse(), Ok(Colour([0.0, 1.0, 1.0])));
        for text in ["#ffcc", "#+fcc00", "ffcc00", "#red", ""] {
            assert!(text.parse::<Colour>().is_err(), "{text}");
        }
    }

    #[test]
    fn contrast_goes_by_luminance() {
        assert_eq!(Colour::from_hex(0x00FF00).contrasting(), Colour::BLACK);
        assert_eq!(Colour::from_hex(0x0000FF).contrasting(), Colour::WHITE);
    }
}
