//! What a script needs from outside itself. The compiler reads no files.

use std::sync::Arc;

use super::figures::PlaySource;
use super::loaded::Loaded;
use super::tables::DataFile;
use crate::curve::Eases;
use crate::model::Model;
use crate::motion::Clip;
use crate::script::{
    DataLine, ModelLine, MotionLine, PlayLine, SetOption, SubtitlesLine, TrajectoryLine,
};
use crate::subtitles::Cue;
use crate::trajectory::Trajectory;

/// The files that a script names, each list in the script's order, and the options of the run.
pub struct Inputs<'a> {
    pub recordings: Vec<Loaded<'a, MotionLine, Arc<Clip>>>,
    pub models: Vec<Loaded<'a, ModelLine, Arc<Model>>>,
    pub trajectories: Vec<Loaded<'a, TrajectoryLine, Arc<Trajectory>>>,
    pub plays: Vec<Loaded<'a, PlayLine, PlaySource>>,
    pub tables: Vec<Loaded<'a, DataLine, DataFile>>,
    pub subtitles: Vec<Loaded<'a, SubtitlesLine, Vec<Cue>>>,
    /// Whether `sets` may name something that only the scene declares.
    pub has_scene: bool,
    pub eases: &'a Eases,
    /// The length that an INI file or the shots give, for a script that gives none.
    pub frames: Option<u32>,
    /// The numbered steps, if SOURCE names those.
    pub steps: Option<StepSeries>,
    /// The frame rate to resample to.
    pub fps: Option<f64>,
    /// The values and the texts that replace those of tracks.
    pub sets: &'a [SetOption],
}

/// The numbers of SOURCE's files, and how they are laid on the frames.
pub struct StepSeries {
    /// These rise, and there is at least one.
    pub numbers: Arc<[f64]>,
    /// Whether the steps share the whole length evenly, and do not take one frame each.
    pub is_spread: bool,
}
