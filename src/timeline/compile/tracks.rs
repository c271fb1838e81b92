//! ANIMATIONPOINT, KEYS, PATH, TEXT and EXPR: gives each track its name, and then its value.

use std::sync::Arc;

use super::builder::{DeclaredTrack, DottedNames, GraphBuilder};
use super::curves::{BuiltCurve, CurveContext, keys_curve, path_curve, ranges_curve};
use super::grouping::{TrackDefinition, track_definitions};
use super::loops::Loops;
use super::texts::{PendingFormula, add_texts};
use crate::curve::{Loop, Route, Shape};
use crate::diagnostic::Problems;
use crate::math::Value;
use crate::script::{Name, Script};
use crate::timeline::{TrackId, TrackOrigin};

/// A PATH's track, with what the tracks that derive from it need.
struct PathTrack {
    track: TrackId,
    route: Arc<Route>,
    size: usize,
    has_custom_ease: bool,
    looping: Option<Loop>,
}

/// Declares every track and builds its curve. Returns the expressions, for [`compile_formulas`].
pub fn add_tracks<'a>(
    script: &'a Script,
    context: &CurveContext<'_>,
    loops: &mut Loops<'_>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Vec<PendingFormula<'a>> {
    let mut formulas = Vec::new();
    let mut paths = Vec::new();
    for (name, definition) in track_definitions(script) {
        let dotted_names = match definition {
            TrackDefinition::Ranges(_) => DottedNames::Any,
            _ => DottedNames::ChannelsOnly,
        };
        let Some(track) = builder.declare_track(name, dotted_names, problems) else { continue };

        // A LOOP on an expression stays unclaimed, and so is reported later.
        let looping = match definition {
            TrackDefinition::Formula(_) => None,
            _ => loops.take(&name.value),
        };
        let channel = track.channel;
        let built = match definition {
            TrackDefinition::Ranges(lines) => ranges_curve(&lines, channel, context, problems),
            TrackDefinition::Keys(lines) => keys_curve(&lines, channel, looping, context, problems),
            TrackDefinition::Path(lines) => path_curve(&lines, channel, context, problems),
            TrackDefinition::Text(lines) => {
                formulas.extend(add_texts(track, &lines, looping, context, builder, problems));
                continue;
            }
            TrackDefinition::Formula(line) => {
                formulas.push(PendingFormula { track: track.id, expression: &line.expression });
                continue;
            }
        };
        let Some(built) = built else { continue };

        if let Some(path) = PathTrack::of(track.id, &built, looping) {
            path.add_direction(builder, problems);
            paths.push(path);
        }
        builder.set_curve(track, built, looping);
    }

    for path in paths {
        path.add_measures(builder, problems);
    }
    formulas
}

/// Gives tracks their formulas. Every name must be declared by now.
pub fn compile_formulas(
    pending: Vec<PendingFormula<'_>>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for PendingFormula { track, expression } in pending {
        if let Some(formula) = builder.formula(expression, problems) {
            builder.set_formula(track, formula);
        }
    }
}

impl PathTrack {
    /// This is `None` for a curve that is not a path.
    fn of(track: TrackId, built: &BuiltCurve, looping: Option<Loop>) -> Option<Self> {
        let Shape::Path(route) = &built.shape else { return None };
        Some(Self {
            track,
            route: Arc::clone(route),
            size: built.size,
            has_custom_ease: built.has_custom_ease,
            looping,
        })
    }

    fn add_direction(&self, builder: &mut GraphBuilder, problems: &mut Problems) {
        let name = self.name_with("direction", builder);
        let origin = TrackOrigin::Heading(self.track);
        if let Some(track) = builder.add_named_track(&name, origin, problems) {
            self.set_derived_curve(
                track,
                Shape::Heading(Arc::clone(&self.route)),
                self.size,
                builder,
            );
        }
    }

    /// Adds `.length` and `.distance`. An older script may have its own tracks of those names,
    /// which then hide them.
    fn add_measures(&self, builder: &mut GraphBuilder, problems: &mut Problems) {
        let measures = [
            ("length", Shape::Constant(Value::number(self.route.length))),
            ("distance", Shape::Distance(Arc::clone(&self.route))),
        ];
        for (suffix, shape) in measures {
            let name = self.name_with(suffix, builder);
            if builder.names.is_declared(&name.value) {
                continue;
            }
            let origin = TrackOrigin::Measure(self.track);
            if let Some(track) = builder.add_named_track(&name, origin, problems) {
                self.set_derived_curve(track, shape, 1, builder);
            }
        }
    }

    fn name_with(&self, suffix: &str, builder: &GraphBuilder) -> Name {
        let track = &builder.graph.tracks[self.track];
        track.span.holding(format!("{}.{suffix}", track.name))
    }

    fn set_derived_curve(
        &self,
        id: TrackId,
        shape: Shape,
        size: usize,
        builder: &mut GraphBuilder,
    ) {
        let built = BuiltCurve { shape, size, has_custom_ease: self.has_custom_ease };
        builder.set_curve(DeclaredTrack { id, channel: None }, built, self.looping);
    }
}
