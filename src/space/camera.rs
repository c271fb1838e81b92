//! A scene's camera, as POV-Ray holds it once the scene has been parsed.

use glam::{DAffine3, DMat3, DVec2, DVec3};

/// The cosine below which two directions count as square to each other. Exporters print only a few
/// digits.
const SQUARE: f64 = 0.01;

/// How a camera spreads its rays over the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Projection {
    Perspective,
    Orthographic,
    /// Any other, by its keyword, such as `fisheye`.
    Other(&'static str),
}

impl Projection {
    /// The projection that one of POV-Ray's keywords chooses.
    pub fn named(keyword: &str) -> Option<Self> {
        const OTHERS: [&str; 7] = [
            "fisheye",
            "ultra_wide_angle",
            "omnimax",
            "panoramic",
            "spherical",
            "cylinder",
            "mesh_camera",
        ];
        match keyword {
            "perspective" => Some(Self::Perspective),
            "orthographic" => Some(Self::Orthographic),
            _ => OTHERS.into_iter().find(|&other| other == keyword).map(Self::Other),
        }
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Perspective => "perspective",
            Self::Orthographic => "orthographic",
            Self::Other(keyword) => keyword,
        }
    }
}

/// A camera, with all of its transforms applied. Every vector is in the world's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub projection: Projection,
    pub location: DVec3,
    /// From the location to the middle of the image plane.
    pub direction: DVec3,
    /// From the bottom of the image plane to its top.
    pub up: DVec3,
    /// From the left of the image plane to its right.
    pub right: DVec3,
    /// The `sky` that the scene wrote. POV-Ray applies no transform to it.
    pub sky: DVec3,
    /// The `look_at` point, if the scene gave one.
    pub look_at: Option<DVec3>,
    /// Whether a transform moved the camera after it was aimed.
    pub is_transformed: bool,
    /// The `angle` that the scene wrote, in degrees. See [`Self::view_angle`] for the real one.
    pub angle: Option<f64>,
    /// How far away the `focal_point` is, if the scene gave one.
    pub focal_distance: Option<f64>,
}

impl Camera {
    /// The camera of a scene that has none.
    pub const DEFAULT: Self = Self {
        projection: Projection::Perspective,
        location: DVec3::ZERO,
        direction: DVec3::Z,
        up: DVec3::Y,
        right: DVec3::new(1.33, 0.0, 0.0),
        sky: DVec3::Y,
        look_at: None,
        is_transformed: false,
        angle: None,
        focal_distance: None,
    };

    /// Where a point appears, from (0, 0) at the image's top left corner to (1, 1) at its bottom
    /// right. A point outside the view is outside that range. There is no position for a point
    /// behind the camera, nor in a projection other than perspective and orthographic.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let axes = DMat3::from_cols(self.right, self.up, self.direction);
        let local = axes.inverse() * (point - self.location);
        if !local.is_finite() || local.z <= 0.0 {
            return None;
        }
        let from_middle = match self.projection {
            Projection::Perspective => local.truncate() / local.z,
            Projection::Orthographic => local.truncate(),
            Projection::Other(_) => return None,
        };
        Some(DVec2::new(0.5 + from_middle.x, 0.5 - from_middle.y))
    }

    /// The width of the view in degrees. An orthographic camera has none.
    pub fn view_angle(&self) -> Option<f64> {
        match self.projection {
            Projection::Perspective => {
                let half = libm::atan2(self.right.length() / 2.0, self.direction.length());
                Some(2.0 * half.to_degrees())
            }
            Projection::Orthographic => None,
            Projection::Other(_) => self.angle,
        }
    }

    /// Whether the image mirrors that of POV-Ray's default camera, as in most exports.
    pub fn is_right_handed(&self) -> bool {
        self.up.cross(self.direction).dot(self.right) <= 0.0
    }

    /// The direction that the scene's author took as up, with a length of 1.
    ///
    /// People hold a camera level, so this is an axis of the world that is upright in the image.
    /// That holds even where an exporter tilts `sky` along with the view. If no axis is upright,
    /// it is the camera's own up.
    pub fn up_axis(&self) -> DVec3 {
        let right = self.right.normalize_or_zero();
        let up = self.up.normalize_or(DVec3::Y);
        let sky = self.sky.normalize_or(up);
        let is_aimed_by_sky = self.look_at.is_some() && !self.is_transformed;

        let mut best = None;
        let mut best_cosine = SQUARE;
        for axis in [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, DVec3::NEG_Z] {
            if axis.dot(right).abs() > SQUARE {
                continue;
            }
            // A steep view makes a second axis look more upright than the true one.
            let cosine = axis.dot(up);
            let is_sky = axis.distance(sky) < SQUARE;
            if is_sky && (is_aimed_by_sky || (self.is_transformed && cosine > SQUARE)) {
                return axis;
            }
            if cosine > best_cosine {
                best = Some(axis);
                best_cosine = cosine;
            }
        }
        best.unwrap_or(if is_aimed_by_sky { sky } else { up })
    }

    /// The camera as a `transform` among its items leaves it.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        Self {
            location: transform.transform_point3(self.location),
            direction: transform.transform_vector3(self.direction),
            up: transform.transform_vector3(self.up),
            right: transform.transform_vector3(self.right),
            look_at: self.look_at.map(|point| transform.transform_point3(point)),
            is_transformed: true,
            ..*self
        }
    }

    /// Turns the camera to a point as `look_at` does, keeping its handedness and its vectors'
    /// lengths.
    pub fn aim_at(&mut self, point: DVec3) {
        let handedness = if self.is_right_handed() { -1.0 } else { 1.0 };
        let forward = (point - self.location).normalize_or_zero();
        let mut side = self.sky.cross(forward);
        if side.abs().max_element() < 1e-10 {
            side = self.right;
        }
        side = side.normalize_or_zero();

        self.direction = forward * self.direction.length();
        self.up = forward.cross(side) * self.up.length();
        self.right = side * self.right.length() * handedness;
        self.look_at = Some(point);
        self.is_transformed = false;
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;
    use crate::math::rotation_about;

    fn aimed(location: DVec3, sky: DVec3, look_at: DVec3) -> Camera {
        let mut camera = Camera { location, sky, ..Camera::DEFAULT };
        camera.aim_at(look_at);
        camera
    }

    #[test]
    fn a_corner_of_the_image_plane_is_a_corner_of_the_image() {
        let camera = Camera { right: DVec3::X * 2.0, ..Camera::DEFAULT };
        assert_eq!(camera.project(dvec3(-3.0, 1.5, 3.0)), Some(DVec2::ZERO));
        assert_eq!(camera.project(DVec3::NEG_Z), None);
        assert_eq!(camera.view_angle(), Some(90.0));

        let flat = Camera { projection: Projection::Orthographic, ..camera };
        assert_eq!(flat.project(dvec3(1.0, -0.5, 3.0)), Some(DVec2::ONE));
    }

    #[test]
    fn the_up_axis_is_the_worlds_even_under_a_tilted_sky() {
        let lego = aimed(
            dvec3(111.066, -106.603, -106.066),
            dvec3(-0.353553, -0.866025, 0.353553),
            dvec3(5.0, -20.0, 0.0),
        );
        assert_eq!(lego.up_axis(), DVec3::NEG_Y);
        let z_up = aimed(dvec3(-7.69, 7.69, 5.071), dvec3(0.2988, -0.2988, 0.9063), DVec3::ZERO);
        assert_eq!(z_up.up_axis(), DVec3::Z);
        let unaimed = Camera { direction: DVec3::Y, up: DVec3::Z, ..Camera::DEFAULT };
        assert_eq!(unaimed.up_axis(), DVec3::Z);
    }

    #[test]
    fn a_steep_view_keeps_its_sky_as_the_up_axis() {
        assert_eq!(aimed(dvec3(0.0, 9.0, -1.0), DVec3::Y, DVec3::ZERO).up_axis(), DVec3::Y);
        assert_eq!(aimed(DVec3::Y, DVec3::Y, DVec3::ZERO).up_axis(), DVec3::Y);
        let tipped = DAffine3::from_quat(rotation_about(DVec3::X, 70.0));
        assert_eq!(Camera::DEFAULT.transformed(&tipped).up_axis(), DVec3::Y);
    }

    #[test]
    fn with_no_upright_axis_the_cameras_own_up_serves() {
        let sky = dvec3(1.0, 2.0, 2.0);
        assert_eq!(aimed(dvec3(4.0, 1.0, -3.0), sky, DVec3::ZERO).up_axis(), sky.normalize());
    }
}
