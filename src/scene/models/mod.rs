//! A model in POV-Ray's language. What never changes is written once, and a pose holds only the rest.

mod looks;
mod pose;
mod shapes;

use glam::DVec3;
pub use looks::Looks;
pub use pose::write_pose;
pub use shapes::{faces, rigid_mesh};

use crate::model::{Node, Primitive};
use crate::timeline::ModelId;

/// The identifier of something of a model's in the scene.
pub fn identifier(model: ModelId, kind: &str, number: usize) -> String {
    format!("Kf_{kind}_{}_{number}", model.index())
}

/// Whether a part's vertices differ from pose to pose.
pub fn deforms(node: &Node, part: &Primitive) -> bool {
    node.skin.is_some() || !part.morphs.is_empty()
}

/// A mesh is written at this size, to a millionth of it, and then scaled. Short numbers parse quickly,
/// but POV-Ray would lose a much larger mesh, since it follows a ray for only 1e7 of the mesh's units.
const WRITTEN_SIZE: f64 = 100.0;
const DECIMALS: usize = 4;
const PER_UNIT: f64 = 1e4;
/// POV-Ray normalises normals, so whole numbers will do.
const NORMAL_LENGTH: f64 = 1e3;

/// Adds a comma and a vector, whose parts are given as counts of their last decimal place.
fn add_vector(out: &mut Vec<u8>, parts: [i64; 3], decimals: usize) {
    let mut buffer = itoa::Buffer::new();
    out.push(b',');
    for (lead, part) in b"<,,".iter().zip(parts) {
        out.push(*lead);
        out.extend((part < 0).then_some(b'-'));
        let digits = buffer.format(part.unsigned_abs()).as_bytes();
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
        out.extend_from_slice(whole);
        if decimals > 0 {
            out.extend_from_slice(&b".0000"[..1 + decimals - fraction.len()]);
            out.extend_from_slice(fraction);
        }
    }
    out.push(b'>');
}

/// A mesh's vertices and normals, as they are written.
struct Vertices {
    count: usize,
    points: Vec<u8>,
    normals: Option<Vec<u8>>,
    /// The first vertex, from which the others are measured.
    origin: Option<DVec3>,
    scale: f64,
}

impl Vertices {
    fn new(part: &Primitive, size: f64) -> Self {
        Self {
            count: part.positions.len(),
            points: Vec::new(),
            normals: (!part.normals.is_empty()).then(Vec::new),
            origin: None,
            scale: size.max(1e-30) / WRITTEN_SIZE,
        }
    }

    fn add(&mut self, point: DVec3, normal: DVec3) {
        let whole =
            |vector: DVec3| vector.to_array().map(|part| (part + 0.5_f64.copysign(part)) as i64);
        add_vector(
            &mut self.points,
            whole((point - *self.origin.get_or_insert(point)) * (PER_UNIT / self.scale)),
            DECIMALS,
        );
        if let Some(normals) = &mut self.normals {
            add_vector(normals, whole(normal.normalize_or(DVec3::Y) * NORMAL_LENGTH), 0);
        }
    }

    /// The whole `mesh2`, given the text of its faces.
    fn write(self, faces: &[u8], out: &mut Vec<u8>) {
        out.extend_from_slice(b"mesh2 {\n");
        for (kind, list) in [("vertex", Some(self.points)), ("normal", self.normals)] {
            out.extend(
                list.map(|list| {
                    [format!("{kind}_vectors {{ {}", self.count).as_bytes(), &list, b" }\n"]
                        .concat()
                })
                .unwrap_or_default(),
            );
        }
        out.extend_from_slice(faces);
        let origin = self.origin.filter(|origin| origin.is_finite()).unwrap_or_default();
        out.extend(
            format!(
                "\nscale {:e} translate <{:e},{:e},{:e}> }}\n",
                self.scale, origin.x, origin.y, origin.z
            )
            .bytes(),
        );
    }
}
