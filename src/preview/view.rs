//! An animation as the JSON that the page draws.

use std::sync::{Arc, OnceLock};

use serde_json::{Value as Json, json};

use super::curves::Selection;
use super::skeleton::Skeletons;
use crate::curve::{Ease, builtin_eases};
use crate::edit::Editor;
use crate::frames::Frame;
use crate::project::Film;
use crate::render::sound;
use crate::source::Span;

const MOST_MARKS: usize = 100;
const MOST_SPELLS: usize = 500;

pub struct AnimationView {
    pub film: Arc<Film>,
    skeletons: Skeletons,
    overview: OnceLock<Json>,
}

/// Each built-in ease as it is written, with points along it.
pub fn eases() -> Json {
    let drawn = |(name, ease): (String, Ease)| {
        json!([name, (0..=60).map(|step| ease.at(f64::from(step) / 60.0)).collect::<Vec<_>>()])
    };
    builtin_eases().iter().map(|entry| drawn(entry.example())).collect()
}

impl AnimationView {
    pub fn new(film: Film) -> Self {
        Self {
            skeletons: Skeletons::new(&film.script.timeline),
            film: Arc::new(film),
            overview: OnceLock::new(),
        }
    }

    /// The length, the curves, the marks, what plays when, and the framing of the skeleton.
    pub fn overview(&self) -> &Json {
        self.overview.get_or_init(|| {
            let (film, script, timing) = (&self.film, &self.film.script, self.film.timing());
            let marks = Editor::new(script).marks().into_iter().take(MOST_MARKS);
            let mut curves = Selection::default().curves(script);
            json!({
                "name": script.source.path.display().to_string(),
                "frames": timing.frames,
                "fps": timing.fps,
                "curves": curves["curves"].take(),
                "left_out": curves["left_out"],
                "marks": script.timeline.marks(),
                "mark_locks": marks.map(|mark| mark.lock).collect::<Vec<_>>(),
                "own_eases": script.written.eases().map(|line| &line.name.value).collect::<Vec<_>>(),
                "spells": self.spells(),
                "sound": sound::has_sound(film).then(|| sound::version_of(film).to_string()),
                "stage": self.skeletons.stage(&script.timeline),
            })
        })
    }

    /// Each shot, title and clip: its kind, its name, its first frame, and the first frame after it.
    fn spells(&self) -> Vec<Json> {
        let (script, timeline) = (&self.film.script, &self.film.script.timeline);
        let shots =
            self.film.shots().map(|(shot, _)| ("shot", shot.name.clone(), [shot.start, shot.end]));
        let titles = timeline
            .graph
            .titles
            .iter()
            .map(|title| ("title", timeline.first_words_of(title), [title.from, title.until]));
        let mut recordings = script.written.motions().map(|line| line.name.value.clone());
        let mut name_of = |span: Option<Span>| {
            let is_here = |name: Span| {
                span.is_some_and(|span| {
                    span.file == name.file && (span.start..span.end).contains(&name.start)
                })
            };
            let line = script.written.plays().find(|line| {
                line.clip.iter().chain(&line.file).any(|name| is_here(name.span))
                    || is_here(line.figure.span)
            });
            line.and_then(|line| line.clip.as_ref().or(line.file.as_ref()))
                .map(|name| name.value.clone())
                .or_else(|| recordings.next())
        };
        let clips = timeline
            .clip_times()
            .into_iter()
            .map(|(span, times)| ("clip", name_of(span).unwrap_or_default(), times));
        let frame_at =
            |time: f64| timeline.timing.frame_at(time).min(f64::from(timeline.timing.frames) + 1.0);
        shots
            .chain(titles)
            .chain(clips)
            .take(MOST_SPELLS)
            .map(|(kind, name, [from, until])| json!([kind, name, frame_at(from), frame_at(until)]))
            .collect()
    }

    /// The values and the bones at one frame. `figures` says how many of the bones each figure has.
    pub fn moment(&self, frame: Frame, selection: &Selection) -> Json {
        let figures = self.skeletons.at(&self.film.script.timeline, frame);
        json!({
            "values": selection.values(&self.film.script, frame),
            "bones": figures.iter().flatten().map(|stick| stick.map(|point| point.to_array())).collect::<Vec<_>>(),
            "figures": figures.iter().map(Vec::len).collect::<Vec<_>>(),
        })
    }
}
