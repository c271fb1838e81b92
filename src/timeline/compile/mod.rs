//! From statements to a timeline. It carries on past errors, so that one run reports them all.

mod attachments;
mod bones;
mod constants;
mod curves;
mod eases;
mod families;
mod handles;
mod loops;
mod models;
mod plays;
mod poses;
mod recordings;
mod rest;
mod retargets;
mod schedule;
mod scope;
mod solvers;
mod tables;
mod texts;
mod timing;
mod titles;
mod tracks;

use std::collections::{HashMap, HashSet};

use super::{Entity, Graph, Timeline, TrackId};
use crate::curve::{Eases, Loop};
use crate::diagnostic::{Diagnostic, Problems, did_you_mean, quoted};
use crate::frames::Timing;
use crate::math::Value;
use crate::model::Model;
use crate::motion::Clip;
use crate::rig::{BoneId, Channel};
use crate::script::{Name, Script};
use crate::source::Span;
use crate::table::Measurements;
use crate::timeline::Schedule;
pub use handles::Handle;
pub use plays::ClipFile;
use std::sync::Arc;

/// What a script needs from outside itself.
pub struct Inputs<'a> {
    /// For each MOTION line, its recording if that could be read.
    pub clips: Vec<Option<Clip>>,
    /// For each MODEL line, each PLAY line and each DATA line, likewise.
    pub models: Vec<Option<Arc<Model>>>,
    pub clip_files: Vec<Option<ClipFile>>,
    pub tables: Vec<Option<Measurements>>,
    /// Whether `sets` may name something that only the scene declares.
    pub has_scene: bool,
    pub eases: &'a Eases,
    /// The length that an INI file or the shots give, for a script that gives none.
    pub frames: Option<u32>,
    /// The rate to resample to.
    pub fps: Option<f64>,
    /// Tracks to replace with constants.
    pub sets: &'a [(String, Value)],
}

/// A script as far as it could be compiled. Its names can be looked up, so that a template's
/// errors are found in the same run as the script's.
#[derive(Debug)]
pub struct Draft {
    pub graph: Graph,
    pub timing: Timing,
    pub broken: BrokenNames,
    pub handles: Vec<Handle>,
    /// `None` after any error.
    schedule: Option<Schedule>,
}

impl Draft {
    pub fn is_sound(&self) -> bool {
        self.schedule.is_some()
    }

    pub fn finish(self, problems: &mut Problems) -> Option<Timeline> {
        let mut timeline =
            Timeline { timing: self.timing, graph: self.graph, schedule: self.schedule? };
        problems.note(timeline.settle_holds())?;
        if timeline.find_detours() {
            problems.note(timeline.settle_holds())?;
        }
        Some(timeline)
    }
}

/// Names whose definitions failed, and so deserve no second error.
#[derive(Debug)]
pub struct BrokenNames(HashSet<String>);

impl BrokenNames {
    /// Whether a name, or its first word, is one of them.
    pub fn covers(&self, dotted: &str) -> bool {
        self.0.contains(dotted)
            || dotted
                .match_indices(['.', '['])
                .take(6)
                .any(|(at, _)| self.0.contains(&dotted[..at]))
    }
}

/// Runs the passes. Each may use what those before it have added.
pub fn compile(script: &Script, inputs: Inputs<'_>, problems: &mut Problems) -> Draft {
    let mut compiler = Compiler {
        timing: timing::provisional(script, inputs.frames, problems),
        script,
        problems,
        graph: Graph::default(),
        broken: BrokenNames(script.broken_names.clone()),
        eases: inputs.eases.clone(),
        declared_at: HashMap::new(),
        bone_order: Vec::new(),
        orphans: HashSet::new(),
        own_values: HashMap::new(),
        loops: HashMap::new(),
        shift_count: 0,
        wanted_sizes: Vec::new(),
    };
    compiler.define_eases();
    compiler.gather_loops();
    compiler.add_recordings(inputs.clips);
    let measured = compiler.time_tables(inputs.tables);
    compiler.add_models(inputs.models);
    compiler.add_bones();
    compiler.add_plays(inputs.clip_files);
    compiler.settle_timing(&measured, inputs.frames, inputs.fps);
    compiler.add_attachments();
    compiler.add_constants();
    compiler.add_measured(measured);
    compiler.add_tracks(inputs.sets);
    compiler.gather_families();
    compiler.add_solvers();
    compiler.add_retargets();
    let handles = compiler.add_handles();
    compiler.add_titles();
    let mut schedule = compiler.schedule();
    compiler.apply_sets(inputs.sets, inputs.has_scene);
    if !inputs.sets.is_empty() && !compiler.problems.has_errors() {
        // A set can change a size, and so the sizes of all that follows from it.
        schedule = compiler.schedule();
    }
    compiler.check_handle_sizes();

    let Compiler { graph, timing, broken, .. } = compiler;
    let is_sound = !problems.has_errors() && broken.0.is_empty();
    Draft { graph, timing, broken, handles, schedule: schedule.filter(|_| is_sound) }
}

struct Compiler<'a> {
    script: &'a Script,
    problems: &'a mut Problems,
    graph: Graph,
    timing: Timing,
    broken: BrokenNames,
    eases: Eases,
    declared_at: HashMap<String, Span>,
    /// The bones, each after its parent.
    bone_order: Vec<BoneId>,
    /// The bones that are roots only because their parent could not be found.
    orphans: HashSet<BoneId>,
    /// The channels set on BONE lines.
    own_values: HashMap<(BoneId, Channel), Value>,
    /// The LOOP lines that nothing has claimed yet.
    loops: HashMap<&'a str, (Loop, Span)>,
    /// How many references to other times there are so far.
    shift_count: usize,
    /// The sizes that the tracks of CAMERA and MOVE options may have.
    wanted_sizes: Vec<(TrackId, &'static [usize])>,
}

fn defined_twice(name: &Name, earlier: Span) -> Diagnostic {
    if name.span == earlier {
        let error =
            Diagnostic::error(format!("this FOR defines {} more than once", quoted(&name.value)));
        return error.at(earlier).help("give the name an index, as in `Bead[i]`");
    }
    Diagnostic::error(format!("{} is defined twice", quoted(&name.value)))
        .at(name.span.max(earlier))
        .label(name.span.min(earlier), "first defined here")
        .help("rename or remove one of them")
}

impl Compiler<'_> {
    /// Claims a name, unless it is taken.
    fn declare(&mut self, name: &Name, entity: Entity) -> bool {
        let is_free = self.reserve(name);
        self.graph.names.extend(is_free.then(|| (name.value.clone(), entity)));
        is_free
    }

    fn reserve(&mut self, name: &Name) -> bool {
        if let Some(&earlier) = self.declared_at.get(&name.value) {
            self.problems.push(defined_twice(name, earlier));
            return false;
        }
        self.declared_at.insert(name.value.clone(), name.span);
        true
    }

    /// Reports a name that is not among `known`.
    fn unknown<'k>(
        &self,
        kind: &str,
        name: &Name,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Option<Diagnostic> {
        let hint = self.problems.wants_hints().then(|| did_you_mean(&name.value, known)).flatten();
        let error =
            Diagnostic::error(format!("unknown {kind} {}", quoted(&name.value))).at(name.span);
        (!self.broken.covers(&name.value)).then(|| {
            error.help(format!("check the spelling, or define the {kind}")).prefer_help(hint)
        })
    }

    fn report(&mut self, problem: Option<Diagnostic>) {
        problem.into_iter().for_each(|problem| self.problems.push(problem));
    }

    fn find_bone(&mut self, name: &Name) -> Option<BoneId> {
        if let Some(&Entity::Bone(bone)) = self.graph.names.get(&name.value) {
            return Some(bone);
        }
        self.report(self.unknown("bone", name, self.graph.bone_names()));
        None
    }
}
