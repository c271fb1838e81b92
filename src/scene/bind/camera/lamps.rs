//! CAMERA's `lights`, which carries the scene's lamps round with the camera, or adds some.
//!
//! Both change the scene's light, so none of these edits is marked as the camera's.

use std::sync::Arc;

use super::early_version;
use super::framing::vector;
use crate::math::rotation_about;
use crate::pov::ParsedFile;
use crate::scene::bind::top_level::{IS_TOP_LEVEL, ObjectKind, TopLevel};
use crate::scene::edits::Edits;
use crate::scene::files::{MaskedSources, SceneFiles};
use crate::scene::fill::Fill;
use crate::source::{Source, Span};
use crate::space::Camera;
use crate::timeline::CameraPlan;

/// The options whose values move the lamps that follow the camera.
pub const TURNING_OPTIONS: [&str; 5] = ["location", "look_at", "around", "tilt", "orbit"];

/// The added lamps stand this many degrees round from the camera, whose own side is usually lit.
const FILL_ORBITS: [f64; 2] = [120.0, 240.0];
/// They stand low, so that they add little to a floor. This is their height over their distance.
const FILL_SLOPE: f64 = 0.3;
const FILL_BRIGHTNESS: f64 = 0.55;

/// The lamps at a scene's top level. A lamp inside an object stays with that object.
pub struct Lamps {
    spans: Vec<Span>,
    /// What tells the top level from the inside of an object, if a lamp is in a macro or an include.
    top_level: Option<TopLevel>,
}

impl Lamps {
    pub fn find(masked: &MaskedSources<'_>) -> Self {
        let top_level = TopLevel::find(masked);
        let lamps =
            top_level.placements.iter().filter(|placement| placement.kind == ObjectKind::Lamp);
        let spans: Vec<Span> = lamps.map(|lamp| lamp.span).collect();

        let main = masked.parsed(masked.files.main.id);
        let needs_flag =
            spans.iter().any(|&span| span.file != main.id() || is_in_macro(&main, span));
        Self { spans, top_level: if needs_flag { Some(top_level) } else { None } }
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Gives each lamp the transform `Kf_Lamp_Move`.
    pub fn carry(&self, files: &SceneFiles, edits: &mut Edits) {
        if let Some(top_level) = &self.top_level {
            top_level.keep_flag(files, edits);
        }
        for &span in &self.spans {
            let source = files.source(span.file);
            if span.of(source.bytes()).ends_with(b"}") {
                self.insert(&source, span.end - 1, "transform { Kf_Lamp_Move }", edits);
            } else {
                self.insert(&source, span.start, "object {", edits);
                self.insert(&source, span.end, "transform { Kf_Lamp_Move } }", edits);
            }
        }
    }

    /// Inserts code that runs only at the top level.
    fn insert(&self, source: &Arc<Source>, offset: usize, code: &str, edits: &mut Edits) {
        let code = match self.top_level {
            Some(_) => format!(" #if ({IS_TOP_LEVEL}) {code} #end "),
            None => format!(" {code} "),
        };
        edits.insert(source, offset, [Fill::Text(code)]);
    }
}

fn is_in_macro(file: &ParsedFile, span: Span) -> bool {
    file.macros()
        .any(|node| node.start() < span.start && node.end().is_none_or(|end| span.start < end))
}

/// Works out the lamps' transform before the scene starts. The options must have been declared.
pub fn prepend_lamp_move(start: &Camera, has_early_version: bool, edits: &mut Edits) {
    let aim = if start.is_transformed { None } else { start.look_at };
    let arguments = [
        vector(start.location),
        vector(start.direction),
        vector(start.up),
        vector(start.sky),
        aim.is_some().to_string(),
        vector(aim.unwrap_or_default()),
    ];
    let mut code = format!("Kf_Plan_Lamps({})", arguments.join(", "));
    if has_early_version {
        code = [early_version::RAISE, &code, early_version::RESTORE].concat();
    }
    edits.prepend([Fill::Text(code)]);
}

/// Adds far lamps with no shadows, for the sides that the starting camera does not see.
pub fn append_fill_lamps(plan: &CameraPlan, start: &Camera, edits: &mut Edits) {
    let up_axis = plan.up.unwrap_or(start.up_axis());
    let backward = -start.direction.reject_from_normalized(up_axis);
    let backward = backward.normalize_or(up_axis.any_orthonormal_vector());
    let center = start.look_at.unwrap_or(start.location);
    let distance = 1e4 * center.distance(start.location).max(1.0);

    for degrees in FILL_ORBITS {
        let direction = rotation_about(up_axis, degrees) * backward + up_axis * FILL_SLOPE;
        edits.append([Fill::Text(format!(
            "\nlight_source {{ {} color rgb {FILL_BRIGHTNESS} shadowless media_interaction off }}\n",
            vector(center + direction * distance)
        ))]);
    }
}
