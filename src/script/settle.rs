//! Works out a script's constants, whose lines may come in any order.
//!
//! Each pass reads the lines that can define constants, with the values that the pass before it
//! found. The constants are settled once a pass changes nothing. Errors are ignored here, since the
//! same lines are read again afterwards.

use std::collections::HashMap;

use super::ParseInputs;
use super::recognize::recognize_exact;
use super::spec::Line;
use super::statements::{ConstantLine, Keyword, ScriptSettings, Statement};
use super::syntax::{Constants, DEFAULT_FPS, Field, evaluate_indices};
use super::unroll::{LineVisitor, unroll};
use crate::diagnostic::Problems;
use crate::frames::MOST_FRAMES;
use crate::math::Value;
use crate::source::Text;

/// The limit on passes, and so on how deep constants may depend on each other.
const MOST_PASSES: usize = 64;

/// The keywords of the lines that can give constants, alone or under a FOR.
const GIVE_CONSTANTS: [Keyword; 3] = [Keyword::Const, Keyword::Mark, Keyword::Include];

/// The keywords of the lines that can change what a constant's line means.
const AFFECT_CONSTANTS: [Keyword; 3] = [Keyword::Ease, Keyword::Fps, Keyword::Frames];

pub fn settle_constants(script: Text<'_>, inputs: &ParseInputs<'_>) -> Constants {
    let sets = inputs.sets.iter().map(|(name, value)| (name.as_str(), *value)).collect();
    let mut known = Constants::new(inputs.measurements);
    let mut assumed_end = None;
    for _ in 0..MOST_PASSES {
        let mut pass = ConstantPass {
            sets: &sets,
            found: Constants::new(inputs.measurements),
            settings: ScriptSettings::default(),
        };
        unroll(script, inputs.includes, &known, &mut pass);
        let mut found = pass.finish();
        found.end = found.end.or(assumed_end);

        let is_settled =
            found.values == known.values && found.fps == known.fps && found.end == known.end;
        if is_settled {
            if found.end.is_some() {
                return found;
            }
            // With no FRAMES, the length comes from files that may not have been read yet.
            assumed_end = Some(f64::from(inputs.frames.unwrap_or(MOST_FRAMES)));
        }
        known = found;
    }
    known
}

/// One reading of the lines that bear on constants.
struct ConstantPass<'a> {
    /// The values that `--set` gives, by name.
    sets: &'a HashMap<&'a str, Value>,
    found: Constants,
    settings: ScriptSettings,
}

impl ConstantPass<'_> {
    /// Stores a constant. Its first line counts, and a `--set` of the wrong size does not.
    fn define(&mut self, line: ConstantLine) {
        let value = match self.sets.get(line.name.value.as_str()) {
            Some(set) if set.size() == line.value.size() => *set,
            _ => line.value,
        };
        self.found.values.entry(line.name.value).or_insert(value);
    }

    fn read(&mut self, keyword: Keyword, line: &Line<'_>) {
        match keyword.parse(line).map(|parsed| parsed.statement) {
            Ok(Statement::Constant(constant)) => self.define(constant),
            Ok(Statement::Setting(setting)) => {
                self.settings.set(setting, line, &mut Problems::default());
            }
            Err(_) if matches!(keyword, Keyword::Const | Keyword::Mark) => {
                if let Ok(name) = evaluate_indices(line.first_field()) {
                    self.found.pending.insert(name.value);
                }
            }
            _ => {}
        }
    }

    fn finish(mut self) -> Constants {
        self.found.fps = self.settings.fps.map(|fps| fps.value);
        let fps = self.found.fps.unwrap_or(DEFAULT_FPS);
        self.found.end = self.settings.frames.map(|length| length.value.in_frames(fps));
        self.found
    }
}

impl LineVisitor for ConstantPass<'_> {
    fn wants(&self, text: &str) -> bool {
        if text.starts_with(Keyword::For.name()) {
            return GIVE_CONSTANTS.iter().any(|keyword| text.contains(keyword.name()));
        }
        let mut keywords = GIVE_CONSTANTS.iter().chain(&AFFECT_CONSTANTS);
        keywords.any(|keyword| text.starts_with(keyword.name()))
    }

    fn visit(&mut self, text: Field<'_>) {
        let Some((keyword, line)) = recognize_exact(text) else { return };
        match keyword {
            Keyword::Const | Keyword::Mark | Keyword::Fps | Keyword::Frames => {
                self.read(keyword, &line)
            }
            Keyword::Ease => {
                self.found.eases.insert(line.first_field().text.to_owned());
            }
            _ => {}
        }
    }
}
