//! Reads a Wavefront OBJ file, with its materials and their images.

mod checked;
mod mtl;
mod statements;

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use checked::CheckedObj;
use glam::{DVec2, DVec3};
use mtl::MaterialLibrary;

use super::contents::{
    MeshFile, MeshPiece, PLAIN_MATERIAL, WHITE_MATERIAL, check_has_faces, linear_colour,
};
use super::named_files::TextureFiles;
use super::polygons::triangulate;
use crate::diagnostic::{Diagnostic, Severity, quoted};
use crate::files::{folder_of, name_of};
use crate::source::Sources;

/// What the faces of one piece have in common.
#[derive(PartialEq, Eq, Hash)]
struct PieceKey {
    object: String,
    material: Option<usize>,
    has_uvs: bool,
    has_normals: bool,
}

/// Reads the text of the file at `path`. Every file that it names is noted in `sources`.
pub fn read(text: &str, path: &Path, sources: &Sources) -> Result<MeshFile> {
    let checked = CheckedObj::of(text)?;
    let library = MaterialLibrary::read(&checked.libraries, folder_of(path), sources)?;
    let material_names: Vec<&String> = checked.material_names.iter().collect();
    let mut textures = TextureFiles::new(sources);

    let mut pieces: Vec<MeshPiece> = Vec::new();
    let mut piece_indices = HashMap::new();
    for tobj::Model { name, mesh } in parse(&checked.text, &material_names)? {
        let has_uvs = !mesh.texcoords.is_empty();
        let has_normals = !mesh.normals.is_empty();
        let key =
            PieceKey { object: name.clone(), material: mesh.material_id, has_uvs, has_normals };
        let index = *piece_indices.entry(key).or_insert(pieces.len());
        if index == pieces.len() {
            let written = mesh.material_id.and_then(|id| library.materials.get(material_names[id]));
            let material = match written {
                Some(written) => written.to_material(has_uvs, &mut textures),
                None => PLAIN_MATERIAL,
            };
            pieces.push(MeshPiece::new(&name, material));
        }
        add_mesh(&mesh, &mut pieces[index])?;
    }
    check_has_faces(&pieces, checked.counts[0])?;

    let mut remarks = remarks_on(&checked, library, path);
    remarks.append(&mut textures.warnings);
    Ok(MeshFile { pieces, images: textures.images, remarks })
}

/// The meshes of a checked text. Each one's material is an index of `material_names`.
fn parse(text: &str, material_names: &[&String]) -> Result<Vec<tobj::Model>> {
    let mut indices = HashMap::new();
    for (index, &name) in material_names.iter().enumerate() {
        indices.insert(name.clone(), index);
    }
    let options = tobj::LoadOptions { single_index: true, ..tobj::LoadOptions::default() };
    let loaded =
        tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok((Vec::new(), indices.clone())))?;
    Ok(loaded.0)
}

fn add_mesh(mesh: &tobj::Mesh, piece: &mut MeshPiece) -> Result<()> {
    let first_vertex = piece.positions.len() as u32;
    piece.positions.extend(vectors(&mesh.positions));
    piece.normals.extend(vectors(&mesh.normals));

    if let Some(mapping) = piece.material.uv_mapping {
        for &written in mesh.texcoords.as_chunks().0 {
            let uv = mapping.transform.transform_point2(DVec2::from_array(written));
            piece.uvs.push(DVec2::new(uv.x, 1.0 - uv.y));
        }
    } else if !mesh.vertex_color.is_empty() {
        // The vertices' colours take the place of the material's. Some scanners count to 255.
        piece.material.colour = WHITE_MATERIAL.colour.with_w(piece.material.colour.w);
        let full = if mesh.vertex_color.iter().any(|&level| level > 1.5) { 255.0 } else { 1.0 };
        let colours = vectors(&mesh.vertex_color).map(|levels| linear_colour(levels / full, 1.0));
        piece.colours.extend(colours);
    }

    // A mesh of nothing but triangles lists no counts of corners.
    let corners: Vec<u32> = mesh.indices.iter().map(|index| first_vertex + index).collect();
    let mut corner_counts = mesh.face_arities.iter();
    let mut rest = corners.as_slice();
    while !rest.is_empty() {
        let (face, later) = rest.split_at(*corner_counts.next().unwrap_or(&3) as usize);
        triangulate(face, &piece.positions, &mut piece.triangles)?;
        rest = later;
    }
    Ok(())
}

fn vectors(numbers: &[f64]) -> impl Iterator<Item = DVec3> {
    numbers.as_chunks().0.iter().copied().map(DVec3::from_array)
}

/// The warnings about missing materials, and the note of what kf cannot show.
fn remarks_on(checked: &CheckedObj, library: MaterialLibrary, path: &Path) -> Vec<Diagnostic> {
    let mut remarks = library.warnings;
    let mut missing = checked.material_names.iter();
    if remarks.is_empty()
        && !checked.libraries.is_empty()
        && let Some(name) = missing.find(|&name| !library.materials.contains_key(name))
    {
        let message = format!("no MTL file has the material {}, so it is plain", quoted(name));
        remarks.push(Diagnostic::warning(message));
    }

    let mut ignored = Vec::new();
    if library.has_other_maps {
        ignored.push("maps other than `map_Kd`");
    }
    if checked.has_other_shapes {
        ignored.push("points, lines and curves");
    }
    if !ignored.is_empty() {
        let message = format!("{} is shown without its {}", name_of(path), ignored.join(", "));
        remarks.push(Diagnostic::new(Severity::Note, message));
    }
    remarks
}

#[cfg(test)]
mod tests {
    use std::fs;

    use glam::DVec4;

    use super::*;
    use crate::model::AlphaMode;

    const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

    fn read_with(obj: &str, mtl: &str) -> Result<MeshFile> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.mtl"), mtl).unwrap();
        read(obj, &folder.path().join("a.obj"), &Sources::default())
    }

    fn error_of(obj: &str, mtl: &str) -> String {
        format!("{:#}", read_with(obj, mtl).err().unwrap())
    }

    #[test]
    fn negative_indices_count_back_from_their_own_line() {
        let obj = format!("{SQUARE}  f\t-4 -3 \\\n -2 -1 # a quad\nv 5 5 5 0.5\nf -1 1 2\n");
        let piece = read_with(&obj, "").unwrap().pieces.remove(0);
        assert_eq!(piece.triangles, [[0, 1, 2], [0, 2, 3], [4, 0, 1]]);
        assert_eq!(piece.positions[4], DVec3::splat(5.0));
    }

    #[test]
    fn faces_without_normals_do_not_cost_the_others_theirs() {
        let obj = format!("{SQUARE}vn 0 1 0\nf 1//1 2//1 3//1\nf 1 3 4\nf 2//1 3//1 4//1");
        let pieces = read_with(&obj, "").unwrap().pieces;
        assert_eq!(pieces[0].normals, [DVec3::Y; 6]);
        assert!(pieces[1].normals.is_empty());
    }

    #[test]
    fn each_object_has_a_piece_for_each_material() {
        let obj = format!(
            "{SQUARE}o lid\nusemtl red paint\nf 1 2 3\nusemtl glass\nf 1 3 4\no box\nf 1 2 4\nmtllib a.mtl"
        );
        let file =
            read_with(&obj, "newmtl glass\nkd 1\nd 0.25\nnewmtl red paint\nKd 1 0 0").unwrap();
        let objects: Vec<&str> = file.pieces.iter().map(|piece| piece.object.as_str()).collect();
        assert_eq!(objects, ["lid", "lid", "box"]);
        assert_eq!(file.pieces[0].material.colour, DVec4::new(1.0, 0.0, 0.0, 1.0));
        assert_eq!(file.pieces[2].material.colour, DVec4::new(1.0, 1.0, 1.0, 0.25));
        assert_eq!(file.pieces[2].material.alpha, AlphaMode::Blend);
        assert!(file.remarks.is_empty());
    }

    #[test]
    fn a_vertex_may_have_a_colour() {
        let piece =
            read_with("v 0 0 0 0 0 1\nv 1 0 0\nv 0 1 0\nf 1 2 3", "").unwrap().pieces.remove(0);
        assert_eq!(piece.colours, [DVec4::new(0.0, 0.0, 1.0, 1.0), DVec4::ONE, DVec4::ONE]);
    }

    #[test]
    fn damage_is_named_with_its_line() {
        for (ending, message) in [
            ("f 1 2 9", "line 5: a face uses vertex 9, but the file has 4 so far"),
            (
                "f 1/-2 2/-2 3/-2",
                "line 5: a face uses texture coordinate -2, but the file has 0 so far",
            ),
            ("f 1 2", "line 5: a face needs three corners, and this has 2"),
            ("f 1 2 x", "line 5: `x` is not a face's corner, such as `3` or `3/1/2`"),
            ("v 1,5 2 3", "line 5: `1,5` is not a number"),
            ("v 1 2", "line 5: `v` has 2 of its 3 numbers"),
            ("mtllib a.mtl", "line 2 of `a.mtl`: `Kd` has 2 of its 3 numbers"),
            ("", "it has 4 points but no faces, and kf cannot show a point cloud"),
        ] {
            assert_eq!(error_of(&format!("{SQUARE}{ending}"), "newmtl a\nKd 1 0"), message);
        }
    }
}
