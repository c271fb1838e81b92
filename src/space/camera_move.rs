//! What CAMERA's options do to a camera. In a frame, `camera.inc` does the same in POV-Ray.

use glam::{DAffine3, DMat3, DVec3};

use super::camera::{Camera, Projection};
use crate::math::rotation_about;

/// The values of CAMERA's options at one moment. Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraMove {
    pub location: Option<DVec3>,
    pub look_at: Option<DVec3>,
    pub around: Option<DVec3>,
    /// The axis of the orbit, in place of the camera's `sky`.
    pub up: Option<DVec3>,
    pub angle: Option<f64>,
    pub roll: f64,
    pub dolly: f64,
    pub tilt: f64,
    pub orbit: f64,
}

/// Where a camera stands, and a point that it looks straight at.
#[derive(Clone, Copy, Debug)]
pub struct LineOfSight {
    pub location: DVec3,
    pub look_at: DVec3,
}

impl LineOfSight {
    fn turned(self, center: DVec3, axis: DVec3, degrees: f64) -> Self {
        let rotation = rotation_about(axis.normalize_or(DVec3::X), degrees);
        Self {
            location: center + rotation * (self.location - center),
            look_at: center + rotation * (self.look_at - center),
        }
    }
}

impl CameraMove {
    /// The move that leaves a camera as it is.
    pub const NONE: Self = Self {
        location: None,
        look_at: None,
        around: None,
        up: None,
        angle: None,
        roll: 0.0,
        dolly: 1.0,
        tilt: 0.0,
        orbit: 0.0,
    };

    /// The camera that a frame is seen through, given the one that the move starts from.
    pub fn apply(&self, start: &Camera) -> Camera {
        let sky = self.up.unwrap_or(start.sky);
        let own_aim = if start.is_transformed { None } else { start.look_at };
        let aim = self.look_at.or(own_aim);
        let around = self.around.or(aim).unwrap_or(DVec3::ZERO);

        let mut camera = *start;
        if let Some(degrees) = self.angle {
            set_angle(&mut camera, degrees);
        }
        if self.location.is_some() || self.look_at.is_some() {
            camera = placed(&camera, self.location.unwrap_or(start.location), aim, sky);
        }
        let mut level = sky.cross(around - camera.location);
        if level.length() < 1e-10 {
            level = camera.up.cross(camera.direction);
        }

        camera = turned(&camera, camera.location, camera.direction, self.roll);
        camera.location = around + (camera.location - around) * self.dolly;
        if camera.projection == Projection::Orthographic {
            camera.right *= self.dolly;
            camera.up *= self.dolly;
        }
        camera = turned(&camera, around, level, self.tilt);
        turned(&camera, around, sky, self.orbit)
    }

    /// The `location` and the `look_at` from which the other options take the camera to the `wanted`
    /// line of sight. `sky` is the axis of the orbit.
    pub fn starting_sight(&self, wanted: LineOfSight, sky: DVec3) -> LineOfSight {
        let around = self.around.unwrap_or(wanted.look_at);
        let unorbited = wanted.turned(around, sky, -self.orbit);
        let level = sky.cross(around - unorbited.location);
        let untilted = unorbited.turned(around, level, -self.tilt);

        let location = around + (untilted.location - around) / self.dolly;
        // A dolly keeps the camera's direction, so toward another centre it shifts the line of sight.
        let shift = if self.around.is_some() { location - untilted.location } else { DVec3::ZERO };
        LineOfSight { location, look_at: untilted.look_at + shift }
    }
}

/// An orthographic window becomes as wide as a perspective view is at the `look_at` point.
fn set_angle(camera: &mut Camera, degrees: f64) {
    let width_at_unit_distance = 2.0 * libm::tan(degrees.to_radians() / 2.0);
    let length = camera.right.length() / width_at_unit_distance;
    match camera.projection {
        Projection::Perspective => camera.direction = camera.direction.normalize() * length,
        Projection::Orthographic => {
            let distance = camera.look_at.unwrap_or(DVec3::Z).distance(camera.location);
            camera.right *= distance / length;
            camera.up *= distance / length;
        }
        Projection::Other(_) => {}
    }
    camera.angle = Some(degrees);
}

/// The camera moved rigidly to `location`, and turned to `aim` if there is one.
fn placed(camera: &Camera, location: DVec3, aim: Option<DVec3>, sky: DVec3) -> Camera {
    let old_axes = view_axes(camera.direction, camera.up);
    let mut new_axes = old_axes;
    if let Some(aim) = aim {
        let forward = (aim - location).normalize();
        let looks_along_sky = sky.cross(forward).length() < 1e-10;
        let vertical = if looks_along_sky { forward.cross(old_axes.x_axis) } else { sky };
        new_axes = view_axes(forward, vertical);
    }
    let transform = DAffine3::from_mat3_translation(new_axes * old_axes.transpose(), location)
        * DAffine3::from_translation(-camera.location);
    Camera { look_at: aim, ..camera.transformed(&transform) }
}

/// The axes of a view along `forward`, with `vertical` as nearly upward as can be.
fn view_axes(forward: DVec3, vertical: DVec3) -> DMat3 {
    let z = forward.normalize();
    let x = vertical.cross(z).normalize();
    DMat3::from_cols(x, z.cross(x), z)
}

fn turned(camera: &Camera, center: DVec3, axis: DVec3, degrees: f64) -> Camera {
    let rotation = rotation_about(axis.normalize(), degrees);
    let transform =
        DAffine3::from_rotation_translation(rotation, center) * DAffine3::from_translation(-center);
    camera.transformed(&transform)
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    fn aimed(location: DVec3, look_at: DVec3) -> Camera {
        let mut camera = Camera { location, ..Camera::DEFAULT };
        camera.aim_at(look_at);
        camera
    }

    /// The cases are those that the frames are tested with, against POV-Ray.
    #[test]
    fn each_option_does_what_an_edit_would() {
        let none = CameraMove::NONE;
        let plain = aimed(dvec3(0.0, 2.0, -6.0), DVec3::Y);
        let level = aimed(DVec3::Z * -6.0, DVec3::ZERO);
        let corner = dvec3(4.0, 3.0, -4.0);
        let rolled = DAffine3::from_rotation_z(20_f64.to_radians());
        let flat = Camera { projection: Projection::Orthographic, ..level };
        for (start, options, expected) in [
            (plain, CameraMove { location: Some(corner), ..none }, aimed(corner, DVec3::Y)),
            (plain, CameraMove { orbit: 90.0, ..none }, aimed(dvec3(-6.0, 2.0, 0.0), DVec3::Y)),
            (
                plain,
                CameraMove { orbit: 90.0, around: Some(DVec3::NEG_Z), ..none },
                aimed(dvec3(-5.0, 2.0, -1.0), dvec3(1.0, 1.0, -1.0)),
            ),
            (plain, CameraMove { dolly: 0.5, ..none }, aimed(dvec3(0.0, 1.5, -3.0), DVec3::Y)),
            (
                level,
                CameraMove { tilt: 30.0, ..none },
                aimed(dvec3(0.0, 3.0, -27_f64.sqrt()), DVec3::ZERO),
            ),
            (level, CameraMove { roll: 20.0, ..none }, level.transformed(&rolled)),
            (
                level,
                CameraMove { angle: Some(90.0), ..none },
                Camera { direction: DVec3::Z * 0.665, ..level },
            ),
            (
                flat,
                CameraMove { dolly: 2.0, ..none },
                flat.transformed(&DAffine3::from_scale(DVec3::splat(2.0))),
            ),
        ] {
            let moved = options.apply(&start);
            for point in [dvec3(1.0, 0.5, 0.2), dvec3(-0.4, 1.0, 1.0)] {
                let error = moved.project(point).unwrap() - expected.project(point).unwrap();
                assert!(error.length() < 1e-9, "{options:?}");
            }
        }
    }
}
