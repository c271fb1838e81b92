//! Hierarchies, tokens, limits and poses.

use std::fmt::Write;

use glam::{DMat4, DQuat, DVec3};

use crate::support::{
    Folder, assert_near, in_repository, load, random_vector, turn_between, vector,
};

const ARM: &str = "FRAMES:20
BONE:Upper:head=<1,2,0>:length=3:angle=90
  BONE:Fore:parent=Upper:length=2:hinge=z:limit.z=-150..0
ANIMATIONPOINT:Fore.angle:1:20:0:-45:ease-out
";

#[test]
fn every_token_expands() {
    let template =
        "#declare Fore = box { 0, 1 } object { Fore Fore.world } // Fore.world \"Fore.tail\"
Fore.local | Fore.world.matrix | Fore.local.matrix
Fore.world.quat Fore.local.quat Fore.world.quat.w
Fore.head Fore.tail Fore.tail.y Fore.length Fore.angle Fore.rotate Fore.scale Fore.orient
Fore.figure";
    insta::assert_snapshot!(Folder::new(ARM, template).load().frame(20));
}

#[test]
fn the_robots_forearm_lands_where_opengl_puts_it() {
    let script =
        "FRAMES:1\nBONE:Fore:parent=Arm:pivot=<1.25,-0.7,0>:hinge=x:angle=-60:axis=-y:length=1
BONE:Arm:parent=Bust:pivot=<0,0.25,0>:hinge=x:angle=40\nBONE:Bust:rotate=<10,30,0>";
    assert_near(
        load(script).point("Fore.tail", 1),
        [0.827190755, -1.349254044, -1.067263584],
        1e-9,
    );
}

/// The matrix that turns by each of `degrees` about its axis, in an order such as `xzy`.
fn turns(order: &str, degrees: DVec3) -> DMat4 {
    let mut matrix = DMat4::IDENTITY;
    for letter in order.chars() {
        let axis = letter as usize - 'x' as usize;
        matrix = DMat4::from_axis_angle(DVec3::AXES[axis], degrees[axis].to_radians()) * matrix;
    }
    matrix
}

/// A bone with a random value for every option.
struct RandomBone {
    head: DVec3,
    pivot: DVec3,
    translate: DVec3,
    rotate: DVec3,
    orient: DVec3,
    order: &'static str,
    hinge: char,
    angle: f64,
    scale: f64,
}

impl RandomBone {
    fn new(random: &mut fastrand::Rng) -> Self {
        Self {
            head: random_vector(random, 2.0),
            pivot: random_vector(random, 2.0),
            translate: random_vector(random, 2.0),
            rotate: random_vector(random, 200.0),
            orient: random_vector(random, 200.0),
            order: ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"][random.usize(..6)],
            hinge: random.char('x'..='z'),
            angle: 400.0 * random.f64() - 200.0,
            scale: 0.8 + 0.4 * random.f64(),
        }
    }

    /// Makes its whole rotation one whose middle angle is `degrees`, where the other two coincide.
    fn lock_gimbal(&mut self, degrees: f64) {
        self.rotate.y = degrees;
        self.order = "xyz";
        self.angle = 0.0;
        self.orient = DVec3::ZERO;
    }

    /// The matrix from the bone to its parent, as the manual defines it.
    fn to_parent(&self) -> DMat4 {
        DMat4::from_translation(self.head + self.translate + self.pivot)
            * turns("xyz", self.orient)
            * turns(self.order, self.rotate)
            * turns(&self.hinge.to_string(), DVec3::splat(self.angle))
            * DMat4::from_scale(DVec3::splat(self.scale))
            * DMat4::from_translation(-self.pivot)
    }

    fn options(&self) -> String {
        let Self { order, hinge, angle, scale, .. } = self;
        let [head, pivot, translate, rotate, orient] =
            [self.head, self.pivot, self.translate, self.rotate, self.orient].map(vector);
        format!(
            "head={head}:pivot={pivot}:translate={translate}:scale={scale}:rotate={rotate}:\
             order={order}:hinge={hinge}:angle={angle}:orient={orient}"
        )
    }
}

#[test]
#[ignore = "needs povray"]
fn povray_and_a_matrix_stack_agree_on_random_trees() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut script = "FRAMES:1\n".to_owned();
    let mut scene = "#include \"transforms.inc\"\n".to_owned();
    let point = DVec3::new(0.3, -0.7, 1.1);
    let mut worlds: Vec<DMat4> = Vec::new();
    // For each bone, its `.local` token and those of its ancestors.
    let mut nested_tokens: Vec<String> = Vec::new();

    for index in 0..120 {
        let mut bone = RandomBone::new(&mut random);
        if index % 5 == 0 {
            bone.lock_gimbal(if index % 20 < 10 { 90.0 } else { -90.0 });
        }
        let mut line = format!("BONE:B{index}:{}", bone.options());
        let mut world = bone.to_parent();
        let mut nested = format!("B{index}.local");
        // Every tenth bone starts a new tree.
        if index % 10 != 0 {
            let parent = random.usize(index - index % 10..index);
            write!(line, ":parent=B{parent}").unwrap();
            world = worlds[parent] * world;
            write!(nested, " {}", nested_tokens[parent]).unwrap();
        }
        writeln!(script, "{line}").unwrap();

        for tokens in [
            format!("B{index}.world"),
            format!("B{index}.world.matrix"),
            nested.clone(),
            nested.replace("local", "local.matrix"),
        ] {
            let placed = format!("vtransform({}, transform {{ {tokens} }})", vector(point));
            writeln!(scene, r#"#debug concat("=", vstr(3, {placed}, ",", 0, 12), "\n")"#).unwrap();
        }
        worlds.push(world);
        nested_tokens.push(nested);
    }

    let folder = Folder::new(&script, scene);
    folder.kf("Script.kfs").clean();
    let rows = folder.povray_says("out/scene_0001.pov");
    assert_eq!(rows.len(), 4 * worlds.len());
    for (index, row) in rows.iter().enumerate() {
        assert_near(DVec3::from_slice(row), worlds[index / 4].transform_point3(point), 1e-8);
    }
}

#[test]
fn children_follow_a_changing_length_scale_and_axis() {
    let script = "FRAMES:2\nBONE:A:axis=-y:scale=2\nBONE:B:parent=A:length=1\nKEYS:A.length:1=1:2=3\nEXPR:Cam:B.tail + z";
    assert_eq!(load(script).point("Cam", 2), DVec3::new(0.0, -8.0, 1.0));
}

#[test]
fn rotate_spins_part_by_part_and_orient_takes_the_short_way() {
    let animation = load("FRAMES:9\nBONE:A:length=1:rotate=<0,0,5>\nANIMATIONPOINT:A.rotate.z:1:9:0:720
BONE:B:length=1\nANIMATIONPOINT:B.orient:1:9:<0,0,10>:<0,0,350>\nBONE:C\nKEYS:C.orient:1=<0,0,0>:9=<0,0,-1,-1>\nLOOP:C.orient:offset");
    assert_near(animation.point("A.tail", 3), DVec3::NEG_X, 1e-12);
    assert_near(animation.point("B.tail", 5), DVec3::X, 1e-12);
    assert!(
        turn_between(animation.quat("C.world", 13), DQuat::from_rotation_z(135f64.to_radians()))
            < 1e-9
    );
}

#[test]
fn limits_clamp_a_lone_hinge_in_full_and_other_rotations_by_their_angles() {
    for (options, degrees, warns) in [
        ("limit.z=-20..20:angle=350", 20.0, true),
        ("limit.z=0..270:angle=200", 200.0, false),
        ("limit.z=-20..20:rotate=<0,0,350>", -10.0, false),
        ("limit.z=0..5:orient=<0,0,60>", 5.0, true),
    ] {
        let animation = load(&format!("FRAMES:1\nBONE:A:{options}"));
        assert!(
            turn_between(
                animation.quat("A.local", 1),
                DQuat::from_rotation_z(f64::to_radians(degrees))
            ) < 1e-9,
            "{options}"
        );
        assert_eq!(animation.warns("clamped"), warns, "{options}");
    }
}

#[test]
fn poses_key_their_channels_as_keys_would() {
    let animation = load("FRAMES:40\nBONE:A:angle=5\nBONE:B\nPOSE:up:A.angle=40\nPOSE:down:B.angle=-9\nPOSE:up:B.angle=3
POSEKEYS:Walk:1=up:ease-out:7=down:13=up\nLOOP:Walk:repeat\nKEYS:Same:1=40:ease-out:7=5:13=40\nLOOP:Same:repeat");
    assert_eq!(animation.series("A.angle"), animation.series("Same"));
    assert_eq!([13, 19].map(|frame| animation.number("B.angle", frame)), [3.0, -9.0]);
}

#[test]
fn a_chain_ten_thousand_deep_works() {
    let bones: String =
        (1..10_000).rev().map(|n| format!("BONE:B{n}:parent=B{}:length=1\n", n - 1)).collect();
    let folder =
        Folder::new(&format!("FRAMES:1\n{bones}BONE:B0:length=1:angle=90"), "B9999.tail B0.figure");
    assert!(folder.load().frame(1).starts_with("<0,10000,0> union {"));
}

#[test]
fn the_walking_dummys_planted_foot_does_not_slide() {
    let walk = crate::support::Loaded(kf::Animation::load(in_repository("examples/walk")).unwrap());
    for (foot, planted) in [("FootL", 25..=39), ("FootR", 13..=27)] {
        for end in ["head", "tail"].map(|end| format!("{foot}.{end}")) {
            for frame in planted.clone() {
                assert_near(walk.point(&end, frame), walk.point(&end, *planted.start()), 1e-9);
            }
        }
    }
}

/// 150 keys, of which a few have the value `rare` and the rest `usual`.
fn long_series(rare: &str, usual: &str) -> String {
    let mut keys = String::new();
    for key in 1..=150 {
        let value = if key % 37 < 2 || key == 90 { rare } else { usual };
        write!(keys, ":{}={value}", 2 * key).unwrap();
    }
    keys
}

#[test]
fn a_long_series_of_poses_gives_the_curves_that_keys_would() {
    let rig = load(&format!(
        "FRAMES:400\nBONE:A:angle=5\nBONE:B\nPOSE:up:A.angle=40\nPOSE:other:B.angle=1
POSEKEYS:Walk{}\nLOOP:Walk:repeat\nKEYS:Plain{}\nLOOP:Plain:repeat",
        long_series("up", "other"),
        long_series("40", "5"),
    ));
    assert_eq!(rig.series("A.angle"), rig.series("Plain"));
}

#[test]
fn setting_a_whole_rotation_replaces_its_parts() {
    let folder = Folder::new("FRAMES:1\nBONE:A:length=1:rotate.x=30", "A.rotate");
    folder.kf("Script.kfs --set A.rotate=<1,2,3>").clean();
    assert_eq!(folder.read("out/scene_0001.pov"), "<1,2,3>");
}
