//! Mesh files as models, with POV-Ray and other programs' figures as the judges.

use std::fmt::Write;

use glam::DVec3;

use crate::support::{BLUE, Folder, RED, as_saved, assert_near, shared};

/// The faces of a tetrahedron with a corner at `origin`, whose edges along x, y and z are 1, 2 and
/// 3 times `size` long.
pub fn tetrahedron(origin: DVec3, size: f64) -> String {
    let corners = [DVec3::ZERO, DVec3::X, DVec3::Y * 2.0, DVec3::Z * 3.0];
    let mut text = String::from("solid part\n");
    for face in [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]] {
        text += "facet normal 0 0 0\nouter loop\n";
        for corner in face {
            let DVec3 { x, y, z } = origin + corners[corner] * size;
            writeln!(text, "vertex {x} {y} {z}").unwrap();
        }
        text += "endloop\nendfacet\n";
    }
    text + "endsolid part\n"
}

/// A binary STL file of one red triangle.
pub fn binary_stl() -> Vec<u8> {
    let mut bytes = format!("{:80}", "solid part").into_bytes();
    bytes.extend(1_u32.to_le_bytes());
    for number in [0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0] {
        bytes.extend((number as f32).to_le_bytes());
    }
    bytes.extend(0xfc00_u16.to_le_bytes());
    bytes
}

/// A unit square that faces z and shows `m.png`, and a concave roof behind it.
pub const OBJ: &str = "mtllib m.mtl
o wall
v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1
usemtl poster
f -4/-4/1 -3/-3/1 -2/-2/1 -1/-1/1
o roof
v 0.5 1 -0.2\nv 0 1 -1\nv 1 1 -1
usemtl paint
f 4 3 7 5 6
";

pub const MTL: &str = "newmtl poster\nKd 0 0 0\nmap_Kd -s 1 1 1 -o 0 0 m.png\nbump bumps.png
newmtl paint\nKd 1 0.5 0\nKs 1 1 1\nKe 0.1 0 0\nNs 50\nd 0.9\nPm 0.5
";

/// The same square, with its texture coordinates on its face.
pub const PLY: &str = "ply\nformat ascii 1.0\ncomment TextureFile m.png
element vertex 4\nproperty float x\nproperty float y\nproperty float z
element face 1\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord
end_header
0 0 0\n1 0 0\n1 1 0\n0 1 0
4 0 1 2 3 8 0 0 1 0 1 1 0 1
";

/// The same square in binary, with its texture coordinates on its vertices.
pub fn binary_ply() -> Vec<u8> {
    let header = "ply\nformat binary_big_endian 1.0\ncomment TextureFile m.png\nelement vertex 4
property float x\nproperty float y\nproperty float z\nproperty float s\nproperty float t
element face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
    let mut bytes = Vec::from(header);
    for [x, y] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
        bytes.extend([x, y, 0.0, x, y].map(f32::to_be_bytes).as_flattened());
    }
    bytes.extend([4, 0, 1, 2, 3]);
    bytes
}

/// A folder whose script shows the file `name` on the stage. It has `m.mtl`, and an `m.png` whose
/// top left quarter is red, and whose rest is blue.
pub fn showing(name: &str) -> Folder {
    let mut image = Vec::new();
    let mut encoder = png::Encoder::new(&mut image, 2, 2);
    encoder.set_color(png::ColorType::Rgb);
    let pixels = [RED, BLUE, BLUE, BLUE];
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();

    let folder = Folder::empty();
    folder.write("Script.kfs", format!("FRAMES:1\nMODEL:M:{name}"));
    folder.write("m.mtl", MTL).write("m.png", image);
    folder
}

/// The lowest and the highest corner of the model that `line` adds, as POV-Ray finds them.
fn extents(folder: &Folder, line: &str) -> [DVec3; 2] {
    let scene = r#"#version 3.7; #declare It = M.model;
#debug concat("=", vstr(3, min_extent(It), ",", 0, 9), "\n")
#debug concat("=", vstr(3, max_extent(It), ",", 0, 9), "\n") It"#;
    folder.write("scene.pov", scene).script(&format!("FRAMES:1\n{line}"));
    folder.kf("Script.kfs").clean();
    let rows = folder.povray_says("out/scene_0001.pov");
    [DVec3::from_slice(&rows[0]), DVec3::from_slice(&rows[1])]
}

#[test]
fn inspect_describes_an_stl_file_upright() {
    let folder = Folder::empty();
    folder.write("Part.STL", tetrahedron(DVec3::ZERO, 1.0));
    let run = folder.kf("inspect Part.STL").clean();
    run.says("1 by 3 by 2 along x, y and z").says("triangles  4").says("MODEL:Hero:Part.STL");
}

#[test]
fn a_damaged_mesh_is_reported_at_its_line() {
    let folder = Folder::empty();
    folder.write("Script.kfs", "FRAMES:1\nMODEL:M:part.stl");
    folder.write("part.stl", &tetrahedron(DVec3::ZERO, 1.0)[..200]);
    let run = folder.kf("check Script.kfs").fails("part.stl: it is cut short");
    run.says("MODEL:M:part.stl").says("1 error");
}

#[test]
#[ignore = "needs povray"]
fn an_stl_file_has_z_up_unless_its_line_says_otherwise() {
    let folder = Folder::empty();
    folder.write("part.stl", tetrahedron(DVec3::ZERO, 1.0));
    // Each of the first two swaps the hand of the axes once, and so mirrors nothing.
    for (options, low, high) in [
        ("", [0.0, 0.0, 0.0], [1.0, 3.0, 2.0]),
        (":up=y", [0.0, 0.0, -3.0], [1.0, 2.0, 0.0]),
        (":axes=raw:height=6", [0.0, 0.0, -4.0], [2.0, 6.0, 0.0]),
    ] {
        let found = extents(&folder, &format!("MODEL:M:part.stl{options}"));
        assert_near(found[0], low, 1e-4);
        assert_near(found[1], high, 1e-4);
    }
}

#[test]
#[ignore = "needs povray and ../shared"]
fn exported_meshes_have_the_triangles_and_bounds_that_other_readers_find() {
    let table = std::fs::read_to_string(shared("exports/meshes/expected.tsv")).unwrap();
    let folder = Folder::empty();
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let path = shared("exports/meshes").join(cells[0]);
        let inspected = folder.kf(&format!("inspect '{}'", path.display())).clean();
        inspected.says(&format!("triangles  {}\n", cells[1]));

        let numbers: Vec<f64> = cells[2..8].iter().map(|cell| cell.parse().unwrap()).collect();
        let low = DVec3::from_slice(&numbers);
        let high = DVec3::from_slice(&numbers[3..]);
        let found = extents(&folder, &format!("MODEL:M:{}:up=y:axes=raw", path.display()));
        assert_near(found[0], low, 1e-4 * low.distance(high));
        assert_near(found[1], high, 1e-4 * low.distance(high));
    }
}

#[test]
fn a_mesh_gives_the_same_shapes_however_it_was_saved() {
    let stl = tetrahedron(DVec3::ZERO, 1.0);
    for (name, text) in [("m.stl", stl.as_str()), ("m.obj", OBJ), ("m.ply", PLY)] {
        let folder = showing(name);
        let clean = folder.write(name, text).kf(&format!("inspect {name}")).ok().out;
        for (how, bytes) in as_saved(text) {
            let run = folder.write(name, bytes).kf(&format!("inspect {name}")).ok();
            assert_eq!(run.out, clean, "{name}, {how}");
        }
    }
}

#[test]
fn each_object_of_an_obj_file_is_a_node() {
    let folder = showing("m.obj:hide=roof");
    folder.write("m.obj", OBJ);
    folder.kf("inspect m.obj").ok().says("triangles  5").says("  wall  mesh\n  roof  mesh");
    folder.kf("check Script.kfs").ok().says("m.obj is shown without its maps other than `map_Kd`");
}

#[test]
fn a_missing_library_material_or_image_is_only_a_warning() {
    let folder = showing("m.obj");
    for (obj, mtl, warning) in [
        (OBJ.replace("m.mtl", "lost.mtl"), MTL.into(), "the materials in `lost.mtl` are left out"),
        (OBJ.replace("paint", "rust"), MTL.into(), "no MTL file has the material `rust`"),
        (OBJ.into(), MTL.replace("m.png", "lost.png"), "the image `lost.png` is left out"),
    ] {
        folder.write("m.obj", obj).write("m.mtl", mtl);
        folder.kf("Script.kfs").ok().says(&format!("warning: {warning}"));
    }
}

#[test]
#[ignore = "needs povray"]
fn the_files_that_a_mesh_names_are_inputs() {
    let folder = showing("m.obj");
    folder.write("m.obj", OBJ).write("bumps.png", "kept");
    for image in ["m.png", "bumps.png"] {
        let before = folder.bytes(image);
        folder.kf(&format!("render Script.kfs --size 8x6 --sheet {image}")).fails(image);
        assert_eq!(folder.bytes(image), before);
    }

    folder.kf("render Script.kfs --size 8x6").ok().says("1 rendered");
    folder.kf("render Script.kfs --size 8x6").ok().says("0 rendered");
    folder.write("m.mtl", MTL.replace("Kd 1 0.5 0", "Kd 0 1 0"));
    folder.kf("render Script.kfs --size 8x6").ok().says("1 rendered");
}

#[test]
#[ignore = "needs povray"]
fn a_texture_is_neither_mirrored_nor_upside_down() {
    // This looks at the square's front, and lights it so that it shows its own colours.
    let scene =
        "#version 3.7; global_settings { assumed_gamma 1 } #default { finish { ambient 1 } }
camera { orthographic location <0.5, 0.5, -1> right x up y }";
    for (name, bytes) in [("m.obj", OBJ.into()), ("m.ply", PLY.into()), ("m.ply", binary_ply())] {
        let folder = showing(name);
        folder.write(name, bytes).write("scene.pov", scene);
        folder.script(&format!("FRAMES:1\nMODEL:M:{name}"));
        folder.kf("render Script.kfs --size 2x2 -- -A").ok();

        let pixels = folder.pixels("out/scene_0001.png");
        let are_red: Vec<bool> = pixels.chunks(3).map(|pixel| pixel[0] > pixel[2]).collect();
        assert_eq!(are_red, [true, false, false, false], "{name}: {pixels:?}");
    }
}
