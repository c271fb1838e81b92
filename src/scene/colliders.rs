//! Writes a body's collision shape as a POV-Ray object, for `kf render --colliders`.

use crate::math::{Precision, Transform, Value};
use crate::physics::{Role, hull_mesh};
use crate::pov::ValueFormatter;
use crate::space::{CollisionShape, TriangleMesh};
use crate::timeline::{Body, BodySubject};

const FIXED_COLOUR: &str = "0.45, 0.5, 0.55";
const DRIVEN_COLOUR: &str = "0.95, 0.45, 0.05";
const FREE_COLOUR: &str = "0.1, 0.7, 0.25";

/// How clear a model's shape is, so that the model shows through it.
const MODEL_TRANSMIT: f64 = 0.4;

/// The shape in its own space, in the colour of its role. This is `None` until it is measured.
pub fn collider_code(body: &Body) -> Option<String> {
    let shape = body.shape.as_ref()?;
    let mut code = Vec::new();
    write_shape(shape, &mut ValueFormatter { out: &mut code, precision: Precision::default() });
    let colour = match body.role {
        Role::Fixed => FIXED_COLOUR,
        Role::Driven => DRIVEN_COLOUR,
        Role::FreeFrom(_) => FREE_COLOUR,
    };
    let transmit = if matches!(body.subject, BodySubject::Model(_)) { MODEL_TRANSMIT } else { 0.0 };
    let texture =
        format!("pigment {{ rgbt <{colour}, {transmit}> }} finish {{ emission 0.2 diffuse 0.7 }}");
    Some(format!("{} hollow texture {{ {texture} }} }}", String::from_utf8_lossy(&code)))
}

/// Leaves the object's block open.
fn write_shape(shape: &CollisionShape, formatter: &mut ValueFormatter<'_>) {
    match *shape {
        CollisionShape::Plane(plane) => {
            open("plane", &[Value::from_vec3(plane.normal), Value::number(plane.limit)], formatter)
        }
        CollisionShape::Sphere { center, radius } => {
            open("sphere", &[Value::from_vec3(center), Value::number(radius)], formatter)
        }
        CollisionShape::Box { center, rotation, half_size } => {
            open("box", &[Value::from_vec3(-half_size), Value::from_vec3(half_size)], formatter);
            formatter.matrix(&Transform { scale: 1.0, rotation, translation: center });
        }
        CollisionShape::Cylinder { center, axis, radius } => {
            let base = Value::from_vec3(center - axis);
            let cap = Value::from_vec3(center + axis);
            open("cylinder", &[base, cap, Value::number(radius)], formatter);
        }
        CollisionShape::Hull(ref points) => open_mesh(&hull_mesh(points), formatter),
        CollisionShape::Surface(ref mesh) => open_mesh(mesh, formatter),
    }
}

fn open(keyword: &str, arguments: &[Value], formatter: &mut ValueFormatter<'_>) {
    formatter.text(keyword);
    for (index, &argument) in arguments.iter().enumerate() {
        formatter.text(if index == 0 { " { " } else { ", " });
        formatter.value(argument);
    }
    formatter.text(" ");
}

fn open_mesh(mesh: &TriangleMesh, formatter: &mut ValueFormatter<'_>) {
    formatter.text("mesh2 { ");
    formatter.mesh_list("vertex_vectors", mesh.points.iter().copied().map(Value::from_vec3));
    formatter.mesh_list(
        "face_indices",
        mesh.triangles.iter().map(|corners| Value::from_parts(&corners.map(f64::from))),
    );
}
