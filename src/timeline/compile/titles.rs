//! TITLE: adds a track for each title's text, and one for each of its expressions.

use std::ops::Range;

use super::builder::{DeclaredTrack, GraphBuilder};
use super::curves::CurveContext;
use super::texts::add_texts;
use crate::diagnostic::{Diagnostic, Problems, quoted};
use crate::formula::{Expression, Term};
use crate::frames::Timing;
use crate::script::{KeysLine, Name, Script, TextPiece, Time, TitleLine, TitleText};
use crate::timeline::{Entity, Title, TrackId};

pub fn add_titles(
    script: &Script,
    context: &CurveContext<'_>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for line in script.titles() {
        let text = match &line.text {
            TitleText::Track(name) => find_text(name, line, builder, problems),
            TitleText::Written(text) => add_written_text(text, context, builder, problems),
        };
        if let Some(text) = text {
            let title = compile_title(line, text, &context.timing, builder, problems);
            builder.graph.titles.push(title);
        }
    }
}

fn compile_title(
    line: &TitleLine,
    text: TrackId,
    timing: &Timing,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Title {
    let Range { start: from, end: until } = shown_times(line.from, line.until, timing);
    if from >= until {
        problems.push(never_shows("title", from, until).at(line.span));
    }
    if let Some(size) = &line.size {
        problems.note(check_size(size));
    }

    let mut follow = None;
    if let Some(point) = &line.follow {
        follow = builder.add_track_with_gaps("TITLE:follow", point, &[3], problems);
    }

    Title {
        span: line.span,
        text,
        from,
        until,
        fade: line.fade,
        anchor: line.anchor,
        size: add_option("size", line.size.as_ref(), &[1], builder, problems),
        colour: add_option("color", line.colour.as_ref(), &[1, 3], builder, problems),
        opacity: add_option("opacity", line.opacity.as_ref(), &[1], builder, problems),
        font: line.font.clone(),
        follow,
    }
}

/// The times that the options `from` and `until` give.
pub fn shown_times(from: Option<Time>, until: Option<Time>, timing: &Timing) -> Range<f64> {
    let start = from.map_or(1.0, |from| from.frame(timing));
    let end = match until {
        // `end` is the last frame, and whatever lasts until then is meant to be on it.
        None | Some(Time::End) => f64::from(timing.script_frames) + 1.0,
        Some(until) => until.frame(timing),
    };
    start..end
}

pub fn never_shows(kind: &str, from: f64, until: f64) -> Diagnostic {
    Diagnostic::warning(format!(
        "this {kind} never shows: it is from frame {from} until frame {until}"
    ))
}

pub fn add_option(
    option: &str,
    expression: Option<&Expression>,
    sizes: &'static [usize],
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<TrackId> {
    builder.add_option_track(format!("TITLE:{option}"), expression?, sizes, problems)
}

/// Catches a size that was meant as pixels or points.
pub fn check_size(size: &Expression) -> Result<(), Diagnostic> {
    if let [term] = &size.terms[..]
        && let Term::Constant(value) = term.value
        && value.part(0) > 1.0
    {
        return Err(Diagnostic::error("a title's size is a share of the picture's height")
            .at(term.span)
            .help("try 0.08"));
    }
    Ok(())
}

/// Adds the track for words that are written on the TITLE line itself.
fn add_written_text(
    text: &KeysLine<Vec<TextPiece>>,
    context: &CurveContext<'_>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<TrackId> {
    let id = builder.add_anonymous_track(text.name.value.clone(), text.name.span);
    let track = DeclaredTrack { id, channel: None };
    for value in add_texts(track, &[text], None, context, builder, problems) {
        let formula = builder.formula(value.expression, problems)?;
        builder.set_formula(value.track, formula);
    }
    Some(id)
}

/// Finds the TEXT that a TITLE line names.
fn find_text(
    name: &Name,
    line: &TitleLine,
    builder: &GraphBuilder,
    problems: &mut Problems,
) -> Option<TrackId> {
    if let Some(&Entity::Track(track)) = builder.graph.names.get(&name.value)
        && builder.graph.tracks[track].is_text()
    {
        return Some(track);
    }
    if builder.names.broken().covers(&name.value) {
        return None;
    }

    let mut problem = Diagnostic::error(format!("there is no TEXT called {}", quoted(&name.value)))
        .at(name.span)
        .help("put a title's own words in double quotes, and a value in braces within them");
    if line.may_be_note {
        problem = problem.into_warning("this line is ignored");
    }
    problems.push(problem);
    None
}
