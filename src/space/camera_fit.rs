//! Finds the camera from which all of a subject stays in view through a move.
//!
//! A frame's text must not depend on the image's size. So the view keeps its width in degrees, and
//! the room that it needs is given as a function of the image's aspect, which POV-Ray works out.

use std::collections::HashSet;

use glam::DVec3;

use super::Scenery;
use super::bounds::Bounds;
use super::camera::{Camera, Projection};
use super::camera_move::CameraMove;
use super::hull::Hull;

/// The aspects at which the fit is exact. Between them it leaves a little more room.
const EXACT_ASPECTS: [f64; 7] = [0.0, 9.0 / 16.0, 1.0, 4.0 / 3.0, 1.5, 16.0 / 9.0, WIDEST_ASPECT];
const WIDEST_ASPECT: f64 = 2.4;
/// Views that differ by less than this many degrees count as one.
const SAME_VIEW: f64 = 0.25;
/// An orthographic camera stands at least this many of the subject's diagonals from its middle, so
/// that a `dolly` can go in some way before it cuts the subject.
const ORTHOGRAPHIC_CLEARANCE: f64 = 2.0;

/// What to fit a camera to.
#[derive(Clone, Copy)]
pub struct FitRequest<'a> {
    /// The scene's own camera, which is perspective or orthographic.
    pub camera: &'a Camera,
    pub hull: &'a Hull,
    /// The axis of the orbit, with a length of 1.
    pub up_axis: DVec3,
    /// The share of the image's width and height that stays empty.
    pub margin: f64,
    /// CAMERA's options through the whole move. Only their angles count.
    pub moves: &'a [CameraMove],
}

/// The camera that a move with `fit` starts from, for any shape of image.
#[derive(Clone, Debug)]
pub struct FittedCamera {
    pub projection: Projection,
    /// The middle of the subject, which the camera looks at and turns about.
    pub center: DVec3,
    /// The view's direction and its up, each with a length of 1.
    pub forward: DVec3,
    pub up: DVec3,
    pub is_right_handed: bool,
    /// The width of a perspective view, in degrees.
    pub angle: f64,
    /// How far an orthographic camera stands from the middle.
    pub orthographic_distance: f64,
    /// The greatest of these is a perspective camera's distance, or an orthographic one's width.
    pub sizes: Vec<LinearInAspect>,
}

/// A length that grows with the image's width over its height.
#[derive(Clone, Copy, Debug)]
pub struct LinearInAspect {
    pub constant: f64,
    pub slope: f64,
}

impl FittedCamera {
    pub fn new(request: FitRequest<'_>) -> Self {
        let forward = request.camera.direction.normalize();
        let fitted = Self::looking_along(forward, request);

        // A camera that looks upward sinks as it backs away, and would go through the floor.
        let up_axis = request.up_axis;
        let heights = request.hull.points().iter().map(|point| point.dot(up_axis));
        let bottom = heights.fold(f64::INFINITY, f64::min);
        let own_height = request.camera.location.dot(up_axis);
        let farthest = fitted.camera(WIDEST_ASPECT).location;
        let level = forward.reject_from_normalized(up_axis).try_normalize();
        if let Some(level) = level
            && own_height > bottom
            && farthest.dot(up_axis) < bottom
        {
            let rise = (fitted.center.dot(up_axis) - own_height).max(0.0);
            let forward = level * farthest.distance(fitted.center) + up_axis * rise;
            return Self::looking_along(forward.normalize(), request);
        }
        fitted
    }

    fn looking_along(forward: DVec3, request: FitRequest<'_>) -> Self {
        let camera = request.camera;
        let bounds = request.hull.bounds;
        let mut up = request.up_axis.reject_from_normalized(forward);
        // A view along the axis has no level of its own.
        if up.length() < 1e-6 {
            up = camera.up.reject_from_normalized(forward);
        }

        let clearance = ORTHOGRAPHIC_CLEARANCE * bounds.size().length();
        let mut fitted = Self {
            projection: camera.projection,
            center: bounds.center(),
            forward,
            up: up.normalize_or(forward.any_orthonormal_vector()),
            is_right_handed: camera.is_right_handed(),
            angle: camera.view_angle().unwrap_or(90.0),
            orthographic_distance: camera.location.distance(bounds.center()).max(clearance),
            sizes: vec![LinearInAspect { constant: 1.0, slope: 0.0 }],
        };
        fitted.sizes = needed_sizes(&fitted.views(1.0, request), fitted.center, request);
        fitted
    }

    /// The camera for an image of this width over its height.
    pub fn camera(&self, aspect: f64) -> Camera {
        let sizes = self.sizes.iter().map(|size| size.constant + size.slope * aspect);
        let size = sizes.fold(0.0, f64::max);
        let mut distance = size;
        let mut width = 2.0 * libm::tan(self.angle.to_radians() / 2.0);
        if self.projection == Projection::Orthographic {
            distance = self.orthographic_distance;
            width = size;
        }

        let handedness = if self.is_right_handed { -1.0 } else { 1.0 };
        Camera {
            projection: self.projection,
            location: self.center - self.forward * distance,
            direction: self.forward,
            up: self.up * width / aspect,
            right: self.up.cross(self.forward) * width * handedness,
            sky: self.up,
            look_at: Some(self.center),
            ..Camera::DEFAULT
        }
    }

    /// The camera at each distinct view of the move, with no `dolly`.
    fn views(&self, aspect: f64, request: FitRequest<'_>) -> Vec<Camera> {
        let start = self.camera(aspect);
        let mut seen = HashSet::new();
        let mut views = Vec::new();
        for options in request.moves {
            let angles = [options.orbit, options.tilt, options.roll, options.angle.unwrap_or(0.0)];
            let rounded = angles.map(|degrees| (degrees.rem_euclid(360.0) / SAME_VIEW) as i32);
            let is_possible = options.angle.is_none_or(|degrees| degrees > 0.0 && degrees < 180.0);
            if is_possible && angles.iter().all(|angle| angle.is_finite()) && seen.insert(rounded) {
                let turn = CameraMove { up: Some(request.up_axis), dolly: 1.0, ..*options };
                views.push(turn.apply(&start));
            }
        }
        if views.is_empty() {
            views.push(start);
        }
        views
    }

    /// Whether the move would take the camera behind more of the scenery than it does at the scene's
    /// own distance, as it does when it backs out of a room. Separate walls do not count, since
    /// they can be left out.
    pub fn leaves_enclosure(&self, request: FitRequest<'_>, scenery: &[Scenery]) -> bool {
        let own_distance = request.camera.location.distance(self.center);
        for view in self.views(16.0 / 9.0, request) {
            let at_own_distance = self.center - view.direction.normalize() * own_distance;
            for dome in scenery.iter().filter(|part| !part.is_wall(request.up_axis)) {
                if dome.is_bounded()
                    && dome.separates(self.center, view.location)
                    && !dome.separates(self.center, at_own_distance)
                {
                    return true;
                }
            }
        }
        false
    }
}

/// The lines whose greatest is enough for every view, at any aspect.
fn needed_sizes(views: &[Camera], center: DVec3, request: FitRequest<'_>) -> Vec<LinearInAspect> {
    let mut needed = [0.0; EXACT_ASPECTS.len()];
    let mut steepest: f64 = 0.0;
    for view in views {
        let is_orthographic = view.projection == Projection::Orthographic;
        let width =
            if is_orthographic { 1.0 } else { view.right.length() / view.direction.length() };
        let usable_half_width = width / 2.0 * (1.0 - request.margin);
        let across = view.right.normalize() / usable_half_width;
        let upward = view.up.normalize() / usable_half_width;
        let toward = if is_orthographic { DVec3::ZERO } else { -view.direction.normalize() };

        for &point in request.hull.points() {
            let offset = point - center;
            let nearness = offset.dot(toward);
            let for_width = offset.dot(across).abs();
            let for_height = offset.dot(upward).abs();
            steepest = steepest.max(for_height);
            for (size, aspect) in needed.iter_mut().zip(EXACT_ASPECTS) {
                *size = f64::max(*size, nearness + for_width.max(for_height * aspect));
            }
        }
    }

    // The need is convex in the aspect, so the chords between exact values never fall short of it.
    let mut sizes = Vec::new();
    for (index, &aspect) in EXACT_ASPECTS.iter().enumerate() {
        let slope = match EXACT_ASPECTS.get(index + 1) {
            Some(next_aspect) => (needed[index + 1] - needed[index]) / (next_aspect - aspect),
            None => steepest,
        };
        sizes.push(LinearInAspect { constant: needed[index] - slope * aspect, slope });
    }
    sizes
}

/// Whether a camera stands among a subject's parts, as in a room, or low over it, as in a landscape.
pub fn is_inside(camera: &Camera, subject: Bounds, up_axis: DVec3) -> bool {
    let height = (camera.location - subject.center()).dot(up_axis);
    let is_over_it = subject.contains(camera.location - up_axis * height);
    let mut corners = subject.corners().into_iter();
    let is_partly_behind =
        corners.any(|corner| (corner - camera.location).dot(camera.direction) < 0.0);
    subject.contains(camera.location) || (is_over_it && is_partly_behind)
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, dvec3};

    use super::*;

    const PLANK: Bounds = Bounds { min: dvec3(95.0, 0.0, 49.0), max: dvec3(105.0, 3.0, 51.0) };

    fn aimed(location: DVec3, look_at: DVec3) -> Camera {
        let mut camera = Camera { location, ..Camera::DEFAULT };
        camera.aim_at(look_at);
        camera
    }

    fn turn(step: usize) -> Vec<CameraMove> {
        let orbits = (0..360).step_by(step).map(f64::from);
        orbits.map(|orbit| CameraMove { orbit, up: Some(DVec3::Y), ..CameraMove::NONE }).collect()
    }

    fn request<'a>(camera: &'a Camera, hull: &'a Hull, moves: &'a [CameraMove]) -> FitRequest<'a> {
        FitRequest { camera, hull, up_axis: DVec3::Y, margin: 0.1, moves }
    }

    /// How near the plank comes to the image's edge, from 0 at the middle to 1.
    fn reach(start: &Camera, moves: &[CameraMove]) -> f64 {
        let mut reach = DVec2::ZERO;
        for options in moves {
            for corner in PLANK.corners() {
                let position = options.apply(start).project(corner).unwrap();
                reach = reach.max((position * 2.0 - 1.0).abs());
            }
        }
        reach.max_element()
    }

    #[test]
    fn the_subject_just_reaches_the_margin_at_any_aspect() {
        let hull = Hull::of_box(PLANK);
        let mut moves = turn(10);
        moves[3].tilt = 40.0;
        moves[5].roll = 30.0;
        for projection in [Projection::Perspective, Projection::Orthographic] {
            let camera = Camera { projection, ..aimed(dvec3(1.0, 2.0, -6.0), DVec3::ZERO) };
            let fitted = FittedCamera::new(request(&camera, &hull, &moves));
            for aspect in [0.3, 0.75, 1.0, 1.25, 16.0 / 9.0, 2.0, 5.0] {
                let reach = reach(&fitted.camera(aspect), &moves);
                assert!(reach > 0.8 && reach < 0.9 + 1e-9, "{projection:?} {aspect}: {reach}");
            }
            assert!((reach(&fitted.camera(4.0 / 3.0), &moves) - 0.9).abs() < 1e-9);
            assert!(fitted.forward.distance(camera.direction) < 1e-9);
        }
    }

    #[test]
    fn the_narrowest_angle_of_a_zoom_sets_the_distance() {
        let hull = Hull::of_box(PLANK);
        let moves = [60.0, 20.0].map(|angle| CameraMove { angle: Some(angle), ..CameraMove::NONE });
        let camera = FittedCamera::new(request(&Camera::DEFAULT, &hull, &moves)).camera(1.0);
        let expected = 1.0 + 5.0 / 0.9 / libm::tan(10_f64.to_radians());
        assert!((camera.location.distance(PLANK.center()) - expected).abs() < 1e-9);
    }

    #[test]
    fn a_camera_that_looks_upward_stays_above_the_floor() {
        let hull = Hull::of_box(PLANK);
        let camera = aimed(dvec3(100.0, 0.5, 46.0), dvec3(100.0, 3.0, 50.0));
        let fitted = FittedCamera::new(request(&camera, &hull, &turn(30)));
        assert!(fitted.camera(16.0 / 9.0).location.y > 0.4);
    }

    #[test]
    fn backing_out_of_a_dome_is_noticed_but_a_lone_wall_is_no_enclosure() {
        let hull = Hull::of_box(PLANK);
        let camera = aimed(dvec3(100.0, 3.0, 44.0), PLANK.center());
        let moves = turn(30);
        let request = request(&camera, &hull, &moves);
        let fitted = FittedCamera::new(request);
        let floor = Bounds { min: dvec3(0.0, -1.0, 0.0), max: dvec3(200.0, 0.0, 200.0) };
        let wall = Bounds { min: dvec3(0.0, 0.0, 57.0), max: dvec3(200.0, 50.0, 57.1) };
        let small_dome = Bounds::with_center(PLANK.center(), DVec3::splat(14.0));
        let large_dome = Bounds::with_center(PLANK.center(), DVec3::splat(140.0));
        assert!(!fitted.leaves_enclosure(request, &[floor, large_dome].map(scenery)));
        assert!(!fitted.leaves_enclosure(request, &[floor, wall].map(scenery)));
        assert!(fitted.leaves_enclosure(request, &[small_dome].map(scenery)));
    }

    #[test]
    fn a_camera_low_over_a_subject_is_inside_it_but_one_high_above_is_not() {
        let middle = PLANK.center();
        let low = aimed(dvec3(98.0, 4.0, 50.0), dvec3(105.0, 3.0, 50.0));
        assert!(is_inside(&low, PLANK, DVec3::Y));
        assert!(is_inside(&aimed(middle, DVec3::ZERO), PLANK, DVec3::Y));
        assert!(!is_inside(&aimed(dvec3(99.0, 20.0, 50.0), middle), PLANK, DVec3::Y));
        assert!(!is_inside(&aimed(dvec3(100.0, 2.0, 47.0), middle), PLANK, DVec3::Y));
    }

    fn scenery(bounds: Bounds) -> Scenery {
        Scenery { place: 0, shape: crate::space::SceneryShape::Box(bounds) }
    }
}
