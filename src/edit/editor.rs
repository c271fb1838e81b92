//! A compiled script's keys and marks, and where each comes from.

use super::key::EditableKey;
use super::key_reader::KeyReader;
use super::locks::{Locks, ensure_unlocked};
use super::text::{Change, ScriptText};
use super::track::{EditResult, TrackEditor};
use crate::curve::SAME_TIME;
use crate::math::Value;
use crate::project::CompiledScript;
use crate::script::{ConstantLine, TrackLine};
use crate::source::Span;
use crate::timeline::Track;

const SET_OPTION: &str = "it comes from `--set`";

/// Lists a script's keys and marks, and works out changes to them.
pub struct Editor<'a> {
    pub(super) script: &'a CompiledScript,
    pub(super) text: ScriptText<'a>,
    pub(super) locks: Locks<'a>,
}

pub struct EditableMark<'a> {
    pub name: &'a str,
    /// Why the mark cannot be moved.
    pub lock: Option<String>,
    time: f64,
    time_span: Span,
}

impl<'a> Editor<'a> {
    pub fn new(script: &'a CompiledScript) -> Self {
        let text = ScriptText { sources: &script.sources, timing: &script.timeline.timing };
        Self { script, text, locks: Locks::new(&script.written, text) }
    }

    fn find_track(&self, name: &str) -> Option<&'a Track> {
        self.script.timeline.graph.tracks.iter().find(|track| track.name == name)
    }

    /// A track's keys in order of time. There are none unless its curve is made from keys.
    pub fn keys(&self, name: &str) -> Vec<EditableKey<'a>> {
        let Some(track) = self.find_track(name) else { return Vec::new() };
        let reader =
            KeyReader { script: &self.script.written, text: self.text, locks: &self.locks };
        reader.keys_of(track)
    }

    /// The editor of a track's keys. If it has none, the error says where it comes from instead.
    pub fn track(&self, name: &str) -> Result<TrackEditor<'_>, String> {
        let keys = self.keys(name);
        if keys.is_empty() {
            return Err(self.origin(name));
        }
        Ok(TrackEditor { script: &self.script.written, text: self.text, locks: &self.locks, keys })
    }

    /// Whether a name is that of a track with keys whose times can be chosen, as a PATH's cannot.
    pub(super) fn is_keyed(&self, name: &str) -> bool {
        self.keys(name).first().is_some_and(|key| !key.is_path_point() && !key.has_pose())
    }

    /// How often the script names a track, apart from its own lines and its LOOP. It goes by the text,
    /// so a comment at the end of a statement may count too.
    pub fn count_uses(&self, track: &str) -> usize {
        let written = &self.script.written;
        let own_lines = written.tracks().filter(|line| line.name().value == track).count();
        let loops = written.loops().filter(|line| line.name.value == track).count();
        self.count_word(track).saturating_sub(own_lines + loops)
    }

    /// How often a word stands in the script and its includes, outside whole lines of comment.
    pub(super) fn count_word(&self, word: &str) -> usize {
        let mut count = 0;
        for source in self.script.sources.texts() {
            for line in source.text().whole.lines() {
                if !line.trim_start().starts_with(['/', '#']) {
                    let words =
                        line.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
                    count += words.filter(|&other| other == word).count();
                }
            }
        }
        count
    }

    /// Gives a keyed track a value at a time.
    pub(super) fn set_key(&self, name: &str, time: f64, value: Value) -> Result<Change, String> {
        let track = self.track(name)?;
        let mut change = Change::from(track.set_key(time, value)?);
        let is_looped = self.script.written.loops().any(|line| line.name.value == name);
        let keyed_times = track.keys[0].time..=track.keys[track.keys.len() - 1].time;
        if is_looped && !keyed_times.contains(&time) {
            change.side_effects.push(format!(
                "`{name}` has a LOOP, and a key here makes each of its cycles longer."
            ));
        }
        Ok(change)
    }

    /// The poses that a new key among `keys` may have. There are none unless those have poses.
    pub fn offered_poses(&self, keys: &[EditableKey<'_>]) -> Vec<String> {
        let mut poses = Vec::new();
        if keys.first().is_some_and(EditableKey::has_pose) {
            poses.extend(self.script.written.poses().map(|line| line.name.value.clone()));
        }
        poses.sort();
        poses.dedup();
        poses
    }

    /// Where a track with no keys to edit comes from, as a phrase for the user.
    pub fn origin(&self, name: &str) -> String {
        let Some(track) = self.find_track(name).filter(|track| track.span != Span::default())
        else {
            return "it comes from the skeleton".into();
        };
        let origin = match self.script.written.tracks().find(|line| line.name().value == name) {
            Some(TrackLine::Formula(_)) => "an expression".into(),
            Some(_) => return SET_OPTION.into(),
            None => match self.data_file_on_line_of(track.span) {
                Some(file) => format!("the data file `{file}`"),
                None => "another line".into(),
            },
        };
        format!("it comes from {origin}, at {}", self.text.location(track.span))
    }

    fn data_file_on_line_of(&self, span: Span) -> Option<&str> {
        let mut tables = self.script.written.tables();
        let table = tables.find(|table| self.text.line(table.name.span) == self.text.line(span))?;
        Some(&table.file.value)
    }

    pub fn marks(&self) -> Vec<EditableMark<'a>> {
        let lines = self.script.written.constant_lines().filter(|line| line.is_mark);
        lines
            .map(|line| EditableMark {
                name: &line.name.value,
                lock: self.mark_lock(line),
                time: line.value.part(0),
                time_span: line.span,
            })
            .collect()
    }

    fn mark_lock(&self, line: &ConstantLine) -> Option<String> {
        let time_in_force = self.script.written.constants.value(&line.name.value);
        if time_in_force.is_some_and(|time| time != line.value) {
            return Some(SET_OPTION.into());
        }
        self.locks.on_line(line.name.span).or_else(|| self.locks.on_time(line.span))
    }

    /// With `from`, the mark must still be at that time.
    pub fn move_mark(&self, name: &str, from: Option<f64>, time: f64) -> EditResult {
        let marks = self.marks();
        let mark = marks.iter().find(|mark| mark.name == name).ok_or("there is no such mark")?;
        if from.is_some_and(|from| (from - mark.time).abs() > SAME_TIME) {
            return Err("that mark has been changed elsewhere".into());
        }
        ensure_unlocked(mark.lock.as_deref())?;
        Ok(vec![self.text.replace_time(mark.time_span, time)])
    }
}
