//! Works out the moments and the light of each frame of one shot's source.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::light::{LightPlan, SharedLight};
use super::patches::PatchPlan;
use super::views::ViewPlan;
use crate::diagnostic::quoted;
use crate::frames::{Frame, Moment};
use crate::render::ingredients::Ingredients;
use crate::render::key::{ProductKey, hash_of_numbers};
use crate::render::setup::RenderSetup;
use crate::scene::Filler;

/// The frames that are wanted of one shot's source.
pub struct SourcePlan {
    /// Of numbered steps, this is the first. Each frame has the setup of its own.
    pub setup: Arc<RenderSetup>,
    /// There is one only if light is to be reused.
    pub lights: Option<LightPlan>,
    /// There is one only if parses are to be shared.
    pub views: Option<ViewPlan>,
    /// There is one only if pixels are to be reused.
    pub patches: Option<PatchPlan>,
    pub frames: BTreeMap<Frame, FramePlan>,
}

/// What goes into one frame's image.
pub struct FramePlan {
    pub setup: Arc<RenderSetup>,
    /// Frames with the same hash have the same pixels.
    pub hash: u128,
    /// The different scenes that it shows. A sharp frame counts as a blur of one sample.
    pub samples: Vec<BlurSample>,
    pub light: Option<Arc<SharedLight>>,
}

/// A scene that povray is to render for a frame.
#[derive(Clone, Copy)]
pub struct BlurSample {
    pub moment: Moment,
    pub hash: u128,
    /// How many of the frame's moments have just this scene.
    pub count: u32,
    /// The hash of its world, if it is to share a parse with other views of that.
    pub world: Option<u128>,
}

/// The ways in which a source's frames may share their work.
#[derive(Clone, Copy)]
struct ReusePlans<'a> {
    lights: Option<&'a LightPlan>,
    views: Option<&'a ViewPlan>,
}

impl SourcePlan {
    pub fn new(setup: RenderSetup, frames: &[Frame]) -> Self {
        let setup = Arc::new(setup);
        let lights = if setup.settings.reuses_light { Some(LightPlan::new(&setup)) } else { None };
        let views = if setup.settings.shares_parses { Some(ViewPlan::new(&setup)) } else { None };
        let reuse = ReusePlans { lights: lights.as_ref(), views: views.as_ref() };

        let mut frames_by_step: BTreeMap<usize, Vec<Frame>> = BTreeMap::new();
        for &frame in frames {
            frames_by_step.entry(setup.project.step_index_of(frame)).or_default().push(frame);
        }
        let frames = frames_by_step
            .into_par_iter()
            .flat_map(|(step, frames)| {
                let own =
                    if step == 0 { Arc::clone(&setup) } else { Arc::new(setup.of_step(step)) };
                plan_frames(&own, reuse, &frames)
            })
            .collect();
        let mut patches = None;
        if setup.settings.reuses_pixels {
            patches = Some(PatchPlan::new(&setup, &frames));
        }
        Self { setup, lights, views, patches, frames }
    }

    pub fn key(&self, frame: Frame) -> ProductKey {
        self.setup.key(self.frames[&frame].hash)
    }

    /// What goes into a frame's image, for telling the user later what has changed.
    pub fn ingredients(&self, frame: Frame) -> Ingredients {
        let planned = &self.frames[&frame];
        let setup = &planned.setup;

        let mut ingredients = setup.shared_ingredients.clone();
        ingredients.add("POV-Ray's version", setup.povray.version().as_bytes());
        if setup.effects.reads_frame_count {
            let count = setup.loop_numbers(frame).frame_count;
            ingredients.add("the count of frames", &count.to_le_bytes());
        }
        if planned.is_blurred() {
            let times = planned.samples.iter().flat_map(|sample| sample.moment.time.to_le_bytes());
            ingredients.add("the blur", &times.collect::<Vec<u8>>());
        }
        if planned.shares_parse() && !setup.settings.is_preview {
            ingredients.add("sharing a parse", b"");
        }
        if let Some(light) = &planned.light {
            ingredients.add("the saved light", &light.hash.to_le_bytes());
        }

        let graph = &setup.project.timeline().graph;
        for instance in &graph.trajectories {
            let name = format!("the look of {}", quoted(&graph.bones[instance.carrier].bone.name));
            ingredients.add(&name, instance.look.signature(&instance.trajectory).as_bytes());
        }
        let mut filler = setup.filler();
        filler.go_to(setup.project.moment(frame));
        let values =
            filler.values().map(|(query, text)| (quoted(graph.subject_of(query)), xxh3_64(text)));
        ingredients.add_all("another value", values);
        ingredients
    }
}

fn plan_frames(
    setup: &Arc<RenderSetup>,
    reuse: ReusePlans<'_>,
    frames: &[Frame],
) -> Vec<(Frame, FramePlan)> {
    let planned = frames.par_iter().map_init(
        || setup.filler(),
        |filler, &frame| (frame, FramePlan::new(setup, reuse, frame, filler)),
    );
    planned.collect()
}

impl FramePlan {
    fn new(
        setup: &Arc<RenderSetup>,
        reuse: ReusePlans<'_>,
        frame: Frame,
        filler: &mut Filler<'_>,
    ) -> Self {
        // A scene that passes state would take a step for each further moment that is rendered.
        let moments = if setup.effects.passes_state() {
            vec![setup.project.moment(frame)]
        } else {
            setup.project.moments(frame)
        };
        let mut world = None;
        if let Some(views) = reuse.views
            && setup.project.has_exact_camera()
        {
            world = views.world_for(setup, &moments, filler);
        }
        let light = reuse.lights.and_then(|lights| lights.light_for(setup, &moments, filler));

        let mut samples: Vec<BlurSample> = Vec::new();
        for moment in moments {
            let mut hash = setup.hash_of(moment, filler);
            if let Some(light) = &light {
                hash = hash_of_numbers(b"light", [hash, light.hash]);
            }
            // A view's edges differ a little from a plain render's. A draft is good enough either way.
            if world.is_some() && !setup.settings.is_preview {
                hash = hash_of_numbers(b"tile 1", [hash]);
            }
            match samples.iter_mut().find(|sample| sample.hash == hash) {
                Some(same) => same.count += 1,
                None => samples.push(BlurSample { moment, hash, count: 1, world }),
            }
        }
        samples.sort_by_key(|sample| sample.hash);

        let hash = if let [only] = samples[..] {
            only.hash
        } else {
            let numbers = samples.iter().flat_map(|sample| [sample.hash, sample.count.into()]);
            hash_of_numbers(b"blur", numbers)
        };
        Self { setup: Arc::clone(setup), hash, samples, light }
    }

    pub fn shares_parse(&self) -> bool {
        self.samples.iter().any(|sample| sample.world.is_some())
    }

    pub fn is_blurred(&self) -> bool {
        self.samples.len() > 1
    }
}
