//! `--reuse-light`.

use crate::support::{Folder, Run};

const RENDER: &str = "render Script.kfs --size 48x36 --povray ./spy";
const PHOTONS: &str = "global_settings { photons { count 4000 } }";
const RADIOSITY: &str =
    "global_settings { radiosity { count 60 error_bound 0.6 recursion_limit 1 } }";
const CAMERA: &str = "camera { location <Slide, 3, -6> look_at 0 }";
const SLIDE: &str = "FRAMES:4\nKEYS:Slide:1=-1:linear:4=1";

fn room(script: &str, code: &str) -> Folder {
    let scene = format!(
        "#version 3.7; global_settings {{ assumed_gamma 1 }}\n{code}\nlight_source {{ <4, 9, -2> rgb 0.7 }} background {{ rgb 0.3 }}
         plane {{ y, -1 pigment {{ rgb 0.8 }} }} box {{ <-3, -1, 1>, <-2, 2, 3> pigment {{ rgb x }} }}
         sphere {{ 0, 1 pigment {{ rgbf 1 }} interior {{ ior 1.5 }} photons {{ target refraction on }} }}"
    );
    let folder = Folder::new(script, scene);
    folder.program("spy", "echo \"$@\" >> calls; exec povray \"$@\"");
    folder
}

/// How many of povray's runs since the last call had each of these in their arguments.
fn runs_with<const N: usize>(folder: &Folder, words: [&str; N]) -> [usize; N] {
    let calls = folder.read("calls");
    folder.write("calls", "");
    words.map(|word| calls.lines().filter(|line| line.contains(word)).count())
}

fn frames(folder: &Folder, out: &str) -> Vec<Vec<u8>> {
    folder.list(out, ".png").iter().map(|name| folder.pixels(&format!("{out}/{name}"))).collect()
}

#[test]
#[ignore = "needs povray"]
fn photons_are_shot_once_give_the_same_pixels_and_outlast_a_new_path() {
    let folder = room(SLIDE, &format!("#include \"settings.inc\"\n{CAMERA}"));
    folder.write(
        "settings.inc",
        "#macro Lights() photons { count 4000 } #end\nglobal_settings { Lights() }",
    );
    folder.kf(RENDER).clean().says("`--reuse-light` would");
    let fresh = frames(&folder, "out");
    folder.kf(&format!("{RENDER} --reuse-light")).clean().says("4 rendered");
    assert_eq!(runs_with(&folder, ["Save_Photons", "Load_Photons"]), [1, 4]);
    assert!(frames(&folder, "out") == fresh);

    folder
        .script("FRAMES:4\nKEYS:Slide:1=-1:linear:4=2")
        .kf(&format!("{RENDER} --reuse-light"))
        .clean();
    assert_eq!(runs_with(&folder, ["Save_Photons", "Load_Photons"]), [0, 3]);
    folder
        .write("settings.inc", "#if (0) global_settings { photons { count 9 } } #end")
        .kf(&format!("{RENDER} --reuse-light"))
        .clean();
    assert_eq!(runs_with(&folder, ["Save_Photons", "Load_Photons"]), [1, 0]);
    assert!(frames(&folder, "out") != fresh);
}

#[test]
#[ignore = "needs povray"]
fn radiosity_is_close_to_fresh_and_the_same_in_any_order() {
    let folder = room(SLIDE, &format!("{PHOTONS} {RADIOSITY} {CAMERA}"));
    let render = |more: &str| RENDER.replace(".kfs", &format!(".kfs {more}"));
    folder.kf(&render("fresh")).clean();
    folder.kf(&render("whole --reuse-light")).clean();
    runs_with(&folder, []);
    let shards = ["2/2", "1/2"]
        .map(|shard| folder.start(&render(&format!("shards --reuse-light --shard {shard}"))));
    shards.into_iter().for_each(|shard| drop(Run::finish(shard).clean()));
    assert_eq!(
        runs_with(&folder, ["Save_Photons", "Radiosity_To_File", "Load_Radiosity"]),
        [1, 3, 4]
    );
    assert!(frames(&folder, "shards") == frames(&folder, "whole"));
    for (reused, fresh) in frames(&folder, "whole").iter().zip(frames(&folder, "fresh")) {
        let squares: f64 = reused
            .iter()
            .zip(&fresh)
            .map(|(one, other)| f64::from(one.abs_diff(*other)).powi(2))
            .sum();
        let decibels = 10.0 * (255.0 * 255.0 * fresh.len() as f64 / squares).log10();
        assert!(decibels > 40.0, "{decibels}");
    }

    // Light that is cut short is gathered again.
    let owner = format!("whole/.kf/light/{}", folder.list("whole/.kf/light", "")[0]);
    folder
        .list(&owner, ".light")
        .iter()
        .for_each(|name| _ = folder.write(&format!("{owner}/{name}"), "0"));
    folder.kf(&render("whole --reuse-light --force")).clean();
    assert!(frames(&folder, "shards") == frames(&folder, "whole"));
}

#[test]
#[ignore = "needs povray"]
fn it_tells_what_reaches_only_the_camera_from_what_may_reach_the_light() {
    let lamp = "light_source { y * 9 + Lamp rgb 0.1 }";
    for (script, code, reason) in [
        ("FRAMES:4\nCAMERA:orbit=frame", "camera { location <0, 3, -6> look_at 0 }".to_owned(), ""),
        ("FRAMES:4", "#declare A = clock * 2; #declare View = camera { location <A, 3, -6> } camera { View }".into(), ""),
        (SLIDE, "#declare Slide = 0; #macro Twice(N) (2 * N) #end camera { #if (Slide > 0) angle 50 #end location x * Twice(Slide) - z * 6 }".into(), ""),
        (SLIDE, format!("#declare Slide = 0; #declare Lamp = Slide + 1; {CAMERA} {lamp}"), "`Slide` changes"),
        (SLIDE, format!("camera {{ #declare Lamp = Slide; location -z * 6 }} {lamp}"), "`Slide` changes"),
        (SLIDE, format!("#macro At(P) #declare Lamp = P; (P) #end camera {{ location At(Slide) }} {lamp}"), "`Slide` changes"),
        (SLIDE, format!("#declare Lamp = clock; {CAMERA} {lamp}"), "`clock` or `frame_number`"),
        ("FRAMES:4\nCAMERA:orbit=frame\nMOVE:Ball:translate=<0, frame, 0>", "#declare Ball = sphere { 9, 1 }\nobject { Ball }".into(), "`MOVE:Ball:translate` changes"),
    ] {
        let folder = room(script, &format!("{PHOTONS}\n{code}"));
        let run = folder.kf(&format!("{RENDER} --reuse-light")).ok();
        assert!(run.out.contains(reason) && run.out.contains("No light is reused") != reason.is_empty(), "{code}: {}", run.out);
        assert_eq!(runs_with(&folder, ["Load_Photons"]), [if reason.is_empty() { 4 } else { 0 }], "{code}");
    }
}

#[test]
#[ignore = "needs povray"]
fn each_run_of_frames_has_its_own_light_even_when_blurred() {
    let script = "FRAMES:8\nBLUR:samples=2\nKEYS:Slide:1=-1:linear:8=1\nKEYS:Lamp:4=0:hold:5=3";
    let folder =
        room(script, &format!("{PHOTONS} {CAMERA} light_source {{ <Lamp, 9, 0> rgb 0.3 }}"));
    folder.kf(RENDER).clean();
    let fresh = frames(&folder, "out");
    folder.kf(&format!("{RENDER} --reuse-light")).clean();
    assert_eq!(runs_with(&folder, ["Save_Photons", "Load_Photons"]), [2, 16]);
    assert!(frames(&folder, "out") == fresh);
}

#[test]
#[ignore = "needs povray"]
fn a_new_draw_from_a_shared_stream_is_a_new_world() {
    let code = |draw: &str| {
        format!(
            "{PHOTONS} #declare S = seed(1); {draw} sphere {{ x * rand(S), 0.2 pigment {{ rgb 1 }} }} {CAMERA}"
        )
    };
    let (folder, shaken) =
        (room(SLIDE, &code("")), room(SLIDE, &code("#declare Shake = rand(S);")));
    folder.kf(&format!("{RENDER} --reuse-light")).clean();
    assert_eq!(runs_with(&folder, ["Save_Photons"]), [1]);
    folder
        .write("scene.pov", shaken.read("scene.pov"))
        .kf(&format!("{RENDER} --reuse-light"))
        .clean();
    assert_eq!(runs_with(&folder, ["Save_Photons"]), [1]);
}

#[test]
#[ignore = "needs povray"]
fn radiosity_is_gathered_at_half_the_size_unless_the_scene_would_notice() {
    for (code, half_size_runs) in [
        ("#declare Shape = image_width / image_height; sphere { 9, Shape }", 3),
        ("sky_sphere { pigment { rgb (image_width < 40 ? z : x) } }", 0),
    ] {
        let folder = room(SLIDE, &format!("{RADIOSITY} {CAMERA} {code}"));
        folder.kf(&format!("{RENDER} --reuse-light")).clean();
        assert_eq!(runs_with(&folder, ["Radiosity_To_File", "width=24"]), [3, half_size_runs]);
    }
}

#[test]
#[ignore = "needs povray"]
fn radiosity_that_povray_saves_with_too_few_digits_is_not_reused() {
    let far = "#declare Site = <4e6, 0, 4e6>; sky_sphere { pigment { rgb 1 } }
        camera { location Site + <Slide / 10, 0.3, -0.6> look_at Site }
        union { plane { y, 0 } box { <-1, 0.4, -1>, <1, 0.5, 1> } pigment { rgb 0.8 } translate Site }";
    let dim = format!(
        "{CAMERA} sky_sphere {{ pigment {{ rgb 4e-5 }} }}
        plane {{ y, -1 pigment {{ rgb 0.8 }} finish {{ diffuse 15000 }} }}"
    );
    for code in [far, &dim] {
        let start = "#version 3.7; global_settings { assumed_gamma 1 }";
        let folder = Folder::new(SLIDE, format!("{start} {RADIOSITY} {code}"));
        folder.kf("render Script.kfs fresh --size 32x24").clean();
        folder.kf("render Script.kfs --size 32x24 --reuse-light").clean().says("too few digits");
        assert!(frames(&folder, "out") == frames(&folder, "fresh"), "{code}");
    }
}

#[test]
#[ignore = "needs povray"]
fn a_photon_map_that_is_cut_short_is_not_kept() {
    let folder = room(SLIDE, &format!("{PHOTONS} {CAMERA}"));
    folder.program("full-disk", "trap '' XFSZ; ulimit -f 32; exec povray \"$@\"");
    let on_full_disk = RENDER.replace("spy", "full-disk");
    folder.kf(&format!("{on_full_disk} --reuse-light")).fails("could not save all of the light");
    folder.kf(&format!("{RENDER} --reuse-light")).clean().says("4 rendered");
    assert_eq!(runs_with(&folder, ["Save_Photons"]), [1]);
}

#[test]
#[ignore = "needs povray"]
fn old_light_is_removed_only_when_no_other_render_is_using_it() {
    let folder = room(SLIDE, &format!("{PHOTONS} {CAMERA}"));
    let pause = "case \"$*\" in *Load_Photons*) touch waiting; while [ -e waiting -a ! -e go ]; do sleep 0.05; done; esac";
    folder.program("slow", &format!("{pause}\nexec povray \"$@\""));
    let other_size = "render Script.kfs --reuse-light --frames 4 --size 16x12";

    let slow = RENDER.replace("spy", "slow");
    let first = folder.start(&format!("{slow} --reuse-light --frames 1-3 --jobs 1"));
    crate::support::wait_until(|| folder.path("waiting").exists());
    let second = folder.kf(other_size);
    folder.write("go", "");
    second.clean();
    Run::finish(first).clean().says("3 rendered");

    let owner = format!("out/.kf/light/{}", folder.list("out/.kf/light", "")[0]);
    folder.kf(&format!("{other_size} --partial --sheet sheet.png")).clean();
    assert_eq!(folder.list(&owner, ".light").len(), 2);
    folder.kf(other_size).clean();
    assert_eq!(folder.list(&owner, ".light").len(), 1);
}
