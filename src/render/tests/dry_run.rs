//! Whatever state OUT is in, a dry run leaves it alone and says what the next render does.

use std::fs;

use super::fixture::{Cut, Fixture, Look, Shortcuts};
use super::scenes::SceneKind;
use crate::render::Reuse;

const SHARP: Look = Look { cut: Cut::None, is_blurred: false, fps: None };

fn walk_states(kind: SceneKind, look: Look, reuses: bool) {
    let fixture = Fixture::new(kind, look);
    let all = Shortcuts { last_frame_only: false, reuses };
    let last = Shortcuts { last_frame_only: true, reuses };
    let case = format!("{kind:?}, {look:?}");

    fixture.assert_dry_run_agrees(last, Reuse::WhatIsFresh, &format!("{case}, cold"));
    fixture.assert_dry_run_agrees(all, Reuse::WhatIsFresh, &format!("{case}, partly fresh"));
    let jobs = fixture.jobs();
    fixture.assert_dry_run_agrees(all, Reuse::WhatIsFresh, &format!("{case}, fresh"));
    fs::write(fixture.path("step1.inc"), "// edited").unwrap();
    fixture.assert_dry_run_agrees(all, Reuse::WhatIsFresh, &format!("{case}, edited"));

    for reuse in [Reuse::WhatIsFresh, Reuse::Nothing] {
        fixture.clear();
        assert!(fixture.render(all, Some(jobs / 2 - 1)).is_err(), "{case}");
        fixture.assert_dry_run_agrees(all, reuse, &format!("{case}, interrupted"));
    }
}

#[test]
fn a_dry_run_foretells_each_kind_of_scene() {
    let blurred_shot = Look { cut: Cut::Shot { speed: 0.5 }, is_blurred: true, fps: None };
    for look in [SHARP, blurred_shot] {
        walk_states(SceneKind::Plain, look, false);
        walk_states(SceneKind::ComputedInclude, look, false);
        walk_states(SceneKind::Counter, look, false);
        walk_states(SceneKind::LitLampJump, look, true);
    }
}

#[test]
fn a_dry_run_knows_that_an_image_with_a_wider_number_is_kept() {
    let fixture = Fixture::new(SceneKind::Plain, SHARP);
    fixture.render(Shortcuts::default(), None).unwrap();
    let jobs = fixture.jobs();
    fs::rename(fixture.path("out/scene_0002.png"), fixture.path("out/scene_00002.png")).unwrap();
    fixture.assert_dry_run_agrees(Shortcuts::default(), Reuse::WhatIsFresh, "renumbered");
    assert_eq!(fixture.jobs(), jobs);
}
