//! The text of `camera.inc`, with only those of its optional lines that a scene needs.
//!
//! The library's bytes are in every image's key. A line that ends in `//+` and a feature's name is
//! therefore left out of scenes that have no use for it, and their images stay fresh.

const CAMERA: &str = include_str!("camera.inc");
const FRAMING: &str = include_str!("framing.inc");
const LAMPS: &str = include_str!("lamps.inc");
const OPTIONAL: &str = " //+ ";

/// Something that the library does only for some scenes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// `dolly` scales the window of an orthographic camera.
    OrthographicDolly,
    /// A camera that transforms have moved keeps the right point in focus.
    TransformedFocus,
    /// The orbit has an axis of its own.
    UpAxis,
    Fit,
    FollowingLamps,
}

impl Feature {
    /// The name at the end of the feature's lines.
    fn name(self) -> &'static str {
        match self {
            Self::OrthographicDolly => "orthographic",
            Self::TransformedFocus => "focus",
            Self::UpAxis => "up",
            Self::Fit => "fit",
            Self::FollowingLamps => "lamps",
        }
    }
}

pub fn text(features: &[Feature]) -> String {
    let mut text = String::new();
    for line in CAMERA.lines() {
        let code = match line.split_once(OPTIONAL) {
            None => line,
            Some((code, name)) if features.iter().any(|feature| feature.name() == name) => code,
            Some(_) => continue,
        };
        text += code;
        text.push('\n');
    }
    if features.contains(&Feature::Fit) {
        text += FRAMING;
    }
    if features.contains(&Feature::FollowingLamps) {
        text += LAMPS;
    }
    text
}
