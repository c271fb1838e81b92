//! `kf inspect` and `kf init --from` on scenes.

use std::fmt::Write;

use crate::support::Folder;

/// An export with 100 each of declared colours, spheres and macro calls, and one cylinder at its end.
fn large_export() -> String {
    let mut scene = String::from("#macro atom(Place) sphere { Place, 1 } #end\n");
    for index in 0..100 {
        writeln!(scene, "#declare Tint{index} = rgb {index};").unwrap();
        writeln!(scene, "sphere {{ x * {index}, 1 }}\natom(y * {index})").unwrap();
    }
    scene + "cylinder { 0, y, 1 }\n"
}

#[test]
fn a_large_scene_gets_a_summary_with_every_kind_in_it() {
    let folder = Folder::new("", large_export());
    let summary = folder.kf("inspect scene.pov").clean();
    assert!(summary.out.lines().count() < 50, "{}", summary.out);
    summary
        .says("and 88 more: 88 declared")
        .says("and 189 more: 95 atom, 94 sphere")
        .says("cylinder  MOVE:@302:")
        .says("`kf inspect --all` lists all 301");

    let all = folder.kf("inspect --all scene.pov").clean().out;
    assert_eq!(all.matches("MOVE:@").count(), 201);
    assert_eq!(all.matches("KEYS:").count(), 100);

    folder.kf("init shot --from scene.pov").clean();
    assert!(folder.read("shot/Script.kfs").lines().count() < 60);
}

#[test]
fn a_call_is_listed_only_where_it_puts_an_object_into_the_scene() {
    let scene = "#macro Ball() sphere { 0, 1 } #end #macro Two() 2 #end #macro Pair() Ball() #end
#declare Named = Ball();
union { Ball() Ball() scale Two() }
#if (Two() = 2) Pair() #end";
    let folder = Folder::new("FRAMES:1\nMOVE:@4:translate=x", scene);
    let listing = folder.kf("inspect scene.pov").clean().out;
    let targets: Vec<&str> =
        listing.split("MOVE:").skip(1).filter_map(|rest| rest.split(':').next()).collect();
    assert_eq!(targets, ["Named", "@3", "@4"]);
    folder.kf("Script.kfs").clean();
}

const STANDING_ON_Z: &str = "#version 3.7; global_settings { assumed_gamma 1 }
camera { sky z right -x * 4 / 3 location <0, -20, 5> look_at <0, 0, 1> angle 40 }
#declare Ground = plane { z, 0 }
#declare Log = cylinder { -x * 2, x * 2, 0.75 rotate z * 90 }
object { Ground }
object { Log translate <3, 0, 0.75> }
";

/// The numbers on the line of a listing that starts with `label`.
fn numbers_of(label: &str, listing: &str) -> Vec<f64> {
    let line = listing.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap();
    line.split([' ', ',', '<', '>']).filter_map(|word| word.parse().ok()).collect()
}

#[test]
#[ignore = "needs povray"]
fn a_scene_is_measured_and_its_folder_is_left_alone() {
    let folder = Folder::new("", STANDING_ON_Z);
    let run = folder
        .kf("inspect scene.pov")
        .clean()
        .says("perspective, at <0,-20,5>, looking at <0,0,1>, angle 40")
        .says("up       z\n")
        .says("Ground   it goes on for ever");
    for (label, expected) in
        [("subject", [1.5, 4.0, 1.5, 3.0, 0.0, 0.75]), ("Log", [1.5, 4.0, 1.5, 0.0, 0.0, 0.0])]
    {
        let found = numbers_of(label, &run.out);
        assert_eq!(found.len(), 6, "{}", run.out);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.04), "{}", run.out);
    }
    assert_eq!(folder.list("", ""), ["Script.kfs", "scene.pov"]);
}

#[test]
#[ignore = "needs povray"]
fn a_scene_that_fails_or_has_no_subject_is_still_listed() {
    let folder = Folder::new("", format!("{STANDING_ON_Z}sphere {{ Missing, 1 }}"));
    folder
        .kf("inspect scene.pov")
        .clean()
        .says("MOVE:Log:")
        .says("nothing: POV-Ray failed")
        .says("(scene.pov:7)");

    folder.write("scene.pov", "camera { location y } plane { y, 0 }");
    folder.kf("inspect scene.pov").clean().says("at <0,1,0>").says("has no subject");
}

#[test]
fn without_povray_a_scene_is_still_listed() {
    let folder = Folder::new("", STANDING_ON_Z);
    let run = folder.kf_without_povray("inspect scene.pov");
    run.clean().says("MOVE:Log:").says("nothing: kf needs POV-Ray");
}

#[test]
#[ignore = "needs povray"]
fn a_lone_number_in_a_camera_stands_for_all_three_parts() {
    let folder = Folder::new("", "camera { location -7 look_at 2 } sphere { 0, 1 }");
    folder.kf("inspect scene.pov").ok().says("at <-7,-7,-7>, looking at <2,2,2>");
}

#[test]
fn subtitles_are_listed_as_kf_reads_them() {
    let folder = Folder::empty();
    folder.write("a b.srt", "1\r\n00:00:01,500 --> 00:01:02,000\r\n<i>One</i>\r\nTwo\r\n");
    folder
        .kf("inspect 'a b.srt'")
        .clean()
        .says("1.500 s to   62.000 s  One / Two")
        .says("SUBTITLES:");
}
