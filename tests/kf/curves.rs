//! Eases, keys, paths and loops.

use glam::DVec3;
use proptest::prelude::*;

use crate::support::{Folder, Loaded, assert_near, load, seeded, shared, vector};

/// A track `A` that runs from 0 at frame 0 to 1 at frame 1.
fn eased(ease: &str) -> Loaded {
    load(&format!("FRAMES:1\nANIMATIONPOINT:A:0:1:0:1:{ease}"))
}

/// The speeds just before and just after a time.
fn speeds(animation: &Loaded, name: &str, time: f64) -> [f64; 2] {
    [-1e-6, 1e-6]
        .map(|step| (animation.number(name, time + step) - animation.number(name, time)) / step)
}

/// From Penner's formulas and the CSS curves, worked out apart from kf.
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
        .filter(|it| !it.contains('('))
        .collect();
    assert_eq!(names.len(), 36);
    for name in names {
        let animation = load(&format!("FRAMES:9\nANIMATIONPOINT:A:1:9:10:0.1:{name}"));
        assert_eq!([animation.number("A", 1), animation.number("A", 9)], [10.0, 0.1]);
        let mirror =
            if name.ends_with("-in") { name.replace("-in", "-out") } else { name.to_owned() };
        if name.contains("-in") {
            assert!(
                (eased(name).number("A", 0.3) + eased(&mirror).number("A", 0.7) - 1.0).abs()
                    < 1e-12,
                "{name}"
            );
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
    let series = |kind: &str| {
        load(&format!("FRAMES:8\nANIMATIONPOINT:A:2:4:0:2\nLOOP:A:{kind}")).series("A")
    };
    assert_eq!(series("repeat"), [0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0]);
    assert_eq!(series("pingpong"), [0.0, 0.0, 1.0, 2.0, 1.0, 0.0, 1.0, 2.0]);
    assert_eq!(series("offset"), [0.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert_eq!(series("repeat:times=2"), [0.0, 0.0, 1.0, 0.0, 1.0, 2.0, 2.0, 2.0]);
    assert_eq!(series("pingpong:times=2"), [0.0, 0.0, 1.0, 2.0, 1.0, 0.0, 0.0, 0.0]);
    assert_eq!(series("offset:times=2"), [0.0, 0.0, 1.0, 2.0, 3.0, 4.0, 4.0, 4.0]);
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
        assert!(found.iter().all(|it| (it - speed).abs() < 1e-4), "{script}: {found:?}");
    }
    assert_eq!(load("FRAMES:1\nKEYS:A:1=2:5=0:9=0:13=2").number("A", 7), 0.0);
}

#[test]
fn paths_survive_repeats_close_smoothly_and_ease_by_distance() {
    let line = load("FRAMES:1\nPATH:P:0:10:<0,0,0>:<0,0,0>:<1,0,0>:<1,0,0>:<8,0,0>:quad-in");
    assert_near(line.point("P", 5), [2.0, 0.0, 0.0], 1e-9);
    let still = load("FRAMES:1\nPATH:P:1:9:<1,2,3>:<1,2,3>:closed");
    assert_eq!(
        (still.point("P", 4), still.point("P.direction", 4).length()),
        (DVec3::new(1.0, 2.0, 3.0), 1.0)
    );
    let ring = load("FRAMES:1\nPATH:P:1:9:<1,0,0>:<0,3,0>:<-1,0,2>:closed\nLOOP:P:repeat");
    assert_near(ring.point("P.direction", 9.0 - 1e-7), ring.point("P.direction", 9.0 + 1e-7), 1e-5);
    let back = load("FRAMES:1\nPATH:P:1:9:<0,0,0>:<2,0,0>:<0,0,0>");
    assert_near(back.point("P", 3), [1.0, 0.0, 0.0], 1e-6);
    assert_eq!(back.point("P.direction", 5).length(), 1.0);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn smooth_keys_pass_through_stay_between_and_never_jerk(steps in prop::collection::vec((1..20u32, -5..5i32), 2..8)) {
        let keys: Vec<(f64, f64)> = steps.iter().scan(0, |time, &(gap, value)| {
            *time += gap;
            Some((f64::from(*time), f64::from(value)))
        }).collect();
        let animation = load(&format!("FRAMES:1\nKEYS:A{}", keys.iter().map(|(t, v)| format!(":{t}={v}")).collect::<String>()));
        for &(time, value) in &keys {
            prop_assert_eq!(animation.number("A", time), value);
            // Beyond the ends it is still, so this also shows that they are flat.
            let [before, after] = speeds(&animation, "A", time);
            prop_assert!((before - after).abs() < 1e-3);
        }
        for [(start, from), (end, to)] in keys.array_windows().copied() {
            for step in 1..20 {
                let value = animation.number("A", start + (end - start) * f64::from(step) / 20.0);
                prop_assert!((from.min(to)..=from.max(to)).contains(&value));
            }
        }
    }

    #[test]
    fn a_path_meets_its_points_at_constant_speed(points in prop::collection::vec(prop::array::uniform3(-9.0..9.0f64), 2..7), closed: bool) {
        let written: String = points.iter().map(|&point| format!(":{}", vector(point.into()))).collect();
        let animation = load(&format!("FRAMES:1\nPATH:P:0:1{written}{}", if closed { ":closed" } else { "" }));
        let places: Vec<DVec3> = (0..=8000).map(|step| animation.point("P", f64::from(step) / 8000.0)).collect();
        let chords: Vec<f64> = places.windows(2).map(|pair| pair[0].distance(pair[1])).collect();
        let total: f64 = chords.iter().sum();
        // The last part is left out so that no part ends just where a two-point ring turns back.
        for part in chords.chunks_exact(1500) {
            prop_assert!((part.iter().sum::<f64>() / total / (1500.0 / 8000.0) - 1.0).abs() < 1e-3);
        }
        for point in points {
            prop_assert!(places.iter().any(|place| place.distance(point.into()) <= total / 8000.0));
        }
        let step = animation.point("P", 0.3 + 1e-7) - animation.point("P", 0.3);
        prop_assert!((step / (1e-7 * total)).distance(animation.point("P.direction", 0.3)) < 1e-3);
    }
}
