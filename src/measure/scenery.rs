//! Tells a scene's subject from its floors, walls, domes and distant things, by their boxes.

use glam::{DVec2, DVec3};

use crate::space::{Bounds, Camera, Projection};

/// A part is flat if its thinnest side is less than this share of its longest.
const FLAT_SHARE: f64 = 0.15;
/// A part overflows the view if it reaches beyond an edge by this share of the image.
const OVERFLOW: f64 = 0.25;
/// A flat part that overflows the view, or a part around the camera, is scenery if it is this many
/// times the size of the subject.
const FLOOR_RATIO: f64 = 2.0;
/// Any other part that overflows the view must be this many times the size.
const MASS_RATIO: f64 = 8.0;
/// A part is distant if it is this many times as far as the back of the part that looks largest.
const DISTANT_RATIO: f64 = 10.0;
/// A part that is out of view is apart if its distance from what is in view is this many times
/// the size of that.
const APART_RATIO: f64 = 2.0;

/// For each part, whether it belongs to the subject. At least one does, if there are any.
pub fn choose_subject(parts: &[Bounds], camera: &Camera) -> Vec<bool> {
    let mut is_subject = vec![true; parts.len()];
    leave_out_huge(parts, camera, &mut is_subject);
    leave_out_distant(parts, camera, &mut is_subject);
    // A floor may have seemed small only beside a distant thing, or beside one that is apart.
    leave_out_huge(parts, camera, &mut is_subject);
    leave_out_apart(parts, camera, &mut is_subject);
    leave_out_huge(parts, camera, &mut is_subject);
    is_subject
}

fn chosen(parts: &[Bounds], is_subject: &[bool]) -> Vec<Bounds> {
    let pairs = parts.iter().zip(is_subject);
    pairs.filter(|&(_, &is_chosen)| is_chosen).map(|(&part, _)| part).collect()
}

fn leave_out_huge(parts: &[Bounds], camera: &Camera, is_subject: &mut [bool]) {
    leave_out_masses(parts, camera, is_subject);
    leave_out_floors_and_domes(parts, camera, is_subject);
}

fn leave_out_masses(parts: &[Bounds], camera: &Camera, is_subject: &mut [bool]) {
    let candidates = chosen(parts, is_subject);
    let framed = candidates.iter().copied().filter(|&part| !overflows_view(part, camera));
    if let Some(framed) = Bounds::of_boxes(framed) {
        for (&part, is_subject) in parts.iter().zip(&mut *is_subject) {
            if overflows_view(part, camera)
                && part.longest_side() > MASS_RATIO * framed.longest_side()
            {
                *is_subject = false;
            }
        }
    }
}

fn leave_out_floors_and_domes(parts: &[Bounds], camera: &Camera, is_subject: &mut [bool]) {
    let candidates = chosen(parts, is_subject);
    let others = candidates.iter().copied().filter(|&part| !may_be_floor_or_dome(part, camera));
    let Some(others) = Bounds::of_boxes(others) else { return };
    for (&part, is_subject) in parts.iter().zip(is_subject) {
        if may_be_floor_or_dome(part, camera)
            && part.longest_side() > FLOOR_RATIO * others.longest_side()
        {
            *is_subject = false;
        }
    }
}

fn may_be_floor_or_dome(part: Bounds, camera: &Camera) -> bool {
    let size = part.size();
    let middle_side = size.element_sum() - size.min_element() - size.max_element();
    let is_flat = size.min_element() < FLAT_SHARE * middle_side;
    part.contains(camera.location) || (is_flat && overflows_view(part, camera))
}

fn leave_out_distant(parts: &[Bounds], camera: &Camera, is_subject: &mut [bool]) {
    let eye = Bounds::with_center(camera.location, DVec3::ZERO);
    let in_view = chosen(parts, is_subject).into_iter().filter(|&part| is_in_view(part, camera));
    let largest =
        in_view.max_by(|&a, &b| apparent_size(a, camera).total_cmp(&apparent_size(b, camera)));
    let Some(largest) = largest else { return };

    let back = largest.distance_to(eye) + largest.size().length();
    for (part, is_subject) in parts.iter().zip(is_subject) {
        if part.distance_to(eye) > DISTANT_RATIO * back {
            *is_subject = false;
        }
    }
}

fn apparent_size(part: Bounds, camera: &Camera) -> f64 {
    part.size().length() / (part.center().distance(camera.location) + part.size().length())
}

fn leave_out_apart(parts: &[Bounds], camera: &Camera, is_subject: &mut [bool]) {
    let in_view = chosen(parts, is_subject).into_iter().filter(|&part| is_in_view(part, camera));
    let Some(in_view) = Bounds::of_boxes(in_view) else { return };
    for (part, is_subject) in parts.iter().zip(is_subject) {
        if part.distance_to(in_view) > APART_RATIO * in_view.longest_side() {
            *is_subject = false;
        }
    }
}

/// Where each corner of a part is in the image. A corner behind the camera has no place.
fn image_corners(part: Bounds, camera: &Camera) -> Vec<Option<DVec2>> {
    // Any other projection shows at least what lies ahead.
    let mut camera = *camera;
    if let Projection::Other(_) = camera.projection {
        camera.projection = Projection::Perspective;
    }
    part.corners().into_iter().map(|corner| camera.project(corner)).collect()
}

fn overflows_view(part: Bounds, camera: &Camera) -> bool {
    image_corners(part, camera).into_iter().any(|corner| match corner {
        Some(place) => (place - 0.5).abs().max_element() > 0.5 + OVERFLOW,
        None => true,
    })
}

fn is_in_view(part: Bounds, camera: &Camera) -> bool {
    let corners = image_corners(part, camera);
    let ahead: Vec<DVec2> = corners.iter().copied().flatten().collect();
    if ahead.len() < corners.len() {
        return !ahead.is_empty();
    }
    let low = ahead.iter().copied().fold(DVec2::INFINITY, DVec2::min);
    let high = ahead.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max);
    low.max_element() < 1.0 && high.min_element() > 0.0
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    fn part(center: [f64; 3], size: [f64; 3]) -> Bounds {
        Bounds::with_center(center.into(), size.into())
    }

    /// Which of a ball at the origin and some other parts are the subject, seen from 6 units away.
    fn beside_ball(others: &[Bounds]) -> Vec<bool> {
        let mut camera = Camera { location: dvec3(0.0, 2.0, -6.0), ..Camera::DEFAULT };
        camera.aim_at(DVec3::ZERO);
        choose_subject(&[&[part([0.0; 3], [2.0; 3])], others].concat(), &camera)
    }

    #[test]
    fn a_floor_a_backdrop_a_dome_and_a_planet_underfoot_are_scenery() {
        let floor = part([0.0, -1.1, 0.0], [20.0, 0.2, 20.0]);
        let backdrop = part([0.0, 4.0, 6.0], [30.0, 12.0, 0.1]);
        let dome = part([0.0; 3], [2000.0; 3]);
        let planet = part([0.0, -101.0, 0.0], [200.0; 3]);
        assert_eq!(
            beside_ball(&[floor, backdrop, dome, planet]),
            [true, false, false, false, false]
        );
    }

    #[test]
    fn a_board_in_view_and_a_neighbour_just_out_of_it_are_subject() {
        let board = part([0.0, -1.1, 0.0], [4.5, 0.2, 4.5]);
        let neighbour = part([7.0, 0.0, 0.0], [1.0; 3]);
        assert_eq!(beside_ball(&[board, neighbour]), [true; 3]);
    }

    #[test]
    fn a_moon_and_a_far_thing_behind_the_camera_are_scenery() {
        let moon = part([100.0, 0.0, 1000.0], [50.0; 3]);
        let behind = part([0.0, 0.0, -40.0], [1.0; 3]);
        let floor = part([0.0, -1.1, 0.0], [40.0, 0.2, 40.0]);
        assert_eq!(beside_ball(&[moon, behind, floor]), [true, false, false, false]);
    }

    #[test]
    fn a_landscape_with_nothing_on_it_is_its_own_subject() {
        let landscape = part([0.0; 3], [100.0, 5.0, 100.0]);
        assert_eq!(choose_subject(&[landscape], &Camera::DEFAULT), [true]);
    }
}
