//! The names that a script's expressions can use.

use super::name_table::NameTable;
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::{Expression, Formula, Scope, Term};
use crate::source::Spanned;
use crate::space::Measurements;
use crate::timeline::reference::{FixedTimeValue, Reference, Variable};
use crate::timeline::{Graph, Probe, Quantity};

const VARIABLES: [(&str, Variable); 6] = [
    ("end", Variable::Frames),
    ("frame", Variable::Frame),
    ("frames", Variable::Frames),
    ("fps", Variable::Fps),
    ("time", Variable::Time),
    ("clock", Variable::Clock),
];

/// Resolves an expression's names, and adds its references to other times to the graph.
pub fn compile_formula(
    expression: &Expression,
    graph: &mut Graph,
    names: &mut NameTable,
    problems: &mut Problems,
) -> Option<Formula<Reference>> {
    let wants_hints = names.wants_hint_at(expression.span, problems);
    let mut scope = ScriptScope { graph, wants_hints };
    match Formula::compile(expression, &mut scope) {
        Ok(formula) => Some(formula),
        Err(errors) => {
            names.note_failure_at(expression.span);
            if !mentions_broken_name(expression, names) {
                problems.extend(errors);
            }
            None
        }
    }
}

fn mentions_broken_name(expression: &Expression, names: &NameTable) -> bool {
    expression.terms.iter().any(|term| match &term.value {
        Term::Name(name) | Term::Call { name, .. } => names.broken().covers(name),
        _ => false,
    })
}

/// The script's names, and then the built-in variables. In that order, a new built-in name can
/// never break a script.
struct ScriptScope<'a> {
    graph: &'a mut Graph,
    wants_hints: bool,
}

impl Scope<Reference> for ScriptScope<'_> {
    fn name(&mut self, name: &str) -> Option<Result<Reference, Diagnostic>> {
        if let Some(found) = self.graph.find_value_or_step(name) {
            return Some(found.map(Reference::Now));
        }
        let &(_, variable) = VARIABLES.iter().find(|(known, _)| *known == name)?;
        Some(Ok(Reference::Variable(variable)))
    }

    fn call(
        &mut self,
        name: &str,
        time: Option<Spanned<f64>>,
    ) -> Option<Result<Reference, Diagnostic>> {
        let found = self.graph.find_value(name)?;
        Some(found.map(|probe| add_reference_at(self.graph, probe, time)))
    }

    fn defines(&self, name: &str) -> bool {
        self.graph.find_value(name).is_some()
    }

    fn measurements(&self) -> Option<&Measurements> {
        Some(&self.graph.measurements)
    }

    fn known_names(&self) -> Vec<&str> {
        let mut known = Vec::new();
        if self.wants_hints {
            known.extend(self.graph.names.keys().map(String::as_str));
        }
        known.extend(VARIABLES.map(|(name, _)| name));
        known
    }
}

/// Adds a reference to a value at another time. `constant_time` is that time, if it never changes.
fn add_reference_at(
    graph: &mut Graph,
    probe: Probe,
    constant_time: Option<Spanned<f64>>,
) -> Reference {
    if let Some(time) = constant_time
        && time.value.is_finite()
        && is_ever_carried(graph, probe)
    {
        return Reference::Fixed(probe, graph.fixed_values.push(FixedTimeValue { probe, time }));
    }
    Reference::Shifted(probe, graph.shifts.push(probe))
}

/// Whether a value is the place of a bone that an ATTACH carries, by itself or with an ancestor.
fn is_ever_carried(graph: &Graph, probe: Probe) -> bool {
    let (Quantity::Head(bone) | Quantity::Tail(bone) | Quantity::Quat(bone, _)) = probe.quantity
    else {
        return false;
    };
    graph.bones[bone].is_attached()
        || graph.ancestors(bone).any(|ancestor| graph.bones[ancestor].is_attached())
}
