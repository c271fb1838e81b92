//! Kinect recordings.

use glam::{DQuat, DVec3};

use crate::support::{Folder, Loaded, as_saved, assert_near, shared, turn_between};

const V1: &str = "HipCenter Spine ShoulderCenter Head ShoulderLeft ElbowLeft WristLeft HandLeft ShoulderRight ElbowRight \
WristRight HandRight HipLeft KneeLeft AnkleLeft FootLeft HipRight KneeRight AnkleRight FootRight";
const V1_PARENTS: [usize; 20] = [0, 0, 1, 2, 2, 4, 5, 6, 2, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18];

/// The joints of v1, which has 20, or of v2, which has 25.
pub fn names(joints: usize) -> Vec<String> {
    let v2 = V1.replace("HipCenter Spine ShoulderCenter", "SpineBase SpineMid Neck")
        + " SpineShoulder HandTipLeft ThumbLeft HandTipRight ThumbRight";
    (if joints == 20 { V1 } else { &v2 }).split(' ').map(String::from).collect()
}

/// A point as far from the sensor as the figure stands.
fn at(x: f64, y: f64) -> DVec3 {
    DVec3::new(x, y, 2.5)
}

/// A shoulder, an elbow, a wrist and a hand.
fn arm(x: f64, forearm: DVec3) -> [DVec3; 4] {
    let elbow = at(x, 0.1);
    [at(x, 0.4), elbow, elbow + forearm, elbow + forearm * 1.3]
}

/// A hip, a knee, an ankle and a foot.
fn leg(x: f64) -> [DVec3; 4] {
    [at(x, -0.08), at(x, -0.5), at(x, -0.9), DVec3::new(x, -0.95, 2.4)]
}

/// Someone facing the sensor, whose elbows bend forward by `bend` degrees.
pub fn standing(joints: usize, bend: f64) -> Vec<DVec3> {
    let forearm = DQuat::from_rotation_x(bend.to_radians()) * DVec3::NEG_Y * 0.25;
    let spine = [at(0.0, 0.0), DVec3::new(0.0, 0.07, 2.55), at(0.0, 0.5), at(0.0, 0.7)];
    let mut points = [spine, arm(-0.2, forearm), arm(0.2, forearm), leg(-0.08), leg(0.08)].concat();

    // v2 adds the top of the spine, and a tip and a thumb on each hand.
    points.push(at(0.0, 0.45));
    for side in [-1.0, 1.0] {
        points.push(arm(0.2 * side, forearm)[3] + forearm * 0.2);
        points.push(arm(0.17 * side, forearm)[3]);
    }
    points.truncate(joints);
    points
}

/// Five rows in which the elbows straighten, over-extend a little, and bend again.
pub fn rows(joints: usize) -> Vec<Vec<DVec3>> {
    [40.0, 20.0, 0.0, -3.0, 30.0].map(|bend| standing(joints, bend)).to_vec()
}

/// Starts each row with the `lead` for its index, and writes each point as `cell`, in which X, Y and
/// Z stand for its coordinates.
pub fn table(rows: &[Vec<DVec3>], lead: fn(usize) -> String, cell: &str) -> String {
    let mut text = String::new();
    for (index, row) in rows.iter().enumerate() {
        text += &lead(index);
        for point in row {
            text += &cell
                .replace('X', &format!("{:.9}", point.x))
                .replace('Y', &format!("{:.9}", point.y))
                .replace('Z', &format!("{:.9}", point.z));
        }
        text.push('\n');
    }
    text
}

/// The `lead` of a table that has only joints.
pub fn no_lead(_row: usize) -> String {
    String::new()
}

/// A table of coordinates between commas.
pub fn plain(rows: &[Vec<DVec3>]) -> String {
    table(rows, no_lead, "X,Y,Z,")
}

/// Writes each joint's heading as `cell`, in which @ stands for its name.
pub fn header(joints: usize, cell: &str) -> String {
    names(joints).iter().map(|name| cell.replace('@', name)).collect::<String>() + "\n"
}

/// An NTU file of five frames, from each body's id and rows.
fn ntu(bodies: &[(u32, &[Vec<DVec3>])]) -> String {
    let mut text = String::from("5\n");
    for frame in 0..5 {
        text += &format!("{}\n", bodies.len());
        for place in 0..bodies.len() {
            // The bodies change places from frame to frame.
            let (id, rows) = bodies[(place + frame) % bodies.len()];
            text += &format!("{id} 0 1 1 1 1 0 0.1 0.1 2\n25\n");
            text += &table(&rows[frame..=frame], no_lead, "X Y Z 1 2 3 4 1 0 0 0 2\n");
        }
    }
    text
}

/// One recording in each family of layouts.
pub fn samples() -> [String; 3] {
    [plain(&rows(20)), header(20, "@_x,@_y,@_z,") + &plain(&rows(20)), ntu(&[(7, &rows(25))])]
}

/// A project that plays a recording, with these options on its MOTION line.
pub fn with(recording: impl AsRef<[u8]>, options: &str) -> Folder {
    let folder = Folder::new(&format!("FPS:30\nMOTION:M:clip.txt:{options}"), "M.figure");
    folder.write("clip.txt", recording);
    folder
}

/// Checks that each joint is where the rows have it, with x negated for POV-Ray.
#[track_caller]
pub fn assert_plays(animation: &Loaded, rows: &[Vec<DVec3>]) {
    assert_eq!(animation.0.frame_count() as usize, rows.len());
    for (frame, row) in (1..).zip(rows) {
        for (name, point) in names(row.len()).iter().zip(row) {
            assert_near(
                animation.point(&format!("M.{name}.tail"), frame),
                *point * DVec3::new(-1.0, 1.0, 1.0),
                1e-8,
            );
        }
    }
}

#[test]
fn every_layout_gives_the_recorded_positions() {
    for joints in [20, 25] {
        let rows = rows(joints);
        let backward: Vec<Vec<DVec3>> =
            rows.iter().map(|row| row.iter().rev().copied().collect()).collect();
        let backward_header: String = names(joints)
            .iter()
            .rev()
            .map(|name| format!("{name}.Z\t{name}.X\t{name}.Y\t"))
            .collect();
        let layouts = [
            table(&rows, |n| format!("{n} "), "X Y Z "),
            plain(&rows)
                .replace('\n', "walking\n")
                .replace("0.000000000,0.000000000,2.5", "0.000000001,0,2.5"),
            (0..3 * joints).map(|n| format!("{n},")).collect::<String>()
                + "\n"
                + &plain(&rows).replace(",\n", ";\n"),
            table(&rows, |n| format!("1/2/2015 12:30:0{n}.5 PM,"), "X,Y,Z,"),
            format!("# {}", header(joints, "x_@ y_@ z_@ ").replace("HandLeft", "LeftHand"))
                + &table(&rows, no_lead, "X Y Z "),
            header(joints, "@,") + &plain(&rows),
            header(joints, "@.x,@.y,@.z,") + &table(&rows, |n| format!("\"{n}\","), "X,Y,Z,"),
            table(&rows, |n| format!("{},", 333_333 * n), "X,Y,Z,2,"),
            table(&rows, no_lead, "X Y Z 0.9 ").replace('.', ","),
            format!(
                "Take 3, living room\n;;;\n{}",
                table(&rows, no_lead, "X;Y;Z;").replace('.', ",")
            ),
            header(joints, "@_x,@_y,@_z,")
                + &table(&rows, no_lead, "\"X\",\"Y\",\"Z\",").replace('.', ","),
            format!("label;{}", header(joints, " @;"))
                + &table(&rows, |_| "sits down;".into(), "X Y Z;"),
            header(joints, "@ x, @ y, @ z, @ state, ").replace("Left", " left").to_lowercase()
                + &table(&rows, no_lead, "X, Y, Z, 2, "),
            format!("{backward_header}\n(m)\t(m)\n{}", table(&backward, no_lead, "Z\tX\tY\t")),
        ];
        for text in layouts
            .into_iter()
            .map(String::into_bytes)
            .chain(as_saved(&plain(&rows)).into_iter().map(|(_, bytes)| bytes))
        {
            let animation = with(&text, "").load();
            assert_plays(&animation, &rows);
            assert_eq!(animation.0.warnings(), [""; 0]);
        }
    }
}

#[test]
fn an_ntu_body_is_followed_by_its_id() {
    let first = rows(25);
    let second = vec![standing(25, 90.0); 5];
    let recording = ntu(&[(7, &first), (8, &second)]);
    assert_plays(&with(&recording, "").load(), &first);
    assert_plays(&with(&recording, "body=2").load(), &second);
    with(&recording, "body=3").kf("Script.kfs").fails("there is no body 3");
}

/// The `local` or `world` rotation of a v1 joint.
fn rotation(animation: &Loaded, joint: usize, space: &str, frame: u32) -> DQuat {
    animation.quat(&format!("M.{}.{space}", names(20)[joint]), frame)
}

#[test]
fn orientations_follow_the_sdks_rules() {
    let animation = with(plain(&rows(20)), "axes=raw").load();
    let root = rotation(&animation, 0, "world", 1);
    assert_near(root * DVec3::X, DVec3::NEG_X, 1e-9);
    assert_near(root * DVec3::Y, DVec3::Y, 1e-9);

    let first_upper_arm = rotation(&animation, 5, "world", 1);
    for frame in 1..=5 {
        for (joint, parent) in V1_PARENTS.into_iter().enumerate().skip(1) {
            let world = rotation(&animation, joint, "world", frame);
            let direction = animation.direction(&format!("M.{}", names(20)[joint]), frame);
            assert_near(world * DVec3::Y, direction, 1e-9);

            let local = rotation(&animation, joint, "local", frame);
            let parent_world = rotation(&animation, parent, "world", frame);
            assert!(turn_between(parent_world * local, world) < 1e-9);
        }

        // Each of these joints turns only about one of its parent's axes.
        for (joint, axis) in [
            (1, DVec3::X),
            (3, DVec3::X),
            (12, DVec3::Z),
            (6, DVec3::X),
            (10, DVec3::X),
            (14, DVec3::X),
        ] {
            assert_near(rotation(&animation, joint, "local", frame) * axis, axis, 1e-7);
        }

        let twist = turn_between(rotation(&animation, 5, "world", frame), first_upper_arm);
        assert!(twist < 1e-6, "the twist changed as the arm straightened");
    }
}

#[test]
fn gaps_are_bridged_and_flaws_are_named() {
    let mut gappy = vec![standing(20, 0.0); 4];
    gappy[1][3] = DVec3::ZERO;
    gappy[2][3] = DVec3::ZERO;
    gappy[3][3].x = 0.3;
    let animation = with(plain(&gappy), "axes=raw").load();
    assert_near(animation.point("M.Head.tail", 2), [0.1, 0.7, 2.5], 1e-9);
    assert!(animation.warns("2 untracked positions") && animation.0.warnings().len() == 1);

    assert!(
        with(table(&rows(20), |n| format!("{},", n + n / 3 * 5), "X,Y,Z,"), "")
            .load()
            .warns("not evenly spaced")
    );
    with(plain(&[vec![DVec3::ZERO; 20]]), "").kf("Script.kfs").fails("ever tracked");
    with(plain(&rows(19)), "").kf("Script.kfs").fails("57 values a row");
    let commas = header(20, "@_x,@_y,@_z,") + &plain(&rows(20)).replace('.', ",");
    with(commas, "").kf("Script.kfs").fails("this row has 120 values, but 60 are needed");
    with("Dear diary", "").kf("Script.kfs").fails("neither a BVH file nor a Kinect recording");
}

#[test]
fn a_cell_that_any_table_calls_missing_is_an_untracked_joint() {
    let rows = vec![standing(20, 30.0); 3];
    let head = "0.000000000,0.700000000,2.500000000";
    for missing in ["#N/A", "na", "Null", "-1.#IND"] {
        let one_gap = plain(&rows).replacen(head, &format!("0,{missing},2.5"), 1);
        let empty_first_row = format!("{missing},").repeat(60) + "\n" + &plain(&rows[1..]);
        let joint_per_cell = table(&rows, no_lead, "X Y Z;");
        for text in [
            header(20, "@_x,@_y,@_z,") + &one_gap,
            header(20, "@_x,@_y,@_z,") + &empty_first_row,
            header(20, "@;") + &joint_per_cell.replacen(&head.replace(',', " "), missing, 1),
            one_gap,
            empty_first_row,
        ] {
            let animation = with(&text, "").load();
            assert_plays(&animation, &rows);
            assert!(animation.warns("untracked position"), "{text}");
        }
    }
}

#[test]
fn a_seated_figure_is_rooted_at_its_shoulders() {
    let mut upper = rows(20);
    for row in &mut upper {
        row[..2].fill(DVec3::ZERO);
        row[12..].fill(DVec3::ZERO);
    }
    for (rows, options) in [(upper, "axes=raw"), (rows(20), "axes=raw:seated")] {
        let animation = with(plain(&rows), options).load();
        assert_eq!(
            animation.quat("M.ShoulderCenter.local", 1),
            animation.quat("M.ShoulderCenter.world", 1)
        );
        assert_eq!(
            [animation.quat("M.KneeLeft.world", 1), animation.quat("M.Spine.local", 1)],
            [DQuat::IDENTITY; 2]
        );
        assert_near(animation.point("M.HandLeft.tail", 2), rows[1][7], 1e-8);
        assert_eq!(animation.0.warnings(), [""; 0]);
    }
}

#[test]
fn smoothing_is_the_holt_filter() {
    let mut rows = vec![standing(20, 0.0); 3];
    for (row, distance) in rows.iter_mut().zip([0.0, 0.02, 0.5]) {
        for point in row {
            point.x += distance;
        }
    }
    // Row 2: x = 0.008, F = 0.004, T = 0.002. Row 3 is held to within M of the recording.
    for (state, options, expected) in [
        ("2", "smooth", [0.0, 0.005, 0.46]),
        ("1", "smooth", [0.0, 0.0025, 0.42]),
        ("2", "smoothing=0.75:jitter=0:prediction=0:deviation=9", [0.0, 0.005, 0.130625]),
    ] {
        // The last joint is always tracked, which shows that these are states and not confidences.
        let text = table(&rows, no_lead, &format!("X,Y,Z,{state},")).replace("1,\n", "2\n");
        let found = with(text, &format!("axes=raw:{options}")).load().series("M.HipCenter.tail.x");
        assert_near(DVec3::from_slice(&found), expected, 1e-9);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_recordings_play_upright_unmirrored_and_without_flips() {
    for (file, joints, rows) in [("v1_precog.csv", 20, 232), ("v2_labanotation.csv", 25, 371)] {
        let animation = with(std::fs::read(shared(&format!("motion/{file}"))).unwrap(), "").load();
        let names = names(joints);
        let mut worst = 0f64;
        assert_eq!(animation.0.frame_count(), rows);
        for frame in 2..=rows {
            assert!((animation.quat(&format!("M.{}.world", names[0]), frame) * DVec3::Y).y > 0.6);
            // Facing POV-Ray's camera, one's left is on its right.
            assert!(
                animation.number("M.ShoulderLeft.tail.x", frame)
                    > animation.number("M.ShoulderRight.tail.x", frame)
            );
            for name in &names {
                let [before, now] = [frame - 1, frame]
                    .map(|frame| animation.quat(&format!("M.{name}.world"), frame));
                let swing = DQuat::from_rotation_arc(before * DVec3::Y, now * DVec3::Y);
                worst = worst.max(turn_between(swing * before, now));
            }
        }
        println!("{file}: the fastest twist is {worst:.1} degrees a row");
        assert!(worst < 45.0);
    }
}
