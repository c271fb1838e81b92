//! Compiles a point that a figure faces or looks at, for which an object of the scene may stand.

use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::{Expression, Formula, MeasuringCall, MeasuringFunction, Term};
use crate::script::{ObjectName, OverrideTarget, Script, is_identifier};
use crate::source::Spanned;
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::reference::Reference;

/// A lone name that the script does not know stands for the middle of the scene's object.
pub fn point_formula(
    expression: &Expression,
    script: &Script,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<Formula<Reference>> {
    let expression = &builder.graph.with_body_as_point(expression);
    let [Spanned { value: Term::Name(name), span }] = &expression.terms[..] else {
        return builder.formula(expression, problems);
    };
    let is_known = builder.names.is_declared(name)
        || builder.names.broken().covers(name)
        || builder.formula(expression, &mut Problems::default()).is_some();
    if is_known || script.source.is_none() || !is_identifier(name) {
        return builder.formula(expression, problems);
    }

    let object = ObjectName::Declared(name.clone());
    if script
        .overrides()
        .any(|line| matches!(&line.target.value, OverrideTarget::Object(moved) if *moved == object))
    {
        let error =
            Diagnostic::error(format!("a MOVE takes `{name}` away from where the scene has it"));
        let hint = format!("give the point, such as `center({name})` plus the MOVE's `translate`");
        problems.push(error.at(*span).help(hint));
        return None;
    }

    builder.graph.landmarks.push(span.holding(object.clone()));
    let call = MeasuringCall {
        function: MeasuringFunction::Center,
        target: span.holding(object.into()),
        more_arguments: 0,
    };
    let terms = vec![span.holding(Term::Measure { call, if_hidden: expression.terms.clone() })];
    builder.formula(&Expression { terms, span: expression.span }, problems)
}
