//! TRAJECTORY: what scripts and templates get from one, and what is written for it.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use glam::DVec3;

use crate::support::{Folder, Loaded, as_saved, assert_near, shared};

/// Three steps of two atoms. The second atom crosses the wall at x = 10.
pub const EXTENDED_XYZ: &str = "2
Lattice=\"10 0 0 0 10 0 0 0 10\" Properties=species:S:1:pos:R:3:charge:R:1 energy=-2 note=é
O 1 2 3 -1
H 9 5 5 0
2
Lattice=\"10 0 0 0 10 0 0 0 10\" Properties=species:S:1:pos:R:3:charge:R:1 energy=-4
O 3 2 3 1
H 1 5 5 0
2
Lattice=\"10 0 0 0 10 0 0 0 10\" Properties=species:S:1:pos:R:3:charge:R:1 energy=-3
O 3 2 7 0
H 2 5 5 0
";

pub const DUMP: &str = "ITEM: TIME\n0.5\nITEM: TIMESTEP\n100\nITEM: NUMBER OF ATOMS\n2
ITEM: BOX BOUNDS xy xz yz pp pp ff\n0 5 1\n0 4 0\n0 4 0\nITEM: ATOMS id type x y z ix iy iz charge
7 2 1 1 1 0 0 0 0.5\n2 1 2 1 1 1 0 0 -0.5
ITEM: TIMESTEP\n250\nITEM: NUMBER OF ATOMS\n1
ITEM: BOX BOUNDS pp pp ff\n0 4\n0 4\n0 4\nITEM: ATOMS id type xs ys zs charge\n2 1 0.5 0.5 0.5 1
";

pub fn gzipped(text: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// A folder with `run.xyz` and `run.dump`, and a script that has no SOURCE.
fn staged(script: &str) -> Folder {
    let folder = Folder::empty();
    folder.write("run.xyz", EXTENDED_XYZ).write("run.dump", DUMP).write("Script.kfs", script);
    folder
}

/// The text of the side file that has a frame's atoms.
fn atoms_in(folder: &Folder, frame: u32) -> String {
    let scene = folder.read(&format!("out/run_{frame:04}.pov"));
    let name = scene[scene.find("Md_atoms-").unwrap()..].split('"').next().unwrap();
    folder.read(&format!("out/kf-parts/{name}"))
}

#[test]
fn a_step_plays_in_each_frame_unless_the_line_sets_another_pace() {
    let plain = staged("TRAJECTORY:Md:run.xyz").load();
    assert_eq!(plain.series("Md.step"), [1.0, 2.0, 3.0]);
    assert_eq!(plain.series("Md.energy"), [-2.0, -4.0, -3.0]);
    let slow = staged("TRAJECTORY:Md:run.xyz:speed=0.5:start=2").load();
    assert_eq!(slow.series("Md[1].x"), [1.0, 1.0, 2.0, 3.0, 3.0, 3.0]);
    let fitted = staged("FRAMES:5\nTRAJECTORY:Md:run.dump:until=end").load();
    assert_eq!(fitted.series("Md.index"), [1.0, 1.25, 1.5, 1.75, 2.0]);
    assert_eq!(fitted.series("Md.step"), [100.0, 100.0, 100.0, 100.0, 250.0]);
    assert_eq!(fitted.series("Md[7].present"), [1.0, 0.75, 0.5, 0.25, 0.0]);
    let looped = staged("FRAMES:5\nTRAJECTORY:Md:run.xyz\nLOOP:Md:pingpong").load();
    assert_eq!(looped.series("Md.step"), [1.0, 2.0, 3.0, 2.0, 1.0]);
}

#[test]
fn the_axes_are_changed_as_a_models_are() {
    for (options, expected) in [
        ("", [1.0, 3.0, 2.0]),
        (":up=y", [1.0, 2.0, -3.0]),
        (":axes=raw", [1.0, 2.0, 3.0]),
        (":axes=raw:up=z", [1.0, 3.0, -2.0]),
        (":scale=2\nEXPR:Md.translate:<10, 0, 0>", [12.0, 6.0, 4.0]),
    ] {
        let loaded = staged(&format!("TRAJECTORY:Md:run.xyz{options}")).load();
        assert_eq!(loaded.parts("Md[1]", 1), expected, "{options}");
    }
}

#[test]
fn an_atom_can_stand_in_any_expression_and_in_a_template() {
    let script = "TRAJECTORY:Md:run.xyz:axes=raw:unwrap\nFOR:i=1..2:EXPR:Was[i]:Md[i](frame - 1).x
BONE:Pointer:length=1\nAIM:Pointer:target=Md[2]";
    let folder = Folder::new(script, "sphere { Md[2], Md[1].z } Was[2] Pointer.tail");
    folder.write("run.xyz", EXTENDED_XYZ);
    let loaded = folder.load();
    assert!(loaded.frame(3).contains("sphere { <12,5,5>, 7 } 11 "), "{}", loaded.frame(3));
    assert_near(loaded.direction("Pointer", 2), DVec3::new(11.0, 5.0, 5.0).normalize(), 1e-6);
    folder.kf("values Script.kfs Md[2].x").clean().says("11");
}

#[test]
fn mistakes_are_named() {
    for (script, message) in [
        ("TRAJECTORY:Md:run.dump\nEXPR:A:Md[3]", "`Md` has no atom `3`"),
        ("TRAJECTORY:Md:run.dump\nEXPR:A:Md", "is a trajectory, not a value"),
        ("TRAJECTORY:Md:run.dump\nEXPR:A:Md.stop", "did you mean `Md.step`?"),
        ("TRAJECTORY:Md:run.xyz:color=charges", "line 2: the atoms have no column `charges`"),
        ("TRAJECTORY:Md:run.dump:elements=Cu", "no element for type 2"),
        ("TRAJECTORY:Md:run.dump:elements=Cu,Xy", "`Xy` is not an element's symbol"),
        ("TRAJECTORY:Md:run.dump:wrap:unwrap", "both wrapped and unwrapped"),
        ("TRAJECTORY:Md:run.dump:start=5:until=2", "before the start"),
    ] {
        staged(script).kf("check Script.kfs").fails(message);
    }
}

#[test]
fn a_note_that_starts_with_the_keyword_is_still_a_note() {
    let folder = Folder::new(
        "FRAMES:1\nTRAJECTORY: see the sketch\nTRAJECTORY: ball: high\nTRAJECTORY: ball: see Fig.2\nTRAJECTORY: top: 2.5",
        "",
    );
    folder.kf("Script.kfs").ok();
}

#[test]
fn a_frame_has_its_atoms_in_their_colours() {
    let folder = staged("TRAJECTORY:Md:run.xyz:speed=0.5:radius=2");
    folder.kf("Script.kfs").clean();
    let atoms = atoms_in(&folder, 2);
    // Oxygen is red, and its covalent radius is 0.66.
    assert!(atoms.contains("sphere{<2,3,2>,1.188}\ntexture { pigment { rgb <1.0000,0.0040,"));
    assert!(!atoms.contains("cylinder"));

    folder.write("Script.kfs", "TRAJECTORY:Md:run.xyz:cell:color=charge").kf("Script.kfs").clean();
    assert_eq!(atoms_in(&folder, 1).matches("cylinder").count(), 12);
    // The scale runs from #440154 to #fde725.
    assert!(
        atoms_in(&folder, 1).contains("0.594}\ntexture { pigment { rgb <0.0578,0.0003,0.0887>")
    );
    assert!(
        atoms_in(&folder, 2).contains("0.594}\ntexture { pigment { rgb <0.9823,0.7991,0.0185>")
    );
}

#[test]
fn adding_or_changing_a_step_leaves_the_other_frames_alone() {
    let folder = staged("TRAJECTORY:Md:run.xyz:cell");
    let frames = |folder: &Folder| {
        folder.kf("Script.kfs").clean();
        [1, 2, 3].map(|frame| folder.read(&format!("out/run_{frame:04}.pov")))
    };
    let before = frames(&folder);
    let edited = EXTENDED_XYZ.replace("O 1 2 3", "O 1 2 4");
    let after = frames(folder.write("run.xyz", edited + EXTENDED_XYZ));
    assert_eq!([0, 1, 2].map(|index| before[index] == after[index]), [false, true, true]);
    assert_eq!(folder.list("out", ".pov").len(), 6);
}

#[test]
fn a_file_gives_the_same_atoms_however_it_is_saved() {
    for (name, text) in [("run.xyz", EXTENDED_XYZ), ("run.dump", DUMP)] {
        let folder = staged(&format!("TRAJECTORY:Md:{name}:speed=0.5:cell:color=charge"));
        folder.kf("Script.kfs").clean();
        let expected = atoms_in(&folder, 2);
        let mut variants = as_saved(text);
        variants.push(("gzip", gzipped(text)));
        variants.push(("tabs", text.replace(' ', "\t").into()));
        for (how, bytes) in variants {
            let run = folder.write(name, bytes).kf("Script.kfs").ok();
            assert_eq!(run.err.is_empty(), how != "no last newline", "{how}: {}", run.err);
            assert_eq!(atoms_in(&folder, 2), expected, "{how}");
        }
    }
}

#[test]
fn a_trajectory_needs_no_script_even_if_it_is_cut_off() {
    let folder = Folder::empty();
    folder.write("run.lammpstrj.gz", gzipped(&DUMP[..DUMP.len() - 9]));
    folder.kf("run.lammpstrj.gz out").ok().says("is cut off after 1 whole step");
    assert_eq!(folder.list("out", ".pov"), ["run_0001.pov"]);
    folder.write("dump.melt", DUMP).kf("inspect dump.melt").clean().says("numbered 100 to 250");
    folder.kf("init film --from dump.melt").clean();
    assert!(folder.read("film/Script.kfs").starts_with("TRAJECTORY:Md:../dump.melt:until=end\n"));
}

#[test]
#[ignore = "needs povray"]
fn the_stage_and_a_fitted_camera_hold_every_step_in_view() {
    for camera in ["", "CAMERA:fit"] {
        let folder = staged(&format!("TRAJECTORY:Md:run.xyz:radius=2\n{camera}"));
        folder.write("run.xyz", "1\n\nN 0 0 0\n1\n\nN 9 0 6\n1\n\nN -9 0 0\n");
        folder.kf("render Script.kfs --size 48x36").clean();
        for frame in 1..=3 {
            let pixels = folder.pixels(&format!("out/run_{frame:04}.png"));
            let mut blue = Vec::new();
            for (index, pixel) in pixels.chunks(3).enumerate() {
                if pixel[2] > pixel[0].saturating_add(40) {
                    blue.push([index % 48, index / 48]);
                }
            }
            assert!(blue.len() > 4, "{camera} {frame}");
            assert!(blue.iter().all(|[x, y]| (1..47).contains(x) && (1..35).contains(y)));
        }
    }
}

#[test]
#[ignore = "needs povray"]
fn a_film_blurs_and_reuses_a_trajectory_in_a_scene_of_its_own() {
    let scene = "#version 3.7; global_settings { assumed_gamma 1 } camera { location <3, 3, -4> }
        light_source { <5, 9, -9> rgb 1 } object { Md.model }";
    let folder = Folder::new("TRAJECTORY:Md:run.xyz:bonds=9:cell\nBLUR:samples=2", scene);
    folder.write("run.xyz", EXTENDED_XYZ).write("film.kfs", "SHOT:Script.kfs:to=3");
    folder.kf("render film.kfs --size 32x24").clean().says("2 rendered");
    let pixels = folder.pixels("out/Script/scene_0001.png");
    assert!(pixels.chunks(3).any(|pixel| pixel[0] > pixel[1].saturating_add(80)));
    folder.kf("render film.kfs --size 32x24").clean().says("0 rendered");
}

#[test]
#[ignore = "needs ../shared"]
fn positions_agree_with_those_that_ase_reads() {
    for name in
        ["cluster.xyz", "alloy_periodic.extxyz", "melt.lammpstrj", "triclinic.dump", "deposit.dump"]
    {
        let file = shared("exports/trajectories").join(name);
        let loaded = staged(&format!("TRAJECTORY:Md:\"{}\":axes=raw", file.display())).load();
        let table = shared("exports/trajectories/expected").join(name).with_extension("csv");
        assert_matches_table(&loaded, &std::fs::read_to_string(table).unwrap());
    }
}

/// Each row of the table after its header is a step, an id and a position.
fn assert_matches_table(loaded: &Loaded, table: &str) {
    let mut last_step = 0.0;
    for row in table.lines().skip(1) {
        let numbers: Vec<f64> = row.split(',').map(|number| number.parse().unwrap()).collect();
        last_step = numbers[0];
        let found = loaded.point(&format!("Md[{}]", numbers[1]), last_step);
        assert_near(found, DVec3::from_slice(&numbers[2..]), 2e-6);
    }
    assert_eq!(f64::from(loaded.0.frame_count()), last_step);
}

#[test]
fn a_new_step_at_the_wall_of_a_cell_leaves_the_view_alone() {
    let folder = staged("TRAJECTORY:Md:run.xyz:cell");
    folder.kf("Script.kfs").clean();
    let at_wall = "2\nLattice=\"10 0 0 0 10 0 0 0 10\"\nO 9.99 0 9.99\nH 0 0 0\n";
    folder.write("run.xyz", format!("{EXTENDED_XYZ}{at_wall}"));
    folder.kf("Script.kfs").clean().says("1 written, 3 unchanged");
}

#[test]
fn a_repeat_shows_the_last_step_too() {
    let looped = staged("FRAMES:7\nTRAJECTORY:Md:run.xyz\nLOOP:Md:repeat").load();
    assert_eq!(looped.series("Md.index"), [1.0, 2.0, 3.0, 1.0, 2.0, 3.0, 1.0]);
}
