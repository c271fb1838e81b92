//! SPRING and SWAY.

use std::f64::consts::TAU;

use crate::support::{Folder, assert_near, load};

/// The textbook's response of a spring to a step from 0 to 1, some seconds after that step.
fn step_response(frequency: f64, damping: f64, seconds: f64) -> f64 {
    let rate = TAU * frequency;
    if damping == 1.0 {
        return 1.0 - (1.0 + rate * seconds) * (-rate * seconds).exp();
    }
    let root = (1.0 - damping * damping).abs().sqrt();
    let angle = rate * root * seconds;
    let [even, odd] =
        if damping < 1.0 { [angle.cos(), angle.sin()] } else { [angle.cosh(), angle.sinh()] };
    1.0 - (-damping * rate * seconds).exp() * (even + damping / root * odd)
}

#[test]
fn a_spring_answers_a_step_as_the_textbook_says() {
    for (frequency, damping, fps) in
        [(2.0, 0.3, 24), (2.0, 1.0, 25), (0.7, 3.0, 30), (5.0, 0.0, 24)]
    {
        let loaded = load(&format!(
            "FPS:{fps}\nFRAMES:60\nSPRING:Lag:follow=5 + (frame >= 10):frequency={frequency}:damping={damping}"
        ));
        assert_eq!([1, 10].map(|frame| loaded.number("Lag", frame)), [5.0, 5.0]);
        for thirds in 30..180 {
            let frame = f64::from(thirds) / 3.0;
            let expected = 5.0 + step_response(frequency, damping, (frame - 10.0) / f64::from(fps));
            let found = loaded.number("Lag", frame);
            assert!((found - expected).abs() < 0.005, "{found} is not {expected} at {frame}");
        }
    }
}

#[test]
fn a_spring_follows_a_vector_or_another_spring_and_stops_exactly() {
    let loaded = load(
        "FRAMES:10s\nBONE:Arm\nSPRING:Arm.translate:follow=First:damping=1
SPRING:First:follow=<1,2,3> * (time >= 1):damping=1",
    );
    // Two critical springs in a row have the response of four equal lags.
    let x = TAU * 2.0 * 0.25;
    let share = 1.0 - (-x).exp() * (1.0 + x + x * x / 2.0 + x * x * x / 6.0);
    assert_near(loaded.point("Arm.head", 31), [share, 2.0 * share, 3.0 * share], 0.002);
    assert_eq!(loaded.parts("Arm.head", 200), [1.0, 2.0, 3.0]);
}

#[test]
fn another_frame_rate_samples_the_same_spring_and_set_replaces_it() {
    let folder = Folder::new("FRAMES:13\nSPRING:Lag:follow=time * time", "");
    let last_value = |options: &str, row: usize| {
        let table = folder.kf(&format!("values Script.kfs{options}")).clean().out;
        table.lines().nth(row).unwrap().rsplit(',').next().unwrap().to_owned()
    };
    assert_eq!(last_value("", 13), last_value(" --fps 50", 26));
    assert_eq!(last_value(" --set Lag=7", 13), "7");
}

#[test]
fn a_spring_that_cannot_run_says_why() {
    for (script, message) in [
        ("FRAMES:9\nSPRING:A:follow=B\nEXPR:B:A", "depend on each other: "),
        ("FRAMES:9\nSPRING:A:frequency=3", "SPRING needs `follow=`"),
        (
            "FRAMES:9\nSPRING:A:follow=sqrt(abs(frame - 4.5) - 0.2)",
            "`A` is not finite at frames 5-9",
        ),
        ("FRAMES:500000\nFOR:i=0..9:SPRING:A[i]:follow=time", "too many springs"),
    ] {
        Folder::new(script, "").kf("values Script.kfs").fails(message);
    }
}
