//! An animation as the JSON that the page draws.

use std::sync::{Arc, OnceLock};

use serde_json::{Value as Json, json};

use super::curves::{SelectedCurves, TrackSelection};
use super::framing::framing;
use super::skeleton::StickFigures;
use crate::curve::builtin_eases;
use crate::edit::Editor;
use crate::frames::{Frame, Timing};
use crate::project::{CompiledScript, Film};
use crate::render::sound;

use crate::timeline::PlayedClip;

const MOST_MARKS: usize = 100;
const MOST_BARS: usize = 500;
/// How many straight pieces the picture of an ease has.
const EASE_STEPS: u32 = 60;

/// One revision of the animation, ready to answer the page's requests.
pub struct AnimationView {
    pub film: Arc<Film>,
    figures: StickFigures,
    overview: OnceLock<Json>,
}

impl AnimationView {
    pub fn new(film: Arc<Film>) -> Self {
        let figures = StickFigures::new(&film.script.timeline);
        Self { film, figures, overview: OnceLock::new() }
    }

    /// The length, the curves, the marks, what plays when, and the framing of the figures.
    pub fn overview(&self) -> &Json {
        self.overview.get_or_init(|| self.make_overview())
    }

    fn make_overview(&self) -> Json {
        let script = &self.film.script;
        let timing = self.film.timing();
        let SelectedCurves { curves, left_out } = TrackSelection::default().curves(script);
        let marks = Editor::new(script).marks();
        let mark_locks: Vec<_> = marks.into_iter().take(MOST_MARKS).map(|mark| mark.lock).collect();
        let own_eases: Vec<_> = script.written.eases().map(|line| &line.name.value).collect();
        let bars: Vec<Json> = bars(&self.film)
            .iter()
            .take(MOST_BARS)
            .map(|bar| bar.to_json(&script.timeline.timing))
            .collect();
        json!({
            "name": script.source.path.display().to_string(),
            "frames": timing.frames,
            "fps": timing.fps,
            "curves": curves,
            "left_out": left_out,
            "marks": script.timeline.marks(),
            "mark_locks": mark_locks,
            "beats": script.timeline.beats(),
            "own_eases": own_eases,
            "spells": bars,
            "sound": sound_version(&self.film),
            "stage": framing(&self.figures, &script.timeline),
        })
    }

    /// The values and the bones on one frame. `figures` says how many of the bones each figure has.
    pub fn moment(&self, frame: Frame, selection: &TrackSelection) -> Json {
        let figures = self.figures.at(&self.film.script.timeline, frame);
        let sticks = figures.iter().flatten();
        let bones: Vec<_> =
            sticks.map(|stick| stick.points().map(|point| point.to_array())).collect();
        json!({
            "values": selection.values(&self.film.script, frame),
            "bones": bones,
            "figures": figures.iter().map(Vec::len).collect::<Vec<_>>(),
        })
    }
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

/// A shot, a title or a clip, which the page draws as a bar along its timeline.
struct TimelineBar {
    kind: &'static str,
    name: String,
    start: f64,
    /// The first time after the bar.
    end: f64,
}

impl TimelineBar {
    fn to_json(&self, timing: &Timing) -> Json {
        let past_the_end = f64::from(timing.frames) + 1.0;
        let start = timing.frame_at(self.start).min(past_the_end);
        let end = timing.frame_at(self.end).min(past_the_end);
        json!([self.kind, self.name, start, end])
    }
}

fn bars(film: &Film) -> Vec<TimelineBar> {
    let timeline = &film.script.timeline;
    let mut bars = Vec::new();
    for (shot, _) in film.shots() {
        let name = shot.name.clone();
        bars.push(TimelineBar { kind: "shot", name, start: shot.start, end: shot.end });
    }
    for (title, name) in timeline.titles_with_opening_words() {
        bars.push(TimelineBar { kind: "title", name, start: title.from, end: title.until });
    }
    bars.extend(clip_bars(&film.script));
    bars
}

fn clip_bars(script: &CompiledScript) -> Vec<TimelineBar> {
    let played = script.timeline.played_clips();
    let has_several_figures = played.iter().any(|other| other.figure != played[0].figure);
    let mut bars = Vec::new();
    for entry in played.iter().take(MOST_BARS) {
        let PlayedClip { figure, clip } = entry;
        let name = if entry.is_own_recording() {
            (*figure).to_owned()
        } else if has_several_figures {
            format!("{figure}: {}", clip.name)
        } else {
            clip.name.clone()
        };
        bars.push(TimelineBar { kind: "clip", name, start: clip.start, end: clip.end });
    }
    bars
}
