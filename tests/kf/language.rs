//! Marks, constants, cuts, FOR and INCLUDE.

use glam::DVec3;

use crate::support::{Folder, as_saved, assert_near, load};

#[test]
fn times_take_arithmetic_in_any_order_of_lines() {
    let script = "EXPR:T:<grab, drop, mid, late, 2s + 1s>\nMARK:mid:(grab + drop) / 2\nMARK:drop:end-0.5s
MARK:grab:2s\nMARK:late:grab+(1s)\nFRAMES:Shot*2\nCONST:Shot:5s\nFPS:10\nKEYS:R:grab-2=0:linear:grab+2=1";
    let animation = load(script);
    assert_eq!(animation.parts("T", 1), [21.0, 95.0, 58.0, 31.0, 31.0]);
    assert_eq!(animation.number("R", 20), 0.25);
    assert_eq!(animation.0.frame_count(), 100);
}

#[test]
fn constants_stand_wherever_values_do_beside_eases() {
    let animation = load(
        "FRAMES:9\nCONST:Size:2.5\nCONST:Far:<Size, 0, 0> * 2\nMARK:bounce:5\nEASE:y:t * Size / 2.5
ANIMATIONPOINT:A:1:3:0:2*pi:bounce:9:Size:max(1, 7):bounce-out\nPATH:P:1:end:x:Far:y\nBONE:B:length=Far.x:limit.z=-Size..Size",
    );
    assert_eq!(
        [3, 5, 9].map(|frame| animation.number("A", frame)),
        [std::f64::consts::TAU, 2.5, 7.0]
    );
    assert_near(animation.point("P", 5), [3.0, 0.0, 0.0], 1e-9);
    assert_near(animation.point("B.tail", 1), [5.0, 0.0, 0.0], 0.0);
}

#[test]
fn set_replaces_constants_and_a_scenes_own_declarations() {
    let folder = Folder::new(
        "FRAMES:1\nCONST:Size:2\nKEYS:K:1=Size*3",
        "#declare Own = 1; #include \"a.inc\" Size K",
    );
    folder.write("a.inc", "#declare Deep = 1;").kf("Script.kfs --set Size=5 --set Own=2*2").clean();
    assert_eq!(folder.read("out/scene_0001.pov"), "#declare Own = 4; #include \"a.inc\" 5 15");
    folder.kf("Script.kfs --set Deep=8").clean();
    assert_eq!(
        folder.read(&format!("out/kf-parts/{}", folder.list("out/kf-parts", "")[0])),
        "#declare Deep = 8;"
    );
    folder.kf("Script.kfs --set Ownn=2").fails("did you mean `Own`");
    folder.kf("Script.kfs --set Size=x").fails("it is a number");
}

#[test]
fn set_comes_before_what_depends_on_it() {
    let folder = Folder::new(
        "FRAMES:2\nBONE:A:length=1\nEXPR:B:A.orient\nEXPR:C:42\nKEYS:A.orient:1=<0,0,0>\nPATH:P:1:2:0*x:x:<1,1,0>",
        "",
    );
    folder
        .kf("values Script.kfs B C --set A.orient=<0,0,0.6,0.8>")
        .clean()
        .says("B.w,C\n1,0,0,0.6,0.8,42\n");
    folder.kf("values Script.kfs B --set A.orient=<0,0,0,0>").fails("all zeros");
    folder
        .kf("values Script.kfs P.direction P.distance --set P=<1,1,1>")
        .clean()
        .says("1,1,0,0,0\n2,1,0,0,0\n");
}

#[test]
fn frames_can_be_chosen_by_time() {
    let folder = Folder::new("FPS:2\nFRAMES:4s\nMARK:grab:3\nMARK:drop:grab+1s\nEXPR:F:frame", "");
    for (choice, expected) in [
        ("grab..drop", "3 4 5"),
        ("3s..4s,1-2", "1 2 7 8"),
        ("end-1", "7"),
        ("grab..drop --fps 4", "5 6 7 8 9"),
    ] {
        let table = folder.kf(&format!("values Script.kfs --frames {choice}")).clean().out;
        let rows = table.lines().skip(1);
        let frames: Vec<&str> = rows.map(|row| row.split(',').next().unwrap()).collect();
        assert_eq!(frames.join(" "), expected);
    }
    folder.kf("values Script.kfs --frames grap..drop").fails("did you mean `grab`");
    folder.kf("values Script.kfs --frames 1s..9s").fails("runs from 1 to 8");
    folder.kf("plot Script.kfs").clean().says(">grab</text>");
}

#[test]
fn a_cut_has_no_value_between_at_any_rate() {
    let folder = Folder::new(
        "FRAMES:2s\nKEYS:K:1=0:1.1s=1:1.1s=100:end=101\nPATH:P:1.1s:end:100:101\nPATH:P:1:1.1s:0:1",
        "",
    );
    for fps in [10, 24, 50, 977] {
        let table = folder.kf(&format!("values Script.kfs --fps {fps}")).clean().out;
        for (index, row) in table.lines().skip(1).enumerate() {
            let expected = if index * 10 >= 11 * fps { 100.0..=101.0 } else { 0.0..=1.0 };
            assert!(
                row.split(',').skip(1).all(|value| expected.contains(&value.parse().unwrap())),
                "{fps}: {row}"
            );
        }
    }
}

#[test]
fn a_route_knows_its_length_and_the_ground_covered() {
    let animation = load("FRAMES:30\nPATH:R:1:4:0*x:3*x\nPATH:R:7:11:9*y:5*y\nLOOP:R:pingpong");
    assert_eq!((animation.number("R.length", 1) * 1e9).round(), 7e9);
    for (frame, covered) in [(1, 0.0), (3, 2.0), (6, 3.0), (9, 5.0), (13, 9.0), (23, 16.0)] {
        assert!((animation.number("R.distance", frame) - covered).abs() < 1e-9, "{frame}");
    }
}

#[test]
fn older_scripts_keep_their_meanings() {
    let script = "FRAMES:3\nEASE:round:t * t\nPATH:R:1:3:0:8:round\nANIMATIONPOINT:R.length:1:1:7:7\nANIMATIONPOINT:P[0]:1:1:4:4\nANIMATIONPOINT:Q[1+1]:1:1:5:5
MARK: check the lamp\nTEXT: by the director\nDATA: from the lab: later\nFOR: the trailer\nINCLUDE: notes.txt\nCONST: speed\nATTACH: the photo\nTITLE: My first film";
    let folder = Folder::new(script, "R R.length P[0] P[K] Q[1+1] // R.distance");
    folder.kf("Script.kfs").clean();
    assert_eq!(folder.read("out/scene_0002.pov"), "2 7 4 P[K] 5 // 2.distance");
}

#[test]
fn a_round_path_through_a_circle_is_that_circle() {
    for points in
        ["5*x:5*z:-5*x:-5*z", "<3,0,4>:<-4,0,3>:<-5,0,0>:<0,0,-5>:<4,0,-3>", "5*x:5*y:-5*x"]
    {
        let animation = load(&format!("FRAMES:100\nPATH:P:1:101:{points}:closed:round"));
        assert!((animation.number("P.length", 1) - 10.0 * std::f64::consts::PI).abs() < 1e-9);
        for frame in 1..100 {
            let here = animation.point("P", frame);
            let next = animation.point("P", frame + 1);
            assert!(
                (here.length() - 5.0).abs() < 1e-9
                    && (here.angle_between(next).to_degrees() - 3.6).abs() < 1e-6
            );
            assert!(animation.point("P.direction", frame).dot(here).abs() < 1e-9);
        }
    }
    assert_near(load("FRAMES:5\nPATH:P:1:5:0*x:x:4*x:round").point("P", 3), DVec3::X * 2.0, 1e-9);
}

#[test]
fn smoothstep_rand_and_large_numbers() {
    let animation = load(
        "FRAMES:2000\nEXPR:S:smoothstep(1, 5, frame)\nEXPR:R:rand(frame, 7)\nEXPR:O:rand(7, frame)
EXPR:D:<100000000000001 - 100000000000000, 1700000000.0001220703125 - 1700000000, 0.1 + 0.2 - 0.3>",
    );
    assert_eq!(animation.series("S")[..6], [0.0, 0.15625, 0.5, 0.84375, 1.0, 1.0]);
    assert_eq!(animation.parts("D", 1), [1.0, 0.000_122_070_312_5, 0.0]);
    let random = animation.series("R");
    assert!(random == animation.series("R") && random != animation.series("O"));
    for tenth in 0..10 {
        let count =
            random.iter().filter(|&&value| (value * 10.0).floor() == f64::from(tenth)).count();
        assert!((150..250).contains(&count), "{count}");
    }
}

#[test]
fn for_builds_chains_and_grids() {
    let animation = load("FRAMES:2\nCONST:Last:49\nBONE:Link[0]:length=1\nFOR:i=1..Last:BONE:Link[i]:parent=Link[i-1]:length=1
FOR:i=0..2:FOR:j=0..i-1:KEYS:Cell[i][j]:1=10*i+j\nFOR:i=1..3:MARK:beat[i]:i*12\nFOR:i=1..3:KEYS:Step:beat[i]=i\nEXPR:Link[49].angle:90");
    assert_near(animation.point("Link[49].tail", 1), [49.0, 1.0, 0.0], 1e-9);
    assert_eq!([animation.number("Cell[2][1]", 1), animation.number("Step", 24)], [21.0, 2.0]);
}

#[test]
#[ignore = "needs povray"]
fn a_family_works_in_povrays_own_loops() {
    let scene = "#version 3.7; global_settings { assumed_gamma 1 }
#for (K, 0, dimension_size(Bead, 1) - 1) #declare Dot = sphere { 0, 0.5 Link[K].world }
#debug concat(\"=\", vstr(3, <Bead[K].y, max_extent(Dot).x, Link[K].tail.x> + Bead[K].z * 0, \",\", 0, 3), \"\\n\") #end
#debug concat(\"=\", vstr(3, <dimension_size(Link, 1), Grid[K - 2][1], Bead[2].y>, \",\", 0, 3), \"\\n\") object { Link[K - 1].figure }";
    let script = "FRAMES:1\nFOR:i=0..2:EXPR:Bead[i]:y * i * 7\nBONE:Link[0]:length=2\nFOR:i=1..2:BONE:Link[i]:parent=Link[i-1]:length=2
FOR:i=0..1:FOR:j=0..1:EXPR:Grid[i][j]:-i - j";
    let folder = Folder::new(script, scene);
    folder.kf("Script.kfs").clean();
    assert_eq!(folder.read("out/scene_0001.pov").lines().count(), scene.lines().count());
    assert_eq!(
        folder.povray_says("out/scene_0001.pov"),
        [[0.0, 0.5, 2.0], [7.0, 2.5, 4.0], [14.0, 4.5, 6.0], [3.0, -2.0, 14.0]]
    );
}

#[test]
fn an_included_script_has_its_own_folder_and_its_own_messages() {
    let folder = Folder::new(
        "FRAMES:2\nINCLUDE:rig/a.kfs\nINCLUDE:rig/b.kfs\nFOR:i=0..1:INCLUDE:bead.kfs",
        "B Bead[1] D",
    );
    folder
        .write("rig/a.kfs", "FRAMES:9\nINCLUDE:b.kfs\nDATA:D:d.csv:value=1")
        .write("rig/d.csv", "5")
        .write("bead.kfs", "EXPR:Bead[i]:i + Size");
    for (_, saved) in as_saved("// é\nCONST:Size:3\nEXPR:B:Size\n") {
        folder.write("rig/b.kfs", saved).kf("Script.kfs").clean().says("2 frames");
        assert!(folder.read("out/scene_0002.pov").ends_with(" 3 4 5"));
    }
    folder
        .write("rig/b.kfs", "\nKEYS:B:1=oops")
        .kf("Script.kfs")
        .fails(&format!("rig{}b.kfs:2:10", std::path::MAIN_SEPARATOR));
    folder.write("rig/b.kfs", "INCLUDE:a.kfs").kf("Script.kfs").fails("include each other");
}

#[test]
fn mistakes_and_limits_get_their_messages() {
    let folder = Folder::new("", "#declare Taken = 1;");
    for (lines, message) in [
        ("CONST:A:B\nCONST:B:A", "depends on itself"),
        ("KEYS:K:1=1\nCONST:A:K * 2", "`K` is not a constant"),
        ("MARK:K:1\nKEYS:K:1=1", "defined twice"),
        ("KEYS:K:1=1:1=2:1=3", "three keys"),
        ("PATH:P:1:5:0:1\nPATH:P:4:9:0:1", "overlap"),
        ("FOR:i=9..0:EXPR:A[i]:1", "counts down"),
        ("FOR:i=0..1:EXPR:A:1", "give the name an index"),
        ("FOR:i=0..1:EXPR:A[i-1]:1", "indices start at 0"),
        ("FOR:i=0..1:EXPR:A[i/2]:1", "whole number"),
        ("EXPR:A[0]:1\nEXPR:B:A[frame]", "`frame` is not a constant"),
        ("EXPR:Taken[0]:1\nEXPR:Taken[0][0]:1", "number of indices"),
        ("FOR:i=0..999999999:EXPR:A[i]:1", "too many statements"),
        ("FOR:i=0..999:FOR:j=0..999:FOR:k=0..999:MARK:m:1", "too many statements"),
        ("INCLUDE:gone.kfs", "cannot find `gone.kfs`"),
        ("SOUND:music.wav", "`SOUND` is not a keyword"),
    ] {
        folder
            .script(&format!("FRAMES:9\n{lines}"))
            .kf("check Script.kfs --deny-warnings")
            .fails(message);
    }
    folder.script("FRAMES:9\nNOTE: words\nC:\\films\nHTTP://a").kf("check Script.kfs").clean();
}
