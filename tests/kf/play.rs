//! PLAY.

use glam::DVec3;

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

/// The furthest that a foot strays within one spell in which its witness is near its lowest.
fn slide(animation: &Loaded, feet: [[&str; 2]; 2], margin: f64) -> f64 {
    let of_foot = |[foot, witness]: [&str; 2]| {
        let frames: Vec<(DVec3, f64)> = (1..=animation.0.frame_count())
            .map(|frame| (animation.point(foot, frame), animation.point(witness, frame).y))
            .collect();
        let mut heights: Vec<f64> = frames.iter().map(|(_, height)| *height).collect();
        heights.sort_by(f64::total_cmp);
        let spells = frames.split(|(_, height)| *height > heights[heights.len() / 10] + margin);
        spells
            .flat_map(|spell| {
                spell.iter().map(|(point, _)| (*point - spell[0].0).with_y(0.0).length())
            })
            .fold(0.0, f64::max)
    };
    of_foot(feet[0]).max(of_foot(feet[1]))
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
    let slide = slide(&animation, [["M.LeftFoot.head"; 2], ["M.RightFoot.head"; 2]], 0.002) / 1.8;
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

#[test]
fn any_kind_of_figure_takes_a_clip_from_another_skeleton() {
    let [jacks, scout_file] = ["mocap/jacks.bvh", "scout/scout.gltf"]
        .map(|file| in_repository("examples").join(file).display().to_string().replace('\\', "/"));
    let own: String = ["L", "R"].iter().zip([1, -1]).map(|(side, x)| format!(
        "BONE:Arm{side}:parent=Chest:from=<{x}*0.2,1.4,0>:to=<{x}*0.4,1.2,0>\nBONE:Forearm{side}:parent=Arm{side}:from=<{x}*0.4,1.2,0>:to=<{x}*0.6,1,0>\nBONE:Hand{side}:parent=Forearm{side}
BONE:Thigh{side}:parent=Own:head=<{x}*0.1,0,0>:axis=-y:length=0.45\nBONE:Shin{side}:parent=Thigh{side}:length=0.45\nBONE:Foot{side}:parent=Shin{side}\n")).collect();
    let animation = scout(&format!("MOTION:S:{jacks}\nPLAY:M:{jacks}\nBONE:Own:head=y\nBONE:Chest:parent=Own:head=y*0.3\n{own}PLAY:Own:{jacks}
MOTION:T:{jacks}\nPLAY:T:{scout_file}:clip=Wave:at=1"));
    for frame in [1, 7, 13] {
        for (source, copies) in
            [("S.LeftArm", ["M.LeftArm", "ArmL"]), ("S.RightUpLeg", ["M.RightUpLeg", "ThighR"])]
        {
            copies.iter().for_each(|copy| {
                assert_near(
                    animation.direction(copy, frame),
                    animation.direction(source, frame),
                    1e-6,
                )
            });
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
    let (recording, own) = (
        format!("MOTION:S:{walk}:height=1.8:from=2"),
        ["S.LeftToeBase.head", "S.RightToeBase.head"],
    );
    let source = slide(&load(&recording), own.map(|toe| [toe; 2]), 0.01);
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
            let extra = (slide(&animation, [0, 1].map(|side| [toes[side], own[side]]), 0.01)
                - source)
                / 1.8;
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
    let path = |name: &str| shared(name).display().to_string();
    for recording in ["motion/v2_labanotation.csv", "motion/v1_precog.csv"].map(path) {
        let animation = load(&format!(
            "FRAMES:60\nMOTION:S:{recording}\nMODEL:M:{}\nPLAY:M:{recording}",
            path("models/cesium_man.gltf")
        ));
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
    let slide = slide(&animation, [["M.foot_l.head"; 2], ["M.foot_r.head"; 2]], 0.006) / 1.8;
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

#[test]
fn a_retargeted_figure_is_placed_by_its_parent_or_by_its_clip() {
    let jacks = in_repository("examples/mocap/jacks.bvh").display().to_string();
    let knee = |placing: &str| {
        let rig = "BONE:Stage\nBONE:Pelvis:parent=Stage:head=y\nBONE:Thigh:parent=Pelvis:axis=-y:length=0.5\nRETARGET:C:Pelvis=Hips:Thigh=LeftUpLeg";
        load(&format!("MOTION:C:{jacks}\n{rig}\n{placing}")).point("Thigh.tail", 9)
    };
    let plain = knee("");
    for owner in ["Stage", "C"] {
        assert_near(
            knee(&format!("KEYS:{owner}.translate:1=<3,0,4>")),
            plain + DVec3::new(3.0, 0.0, 4.0),
            1e-9,
        );
        assert_near(
            knee(&format!("KEYS:{owner}.rotate:1=<0,90,0>")),
            [plain.z, plain.y, -plain.x],
            1e-9,
        );
    }
}

#[test]
fn a_loop_that_a_play_cannot_keep_draws_a_warning() {
    let script =
        |cycle: &str| format!("FRAMES:9\nMOTION:A:a.bvh\nLOOP:A:{cycle}\nPLAY:A:a.bvh:at=5");
    let folder = Folder::new(&script("pingpong"), "A.figure");
    folder.write("a.bvh", crate::bvh::SWING).kf("check Script.kfs").ok().says("travels on");
    folder.script(&script("offset")).kf("check Script.kfs").clean();
}
