//! One of many views of a world, and the rays that its camera sends through the image.

use glam::DVec3;

use super::setup::RenderSetup;
use crate::frames::Moment;
use crate::space::{Camera, Projection};

/// A camera's vectors count as square to each other if their cosines are below this.
const SQUARE: f64 = 1e-6;
/// POV-Ray keeps a mesh in single precision, which may move the start of a ray by this share of its
/// distance from the origin.
const SINGLE_PRECISION: f64 = f32::EPSILON as f64 / 2.0;
/// The most that a ray may move, in pixels.
const MOST_SHIFT: f64 = 0.02;
/// A perspective ray starts this share of the camera's distance from the origin in front of the eye.
/// Any nearer, single precision could not tell the corners of the image apart.
const NEAREST_START: f64 = 1e-4;
/// Nothing is seen before a ray starts. That may be this share of the way to the `look_at` point.
const MOST_UNSEEN: f64 = 0.002;

/// A camera's view of a world, which can be rendered beside other views of that world.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub camera: Camera,
    pub image_size: [usize; 2],
}

pub struct Ray {
    pub start: DVec3,
    pub direction: DVec3,
}

impl View {
    /// The view of a moment, if kf can give POV-Ray the very rays of its camera. The first call may
    /// wait while the scene's own camera is measured.
    pub fn of(setup: &RenderSetup, moment: Moment) -> Option<Self> {
        let image_size = setup.image_size()?;
        // If the scene fails as it is measured, the plain render reports that.
        let camera = setup.project.camera_of_step(0, moment, image_size).ok()?;
        if can_trace(&camera, image_size) { Some(Self { camera, image_size }) } else { None }
    }

    /// The ray through a place in the image, which is in pixels from its top left corner.
    pub fn ray(&self, x: f64, y: f64) -> Ray {
        let Camera { location, direction, right, up, projection, .. } = self.camera;
        let [width, height] = self.image_size.map(|pixels| pixels as f64);
        let offset = right * (x / width - 0.5) + up * (0.5 - y / height);
        if projection == Projection::Orthographic {
            return Ray { start: location + offset, direction };
        }

        let direction = direction + offset;
        Ray { start: location + direction * lead_of(&self.camera), direction }
    }
}

/// How many lengths of its direction a perspective ray starts in front of the eye.
fn lead_of(camera: &Camera) -> f64 {
    NEAREST_START * camera.location.length().max(1.0)
        / camera.right.length().min(camera.up.length())
}

/// Whether a mesh can give the rays of this camera. The rays at the corners of a skewed camera's
/// image differ in length, and POV-Ray would blend them wrongly.
fn can_trace(camera: &Camera, [width, _]: [usize; 2]) -> bool {
    let [right, up, forward] = [camera.right, camera.up, camera.direction].map(DVec3::normalize);
    let cosines = [right.dot(up), up.dot(forward), forward.dot(right)];
    if !cosines.iter().all(|cosine| cosine.abs() < SQUARE) {
        return false;
    }

    let distance = camera.look_at.map_or(1.0, |point| point.distance(camera.location));
    let unseen_depth = lead_of(camera) * camera.direction.length();
    if camera.projection == Projection::Perspective && unseen_depth > MOST_UNSEEN * distance {
        return false;
    }

    let view_width = match camera.projection {
        Projection::Perspective => camera.right.length() / camera.direction.length() * distance,
        Projection::Orthographic => camera.right.length(),
        Projection::Other(_) => return false,
    };
    SINGLE_PRECISION * camera.location.length() < MOST_SHIFT * view_width / width as f64
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    #[test]
    fn a_ray_meets_what_its_pixel_shows() {
        for projection in [Projection::Perspective, Projection::Orthographic] {
            let mut camera =
                Camera { projection, location: dvec3(3.0, 2.0, -9.0), ..Camera::DEFAULT };
            camera.aim_at(DVec3::Y);
            let ray = View { camera, image_size: [200, 100] }.ray(50.0, 10.0);
            let place = camera.project(ray.start + ray.direction * 7.0).unwrap();
            assert!(place.abs_diff_eq(glam::dvec2(0.25, 0.1), 1e-12), "{place}");
        }
    }

    #[test]
    fn a_skewed_or_a_very_distant_camera_cannot_be_traced() {
        let size = [640, 480];
        assert!(can_trace(&Camera::DEFAULT, size));
        assert!(!can_trace(&Camera { up: dvec3(0.1, 1.0, 0.0), ..Camera::DEFAULT }, size));
        assert!(!can_trace(&Camera { location: DVec3::X * 1e6, ..Camera::DEFAULT }, size));
    }

    #[test]
    fn a_camera_whose_rays_would_start_beyond_near_things_cannot_be_traced() {
        let camera =
            Camera { location: DVec3::Z * -1000.0, look_at: Some(DVec3::ZERO), ..Camera::DEFAULT };
        assert!(can_trace(&camera, [120, 90]));
        assert!(!can_trace(&Camera { direction: DVec3::Z * 500.0, ..camera }, [120, 90]));
    }
}
