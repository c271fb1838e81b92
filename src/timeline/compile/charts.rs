//! GRAPH: adds a track for each expression that is plotted.

use super::builder::GraphBuilder;
use super::titles::{never_shows, shown_times};
use crate::diagnostic::{Diagnostic, Problems, did_you_mean, quoted};
use crate::formula::Term;
use crate::frames::Timing;
use crate::script::{GraphLine, GraphValue, Script};
use crate::timeline::{Chart, Probe, Quantity};

pub fn add_charts(
    script: &Script,
    timing: &Timing,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for line in script.graphs() {
        if line.may_be_note && !line.values.iter().any(|value| mentions_a_track(value, builder)) {
            problems.push(taken_for_note(line, builder));
        } else {
            let chart = compile_chart(line, timing, builder, problems);
            builder.graph.charts.push(chart);
        }
    }
}

fn compile_chart(
    line: &GraphLine,
    timing: &Timing,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Chart {
    let times = shown_times(line.from, line.until, timing);
    if times.is_empty() {
        problems.push(never_shows("graph", times.start, times.end).at(line.span));
    }

    let mut values = Vec::new();
    for value in &line.values {
        if let Some(track) = builder.add_track_with_gaps("GRAPH", &value.expression, &[], problems)
        {
            values.push((value.name.clone(), Probe::from(Quantity::Track(track))));
        }
    }
    let mut x = None;
    let mut x_label = "time (s)";
    if let Some(value) = &line.x {
        x = builder.add_track_with_gaps("GRAPH:x", &value.expression, &[1], problems);
        x_label = &value.name;
    }
    Chart {
        values,
        x: x.map(|track| Quantity::Track(track).into()),
        x_label: line.style.x_label.as_deref().unwrap_or(x_label).to_owned(),
        times,
        fade: line.fade,
        style: line.style.clone(),
    }
}

/// Whether an expression has any of the script's own names in it, as a note would not.
fn mentions_a_track(value: &GraphValue, builder: &GraphBuilder) -> bool {
    value.expression.terms.iter().any(|term| {
        let (Term::Name(name) | Term::Call { name, .. }) = &term.value else { return false };
        let family = name.split('[').next().unwrap_or(name);
        builder.graph.find_value_or_step(name).is_some()
            || builder.graph.names.contains_key(family)
            || builder.names.broken().covers(name)
    })
}

fn taken_for_note(line: &GraphLine, builder: &GraphBuilder) -> Diagnostic {
    let value = &line.values[0];
    Diagnostic::error(format!("there is no track called {}", quoted(&value.name)))
        .at(value.expression.span)
        .help("to plot any expression, give the line an option such as `at=bottom-right`")
        .prefer_help(did_you_mean(&value.name, builder.graph.names_and_channels()))
        .into_warning("this line is ignored")
}
