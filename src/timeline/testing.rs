//! Compiles scripts that name no files, for unit tests.

use std::sync::Arc;

use super::{BakeContext, Inputs, Query, Sample, StepWatcher, Timeline, WorldHost, compile};
use crate::bake::{BakeCache, BakeKey};
use crate::curve::Eases;
use crate::diagnostic::Problems;
use crate::math::Value;
use crate::physics::WorldMotion;
use crate::script::{Includes, ParseInputs, Script};
use crate::source::{FileId, Text};

/// The timeline of a script that has no errors.
pub fn timeline_of(text: &str) -> Timeline {
    timeline_with_cache(text, &BakeCache::disabled())
}

pub fn timeline_with_cache(text: &str, cache: &BakeCache) -> Timeline {
    let mut problems = Problems::default();
    let parse_inputs = ParseInputs {
        includes: &Includes::default(),
        sets: &[],
        frames: None,
        measurements: &Arc::default(),
    };
    let script = Script::parse(Text::new(FileId::new(0), text), &parse_inputs, &mut problems);
    let inputs = Inputs {
        recordings: Vec::new(),
        models: Vec::new(),
        trajectories: Vec::new(),
        plays: Vec::new(),
        tables: Vec::new(),
        subtitles: Vec::new(),
        has_scene: false,
        eases: &Eases::new(),
        frames: None,
        steps: None,
        fps: None,
        sets: &[],
    };
    let timeline = compile(&script, inputs, &mut problems)
        .finish(BakeContext { cache, host: &NoHost }, &mut problems);
    timeline.unwrap_or_else(|| panic!("{problems:#?}"))
}

/// The value that a name such as `Ball.head` has at a time.
pub fn value_at(timeline: &Timeline, name: &str, time: f64) -> Value {
    let probe = timeline.graph.probe(name).unwrap();
    let mut sample = Sample::new(timeline);
    sample.go_to(time, &timeline.steps_for([Query::Value(probe)]));
    sample.read(probe)
}

/// A host that runs no simulation.
struct NoHost;

impl WorldHost for NoHost {
    fn kept(&self, _: BakeKey) -> Option<Arc<WorldMotion>> {
        None
    }

    fn keep(&self, _: BakeKey, _: &Arc<WorldMotion>) {}

    fn start(&self, _: usize) -> Option<StepWatcher<'_>> {
        None
    }
}
