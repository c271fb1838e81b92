//! Eases, keys, paths and loops.

use glam::DVec3;
use proptest::prelude::*;

use crate::support::{Folder, Loaded, assert_near, load, seeded, shared, vector};

/// A track `A` that runs from 0 at frame 0 to 1 at frame 1.
fn eased(ease: &str) -> Loaded {
    load(&format!("FRAMES:1\nANIMATIONPOINT:A:0:1:0:1:{ease}"))
}

/// Eight frames of a track that rises from 0 at frame 2 to 2 at frame 4, and then loops.
fn looped(options: &str) -> Vec<f64> {
    load(&format!("FRAMES:8\nANIMATIONPOINT:A:2:4:0:2\nLOOP:A:{options}")).series("A")
}

/// The speeds just before and just after a time.
fn speeds(animation: &Loaded, name: &str, time: f64) -> [f64; 2] {
    [-1e-6, 1e-6]
        .map(|step| (animation.number(name, time + step) - animation.number(name, time)) / step)
}

/// The values come from Penner's formulas and the CSS curves, and were worked out apart from kf.
#[test]
fn one_ease_of_most_families_has_its_published_values() {
    for (name, expected) in [
        ("ease", [0.185456537, 0.604794677, 0.940764614]),
        ("ease-in-out", [0.045210307, 0.255485614, 0.812604093]),
        ("sine-in-out", [0.054496738, 0.273004750, 0.793892626]),
        ("quint-out", [0.556294688, 0.883970937, 0.997570000]),
        ("expo-in-out", [0.003906250, 0.062500000, 0.968750000]),
        ("circ-in", [0.011314003, 0.063250300, 0.285857157]),
        ("back-in", [-0.029167718, -0.092613308, 0.092867740]),
        ("elastic-out", [1.353553391, 0.955805826, 1.003906250]),
        ("bounce-out", [0.170156250, 0.926406250, 0.930625000]),
    ] {
        let animation = eased(name);
        for (time, expected) in [0.15, 0.35, 0.7].into_iter().zip(expected) {
            assert!((animation.number("A", time) - expected).abs() < 1e-8, "{name} at {time}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn eases_match_the_reference_table() {
    let table = std::fs::read_to_string(shared("easing.csv")).unwrap();
    assert_eq!(table.lines().count(), 36);
    for (name, values) in table.lines().skip(1).filter_map(|line| line.split_once(',')) {
        let animation = eased(name);
        for (step, expected) in (0..).zip(values.split(',')) {
            let found = animation.number("A", f64::from(step) / 20.0);
            assert!(
                (found - expected.parse::<f64>().unwrap()).abs() < 1e-8,
                "{name} at step {step}"
            );
        }
    }
}

#[test]
fn every_listed_ease_hits_both_ends_and_has_its_symmetry() {
    let listing = Folder::empty().kf("eases").clean().out;
    let names: Vec<&str> = listing
        .lines()
        .filter_map(|line| line.split(' ').next())
        .filter(|name| !name.contains('('))
        .collect();
    assert_eq!(names.len(), 36);
    for name in names {
        let animation = load(&format!("FRAMES:9\nANIMATIONPOINT:A:1:9:10:0.1:{name}"));
        assert_eq!([animation.number("A", 1), animation.number("A", 9)], [10.0, 0.1]);

        // An `-in` ease mirrors its `-out`, and an `-in-out` ease mirrors itself.
        if name.contains("-in") {
            let mirror =
                if name.ends_with("-in") { name.replace("-in", "-out") } else { name.to_owned() };
            let sum = eased(name).number("A", 0.3) + eased(&mirror).number("A", 0.7);
            assert!((sum - 1.0).abs() < 1e-12, "{name}");
        }
    }
}

#[test]
fn eases_take_other_spellings_arguments_and_definitions() {
    for spelling in
        ["quad-out", "easeOutQuad", "ease_out_quad", "QuadOut", "own\nEASE:own:t * (2 - t)"]
    {
        assert_eq!(eased(spelling).number("A", 0.5), 0.75, "{spelling}");
    }
    assert_eq!(eased("hold").number("A", 0.999), 0.0);
    assert_eq!([0.2, 0.25, 0.99].map(|t| eased("steps(4)").number("A", t)), [0.0, 0.25, 0.75]);
    assert!(
        (eased("cubic-bezier(0.25, 0.1, 0.25, 1)").number("A", 0.5) - 0.802403388).abs() < 1e-9
    );
    assert!((eased("bezier(1,0,0,1)").number("A", 0.5) - 0.5).abs() < 1e-4);
    assert_eq!(eased("linear\nEASE:linear:t * t").number("A", 0.5), 0.25);
}

#[test]
fn times_may_be_fractions_seconds_or_the_end() {
    let animation = load("FRAMES:4s\nFPS:10\nKEYS:A:1.5=1:2.5s=2:end=3:4s=4");
    assert_eq!(animation.0.frame_count(), 40);
    assert_eq!(
        [1.5, 26.0, 40.0, 41.0].map(|time| animation.number("A", time)),
        [1.0, 2.0, 3.0, 4.0]
    );
}

#[test]
fn loops_show_no_frame_twice() {
    assert_eq!(looped("repeat"), [0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0]);
    assert_eq!(looped("pingpong"), [0.0, 0.0, 1.0, 2.0, 1.0, 0.0, 1.0, 2.0]);
    assert_eq!(looped("offset"), [0.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert_eq!(looped("repeat:times=2"), [0.0, 0.0, 1.0, 0.0, 1.0, 2.0, 2.0, 2.0]);
    assert_eq!(looped("pingpong:times=2"), [0.0, 0.0, 1.0, 2.0, 1.0, 0.0, 0.0, 0.0]);
    assert_eq!(looped("offset:times=2"), [0.0, 0.0, 1.0, 2.0, 3.0, 4.0, 4.0, 4.0]);
}

#[test]
fn keys_keep_their_speed_across_a_seam_and_beside_an_ease() {
    for (script, time, speed) in [
        ("KEYS:A:1=0:7=6:13=0:19=-6:25=0\nLOOP:A:repeat", 25.0, 1.0),
        ("KEYS:A:1=0:13=6\nKEYS:A:25=12\nLOOP:A:offset", 49.0, 0.5),
        ("KEYS:A:1=0:quad-in:11=10:21=30", 11.0, 2.0),
        ("KEYS:A:1=0:11=10:linear:21=15", 11.0, 0.5),
    ] {
        let found = speeds(&load(&format!("FRAMES:1\n{script}")), "A", time);
        assert!(found.iter().all(|side| (side - speed).abs() < 1e-4), "{script}: {found:?}");
    }
    assert_eq!(load("FRAMES:1\nKEYS:A:1=2:5=0:9=0:13=2").number("A", 7), 0.0);
}

#[test]
fn paths_survive_repeats_close_smoothly_and_ease_by_distance() {
    let line = load("FRAMES:1\nPATH:P:0:10:<0,0,0>:<0,0,0>:<1,0,0>:<1,0,0>:<8,0,0>:quad-in");
    assert_near(line.point("P", 5), [2.0, 0.0, 0.0], 1e-9);

    let still = load("FRAMES:1\nPATH:P:1:9:<1,2,3>:<1,2,3>:closed");
    assert_eq!(still.point("P", 4), DVec3::new(1.0, 2.0, 3.0));
    assert_eq!(still.point("P.direction", 4).length(), 1.0);

    let ring = load("FRAMES:1\nPATH:P:1:9:<1,0,0>:<0,3,0>:<-1,0,2>:closed\nLOOP:P:repeat");
    assert_near(ring.point("P.direction", 9.0 - 1e-7), ring.point("P.direction", 9.0 + 1e-7), 1e-5);

    let back = load("FRAMES:1\nPATH:P:1:9:<0,0,0>:<2,0,0>:<0,0,0>");
    assert_near(back.point("P", 3), [1.0, 0.0, 0.0], 1e-6);
    assert_eq!(back.point("P.direction", 5).length(), 1.0);
}

/// Checks a curve through keys, each of which is the frames since the key before, and a value.
fn check_smooth_keys(steps: &[(u32, i32)]) {
    let mut script = String::from("FRAMES:1\nKEYS:A");
    let mut keys = Vec::new();
    let mut time = 0.0;
    for &(gap, value) in steps {
        time += f64::from(gap);
        script += &format!(":{time}={value}");
        keys.push((time, f64::from(value)));
    }
    let animation = load(&script);

    for &(time, value) in &keys {
        assert_eq!(animation.number("A", time), value);
        // The curve is still beyond its ends, so this also shows that they are flat.
        let [before, after] = speeds(&animation, "A", time);
        assert!((before - after).abs() < 1e-3);
    }

    for &[(start, from), (end, to)] in keys.array_windows() {
        for step in 1..20 {
            let value = animation.number("A", start + (end - start) * f64::from(step) / 20.0);
            assert!((from.min(to)..=from.max(to)).contains(&value));
        }
    }
}

/// Checks a path that runs from frame 0 to frame 1.
fn check_path(points: &[[f64; 3]], options: &str) {
    const STEPS: u32 = 8000;
    // The steps left over are skipped, so that no part ends just where a two-point ring turns back.
    const STEPS_PER_PART: usize = 1500;

    let mut script = String::from("FRAMES:1\nPATH:P:0:1");
    for &point in points {
        script += &format!(":{}", vector(point.into()));
    }
    let animation = load(&(script + options));

    let places: Vec<DVec3> =
        (0..=STEPS).map(|step| animation.point("P", f64::from(step) / f64::from(STEPS))).collect();
    let chords: Vec<f64> = places.array_windows().map(|[from, to]| from.distance(*to)).collect();
    let length: f64 = chords.iter().sum();
    let mean_chord = length / f64::from(STEPS);

    for part in chords.chunks_exact(STEPS_PER_PART) {
        let part_length: f64 = part.iter().sum();
        assert!((part_length / (mean_chord * STEPS_PER_PART as f64) - 1.0).abs() < 1e-3);
    }
    for &point in points {
        assert!(places.iter().any(|place| place.distance(point.into()) <= mean_chord));
    }

    let step = animation.point("P", 0.3 + 1e-7) - animation.point("P", 0.3);
    let direction = step / (1e-7 * length);
    assert!(direction.distance(animation.point("P.direction", 0.3)) < 1e-3);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn smooth_keys_pass_through_stay_between_and_never_jerk(
        steps in prop::collection::vec((1..20u32, -5..5i32), 2..8),
    ) {
        check_smooth_keys(&steps);
    }

    #[test]
    fn a_path_meets_its_points_at_constant_speed(
        points in prop::collection::vec(prop::array::uniform3(-9.0..9.0f64), 2..7),
        closed: bool,
    ) {
        check_path(&points, if closed { ":closed" } else { "" });
    }
}
