//! Keys the camera's view, as KEYS lines and the options of CAMERA that read them.

use super::editor::Editor;
use super::locks::ensure_unlocked;
use super::text::{Change, ScriptText, Splice, format_number, format_value, plain_numbers};
use crate::math::Value;
use crate::script::{CameraSetting, OverrideLine, OverrideTarget};
use crate::source::Span;

/// What one option of CAMERA is to be at the time of the key.
pub struct ViewOption {
    pub name: &'static str,
    /// The name for its track, if it needs a new one.
    pub track_name: &'static str,
    pub value: Value,
    /// What it is now, whether the script or the scene gives that.
    pub old_value: Value,
    /// Whether the two differ by enough to be seen.
    pub has_changed: bool,
}

/// A view to be keyed.
pub struct ViewKey<'a> {
    pub time: f64,
    pub options: Vec<ViewOption>,
    /// The `up` that keeps the view level, if the scene's own `sky` would not.
    pub up: Option<Value>,
    /// Tells whether the scene has a word, which a track of that name would then replace.
    pub scene_mentions: &'a dyn Fn(&str) -> bool,
}

/// Where a CAMERA line gives an option.
struct WrittenOption {
    line: Span,
    expression: Span,
}

/// The change so far, with the lines and the options that are to be added after it.
#[derive(Default)]
struct Additions {
    change: Change,
    lines: Vec<String>,
    options: Vec<String>,
}

impl Editor<'_> {
    fn camera_lines(&self) -> impl Iterator<Item = &OverrideLine> {
        self.script.written.overrides().filter(|line| line.target.value == OverrideTarget::Camera)
    }

    fn written_option(&self, name: &str) -> Option<WrittenOption> {
        self.camera_lines().find_map(|line| {
            let value = line.values.iter().find(|value| value.option.value == name)?;
            Some(WrittenOption { line: line.target.span, expression: value.expression.span })
        })
    }

    pub fn key_view(&self, view: &ViewKey<'_>) -> Result<Change, String> {
        for (option, setting) in self.camera_lines().flat_map(|line| &line.settings) {
            if let CameraSetting::Fit(_) = setting {
                let place = self.text.location(option.span);
                return Err(format!(
                    "`fit` places the camera itself; remove it, at {place}, to key views"
                ));
            }
        }

        let mut additions = Additions::default();
        for option in &view.options {
            self.key_option(option, view, &mut additions)?;
        }
        let Additions { mut change, mut lines, mut options } = additions;
        options.extend(view.up.map(|axis| format!("up={}", format_value(axis))));
        if !options.is_empty() {
            lines.push(format!("CAMERA:{}", options.join(":")));
        }
        if !lines.is_empty() {
            // One change goes to one file, so the lines join any that an included script has already.
            let file =
                change.splices.first().map_or(self.script.source.id, |splice| splice.span.file);
            change.splices.push(ScriptText::append_lines(&self.script.sources.get(file), &lines));
        }
        Ok(change)
    }

    fn key_option(
        &self,
        option: &ViewOption,
        view: &ViewKey<'_>,
        additions: &mut Additions,
    ) -> Result<(), String> {
        let Some(WrittenOption { line, expression }) = self.written_option(option.name) else {
            let track = self.add_track(option, view, additions);
            additions.options.push(format!("{}={track}", option.name));
            return Ok(());
        };

        let written = self.text.at(expression);
        if plain_numbers(&written).is_some() {
            ensure_unlocked(self.locks.on_line(line).as_deref())?;
            let track = self.add_track(option, view, additions);
            additions.change.splices.push(Splice::new(expression, track));
            return Ok(());
        }

        let is_keyed = self.is_keyed(&written);
        let is_shared =
            is_keyed && ((view.scene_mentions)(&written) || self.count_uses(&written) > 1);
        if !option.has_changed && (is_shared || !is_keyed) {
            return Ok(());
        }
        if !is_keyed {
            let place = self.text.location(expression);
            return Err(format!(
                "the camera's `{}` is `{written}`, at {place}, which takes no keys",
                option.name
            ));
        }
        let Change { splices, side_effects } = self.set_key(&written, view.time, option.value)?;
        additions.change.splices.extend(splices);
        additions.change.side_effects.extend(side_effects);
        if is_shared {
            let effect = format!(
                "The camera's `{}` is `{written}`, so whatever else uses `{written}` moves too.",
                option.name
            );
            additions.change.side_effects.push(effect);
        }
        Ok(())
    }

    /// Adds the KEYS line of an option that has had one value so far, and returns the track's name.
    /// The views that are keyed already keep that value.
    fn add_track(
        &self,
        option: &ViewOption,
        view: &ViewKey<'_>,
        additions: &mut Additions,
    ) -> String {
        let mut name = option.track_name.to_owned();
        let mut number = 1;
        while (view.scene_mentions)(&name) || self.count_word(&name) > 0 {
            number += 1;
            name = format!("{}{number}", option.track_name);
        }

        let mut line = format!("KEYS:{name}");
        for time in self.view_times(view) {
            let value = if time == view.time { option.value } else { option.old_value };
            line += &format!(":{}={}", format_number(time), format_value(value));
        }
        additions.lines.push(line);
        name
    }

    /// The times at which the view has keys, with that of the new one, in order.
    fn view_times(&self, view: &ViewKey<'_>) -> Vec<f64> {
        let mut times = vec![view.time];
        for option in &view.options {
            let Some(written) = self.written_option(option.name) else { continue };
            let keys = self.keys(&self.text.at(written.expression));
            let other_keys =
                keys.iter().filter(|key| !key.is_at(view.time) && !key.is_path_point());
            times.extend(other_keys.map(|key| key.time));
        }
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }
}
