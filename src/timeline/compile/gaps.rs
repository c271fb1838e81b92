//! The tracks of labels and graphs, whose values may be missing for a while and are then not drawn.

use super::builder::GraphBuilder;
use crate::diagnostic::Problems;
use crate::formula::{Expression, Operator, Term};
use crate::math::Value;
use crate::timeline::{Graph, Quantity, TrackId};

impl GraphBuilder {
    /// As [`Self::add_option_track`], but it is no error for the value not to be finite. Nor is it
    /// finite while an atom that the expression names is absent.
    pub fn add_track_with_gaps(
        &mut self,
        name: &str,
        expression: &Expression,
        sizes: &'static [usize],
        problems: &mut Problems,
    ) -> Option<TrackId> {
        let expression = divided_by_presence(expression, &self.graph);
        let track = self.add_option_track(name.to_owned(), &expression, sizes, problems)?;
        self.graph.tracks[track].is_fallible = false;
        Some(track)
    }
}

/// An absent atom keeps a position, so the expression is divided by `Md[12].present > 0`. That is 1
/// even while the atom comes or goes, when `.present` itself is a fraction.
fn divided_by_presence(expression: &Expression, graph: &Graph) -> Expression {
    let mut divided = expression.clone();
    for term in &expression.terms {
        if let Term::Name(name) = &term.value
            && let Some(Ok(probe)) = graph.find_value(name)
            && let Quantity::Atom(..) = probe.quantity
            && let Some((atom, _)) = name.rsplit_once(']')
        {
            let division = [
                Term::Name(format!("{atom}].present")),
                Term::Constant(Value::number(0.0)),
                Term::Binary(Operator::Greater),
                Term::Binary(Operator::Divide),
            ];
            divided.terms.extend(division.map(|added| term.span.holding(added)));
        }
    }
    divided
}
