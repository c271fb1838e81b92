//! The script language: text to statements. It knows no files and no curves.

mod expression;
mod field;
mod handle;
mod keyword;
mod line;
mod literal;
mod motion;
mod rig;
mod setting;
mod statement;
mod track;

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Problems};
use crate::source::{Span, Spanned, Text};
pub use expression::{Expression, Operator, Term, parse_expression};
use field::Field;
pub use field::quoted_if_needed;
pub use handle::{HandleLine, ObjectName, Target, TemplateLine};
pub use keyword::Keyword;
use line::Line;
pub use literal::{EaseCall, Time, is_identifier, parse_value};
pub use motion::{ClipPoint, MotionLine, RetargetLine};
pub use rig::{BoneLine, PoseLine, SolverLine};
pub use setting::{Length, parse_fps};
pub use statement::Statement;
pub use track::{FormulaLine, KeysLine, LoopLine, PathLine, RangesLine, TrackLine, WrittenKey};

pub type Name = Spanned<String>;

#[derive(Debug, Default)]
pub struct Script {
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
    pub fn parse(text: Text<'_>, problems: &mut Problems) -> Self {
        let mut script = Self::default();
        let mut follows_statement = false;
        for text in Field::whole(text).lines().filter(|text| !text.is_empty()) {
            let line = Line::recognize(text);
            match &line {
                Some(line) => script.read(line, problems),
                None if follows_statement && line::is_data(text) => {
                    problems.push(line::wrapped_warning(text));
                }
                None => {}
            }
            follows_statement = line.is_some_and(|line| {
                line.is_exact() && (!line.keyword.is_recent() || line.is_tight())
            });
        }
        script
    }

    fn read(&mut self, line: &Line<'_>, problems: &mut Problems) {
        if line.keyword.is_recent() {
            return self.read_recent(line, problems);
        }
        let warning = if line.is_exact() {
            let Err(error) = self.add(line, problems) else { return };
            if !line.is_prose() {
                self.broken_keywords.insert(line.keyword);
                self.broken_names.insert(line.first_field().text.to_owned());
                return problems.push(error.or_help(line.shape_hint()));
            }
            line.prose_warning()
        } else if line.is_near_miss(|| Self::default().add(line, &mut Problems::default()).is_ok())
        {
            line.near_miss_warning()
        } else {
            return;
        };
        self.near_misses.push((line.keyword, line.is_prose(), line.span()));
        problems.push(warning);
    }

    /// A line that starts with a recent keyword may be a note in an older script. So it is an error
    /// only if it is unmistakably a statement, and draws no word if it reads as prose.
    fn read_recent(&mut self, line: &Line<'_>, problems: &mut Problems) {
        match Statement::parse(line) {
            Ok(statement) if line.is_exact() => self.statements.push(statement),
            Ok(_) if line.is_tight() && line.has_parts() => problems.push(line.near_miss_warning()),
            Err(error)
                if line.is_exact() && line.is_tight() && line.has_parts() && !line.is_prose() =>
            {
                self.broken_keywords.insert(line.keyword);
                self.broken_names.insert(line.first_field().text.to_owned());
                problems.push(error.or_help(line.shape_hint()));
            }
            Err(error)
                if line.is_exact()
                    && (line.is_tight() || (line.has_parts() && !line.is_prose())) =>
            {
                problems.push(line.ignored_warning(error))
            }
            _ => {}
        }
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

    /// Reports that a required line is absent, unless a faulty one has been reported already.
    pub fn report_missing(&self, keyword: Keyword, problems: &mut Problems) {
        if self.broken_keywords.contains(&keyword) {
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
