//! A script whose keys the page shows: the previewed one, or that of one of its shots.

use std::sync::Arc;

use crate::edit::Editor;
use crate::frames::{Timing, rounded_time};
use crate::project::{CompiledScript, Film, Shot};

/// A script, with the way from its own times to the film's frames and back.
#[derive(Clone)]
pub struct PlacedScript {
    pub script: Arc<CompiledScript>,
    /// The shot that shows the script, unless it is the previewed script itself.
    pub shot: Option<NamedShot>,
    film_timing: Timing,
}

#[derive(Clone)]
pub struct NamedShot {
    pub id: String,
    pub cut: Shot,
}

impl PlacedScript {
    /// The previewed script, which may be a film.
    pub fn previewed(script: Arc<CompiledScript>) -> Self {
        Self { film_timing: script.timeline.timing, script, shot: None }
    }

    /// The film's own script, and then that of each of its shots.
    pub fn all_in(film: &Film) -> Vec<Self> {
        let ids = Editor::new(&film.script).shot_ids(film.shots().map(|(shot, _)| shot));
        let mut scripts = vec![Self::previewed(Arc::clone(&film.script))];
        for ((shot, source), id) in film.shots().zip(ids) {
            scripts.push(Self {
                script: Arc::clone(&source.project.script),
                shot: Some(NamedShot { id, cut: shot.clone() }),
                film_timing: *film.timing(),
            });
        }
        scripts
    }

    pub fn shot_id(&self) -> Option<&str> {
        Some(&self.shot.as_ref()?.id)
    }

    /// The script's own time at a frame of the film.
    pub fn time_at(&self, frame: f64) -> f64 {
        let film_time = self.film_timing.time_at(frame);
        match &self.shot {
            Some(shot) => rounded_time(shot.cut.own_time(film_time)),
            None => rounded_time(film_time),
        }
    }

    /// The frame of the film at one of the script's own times.
    pub fn frame_at(&self, time: f64) -> f64 {
        match &self.shot {
            Some(shot) => rounded_time(self.film_timing.frame_at(shot.cut.film_time(time))),
            None => self.film_timing.frame_at(time),
        }
    }

    /// The first frame of the film that shows the script, and the first that no longer does.
    pub fn span(&self) -> [f64; 2] {
        let times = match &self.shot {
            Some(shot) => [shot.cut.start, shot.cut.end],
            None => [1.0, f64::from(self.film_timing.script_frames) + 1.0],
        };
        times.map(|time| self.film_timing.frame_at(time))
    }

    pub fn is_shown_on(&self, frame: f64) -> bool {
        let [start, end] = self.span();
        self.shot.is_none() || (start..end).contains(&frame)
    }
}
