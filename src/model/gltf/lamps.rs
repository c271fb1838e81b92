//! Reads the lamps of `KHR_lights_punctual`.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::DVec3;

use super::schema::{self, Root, number_or, numbers_or, whole_number};
use crate::model::axes::ModelAxes;
use crate::model::lamp::{Lamp, LampKind};

const EXTENSION: &str = "KHR_lights_punctual";

/// A node's lamp, if it has one.
pub fn read(root: &Root, node: &schema::Node, axes: ModelAxes) -> Option<Lamp> {
    let index = whole_number(&node.extensions[EXTENSION]["light"])?;
    let json = &root.extensions[EXTENSION]["lights"][index];
    let kind = match json["type"].as_str()? {
        "point" => LampKind::Point,
        "directional" => LampKind::Directional,
        "spot" => {
            let outer = number_or(&json["spot"]["outerConeAngle"], FRAC_PI_4).clamp(0.0, FRAC_PI_2);
            let inner = number_or(&json["spot"]["innerConeAngle"], 0.0).clamp(0.0, outer);
            LampKind::Spot { inner, outer }
        }
        _ => return None,
    };
    let colour = DVec3::from(numbers_or(&json["color"], 1.0)) * number_or(&json["intensity"], 1.0);
    Some(Lamp { kind, colour, direction: DVec3::NEG_Z * axes.vector_signs() })
}
