//! The scene that kf supplies for a script that has none: a floor, lamps and a camera.
//!
//! The stage is built around a box, and knows nothing of what is in it. Its text declares no names
//! and reads no files.

use glam::{DVec2, DVec3};

/// The colour of the background and of the lit floor, as a linear grey.
const BACKDROP_LEVEL: f64 = 0.72;
/// The share of its colour that a surface shows with no lamp on it.
const AMBIENT: f64 = 0.16;

/// Where the camera stands, in degrees to the right of the front and above the level.
const CAMERA_AZIMUTH: f64 = 32.0;
const CAMERA_ELEVATION: f64 = 20.0;
/// The camera's field of view from top to bottom, in degrees.
const VIEW_HEIGHT: f64 = 26.0;
/// The factor on the distance at which the subject would touch the image's edge.
const CAMERA_MARGIN: f64 = 1.05;

/// How far the lamps are from the subject's middle, in its radii.
const LAMP_DISTANCE: f64 = 12.0;
/// How far the floor reaches before it has faded into the background, in the subject's radii.
const FLOOR_REACH: f64 = 6.0;
/// The gap under the subject, in its radii, which keeps a flat underside from flickering.
const FLOOR_GAP: f64 = 1e-3;

struct Lamp {
    /// Its place, in degrees to the right of the camera and above the level.
    azimuth: f64,
    elevation: f64,
    brightness: f64,
    /// Its width in degrees, as the subject sees it. A lamp with none casts no shadow.
    width: Option<f64>,
}

/// A key lamp, and fills that leave no side dark. Each further lamp with a shadow would cost as
/// much again, and a wider one would leave streaks.
const LAMPS: [Lamp; 4] = [
    Lamp { azimuth: -60.0, elevation: 55.0, brightness: 0.85, width: Some(11.0) },
    Lamp { azimuth: 32.0, elevation: 14.0, brightness: 0.44, width: None },
    Lamp { azimuth: 135.0, elevation: 18.0, brightness: 0.4, width: None },
    Lamp { azimuth: -125.0, elevation: 18.0, brightness: 0.24, width: None },
];

/// A neutral stage for whatever lies in a box, with y upward and its front towards -z.
pub struct Stage {
    centre: DVec3,
    half_size: DVec3,
}

/// What is behind and below the subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backdrop {
    /// A grey floor that fades into a background of the same grey.
    Grey,
    /// No floor, and a transparent background.
    Transparent,
}

impl Stage {
    /// The stage for the box with these lowest and highest corners. An empty box or a point gets
    /// the stage of a unit cube.
    pub fn around([low, high]: [DVec3; 2]) -> Self {
        let half_size = (high - low) / 2.0;
        if half_size.is_finite() && half_size.max_element() > 0.0 {
            Self { centre: low + half_size, half_size }
        } else {
            Self { centre: DVec3::ZERO, half_size: DVec3::splat(0.5) }
        }
    }

    /// The radius of the sphere around the box.
    pub fn radius(&self) -> f64 {
        self.half_size.length()
    }

    /// The whole scene but for the subject, in POV-Ray's language.
    pub fn to_scene(&self, backdrop: Backdrop) -> String {
        let mut text = format!(
            "#version 3.7;\n\
             global_settings {{ assumed_gamma 1 max_trace_level 12 }}\n\
             #default {{ finish {{ ambient {AMBIENT} }} }}\n"
        );
        text += &self.camera();
        for lamp in &LAMPS {
            text += &self.light_source(lamp);
        }
        match backdrop {
            Backdrop::Grey => {
                text += &format!("background {{ rgb {BACKDROP_LEVEL} }}\n");
                text += &self.floor();
            }
            Backdrop::Transparent => {
                text += &format!("background {{ rgb {BACKDROP_LEVEL} transmit 1 }}\n");
            }
        }
        text
    }

    /// A camera that sees the whole cylinder around the box, so an orbit loses none of it. Only
    /// POV-Ray knows the image's aspect, so the distance is an expression.
    fn camera(&self) -> String {
        let radius = DVec2::new(self.half_size.x, self.half_size.z).length();
        let half_height = self.half_size.y;
        let (sine, cosine) = libm::sincos(CAMERA_ELEVATION.to_radians());
        let slope = libm::tan((VIEW_HEIGHT / 2.0).to_radians());

        // The nearest and the furthest point of each rim decide what the image's height needs.
        let mut for_height: f64 = 0.0;
        for towards in [-radius, radius] {
            for above in [-half_height, half_height] {
                let nearness = towards * cosine + above * sine;
                let height_in_view = above * cosine - towards * sine;
                for_height = for_height.max(nearness + height_in_view.abs() / slope);
            }
        }
        let side_slope = format!("{slope:.9} * image_width / image_height");
        let for_width =
            format!("{:.9e} + {radius:.9e} * sqrt(1 + pow({side_slope}, -2))", half_height * sine);

        let centre = vector(self.centre);
        let outward = vector(direction(CAMERA_AZIMUTH, CAMERA_ELEVATION) * CAMERA_MARGIN);
        format!(
            "camera {{\n  \
             location {centre} + {outward} * max({for_height:.9e}, {for_width})\n  \
             right x * image_width / image_height\n  \
             angle 2 * degrees(atan({side_slope}))\n  \
             look_at {centre}\n}}\n"
        )
    }

    /// A wide lamp is a regular grid with no jitter, so that every render of it is the same.
    fn light_source(&self, lamp: &Lamp) -> String {
        let distance = LAMP_DISTANCE * self.radius();
        let outward = direction(CAMERA_AZIMUTH + lamp.azimuth, lamp.elevation);
        let shadow = match lamp.width {
            Some(width) => {
                let side = 2.0 * distance * libm::tan((width / 2.0).to_radians());
                format!(
                    "area_light x * {side:.9e}, z * {side:.9e}, 9, 9 adaptive 2 circular orient"
                )
            }
            None => "shadowless".to_owned(),
        };
        let position = vector(self.centre + outward * distance);
        format!("light_source {{ {position} rgb {} {shadow} }}\n", lamp.brightness)
    }

    /// With `brilliance 0`, the floor is as bright as the background wherever no shadow falls. It
    /// also fades with distance, so that it has no horizon under other lamps, and is clear from below.
    fn floor(&self) -> String {
        let radius = self.radius();
        let middle = vector(self.centre - DVec3::Y * (self.half_size.y + FLOOR_GAP * radius));
        let reach = FLOOR_REACH * radius;
        let lamps: f64 = LAMPS.iter().map(|lamp| lamp.brightness).sum();
        let diffuse = BACKDROP_LEVEL / lamps;
        format!(
            "plane {{\n  y, 0 hollow no_shadow\n  \
             texture {{\n    \
             pigment {{ spherical color_map {{ [0 rgbt 1] [0.55 rgb 1] }} scale {reach:.9e} }}\n    \
             finish {{ ambient 0 diffuse {diffuse:.6} brilliance 0 }}\n  }}\n  \
             interior_texture {{ pigment {{ rgbt 1 }} }}\n  \
             translate {middle}\n}}\n"
        )
    }
}

/// The unit vector that is some degrees from the front towards the right, and above the level.
fn direction(azimuth: f64, elevation: f64) -> DVec3 {
    let (right, front) = libm::sincos(azimuth.to_radians());
    let (up, level) = libm::sincos(elevation.to_radians());
    DVec3::new(right * level, up, -front * level)
}

fn vector(point: DVec3) -> String {
    format!("<{:.11e}, {:.11e}, {:.11e}>", point.x, point.y, point.z)
}
