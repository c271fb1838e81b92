//! RETARGET.

use glam::{DQuat, DVec3};

use crate::support::{Folder, Loaded, assert_near, in_repository, shared, turn_between};

const RIG: &str = "FRAMES:5\nFPS:10\nMOTION:M:clip.bvh\n";

fn retargeted(script: &str) -> Loaded {
    Folder::new(&format!("{RIG}{script}"), "").write("clip.bvh", crate::bvh::SWING).load()
}

/// The rotation of the bone `A`, as seen from the joint that it follows.
fn relative_turn(animation: &Loaded, frame: u32) -> DQuat {
    animation.quat("M.Arm.world", frame).inverse() * animation.quat("A.world", frame)
}

#[test]
fn a_bone_points_where_its_source_points_whatever_its_axis_and_rest() {
    for options in ["", "axis=-y", "axis=z:rotate=<20,-50,110>", "axis=-x:pivot=<1,2,3>"] {
        let animation = retargeted(&format!(
            "BONE:R:angle=33\nBONE:A:parent=R:length=7:{options}\nRETARGET:M:A=Arm"
        ));
        for frame in 1..=5 {
            assert_near(animation.direction("A", frame), animation.direction("M.Arm", frame), 1e-9);
            assert!(
                turn_between(relative_turn(&animation, frame), relative_turn(&animation, 1)) < 1e-6,
                "it should follow the twist"
            );
        }
    }
}

#[test]
fn the_roots_travel_is_scaled_by_size() {
    let half = "BONE:R:head=<0,5,0>:axis=-y:length=1\nBONE:A:parent=R:head=<0.5,1,0>:axis=x:length=1.5\nRETARGET:M:R=Hips\nRETARGET:M:A=Arm";
    assert_near(retargeted(half).point("R.head", 5), [0.0, 5.5, -2.0], 1e-9);
}

/// The degrees from x toward y at which the bone `A` points on frame 1. `script` goes on from the
/// middle of its BONE line.
fn angle(script: &str) -> f64 {
    let animation = retargeted(&format!("MOTION:N:clip.bvh:from=2\nBONE:A:length=1:{script}"));
    let direction = animation.direction("A", 1);
    direction.y.atan2(direction.x).to_degrees().rem_euclid(360.0)
}

#[test]
fn weights_cross_fade_then_limits_and_ik_apply() {
    for (script, expected) in [
        ("angle=90\nRETARGET:M:A=Arm:weight=0.25", 110.0),
        ("\nRETARGET:M:A=Arm\nRETARGET:N:A=Arm:weight=0.25", 175.0),
        ("\nRETARGET:M:A=Arm:weight=0.75\nRETARGET:N:A=Arm:weight=0.25", 175.0),
        ("limit.z=0..120\nRETARGET:M:A=Arm", 120.0),
        ("\nRETARGET:M:A=Arm\nIK:A:chain=1:target=y", 90.0),
    ] {
        assert!((angle(script) - expected).abs() < 1e-6, "{script}: {}", angle(script));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_dummy_follows_real_recordings_facing_the_right_way() {
    let example = std::fs::read_to_string(in_repository("examples/mocap/Script.kfs")).unwrap();
    let dummy: String = example
        .lines()
        .filter(|line| line.contains("BONE:"))
        .map(|line| format!("{line}\n"))
        .collect();
    for (file, joints) in [
        ("cmu_walk.bvh", "Hips Spine LeftArm LeftForeArm LeftUpLeg LeftLeg RightUpLeg RightArm"),
        (
            "v1_precog.csv",
            "HipCenter ShoulderCenter ElbowLeft WristLeft KneeLeft AnkleLeft KneeRight ElbowRight",
        ),
    ] {
        let pairs: Vec<_> = "Pelvis Spine ArmL ForeL ThighL ShinL ThighR ArmR"
            .split(' ')
            .zip(joints.split(' '))
            .collect();
        let mapping: String =
            pairs.iter().map(|(mine, joint)| format!(":{mine}={joint}")).collect();
        let recording = shared(&format!("motion/{file}"));
        let animation = Folder::new(
            &format!("MOTION:M:\"{}\"\n{dummy}RETARGET:M{mapping}", recording.display()),
            "",
        )
        .load();
        for frame in 1..=animation.0.frame_count() {
            for (mine, joint) in &pairs[1..] {
                assert_near(
                    animation.direction(mine, frame),
                    animation.direction(&format!("M.{joint}"), frame),
                    1e-9,
                );
            }
        }
        for bone in ["Pelvis.world", "Spine.world", "ThighL.world"] {
            let facing = animation.quat(bone, 5) * DVec3::NEG_Z;
            assert!(facing.z < -0.5, "{bone} in {file}");
        }
    }
}

#[test]
fn a_twist_limit_does_not_spoil_the_direction() {
    let recording = crate::bvh::SWING.replace("30 90 25", "20 40 60");
    let script = format!("{RIG}BONE:A:axis=y:length=1:limit.y=0..0\nRETARGET:M:A=Arm");
    let animation = Folder::new(&script, "").write("clip.bvh", recording).load();
    assert_near(animation.direction("A", 5), animation.direction("M.Arm", 5), 1e-6);
}

/// Some of the dummy's rotations in the mocap example, when its pelvis has these further options.
fn dummy_rotations(pelvis_options: &str) -> [DQuat; 3] {
    let example = in_repository("examples/mocap");
    let script = std::fs::read_to_string(example.join("Script.kfs")).unwrap();
    let folder = Folder::empty();
    folder
        .write("mocap.pov", "")
        .write("jacks.bvh", std::fs::read(example.join("jacks.bvh")).unwrap())
        .write(
            "Script.kfs",
            script.replace("BONE:Pelvis:", &format!("BONE:Pelvis{pelvis_options}:")),
        );
    let animation = folder.load();
    ["Pelvis", "ThighL", "ForeR"].map(|bone| animation.quat(&format!("{bone}.world"), 9))
}

#[test]
fn neither_figures_placement_at_rest_changes_the_result() {
    let expected = dummy_rotations("");
    for turn in [":rotate=<0,30,0>", ":rotate=<90,0,200>"] {
        for (found, expected) in dummy_rotations(turn).into_iter().zip(expected) {
            assert!(turn_between(found, expected) < 1e-6, "{turn}");
        }
    }
}
