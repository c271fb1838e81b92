//! Asks where a frame shows each of a scene's parts, and which of them a ray meets.

use glam::DVec3;

use super::questions::Questions;
use super::report::{LooseBox, numbers_after, read_boxes, vector_code};
use super::scene_copy::{MeasureError, SceneCopy};
use super::subject::listing_questions;
use crate::scene::{NUDGE, read_camera_report};
use crate::space::{Bounds, Camera};

/// A scene's own camera, if kf can follow it, and each of its parts that has bounds.
pub struct Layout {
    pub camera: Option<Camera>,
    pub parts: Vec<PlacedPart>,
}

#[derive(Clone, Copy)]
pub struct PlacedPart {
    /// The index of its [label](crate::scene::PartLabel).
    pub place: usize,
    /// POV-Ray's own box, which is loose around anything that is rotated or cut.
    pub bounds: Bounds,
}

/// Where a ray meets a part.
pub struct PartHit {
    pub place: usize,
    pub point: DVec3,
}

/// The layout of a [copy for that](crate::scene::bind_for_layout), with `nudge` added to each
/// MOVE's translation.
pub fn measure_layout(copy: &SceneCopy<'_>, nudge: DVec3) -> Result<Layout, MeasureError> {
    let report =
        copy.ask(&Questions { at_start: declare_nudge(nudge), ..listing_questions() })?.report;
    let places: Vec<f64> = numbers_after("place", &report).flatten().collect();

    let mut parts = Vec::new();
    for (&place, loose) in places.iter().zip(read_boxes(&report, places.len())) {
        if let Some(LooseBox::Known(bounds)) = loose {
            parts.push(PlacedPart { place: place as usize, bounds });
        }
    }
    Ok(Layout { camera: read_camera_report(&report), parts })
}

/// The first point of each part that a ray meets, the nearest first.
pub fn trace_parts(
    copy: &SceneCopy<'_>,
    origin: DVec3,
    direction: DVec3,
) -> Result<Vec<PartHit>, MeasureError> {
    let for_each_part = format!(
        "#declare Kf_Normal = <0, 0, 0>;
#declare Kf_Hit = trace(Kf_Part, {}, {}, Kf_Normal);
#if (vlength(Kf_Normal) > 0)
  #write (Kf_Report, \"hit \", str(Kf_Place, 0, 0), \" \", vstr(3, Kf_Hit, \" \", 0, 20), \"\\n\")
#end
",
        vector_code(origin),
        vector_code(direction),
    );
    let questions =
        Questions { at_start: declare_nudge(DVec3::ZERO), for_each_part, ..Questions::default() };

    let mut hits = Vec::new();
    for numbers in numbers_after("hit", &copy.ask(&questions)?.report) {
        if let [place, x, y, z] = numbers[..] {
            hits.push(PartHit { place: place as usize, point: DVec3::new(x, y, z) });
        }
    }
    hits.sort_by(|one, other| one.point.distance(origin).total_cmp(&other.point.distance(origin)));
    Ok(hits)
}

fn declare_nudge(nudge: DVec3) -> String {
    format!("#declare {NUDGE} = {};\n", vector_code(nudge))
}
