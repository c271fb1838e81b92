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
