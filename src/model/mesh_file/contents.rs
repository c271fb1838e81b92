//! What the reader of any mesh format gives.

use anyhow::{Result, bail, ensure};
use glam::{DVec2, DVec3, DVec4};

use crate::diagnostic::{Diagnostic, plural};
use crate::model::image::TextureImage;
use crate::model::material::{AlphaMode, Material};
use crate::picture::Transfer;

const MAX_TRIANGLES: usize = 20_000_000;

/// The name of an object that its file does not name.
pub const UNNAMED_OBJECT: &str = "Mesh";

/// The material of a mesh that has no colours: a satin slate blue, which stands out from grey.
pub const PLAIN_MATERIAL: Material = Material {
    colour: DVec4::new(0.2, 0.33, 0.52, 1.0),
    texture: None,
    emission: DVec3::ZERO,
    emission_texture: None,
    uv_mapping: None,
    emission_mapping: None,
    alpha: AlphaMode::Opaque,
    metallic: 0.0,
    roughness: 0.5,
    is_unlit: false,
    is_double_sided: true,
    transmission: 0.0,
    volume: None,
};

/// The material under a mesh's own colours or image.
pub const WHITE_MATERIAL: Material =
    Material { colour: DVec4::ONE, roughness: 0.7, ..PLAIN_MATERIAL };

/// All that kf takes from a mesh file.
#[derive(Default)]
pub struct MeshFile {
    pub pieces: Vec<MeshPiece>,
    /// The images of the pieces' textures.
    pub images: Vec<Option<TextureImage>>,
    /// The warnings and notes about what is left out.
    pub remarks: Vec<Diagnostic>,
}

/// The triangles of one object that share a material.
///
/// Each list of vertex data is empty, or has an entry for every position. Every index is in range.
pub struct MeshPiece {
    pub object: String,
    pub material: Material,
    pub positions: Vec<DVec3>,
    pub normals: Vec<DVec3>,
    /// The texture coordinates, with v counted from the image's top.
    pub uvs: Vec<DVec2>,
    /// The linear colours.
    pub colours: Vec<DVec4>,
    pub triangles: Vec<[u32; 3]>,
}

impl MeshPiece {
    pub fn new(object: &str, material: Material) -> Self {
        Self {
            object: object.to_owned(),
            material,
            positions: Vec::new(),
            normals: Vec::new(),
            uvs: Vec::new(),
            colours: Vec::new(),
            triangles: Vec::new(),
        }
    }
}

pub fn check_triangle_count(count: usize) -> Result<()> {
    ensure!(count <= MAX_TRIANGLES, "it has more than the limit of {MAX_TRIANGLES} triangles");
    Ok(())
}

/// Refuses a file that has nothing to show. `point_count` is how many vertices it lists.
pub fn check_has_faces(pieces: &[MeshPiece], point_count: usize) -> Result<()> {
    if pieces.iter().any(|piece| !piece.triangles.is_empty()) {
        return Ok(());
    }
    ensure!(point_count > 0, "it has no faces");
    bail!("it has {} but no faces, and kf cannot show a point cloud", plural(point_count, "point"))
}

/// The linear colour of sRGB levels and an alpha, all from 0 to 1.
pub fn linear_colour(levels: DVec3, alpha: f64) -> DVec4 {
    // Unlike `clamp`, `max` also turns NaN into 0.
    let levels = levels.extend(alpha).map(|level| level.max(0.0)).min(DVec4::ONE);
    levels.truncate().map(|level| Transfer::Srgb.decode(level)).extend(levels.w)
}
