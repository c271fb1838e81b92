//! Colours as people name them, in sRGB.

use std::str::FromStr;

use super::{Light, Transfer};

const NAMES: [(&str, u32); 11] = [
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

/// Each part is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub [f64; 3]);

impl Colour {
    pub const BLACK: Self = Self([0.0; 3]);
    pub const WHITE: Self = Self([1.0; 3]);

    pub fn from_hex(hex: u32) -> Self {
        Self([16, 8, 0].map(|shift| f64::from(hex >> shift & 0xFF) / 255.0))
    }

    pub fn light(self) -> Light {
        let [red, green, blue] =
            self.0.map(|part| Transfer::Srgb.decode(part.clamp(0.0, 1.0)) as f32);
        Light::new(red, green, blue, 1.0)
    }

    /// Black or white, whichever stands out more against it.
    pub fn opposite(self) -> Self {
        let luminance = self.light().dot(Light::new(0.2126, 0.7152, 0.0722, 0.0));
        if luminance > 0.18 { Self::BLACK } else { Self::WHITE }
    }
}

impl FromStr for Colour {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text
            .strip_prefix('#')
            .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let long = digits.and_then(|digits| match digits.len() {
            3 => Some(digits.chars().flat_map(|digit| [digit; 2]).collect()),
            6 => Some(digits.to_owned()),
            _ => None,
        });
        let named =
            || NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, hex)| hex);
        let hex =
            long.and_then(|digits: String| u32::from_str_radix(&digits, 16).ok()).or_else(named);
        hex.map(Self::from_hex)
            .ok_or_else(|| "write a name such as white, or `#ffcc00`, or `<1,0.8,0>`".into())
    }
}
