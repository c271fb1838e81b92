//! What POV-Ray 3.7 makes of the items in a `camera` statement.

use glam::{DAffine3, DVec3};

use super::camera::{Camera, Projection};

/// POV-Ray treats a smaller length as zero.
const EPSILON: f64 = 1e-10;

/// One item of a `camera` statement that bears on what the camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraItem {
    Projection(Projection),
    Location(DVec3),
    Direction(DVec3),
    Up(DVec3),
    Right(DVec3),
    Sky(DVec3),
    LookAt(DVec3),
    FocalPoint(DVec3),
    Angle(f64),
    Transform(DAffine3),
}

/// The ways to read a statement's items. The language's version chooses between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CameraRules {
    /// Each item takes effect where it is written, as it does before version 3.5, and in a copy of
    /// a declared camera.
    WrittenOrder,
    /// From version 3.5, the items take effect at the statement's end, in one order.
    FixedOrder,
}

impl CameraRules {
    /// The camera that a statement with these items makes of the one that it starts from.
    pub fn apply(self, start: Camera, items: &[CameraItem]) -> Camera {
        match self {
            Self::WrittenOrder => apply_in_written_order(start, items),
            Self::FixedOrder => apply_in_fixed_order(start, items),
        }
    }
}

fn apply_in_written_order(mut camera: Camera, items: &[CameraItem]) -> Camera {
    // No transform moves the point from which POV-Ray sizes an orthographic window.
    let mut written_look_at = camera.look_at.unwrap_or(DVec3::Z);
    for &item in items {
        set_plain_item(&mut camera, item);
        match item {
            CameraItem::Projection(Projection::Orthographic) => {
                size_window(&mut camera, written_look_at);
            }
            CameraItem::Angle(degrees) if camera.projection == Projection::Perspective => {
                set_view_angle(&mut camera, degrees);
            }
            CameraItem::LookAt(point) => {
                camera.aim_at(point);
                written_look_at = point;
            }
            CameraItem::FocalPoint(point) => {
                camera.focal_distance = Some(point.distance(camera.location));
            }
            CameraItem::Transform(transform) => camera = camera.transformed(&transform),
            _ => {}
        }
    }
    camera
}

fn apply_in_fixed_order(mut camera: Camera, items: &[CameraItem]) -> Camera {
    let mut angle = None;
    let mut look_at = None;
    let mut focal_point = None;
    let mut transforms = Vec::new();
    let mut has_window = false;
    for &item in items {
        set_plain_item(&mut camera, item);
        match item {
            CameraItem::Angle(degrees) => angle = Some(degrees),
            CameraItem::LookAt(point) => look_at = Some(point),
            CameraItem::FocalPoint(point) => focal_point = Some(point),
            CameraItem::Transform(transform) => transforms.push(transform),
            CameraItem::Up(_) | CameraItem::Right(_) => has_window = true,
            _ => {}
        }
    }

    if let Some(degrees) = angle
        && !matches!(camera.projection, Projection::Other(_))
    {
        set_view_angle(&mut camera, degrees);
    }
    if let Some(point) = look_at {
        camera.aim_at(point);
    }
    if camera.projection == Projection::Orthographic && (angle.is_some() || !has_window) {
        let look_at = camera.look_at.unwrap_or(DVec3::Z);
        size_window(&mut camera, look_at);
    }
    if let Some(point) = focal_point {
        camera.focal_distance = Some(point.distance(camera.location));
    }
    for transform in &transforms {
        camera = camera.transformed(transform);
    }
    camera
}

/// Stores an item that is kept as it is written.
fn set_plain_item(camera: &mut Camera, item: CameraItem) {
    match item {
        CameraItem::Projection(projection) => camera.projection = projection,
        CameraItem::Location(point) => camera.location = point,
        CameraItem::Direction(vector) => camera.direction = vector,
        CameraItem::Up(vector) => camera.up = vector,
        CameraItem::Right(vector) => camera.right = vector,
        CameraItem::Sky(vector) => camera.sky = vector,
        CameraItem::Angle(degrees) => camera.angle = Some(degrees),
        CameraItem::LookAt(_) | CameraItem::FocalPoint(_) | CameraItem::Transform(_) => {}
    }
}

/// Gives `direction` the length at which the view is this wide. An angle of 0 leaves it.
fn set_view_angle(camera: &mut Camera, degrees: f64) {
    if degrees > 0.0 {
        let length = camera.right.length() / 2.0 / libm::tan(degrees.to_radians() / 2.0);
        camera.direction = camera.direction.normalize_or_zero() * length;
    }
}

/// Makes an orthographic window as large as a perspective view is at the distance of `look_at`.
fn size_window(camera: &mut Camera, look_at: DVec3) {
    let distance = look_at.distance(camera.location);
    let length = camera.direction.length();
    if distance > EPSILON && length > EPSILON {
        camera.right *= distance / length;
        camera.up *= distance / length;
    }
}
