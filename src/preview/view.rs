//! One revision of the animation, as the page is told of it.

use std::sync::{Arc, OnceLock};

use serde_json::{Value as Json, json};

use super::bars::bars;
use super::framing::framing;
use super::placed_script::PlacedScript;
use super::protocol::{Mark, Moment, Overview, TrackName, TrackRow, TrackSelection};
use super::selection;
use super::skeleton::StickFigures;
use super::space::Probes;
use crate::curve::builtin_eases;
use crate::edit::Editor;
use crate::frames::Frame;
use crate::project::{CompiledScript, Film};
use crate::render::sound;
use crate::script::TrackLine;
use crate::timeline::TrackOrigin;

/// How many straight pieces the picture of an ease has.
const EASE_STEPS: u32 = 60;

pub struct AnimationView {
    pub film: Arc<Film>,
    /// The previewed script, and then those of its shots.
    pub scripts: Vec<PlacedScript>,
    pub probes: Probes,
    figures: StickFigures,
    overview: OnceLock<Overview>,
}

impl AnimationView {
    pub fn new(film: Arc<Film>) -> Self {
        let figures = StickFigures::new(&film.script.timeline);
        Self {
            scripts: PlacedScript::all_in(&film),
            film,
            probes: Probes::default(),
            figures,
            overview: OnceLock::new(),
        }
    }

    pub fn overview(&self) -> &Overview {
        self.overview.get_or_init(|| self.make_overview())
    }

    fn make_overview(&self) -> Overview {
        let script = &self.film.script;
        let timing = self.film.timing();
        Overview {
            name: script.source.path.display().to_string(),
            frames: timing.frames,
            fps: timing.fps,
            tracks: self.scripts.iter().flat_map(track_rows).collect(),
            marks: marks(script),
            beats: script.timeline.beats(),
            bars: bars(&self.scripts),
            sound: sound_version(&self.film),
            stage: framing(&self.figures, &script.timeline),
            has_guides: self.scripts.iter().any(|placed| has_guides(&placed.script)),
        }
    }

    /// The overview in the form of `/animation`, with the curves. The page no longer asks for this,
    /// but the route has been released.
    pub fn overview_with_curves(&self) -> Json {
        let Overview { name, frames, fps, marks, beats, bars, sound, stage, .. } = self.overview();
        let curves = selection::curves(&TrackSelection::default(), &self.scripts);
        let own_eases: Vec<_> =
            self.film.script.written.eases().map(|line| &line.name.value).collect();
        let bars: Vec<Json> =
            bars.iter().map(|bar| json!([bar.kind, bar.name, bar.start, bar.end])).collect();
        json!({
            "name": name,
            "frames": frames,
            "fps": fps,
            "curves": curves.curves,
            "left_out": curves.left_out,
            "marks": self.film.script.timeline.marks(),
            "mark_locks": marks.iter().map(|mark| &mark.lock).collect::<Vec<_>>(),
            "beats": beats,
            "own_eases": own_eases,
            "spells": bars,
            "sound": sound,
            "stage": stage,
        })
    }

    /// The values and the bones on one frame.
    pub fn moment(&self, frame: Frame, selection: &TrackSelection) -> Moment {
        let timeline = &self.film.script.timeline;
        let figures = self.figures.at(timeline, timeline.timing.time_of(frame));
        Moment {
            values: selection::values(selection, &self.scripts, frame),
            bones: figures.iter().flatten().map(|stick| stick.points().map(Into::into)).collect(),
            figures: figures.iter().map(Vec::len).collect(),
        }
    }
}

/// A row for each of a script's tracks, and then for each of its TEXTs.
fn track_rows(placed: &PlacedScript) -> Vec<TrackRow> {
    let script = &placed.script;
    let probes = script.timeline.graph.probes(&[]).unwrap_or_default();
    let mut names: Vec<String> = probes.into_iter().map(|(name, _)| name).collect();
    for track in &script.timeline.graph.tracks {
        if track.is_text() && track.origin == TrackOrigin::Written {
            names.push(track.name.clone());
        }
    }

    let mut rows = Vec::new();
    for name in names {
        let label = match &placed.shot {
            Some(shot) => format!("{}: {name}", shot.cut.name),
            None => name.clone(),
        };
        rows.push(TrackRow {
            track: TrackName { shot: placed.shot_id().map(str::to_owned), name },
            label,
        });
    }
    rows
}

fn has_guides(script: &CompiledScript) -> bool {
    let has_path = script.written.tracks().any(|line| matches!(line, TrackLine::Path(_)));
    has_path || !Editor::new(script).points(1.0).is_empty()
}

fn marks(script: &CompiledScript) -> Vec<Mark> {
    let mut marks = Vec::new();
    for ((name, frame), mark) in
        script.timeline.marks().into_iter().zip(Editor::new(script).marks())
    {
        marks.push(Mark { name: name.to_owned(), frame, lock: mark.lock });
    }
    marks
}

/// Each built-in ease as it is written, with points along it.
pub fn eases() -> Json {
    let mut eases = Vec::new();
    for entry in builtin_eases() {
        let (name, ease) = entry.example();
        let points: Vec<f64> =
            (0..=EASE_STEPS).map(|step| ease.at(f64::from(step) / f64::from(EASE_STEPS))).collect();
        eases.push(json!([name, points]));
    }
    Json::Array(eases)
}

/// A text that changes whenever the film's sound does, if the film has any.
fn sound_version(film: &Film) -> Option<String> {
    if sound::has_sound(film) { Some(sound::version_of(film).to_string()) } else { None }
}
