//! Kinect tables as they are found: odd columns, Azure's skeleton, two bodies, and time stamps.

use glam::DVec3;

use crate::kinect::{assert_plays, header, names, no_lead, plain, rows, standing, table, with};
use crate::support::assert_near;

/// Someone who stands still, carried `by` along x on each row.
fn drifting(joints: usize, by: f64, count: u32) -> Vec<Vec<DVec3>> {
    let mut rows = Vec::new();
    for index in 0..count {
        let shift = DVec3::X * (0.11 + by * f64::from(index));
        rows.push(standing(joints, 30.0).into_iter().map(|point| point + shift).collect());
    }
    rows
}

#[test]
fn extra_columns_are_placed_by_the_body_that_results() {
    for joints in [20, 25] {
        let rows = drifting(joints, 0.01, 3);
        let axes = header(joints, "@;;;") + &"X;Y;Z;".repeat(joints) + "\n";
        for text in [
            table(&rows, no_lead, "X,Y,Z,2,").replace('\n', "0\n"),
            table(&rows, |_| "0.5,".into(), "X,Y,Z,").replace('\n', "1,3\n"),
            table(&rows, no_lead, "X,Y,Z,1,0,0,0,"),
            table(&rows, no_lead, "(X, Y, Z),"),
            header(joints, "@,") + &table(&rows, no_lead, "\"(X, Y, Z)\","),
            header(joints, "@,") + &table(&rows, no_lead, "(X, Y, Z),"),
            format!("Note,{}", header(joints, "@_x,@_y,@_z,"))
                + &table(&rows, |row| format!("\"{}\",0.5,", row + 1), "X,Y,Z,"),
            axes.clone()
                + &table(&rows[..1], no_lead, "X;Y;Z;")
                + &axes
                + &table(&rows[1..], no_lead, "X;Y;Z;"),
        ] {
            assert_plays(&with(&text, "").load(), &rows);
        }
    }
    let bracketed = header(20, "@_x,@_y,@_z,") + &table(&rows(20), no_lead, "X,Y,(Z),");
    with(bracketed, "").kf("Script.kfs").fails("expected a number");
    // MSR Action3D's order, which starts with the shoulders.
    let own_order = [8, 4, 2, 1, 16, 12, 0, 9, 5, 10, 6, 11, 7, 17, 13, 18, 14, 19, 15, 3];
    let shuffled: Vec<Vec<DVec3>> =
        rows(20).iter().map(|row| own_order.map(|joint| row[joint]).to_vec()).collect();
    with(plain(&shuffled), "").kf("Script.kfs").fails("no reading of these columns gives a body");
}

const AZURE_JOINTS: &str = "PELVIS SPINE_NAVEL SPINE_CHEST NECK CLAVICLE_LEFT SHOULDER_LEFT ELBOW_LEFT WRIST_LEFT HAND_LEFT HANDTIP_LEFT THUMB_LEFT \
    CLAVICLE_RIGHT SHOULDER_RIGHT ELBOW_RIGHT WRIST_RIGHT HAND_RIGHT HANDTIP_RIGHT THUMB_RIGHT HIP_LEFT KNEE_LEFT ANKLE_LEFT FOOT_LEFT \
    HIP_RIGHT KNEE_RIGHT ANKLE_RIGHT FOOT_RIGHT HEAD NOSE EYE_LEFT EAR_LEFT EYE_RIGHT EAR_RIGHT";

/// The standing figure in Azure's order, axes and millimetres. A joint that v2 lacks has its index
/// for an x.
fn azure_row() -> Vec<DVec3> {
    let v2_points = standing(25, 30.0);
    let v2_names = names(25);
    let mut row = Vec::new();
    for (index, name) in AZURE_JOINTS.split(' ').enumerate() {
        let v2_name = name
            .replace('_', "")
            .replace("PELVIS", "SPINEBASE")
            .replace("NAVEL", "MID")
            .replace("CHEST", "SHOULDER");
        let point = match v2_names.iter().position(|known| known.eq_ignore_ascii_case(&v2_name)) {
            Some(joint) => v2_points[joint],
            None if name.starts_with("CLAV") => DVec3::new(0.001 * index as f64, 0.45, 2.45),
            None => DVec3::new(0.001 * index as f64, 0.72, 2.45),
        };
        row.push(point * DVec3::new(-1000.0, -1000.0, 1000.0));
    }
    row
}

#[test]
fn azure_is_a_skeleton_of_its_own_in_metres_and_upright() {
    let rows = [azure_row()];
    let grouped = rows[0].iter().map(|at| format!("{};{};{:.3};", at.x, at.y, at.z / 1000.0));
    with(grouped.collect::<String>(), "").kf("Script.kfs").says("thousands separators");
    let header: String =
        AZURE_JOINTS.split(' ').map(|name| format!("{name}.x,{name}.y,{name}.z,")).collect();
    for text in [
        plain(&rows),
        format!("{header}\n{}", plain(&rows)),
        table(&rows, |_| "1033333,".into(), "X,Y,Z,1,0,0,0,2,"),
    ] {
        let folder = with(text, "");
        folder.kf("inspect clip.txt").clean().says("Azure Kinect");
        for (joint, expected) in [
            ("Head.tail", [0.0, 0.7, 2.5]),
            ("KneeLeft.tail", [0.08, -0.5, 2.5]),
            ("ShoulderRight.head", [-0.011, 0.45, 2.45]),
            ("EarRight.tail", [-0.031, 0.72, 2.45]),
        ] {
            assert_near(folder.load().point(&format!("M.{joint}"), 1), expected, 1e-8);
        }
    }
}

#[test]
fn a_column_of_ids_parts_two_bodies() {
    let first = drifting(25, 0.0, 2);
    let second = drifting(25, 1.0, 2);
    let mixed = [&first[0], &second[0], &second[1], &first[1]].map(Vec::clone);
    let text = format!("Time,BodyID,{}", header(25, "@_X,@_Y,@_Z,"))
        + &table(&mixed, |n| ["0,7,", "0,8,", "0.0333,8,", "0.0333,7,"][n].into(), "X,Y,Z,");
    assert_plays(&with(&text, "").load(), &first);
    with(&text, "").kf("Script.kfs --deny-warnings").ok().says("holds 2 bodies");
    for body in ["body=2", "body=8"] {
        assert_plays(&with(&text, body).load(), &second);
    }
    with(&text, "body=3").kf("Script.kfs").fails("there is no body 3");

    let in_turns: Vec<_> = second.iter().cycle().take(6).cloned().collect();
    assert!(with(plain(&in_turns), "").load().warns("jumps back and forth"));
    assert!(!with(plain(&drifting(25, 1.0, 6)), "").load().warns("jumps"));
}

#[test]
fn stamps_that_are_not_the_sensors_draw_a_warning_and_can_be_played_by() {
    let units: [fn(usize) -> String; 7] = [
        |n| format!("{:.4},", n as f64 / 15.0),
        |n| format!("{},", 1_700_000_000_000 + n * 1000 / 15),
        |n| format!("{},", n * 666_667),
        |n| format!("2015-01-02 12:30:{:06.3},", n as f64 / 15.0),
        |n| format!("2015-01-02T12:30:{:010.7}+02:00,", n as f64 / 15.0),
        |n| format!("12:30:00:{:03.0},", n as f64 / 0.015),
        |n| {
            let times = ["12:59:59.900", "12:59:59.967", "1:00:00.033", "1:00:00.100"];
            format!("1/2/2015 {} PM,", times[n])
        },
    ];
    let heading = format!("Timestamp,{}", header(20, "@_x,@_y,@_z,"));
    for lead in units {
        let text = heading.clone() + &table(&drifting(20, 0.2, 4), lead, "X,Y,Z,");
        assert!(
            with(&text, "").load().warns("15 rows a second")
                && with(&text, "fps=15").load().0.warnings().is_empty()
        );
        with(&text, "").kf("inspect clip.txt").ok().says("clip.txt:time=Timestamp");
        assert_plays(&with(&text, "time=Timestamp").load(), &drifting(20, 0.1, 7));
    }
    let rows = drifting(20, 0.1, 7);
    let gappy = table(
        &[0, 1, 2, 5, 6].map(|row| rows[row].clone()),
        |n| format!("{:.4},", [0.0, 1.0, 2.0, 5.0, 6.0][n] / 30.0),
        "X,Y,Z,",
    );
    assert!(with(heading.clone() + &gappy, "").load().warns("not evenly spaced"));
    assert_plays(&with(&gappy, "time=1").load(), &rows);
    with(heading + &gappy, "time=Timestmp").kf("Script.kfs").fails("did you mean `Timestamp`");
}
