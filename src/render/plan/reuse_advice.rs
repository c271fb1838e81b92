//! Says why frames share no work though they were asked to, or that they could if they were.

use super::Plan;
use super::frames::SourcePlan;
use super::light::{FEWEST_FRAMES, LightPlan};
use super::patches::{PatchPlan, too_few_images};
use super::views::{FEWEST_VIEWS, STILL_LAMPS, ViewPlan};
use crate::files::name_of;
use crate::frames::{Frame, FrameSet, Moment};
use crate::project::ShotFrame;
use crate::render::sweep::fewest_for_probe;

/// The lines about some stale `images`. Unless it `explains`, it passes over a frame that shares work
/// in any one of the ways that were asked for.
pub fn reuse_advice(
    plan: &Plan,
    images: impl IntoIterator<Item = ShotFrame>,
    explains: bool,
) -> Vec<String> {
    let mut lines = Vec::new();
    for (planned, frames) in plan.sources.iter().zip(plan.film().by_source(images)) {
        let mut advice = reasons(planned, &frames, explains);
        advice.extend(suggestion(planned, &frames));
        if plan.film().as_plain().is_none() {
            let script = name_of(&planned.setup.project.script.source.path);
            advice = advice.iter().map(|line| format!("{script}: {line}")).collect();
        }
        lines.extend(advice);
    }
    lines
}

fn reasons(planned: &SourcePlan, frames: &[Frame], explains: bool) -> Vec<String> {
    let setup = &planned.setup;
    let mut patched = Vec::new();
    if let Some(patches) = &planned.patches {
        patched = patched_frames(planned, patches, frames);
    }

    let mut without_light = FrameSet::default();
    let mut without_view = FrameSet::default();
    let mut without_patch = FrameSet::default();
    for &frame in frames {
        let has_light = planned.frames[&frame].light.is_some();
        let has_view = planned.frames[&frame].shares_parse();
        let has_patch = patched.binary_search(&frame).is_ok();
        if !explains && (has_light || has_view || has_patch) {
            continue;
        }
        if !has_light {
            without_light.push(frame);
        }
        if !has_view {
            without_view.push(frame);
        }
        if !has_patch {
            without_patch.push(frame);
        }
    }

    let mut lines = Vec::new();
    // Whoever asks for several kinds of reuse need not hear that a scene has no light to save.
    let is_light_expected = setup.dependencies().uses_any(&["photons", "radiosity"])
        || (planned.views.is_none() && planned.patches.is_none());
    if let Some(lights) = &planned.lights
        && let Some(first) = without_light.iter().next()
        && is_light_expected
    {
        let reason = lights.reason_for_no_light(setup, first);
        lines.push(format!("No light is reused for {without_light}, because {reason}"));
    }
    if let Some(views) = &planned.views
        && let Some(first) = without_view.iter().next()
    {
        let reason = views.reason_for_no_view(setup, first);
        lines.push(format!("No parse is shared for {without_view}, because {reason}"));
    }
    if let Some(patches) = &planned.patches
        && let Some(first) = without_patch.iter().next()
    {
        let reason = if patches.covers(&planned.frames[&first]) {
            too_few_images(setup)
        } else {
            patches.reason_for_no_patch(setup, first)
        };
        lines.push(format!("No pixels are reused for {without_patch}, because {reason}"));
    }
    lines
}

/// Those of the stale `frames` that have masks, unless they are too few to be worth a probe.
fn patched_frames(planned: &SourcePlan, patches: &PatchPlan, frames: &[Frame]) -> Vec<Frame> {
    let mut patched = frames.to_vec();
    patched.retain(|frame| patches.covers(&planned.frames[frame]));
    let images: usize = patched.iter().map(|frame| planned.frames[frame].samples.len()).sum();
    if images < fewest_for_probe(&planned.setup) { Vec::new() } else { patched }
}

/// The first way of sharing work that was not asked for, and that would suit some of the frames.
fn suggestion(planned: &SourcePlan, frames: &[Frame]) -> Option<String> {
    suggest_saved_light(planned, frames)
        .or_else(|| suggest_views(planned, frames))
        .or_else(|| suggest_patches(planned, frames))
}

fn suggest_saved_light(planned: &SourcePlan, frames: &[Frame]) -> Option<String> {
    if planned.lights.is_some() || frames.len() < FEWEST_FRAMES {
        return None;
    }

    let setup = &planned.setup;
    let lights = LightPlan::new(setup);
    let mut filler = setup.filler();
    let mut could_share = FrameSet::default();
    for &frame in frames {
        let samples = &planned.frames[&frame].samples;
        let moments: Vec<Moment> = samples.iter().map(|sample| sample.moment).collect();
        if lights.light_for(setup, &moments, &mut filler).is_some() {
            could_share.push(frame);
        }
    }
    if could_share.iter().count() < FEWEST_FRAMES {
        return None;
    }
    Some(format!(
        "Only the camera moves in {could_share}, so `--reuse-light` would work out their light \
         just once"
    ))
}

fn suggest_views(planned: &SourcePlan, frames: &[Frame]) -> Option<String> {
    let setup = &planned.setup;
    let has_camera_move = !setup.project.timeline().graph.camera.tracks.is_empty();
    if planned.views.is_some() || frames.len() < FEWEST_VIEWS || !has_camera_move {
        return None;
    }

    let views = ViewPlan::new(setup);
    if views.needs_still_lamps(setup) {
        return Some(format!("`--reuse` may parse the scene far less often, but {STILL_LAMPS}"));
    }
    let mut filler = setup.filler();
    let mut could_share = FrameSet::default();
    for &frame in frames {
        if views.world_for(setup, &setup.project.moments(frame), &mut filler).is_some() {
            could_share.push(frame);
        }
    }
    if could_share.iter().count() < FEWEST_VIEWS {
        return None;
    }
    Some(format!(
        "Only the camera moves in {could_share}, so `--reuse` may parse the scene far less often"
    ))
}

fn suggest_patches(planned: &SourcePlan, frames: &[Frame]) -> Option<String> {
    let images: usize = frames.iter().map(|frame| planned.frames[frame].samples.len()).sum();
    if planned.patches.is_some() || images < fewest_for_probe(&planned.setup) {
        return None;
    }

    let patches = PatchPlan::new(&planned.setup, &planned.frames);
    let patched = patched_frames(planned, &patches, frames);
    if patched.is_empty() {
        return None;
    }
    let could_patch: FrameSet = patched.into_iter().collect();
    Some(format!(
        "Only some objects move in {could_patch}, so `--reuse` may trace far fewer pixels"
    ))
}
