//! The tracks that a page asks for, with their keys.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::edit::{Editor, Key};
use crate::frames::Frame;
use crate::math::Precision;
use crate::plot::{Trace, traces};
use crate::project::CompiledScript;
use crate::timeline::{Probe, Query, Sample};

const MOST_CURVES: usize = 200;
/// With more keys than this in view, none can be told apart.
const MOST_HANDLES: usize = 200;

/// Which tracks a page shows, and between which frames.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Selection {
    filter: String,
    window: Option<[u32; 2]>,
}

impl Selection {
    /// The first of the tracks that it picks, and how many more there are.
    fn tracks(&self, script: &CompiledScript) -> (Vec<(String, Probe)>, usize) {
        let (mut named, filter) =
            (script.timeline.graph.probes(&[]).unwrap_or_default(), self.filter.to_lowercase());
        named.retain(|(name, _)| name.to_lowercase().contains(&filter));
        let left_out = named.len().saturating_sub(MOST_CURVES);
        named.truncate(MOST_CURVES);
        (named, left_out)
    }

    fn traces(&self, script: &CompiledScript, named: &[(String, Probe)]) -> Vec<Trace> {
        let frames = script.timeline.timing.frames;
        let [first, last] = self.window.unwrap_or([1, frames]).map(|frame| frame.clamp(1, frames));
        traces(&script.timeline, named, [Frame(first), Frame(last.max(first))])
    }

    pub fn curves(&self, script: &CompiledScript) -> Json {
        let ((named, left_out), editor) = (self.tracks(script), Editor::new(script));
        let curves: Vec<Json> = self
            .traces(script, &named)
            .iter()
            .map(|trace| self.curve(script, &editor, trace))
            .collect();
        json!({ "curves": curves, "left_out": left_out })
    }

    /// The lines of one track.
    pub fn lines(&self, script: &CompiledScript, track: &str) -> Json {
        let named = script.timeline.graph.probes(&[track.to_owned()]).unwrap_or_default();
        json!(self.traces(script, &named).first().map(|trace| &trace.lines))
    }

    /// The parts of each track's value, as text.
    pub fn values(&self, script: &CompiledScript, frame: Frame) -> Vec<Vec<String>> {
        let (timeline, (named, _)) = (&script.timeline, self.tracks(script));
        let mut sample = Sample::new(timeline);
        sample.go_to_frame(
            frame,
            &timeline.steps_for(named.iter().map(|(_, probe)| Query::Value(*probe))),
        );
        named
            .iter()
            .map(|(_, probe)| {
                sample
                    .read(*probe)
                    .parts()
                    .iter()
                    .map(|&part| Precision::DISPLAY.to_string(part))
                    .collect()
            })
            .collect()
    }

    fn curve(&self, script: &CompiledScript, editor: &Editor<'_>, trace: &Trace) -> Json {
        let (timing, keys) = (&script.timeline.timing, editor.keys(&trace.name));
        let frame_of = |index: usize| keys.get(index).map(|key| timing.frame_at(key.time));
        let [first, last] = self.window.unwrap_or([1, timing.frames]).map(f64::from);
        let handle = |(index, key): (usize, &Key<'_>)| {
            json!({
                "index": index, "frame": frame_of(index), "value": key.value.parts(), "ease": key.ease,
                "between": [frame_of(index.wrapping_sub(1)), frame_of(index + 1)],
                "time_lock": key.time_lock, "value_lock": key.value_lock,
            })
        };
        // With `FRAMES:4s`, a key at `4s` is one past the end.
        let in_view = keys
            .iter()
            .enumerate()
            .filter(|(_, key)| (first..=last + 1.0).contains(&timing.frame_at(key.time)));
        let is_crowded = in_view.clone().count() > MOST_HANDLES;
        let dots: Vec<Json> =
            trace.keys.iter().map(|(frame, value)| json!([frame, value.parts()])).collect();
        json!({
            "name": trace.name, "range": trace.range(), "lines": trace.lines, "keys": dots,
            "handles": in_view.filter(|_| !is_crowded).map(handle).collect::<Vec<_>>(),
            "lock": if is_crowded { Some("zoom in to edit its keys".into()) } else { keys.is_empty().then(|| editor.origin(&trace.name)) },
        })
    }
}
