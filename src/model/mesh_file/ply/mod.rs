//! Reads a PLY file, as text or in binary of either byte order.

mod records;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{DAffine2, DVec2, DVec3, DVec4};
use ply_rs_bw::ply::{Header, PropertyType, ScalarType};
use records::{PlyFile, RED_NAMES, Record, U_NAMES};
use rustc_hash::FxHashMap;

use super::contents::{
    MeshFile, MeshPiece, PLAIN_MATERIAL, UNNAMED_OBJECT, WHITE_MATERIAL, check_has_faces,
    check_triangle_count, linear_colour,
};
use super::named_files::{TextureFiles, find_named};
use super::polygons::triangulate;
use crate::files::folder_of;
use crate::model::material::{AlphaMode, Texture, UvMapping, Wrap};
use crate::source::Sources;

const MAX_VERTICES: usize = 60_000_000;

/// A file's vertices and faces. Each list of vertex data or face data is empty, or is whole.
#[derive(Default)]
struct PlyMesh {
    positions: Vec<DVec3>,
    normals: Vec<DVec3>,
    uvs: Vec<DVec2>,
    vertex_colours: Vec<DVec4>,
    faces: Vec<Face>,
    face_colours: Vec<DVec4>,
    triangle_count: usize,
}

struct Face {
    corners: Vec<f64>,
    corner_uvs: Vec<f64>,
    image_number: usize,
}

/// Reads the bytes of the file at `path`. Every file that it names is noted in `sources`.
pub fn read(bytes: Vec<u8>, path: &Path, sources: &Sources) -> Result<MeshFile> {
    let file = PlyFile::open(bytes)?;
    let image_names = image_names(&file.header);
    for name in &image_names {
        // An image that is not local gets its warning if it is ever shown.
        let _ = find_named(name, folder_of(path), sources);
    }
    let mesh = PlyMesh::read(file)?;

    // There is a piece for each image, and one for the faces that show none.
    let mut textures = TextureFiles::new(sources);
    let mut builders = BTreeMap::new();
    for (index, face) in mesh.faces.iter().enumerate() {
        let has_uvs = !mesh.uvs.is_empty() || face.has_uvs();
        let image_name = if has_uvs { image_names.get(face.image_number) } else { None };
        let builder = builders.entry(image_name).or_insert_with(|| {
            let texture =
                image_name.and_then(|name| textures.texture(name, folder_of(path), Wrap::Repeat));
            PieceBuilder::new(&mesh, texture)
        });
        builder.add_face(index).with_context(|| format!("face {index}"))?;
    }

    let pieces: Vec<MeshPiece> = builders.into_values().map(PieceBuilder::finish).collect();
    check_has_faces(&pieces, mesh.positions.len())?;
    Ok(MeshFile { pieces, images: textures.images, remarks: textures.warnings })
}

/// The files that comments such as `TextureFile wall.png` name.
fn image_names(header: &Header) -> Vec<String> {
    let mut names = Vec::new();
    for comment in &header.comments {
        if let Some((keyword, name)) = comment.split_once(char::is_whitespace)
            && keyword.eq_ignore_ascii_case("TextureFile")
        {
            names.push(name.trim().to_owned());
        }
    }
    names
}

/// The type of an element's property that has any of these names.
fn property_type(header: &Header, element: &str, names: &[&str]) -> Option<PropertyType> {
    let properties = &header.elements.get(element)?.properties;
    let property = names.iter().find_map(|&name| properties.get(name))?;
    Some(property.data_type.clone())
}

impl PlyMesh {
    fn read(file: PlyFile) -> Result<Self> {
        let header = &file.header;
        for axis in ["x", "y", "z"] {
            property_type(header, "vertex", &[axis])
                .with_context(|| format!("its header has no `vertex` with a property `{axis}`"))?;
        }
        let has_normals = property_type(header, "vertex", &["nx"]).is_some();
        let has_uvs = property_type(header, "vertex", &U_NAMES).is_some();
        let vertex_colour_type = property_type(header, "vertex", &RED_NAMES);
        let face_colour_type = property_type(header, "face", &RED_NAMES);

        let mut mesh = Self::default();
        file.read_records(|element, record| {
            if element == "vertex" {
                let has_room = mesh.positions.len() < MAX_VERTICES;
                ensure!(has_room, "it has more than the limit of {MAX_VERTICES} vertices");
                mesh.positions.push(record.position);
                if has_normals {
                    mesh.normals.push(record.normal);
                }
                if has_uvs {
                    mesh.uvs.push(record.uv);
                }
                if vertex_colour_type.is_some() {
                    mesh.vertex_colours.push(record.colour);
                }
            } else if element == "face" {
                if face_colour_type.is_some() {
                    mesh.face_colours.push(record.colour);
                }
                mesh.add_face(record)?;
            } else if element == "tristrips" && face_colour_type.is_none() {
                mesh.add_strips(&record.corners)?;
            }
            Ok(())
        })?;

        make_linear(&mut mesh.vertex_colours, vertex_colour_type);
        make_linear(&mut mesh.face_colours, face_colour_type);
        // A program that writes both kinds of colour leaves the unused kind all alike.
        if mesh.vertex_colours.windows(2).any(|pair| pair[0] != pair[1]) {
            mesh.face_colours.clear();
        }
        Ok(mesh)
    }

    fn add_face(&mut self, record: Record) -> Result<()> {
        // A face with too few corners counts too, since it takes memory.
        self.triangle_count += record.corners.len().saturating_sub(2).max(1);
        let Record { corners, corner_uvs, image_number, .. } = record;
        self.faces.push(Face { corners, corner_uvs, image_number: image_number as usize });
        check_triangle_count(self.triangle_count)
    }

    /// Adds strips of triangles, which have a negative index between them.
    fn add_strips(&mut self, indices: &[f64]) -> Result<()> {
        for strip in indices.split(|&index| index < 0.0) {
            for (number, triangle) in strip.windows(3).enumerate() {
                let mut corners = triangle.to_vec();
                if number % 2 == 1 {
                    corners.reverse();
                }
                self.add_face(Record { corners, ..Record::default() })?;
            }
        }
        Ok(())
    }
}

impl Face {
    fn has_uvs(&self) -> bool {
        self.corner_uvs.len() == 2 * self.corners.len()
    }
}

/// Takes colours from the scale of their type to linear light.
fn make_linear(colours: &mut [DVec4], written_type: Option<PropertyType>) {
    let highest = colours.iter().map(|colour| colour.max_element()).fold(0.0, f64::max);
    let full = match written_type {
        Some(PropertyType::Scalar(ScalarType::Float | ScalarType::Double)) if highest <= 1.5 => 1.0,
        Some(PropertyType::Scalar(ScalarType::UShort)) if highest > 255.0 => 65535.0,
        _ => 255.0,
    };
    // Alpha is zero throughout if the file has none, and some programs write it so too.
    let has_alpha = colours.iter().any(|colour| colour.w > 0.0);
    for colour in colours {
        let alpha = if has_alpha { colour.w / full } else { 1.0 };
        *colour = linear_colour(colour.truncate() / full, alpha);
    }
}

/// Gathers the faces that show one image. A vertex is copied for each colour or texture coordinate
/// that its faces give it, and one that no face uses is left out.
struct PieceBuilder<'a> {
    mesh: &'a PlyMesh,
    piece: MeshPiece,
    vertices: FxHashMap<VertexKey, u32>,
}

#[derive(PartialEq, Eq, Hash)]
struct VertexKey {
    file_index: usize,
    /// The bits of its texture coordinates or of its colour, whichever the piece shows.
    paint: [u32; 4],
}

impl<'a> PieceBuilder<'a> {
    fn new(mesh: &'a PlyMesh, texture: Option<Texture>) -> Self {
        let has_colours = !mesh.vertex_colours.is_empty() || !mesh.face_colours.is_empty();
        let mut material =
            if has_colours || texture.is_some() { WHITE_MATERIAL } else { PLAIN_MATERIAL };
        if texture.is_some() {
            material.texture = texture;
            material.uv_mapping = Some(UvMapping { set: 0, transform: DAffine2::IDENTITY });
        }
        let piece = MeshPiece::new(UNNAMED_OBJECT, material);
        Self { mesh, piece, vertices: FxHashMap::default() }
    }

    fn add_face(&mut self, face: usize) -> Result<()> {
        let count = self.mesh.positions.len();
        let mut corners = Vec::new();
        for (corner, &vertex) in self.mesh.faces[face].corners.iter().enumerate() {
            ensure!(
                (0.0..count as f64).contains(&vertex),
                "it uses vertex {vertex}, but the file has {count}, counted from 0"
            );
            corners.push(self.add_vertex(vertex as usize, face, corner));
        }
        triangulate(&corners, &self.piece.positions, &mut self.piece.triangles)
    }

    /// The piece's vertex for one corner of a face, which is the file's vertex `file_index`.
    fn add_vertex(&mut self, file_index: usize, face: usize, corner: usize) -> u32 {
        let mesh = self.mesh;
        let mut uv = None;
        let mut colour = None;
        if self.piece.material.texture.is_none() {
            colour = mesh.face_colours.get(face).or(mesh.vertex_colours.get(file_index)).copied();
        } else if mesh.faces[face].has_uvs() {
            uv = Some(DVec2::from_slice(&mesh.faces[face].corner_uvs[2 * corner..]));
        } else {
            uv = Some(mesh.uvs[file_index]);
        }

        let paint = colour.or(uv.map(|uv| uv.extend(0.0).extend(0.0))).unwrap_or_default();
        let key = VertexKey { file_index, paint: paint.as_vec4().to_array().map(f32::to_bits) };
        let next = self.piece.positions.len() as u32;
        let vertex = *self.vertices.entry(key).or_insert(next);
        if vertex == next {
            self.piece.positions.push(mesh.positions[file_index]);
            self.piece.normals.extend(mesh.normals.get(file_index));
            self.piece.uvs.extend(uv.map(|uv| DVec2::new(uv.x, 1.0 - uv.y)));
            self.piece.colours.extend(colour);
        }
        vertex
    }

    fn finish(mut self) -> MeshPiece {
        if self.piece.colours.iter().any(|colour| colour.w < 1.0) {
            self.piece.material.alpha = AlphaMode::Blend;
        }
        self.piece
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERTICES: &str =
        "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
    const FACE: &str = "element face 1\nproperty list uchar int vertex_indices\n";
    const COLOUR: &str = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    const SQUARE: &str = "0 0 0\n2 0 0\n2 3 0\n0 3 0\n";

    fn file(format: &str, elements: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
        let header = format!("ply\nformat {format} 1.0\n{elements}end_header\n");
        [header.as_bytes(), body.as_ref()].concat()
    }

    fn piece_of(bytes: Vec<u8>) -> Result<MeshPiece> {
        Ok(read(bytes, "a.ply".as_ref(), &Sources::default())?.pieces.remove(0))
    }

    #[test]
    fn text_and_both_byte_orders_give_the_same_coloured_face() {
        let mut big = Vec::new();
        let mut little = Vec::new();
        for number in SQUARE.split_whitespace().map(|word| word.parse::<f32>().unwrap()) {
            big.extend(number.to_be_bytes());
            little.extend(number.to_le_bytes());
        }
        big.extend([4, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 255, 0, 0]);
        little.extend([4, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 255, 0, 0]);

        let elements = format!("{VERTICES}{FACE}{COLOUR}");
        for bytes in [
            file("ascii", &elements, format!("{SQUARE}\n4 0 1 2 3 255 0 0")),
            file("binary_big_endian", &elements, big),
            file("binary_little_endian", &elements, little),
        ] {
            let piece = piece_of(bytes).unwrap();
            assert_eq!(piece.positions[2], DVec3::new(2.0, 3.0, 0.0));
            assert_eq!(piece.triangles, [[0, 1, 2], [0, 2, 3]]);
            assert_eq!(piece.colours, [DVec4::new(1.0, 0.0, 0.0, 1.0); 4]);
        }
    }

    #[test]
    fn a_vertex_has_its_normal_and_its_colour_on_any_scale() {
        for (kind, full) in
            [("uchar", "255"), ("float", "1.0"), ("float", "255"), ("ushort", "65535")]
        {
            let normal = "property float nx\nproperty float ny\nproperty float nz\n";
            let elements = format!("{VERTICES}{normal}{}{FACE}", COLOUR.replace("uchar", kind));
            let body = SQUARE.replace('\n', &format!(" 0 1 0 0 {full} 0\n")) + "3 0 1 2";
            let piece = piece_of(file("ascii", &elements, body)).unwrap();
            assert_eq!(piece.normals, [DVec3::Y; 3]);
            assert_eq!(piece.colours, [DVec4::new(0.0, 1.0, 0.0, 1.0); 3]);
        }
    }

    #[test]
    fn the_triangles_of_a_strip_wind_alike() {
        let elements =
            format!("{VERTICES}element tristrips 1\nproperty list int int vertex_indices\n");
        let piece = piece_of(file("ascii", &elements, format!("{SQUARE}5 0 1 3 2 -1"))).unwrap();
        assert_eq!(piece.triangles, [[0, 1, 2], [3, 2, 1]]);
    }

    #[test]
    fn damage_is_named() {
        let both = format!("{VERTICES}{FACE}");
        let huge = both.replace("vertex 4", "vertex 999999999999");
        let endless = format!("element nothing 99999999999999\n{VERTICES}");
        for (bytes, message) in [
            (file("ascii", VERTICES, SQUARE), "it has 4 points but no faces"),
            (file("ascii", &both, format!("{SQUARE}3 0 1 4")), "face 0: it uses vertex 4, but"),
            (file("ascii", &both, "0 0 0\n1 x 0"), "line 11, `1 x 0`, is not a `vertex`"),
            (file("binary_big_endian", &huge, [0; 30]), "999999999999 of `vertex`, but it holds 2"),
            (file("binary_big_endian", &endless, [0; 48]), "no faces"),
            (file("ascii", FACE, "3 0 1 2"), "no `vertex` with a property `x`"),
            (file("morse", "", ""), "line 2 of its header, `format morse 1.0`, is not PLY"),
            (b"ply\nformat".to_vec(), "no `end_header`"),
            (b"solid".to_vec(), "it does not start with `ply`"),
        ] {
            let error = format!("{:#}", piece_of(bytes).err().unwrap());
            assert!(error.contains(message), "{error}");
        }
    }
}
