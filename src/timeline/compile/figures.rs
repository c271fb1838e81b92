//! MOTION, MODEL, PLAY and RETARGET: the passes that add figures and move them.

#[path = "models.rs"]
mod models;
#[path = "plays.rs"]
mod plays;
#[path = "recordings.rs"]
mod recordings;
#[path = "rest.rs"]
mod rest;
#[path = "retargets.rs"]
mod retargets;

mod curves {
    pub use crate::timeline::compile::curves::BuiltCurve as Built;
}

mod tracks {
    pub use crate::timeline::compile::grouping::group_by_name as joined;
}

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use super::bone_tree::BoneTree;
use super::builder::GraphBuilder;
use super::curves::{BuiltCurve, CurveContext, path_curve};
use super::inputs::Loaded;
use super::loops::Loops;
use super::timing::start_time;
use crate::curve::Loop;
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::{Expression, Formula};
use crate::frames::Timing;
use crate::math::{Transform, Value};
use crate::model::Model;
use crate::motion::Clip;
use crate::rig::{Bone, BoneId, Channel};
use crate::script::{ModelLine, MotionLine, Name, PathLine, PlayLine, Script, Time};
use crate::source::{Span, Spanned};
use crate::timeline::reference::Reference;
use crate::timeline::{Graph, Recorded, TrackId};
pub use plays::ClipFile;

pub fn add_recordings(
    recordings: Vec<Loaded<'_, MotionLine, Clip>>,
    script: &Script,
    timing: Timing,
    loops: &mut Loops<'_>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    let mut take_loop = |name: &str| loops.take(name);
    let mut compiler = Compiler::new(script, builder, problems);
    compiler.timing = timing;
    compiler.loops = Some(&mut take_loop);
    compiler.add_recordings(files_of(recordings));
}

pub fn add_models(
    models: Vec<Loaded<'_, ModelLine, Arc<Model>>>,
    script: &Script,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    Compiler::new(script, builder, problems).add_models(files_of(models));
}

pub fn add_plays(
    plays: Vec<Loaded<'_, PlayLine, ClipFile>>,
    script: &Script,
    context: &CurveContext<'_>,
    tree: &BoneTree,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    let mut compiler = Compiler::new(script, builder, problems);
    compiler.timing = context.timing;
    compiler.context = Some(context);
    compiler.bone_order = &tree.order;
    compiler.own_values = &tree.written_values;
    compiler.add_plays(files_of(plays));
}

pub fn add_retargets(
    script: &Script,
    tree: &BoneTree,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    let mut compiler = Compiler::new(script, builder, problems);
    compiler.bone_order = &tree.order;
    compiler.own_values = &tree.written_values;
    compiler.add_retargets();
}

/// The camera node that `name` is, or the first in the model that it names.
pub fn find_lens(
    name: &Name,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<BoneId> {
    Compiler::new(&Script::default(), builder, problems).find_lens(name)
}

/// Where the bones rest, worked out one at a time, each after its parent.
pub struct RestPoses(rest::Rests);

impl RestPoses {
    pub fn new(builder: &mut GraphBuilder) -> Self {
        Self(Compiler::new(&Script::default(), builder, &mut Problems::default()).recorded_rests())
    }

    pub fn add(&mut self, bone: BoneId, tree: &BoneTree, builder: &mut GraphBuilder) {
        let script = Script::default();
        let mut problems = Problems::default();
        let mut compiler = Compiler::new(&script, builder, &mut problems);
        compiler.own_values = &tree.written_values;
        compiler.add_rest(bone, &mut self.0);
    }

    pub fn world(&self, bone: BoneId) -> Transform {
        self.0.bones[bone].world
    }
}

fn files_of<Line, File>(loaded: Vec<Loaded<'_, Line, File>>) -> Vec<Option<File>> {
    loaded.into_iter().map(|loaded| loaded.file).collect()
}

static NO_VALUES: std::sync::LazyLock<HashMap<(BoneId, Channel), Value>> =
    std::sync::LazyLock::new(HashMap::new);

struct NewlyBroken(std::collections::HashSet<String>);

/// Carries the figure passes that are still methods. It borrows the builder's graph while it lives.
struct Compiler<'a> {
    script: &'a Script,
    problems: &'a mut Problems,
    builder: std::cell::RefCell<&'a mut GraphBuilder>,
    graph: Graph,
    timing: Timing,
    broken: NewlyBroken,
    bone_order: &'a [BoneId],
    own_values: &'a HashMap<(BoneId, Channel), Value>,
    loops: Option<&'a mut dyn FnMut(&str) -> Option<Loop>>,
    context: Option<&'a CurveContext<'a>>,
    wanted_sizes: Vec<(TrackId, &'static [usize])>,
}

impl Drop for Compiler<'_> {
    fn drop(&mut self) {
        let builder = self.builder.get_mut();
        builder.graph = mem::take(&mut self.graph);
        for name in &self.broken.0 {
            builder.names.mark_broken(name);
        }
    }
}

impl<'a> Compiler<'a> {
    fn new(script: &'a Script, builder: &'a mut GraphBuilder, problems: &'a mut Problems) -> Self {
        Self {
            script,
            problems,
            graph: mem::take(&mut builder.graph),
            builder: builder.into(),
            timing: Timing::new(1, 1.0),
            broken: NewlyBroken(Default::default()),
            bone_order: &[],
            own_values: &NO_VALUES,
            loops: None,
            context: None,
            wanted_sizes: Vec::new(),
        }
    }

    fn with_builder<T>(&mut self, work: impl FnOnce(&mut GraphBuilder, &mut Problems) -> T) -> T {
        let builder = self.builder.get_mut();
        mem::swap(&mut builder.graph, &mut self.graph);
        let result = work(builder, self.problems);
        mem::swap(&mut builder.graph, &mut self.graph);
        result
    }

    fn add_bone(&mut self, bone: Bone, span: Span, recorded: Option<Recorded>) -> Option<BoneId> {
        self.with_builder(|builder, problems| builder.add_bone(bone, span, recorded, problems))
    }

    fn find_bone(&mut self, name: &Name) -> Option<BoneId> {
        self.with_builder(|builder, problems| builder.find_bone(name, problems))
    }

    fn formula(&mut self, expression: &Expression) -> Option<Formula<Reference>> {
        self.with_builder(|builder, problems| builder.formula(expression, problems))
    }

    fn unknown<'k>(
        &self,
        kind: &str,
        name: &Name,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Option<Diagnostic> {
        self.builder.borrow_mut().names.unknown(kind, name, known, self.problems)
    }

    fn report(&mut self, problem: Option<Diagnostic>) {
        self.problems.extend(problem);
    }

    fn start_of(&mut self, start: Option<Spanned<Time>>) -> Option<Option<f64>> {
        self.problems.note(start_time(start, self.script, &self.timing))
    }

    fn take_loop(&mut self, name: &str) -> Option<Loop> {
        self.loops.as_mut()?(name)
    }

    fn route(&mut self, lines: &[&PathLine], channel: Option<Channel>) -> Option<BuiltCurve> {
        path_curve(lines, channel, self.context?, self.problems)
    }
}
