//! The names that a script defines.

use crate::script::{Keyword, Name, Script, Statement, TrackLine};

/// A name, with the keyword of the line that defines it.
pub struct Symbol<'a> {
    pub name: &'a Name,
    pub keyword: Keyword,
}

impl Symbol<'_> {
    /// The protocol's numbers for its kind, as a symbol and as a completion.
    pub fn kinds(&self) -> (u8, u8) {
        match self.keyword {
            Keyword::Const => (14, 21),
            Keyword::Mark => (24, 23),
            Keyword::Ease => (12, 3),
            Keyword::Bone | Keyword::Model | Keyword::Motion => (5, 7),
            Keyword::Pose => (22, 20),
            _ => (13, 6),
        }
    }
}

pub fn symbols(script: &Script) -> impl Iterator<Item = Symbol<'_>> {
    script.statements.iter().filter_map(|statement| {
        let (name, keyword) = match statement {
            Statement::Track(line) => (
                line.name(),
                match line {
                    TrackLine::Ranges(_) => Keyword::AnimationPoint,
                    TrackLine::Keys(_) => Keyword::Keys,
                    TrackLine::Path(_) => Keyword::Path,
                    TrackLine::Formula(_) => Keyword::Expr,
                    TrackLine::Text(_) => Keyword::Text,
                },
            ),
            Statement::Constant(line) => {
                (&line.name, if line.is_mark { Keyword::Mark } else { Keyword::Const })
            }
            Statement::Ease(line) => (&line.name, Keyword::Ease),
            Statement::Bone(line) => (&line.name, Keyword::Bone),
            Statement::Pose(line) => (&line.name, Keyword::Pose),
            Statement::PoseKeys(line) => (&line.name, Keyword::PoseKeys),
            Statement::Motion(line) => (&line.name, Keyword::Motion),
            Statement::Data(line) => (&line.name, Keyword::Data),
            Statement::Model(line) => (&line.name, Keyword::Model),
            _ => return None,
        };
        Some(Symbol { name, keyword })
    })
}

/// Whether a word is this name, or something of it such as `Arm.tail` or `Link[2]`.
pub fn starts_with_name(word: &str, name: &str) -> bool {
    word.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}
