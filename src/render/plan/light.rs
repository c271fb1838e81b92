//! Finds the frames that differ only in their camera, and so can share photons and radiosity.
//!
//! It always looks at every frame of the script, so that a frame gets the same light whichever
//! others are rendered with it.

use std::collections::HashMap;
use std::sync::Arc;

use super::obstacles::UNFORESEEN_CODE;
use super::worlds::{CameraView, common_world, views_by_world, why_worlds_differ};
use crate::frames::{Frame, Moment};
use crate::order::spread_rank;
use crate::render::key::hash_of_numbers;
use crate::render::setup::RenderSetup;
use crate::scene::{Filler, Lighting};

/// With fewer different frames than this, gathering their light saves too little.
pub const FEWEST_FRAMES: usize = 3;
const FRAMES_PER_VIEW: usize = 24;
const MOST_VIEWS: usize = 15;

/// The light that the frames of one camera move share.
pub struct SharedLight {
    /// The hash of the whole scene but its camera, which decides the photons.
    pub world_hash: u128,
    /// The hash of the photons and the radiosity together.
    pub hash: u128,
    pub has_photons: bool,
    pub has_radiosity: bool,
    /// The views along the move from which the light is gathered, in that order.
    pub views: Vec<CameraView>,
}

/// All the light that a scene's frames can share.
pub struct LightPlan {
    /// What may reach more than the camera, or else why no light can be shared at all.
    lighting: Result<Lighting, &'static str>,
    by_world: HashMap<u128, Arc<SharedLight>>,
}

impl LightPlan {
    pub fn new(setup: &RenderSetup) -> Self {
        let lighting = lighting_of(setup);
        let mut by_world = HashMap::new();
        if let Ok(lighting) = &lighting {
            for (world_hash, views) in views_by_world(setup, lighting) {
                if views.len() >= FEWEST_FRAMES {
                    by_world
                        .insert(world_hash, Arc::new(SharedLight::new(setup, world_hash, &views)));
                }
            }
        }
        Self { lighting, by_world }
    }

    pub fn lights(&self) -> impl Iterator<Item = &SharedLight> {
        self.by_world.values().map(Arc::as_ref)
    }

    /// The light of a frame, if all of its moments have the same.
    pub fn light_for(
        &self,
        setup: &RenderSetup,
        moments: &[Moment],
        filler: &mut Filler<'_>,
    ) -> Option<Arc<SharedLight>> {
        let lighting = self.lighting.as_ref().ok()?;
        let world = common_world(setup, lighting, moments, filler)?;
        self.by_world.get(&world).cloned()
    }

    /// What keeps a frame from sharing its neighbours' light.
    pub fn reason_for_no_light(&self, setup: &RenderSetup, frame: Frame) -> String {
        let lighting = match &self.lighting {
            Ok(lighting) => lighting,
            Err(reason) => return (*reason).into(),
        };
        why_worlds_differ(setup, lighting, frame)
    }
}

impl SharedLight {
    /// `all_views` are the different frames of the move, in order.
    fn new(setup: &RenderSetup, world_hash: u128, all_views: &[CameraView]) -> Self {
        let has_radiosity = setup.dependencies().uses_any(&["radiosity"]);
        let views: Vec<CameraView> =
            views_to_gather(all_views.len()).into_iter().map(|index| all_views[index]).collect();

        let mut hashes = vec![world_hash];
        if has_radiosity {
            hashes.extend(views.iter().map(|view| view.hash));
        }
        let is_gathered_at_full_size = has_radiosity && setup.effects.reads_image_size;
        let kind: &[u8] = if is_gathered_at_full_size { b"full-size views" } else { b"views" };
        Self {
            world_hash,
            hash: hash_of_numbers(kind, hashes),
            has_photons: setup.dependencies().uses_any(&["photons"]),
            has_radiosity,
            views,
        }
    }
}

fn lighting_of(setup: &RenderSetup) -> Result<Lighting, &'static str> {
    let effects = &setup.effects;
    let quality = setup.settings.final_number("quality", setup.options());
    if !setup.dependencies().uses_any(&["photons", "radiosity"]) {
        Err("the scene has no photons and no radiosity")
    } else if quality.is_some_and(|quality| quality < 9.0) {
        Err("this quality leaves out photons and radiosity")
    } else if setup.project.step_pattern().is_some() {
        Err("each numbered step has light of its own")
    } else if effects.manages_own_light {
        Err("the scene saves or loads its light by itself")
    } else if effects.passes_state() || effects.writes_files {
        Err("the scene writes files")
    } else {
        let lighting = Lighting::of(setup.project.scene(), setup.dependencies());
        lighting.ok_or(UNFORESEEN_CODE)
    }
}

/// Which of `count` frames to gather from. The middle one has most in common with the rest, so it
/// is first, and those that are then gathered together lie far apart.
fn views_to_gather(count: usize) -> Vec<usize> {
    let gaps = count.div_ceil(FRAMES_PER_VIEW).clamp(2, MOST_VIEWS - 1);
    let mut steps_from_middle: Vec<usize> = (0..=gaps).collect();
    steps_from_middle.sort_by_key(|&steps| spread_rank(steps));

    let mut indices = Vec::new();
    for steps in steps_from_middle {
        let stop = (gaps / 2 + steps) % (gaps + 1);
        indices.push(stop * (count - 1) / gaps);
    }
    indices
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_is_gathered_from_the_middle_first_and_from_both_ends() {
        assert_eq!(views_to_gather(49)[0], 16);
        for (count, expected) in [(3, vec![0, 1, 2]), (49, vec![0, 16, 32, 48])] {
            let mut views = views_to_gather(count);
            views.sort();
            assert_eq!(views, expected);
        }
        assert_eq!(views_to_gather(100_000).len(), MOST_VIEWS);
    }
}
