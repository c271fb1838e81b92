//! The part of `kf inspect` on a scene that POV-Ray measures: the camera, the up axis and the sizes.

use std::path::Path;

use glam::DVec3;

use crate::diagnostic::{Diagnostic, Report};
use crate::interrupt::{self, Interrupted};
use crate::math::Precision;
use crate::project::{Loader, SceneSpace};
use crate::source::{FileId, Sources};
use crate::space::{Bounds, Camera};

/// The most declared objects that are measured. Each adds to the image that povray renders.
const MOST_MEASURED: usize = 80;

/// Measures a scene and the objects that it declares by these `names`. The text gives the reason
/// for whatever could not be measured.
pub fn describe_space(path: &Path, names: &[String]) -> Result<String, Interrupted> {
    let measured_names = &names[..names.len().min(MOST_MEASURED)];
    let mut loader = Loader::default();
    let space = loader.scene_space(path, measured_names);
    interrupt::check()?;
    let sources = &loader.sources;

    let mut text = String::from("\nMeasured\n");
    let (camera, subject, objects) = match space {
        Ok(SceneSpace { camera: Ok(camera), subject, objects }) => (camera, subject, objects),
        Ok(SceneSpace { camera: Err(error), .. }) | Err(error) => {
            text += &format!("  nothing: {}\n", reason_of(error, sources));
            return Ok(text);
        }
    };

    let width = measured_names.iter().map(String::len).max().unwrap_or(0).max("subject".len());
    text += &format!("  {:width$}  {}\n", "camera", describe_camera(&camera));
    text += &format!("  {:width$}  {}\n", "up", describe_axis(camera.up_axis()));
    text += &format!("  {:width$}  {}\n", "subject", describe_box(subject, sources));
    for (name, bounds) in measured_names.iter().zip(objects) {
        text += &format!("  {name:width$}  {}\n", describe_box(bounds, sources));
    }
    if names.len() > MOST_MEASURED {
        text += &format!("  Only the first {MOST_MEASURED} declared objects are measured.\n");
    }
    Ok(text)
}

fn describe_camera(camera: &Camera) -> String {
    let mut parts = vec![camera.projection.keyword().to_owned()];
    parts.push(format!("at {}", vector(camera.location)));
    parts.push(match camera.look_at {
        Some(point) => format!("looking at {}", vector(point)),
        None => format!("looking along {}", vector(camera.direction.normalize_or_zero())),
    });
    if let Some(angle) = camera.view_angle() {
        parts.push(format!("angle {}", number(rounded(angle, angle))));
    }
    if camera.is_right_handed() {
        parts.push("right-handed".to_owned());
    }
    parts.join(", ")
}

/// An axis as a script writes it.
fn describe_axis(axis: DVec3) -> String {
    for (name, unit) in ["x", "y", "z"].into_iter().zip(DVec3::AXES) {
        if axis == unit {
            return name.to_owned();
        } else if axis == -unit {
            return format!("-{name}");
        }
    }
    vector(axis)
}

fn describe_box(bounds: Result<Bounds, Diagnostic>, sources: &Sources) -> String {
    let bounds = match bounds {
        Ok(bounds) => bounds,
        Err(error) => return reason_of(error, sources),
    };
    let longest = bounds.longest_side();
    let size = bounds.size().to_array().map(|side| number(rounded(side, longest)));
    let center = bounds.center().map(|part| rounded(part, longest));
    format!("{}, centred on {}", size.join(" by "), vector(center))
}

/// Rounds a number to the third digit of `scale`, since sizes are right only to about 1%.
fn rounded(number: f64, scale: f64) -> f64 {
    if scale <= 0.0 {
        return number;
    }
    let step = libm::exp10(libm::log10(scale).floor() - 2.0);
    (number / step).round() * step
}

fn vector(vector: DVec3) -> String {
    // A rotation leaves parts such as 1e-16 where there should be 0.
    let noise = vector.abs().max_element() * 1e-9;
    let parts = vector.to_array().map(|part| number(if part.abs() < noise { 0.0 } else { part }));
    format!("<{}>", parts.join(","))
}

fn number(number: f64) -> String {
    Precision::DISPLAY.to_string(number)
}

/// An error's message on one line, with its place in the scene if it has one.
fn reason_of(error: Diagnostic, sources: &Sources) -> String {
    let mut text = error.to_string().replace('\n', " ");
    let mut report = Report::default();
    report.add(sources, FileId::default(), error);
    let mut places = report.messages().iter().flat_map(|message| &message.excerpts);
    if let Some(place) = places.find(|place| !place.spanned.is_empty()) {
        text += &format!(" ({}:{})", place.file, place.line);
    }
    text
}
