//! Any clip on any person: odd rest poses, fixed roots, VRM's tables and Rigify's names.

use std::fmt::Write;

use glam::{DQuat, DVec3, EulerRot};
use serde_json::{Value as Json, json};

use crate::models::Gltf;
use crate::support::{Folder, Loaded, assert_near};

struct Joint {
    name: String,
    parent: Option<usize>,
    /// Where it is when the person stands, facing +z in right-handed axes.
    position: DVec3,
}

/// A person with hips at a height of 1. Each joint's first child continues its bone.
fn person() -> Vec<Joint> {
    let mut joints = Vec::new();
    add_chain(
        &mut joints,
        None,
        "",
        1.0,
        &[("Hips", [0., 1., 0.]), ("Spine", [0., 1.3, 0.]), ("Head", [0., 1.6, 0.])],
    );
    for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
        let arm = [("Arm", [0.2, 1.4, 0.]), ("ForeArm", [0.5, 1.4, 0.]), ("Hand", [0.8, 1.4, 0.])];
        let leg = [
            ("UpLeg", [0.1, 1., 0.]),
            ("Leg", [0.1, 0.55, 0.]),
            ("Foot", [0.1, 0.1, 0.]),
            ("Toe", [0.1, 0., 0.15]),
        ];
        add_chain(&mut joints, Some(1), side, x, &arm);
        add_chain(&mut joints, Some(0), side, x, &leg);
    }
    joints
}

fn add_chain(
    joints: &mut Vec<Joint>,
    mut parent: Option<usize>,
    side: &str,
    sign: f64,
    chain: &[(&str, [f64; 3])],
) {
    for &(name, [x, y, z]) in chain {
        joints.push(Joint {
            name: format!("{side}{name}"),
            parent,
            position: DVec3::new(sign * x, y, z),
        });
        parent = Some(joints.len() - 1);
    }
}

fn children(joints: &[Joint], parent: usize) -> Vec<usize> {
    (0..joints.len()).filter(|&child| joints[child].parent == Some(parent)).collect()
}

/// A model with a node for each joint, and no mesh.
fn model_of(joints: &[Joint]) -> Gltf {
    let mut file = Gltf::square();
    let nodes = joints.iter().enumerate().map(|(index, joint)| {
        let offset = joint.position - joint.parent.map_or(DVec3::ZERO, |parent| joints[parent].position);
        json!({ "name": joint.name, "translation": offset.to_array(), "children": children(joints, index) })
    });
    file.0["nodes"] = nodes.collect();
    file
}

/// Gives a model one clip, which holds one property of a node for a second.
fn with_clip(mut file: Gltf, node: usize, path: &str, value: &[f32]) -> Gltf {
    let input = file.floats("SCALAR", &[0., 1.]);
    let output = file.floats(&format!("VEC{}", value.len()), &value.repeat(2));
    let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
    file.0["animations"] =
        json!([{ "channels": [channel], "samplers": [{ "input": input, "output": output }] }]);
    file
}

/// A recording whose bones all rest along x. The person stands 5 from a root that stays at the
/// origin, and is then turned about the hips by `tilt`.
fn recording_along_x(tilt: DQuat) -> String {
    let joints = person();
    let mut hierarchy = "HIERARCHY\nROOT Root\n{\nOFFSET 0 0 0\nCHANNELS 0\n".to_owned();
    let mut row = String::new();
    write_joint(&joints, 0, tilt.conjugate(), &mut hierarchy, &mut row);
    format!("{hierarchy}}}\nMOTION\nFrames: 2\nFrame Time: 1\n{row}\n{row}\n")
}

fn write_joint(
    joints: &[Joint],
    index: usize,
    parent_turn: DQuat,
    hierarchy: &mut String,
    row: &mut String,
) {
    let joint = &joints[index];
    let below = children(joints, index);
    let bone = below.first().map(|&child| (joints[child].position - joint.position).normalize());
    let turn = bone.map_or(parent_turn, |bone| DQuat::from_rotation_arc(DVec3::X, bone));
    let offset = match joint.parent {
        Some(parent) => parent_turn.conjugate() * (joint.position - joints[parent].position),
        None => DVec3::new(0.0, 1.0, 5.0),
    };

    let channels = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation";
    writeln!(hierarchy, "JOINT {}\n{{\nOFFSET 0 0 0\n{channels}", joint.name).unwrap();
    let angles =
        DVec3::from((parent_turn.conjugate() * turn).to_euler(EulerRot::ZXY)).map(f64::to_degrees);
    for number in offset.to_array().into_iter().chain(angles.to_array()) {
        write!(row, "{number:.9} ").unwrap();
    }
    for child in below {
        write_joint(joints, child, turn, hierarchy, row);
    }
    hierarchy.push_str("}\n");
}

fn play(figure: &Gltf, clip_file: &str, clip: String) -> Loaded {
    let folder = figure.in_scene(&format!("PLAY:M:{clip_file}"), "");
    folder.write(clip_file.split(':').next().unwrap(), clip);
    folder.load()
}

fn between(animation: &Loaded, from: &str, to: &str) -> DVec3 {
    animation.point(&format!("M.{to}.head"), 1) - animation.point(&format!("M.{from}.head"), 1)
}

#[test]
fn a_recording_with_a_fixed_root_and_bones_along_x_stands_with_flat_feet() {
    let animation = play(&model_of(&person()), "c.bvh", recording_along_x(DQuat::IDENTITY));
    assert_near(animation.point("M.Head.head", 1), [0.0, 1.6, -5.0], 1e-3);
    assert_near(between(&animation, "LeftFoot", "LeftToe"), [0.0, -0.1, -0.15], 1e-3);
    assert_near(between(&animation, "Hips", "LeftHand"), [0.8, 0.4, 0.0], 1e-3);
    assert!(animation.0.warnings().is_empty());
}

#[test]
fn the_height_of_a_recording_leaves_out_the_way_to_its_root() {
    let folder = Folder::new("MOTION:M:c.bvh:height=3.2", "");
    folder.write("c.bvh", recording_along_x(DQuat::IDENTITY));
    assert_near(between(&folder.load(), "Hips", "Head"), [0.0, 1.2, 0.0], 1e-3);
}

#[test]
fn a_recording_that_never_stands_up_draws_a_warning_until_up_is_given() {
    let lying = recording_along_x(DQuat::from_rotation_z(1.5));
    let figure = model_of(&person());
    assert!(play(&figure, "c.bvh", lying.clone()).warns("never stands upright"));
    assert!(!play(&figure, "c.bvh:up=y", lying).warns("never stands upright"));
}

#[test]
fn a_figure_whose_sides_are_misnamed_draws_a_warning() {
    let mut mirrored = person();
    for joint in &mut mirrored {
        joint.position.x *= -1.0;
    }
    let animation = play(&model_of(&mirrored), "c.bvh", recording_along_x(DQuat::IDENTITY));
    assert!(animation.warns("faces the opposite way"));
}

#[test]
fn a_clip_that_hangs_above_its_floor_stays_there() {
    let hanging = with_clip(model_of(&person()), 0, "translation", &[0., 2., 0.]);
    let animation = play(&model_of(&person()), "c.gltf", hanging.0.to_string());
    assert_near(animation.point("M.Hips.head", 1), [0.0, 2.0, 0.0], 1e-6);
}

/// The VRM name of each of [`person`]'s joints.
fn roles() -> Vec<String> {
    let limbs = ["UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"];
    let mut roles = ["hips", "spine", "head"].map(String::from).to_vec();
    for side in ["left", "right"] {
        roles.extend(limbs.map(|part| format!("{side}{part}")));
    }
    roles
}

#[test]
fn a_vrma_plays_on_a_vrm_0_by_their_tables() {
    // VRM 0 faces -z. These toes are straight below the ankles, so only the table can tell that.
    let mut joints = person();
    for (index, joint) in joints.iter_mut().enumerate() {
        joint.name = format!("B{index}");
        joint.position *= DVec3::new(-1.0, 1.0, 0.0);
    }
    let mut figure = model_of(&joints);
    let table: Json =
        roles().iter().zip(0..).map(|(role, node)| json!({ "bone": role, "node": node })).collect();
    figure.0["extensions"] = json!({ "VRM": { "humanoid": { "humanBones": table } } });

    // The clip raises the left arm straight up.
    let mut clip = with_clip(model_of(&person()), 3, "rotation", &[0., 0., 1., 1.]);
    let table: Json =
        roles().into_iter().zip(0..).map(|(role, node)| (role, json!({ "node": node }))).collect();
    clip.0["extensions"] = json!({ "VRMC_vrm_animation": { "humanoid": { "humanBones": table } } });

    let animation = play(&figure, "c.vrma", clip.0.to_string());
    assert_near(animation.point("M.B5.head", 1), [0.2, 2.0, 0.0], 1e-6);
    assert_near(animation.point("M.heading", 1), [0.0, 0.0, -1.0], 1e-6);
}

#[test]
fn the_head_is_not_the_hair_above_it() {
    for (head, ears) in [("DEF-spine.006", 0), ("Kopf", 1)] {
        let mut joints = person();
        joints[2].name = head.into();
        add_chain(&mut joints, Some(2), "", 1.0, &[("Tuft", [0., 1.8, 0.1])]);
        add_chain(&mut joints, Some(2), "", 1.0, &[("Ohr", [0.1, 1.7, 0.])][..ears]);

        // The clip turns the head a quarter to the left.
        let clip = with_clip(model_of(&person()), 2, "rotation", &[0., 1., 0., 1.]);
        let animation = play(&model_of(&joints), "c.gltf", clip.0.to_string());
        assert_near(animation.point("M.Tuft.head", 1), [0.1, 1.8, 0.0], 1e-6);
    }
}

#[test]
fn a_foot_that_is_no_child_of_its_leg_follows_it() {
    let mut joints = person();
    joints[8].name = "ShinEnd".into();
    add_chain(&mut joints, Some(0), "Left", 1.0, &[("Foot", [0.1, 0.1, 0.05])]);

    // The clip kicks the left leg straight forward.
    let clip = with_clip(model_of(&person()), 6, "rotation", &[-1., 0., 0., 1.]);
    let animation = play(&model_of(&joints), "c.gltf", clip.0.to_string());
    assert_near(between(&animation, "Hips", "LeftFoot"), [0.1, 0.05, -0.9], 1e-6);
}
