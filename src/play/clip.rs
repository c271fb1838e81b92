//! A clip, on its own skeleton and on the figure that plays it.

use std::ops::Range;
use std::sync::Arc;

use crate::bake::KeyHasher;
use crate::model::Model;
use crate::motion::{Format, Playback};
use crate::skeleton::retarget::{
    JointPair, Mismatch, PairedPositions, Retargeter, RootMotion, find_mismatch, with_standing_rest,
};
use crate::skeleton::{Figure, Pose, Skeleton};

/// The number of even steps in which a clip is sampled to find its floor.
const FLOOR_STEPS: u32 = 200;

/// One of those samples in this many is checked after retargeting.
const CHECKED_ONE_IN: usize = 8;

/// A model as a figure. `unit` is the scene's units in one of the file's.
pub fn figure_of_model(model: &Model, unit: f64) -> Figure {
    Figure::new(Skeleton { unit, ..model.skeleton.clone() })
}

/// A recording as a figure. Its joints are the recording's, and then its end joints.
pub fn figure_of_recording(playback: &Playback) -> Figure {
    let mut skeleton = playback.skeleton();
    skeleton.add_end_joints();
    let mut figure = Figure::new(skeleton);

    // Kinect names a bone after the joint that it ends at.
    if playback.clip.format != Format::Bvh
        && let Some(humanoid) = &mut figure.humanoid
    {
        humanoid.shift_limbs_outward(&figure.skeleton);
    }
    figure
}

/// The indices of the animations that `name` chooses: one by its name, in any case, or by its
/// number from 1, or else `all` of them.
pub fn choose_animations(model: &Model, name: &str) -> Option<Vec<usize>> {
    let animations = &model.animations;
    let exact = animations.iter().position(|animation| animation.name == name);
    let in_any_case =
        animations.iter().position(|animation| animation.name.eq_ignore_ascii_case(name));
    if let Some(index) = exact.or(in_any_case) {
        return Some(vec![index]);
    }
    if let Ok(number) = name.parse::<usize>()
        && (1..=animations.len()).contains(&number)
    {
        return Some(vec![number - 1]);
    }
    if name == "all" && !animations.is_empty() {
        return Some((0..animations.len()).collect());
    }
    None
}

/// A clip on its own skeleton, timed in seconds.
#[derive(Debug)]
pub enum ClipSource {
    /// Some of a model's animations, by their indices, played together.
    Animations { model: Arc<Model>, chosen: Vec<usize> },
    /// A recording that starts at 0 seconds.
    Recording(Playback),
}

impl ClipSource {
    /// The seconds from its first key to its last.
    pub fn extent(&self) -> Range<f64> {
        match self {
            Self::Animations { model, chosen } => {
                let firsts = chosen.iter().map(|&index| model.animations[index].extent[0]);
                let lasts = chosen.iter().map(|&index| model.animations[index].extent[1]);
                let first = firsts.reduce(f64::min).unwrap_or_default();
                let last = lasts.reduce(f64::max).unwrap_or_default();
                first..last
            }
            Self::Recording(playback) => 0.0..playback.end(),
        }
    }

    /// The figure that it was made for.
    pub fn figure(&self) -> Figure {
        match self {
            Self::Animations { model, .. } => figure_of_model(model, 1.0),
            Self::Recording(playback) => figure_of_recording(playback),
        }
    }

    fn hash_inputs(&self, hasher: &mut KeyHasher) {
        match self {
            Self::Animations { model, chosen } => hasher.debug(&(model.fingerprint, chosen)),
            Self::Recording(playback) => playback.hash_inputs(hasher),
        }
    }

    /// The pose of its own `skeleton` at a time.
    fn pose(&self, skeleton: &Skeleton, seconds: f64) -> Pose {
        match self {
            Self::Animations { model, chosen } => {
                let mut pose = model.skeleton.rest.clone();
                for &index in chosen {
                    model.animations[index].apply(seconds, &mut pose);
                }
                pose
            }
            Self::Recording(playback) => {
                let mut pose = Pose::default();
                playback.sample(seconds, &mut pose);
                // The recording has no data for the end joints.
                pose.joints.extend_from_slice(&skeleton.rest.joints[pose.joints.len()..]);
                pose
            }
        }
    }

    /// Poses of its own `skeleton`, at even times from its first key to its last.
    fn floor_samples(&self, skeleton: &Skeleton) -> Vec<Pose> {
        let Range { start, end } = self.extent();
        let mut poses = Vec::new();
        for step in 0..=FLOOR_STEPS {
            let seconds = start + (end - start) * f64::from(step) / f64::from(FLOOR_STEPS);
            poses.push(self.pose(skeleton, seconds));
        }
        poses
    }
}

/// A clip that gives poses of the figure that plays it.
#[derive(Debug)]
pub struct BoundClip {
    source: ClipSource,
    /// `None` if the clip was made for that very figure.
    retargeting: Option<Retargeting>,
}

/// All that is needed to carry a clip's poses over from its own skeleton.
#[derive(Debug)]
struct Retargeting {
    source_skeleton: Skeleton,
    retargeter: Retargeter,
    root_motion: RootMotion,
    mismatch: Option<Mismatch>,
}

impl Retargeting {
    /// The pose of `figure` that follows a pose of the source.
    fn carry_over(&self, source_pose: &Pose, figure: &Figure) -> Pose {
        let source = self.source_skeleton.place(source_pose);
        let mut pose = self.retargeter.turn_joints(&figure.skeleton, &source);
        self.root_motion.apply(figure, &source, &mut pose);
        if figure.has_detached_feet() {
            figure.carry_detached_feet(&mut pose, &figure.skeleton.place(&figure.skeleton.rest));
        }
        pose
    }
}

impl BoundClip {
    /// Binds a clip to the figure that it was made for.
    pub fn own(source: ClipSource) -> Self {
        Self { source, retargeting: None }
    }

    /// Binds a clip that was made for `source_figure` to `figure`. The `given` pairs overrule those
    /// that kf finds. Returns `None` if no joints can be paired.
    pub fn retargeted(
        source: ClipSource,
        source_figure: Figure,
        figure: &Figure,
        given: &[JointPair],
    ) -> Option<Self> {
        let samples = source.floor_samples(&source_figure.skeleton);
        let standing = with_standing_rest(&source_figure, &samples);
        let retargeter = Retargeter::between(figure, &standing, given)?;
        let root_motion = RootMotion::new(&retargeter, figure, &standing, &samples);
        let source_skeleton = source_figure.skeleton;
        let mut retargeting =
            Retargeting { source_skeleton, retargeter, root_motion, mismatch: None };

        let mut moments = Vec::new();
        for sample in samples.iter().step_by(CHECKED_ONE_IN) {
            moments.push(PairedPositions {
                target: figure.skeleton.positions(&retargeting.carry_over(sample, figure)),
                source: retargeting.source_skeleton.positions(sample),
            });
        }
        retargeting.mismatch = find_mismatch(figure, &standing, &moments);
        Some(Self { source, retargeting: Some(retargeting) })
    }

    pub(super) fn hash_inputs(&self, hasher: &mut KeyHasher) {
        let Self { source, retargeting } = self;
        source.hash_inputs(hasher);
        hasher.debug(retargeting);
    }

    /// Hashes what its poses depend on, but for the size of its figure.
    pub(super) fn hash_motion(&self, hasher: &mut KeyHasher) {
        self.source.hash_inputs(hasher);
        hasher.debug(&self.retargeting.as_ref().map(|retargeting| retargeting.retargeter.pairs()));
    }

    /// The pose of `figure`, which it must be bound to, at one of the clip's own times.
    pub(super) fn pose(&self, figure: &Figure, seconds: f64) -> Pose {
        match &self.retargeting {
            Some(retargeting) => retargeting
                .carry_over(&self.source.pose(&retargeting.source_skeleton, seconds), figure),
            None => self.source.pose(&figure.skeleton, seconds),
        }
    }

    /// How the figure fails to do what the clip's own does, if it does fail.
    pub fn mismatch(&self) -> Option<Mismatch> {
        self.retargeting.as_ref()?.mismatch
    }
}
