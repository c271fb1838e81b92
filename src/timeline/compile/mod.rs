//! From statements to a timeline. It carries on past errors, so that one run reports them all.

mod bones;
mod constants;
mod curves;
mod eases;
mod loops;
mod poses;
mod recordings;
mod rest;
mod retargets;
mod schedule;
mod scope;
mod solvers;
mod timing;
mod tracks;

use std::collections::{HashMap, HashSet};

use super::{Entity, Probe, Timeline};
use crate::curve::{Eases, Loop};
use crate::diagnostic::{Diagnostic, Problems, did_you_mean, quoted};
use crate::math::Value;
use crate::motion::Clip;
use crate::rig::Channel;
use crate::script::{Name, Script};
use crate::source::Span;

/// What a script needs from outside itself.
pub struct Inputs<'a> {
    /// For each MOTION line, its recording if that could be read.
    pub clips: Vec<Option<Clip>>,
    pub eases: &'a Eases,
    /// The rate to resample to.
    pub fps: Option<f64>,
    /// Tracks to replace with constants.
    pub sets: &'a [(String, Value)],
}

/// If this adds errors to `problems`, the timeline is good for looking up names but not for
/// sampling.
pub fn compile(script: &Script, inputs: Inputs<'_>, problems: &mut Problems) -> Timeline {
    let timeline = Timeline {
        timing: timing::provisional(script, problems),
        tracks: Vec::new(),
        bones: Vec::new(),
        names: HashMap::new(),
        clips: Vec::new(),
        solvers: Vec::new(),
        retargets: Vec::new(),
        ranks: Vec::new(),
        broken: script.broken_names.clone(),
        shifts: Vec::new(),
    };
    let mut compiler = Compiler {
        script,
        problems,
        timeline,
        eases: inputs.eases.clone(),
        declared_at: HashMap::new(),
        bone_order: Vec::new(),
        orphans: HashSet::new(),
        own_values: HashMap::new(),
        loops: HashMap::new(),
        shifted: Vec::new(),
    };
    compiler.define_eases();
    compiler.gather_loops();
    compiler.add_recordings(inputs.clips);
    compiler.settle_timing(inputs.fps);
    compiler.add_bones();
    compiler.add_tracks(inputs.sets);
    compiler.add_solvers();
    compiler.add_retargets();
    compiler.schedule();
    compiler.apply_sets(inputs.sets);
    compiler.timeline
}

struct Compiler<'a> {
    script: &'a Script,
    problems: &'a mut Problems,
    timeline: Timeline,
    eases: Eases,
    declared_at: HashMap<String, Span>,
    /// The bones, each after its parent.
    bone_order: Vec<usize>,
    /// The bones that are roots only because their parent could not be found.
    orphans: HashSet<usize>,
    /// The channels set on BONE lines.
    own_values: HashMap<(usize, Channel), Value>,
    /// The LOOP lines that nothing has claimed yet.
    loops: HashMap<&'a str, (Loop, Span)>,
    /// What each time-shifted reference reads.
    shifted: Vec<Probe>,
}

fn defined_twice(name: &Name, earlier: Span) -> Diagnostic {
    Diagnostic::error(format!("{} is defined twice", quoted(&name.value)))
        .at(name.span.max(earlier))
        .label(name.span.min(earlier), "first defined here")
        .help("rename or remove one of them")
}

impl Compiler<'_> {
    /// Claims a name, unless it is taken.
    fn declare(&mut self, name: &Name, entity: Entity) -> bool {
        if let Some(&earlier) = self.declared_at.get(&name.value) {
            self.problems.push(defined_twice(name, earlier));
            return false;
        }
        self.declared_at.insert(name.value.clone(), name.span);
        self.timeline.names.insert(name.value.clone(), entity);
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
        (!self.timeline.is_broken(&name.value)).then(|| {
            error.help(format!("check the spelling, or define the {kind}")).prefer_help(hint)
        })
    }

    fn report(&mut self, problem: Option<Diagnostic>) {
        problem.into_iter().for_each(|problem| self.problems.push(problem));
    }

    fn find_bone(&mut self, name: &Name) -> Option<usize> {
        if let Some(&Entity::Bone(bone)) = self.timeline.names.get(&name.value) {
            return Some(bone);
        }
        self.report(self.unknown(
            "bone",
            name,
            self.timeline.bones.iter().map(|it| it.bone.name.as_str()),
        ));
        None
    }
}
