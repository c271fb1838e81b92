//! IK and AIM.

use std::fmt::Write;

use glam::{DQuat, DVec3, EulerRot};

use crate::support::{Folder, Loaded, assert_near, load, random_vector, turn_between, vector};

const AXES: [&str; 3] = ["x", "y", "z"];

/// The least and the greatest of an angle, in degrees.
type Limit = [f64; 2];

/// The limit of an axis that a bone cannot turn about.
const LOCKED: Limit = [0.0; 2];

#[derive(Clone, Copy, PartialEq)]
enum Joint {
    Free,
    /// A hinge about the axis of this index.
    Hinge(usize, Limit),
    Ball([Limit; 3]),
}

impl Joint {
    /// The limits about x, y and z.
    fn limits(self) -> [Limit; 3] {
        match self {
            Self::Free => [[-180.0, 180.0]; 3],
            Self::Hinge(axis, limit) => {
                let mut limits = [LOCKED; 3];
                limits[axis] = limit;
                limits
            }
            Self::Ball(limits) => limits,
        }
    }

    /// The options that give a BONE line this joint.
    fn options(self) -> String {
        match self {
            Self::Free => String::new(),
            Self::Hinge(axis, limit) => {
                format!(":hinge={}{}", AXES[axis], limit_option(axis, limit))
            }
            Self::Ball(limits) => (0..3).map(|axis| limit_option(axis, limits[axis])).collect(),
        }
    }

    /// Whether a rotation in the parent's space is within the limits.
    fn allows(self, rotation: DQuat) -> bool {
        let radians = match self {
            Self::Hinge(..) => rotation.to_scaled_axis().to_array(),
            _ => rotation.to_euler(EulerRot::XYZEx).into(),
        };
        let mut angles = radians.into_iter().zip(self.limits());
        angles.all(|(angle, [min, max])| (min - 1e-6..=max + 1e-6).contains(&angle.to_degrees()))
    }
}

fn limit_option(axis: usize, [min, max]: Limit) -> String {
    format!(":limit.{}={min}..{max}", AXES[axis])
}

/// One bone of a chain, which lies along x.
#[derive(Clone, Copy)]
struct ChainBone {
    length: f64,
    joint: Joint,
}

/// The option that hangs the bone of this index from the one before, in a chain whose names start
/// with `prefix`.
fn parent_option(prefix: &str, index: usize) -> String {
    if index == 0 { String::new() } else { format!(":parent={prefix}{}", index - 1) }
}

/// The BONE lines of a chain whose bones are called B0, B1 and so on.
fn bone_lines(chain: &[ChainBone]) -> String {
    let mut lines = String::new();
    for (index, ChainBone { length, joint }) in chain.iter().enumerate() {
        let parent = parent_option("B", index);
        writeln!(lines, "BONE:B{index}:length={length}{parent}{}", joint.options()).unwrap();
    }
    lines
}

/// The greatest turn that a bone makes from one frame to the next, in degrees.
fn greatest_step(animation: &Loaded, bone: usize, last_frame: u32) -> f64 {
    let name = format!("B{bone}.world");
    let poses: Vec<DQuat> = (1..=last_frame).map(|frame| animation.quat(&name, frame)).collect();
    poses.windows(2).map(|pair| turn_between(pair[0], pair[1])).fold(0.0, f64::max)
}

fn range(random: &mut fastrand::Rng, widest: f64) -> Limit {
    [-widest * random.f64(), widest * random.f64()]
}

fn hinge(random: &mut fastrand::Rng) -> Joint {
    Joint::Hinge(random.usize(1..3), range(random, 150.0))
}

fn ball(random: &mut fastrand::Rng) -> Joint {
    Joint::Ball([120.0, 80.0, 120.0].map(|widest| range(random, widest)))
}

/// The position of a chain's tip in a random pose that is within its limits.
fn reachable_point(chain: &[ChainBone], random: &mut fastrand::Rng) -> DVec3 {
    let mut tip = DVec3::ZERO;
    for bone in chain.iter().rev() {
        let [x, y, z] =
            bone.joint.limits().map(|[min, max]| (min + (max - min) * random.f64()).to_radians());
        tip = DQuat::from_euler(EulerRot::XYZEx, x, y, z) * (tip + DVec3::X * bone.length);
    }
    tip
}

/// Gives a chain of these joints some reachable targets, and returns how many of them IK meets. It
/// must keep its limits on all of them.
fn targets_met(joints: &[Joint], targets: u32, random: &mut fastrand::Rng) -> u32 {
    let chain: Vec<ChainBone> =
        joints.iter().map(|&joint| ChainBone { length: 0.3 + 2.0 * random.f64(), joint }).collect();
    let last = chain.len() - 1;
    let mut script =
        format!("FRAMES:1\nIK:B{last}:target=Goal:chain={}\n{}", chain.len(), bone_lines(&chain));
    for frame in 1..=targets {
        writeln!(script, "KEYS:Goal:{frame}={}", vector(reachable_point(&chain, random))).unwrap();
    }

    let animation = load(&script);
    let length: f64 = chain.iter().map(|bone| bone.length).sum();
    let mut met = 0;
    for frame in 1..=targets {
        for (bone, joint) in joints.iter().enumerate() {
            let rotation = animation.quat(&format!("B{bone}.local"), frame);
            assert!(joint.allows(rotation), "bone {bone} at frame {frame} in\n{script}");
        }
        let tip = animation.point(&format!("B{last}.tail"), frame);
        if tip.distance(animation.point("Goal", frame)) <= 1e-6 * length {
            met += 1;
        }
    }
    met
}

#[test]
fn two_free_bones_or_a_ball_and_a_hinge_always_reach() {
    let random = &mut fastrand::Rng::with_seed(5);
    for _ in 0..40 {
        for joints in
            [[Joint::Free; 2], [Joint::Free, hinge(random)], [ball(random), hinge(random)]]
        {
            assert_eq!(targets_met(&joints, 25, random), 25);
        }
    }
}

/// The size of a seeded sample. It is a tenth of `full`, unless `KF_FULL_SAMPLES` is set.
fn sample_size(full: u32) -> u32 {
    if std::env::var_os("KF_FULL_SAMPLES").is_some() { full } else { full / 10 }
}

#[test]
fn limited_chains_reach_at_least_99_percent_of_reachable_targets() {
    let random = &mut fastrand::Rng::with_seed(6);
    let chains = sample_size(50);
    let targets = 20 * chains;
    for length in 2..=8 {
        let mut met = 0;
        for _ in 0..chains {
            let joints: Vec<Joint> = (0..length)
                .map(|_| if random.bool() { hinge(random) } else { ball(random) })
                .collect();
            met += targets_met(&joints, 20, random);
        }
        println!("{length} bones: {met} of {targets}");
        assert!(100 * met >= 99 * targets);
    }
}

fn arm(root: &str, elbow: &str, ik: &str) -> Loaded {
    load(&format!("FRAMES:1\nBONE:A:length=3:{root}\nBONE:B:parent=A:length=4:{elbow}\nIK:B:{ik}"))
}

#[test]
fn the_elbow_goes_to_the_pole_with_its_hinge_square_to_the_bend() {
    let random = &mut fastrand::Rng::with_seed(7);
    for elbow in ["", "hinge=y", "hinge=z:limit.z=-150..0", "hinge=z:angle=40"] {
        let pole = random_vector(random, 5.0);
        let animation = arm("", elbow, &format!("target=<0,5,0>:pole={}", vector(pole)));
        let outward = (pole * DVec3::new(1.0, 0.0, 1.0)).normalize();
        assert_near(animation.point("B.head", 1), outward * 2.4 + DVec3::Y * 1.8, 1e-9);
        let hinge =
            animation.quat("B.world", 1) * if elbow == "hinge=y" { DVec3::Y } else { DVec3::Z };
        assert!(hinge.dot(outward).abs() < 1e-9 && hinge.y.abs() < 1e-9);
    }
    for side in [1.0, -1.0] {
        let flat = arm("hinge=z", "hinge=z", &format!("target=<5,0,0>:pole=<0,{side},0>"));
        assert_near(flat.point("B.head", 1), [1.8, 2.4 * side, 0.0], 1e-9);
    }
    let limited = arm("hinge=z", "hinge=z:limit.z=0..150", "target=<5,0,0>:pole=y");
    assert_near(limited.point("B.head", 1), [1.8, -2.4, 0.0], 1e-9);
}

#[test]
fn weight_blends_and_a_miss_gets_near_and_warns() {
    assert_near(arm("", "", "target=<0,7,0>:weight=0").point("B.tail", 1), [7.0, 0.0, 0.0], 0.0);
    assert_near(
        arm("", "", "target=<0,7,0>:weight=0.5").point("B.tail", 1),
        DVec3::new(1.0, 1.0, 0.0).normalize() * 7.0,
        1e-9,
    );
    let far = arm("", "", "target=<0,0,10>");
    assert_near(far.point("B.tail", 1), [0.0, 0.0, 7.0], 1e-9);
    assert!(far.warns("the worst miss is 3, at frame 1"));
}

#[test]
fn a_chain_works_under_a_moved_parent_with_pivots_and_scales() {
    let animation = load("FRAMES:1\nBONE:R:head=<1,2,3>:rotate=<20,30,40>:scale=2\nBONE:A:parent=R:pivot=<0,1,0>:length=1:scale=1.5
BONE:B:parent=A:pivot=<1,1,0.2>:length=1:hinge=y:rotate=<15,0,0>:limit.y=-80..80\nIK:B:target=A.head + <3,3,3>");
    assert_near(animation.point("B.tail", 1), animation.point("A.head", 1) + 3.0, 1e-6);
}

/// Where IK with these options puts the tip of a chain of free bones.
fn solved_tip(lengths: &[u32], options: &str) -> DVec3 {
    let mut script = "FRAMES:1\nBONE:B0\n".to_owned();
    for (index, length) in lengths.iter().enumerate() {
        writeln!(script, "BONE:B{}:parent=B{index}:length={length}", index + 1).unwrap();
    }
    let count = lengths.len();
    writeln!(script, "IK:B{count}:chain={count}:{options}").unwrap();
    load(&script).point(&format!("B{count}.tail"), 1)
}

#[test]
fn degenerate_chains_give_finite_poses_that_meet_what_they_can() {
    for lengths in [&[2, 2][..], &[1, 1, 2], &[1, 0, 1, 2], &[0, 2, 2, 0], &[1; 8]] {
        for target in [DVec3::ZERO, DVec3::X, DVec3::NEG_X * 3.0, DVec3::X * 4.0] {
            for pole in ["", ":pole=x * 9", ":pole=<0,0,0>"] {
                assert_near(
                    solved_tip(lengths, &format!("target={}{pole}", vector(target))),
                    target,
                    1e-5,
                );
            }
        }
    }
    assert_near(solved_tip(&[0, 0], "target=y"), DVec3::ZERO, 0.0);
    assert_near(solved_tip(&[0, 2], "target=y"), DVec3::Y * 2.0, 1e-9);
}

#[test]
fn a_smoothly_moving_target_gives_smooth_motion() {
    // Each passes through the line of the straight starting pose, and in and out of reach.
    let flat = "<cos(frame / 60), sin(frame / 60), 0> * (0.75 + 0.3 * sin(frame / 47))";
    let round = "<0.6 + 0.45 * cos(frame / 50), 0.5 * sin(frame / 31), 0.4 * sin(frame / 62)>";
    let limits = "limit.x=-40..40:limit.y=-70..70:limit.z=-70..70";
    let mut jumps = Vec::new();
    for count in [2, 3, 5, 8] {
        for (root, joint, target, pole) in [
            ("", "", flat, ""),
            ("", "", round, ""),
            ("hinge=z", "hinge=z", flat, ""),
            ("", "hinge=z:limit.z=-150..0", round, ":pole=<-1,9,0>"),
            ("", limits, round, ""),
            (
                "limit.x=-90..90:limit.y=-80..80:limit.z=-170..170",
                "hinge=z:limit.z=0..160",
                round,
                "",
            ),
        ] {
            let bones: String = (1..count)
                .map(|n| format!("BONE:B{n}:parent=B{}:length=1:{joint}\n", n - 1))
                .collect();
            let ik = format!("IK:B{}:chain={count}:target={target} * {count}{pole}", count - 1);
            let animation = load(&format!("FRAMES:1\nBONE:B0:length=1:{root}\n{bones}{ik}"));
            for bone in [0, count - 1] {
                let jump = greatest_step(&animation, bone, 399);
                if jump > 20.0 {
                    jumps.push(format!("B{bone} jumps {jump} degrees: {root} / {joint} / {ik}"));
                }
            }
        }
    }
    assert!(jumps.is_empty(), "{}", jumps.join("\n"));
}

/// The rotation of a bone at x = 1 with these options, under an AIM with those.
fn aimed(bone_options: &str, aim_options: &str) -> DQuat {
    load(&format!("FRAMES:1\nBONE:A:head=<1,0,0>:{bone_options}\nAIM:A:{aim_options}"))
        .quat("A.world", 1)
}

#[test]
fn aim_points_one_bone_within_its_limits() {
    let camera = aimed("axis=z", "target=<4,0,0>:up=-z");
    assert_near(camera * DVec3::Z, DVec3::X, 1e-12);
    assert_near(camera * DVec3::Y, DVec3::NEG_Z, 1e-12);
    assert_near(aimed("length=1:hinge=y", "target=<1,5,-2>") * DVec3::X, DVec3::NEG_Z, 1e-9);
    assert!(
        turn_between(
            aimed("hinge=z:limit.z=0..30", "target=<1,5,0>"),
            DQuat::from_rotation_z(30f64.to_radians())
        ) < 1e-9
    );
    assert_eq!(aimed("", "target=<1,0,0>"), DQuat::IDENTITY);
}

#[test]
fn everyday_limited_arms_do_not_pop() {
    let elbow = "length=2.5:hinge=y:limit.y=0..150";
    let wrist = "length=0.8:limit.x=-60..60:limit.y=-60..60:limit.z=-30..30";
    let shoulder = "length=3:limit.x=-90..90:limit.y=-45..130:limit.z=-90..90";
    let turntable = "axis=y:length=1:hinge=y";
    let forearm = "length=2.5:hinge=z:limit.z=-150..0";
    for (bones, pole, path) in [
        (&["length=3", "length=2.5:limit.z=-150..0"][..], ":pole=y * 9", "<5,0,0>:<2,0,0>"),
        (&["length=3", elbow, wrist], ":pole=z * 9", "<6,0,0>:<3,0,0>"),
        (&[shoulder, elbow], ":pole=-y * 9", "<-1,1,-5>:<1,1,-5>"),
        (&["length=3:limit.x=-60..60", forearm], ":pole=-y * 9", "<4,0,-1>:<4,0,1>"),
        (
            &[turntable, "length=3:hinge=z:limit.z=-90..90", forearm],
            "",
            "<3.1,2.2,-1>:<1,3.6,-0.3>",
        ),
        (
            &[turntable, "length=3:hinge=z", "length=2.5:hinge=z"],
            ":pole=y * 9",
            "<1,2.2,-0.9>:<2.6,1.6,-1.7>",
        ),
    ] {
        let lines = bones
            .iter()
            .enumerate()
            .map(|(n, options)| format!("BONE:B{}:parent=B{n}:{options}\n", n + 1));
        let ik = format!("PATH:T:1:end:{path}\nIK:B{0}:chain={0}:target=T{pole}", bones.len());
        let animation = load(&format!("FRAMES:200\nBONE:B0\n{}{ik}", lines.collect::<String>()));
        assert!(!animation.warns("cannot reach"), "{ik}");
        for bone in 1..=bones.len() {
            assert!(greatest_step(&animation, bone, 200) < 8.0, "B{bone}: {ik}");
        }
    }
}

#[test]
fn the_pole_counts_even_if_the_root_cannot_twist() {
    for pole in [DVec3::Y, DVec3::NEG_Y, DVec3::Z] {
        for elbow in ["", "limit.x=0..0:limit.y=-100..100:limit.z=-100..100"] {
            let animation =
                arm("limit.x=0..0", elbow, &format!("target=<5,0,0>:pole={}", vector(pole)));
            assert_near(animation.point("B.head", 1), DVec3::X * 1.8 + pole * 2.4, 0.05);
        }
    }
}

/// The lines of a twin of `chain`, whose bones F0, F1 and so on move smoothly between two random
/// poses within its limits.
fn moving_twin(chain: &[ChainBone], random: &mut fastrand::Rng) -> String {
    let mut lines = String::new();
    for (index, ChainBone { length, joint }) in chain.iter().enumerate() {
        let from = vector(angles_within(joint.limits(), random));
        let to = vector(angles_within(joint.limits(), random));
        writeln!(lines, "BONE:F{index}:length={length}{}", parent_option("F", index)).unwrap();
        writeln!(lines, "ANIMATIONPOINT:F{index}.rotate:1:end:{from}:{to}").unwrap();
    }
    lines
}

/// Random angles that keep a little clear of the limits.
fn angles_within(limits: [Limit; 3], random: &mut fastrand::Rng) -> DVec3 {
    limits.map(|[min, max]| min + (max - min) * (0.05 + 0.9 * random.f64())).into()
}

fn hinged_bone(length: f64, axis: usize, limit: Limit) -> ChainBone {
    ChainBone { length, joint: Joint::Hinge(axis, limit) }
}

fn limited_bone(length: f64, limits: [Limit; 3]) -> ChainBone {
    ChainBone { length, joint: Joint::Ball(limits) }
}

/// Each target is the tip of a twin chain that moves smoothly within the same limits, so a
/// continuous solution exists.
#[test]
fn limited_chains_follow_smooth_paths_without_a_jump() {
    let shoulder = limited_bone(3.0, [[-90.0, 90.0], [-45.0, 130.0], [-90.0, 90.0]]);
    let elbow = hinged_bone(2.5, 1, [0.0, 150.0]);
    let knee = hinged_bone(2.5, 2, [-150.0, 0.0]);
    let chains: [&[ChainBone]; 7] = [
        &[shoulder, elbow],
        &[limited_bone(3.0, [[-60.0, 60.0], [-80.0, 80.0], [-170.0, 170.0]]), knee],
        &[shoulder, elbow, limited_bone(0.8, [[-60.0, 60.0], [-60.0, 60.0], [-30.0, 30.0]])],
        &[hinged_bone(1.0, 1, [-170.0, 170.0]), hinged_bone(3.0, 2, [-90.0, 90.0]), knee],
        &[limited_bone(2.0, [[-30.0, 30.0], [-45.0, 45.0], [-40.0, 110.0]]), knee],
        &[limited_bone(1.0, [[-20.0, 20.0], [-30.0, 30.0], [-30.0, 30.0]]); 5],
        &[
            limited_bone(1.0, [LOCKED, [-20.0, 20.0], [-10.0, 90.0]]),
            hinged_bone(0.6, 2, [0.0, 110.0]),
            hinged_bone(0.4, 2, [0.0, 80.0]),
        ],
    ];

    let mut random = fastrand::Rng::with_seed(13);
    let mut jumps = Vec::new();
    for chain in chains {
        let last = chain.len() - 1;
        for path in 0..sample_size(40) {
            let pole = if path % 2 == 0 { "" } else { ":pole=F1.head * 3" };
            let ik = format!("IK:B{last}:chain={}:target=F{last}.tail{pole}", chain.len());
            let twin = moving_twin(chain, &mut random);
            let script = format!("FRAMES:200\n{ik}\n{}{twin}", bone_lines(chain));

            let animation = load(&script);
            if [0, last].into_iter().any(|bone| greatest_step(&animation, bone, 200) > 15.0) {
                jumps.push(script);
            }
        }
    }
    println!("{} of {} paths jump", jumps.len(), 7 * sample_size(40));
    assert!(jumps.is_empty(), "{}", jumps.join("\n"));
}

#[test]
fn a_keyed_pose_that_is_not_finite_is_an_error() {
    let script = "FRAMES:5\nBONE:U:length=1:limit.x=-30..30:limit.y=-90..90:limit.z=-90..90
BONE:F:parent=U:length=1:hinge=z\nEXPR:U.angle:10 * sqrt(3 - frame)\nIK:F:target=<1,1,0>:pole=<0,1,1>";
    Folder::new(script, "F.tail").kf("values Script.kfs F.tail").fails("finite");
}
