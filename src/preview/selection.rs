//! Answers a page's questions about the tracks that it has selected.

use super::curves::CurveMaker;
use super::placed_script::PlacedScript;
use super::protocol::{Curves, TrackSelection};
use crate::frames::Frame;
use crate::math::Precision;
use crate::timeline::{Query, Sample, Timeline};

const MOST_CURVES: usize = 200;

/// A track that a page has asked about.
struct SelectedTrack<'a> {
    /// This is `None` if the track's shot has gone since the page saw it.
    placed: Option<&'a PlacedScript>,
    name: String,
}

/// The curves of a selection. The first of `scripts` is the previewed one.
pub fn curves(selection: &TrackSelection, scripts: &[PlacedScript]) -> Curves {
    let tracks = selected_tracks(selection, scripts);
    let left_out = tracks.len().saturating_sub(MOST_CURVES);
    let mut curves = Vec::new();
    for neighbours in tracks[..tracks.len() - left_out].chunk_by(are_in_one_script) {
        if let Some(placed) = neighbours[0].placed {
            let names: Vec<&str> = neighbours.iter().map(|track| track.name.as_str()).collect();
            curves.extend(CurveMaker::new(placed, selection).curves(&names));
        }
    }
    Curves { curves, left_out }
}

/// The lines that draw one track, without its keys.
pub fn lines(selection: &TrackSelection, placed: &PlacedScript, track: &str) -> Vec<Vec<[f64; 2]>> {
    let trace = CurveMaker::new(placed, selection).traces(&[track]).pop();
    trace.map_or(Vec::new(), |trace| trace.lines)
}

/// The parts of each selected track's value on one frame, as text.
pub fn values(
    selection: &TrackSelection,
    scripts: &[PlacedScript],
    frame: Frame,
) -> Vec<Vec<String>> {
    let frame = f64::from(frame.0);
    let mut tracks = selected_tracks(selection, scripts);
    tracks.truncate(MOST_CURVES);

    let mut values = Vec::new();
    for neighbours in tracks.chunk_by(are_in_one_script) {
        match neighbours[0].placed {
            Some(placed) if placed.is_shown_on(frame) => {
                values.extend(values_at(
                    &placed.script.timeline,
                    neighbours,
                    placed.time_at(frame),
                ));
            }
            _ => values.extend(vec![Vec::new(); neighbours.len()]),
        }
    }
    values
}

fn values_at(timeline: &Timeline, tracks: &[SelectedTrack<'_>], time: f64) -> Vec<Vec<String>> {
    let queries: Vec<Option<Query>> =
        tracks.iter().map(|track| query_of(timeline, &track.name)).collect();
    let mut sample = Sample::new(timeline);
    sample.go_to(time, &timeline.steps_for(queries.iter().flatten().copied()));

    let mut values = Vec::new();
    for query in queries {
        values.push(match query {
            Some(Query::Text(track)) => vec![sample.text(track)],
            Some(Query::Value(probe)) => {
                sample.read(probe).parts().iter().copied().map(displayed).collect()
            }
            _ => Vec::new(),
        });
    }
    values
}

fn query_of(timeline: &Timeline, name: &str) -> Option<Query> {
    match timeline.graph.text_named(name) {
        Some(track) => Some(Query::Text(track)),
        None => timeline.graph.probe(name).ok().map(Query::Value),
    }
}

/// A number as the page shows it.
pub fn displayed(number: f64) -> String {
    Precision::to_display(number).to_string(number)
}

fn selected_tracks<'a>(
    selection: &TrackSelection,
    scripts: &'a [PlacedScript],
) -> Vec<SelectedTrack<'a>> {
    let mut selected = Vec::new();
    if let Some(tracks) = &selection.tracks {
        for track in tracks {
            let placed = scripts.iter().find(|placed| placed.shot_id() == track.shot.as_deref());
            selected.push(SelectedTrack { placed, name: track.name.clone() });
        }
        return selected;
    }

    let previewed = &scripts[0];
    let filter = selection.filter.as_deref().unwrap_or_default().to_lowercase();
    for (name, _) in previewed.script.timeline.graph.probes(&[]).unwrap_or_default() {
        if name.to_lowercase().contains(&filter) {
            selected.push(SelectedTrack { placed: Some(previewed), name });
        }
    }
    selected
}

fn are_in_one_script(one: &SelectedTrack<'_>, other: &SelectedTrack<'_>) -> bool {
    one.placed.map(PlacedScript::shot_id) == other.placed.map(PlacedScript::shot_id)
}
