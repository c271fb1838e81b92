//! Collects the unrolled lines of a script into a [`Script`], and reports what is wrong with them.

use super::recognize::{nearest_keyword, recognize};
use super::spec::Line;
use super::spec::notes::{self, Verdict};
use super::statements::{Keyword, ParsedLine, ScriptSettings, Statement};
use super::syntax::{Constants, Field, evaluate_indices};
use super::unroll::{Includes, LineVisitor, unroll};
use super::{Script, SuspectNote};
use crate::diagnostic::{Diagnostic, Problems};
use crate::source::Text;

/// Reads a script whose constants have been settled.
pub fn read_script(
    text: Text<'_>,
    includes: &Includes,
    constants: Constants,
    problems: &mut Problems,
) -> Script {
    let mut reader = ScriptReader {
        script: Script::default(),
        settings: ScriptSettings::default(),
        problems,
        follows_statement: false,
    };
    unroll(text, includes, &constants, &mut reader);

    let ScriptSettings { source, step, file_number, frames, fps } = reader.settings;
    Script { constants, source, step, file_number, frames, fps, ..reader.script }
}

struct ScriptReader<'a> {
    script: Script,
    settings: ScriptSettings,
    problems: &'a mut Problems,
    /// Whether the last line looked like a statement, which the next might be meant to continue.
    follows_statement: bool,
}

impl LineVisitor for ScriptReader<'_> {
    fn visit(&mut self, text: Field<'_>) {
        match recognize(text) {
            Some((keyword, line)) => {
                let verdict = notes::judge(&line, || self.parse(keyword, &line));
                self.record(text, keyword, &line, verdict);
            }
            None => self.read_without_keyword(text),
        }
    }

    fn visit_faulty(&mut self, text: Field<'_>, error: Diagnostic) {
        if let Some((keyword, line)) = recognize(text) {
            self.record(text, keyword, &line, notes::judge(&line, || Err(error)));
        }
    }
}

impl ScriptReader<'_> {
    fn parse(&self, keyword: Keyword, line: &Line<'_>) -> Result<ParsedLine, Diagnostic> {
        let parsed = keyword.parse(line)?;
        if let Statement::Setting(setting) = &parsed.statement {
            self.settings.check(setting, line)?;
        }
        Ok(parsed)
    }

    fn record(
        &mut self,
        text: Field<'_>,
        keyword: Keyword,
        line: &Line<'_>,
        verdict: Verdict<ParsedLine>,
    ) {
        match verdict {
            Verdict::Statement(parsed) => self.add(parsed, line),
            Verdict::Faulty(error) => self.reject(keyword, line, error),
            Verdict::Suspect(warning) => {
                let note =
                    SuspectNote { keyword, is_prose: notes::is_prose(line), span: line.span() };
                self.script.suspect_notes.push(note);
                self.problems.push(warning);
            }
            Verdict::Note => self.warn_of_guessed_keyword(text),
        }
        self.follows_statement = notes::may_be_continued(line);
    }

    fn add(&mut self, parsed: ParsedLine, line: &Line<'_>) {
        match parsed.statement {
            Statement::Setting(setting) => self.settings.set(setting, line, self.problems),
            statement => self.script.statements.push(statement),
        }
        if let Some(name) = parsed.defined_name {
            self.script.defined_names.push(name);
        }
    }

    fn reject(&mut self, keyword: Keyword, line: &Line<'_>, error: Diagnostic) {
        let first_field = line.first_field();
        let name = evaluate_indices(first_field).unwrap_or_else(|_| first_field.to_spanned());
        self.script.broken_names.insert(name.value);
        self.script.broken_keywords.insert(keyword);
        self.problems.push(error.or_help(line.shape_hint()));
    }

    fn read_without_keyword(&mut self, text: Field<'_>) {
        if self.follows_statement
            && let Some(warning) = notes::continuation_warning(text)
        {
            self.problems.push(warning);
        } else {
            self.warn_of_guessed_keyword(text);
        }
        self.follows_statement = false;
    }

    fn warn_of_guessed_keyword(&mut self, text: Field<'_>) {
        if let Some(word) = notes::guessed_keyword(text) {
            let nearest = nearest_keyword(word.text).map(Keyword::name);
            self.problems.push(notes::unknown_keyword_warning(word, nearest));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::FileId;

    /// What becomes of one line: a statement, an error, a warning, or a note that draws no word.
    fn outcome(line: &str) -> &'static str {
        let mut problems = Problems::default();
        let text = Text::new(FileId::default(), line);
        let script = read_script(text, &Includes::new(), Constants::default(), &mut problems);
        if problems.has_errors() {
            "error"
        } else if problems.count() > 0 {
            "warning"
        } else if script.statements.is_empty() && script.source.is_none() {
            "note"
        } else {
            "statement"
        }
    }

    #[test]
    fn notes_stay_notes_and_mistakes_are_reported() {
        for (line, expected) in [
            ("KEYS: A: 1=0", "statement"),
            ("KEYS:A:1=oops", "error"),
            ("KEYS are set below", "warning"),
            ("keys:A:1=0", "warning"),
            ("DONE: yes", "note"),
            ("SOURCE: my scene.pov", "statement"),
            ("SOURCE: an old book", "warning"),
            ("CAMERA: pan left", "note"),
            ("CAMERA:orbit=", "error"),
            ("CAMERA: orbit=", "warning"),
            ("SHOT:12:wide", "warning"),
            ("TITLE: Intro", "note"),
            ("TITLE: \"Intro\"", "warning"),
            ("TITLE:\"Intro\"", "statement"),
            ("AUDIO: tune.wav", "warning"),
            ("SOUND:music.wav", "warning"),
            ("HTTP://example", "note"),
        ] {
            assert_eq!(outcome(line), expected, "{line}");
        }
    }
}
