//! Finds the moments that differ only in their moving parts, and groups them to share masks.
//!
//! A patched image has the pixels of a plain one. So, unlike saved light and shared parses, this
//! looks only at the frames that are wanted, and adds nothing to any key.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::frames::FramePlan;
use super::obstacles::{NO_PLAIN_BLOCKS, UNFORESEEN_CODE, check_frames_can_share, neighbours_of};
use crate::diagnostic::quoted;
use crate::frames::{Frame, Moment};
use crate::render::key::hash_of_numbers;
use crate::render::setup::RenderSetup;
use crate::render::sweep::{Sweep, fewest_for_probe, mask_count};
use crate::scene::MovingParts;

pub struct PatchPlan {
    /// This holds the reason if no frame can be patched.
    parts: Result<Arc<MovingParts>, &'static str>,
    masks: HashMap<SampleId, Arc<MaskPlan>>,
}

/// The plate that some moments share, and the probe that decides whether they use it.
pub struct PlatePlan {
    /// The scene without its moving parts.
    pub bare: Arc<Sweep>,
    pub probe: Arc<Sweep>,
    /// The sweep of all the moments. Its outer mask spares the other masks most of the image.
    pub whole: Arc<Sweep>,
}

/// The mask that some of a plate's moments share, which lie close together in time.
pub struct MaskPlan {
    pub plate: Arc<PlatePlan>,
    pub sweep: Arc<Sweep>,
}

/// The hash of a scene or of a part of it, and whether it is for a blurred frame.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct SampleId {
    hash: u128,
    is_for_blur: bool,
}

/// A moment that is to be rendered.
#[derive(Clone, Copy)]
struct PatchSample {
    id: SampleId,
    moment: Moment,
}

/// The different moments that have the same scene but for its moving parts, and so can share a plate.
#[derive(Default)]
struct PlateGroup {
    samples: Vec<PatchSample>,
    frames: Vec<Frame>,
}

impl PatchPlan {
    pub fn new(setup: &RenderSetup, frames: &BTreeMap<Frame, FramePlan>) -> Self {
        let parts = moving_parts(setup, frames).map(Arc::new);
        let mut masks = HashMap::new();
        if let Ok(parts) = &parts {
            let fewest = fewest_for_probe(setup);
            for (rest, group) in plate_groups(setup, parts, frames) {
                if group.samples.len() >= fewest {
                    masks.extend(plan_masks(parts, rest, group));
                }
            }
        }
        Self { parts, masks }
    }

    /// The mask for the one of a frame's samples that has this hash.
    pub fn mask_for(&self, frame: &FramePlan, hash: u128) -> Option<&MaskPlan> {
        self.masks.get(&SampleId { hash, is_for_blur: frame.is_blurred() }).map(Arc::as_ref)
    }

    pub fn covers(&self, frame: &FramePlan) -> bool {
        frame.samples.iter().any(|sample| self.mask_for(frame, sample.hash).is_some())
    }

    /// What keeps a frame from being patched.
    pub fn reason_for_no_patch(&self, setup: &RenderSetup, frame: Frame) -> String {
        let parts = match &self.parts {
            Ok(parts) => parts,
            Err(reason) => return (*reason).into(),
        };

        let [before, after] = neighbours_of(setup, frame);
        match parts.obstacle_between(&before, &after) {
            Some((query, predicate)) => {
                let subject = quoted(setup.project.timeline().graph.subject_of(query));
                format!("{subject} {predicate}")
            }
            None => too_few_images(setup),
        }
    }
}

pub fn too_few_images(setup: &RenderSetup) -> String {
    format!("fewer than {} images differ only in their moving objects", fewest_for_probe(setup))
}

fn moving_parts(
    setup: &RenderSetup,
    frames: &BTreeMap<Frame, FramePlan>,
) -> Result<MovingParts, &'static str> {
    check_frames_can_share(setup)?;
    if setup.effects.reads_frame_number {
        return Err("`clock` or `frame_number` may change anything");
    }
    if !setup.has_plain_blocks() || setup.image_size().is_none() {
        return Err(NO_PLAIN_BLOCKS);
    }

    let project = &setup.project;
    let samples = frames.values().flat_map(|frame| &frame.samples);
    let moments: Vec<Moment> = samples.map(|sample| sample.moment).collect();
    MovingParts::find(project.scene(), setup.dependencies(), project.timeline(), &moments)
        .ok_or(UNFORESEEN_CODE)
}

/// Groups the frames' moments under the hash of all of the scene but its moving parts.
fn plate_groups(
    setup: &RenderSetup,
    parts: &MovingParts,
    frames: &BTreeMap<Frame, FramePlan>,
) -> BTreeMap<SampleId, PlateGroup> {
    let mut groups: BTreeMap<SampleId, PlateGroup> = BTreeMap::new();
    let mut seen = HashSet::new();
    let mut filler = setup.filler();
    for (&frame, planned) in frames {
        let is_for_blur = planned.is_blurred();
        for sample in planned.samples.iter().filter(|sample| sample.world.is_none()) {
            filler.go_to(sample.moment);
            let rest = SampleId { hash: parts.hash_of_the_rest(&filler), is_for_blur };
            let group = groups.entry(rest).or_default();
            if group.frames.last() != Some(&frame) {
                group.frames.push(frame);
            }
            let id = SampleId { hash: sample.hash, is_for_blur };
            if seen.insert(id) {
                group.samples.push(PatchSample { id, moment: sample.moment });
            }
        }
    }
    groups
}

/// The mask of each of a plate's samples.
fn plan_masks(
    parts: &Arc<MovingParts>,
    rest: SampleId,
    mut group: PlateGroup,
) -> HashMap<SampleId, Arc<MaskPlan>> {
    group.samples.sort_by(|one, other| one.moment.time.total_cmp(&other.moment.time));
    let samples = &group.samples;
    let runs = split_evenly(samples, mask_count(samples.len()));

    let bare = Sweep {
        hash: hash_of_numbers(b"bare", [rest.hash, rest.is_for_blur.into()]),
        parts: Arc::clone(parts),
        any_moment: samples[0].moment,
        moments: Vec::new(),
        frames: group.frames.into(),
        is_for_blur: rest.is_for_blur,
    };
    let plate = Arc::new(PlatePlan {
        probe: sweep_of(&bare, runs[runs.len() / 2]),
        whole: sweep_of(&bare, samples),
        bare: Arc::new(bare),
    });

    let mut masks = HashMap::new();
    for run in runs {
        let sweep = sweep_of(&plate.bare, run);
        let mask = Arc::new(MaskPlan { plate: Arc::clone(&plate), sweep });
        for sample in run {
            masks.insert(sample.id, Arc::clone(&mask));
        }
    }
    masks
}

/// Cuts the samples into `count` runs, whose lengths differ by at most one.
fn split_evenly(samples: &[PatchSample], count: usize) -> Vec<&[PatchSample]> {
    let mut runs = Vec::new();
    for index in 0..count {
        let start = index * samples.len() / count;
        let end = (index + 1) * samples.len() / count;
        runs.push(&samples[start..end]);
    }
    runs
}

fn sweep_of(bare: &Sweep, samples: &[PatchSample]) -> Arc<Sweep> {
    let hashes = samples.iter().map(|sample| sample.id.hash).chain([bare.hash]);
    Arc::new(Sweep {
        hash: hash_of_numbers(b"sweep", hashes),
        moments: samples.iter().map(|sample| sample.moment).collect(),
        ..bare.clone()
    })
}
