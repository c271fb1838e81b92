//! Watches for a `scale` that reaches zero, which POV-Ray turns into `scale 1`.

use std::collections::HashSet;

use super::Binding;
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::{Formula, Scope};
use crate::frames::Frame;
use crate::pov::{Lexer, TokenKind, is_reserved};
use crate::script::parse_expression;
use crate::source::{Source, Span};
use crate::timeline::MomentsOf;
use crate::timeline::{Probe, Timeline};

/// Stands in for the scene's own variables: a value that no round number cancels.
const SOME_NUMBER: &str = "0.7390851332";
const LONGEST_ARGUMENT: usize = 200;

/// The argument of one `scale`, as a formula over the script's values.
#[derive(Debug)]
pub struct ScaleCheck {
    formula: Formula<Probe>,
    span: Span,
}

/// Resolves `p0`, `p1` and so on.
struct Placeholders<'a>(&'a [Probe]);

impl Scope<Probe> for Placeholders<'_> {
    fn name(&mut self, name: &str) -> Option<Result<Probe, Diagnostic>> {
        self.0.get(name.strip_prefix('p')?.parse::<usize>().ok()?).copied().map(Ok)
    }

    fn known_names(&self) -> Vec<&str> {
        Vec::new()
    }
}

/// `variables` are the places that hold the script's values. An argument that kf's own expressions
/// cannot follow goes unwatched.
pub fn watches(
    source: &Source,
    scales: &[usize],
    mut variables: Vec<(Span, Probe)>,
) -> Vec<ScaleCheck> {
    variables.sort_by_key(|(span, _)| *span);
    let mut seen = HashSet::new();
    let watch = |&start: &usize| {
        let (text, probes, span) = argument(
            source,
            start,
            &variables[variables.partition_point(|variable| variable.0.start < start)..],
        )?;
        let is_new = !probes.is_empty() && seen.insert((text.clone(), probes.clone()));
        let expression = parse_expression(&text).ok().filter(|_| is_new)?;
        Some(ScaleCheck {
            formula: Formula::compile(&expression, &mut Placeholders(&probes)).ok()?,
            span,
        })
    };
    scales.iter().filter_map(watch).collect()
}

/// Rewrites the expression at `start` with a numbered name for each of the script's values in it.
fn argument(
    source: &Source,
    start: usize,
    variables: &[(Span, Probe)],
) -> Option<(String, Vec<Probe>, Span)> {
    let (mut text, mut probes, mut span) = (String::new(), Vec::new(), None::<Span>);
    let (mut depth, mut wants_operand) = (0, true);
    for _ in 0..LONGEST_ARGUMENT {
        let Some(mut token) =
            Lexer::new(source).at(span.map_or(start, |span| span.end)).code().next()
        else {
            break;
        };
        if depth == 0 && !wants_operand && !token.is_any(b"+-*/(") {
            break;
        }
        let variable =
            variables.get(probes.len()).filter(|(place, _)| place.start == token.span.start);
        match (variable, token.kind) {
            (Some(&(place, probe)), _) => {
                text += &format!("p{}", probes.len());
                probes.push(probe);
                (token.span, token.kind) = (place, TokenKind::Word);
            }
            (None, TokenKind::Word) if !is_reserved(token.word()) || token.word() == "clock" => {
                text += SOME_NUMBER;
            }
            (None, _) => text += &String::from_utf8_lossy(token.bytes),
        }
        text.push(' ');
        depth += i32::from(token.is_any(b"<(")) - i32::from(token.is_any(b">)"));
        wants_operand = token.is_any(b"+-*/<(,");
        span = Some(span.unwrap_or(token.span).to(token.span));
    }
    Some((text, probes, span?))
}

impl Binding {
    /// Samples `frames` for what can go wrong on them, in the script and in the template.
    pub fn audit(
        &self,
        timeline: &Timeline,
        frames: &[Frame],
        moments_of: &MomentsOf<'_>,
        problems: &mut Problems,
    ) {
        let formulas: Vec<&Formula<Probe>> =
            self.scales.iter().map(|watch| &watch.formula).collect();
        for (watch, zeros) in
            self.scales.iter().zip(timeline.audit(frames, moments_of, &formulas, problems))
        {
            if zeros.last().is_some() {
                let hint = "POV-Ray reads `scale 0` as `scale 1`, so the object flashes at full \
                            size; use a small number such as 0.001";
                problems.push(
                    Diagnostic::warning(format!("this `scale` is zero at {zeros}"))
                        .at(watch.span)
                        .help(hint),
                );
            }
        }
    }
}
