//! A place where a scene names a file.

use super::Nesting;
use crate::pov::{FileKind, Kind, StringExpression, Token};
use crate::source::Span;

/// Branches nested deeper than this are not told apart.
const DEEPEST_BRANCH: usize = 64;

#[derive(Clone, Debug)]
pub struct FileUse {
    pub kind: &'static FileKind,
    pub keyword: Span,
    pub name: StringExpression,
    /// The expression that gives the name, if its end can be found.
    pub operand: Option<Span>,
    /// The identifier that an `#fopen` makes.
    pub handle: String,
    branches: Option<Vec<usize>>,
}

impl FileUse {
    pub(super) fn read<'a>(
        keyword: &Token<'_>,
        mut after: impl Iterator<Item = Token<'a>> + Clone,
        nesting: &Nesting,
    ) -> Option<Self> {
        let is_fopen = keyword.word() == "fopen";
        let mut kind = FileKind::after(if is_fopen { "file_exists" } else { keyword.word() })?;
        // The handle, or an opening bracket.
        let opening =
            (kind == FileKind::ANY_IMAGE || kind.keyword == "file_exists").then(|| after.next());
        let (name, operand) = match StringExpression::read(after.clone()) {
            // A format or a function may come next, and neither is a name.
            None if kind == FileKind::ANY_IMAGE => return None,
            Some((StringExpression::Variable(format), _)) if FileKind::after(&format).is_some() => {
                return None;
            }
            read => read.unwrap_or((StringExpression::Unknown, None)),
        };
        if is_fopen {
            let mode =
                operand.and_then(|operand| after.find(|token| token.span.start >= operand.end));
            let mode = mode
                .filter(|mode| mode.kind == Kind::Word)
                .and_then(|mode| FileKind::named(mode.word()));
            kind = mode.or(FileKind::named("append"))?;
        }
        Some(Self {
            kind,
            keyword: keyword.span,
            name,
            operand,
            handle: opening.flatten().map_or("", |handle| handle.word()).to_owned(),
            branches: (nesting.branches().len() <= DEEPEST_BRANCH)
                .then(|| nesting.branches().to_vec()),
        })
    }

    /// Whether it has always run by the time that `later`, in the same block, does.
    pub fn always_precedes(&self, later: &Self) -> bool {
        let branches = self.branches.as_ref().zip(later.branches.as_ref());
        self.keyword < later.keyword
            && branches.is_some_and(|(own, others)| others.starts_with(own))
    }

    /// The name, if it is written out in full.
    pub fn literal(&self) -> Option<&str> {
        match &self.name {
            StringExpression::Text(text) => text.exact(),
            _ => None,
        }
    }
}
