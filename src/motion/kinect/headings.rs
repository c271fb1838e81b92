//! What a column's heading means, in the many ways that programs spell it.

use super::sensor::Sensor;

/// The headings of a column that tells people apart, as [`simplified`] gives them.
const BODY_HEADINGS: [&str; 9] = [
    "body",
    "bodyid",
    "bodyindex",
    "trackingid",
    "bodytrackingid",
    "skeletonid",
    "personid",
    "playerid",
    "userid",
];

/// The meaning of a heading that names a joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JointHeading {
    pub joint: usize,
    pub quantity: JointQuantity,
}

/// What a column holds of its joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointQuantity {
    /// The coordinate with this index.
    Coordinate(usize),
    /// All three coordinates.
    Position,
    /// A tracking state or a confidence.
    State,
}

/// Reads a heading such as `HandLeft.X`, `x_LeftHand` or `Hand left position (m)`.
pub fn joint_heading(heading: &str, sensor: &Sensor) -> Option<JointHeading> {
    // Most cells that come here are data, and no joint has a shorter name than `Head`.
    if heading.bytes().filter(u8::is_ascii_alphabetic).count() < 4 {
        return None;
    }
    let without_unit = heading.split(['(', '[']).next().unwrap_or(heading);
    let heading = simplified(without_unit);

    (0..sensor.joint_count()).find_map(|joint| {
        let rest = without_joint_name(&heading, sensor.joint_name(joint))?;
        Some(JointHeading { joint, quantity: quantity_named(&rest)? })
    })
}

/// What a heading says besides a joint's name, if it has that name. The side may come first.
fn without_joint_name(heading: &str, name: &str) -> Option<String> {
    let name = name.to_ascii_lowercase();
    let (before, after) =
        heading.split_once(&name).or_else(|| heading.split_once(&with_side_first(&name)?))?;
    Some(format!("{before}{after}"))
}

fn with_side_first(name: &str) -> Option<String> {
    for side in ["left", "right"] {
        if let Some(part) = name.strip_suffix(side) {
            return Some(format!("{side}{part}"));
        }
    }
    None
}

fn quantity_named(words: &str) -> Option<JointQuantity> {
    match words.replace("position", "").replace("pos", "").as_str() {
        "x" => Some(JointQuantity::Coordinate(0)),
        "y" => Some(JointQuantity::Coordinate(1)),
        "z" => Some(JointQuantity::Coordinate(2)),
        "" => Some(JointQuantity::Position),
        "state" | "trackingstate" | "tracking" | "confidence" => Some(JointQuantity::State),
        _ => None,
    }
}

pub fn is_axis_heading(heading: &str) -> bool {
    ["x", "y", "z"].iter().any(|axis| heading.eq_ignore_ascii_case(axis))
}

pub fn is_body_heading(heading: &str) -> bool {
    BODY_HEADINGS.contains(&simplified(heading).as_str())
}

pub fn is_time_heading(heading: &str) -> bool {
    let heading = simplified(heading);
    heading.contains("time") || ["t", "ms", "seconds"].contains(&heading.as_str())
}

/// A heading in lower case, without blanks or punctuation.
fn simplified(heading: &str) -> String {
    heading.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::motion::kinect::sensor::V2;

    #[test]
    fn a_heading_names_a_joint_and_what_it_holds_in_any_order() {
        // The SDK's JointType_HandLeft is 7, and its JointType_HandTipLeft is 21.
        for (heading, joint, quantity) in [
            ("HandLeft.X", 7, JointQuantity::Coordinate(0)),
            ("z_LeftHand", 7, JointQuantity::Coordinate(2)),
            ("Hand left position (m)", 7, JointQuantity::Position),
            ("HANDTIP_LEFT TrackingState", 21, JointQuantity::State),
        ] {
            assert_eq!(joint_heading(heading, &V2), Some(JointHeading { joint, quantity }));
        }
        assert_eq!(joint_heading("HandLeft.qw", &V2), None);
    }
}
