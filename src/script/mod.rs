//! The script language: text to statements. It knows no files and no curves.

mod blur;
mod constants;
mod data;
mod film;
mod handle;
mod help;
mod keyword;
mod line;
mod model;
mod motion;
mod options;
mod recording;
mod rig;
mod set_option;
mod setting;
mod settle;
mod statement;
mod syntax;
mod text;
mod title;
mod tokens;
mod track;
mod unroll;

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::Expression;
use crate::math::Value;
use crate::source::{Span, Spanned, Text};
pub use blur::Blur;
pub use constants::ConstantLine;
pub use data::DataLine;
pub use film::{AudioLine, ShotLine, ShotTime};
pub use handle::{FileLine, HandleLine, ObjectName, Target};
pub use keyword::Keyword;
use line::Line;
pub use model::{ModelLine, PlayLine};
pub use motion::{ClipPoint, MotionLine, RetargetLine};
pub use recording::RecordingOptions;
pub use rig::{AttachLine, BoneLine, PoseLine, SolverLine};
pub use set_option::{SetOption, SetValue, parse_set};
pub use setting::{Length, parse_fps};
pub use statement::Statement;
pub use syntax::lexer::is_identifier;
pub use syntax::{
    Constants, DEFAULT_FPS, EaseCall, Name, TextPiece, Time, family_of, parse_expression,
    parse_time, parse_value, quoted_if_needed,
};
use syntax::{Field, expression};
pub use title::{TitleLine, Wording};
pub use tokens::{Token, TokenKind, tokens};
pub use track::{
    FormulaLine, Group, KeysLine, LoopLine, PathLine, RangesLine, TrackLine, WrittenKey,
};
use unroll::Unroller;
pub use unroll::{Includes, include_lines};

#[deprecated(note = "use TextPiece")]
pub type Piece = TextPiece;

/// What a script's lines need from outside its own text.
pub struct Surroundings<'a> {
    pub includes: &'a Includes,
    /// Values that replace those of its constants.
    pub sets: &'a [(String, Value)],
    /// Its length, if it has no FRAMES and that has been found.
    pub frames: Option<u32>,
}

#[derive(Debug, Default)]
pub struct Script {
    pub constants: Constants,
    pub source: Option<Spanned<String>>,
    pub file_number: Option<Spanned<u64>>,
    pub frames: Option<Spanned<Length>>,
    pub fps: Option<Spanned<f64>>,
    /// All but the settings, in the order written.
    pub statements: Vec<Statement>,
    /// Names on lines that failed to parse. Mentions of them deserve no second error.
    pub broken_names: HashSet<String>,
    broken_keywords: HashSet<Keyword>,
    /// Ignored lines that may have been meant as statements, and whether each reads as prose.
    near_misses: Vec<(Keyword, bool, Span)>,
}

impl Script {
    pub fn parse(text: Text<'_>, around: &Surroundings<'_>, problems: &mut Problems) -> Self {
        let (mut script, constants) = (Self::default(), settle::settle(text, around));
        let mut follows_statement = false;
        let mut visit = |text: Field<'_>, failure: Option<Diagnostic>| {
            let line = Line::recognize(text);
            let is_read = match &line {
                Some(line) if line.is_repeated() && line.is_exact() && line.is_tight() => {
                    let added = failure.map_or_else(|| script.add(line, problems), Err);
                    added.map_err(|error| script.reject(line, error, problems)).ok();
                    true
                }
                Some(line) if line.keyword.is_recent() => script.read_recent(
                    line,
                    failure.map_or_else(|| Statement::parse(line), Err),
                    problems,
                ),
                Some(line) => script.read(line, problems),
                None if follows_statement && line::is_data(text) => {
                    problems.push(line::wrapped_warning(text));
                    true
                }
                None => false,
            };
            problems.extend((!is_read).then(|| line::guess_warning(text)).flatten());
            follows_statement = line.is_some_and(|line| {
                line.is_exact() && (!line.keyword.is_recent() || line.is_tight())
            });
        };
        Unroller::new(around.includes, &constants, |_| true, &mut visit).walk(text, &[]);
        Self { constants, ..script }
    }

    fn reject(&mut self, line: &Line<'_>, error: Diagnostic, problems: &mut Problems) {
        let name = line.first_field();
        self.broken_keywords.insert(line.keyword);
        self.broken_names
            .insert(syntax::indexed_name(name).unwrap_or_else(|_| name.to_spanned()).value);
        problems.push(error.or_help(line.shape_hint()));
    }

    /// False if the line is passed over in silence.
    fn read(&mut self, line: &Line<'_>, problems: &mut Problems) -> bool {
        let warning = if line.is_exact() {
            let Err(error) = self.add(line, problems) else { return true };
            if !line.is_prose() {
                self.reject(line, error, problems);
                return true;
            }
            line.prose_warning()
        } else if line.is_near_miss(|| Self::default().add(line, &mut Problems::default()).is_ok())
        {
            line.near_miss_warning()
        } else {
            return false;
        };
        self.near_misses.push((line.keyword, line.is_prose(), line.span()));
        problems.push(warning);
        true
    }

    /// A line that starts with a recent keyword may be a note in an older script. So it is an error
    /// only if it is unmistakably a statement, and draws no word if it reads as prose.
    fn read_recent(
        &mut self,
        line: &Line<'_>,
        parsed: Result<Statement, Diagnostic>,
        problems: &mut Problems,
    ) -> bool {
        match parsed {
            // Such a note would change the video, so only a line that no one would call prose counts.
            Ok(Statement::Title(TitleLine { wording: Wording::Track(_), .. }))
                if line.is_loose() =>
            {
                return false;
            }
            Ok(Statement::Title(_) | Statement::Audio(_)) if line.is_exact() && line.is_loose() => {
                problems.push(line.loose_warning())
            }
            Ok(statement) if line.is_exact() => self.statements.push(statement),
            Ok(_) if line.is_tight() && line.has_parts() => problems.push(line.near_miss_warning()),
            Err(error) if line.is_exact() && line.is_unmistakable() => {
                self.reject(line, error, problems);
            }
            Err(error)
                if line.is_exact()
                    && (line.is_tight() || (line.has_parts() && !line.is_prose())) =>
            {
                problems.push(line.ignored_warning(error))
            }
            _ => return false,
        }
        true
    }

    fn add(&mut self, line: &Line<'_>, problems: &mut Problems) -> Result<(), Diagnostic> {
        use setting::replace;
        match line.keyword {
            Keyword::Source => {
                let source = setting::source(line, self.source.is_some())?;
                replace(&mut self.source, source, line, problems);
            }
            Keyword::FileNumber => {
                replace(&mut self.file_number, setting::file_number(line)?, line, problems);
            }
            Keyword::Frames => replace(&mut self.frames, setting::frames(line)?, line, problems),
            Keyword::Fps => replace(&mut self.fps, setting::fps(line)?, line, problems),
            _ => self.statements.push(Statement::parse(line)?),
        }
        Ok(())
    }

    /// Whether any statement failed to parse.
    pub fn is_broken(&self) -> bool {
        !self.broken_keywords.is_empty()
    }

    /// Reports that a required line is absent, unless a faulty line may have been meant for it.
    pub fn report_missing(&self, keyword: Keyword, problems: &mut Problems) {
        let give_length = [Keyword::Motion, Keyword::Data, Keyword::Play, Keyword::Shot];
        let stand_ins = give_length.iter().filter(|_| keyword == Keyword::Frames);
        if stand_ins.chain([&keyword]).any(|line| self.broken_keywords.contains(line)) {
            return;
        }
        let error = Diagnostic::error(format!("the script has no {keyword} line"))
            .help(format!("add a line such as `{}`", keyword.example()));
        let near = self.near_misses.iter().filter(|(near, ..)| *near == keyword);
        problems.push(match near.min_by_key(|(_, is_prose, _)| is_prose) {
            Some(&(.., span)) => error.label(span, "this line is ignored"),
            None => error,
        });
    }
}
