//! PLAY.

use glam::DVec3;

use crate::kinect;
use crate::support::{Folder, Loaded, assert_near, in_repository, load, shared, turn_between};

fn scout(lines: &str) -> Loaded {
    load(&format!(
        "MODEL:M:{}:height=1.8\n{lines}",
        in_repository("examples/scout/scout.gltf").display()
    ))
}

/// The longest step that a point takes from one frame to the next.
fn longest_step(animation: &Loaded, name: &str) -> f64 {
    (1..animation.0.frame_count())
        .map(|frame| animation.point(name, frame).distance(animation.point(name, frame + 1)))
        .fold(0.0, f64::max)
}

/// The furthest that `foot` strays along the ground while it is planted. It counts as planted while
/// `witness` is within `margin` of its usual lowest height.
fn slide(animation: &Loaded, foot: &str, witness: &str, margin: f64) -> f64 {
    let frames = 1..=animation.0.frame_count();
    let mut heights: Vec<f64> =
        frames.clone().map(|frame| animation.point(witness, frame).y).collect();
    heights.sort_by(f64::total_cmp);
    let ceiling = heights[heights.len() / 10] + margin;

    let mut furthest: f64 = 0.0;
    let mut planted_at = None;
    for frame in frames {
        if animation.point(witness, frame).y > ceiling {
            planted_at = None;
            continue;
        }
        let point = animation.point(foot, frame).with_y(0.0);
        furthest = furthest.max(point.distance(*planted_at.get_or_insert(point)));
    }
    furthest
}

/// The worse slide of two feet, each of which is its own witness.
fn worse_slide(animation: &Loaded, [left, right]: [&str; 2], margin: f64) -> f64 {
    slide(animation, left, left, margin).max(slide(animation, right, right, margin))
}

#[test]
fn clips_follow_each_other_and_set_the_length() {
    let chain = scout("PLAY:M:Walk:loop\nPLAY:M:Wave:speed=2\nPLAY:M:1:to=0.5s");
    assert_eq!(chain.0.frame_count(), 1 + 24 + 24 + 12);
    let alone = scout("FRAMES:99\nPLAY:M:Wave");
    assert!(
        turn_between(
            chain.quat("M.RightArm.local", 25 + 10),
            alone.quat("M.RightArm.local", 1 + 20)
        ) < 1e-6
    );
    assert_eq!(alone.point("M.RightHand.head", 49), alone.point("M.RightHand.head", 99));
}

#[test]
fn a_figure_idles_at_its_paths_start_walks_it_and_stays_at_its_end() {
    let animation = scout(
        "PATH:R:1:end:<-4,0,2>:<0,0,0>:<3,0,3>\nPLAY:M:Idle:loop\nPLAY:M:Walk:at=1s:blend=0.3s:loop:along=R\nPLAY:M:Wave:blend=0.4s",
    );
    let end = animation.0.frame_count();
    assert_near(animation.point("M.Hips.head", 1).with_y(0.0), [-4.0, 0.0, 2.0], 0.35);
    assert_near(animation.point("M.Hips.head", end).with_y(0.0), [3.0, 0.0, 3.0], 0.35);
    let facing = animation.quat("M.Hips.world", end) * DVec3::NEG_Z;
    assert!(facing.angle_between(DVec3::new(1.0, 0.0, 1.0)).to_degrees() < 10.0, "{facing}");
    assert!(longest_step(&animation, "M.Hips.head") < 0.08);
    let slide = worse_slide(&animation, ["M.LeftFoot.head", "M.RightFoot.head"], 0.002) / 1.8;
    println!("the scout's planted foot slides by {slide:.4} of its height");
    assert!(slide < 0.02 && !animation.warns("never uses"));
}

#[test]
fn a_clip_for_one_arm_leaves_the_walk_alone_and_lets_go() {
    let [plain, waving] = ["", "PLAY:M:Wave:at=1s:blend=6:only=RightArm"]
        .map(|more| scout(&format!("FRAMES:99\nPLAY:M:Walk:loop\n{more}")));
    assert_eq!(plain.point("M.LeftFoot.head", 50), waving.point("M.LeftFoot.head", 50));
    assert!(waving.point("M.RightHand.head", 50).y > plain.point("M.RightHand.head", 50).y + 0.5);
    assert_eq!(plain.point("M.RightHand.head", 90), waving.point("M.RightHand.head", 90));
}

#[test]
fn a_loops_seam_is_blended() {
    let [whole, cut] = ["", ":to=0.7s"].map(|cut| {
        longest_step(
            &scout(&format!("FPS:120\nFRAMES:3s\nPLAY:M:Walk:loop{cut}")),
            "M.LeftFoot.head",
        )
    });
    assert!(cut < 2.5 * whole, "{cut} against {whole}");
}

/// The BONE lines of a person in an A pose, whose root is `Own`.
fn person_of_bones() -> String {
    let mut lines = "BONE:Own:head=y\nBONE:Chest:parent=Own:head=y*0.3\n".to_owned();
    for (side, x) in [("L", 1), ("R", -1)] {
        lines += &format!(
            "BONE:Arm{side}:parent=Chest:from=<{x}*0.2,1.4,0>:to=<{x}*0.4,1.2,0>
BONE:Forearm{side}:parent=Arm{side}:from=<{x}*0.4,1.2,0>:to=<{x}*0.6,1,0>
BONE:Hand{side}:parent=Forearm{side}
BONE:Thigh{side}:parent=Own:head=<{x}*0.1,0,0>:axis=-y:length=0.45
BONE:Shin{side}:parent=Thigh{side}:length=0.45
BONE:Foot{side}:parent=Shin{side}
"
        );
    }
    lines
}

#[test]
fn any_kind_of_figure_takes_a_clip_from_another_skeleton() {
    let [jacks, scout_file] = ["mocap/jacks.bvh", "scout/scout.gltf"]
        .map(|file| in_repository("examples").join(file).display().to_string().replace('\\', "/"));
    let person = person_of_bones();
    let animation = scout(&format!(
        "MOTION:S:{jacks}\nPLAY:M:{jacks}\n{person}PLAY:Own:{jacks}
MOTION:T:{jacks}\nPLAY:T:{scout_file}:clip=Wave:at=1"
    ));
    for frame in [1, 7, 13] {
        for (source, copy) in [
            ("S.LeftArm", "M.LeftArm"),
            ("S.LeftArm", "ArmL"),
            ("S.RightUpLeg", "M.RightUpLeg"),
            ("S.RightUpLeg", "ThighR"),
        ] {
            assert_near(animation.direction(copy, frame), animation.direction(source, frame), 1e-6);
        }
    }
    assert_near(
        animation.direction("T.RightArm", 20),
        scout("PLAY:M:Wave").direction("M.RightArm", 20),
        1e-6,
    );

    let folder = Folder::new(&format!("BONE:Stick:length=1\nPLAY:Stick:{jacks}"), "");
    folder.kf("values Script.kfs").fails("RETARGET:Stick:MyJoint=Joint");
    let stick = folder
        .script(&format!("BONE:Stick:length=1\nPLAY:Stick:{jacks}\nRETARGET:Stick:Stick=LeftArm"))
        .load();
    assert_near(stick.direction("Stick", 7), animation.direction("S.LeftArm", 7), 1e-6);
    folder
        .kf(&format!("inspect {jacks} --onto {scout_file}"))
        .clean()
        .says("RETARGET:Hero:LeftLeg=LeftLeg");
}

#[test]
#[ignore = "needs the shared models"]
fn a_real_walk_keeps_its_feet_on_real_characters() {
    let walk = shared("motion/cmu_walk.bvh").display().to_string();
    let recording = format!("MOTION:S:{walk}:height=1.8:from=2");
    let source_toes = ["S.LeftToeBase.head", "S.RightToeBase.head"];
    let source = worse_slide(&load(&recording), source_toes, 0.01);
    for (model, toes) in [
        ("mannequiny", ["M.ball_l.head", "M.ball_r.head"]),
        ("knight", ["M.toes_l.head", "M.toes_r.head"]),
    ] {
        let script = format!(
            "{recording}\nMODEL:M:{}:height=1.8\nPATH:R:1:9:<-4,0,2>:<0,0,0>:<3,0,3>",
            shared(&format!("models/{model}.glb")).display()
        );
        for (case, more) in [
            ("as it is", String::new()),
            ("on a curve", ":loop:along=R\nFRAMES:6s".into()),
            ("through a blend", format!(":to=2s\nPLAY:@:{walk}:from=1s:at=1.6s:blend=0.3s")),
        ] {
            // The recording's own figure plays the same clips, to say when a foot is planted.
            let plays = ["M", "S"]
                .map(|figure| format!("PLAY:@:{walk}:at=1:from=2{more}").replace('@', figure));
            let animation = load(&format!("{script}\n{}", plays.join("\n")));
            let left = slide(&animation, toes[0], source_toes[0], 0.01);
            let right = slide(&animation, toes[1], source_toes[1], 0.01);
            let extra = (left.max(right) - source) / 1.8;
            println!(
                "{model}, {case}: a planted toe slides {extra:+.4} of the height more than the source's {:.4}",
                source / 1.8
            );
            assert!(extra < 0.02, "{model}, {case}");
        }
    }
}

#[test]
#[ignore = "needs the shared models"]
fn limbs_are_found_in_kinect_files_and_in_a_model_with_no_names() {
    let model = shared("models/cesium_man.gltf").display().to_string();
    for name in ["motion/v2_labanotation.csv", "motion/v1_precog.csv"] {
        let recording = shared(name).display().to_string();
        let animation =
            load(&format!("FRAMES:60\nMOTION:S:{recording}\nMODEL:M:{model}\nPLAY:M:{recording}"));
        for (own, source) in
            [("M.Node7", "S.KneeLeft"), ("M.Node4", "S.AnkleRight"), ("M.Node17", "S.WristLeft")]
        {
            assert_near(animation.direction(own, 50), animation.direction(source, 50), 1e-6);
        }
    }
}

#[test]
#[ignore = "needs the shared models"]
fn a_real_walk_on_the_spot_keeps_pace_with_its_planted_foot() {
    let knight = shared("models/knight.glb").display().to_string();
    let animation = load(&format!(
        "MODEL:M:{knight}:height=1.8\nPATH:R:1:9:<-4,0,2>:<0,0,0>:<3,0,3>\nPLAY:M:Walking_A:loop:along=R"
    ));
    let slide = worse_slide(&animation, ["M.foot_l.head", "M.foot_r.head"], 0.006) / 1.8;
    println!("the knight's planted ankle slides by {slide:.4} of his height");
    // In the clip itself, two planted feet move at different speeds, so some slide must remain.
    assert!(slide < 0.025);
}

#[test]
fn a_bone_between_two_points_carries_a_part_modelled_there() {
    let script = "FRAMES:2\nBONE:A:rotate=<0,90,0>:scale=2\nBONE:B:parent=A:from=<1,2,3>:to=<1,5,7>\nKEYS:A.translate:1=0*x:2=y";
    let animation = Folder::new(script, "B.deform").load();
    assert_near(animation.point("B.head", 1), [1.0, 2.0, 3.0], 1e-12);
    assert_near(animation.point("B.tail", 2), [1.0, 6.0, 7.0], 1e-12);
    assert_eq!(animation.frame(2), "rotate <0,0,0> translate <0,1,0>");
}

/// Where a retargeted rig's knee is, when these lines place the rig or its recording.
fn retargeted_knee(placing: &str) -> DVec3 {
    let jacks = in_repository("examples/mocap/jacks.bvh").display().to_string();
    let rig = "BONE:Stage\nBONE:Pelvis:parent=Stage:head=y
BONE:Thigh:parent=Pelvis:axis=-y:length=0.5\nRETARGET:C:Pelvis=Hips:Thigh=LeftUpLeg";
    load(&format!("MOTION:C:{jacks}\n{rig}\n{placing}")).point("Thigh.tail", 9)
}

#[test]
fn a_retargeted_figure_is_placed_by_its_parent_or_by_its_clip() {
    let plain = retargeted_knee("");
    for owner in ["Stage", "C"] {
        assert_near(
            retargeted_knee(&format!("KEYS:{owner}.translate:1=<3,0,4>")),
            plain + DVec3::new(3.0, 0.0, 4.0),
            1e-9,
        );
        assert_near(
            retargeted_knee(&format!("KEYS:{owner}.rotate:1=<0,90,0>")),
            [plain.z, plain.y, -plain.x],
            1e-9,
        );
    }
}

#[test]
fn a_loop_that_a_play_cannot_keep_draws_a_warning() {
    let script = "FRAMES:9\nMOTION:A:a.bvh\nLOOP:A:pingpong\nPLAY:A:a.bvh:at=5";
    let folder = Folder::new(script, "A.figure");
    folder.write("a.bvh", crate::bvh::SWING).kf("check Script.kfs").ok().says("travels on");
    folder.script(&script.replace("pingpong", "offset")).kf("check Script.kfs").clean();
}

/// A folder in which the scout, `M`, has these further lines, and `jacks.bvh` to play.
fn scout_folder(lines: &str) -> Folder {
    let folder = Folder::new(&format!("MODEL:M:scout.gltf:height=1.8\n{lines}"), "M.figure");
    for (name, example) in [("scout.gltf", "scout/scout.gltf"), ("jacks.bvh", "mocap/jacks.bvh")] {
        folder.write(name, std::fs::read(in_repository("examples").join(example)).unwrap());
    }
    folder
}

/// Plays a recording on the scout, and as the MOTION `S`, with the same options for both.
fn played_and_recorded(recording: &str, options: &str) -> Loaded {
    let folder =
        scout_folder(&format!("FPS:30\nMOTION:S:take.txt{options}\nPLAY:M:take.txt{options}"));
    folder.write("take.txt", recording).load()
}

#[test]
fn a_kinect_clip_is_read_with_the_options_that_motion_takes() {
    let bending = kinect::plain(&kinect::rows(20));
    let unchanged = played_and_recorded(&bending, "").direction("M.LeftForeArm", 2);
    for options in [":smooth", ":smoothing=0.9:jitter=1:deviation=1", ":fps=15", ":axes=raw:fps=60"]
    {
        let animation = played_and_recorded(&bending, options);
        let forearm = animation.direction("M.LeftForeArm", 2);
        assert_near(forearm, animation.direction("S.WristLeft", 2), 1e-6);
        assert!(forearm.distance(unchanged) > 0.01, "{options} changes nothing");
    }
}

#[test]
fn two_lines_can_play_two_bodies_of_one_file() {
    let rows = [0.0, 90.0, 0.0, 90.0].map(|elbow_bend| kinect::standing(20, elbow_bend));
    let recording = format!("BodyID,{}", kinect::header(20, "@_x,@_y,@_z,"))
        + &kinect::table(&rows, |row| ["7,", "8,"][row % 2].to_owned(), "X,Y,Z,");
    let folder = scout_folder("MODEL:N:scout.gltf\nPLAY:M:two.csv:body=1\nPLAY:N:two.csv:body=2");
    let animation = folder.write("two.csv", recording).load();
    assert_near(animation.direction("M.LeftForeArm", 1), DVec3::NEG_Y, 1e-6);
    assert_near(animation.direction("N.LeftForeArm", 1), DVec3::NEG_Z, 1e-6);
}

/// The fixture's three rows, played on a stick that follows its hips, which travel 4 along z.
fn swinging_stick(options: &str) -> Loaded {
    let script =
        format!("FPS:10\nBONE:Stick\nPLAY:Stick:swing.bvh{options}\nRETARGET:Stick:Stick=Hips");
    Folder::new(&script, "Stick.head").write("swing.bvh", crate::bvh::SWING).load()
}

#[test]
fn a_bvh_clip_takes_its_size_axes_and_rate_from_its_options() {
    for (options, frames, last_position) in [
        ("", 5, [0.0, 11.0, -4.0]),
        (":scale=2", 5, [0.0, 22.0, -8.0]),
        (":height=6", 5, [0.0, 5.5, -2.0]),
        (":axes=raw", 5, [0.0, 11.0, 4.0]),
        (":up=z", 5, [0.0, 4.0, 11.0]),
        (":fps=2.5", 9, [0.0, 11.0, -4.0]),
        (":fps=2.5:to=2", 5, [0.0, 10.0, -2.0]),
        (":start=3", 7, [0.0, 11.0, -4.0]),
    ] {
        let animation = swinging_stick(options);
        assert_eq!(animation.0.frame_count(), frames, "{options}");
        assert_near(animation.point("Stick.head", frames), last_position, 1e-9);
    }
    assert!(swinging_stick(":smooth").warns("apply only to Kinect recordings"));
}

#[test]
fn a_clips_size_changes_nothing_on_a_person() {
    let plain = scout_folder("PLAY:M:jacks.bvh").load();
    let sized = scout_folder("PLAY:M:jacks.bvh:height=30").load();
    assert_near(sized.point("M.LeftHand.head", 7), plain.point("M.LeftHand.head", 7), 1e-9);
}

#[test]
fn a_gltf_file_with_raw_axes_matches_a_model_with_raw_axes() {
    let script = "MODEL:A:scout.gltf:axes=raw\nMODEL:B:scout.gltf:axes=raw
PLAY:A:Wave\nPLAY:B:scout.gltf:clip=Wave:axes=raw";
    let animation = scout_folder(script).load();
    assert_near(
        animation.direction("B.RightForeArm", 20),
        animation.direction("A.RightForeArm", 20),
        1e-6,
    );
}

#[test]
fn an_option_that_does_not_suit_the_clip_is_an_error() {
    for (line, message) in [
        ("PLAY:M:Walk:smooth", "`smooth` does not apply to a glTF clip"),
        ("PLAY:M:Walk:axes=raw", "give `axes` on the MODEL line"),
        ("PLAY:M:scout.gltf:clip=Walk:fps=10", "`speed` changes its pace"),
        ("PLAY:M:scout.gltf:clip=Walk:axes=raw:height=2", "`height` does not apply"),
        ("PLAY:M:Walk:clip=Wave", "`clip` chooses within a glTF file"),
        ("PLAY:M:jacks.bvh:clip=Wave", "`clip` chooses within a glTF file"),
    ] {
        scout_folder(line).kf("check Script.kfs").fails(message);
    }
}

#[test]
fn a_recording_plays_whatever_its_name_but_the_figures_own_clip_comes_first() {
    let jacks = scout_folder("PLAY:M:jacks.bvh").load().point("M.LeftHand.head", 7);
    let wave = scout_folder("PLAY:M:Wave").load().point("M.LeftHand.head", 7);
    for (name, expected) in [("take.mocap", jacks), ("take", jacks), ("Wave", wave)] {
        let folder = scout_folder(&format!("PLAY:M:{name}"));
        folder.write(name, folder.bytes("jacks.bvh"));
        assert_eq!(folder.load().point("M.LeftHand.head", 7), expected, "{name}");
    }
}

/// A script that has a figure called `Hero`, and this further line.
fn with_line(line: &str) -> Loaded {
    scout_folder(&format!("FRAMES:2\nBONE:Hero\n{line}")).load()
}

#[test]
fn a_spaced_line_with_no_figure_draws_a_warning_unless_it_reads_as_a_note() {
    assert!(with_line("PLAY: Heor: Walk").warns("did you mean `Hero`?"));
    assert!(with_line("PLAY: Villain: Walk: loop").warns("there is no figure `Villain`"));
    assert!(with_line("PLAY: Villain: jacks.bvh").warns("there is no figure `Villain`"));
    assert!(!with_line("PLAY: Hamlet: the second act").warns("Hamlet"));
}
