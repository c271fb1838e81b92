//! Numbered steps: adds the track `step`, which is the number of the file that is shown.

use std::sync::Arc;

use super::builder::{DeclaredTrack, GraphBuilder};
use super::curves::smooth_curve;
use super::inputs::StepSeries;
use crate::curve::{Eases, Key};
use crate::diagnostic::Problems;
use crate::frames::{Timing, rounded_time};
use crate::math::Value;
use crate::script::Script;
use crate::timeline::graph::STEP_NAME;

/// Adds the track, which shows the steps in turn. It is anonymous, so that it hides
/// no name of the script's, and is never put in the scene.
pub fn declare_shown_step(
    script: &Script,
    steps: &StepSeries,
    timing: &Timing,
    builder: &mut GraphBuilder,
) {
    let Some(source) = &script.source else { return };
    let id = builder.add_anonymous_track(STEP_NAME.into(), source.span);
    builder.graph.shown_step = Some(id);

    let hold = Eases::new().find("hold", &[]).ok();
    let mut frames_per_step = 1.0;
    if steps.is_spread {
        frames_per_step = f64::from(timing.script_frames) / steps.numbers.len() as f64;
    }
    let mut keys = Vec::new();
    for (index, &number) in steps.numbers.iter().enumerate() {
        keys.push(Key {
            time: rounded_time(1.0 + index as f64 * frames_per_step),
            value: Value::number(number),
            ease: hold.clone(),
        });
    }
    builder.set_curve(DeclaredTrack { id, channel: None }, smooth_curve(keys, None, None), None);
}

/// Lets SOURCE's `step=` choose among the `numbers` instead. Every name must be declared by now.
pub fn choose_shown_step(
    script: &Script,
    numbers: &Arc<[f64]>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    if let (Some(expression), Some(track)) = (&script.step, builder.graph.shown_step)
        && let Some(formula) = builder.formula(expression, problems)
    {
        builder.set_formula(track, formula.rounded_down_to(Arc::clone(numbers)));
    }
}
