//! Measures the objects that a script names.

use glam::DVec3;

use super::heights::{coarse_grid_code, read_coarse_grid};
use super::questions::Questions;
use super::report::{LooseBox, box_code, read_boxes, vector_code};
use super::scene_copy::{MeasureError, SceneCopy};
use super::shape::{Found, LEAST_SIDE_SHARE, Sighting, ViewedBox, read_search, search_boxes};
use super::views::{CUBE_SIDE, Detail, cell_center};
use crate::scene::kept_object;
use crate::space::{Bounds, Ground, Hull};

/// How many times an object is looked at again in a smaller box.
pub const MOST_CLOSER_LOOKS: usize = 4;

/// What is wanted of one of the copy's objects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ObjectRequest {
    pub wants_bounds: bool,
    pub wants_hull: bool,
    pub wants_ground: bool,
}

impl ObjectRequest {
    fn detail(self) -> Option<Detail> {
        match (self.wants_hull, self.wants_bounds) {
            (true, _) => Some(Detail::Hull),
            (false, true) => Some(Detail::Bounds),
            (false, false) => None,
        }
    }
}

/// Why an object has no measurement. Each completes a sentence that starts with the object's name.
pub type Reason = &'static str;

pub const NEVER_MADE: Reason = "is never made on the first frame";
pub const IS_LIGHT: Reason = "is a light, which has no shape";
pub const IS_ENDLESS: Reason = "goes on for ever, as a plane does";
pub const HAS_NO_SURFACE: Reason = "has no surface that a ray can meet";

/// The answers about one object. Each is `None` if it was not wanted.
#[derive(Default)]
pub struct MeasuredObject {
    pub hull: Option<Result<Hull, Reason>>,
    pub ground: Option<Result<Ground, Reason>>,
}

/// An object that is still to be looked at.
struct Pending {
    object: usize,
    viewed: ViewedBox,
}

/// One run of povray answers for all objects whose own boxes are close to them. The others need
/// more runs.
pub fn measure_objects(
    copy: &SceneCopy<'_>,
    requests: &[ObjectRequest],
) -> Result<Vec<MeasuredObject>, MeasureError> {
    let answer = copy.ask(&first_questions(requests))?;
    let boxes = read_boxes(&answer.report, requests.len());

    let mut measured: Vec<MeasuredObject> = Vec::new();
    let mut pending = Vec::new();
    let mut cells = answer.silhouettes.iter();
    for (object, (request, &loose)) in requests.iter().zip(&boxes).enumerate() {
        let mut result = MeasuredObject::default();
        if request.wants_ground {
            result.ground = Some(first_ground(&answer.report, object, loose));
        }
        if let Some(detail) = request.detail() {
            let silhouettes = cells.next().map_or(&[][..], Vec::as_slice);
            result.hull = Some(match loose {
                Some(LooseBox::Known(loose)) => {
                    let sighting = ViewedBox { loose, detail }.sighting(silhouettes);
                    take_sighting(sighting, object, detail, &mut pending)
                }
                Some(LooseBox::Unknown) => match search(copy, object)? {
                    Found::Within(loose) => {
                        pending.push(Pending { object, viewed: ViewedBox { loose, detail } });
                        Ok(Hull::of_box(loose))
                    }
                    Found::Endless => Err(IS_ENDLESS),
                    Found::Nothing => Err(HAS_NO_SURFACE),
                },
                Some(LooseBox::Endless) => Err(IS_ENDLESS),
                Some(LooseBox::Light) => Err(IS_LIGHT),
                None => Err(NEVER_MADE),
            });
        }
        measured.push(result);
    }

    for _ in 0..MOST_CLOSER_LOOKS {
        if !pending.is_empty() {
            pending = look_closer(copy, &pending, &mut measured)?;
        }
    }
    Ok(measured)
}

fn first_questions(requests: &[ObjectRequest]) -> Questions {
    let mut questions = Questions::default();
    for (object, request) in requests.iter().enumerate() {
        let name = kept_object(object);
        let mut code = box_code(&name, &object.to_string());
        if request.wants_ground {
            code += &coarse_grid_code(object);
        }
        if let Some(detail) = request.detail() {
            code += &placing_code(&name, questions.cells.len());
            questions.cells.push(detail);
        }
        questions.at_end += &format!("#ifdef ({name})\n{code}#end\n");
    }
    questions
}

/// The code that does what [`ViewedBox::placing_code`] does, with the box that POV-Ray has just given.
fn placing_code(object: &str, cell: usize) -> String {
    let to_cell = vector_code(cell_center(cell));
    format!(
        "#if (Kf_Has_Box)
#declare Kf_Least = {LEAST_SIDE_SHARE} * Kf_Longest;
#declare Kf_Size = <max(Kf_Size.x, Kf_Least), max(Kf_Size.y, Kf_Least), max(Kf_Size.z, Kf_Least)>;
object {{ {object} translate -(Kf_Min + Kf_Max) / 2 scale {CUBE_SIDE} / Kf_Size translate {to_cell} }}
#end
"
    )
}

fn first_ground(report: &str, object: usize, loose: Option<LooseBox>) -> Result<Ground, Reason> {
    match loose.ok_or(NEVER_MADE)? {
        LooseBox::Known(loose) => {
            read_coarse_grid(report, object, loose).map(Ground::bounded).ok_or(HAS_NO_SURFACE)
        }
        LooseBox::Endless | LooseBox::Unknown => Ok(Ground::endless()),
        LooseBox::Light => Err(IS_LIGHT),
    }
}

fn take_sighting(
    sighting: Option<Sighting>,
    object: usize,
    detail: Detail,
    pending: &mut Vec<Pending>,
) -> Result<Hull, Reason> {
    let Sighting { hull, closer } = sighting.ok_or(HAS_NO_SURFACE)?;
    if let Some(loose) = closer {
        pending.push(Pending { object, viewed: ViewedBox { loose, detail } });
    }
    Ok(hull)
}

pub fn search(copy: &SceneCopy<'_>, object: usize) -> Result<Found, MeasureError> {
    let boxes = search_boxes(Bounds::with_center(DVec3::ZERO, DVec3::ONE));
    let mut questions = Questions::default();
    for (cell, viewed) in boxes.iter().enumerate() {
        questions.at_end += &viewed.placing_code(&kept_object(object), cell);
        questions.cells.push(viewed.detail);
    }
    Ok(read_search(&boxes, &copy.ask(&questions)?.silhouettes))
}

/// Improves the hulls of the `pending` objects, and returns those that are still too small.
fn look_closer(
    copy: &SceneCopy<'_>,
    pending: &[Pending],
    measured: &mut [MeasuredObject],
) -> Result<Vec<Pending>, MeasureError> {
    let mut questions = Questions::default();
    for (cell, Pending { object, viewed }) in pending.iter().enumerate() {
        questions.at_end += &viewed.placing_code(&kept_object(*object), cell);
        questions.cells.push(viewed.detail);
    }
    let answer = copy.ask(&questions)?;

    let mut still_pending = Vec::new();
    for (&Pending { object, viewed }, silhouettes) in pending.iter().zip(&answer.silhouettes) {
        let sighting = viewed.sighting(silhouettes);
        measured[object].hull =
            Some(take_sighting(sighting, object, viewed.detail, &mut still_pending));
    }
    Ok(still_pending)
}
