//! The list of a script's bodies in `kf inspect`, with the shape that each has been given.

use crate::diagnostic::plural;
use crate::physics::{Role, hull_mesh};
use crate::script::family_of;
use crate::space::CollisionShape;
use crate::timeline::{Body, Timeline};

const HEADINGS: [&str; 3] = ["Body", "Moves", "Shape"];

/// The headings and a row for each body, or nothing if there are none. Members of a family that follow
/// each other and are alike share a row.
pub fn body_rows(timeline: &Timeline) -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    for alike in timeline.graph.bodies.raw.chunk_by(are_alike) {
        let body = &alike[0];
        let mut name = body.name.value.clone();
        if let [_, .., last] = alike {
            name += &format!(" to {}", last.name.value);
        }
        let shape = body.shape.as_ref().map(describe_shape).unwrap_or_default();
        rows.push([name, describe_role(body.role), shape]);
    }
    if !rows.is_empty() {
        rows.insert(0, HEADINGS.map(String::from));
    }
    rows
}

fn are_alike(one: &Body, other: &Body) -> bool {
    let family = family_of(&one.name.value).map(|(family, _)| family);
    let other_family = family_of(&other.name.value).map(|(family, _)| family);
    family.is_some() && family == other_family && one.role == other.role && one.shape == other.shape
}

fn describe_role(role: Role<f64>) -> String {
    match role {
        Role::Fixed => "fixed".into(),
        Role::Driven => "driven".into(),
        Role::FreeFrom(..=1.0) => "free".into(),
        Role::FreeFrom(time) => format!("free from frame {}", short(time)),
    }
}

fn describe_shape(shape: &CollisionShape) -> String {
    match shape {
        CollisionShape::Plane(_) => "a plane".into(),
        CollisionShape::Sphere { radius, .. } => format!("a sphere of radius {}", short(*radius)),
        CollisionShape::Box { half_size, .. } => {
            format!("a box of {}", half_size.to_array().map(|half| short(2.0 * half)).join(" by "))
        }
        CollisionShape::Cylinder { axis, radius, .. } => {
            let length = short(2.0 * axis.length());
            format!("a cylinder of radius {} and length {length}", short(*radius))
        }
        CollisionShape::Hull(points) => {
            format!("a hull with {}", plural(hull_mesh(points).points.len(), "corner"))
        }
        CollisionShape::Surface(mesh) => {
            format!("its surface, in {}", plural(mesh.triangles.len(), "triangle"))
        }
    }
}

/// A number with at most four digits.
fn short(number: f64) -> String {
    format!("{number:.3e}").parse().unwrap_or(number).to_string()
}
