//! A model's lamps as POV-Ray's light sources.

use glam::{DAffine3, DVec3};

use crate::model::{ExposedLamp, LampKind};

/// A lamp's `fade_distance`, as a share of its range. Well beyond that, its light falls with the
/// square of the distance, and within it the light stays finite.
const FADE_SHARE: f64 = 0.25;

/// How far away a directional lamp is put, in its ranges. Only what lies before it is lit.
const SUN_DISTANCE: f64 = 1e3;

/// A `light_source`. `unit` is the scene's units in one of the file's.
pub fn lamp_code(exposed: &ExposedLamp, to_world: &DAffine3, unit: f64) -> String {
    let lamp = exposed.lamp;
    let range = exposed.range * unit;
    let position = to_world.translation;
    let direction = to_world.transform_vector3(lamp.direction).normalize_or(DVec3::NEG_Y);
    let aim = vector(position + direction * range);

    if lamp.kind == LampKind::Directional {
        let far_away = vector(position - direction * (SUN_DISTANCE * range));
        return format!(
            "light_source {{ {far_away} rgb {} parallel point_at {aim} }}\n",
            vector(lamp.colour)
        );
    }

    let mut cone = String::new();
    if let LampKind::Spot { inner, outer } = lamp.kind {
        cone = format!(
            " spotlight radius {:.3} falloff {:.3} point_at {aim}",
            inner.to_degrees(),
            outer.to_degrees()
        );
    }
    // This undoes what POV-Ray's fading takes from the light on its way to the range.
    let gain = (1.0 + 1.0 / (FADE_SHARE * FADE_SHARE)) / 2.0;
    format!(
        "light_source {{ {} rgb {}{cone} fade_power 2 fade_distance {:.6e} }}\n",
        vector(position),
        vector(lamp.colour * gain),
        FADE_SHARE * range
    )
}

fn vector(DVec3 { x, y, z }: DVec3) -> String {
    format!("<{x:.9e},{y:.9e},{z:.9e}>")
}
