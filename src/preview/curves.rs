//! The curves and the values of the tracks that a page asks for, with their keys.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::edit::{EditableKey, Editor};
use crate::frames::{Frame, Timing};
use crate::math::{Precision, Value};
use crate::plot::{Trace, traces};
use crate::project::CompiledScript;
use crate::timeline::{Probe, Query, Sample};

const MOST_CURVES: usize = 200;
/// With more keys than this in view, none can be told apart, so none is given a handle to drag.
const MOST_HANDLES: usize = 200;

/// Which tracks a page shows, and between which frames.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct TrackSelection {
    /// Text that a track's name must contain, in any case.
    filter: String,
    /// The first frame in view and the last. With `None`, all are in view.
    window: Option<[u32; 2]>,
}

/// The curves of a selection, as the page draws them.
pub struct SelectedCurves {
    pub curves: Vec<Json>,
    /// How many more tracks fit the selection than are drawn.
    pub left_out: usize,
}

impl SelectedCurves {
    pub fn into_json(self) -> Json {
        json!({ "curves": self.curves, "left_out": self.left_out })
    }
}

impl TrackSelection {
    pub fn curves(&self, script: &CompiledScript) -> SelectedCurves {
        let mut tracks = self.matching_tracks(script);
        let left_out = tracks.len().saturating_sub(MOST_CURVES);
        tracks.truncate(MOST_CURVES);

        let editor = Editor::new(script);
        let timing = &script.timeline.timing;
        let traces = self.traces(script, &tracks);
        let curves = traces.iter().map(|trace| self.curve(trace, &editor, timing)).collect();
        SelectedCurves { curves, left_out }
    }

    /// The lines that draw one track, without its keys.
    pub fn lines(&self, script: &CompiledScript, track: &str) -> Json {
        let tracks = script.timeline.graph.probes(&[track.to_owned()]).unwrap_or_default();
        json!(self.traces(script, &tracks).first().map(|trace| &trace.lines))
    }

    /// The parts of each track's value on one frame, as text.
    pub fn values(&self, script: &CompiledScript, frame: Frame) -> Vec<Vec<String>> {
        let mut tracks = self.matching_tracks(script);
        tracks.truncate(MOST_CURVES);

        let timeline = &script.timeline;
        let steps = timeline.steps_for(tracks.iter().map(|(_, probe)| Query::Value(*probe)));
        let mut sample = Sample::new(timeline);
        sample.go_to_frame(frame, &steps);
        tracks.iter().map(|(_, probe)| displayed_parts(sample.read(*probe))).collect()
    }

    fn matching_tracks(&self, script: &CompiledScript) -> Vec<(String, Probe)> {
        let filter = self.filter.to_lowercase();
        let mut tracks = script.timeline.graph.probes(&[]).unwrap_or_default();
        tracks.retain(|(name, _)| name.to_lowercase().contains(&filter));
        tracks
    }

    fn traces(&self, script: &CompiledScript, tracks: &[(String, Probe)]) -> Vec<Trace> {
        let frames = script.timeline.timing.frames;
        let [first, last] = self.window.unwrap_or([1, frames]).map(|frame| frame.clamp(1, frames));
        traces(&script.timeline, tracks, [Frame(first), Frame(last.max(first))])
    }

    fn curve(&self, trace: &Trace, editor: &Editor<'_>, timing: &Timing) -> Json {
        let keys = editor.keys(&trace.name);
        let in_view = self.keys_in_view(&keys, timing);

        let mut handles = Vec::new();
        let mut lock = None;
        if keys.is_empty() {
            lock = Some(editor.origin(&trace.name));
        } else if in_view.len() > MOST_HANDLES {
            lock = Some("zoom in to edit its keys".into());
        } else {
            handles = in_view.into_iter().map(|index| handle(&keys, index, timing)).collect();
        }

        let dots: Vec<Json> =
            trace.keys.iter().map(|(frame, value)| json!([frame, value.parts()])).collect();
        json!({
            "name": trace.name,
            "range": trace.range(),
            "lines": trace.lines,
            "keys": dots,
            "handles": handles,
            "lock": lock,
        })
    }

    /// The indices of the keys that are in the window.
    fn keys_in_view(&self, keys: &[EditableKey<'_>], timing: &Timing) -> Vec<usize> {
        let [first, last] = self.window.unwrap_or([1, timing.frames]).map(f64::from);
        // With `FRAMES:4s`, a key at `4s` is one past the end.
        let window = first..=last + 1.0;
        (0..keys.len())
            .filter(|&index| window.contains(&timing.frame_at(keys[index].time)))
            .collect()
    }
}

/// What the page needs in order to let the user drag the key at `index` between its neighbours.
fn handle(keys: &[EditableKey<'_>], index: usize, timing: &Timing) -> Json {
    let key = &keys[index];
    let neighbours = [keys[..index].last(), keys.get(index + 1)];
    json!({
        "index": index,
        "frame": timing.frame_at(key.time),
        "value": key.value.parts(),
        "ease": key.ease,
        "between": neighbours.map(|neighbour| Some(timing.frame_at(neighbour?.time))),
        "time_lock": key.time_lock,
        "value_lock": key.value_lock,
    })
}

fn displayed_parts(value: Value) -> Vec<String> {
    value.parts().iter().map(|&part| Precision::DISPLAY.to_string(part)).collect()
}
