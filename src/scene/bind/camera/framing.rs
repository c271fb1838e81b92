//! The code of the cameras that kf works out itself, and of `up`.

use glam::DVec3;

use crate::space::{Camera, FittedCamera, Projection};
use crate::timeline::CameraPlan;

/// A vector with all of its digits, whatever the precision of the script's values.
pub fn vector(vector: DVec3) -> String {
    format!("<{}, {}, {}>", vector.x, vector.y, vector.z)
}

/// A `camera` statement with just this view. The last one in a scene is the one that counts.
pub fn statement(camera: &Camera) -> String {
    format!(
        "\ncamera {{ {} location {} direction {} up {} right {} }}\n",
        camera.projection.keyword(),
        vector(camera.location),
        vector(camera.direction),
        vector(camera.up),
        vector(camera.right),
    )
}

/// The declarations of the options that are the same at every moment.
pub fn constant_options(plan: &CameraPlan) -> Vec<String> {
    let mut declarations = Vec::new();
    for (option, value) in [("up", plan.up), ("around", plan.around)] {
        if let Some(value) = value {
            declarations.push(format!("#declare Kf_Wanted_{option} = {};", vector(value)));
        }
    }
    declarations
}

/// The code that puts the fitted camera in place of the scene's, if there is one.
pub fn fitted_camera(plan: &CameraPlan) -> Option<String> {
    let fitted = plan.fitted.as_ref()?;
    let scene_camera = plan.scene_camera?;

    let is_orthographic = fitted.projection == Projection::Orthographic;
    let mut distance = size_expression(fitted);
    let mut angle = fitted.angle.to_string();
    if is_orthographic {
        distance = fitted.orthographic_distance.to_string();
        angle = format!("2 * degrees(atan2({} / 2, {distance}))", size_expression(fitted));
    }
    let sharpest = match scene_camera.focal_distance {
        Some(distance) => scene_camera.location + scene_camera.direction.normalize() * distance,
        None => fitted.center,
    };

    let arguments = [
        vector(fitted.center),
        vector(fitted.forward),
        vector(fitted.up),
        if fitted.is_right_handed { "-1" } else { "1" }.to_owned(),
        distance,
        angle,
        is_orthographic.to_string(),
        vector(sharpest),
    ];
    Some(format!(
        "\n#declare Kf_Aspect = image_width / image_height;\nKf_Fit({})",
        arguments.join(", ")
    ))
}

fn size_expression(fitted: &FittedCamera) -> String {
    let mut terms = Vec::new();
    for size in &fitted.sizes {
        terms.push(format!("{} + {} * Kf_Aspect", size.constant, size.slope));
    }
    format!("max({})", terms.join(", "))
}
