//! Measures a scene's camera and its subject.
//!
//! The first run of povray reports the camera, and the loose box of each part of the scene. Those
//! decide which parts are the subject, and the second run renders the silhouettes of these.

use glam::DVec3;

use super::objects::MOST_CLOSER_LOOKS;
use super::questions::{Answer, Questions};
use super::report::{LooseBox, box_code, numbers_after, read_boxes, read_planes};
use super::scene_copy::{MeasureError, SceneCopy};
use super::scenery::choose_subject;
use super::shape::{Found, ViewedBox, read_search, search_boxes};
use super::views::Detail;
use crate::diagnostic::Diagnostic;
use crate::scene::read_camera_report;
use crate::space::{Bounds, Camera, Hull, Scenery, SceneryShape, Subject};

/// Some of the scene's parts that are judged together.
struct PartGroup {
    parts: Vec<usize>,
    loose: Bounds,
}

pub fn measure_camera(copy: &SceneCopy<'_>) -> Result<Camera, MeasureError> {
    camera_of(&list_parts(copy)?)
}

/// A scene's camera, and its subject or the reason why it has none.
pub struct MeasuredWorld {
    pub camera: Camera,
    pub subject: Result<Subject, Diagnostic>,
}

pub fn measure_world(copy: &SceneCopy<'_>) -> Result<MeasuredWorld, MeasureError> {
    let listing = list_parts(copy)?;
    let camera = camera_of(&listing)?;
    let count = numbers_after("box", &listing.report).count();
    let boxes = read_boxes(&listing.report, count);
    let groups = bounded_groups(copy, &boxes)?;

    let loose_boxes: Vec<Bounds> = groups.iter().map(|group| group.loose).collect();
    let places: Vec<usize> =
        numbers_after("place", &listing.report).flatten().map(|place| place as usize).collect();
    let mut parts = Vec::new();
    let mut subject_boxes = Vec::new();
    let mut scenery = Vec::new();
    for (group, is_subject) in groups.iter().zip(choose_subject(&loose_boxes, &camera)) {
        if is_subject {
            parts.extend(&group.parts);
            subject_boxes.push(group.loose);
        } else {
            scenery.push(Scenery {
                place: places[group.parts[0]],
                shape: SceneryShape::Box(group.loose),
            });
        }
    }
    for (part, plane) in read_planes(&listing.report) {
        scenery.push(Scenery { place: places[part], shape: SceneryShape::Plane(plane) });
    }

    let Some(loose) = Bounds::of_boxes(subject_boxes) else {
        return Ok(MeasuredWorld { camera, subject: Err(no_subject(&boxes)) });
    };
    let unseen = Diagnostic::error("the scene has no subject: none of its objects can be seen");
    let hull = hull_of(copy, &parts, count, loose)?.ok_or(unseen);
    let places = parts.iter().map(|&part| places[part]).collect();
    Ok(MeasuredWorld { camera, subject: hull.map(|hull| Subject { hull, places, scenery }) })
}

fn list_parts(copy: &SceneCopy<'_>) -> Result<Answer, MeasureError> {
    copy.ask(&listing_questions())
}

/// The questions that report the box and the place of each part.
pub(super) fn listing_questions() -> Questions {
    let for_each_part = box_code("Kf_Part", "Kf_Part_Number")
        + "#write (Kf_Report, \"place \", str(Kf_Place, 0, 0), \"\\n\")\n";
    Questions { for_each_part, ..Questions::default() }
}

fn camera_of(listing: &Answer) -> Result<Camera, MeasureError> {
    let error = Diagnostic::error("kf cannot follow the scene's camera");
    Ok(read_camera_report(&listing.report).ok_or(error)?)
}

/// Each part that has a box, and one group of all the others that a search finds to be finite.
fn bounded_groups(
    copy: &SceneCopy<'_>,
    boxes: &[Option<LooseBox>],
) -> Result<Vec<PartGroup>, MeasureError> {
    let mut groups = Vec::new();
    let mut unknown = Vec::new();
    for (part, loose) in boxes.iter().enumerate() {
        match *loose {
            Some(LooseBox::Known(loose)) => groups.push(PartGroup { parts: vec![part], loose }),
            Some(LooseBox::Unknown) => unknown.push(part),
            _ => {}
        }
    }
    if unknown.is_empty() {
        return Ok(groups);
    }

    let smallest = groups.iter().map(|group| group.loose);
    let smallest = smallest.min_by(|a, b| a.longest_side().total_cmp(&b.longest_side()));
    let searched = search_boxes(smallest.unwrap_or(Bounds::with_center(DVec3::ZERO, DVec3::ONE)));
    let answer = copy.ask(&view_parts(&unknown, boxes.len(), &searched))?;
    if let Found::Within(loose) = read_search(&searched, &answer.silhouettes) {
        groups.push(PartGroup { parts: unknown, loose });
    }
    Ok(groups)
}

fn hull_of(
    copy: &SceneCopy<'_>,
    parts: &[usize],
    part_count: usize,
    mut loose: Bounds,
) -> Result<Option<Hull>, MeasureError> {
    let mut looks = 0;
    loop {
        let viewed = ViewedBox { loose, detail: Detail::Hull };
        let answer = copy.ask(&view_parts(parts, part_count, &[viewed]))?;
        let Some(sighting) = viewed.sighting(&answer.silhouettes[0]) else { return Ok(None) };
        match sighting.closer {
            Some(closer) if looks < MOST_CLOSER_LOOKS => loose = closer,
            _ => return Ok(Some(sighting.hull)),
        }
        looks += 1;
    }
}

/// The questions that show the `chosen` parts together, in each of some boxes.
fn view_parts(chosen: &[usize], part_count: usize, boxes: &[ViewedBox]) -> Questions {
    let mut flags = vec!["0"; part_count];
    for &part in chosen {
        flags[part] = "1";
    }
    let at_start =
        format!("#declare Kf_Is_Chosen = array[{part_count}] {{ {} }}\n", flags.join(","));
    let mut code =
        format!("#if (Kf_Part_Number < {part_count}) #if (Kf_Is_Chosen[Kf_Part_Number])\n");
    for (cell, viewed) in boxes.iter().enumerate() {
        code += &viewed.placing_code("Kf_Part", cell);
    }
    code += "#end #end\n";

    let cells = boxes.iter().map(|viewed| viewed.detail).collect();
    Questions { at_start, for_each_part: code, cells, ..Questions::default() }
}

fn no_subject(boxes: &[Option<LooseBox>]) -> Diagnostic {
    let cause = if boxes.contains(&Some(LooseBox::Endless)) {
        "all of its objects go on for ever, as planes do"
    } else {
        "it places no object with a surface"
    };
    Diagnostic::error(format!("the scene has no subject: {cause}"))
        .help("the subject is what a scene shows besides its planes, sky and lamps")
}
