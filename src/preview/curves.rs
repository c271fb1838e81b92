//! The curves of a script's tracks, with their keys, as the page draws them.

use std::ops::RangeInclusive;

use super::placed_script::PlacedScript;
use super::protocol::{Curve, Key, TextStretch, TrackSelection};
use crate::edit::{EditableKey, Editor};
use crate::frames::Frame;
use crate::plot::{Trace, traces};
use crate::timeline::{Probe, Query, Sample, Timeline, TrackId};

/// With more keys than this in view, none can be told apart, so none is given a handle to drag.
const MOST_HANDLES: usize = 200;

/// Makes the curves of one script's tracks.
pub struct CurveMaker<'a> {
    placed: &'a PlacedScript,
    editor: Editor<'a>,
    selection: &'a TrackSelection,
}

impl<'a> CurveMaker<'a> {
    pub fn new(placed: &'a PlacedScript, selection: &'a TrackSelection) -> Self {
        Self { placed, editor: Editor::new(&placed.script), selection }
    }

    fn timeline(&self) -> &'a Timeline {
        &self.placed.script.timeline
    }

    /// The first frame in view and the last.
    fn window(&self) -> [f64; 2] {
        self.selection.window.unwrap_or([1, u32::MAX]).map(f64::from)
    }

    /// The frames whose keys are shown. With `FRAMES:4s`, a key at `4s` is one past the end.
    fn frames_with_keys(&self) -> RangeInclusive<f64> {
        let [first, last] = self.window();
        let [start, end] = self.placed.span();
        first.max(start)..=(last + 1.0).min(end)
    }

    /// The curves of the tracks with these names. A name that is no track's is left out.
    pub fn curves(&self, names: &[&str]) -> Vec<Curve> {
        let mut traces = self.traces(names).into_iter().peekable();
        let mut curves = Vec::new();
        for &name in names {
            if let Some(track) = self.timeline().graph.text_named(name) {
                let trace = Trace { name: name.to_owned(), lines: Vec::new(), keys: Vec::new() };
                curves.push(Curve { texts: self.text_stretches(track), ..self.curve(trace) });
            } else if let Some(trace) = traces.next_if(|trace| trace.name == name) {
                curves.push(self.curve(trace));
            }
        }
        curves
    }

    /// The traces of those names that have values, along the film's frames.
    pub fn traces(&self, names: &[&str]) -> Vec<Trace> {
        let timeline = self.timeline();
        let mut tracks: Vec<(String, Probe)> = Vec::new();
        for &name in names {
            if let Ok(probe) = timeline.graph.probe(name) {
                tracks.push((name.to_owned(), probe));
            }
        }

        let mut traces = traces(timeline, &tracks, self.own_frames_in_view());
        if self.placed.shot.is_some() {
            for trace in &mut traces {
                self.move_to_film_frames(trace);
            }
        }
        traces
    }

    /// The first and the last of the script's own output frames that are in view.
    fn own_frames_in_view(&self) -> [Frame; 2] {
        let [mut first, mut last] = self.window();
        if self.placed.shot.is_some() {
            let [start, end] = self.placed.span();
            first = self.placed.time_at(first.clamp(start, end)).floor();
            last = self.placed.time_at(last.clamp(start, end)).ceil();
        }
        let frames = self.timeline().timing.frames;
        [first, last.max(first)].map(|frame| Frame((frame as u32).clamp(1, frames)))
    }

    /// A shot is loaded at its own rate, so the frames of its traces are its times.
    fn move_to_film_frames(&self, trace: &mut Trace) {
        for [frame, _] in trace.lines.iter_mut().flatten() {
            *frame = self.placed.frame_at(*frame);
        }
        for (frame, _) in &mut trace.keys {
            *frame = self.placed.frame_at(*frame);
        }
    }

    fn curve(&self, trace: Trace) -> Curve {
        let keys = self.editor.keys(&trace.name);
        let mut wanted = self.keys_in_view(&keys);
        let mut lock = None;
        if keys.is_empty() {
            lock = Some(self.editor.origin(&trace.name));
        } else if wanted.len() > MOST_HANDLES {
            lock = Some("zoom in to edit its keys".into());
            wanted.clear();
        }
        let selected =
            keys.iter().position(|key| Some(&key.id) == self.selection.selected.as_ref());
        wanted.extend(selected);
        wanted.sort();
        wanted.dedup();

        let own_eases = self.placed.script.written.eases().map(|line| line.name.value.clone());
        Curve {
            shot: self.placed.shot_id().map(str::to_owned),
            range: trace.range(),
            texts: Vec::new(),
            keys: trace
                .keys
                .iter()
                .map(|(frame, value)| (*frame, value.parts().to_vec()))
                .collect(),
            handles: wanted.into_iter().map(|index| self.handle(&keys, index)).collect(),
            lock,
            span: self.placed.span(),
            poses: self.editor.offered_poses(&keys),
            own_eases: own_eases.collect(),
            name: trace.name,
            lines: trace.lines,
        }
    }

    fn keys_in_view(&self, keys: &[EditableKey<'_>]) -> Vec<usize> {
        let frames = self.frames_with_keys();
        (0..keys.len()).filter(|&index| frames.contains(&self.frame_of(&keys[index]))).collect()
    }

    fn frame_of(&self, key: &EditableKey<'_>) -> f64 {
        self.placed.frame_at(key.time)
    }

    /// What the page needs in order to let the user drag the key at `index` between its neighbours.
    fn handle(&self, keys: &[EditableKey<'_>], index: usize) -> Key {
        let key = &keys[index];
        let neighbours = [keys[..index].last(), keys.get(index + 1)];
        Key {
            id: key.id.clone(),
            index,
            frame: self.frame_of(key),
            value: key.value.parts().to_vec(),
            ease: key.ease.clone(),
            between: neighbours.map(|neighbour| Some(self.frame_of(neighbour?))),
            time_lock: key.time_lock.clone(),
            value_lock: key.value_lock.clone(),
        }
    }

    /// The stretches of a TEXT that are in view. Its first text also shows before its first key.
    fn text_stretches(&self, track: TrackId) -> Vec<TextStretch> {
        let timeline = self.timeline();
        let times = timeline.graph.tracks[track].key_times();
        let steps = timeline.steps_for([Query::Text(track)]);
        let [first, last] = self.window();
        let [script_start, script_end] = self.placed.span();

        let mut sample = Sample::new(timeline);
        let mut stretches = Vec::new();
        for (index, &time) in times.iter().enumerate() {
            let start = if index == 0 {
                script_start
            } else {
                self.placed.frame_at(time).max(script_start)
            };
            let end = times
                .get(index + 1)
                .map_or(script_end, |&next| self.placed.frame_at(next).min(script_end));
            if start < end && end > first && start <= last && stretches.len() < MOST_HANDLES {
                sample.go_to(time, &steps);
                stretches.push(TextStretch { start, end, text: sample.text(track) });
            }
        }
        stretches
    }
}
