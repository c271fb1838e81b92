//! Mesh files as models, with POV-Ray and other programs' figures as the judges.

use std::fmt::Write;

use glam::DVec3;

use crate::support::{Folder, assert_near, shared};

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
    for row in table.lines().skip(1).filter(|row| row.contains(".stl")) {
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
