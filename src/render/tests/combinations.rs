//! For each kind of scene, in each film, blurred or not and at each rate: `--frames`, `--reuse`
//! and an interrupt leave the pictures of a cold, plain render.

use std::collections::BTreeMap;

use super::fixture::{Cut, Fixture, Look, Shortcuts};
use super::scenes::SceneKind;
use crate::frames::Frame;
use crate::interrupt::Interrupted;

const SHARP: Look = Look { cut: Cut::None, is_blurred: false, fps: None };
const WITH_REUSE: Shortcuts = Shortcuts { last_frame_only: false, reuses: true };

fn all_looks() -> Vec<Look> {
    let mut looks = Vec::new();
    let shots = [1.0, 2.0, 0.5].map(|speed| Cut::Shot { speed });
    for cut in [Cut::None].into_iter().chain(shots) {
        for is_blurred in [false, true] {
            for fps in [None, Some(12.0)] {
                looks.push(Look { cut, is_blurred, fps });
            }
        }
    }
    looks
}

fn all_shortcuts() -> Vec<Shortcuts> {
    let mut all = Vec::new();
    for last_frame_only in [false, true] {
        for reuses in [false, true] {
            all.push(Shortcuts { last_frame_only, reuses });
        }
    }
    all
}

/// How many of the script's frames pass in one frame of the output.
fn step_of(look: Look) -> f64 {
    let speed = match look.cut {
        Cut::None => 1.0,
        Cut::Shot { speed } => speed,
    };
    speed * 24.0 / look.fps.unwrap_or(24.0)
}

fn walk_combinations(kind: SceneKind) {
    for look in all_looks() {
        let fixture = Fixture::new(kind, look);
        let cold = fixture.render(Shortcuts::default(), None);
        if kind == SceneKind::Feedback && look.cut != Cut::None && step_of(look) != 1.0 {
            assert!(cold.is_err() && fixture.said.contains("not rendered there"), "{look:?}");
            continue;
        }
        let cold = cold.unwrap_or_else(|error| panic!("{look:?}: {error:#}"));
        assert_is_as_the_script_says(kind, look, &fixture, &cold);

        for shortcuts in all_shortcuts() {
            let case = format!("{look:?}, {shortcuts:?}");
            fixture.clear();
            assert_is_part_of(&cold, &fixture.render(shortcuts, None).expect(&case), &case);
            let jobs = fixture.jobs();

            fixture.clear();
            let error = fixture.render(shortcuts, Some(jobs / 2)).expect_err(&case);
            assert!(error.is::<Interrupted>(), "{case}: {error:#}");
            assert_is_part_of(&cold, &fixture.render(shortcuts, None).expect(&case), &case);
            // State starts again from the first frame, and neither masks nor unfinished radiosity are kept.
            let starts_over = kind.passes_state()
                || (shortcuts.reuses && (kind.is_lit() || kind == SceneKind::MovingPart));
            if !starts_over {
                assert_eq!(fixture.jobs(), jobs, "{case}: an interrupt lost finished work");
            }
        }
    }
}

fn assert_is_part_of(
    cold: &BTreeMap<Frame, [u8; 3]>,
    found: &BTreeMap<Frame, [u8; 3]>,
    case: &str,
) {
    for (frame, pixel) in found {
        assert_eq!(*pixel, cold[frame], "{case}: frame {frame}");
    }
}

/// Holds a cold render to pixels that are worked out without kf, or to a warning that says why not.
fn assert_is_as_the_script_says(
    kind: SceneKind,
    look: Look,
    fixture: &Fixture,
    cold: &BTreeMap<Frame, [u8; 3]>,
) {
    let first_time = if look.cut == Cut::None { 1.0 } else { 2.0 };
    let step = step_of(look);
    let is_renumbered = look.cut == Cut::None && look.fps.is_some();
    if kind.passes_state() {
        assert_eq!(fixture.said.contains("cannot be blurred"), look.is_blurred, "{look:?}");
        assert_eq!(fixture.said.contains("at this pace"), step < 1.0, "{look:?}");
        assert_eq!(fixture.said.contains("`--fps` changes"), is_renumbered, "{look:?}");
    }

    for (frame, pixel) in cold {
        let mut time = first_time + frame.index() as f64 * step;
        if kind.passes_state() {
            time = time.floor();
        }
        let expected = kind.pixel_at(time);
        // `--fps` gives a plain script's scene other frame numbers, and so another green.
        let channels: &[usize] = if is_renumbered { &[0, 2] } else { &[0, 1, 2] };
        // A shutter that is cut short at an end or a jump is centred up to a quarter step away.
        let tolerance = if look.is_blurred && !kind.passes_state() { 10.0 * step } else { 0.0 };
        for &channel in channels {
            let miss = f64::from(pixel[channel].abs_diff(expected[channel]));
            assert!(miss <= tolerance, "{look:?}: frame {frame} is {pixel:?}, not {expected:?}");
        }
    }
}

#[test]
fn a_plain_scene() {
    walk_combinations(SceneKind::Plain);
}

#[test]
fn a_scene_that_reads_the_clock() {
    walk_combinations(SceneKind::ReadsClock);
}

#[test]
fn a_scene_that_includes_by_a_computed_name() {
    walk_combinations(SceneKind::ComputedInclude);
}

#[test]
fn a_lit_scene_whose_camera_moves() {
    walk_combinations(SceneKind::LitCameraMove);
}

#[test]
fn a_lit_scene_whose_lamp_jumps() {
    walk_combinations(SceneKind::LitLampJump);
}

#[test]
fn a_scene_that_counts_in_a_file() {
    walk_combinations(SceneKind::Counter);
}

#[test]
fn a_scene_that_shows_its_last_image() {
    walk_combinations(SceneKind::Feedback);
}

#[test]
fn a_scene_in_which_one_part_moves() {
    walk_combinations(SceneKind::MovingPart);
}

#[test]
fn a_scene_whose_camera_moves_and_whose_lamp_jumps() {
    walk_combinations(SceneKind::CameraAndLampJump);
}

#[test]
fn masks_are_made_only_for_enough_stale_images() {
    let fixture = Fixture::new(SceneKind::MovingPart, SHARP);
    fixture.render(WITH_REUSE, None).unwrap();
    assert!(fixture.said.contains("Tracing about 10% of each image, for frames 1-12"));
    // A probe, a plate, an outer mask and three others come first.
    assert_eq!(fixture.jobs(), 6 + 12);

    std::fs::remove_file(fixture.path("out/scene_0005.png")).unwrap();
    fixture.render(WITH_REUSE, None).unwrap();
    fixture.render(Shortcuts::default(), None).unwrap();
    assert_eq!(fixture.jobs(), 6 + 12 + 1);
}

#[test]
fn only_the_frames_between_two_jumps_share_a_parse() {
    let fixture = Fixture::new(SceneKind::CameraAndLampJump, SHARP);
    fixture.render(WITH_REUSE, None).unwrap();
    assert!(!fixture.said.contains("No parse is shared"));
    // A view is not a plain image, and so the plain render makes each again.
    fixture.render(Shortcuts::default(), None).unwrap();
    assert_eq!(fixture.jobs(), 6 + 6);
}

#[test]
fn light_is_gathered_once_for_each_place_of_the_lamp_and_then_kept() {
    let fixture = Fixture::new(SceneKind::LitLampJump, SHARP);
    fixture.render(WITH_REUSE, None).unwrap();
    // Each place takes one job for photons and three for radiosity.
    assert_eq!(fixture.jobs(), 2 * 4 + 6);

    std::fs::remove_file(fixture.path("out/scene_0005.png")).unwrap();
    fixture.render(WITH_REUSE, None).unwrap();
    assert_eq!(fixture.jobs(), 2 * 4 + 6 + 1);
}

#[test]
fn a_failed_frame_fails_the_render_and_keeps_the_frames_before_it() {
    let fixture = Fixture::new(SceneKind::ComputedInclude, Look { is_blurred: true, ..SHARP });
    std::fs::remove_file(fixture.path("step0.inc")).unwrap();
    let error = fixture.render(Shortcuts::default(), None).unwrap_err();
    assert!(error.to_string().contains("no fresh image of frame 2"), "{error}");
    assert!(fixture.path("out/scene_0001.png").exists());
}
