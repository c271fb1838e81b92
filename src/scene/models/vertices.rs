//! Writes a `mesh2`'s vertices. A skinned mesh has new ones in each frame, so this must be quick.

use glam::DVec3;

use crate::model::Primitive;

/// A mesh is written at this size, to a millionth of it, and then scaled. Short numbers parse quickly,
/// but POV-Ray would lose a much larger mesh, since it follows a ray for only 1e7 of the mesh's units.
const WRITTEN_SIZE: f64 = 100.0;
const DECIMALS: usize = 4;
/// How many of the last decimal place make one unit.
const STEPS_PER_UNIT: f64 = 1e4;
/// POV-Ray normalises normals, so they are written as whole numbers, at this length.
const NORMAL_LENGTH: f64 = 1e3;

/// The text of a mesh's vertices and normals, as far as they have been added.
pub struct MeshText {
    vertex_count: usize,
    points: Vec<u8>,
    normals: Option<Vec<u8>>,
    /// The first vertex, from which the others are measured.
    origin: Option<DVec3>,
    /// The factor from the written mesh to the true one.
    scale: f64,
}

impl MeshText {
    /// `size` is about how large the mesh is, which sets the precision.
    pub fn new(part: &Primitive, size: f64) -> Self {
        Self {
            vertex_count: part.positions.len(),
            points: Vec::new(),
            normals: if part.normals.is_empty() { None } else { Some(Vec::new()) },
            origin: None,
            scale: size.max(1e-30) / WRITTEN_SIZE,
        }
    }

    /// Adds the next vertex. Its normal is ignored if the mesh has none.
    pub fn add_vertex(&mut self, point: DVec3, normal: DVec3) {
        let origin = *self.origin.get_or_insert(point);
        let steps = (point - origin) * (STEPS_PER_UNIT / self.scale);
        append_vector(&mut self.points, rounded(steps), DECIMALS);

        if let Some(normals) = &mut self.normals {
            append_vector(normals, rounded(normal.normalize_or(DVec3::Y) * NORMAL_LENGTH), 0);
        }
    }

    /// Writes the whole `mesh2`, given the text of its faces.
    pub fn write(self, faces: &[u8], out: &mut Vec<u8>) {
        out.extend_from_slice(b"mesh2 {\n");
        self.write_list("vertex_vectors", &self.points, out);
        if let Some(normals) = &self.normals {
            self.write_list("normal_vectors", normals, out);
        }
        out.extend_from_slice(faces);

        let DVec3 { x, y, z } = self.origin.filter(|origin| origin.is_finite()).unwrap_or_default();
        let placement = format!("\nscale {:e} translate <{x:e},{y:e},{z:e}> }}\n", self.scale);
        out.extend_from_slice(placement.as_bytes());
    }

    fn write_list(&self, keyword: &str, vectors: &[u8], out: &mut Vec<u8>) {
        out.extend_from_slice(format!("{keyword} {{ {}", self.vertex_count).as_bytes());
        out.extend_from_slice(vectors);
        out.extend_from_slice(b" }\n");
    }
}

/// Rounds by a cast, which is quicker than a call of `round`.
fn rounded(vector: DVec3) -> [i64; 3] {
    vector.to_array().map(|part| (part + 0.5_f64.copysign(part)) as i64)
}

/// Appends a comma and a vector, whose parts are given as counts of their last decimal place.
pub fn append_vector(out: &mut Vec<u8>, parts: [i64; 3], decimals: usize) {
    let mut buffer = itoa::Buffer::new();
    out.push(b',');
    for (&punctuation, part) in b"<,,".iter().zip(parts) {
        out.push(punctuation);
        if part < 0 {
            out.push(b'-');
        }

        let digits = buffer.format(part.unsigned_abs()).as_bytes();
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
        out.extend_from_slice(whole);
        if decimals > 0 {
            let leading_zeros = decimals - fraction.len();
            out.extend_from_slice(&b".0000"[..1 + leading_zeros]);
            out.extend_from_slice(fraction);
        }
    }
    out.push(b'>');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vector_is_written_from_counts_of_its_last_place() {
        let mut out = Vec::new();
        append_vector(&mut out, [123_456, -7, 0], 4);
        append_vector(&mut out, [10, -2, 0], 0);
        assert_eq!(str::from_utf8(&out), Ok(",<12.3456,-.0007,.0000>,<10,-2,0>"));
    }
}
