//! Names a film's shots, and trims them.

use super::editor::Editor;
use super::identity::unique_ids;
use super::locks::ensure_unlocked;
use super::text::{ScriptText, format_number};
use super::track::EditResult;
use crate::frames::Timing;
use crate::project::Shot;
use crate::script::{ShotLine, ShotTime};

/// The option of a SHOT that gives one of its ends.
#[derive(Clone, Copy)]
pub enum TrimOption {
    From,
    To,
}

impl TrimOption {
    fn name(self) -> &'static str {
        match self {
            Self::From => "from",
            Self::To => "to",
        }
    }

    fn written_on(self, line: &ShotLine) -> Option<&ShotTime> {
        match self {
            Self::From => line.from.as_ref(),
            Self::To => line.to.as_ref(),
        }
    }
}

impl Editor<'_> {
    /// What each of the film's `shots` is known by. See [`super::identity`].
    pub fn shot_ids<'s>(&self, shots: impl Iterator<Item = &'s Shot>) -> Vec<String> {
        let lines: Vec<String> = shots.map(|shot| self.text.at(shot.span)).collect();
        unique_ids(&lines)
    }

    fn line_of(&self, shot: &Shot) -> &ShotLine {
        let line = self.script.written.shots().find(|line| line.span == shot.span);
        line.expect("the shot is one of this film's")
    }

    /// Why one end of a shot cannot be moved.
    pub fn trim_lock(&self, shot: &Shot, option: TrimOption) -> Option<String> {
        let line = self.line_of(shot);
        if let Some(lock) = self.locks.on_line(line.span) {
            return Some(lock);
        }
        self.locks.on_time(option.written_on(line)?.span)
    }

    /// Puts one end of a shot at a `time` of its own script, which has this `timing`.
    pub fn trim(&self, shot: &Shot, option: TrimOption, time: f64, timing: &Timing) -> EditResult {
        ensure_unlocked(self.trim_lock(shot, option).as_deref())?;
        let line = self.line_of(shot);
        let text = ScriptText { timing, ..self.text };
        if let Some(written) = option.written_on(line) {
            return Ok(vec![text.replace_time(written.span, time)]);
        }
        let field = format!("{}={}", option.name(), format_number(time));
        Ok(vec![text.insert_after(line.last_field, &[&field])])
    }
}
