//! The shots, the titles and the clips that the page draws along its timeline.

use super::placed_script::PlacedScript;
use super::protocol::{Bar, BarKind, TrimLimits};
use crate::edit::{Editor, TrimOption};
use crate::frames::Timing;
use crate::timeline::{PlayedClip, Timeline};

const MOST_BARS: usize = 500;

/// The first of `scripts` is the previewed one, and the others are those of its shots.
pub fn bars(scripts: &[PlacedScript]) -> Vec<Bar> {
    let previewed = &scripts[0].script;
    let timeline = &previewed.timeline;
    let editor = Editor::new(previewed);

    let mut bars = Vec::new();
    for placed in scripts.iter().take(MOST_BARS) {
        bars.extend(shot_bar(placed, &editor, &timeline.timing));
    }
    for (title, name) in timeline.titles_with_opening_words() {
        let bar = bar(BarKind::Title, name, [title.from, title.until], &timeline.timing);
        let fade = in_frames(title.fade, &timeline.timing);
        bars.push(Bar { fade_in: fade, fade_out: fade, ..bar });
    }
    bars.extend(clip_bars(timeline));
    bars.truncate(MOST_BARS);
    bars
}

/// A bar with no fades, between two of the previewed script's times.
fn bar(kind: BarKind, name: String, times: [f64; 2], timing: &Timing) -> Bar {
    let past_the_end = f64::from(timing.frames) + 1.0;
    let [start, end] = times.map(|time| timing.frame_at(time).min(past_the_end));
    Bar { kind, name, start, end, fade_in: 0.0, fade_out: 0.0, trim: None }
}

/// A length of the script's time, in output frames.
fn in_frames(length: f64, timing: &Timing) -> f64 {
    length * timing.fps / timing.script_fps
}

fn shot_bar(placed: &PlacedScript, film_editor: &Editor<'_>, film_timing: &Timing) -> Option<Bar> {
    let shot = placed.shot.as_ref()?;
    let cut = &shot.cut;
    let own_end = f64::from(placed.script.timeline.timing.script_frames) + 1.0;
    let trim = TrimLimits {
        shot: shot.id.clone(),
        whole: [placed.frame_at(1.0), placed.frame_at(own_end)],
        start_lock: film_editor.trim_lock(cut, TrimOption::From),
        end_lock: film_editor.trim_lock(cut, TrimOption::To),
    };
    Some(Bar {
        fade_in: in_frames(cut.fade_in, film_timing),
        fade_out: in_frames(cut.fade_out.max(cut.overlap), film_timing),
        trim: Some(trim),
        ..bar(BarKind::Shot, cut.name.clone(), [cut.start, cut.end], film_timing)
    })
}

fn clip_bars(timeline: &Timeline) -> Vec<Bar> {
    let played = timeline.played_clips();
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
        bars.push(bar(BarKind::Clip, name, [clip.start, clip.end], &timeline.timing));
    }
    bars
}
