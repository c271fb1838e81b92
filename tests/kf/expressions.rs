//! EXPR.

use proptest::prelude::*;

use crate::support::{Folder, load, seeded};

fn value_of(expression: &str) -> Vec<f64> {
    load(&format!("FRAMES:1\nEXPR:A:{expression}")).parts("A", 1)
}

#[test]
#[ignore = "needs povray"]
fn povray_agrees_with_every_function_and_operator_that_it_shares() {
    let unary = "sin cos tan asin acos atan sinh cosh tanh asinh atanh degrees radians exp abs floor ceil int";
    let mut expressions = Vec::new();
    for name in unary.split(' ') {
        expressions.push(format!("{name}(0.6)"));
        expressions.push(format!("{name}(-0.35)"));
    }
    expressions.extend(
        "acos(1.5); acosh(2.5); sqrt(7); ln(7); log(7); pow(1.7, -2.2); atan2(-1, -3); div(-7, 2); mod(-7.5, 2); mod(7.5, -2); \
         min(3, -1, 2); max(3, 5, 2); select(-1, 2, 3); select(0, 2, 3); select(0, 2, 3, 4); select(1e-12, 2, 3, 4); \
         vlength(<1,2,3>); vlength(2); vnormalize(<1,-2,3>); vdot(<1,2,3>, <4,-5,6>); vcross(<1,2,3>, <4,-5,6>); \
         vrotate(<1,2,3>, <10,50,-80>); vrotate(<1,2>, 90); vaxis_rotate(<1,2,3>, <2,-1,1>, 33); \
         2 + 3 * -4 / 5 - 1; 8 / 4 / 2; (1 | 0 & 0); (0 & 0 | 1); (3 > 2 > 1); (1 = 2 < 3); (1 + 1 = 2 & 2 != 3); !0 + 1; --2; \
         (1 ? 2 : 0 ? 3 : 4); (0 ? x : y * 2); (1 = 1 + 1e-11); (1 <= 1 - 1e-11); (1 < 1 + 1e-11); (2 >= 3); (1e-11 ? 1 : 2); \
         (<1,2,3> < 2); <1,2,3> * <4,5,6> + 1; <1,2,3>.y * pi; (<1,2,3> - z).blue"
            .split("; ")
            .map(String::from),
    );
    let prints = expressions.iter().map(|expression| {
        format!("#debug concat(\"=\", vstr(3, ({expression}) + <0,0,0>, \",\", 0, 12), \"\\n\")\n")
    });
    let rows = Folder::new("", prints.collect::<String>()).povray_says("scene.pov");
    assert_eq!(rows.len(), expressions.len());
    for (expression, expected) in expressions.iter().zip(rows) {
        let found = value_of(&format!("({expression}) + <0,0,0>"));
        assert!(
            found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-9),
            "{expression}: {found:?}, not {expected:?}"
        );
    }
}

#[test]
fn expressions_read_tracks_in_any_order_and_at_any_time() {
    let script = "FRAMES:5\nFPS:2\nEXPR:A:B(frame + 1).y + V.x\nEXPR:B:V * 10\nANIMATIONPOINT:V:1:5:<1,0>:<5,4>\nEXPR:T:<frame,frames,fps,time,clock>";
    let animation = load(script);
    assert_eq!(animation.series("A"), [11.0, 22.0, 33.0, 44.0, 45.0]);
    assert_eq!(animation.parts("T", 4), [4.0, 5.0, 2.0, 1.5, 0.75]);
    assert_eq!(load("FRAMES:1\nEXPR:A:clock").number("A", 1), 0.0);
}

#[test]
fn kfs_own_functions_and_shadowing() {
    assert_eq!(value_of("clamp(<-1,0.5,3>, 0, 1) + mix(10, 20, 0.25)"), [12.5, 13.0, 13.5]);
    assert_eq!(value_of("(0 ? 1 / 0 : 2)"), [2.0]);
    assert_eq!(value_of("sin(5) + time + pi\nEXPR:sin:frame\nEXPR:time:20\nEXPR:pi:300"), [325.0]);
}

fn assert_refused(lines: &str, message: &str) {
    Folder::new(&format!("FRAMES:1\n{lines}"), "").kf("Script.kfs").fails(message);
}

#[test]
fn long_expressions_run_and_runaway_ones_are_refused() {
    assert_eq!(value_of(&format!("0{}", "+1".repeat(200_000))), [200_000.0]);
    assert_refused(&format!("EXPR:A:{}1", "(-".repeat(50_000)), "nested more than 64");
    let doubling = (1..31).map(|n| format!("EXPR:A{n}:A{0}(frame + 1) + A{0}(frame - 1)\n", n - 1));
    assert_refused(
        &format!("EXPR:A0:frame\n{}", doubling.collect::<String>()),
        "multiply beyond the limit",
    );
    let chain = (1..20_000).map(|n| format!("EXPR:A{}:A{n} + 1\n", n - 1)).collect::<String>();
    assert_eq!(load(&format!("FRAMES:1\nEXPR:A19999:1\n{chain}")).number("A0", 1), 20_000.0);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn noise_is_bounded_smooth_and_depends_on_its_seed(x in -1e3..1e3f64, seed in 0..1000i32) {
        let [here, near, other] = value_of(&format!("<noise({x}, {seed}), noise({x} + 1e-4, {seed}), noise({x}, {seed} + 1)>"))[..] else { panic!() };
        prop_assert!(here.abs() <= 1.0 && (here - near).abs() < 4e-4 && here != other);
    }

    #[test]
    fn arithmetic_follows_the_usual_precedence(a in -99..99i32, b in -99..99i32, c in 1..99i32, d in -99..99i32) {
        let [a, b, c, d] = [a, b, c, d].map(f64::from);
        prop_assert_eq!(value_of(&format!("{a} - {b} / {c} * {d} - ({a} - {d})"))[0] as f32, (a - b / c * d - (a - d)) as f32);
    }
}

#[test]
fn signed_seconds_are_one_time_however_they_are_written() {
    // At 24 frames a second, half a second before frame 1 is frame -11.
    for (time, frame) in [
        ("-0.5s", -11.0),
        ("(-0.5s)", -11.0),
        ("-0.5s + 0", -11.0),
        ("-1s + 0.5s", -11.0),
        ("max(-0.5s, -1s)", -11.0),
        ("(+0.5s)", 13.0),
        ("-0.5s + grab", 18.0),
        ("grab + (-0.5s)", 18.0),
        ("-0.5s * 2 + 30", 6.0),
    ] {
        let script = format!("FRAMES:2\nMARK:grab:30\nMARK:start:{time}\nEXPR:Start:start");
        assert_eq!(load(&script).number("Start", 1), frame, "{time}");
    }
    let script = load("FRAMES:2\nCONST:Back:(-0.5s)\nEXPR:Length:Back\nEXPR:Time:-0.5s");
    assert_eq!(script.number("Length", 1), -12.0);
    assert_eq!(script.number("Time", 1), -11.0);
}
