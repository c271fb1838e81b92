//! Finds the moments that differ only in their camera. All of a scene but its camera is its *world*.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::obstacles::neighbours_of;
use crate::diagnostic::quoted;
use crate::frames::{Frame, Moment};
use crate::render::key::hash_of_numbers;
use crate::render::setup::RenderSetup;
use crate::scene::{Filler, Lighting};

/// A moment of a camera move, with the hash of its scene.
#[derive(Clone, Copy)]
pub struct CameraView {
    pub moment: Moment,
    pub hash: u128,
}

/// The hash of the world that all of some moments have, if they have the same.
pub fn common_world(
    setup: &RenderSetup,
    lighting: &Lighting,
    moments: &[Moment],
    filler: &mut Filler<'_>,
) -> Option<u128> {
    let (&first, others) = moments.split_first()?;
    let world = world_hash(setup, lighting, first, filler);
    let is_common =
        others.iter().all(|&moment| world_hash(setup, lighting, moment, filler) == world);
    if is_common { Some(world) } else { None }
}

/// The hash of the whole scene at a moment, but for its camera.
fn world_hash(
    setup: &RenderSetup,
    lighting: &Lighting,
    moment: Moment,
    filler: &mut Filler<'_>,
) -> u128 {
    filler.go_to(moment);
    let numbers = setup.loop_numbers(moment.frame);
    let mut hashes = vec![setup.shared_hash, lighting.hash(filler), numbers.frame_count.into()];
    if lighting.reads_time {
        let position = setup.position_between_frames(moment).map_or(0, f64::to_bits);
        hashes.extend([u128::from(numbers.frame), position.into()]);
    }
    hash_of_numbers(b"world", hashes)
}

/// The different frames of the script, in order, under the hashes of their worlds.
pub fn views_by_world(setup: &RenderSetup, lighting: &Lighting) -> HashMap<u128, Vec<CameraView>> {
    let frames = (1..=setup.project.frame_count()).into_par_iter().map(Frame);
    let views: Vec<(u128, CameraView)> = frames
        .map_init(
            || setup.filler(),
            |filler, frame| {
                let moment = setup.project.moment(frame);
                let view = CameraView { moment, hash: setup.hash_of(moment, filler) };
                (world_hash(setup, lighting, moment, filler), view)
            },
        )
        .collect();

    let mut seen = HashSet::new();
    let mut by_world: HashMap<u128, Vec<CameraView>> = HashMap::new();
    for (world, view) in views {
        if seen.insert((world, view.hash)) {
            by_world.entry(world).or_default().push(view);
        }
    }
    by_world
}

/// What keeps a frame from having its neighbours' world.
pub fn why_worlds_differ(setup: &RenderSetup, lighting: &Lighting, frame: Frame) -> String {
    let [before, after] = neighbours_of(setup, frame);
    for ((query, old_text), (_, new_text)) in lighting.values(&before).zip(lighting.values(&after))
    {
        if old_text != new_text {
            let name = quoted(setup.project.timeline().graph.subject_of(query));
            return format!("{name} changes, and may reach more than the camera");
        }
    }
    if lighting.reads_time {
        "`clock` or `frame_number` may reach more than the camera".into()
    } else {
        "too few frames differ only in their camera".into()
    }
}
