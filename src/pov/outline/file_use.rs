//! A place where a scene names a file.

use super::nesting::Nesting;
use crate::pov::cursor::Cursor;
use crate::pov::file_kind::FileKind;
use crate::pov::lexer::Token;
use crate::pov::strings::StringExpression;
use crate::source::Span;

/// Branches that are nested deeper than this are not told apart.
const DEEPEST_BRANCH: usize = 64;

/// A keyword such as `#include` or `png`, with the file's name that follows it.
#[derive(Clone, Debug)]
pub struct FileUse {
    pub kind: &'static FileKind,
    pub keyword: Span,
    pub name: StringExpression,
    /// The span of the expression that gives the name, if its end can be found.
    pub operand: Option<Span>,
    /// The identifier that an `#fopen` declares. It is empty for any other use.
    pub handle: String,
    /// The branches that the use is in, as [`Nesting`] gives them, unless there are too many.
    branches: Option<Vec<usize>>,
}

impl FileUse {
    /// Reads the use that `keyword` starts, if it starts one.
    pub(super) fn read(keyword: &Token<'_>, after: &Cursor<'_>, nesting: &Nesting) -> Option<Self> {
        if keyword.word() == "fopen" {
            return Self::read_fopen(keyword, after.clone(), nesting);
        }
        let kind = FileKind::after(keyword.word())?;

        let mut cursor = after.clone();
        if kind == FileKind::ANY_IMAGE || kind.keyword == "file_exists" {
            // An opening bracket comes before the name.
            cursor.next();
        }
        Self::read_name(kind, keyword, cursor, nesting)
    }

    /// Reads `#fopen Handle name mode`. A mode that cannot be read counts as `append`.
    fn read_fopen(keyword: &Token<'_>, mut cursor: Cursor<'_>, nesting: &Nesting) -> Option<Self> {
        let handle = cursor.next().map_or("", |handle| handle.word());
        let mut file_use =
            Self::read_name(FileKind::named("append")?, keyword, cursor.clone(), nesting)?;
        file_use.handle = handle.to_owned();

        if let Some(operand) = file_use.operand
            && let Some(mode) = cursor.find(|token| token.span.start >= operand.end)
            && let Some(kind) = FileKind::named(mode.word())
        {
            file_use.kind = kind;
        }
        Some(file_use)
    }

    fn read_name(
        kind: &'static FileKind,
        keyword: &Token<'_>,
        cursor: Cursor<'_>,
        nesting: &Nesting,
    ) -> Option<Self> {
        // An image's format or a function may come in place of the name. A format is a use itself.
        let (name, operand) = match StringExpression::read(cursor) {
            None if kind == FileKind::ANY_IMAGE => return None,
            None => (StringExpression::Unknown, None),
            Some((StringExpression::Variable(format), _)) if FileKind::after(&format).is_some() => {
                return None;
            }
            Some(name_and_operand) => name_and_operand,
        };

        let branches = nesting.branches();
        let branches =
            if branches.len() <= DEEPEST_BRANCH { Some(branches.to_vec()) } else { None };
        Some(Self { kind, keyword: keyword.span, name, operand, handle: String::new(), branches })
    }

    /// Whether this use has always run by the time that `later` does. Both must be in the same
    /// macro, or at the top level of the same file.
    pub fn always_precedes(&self, later: &Self) -> bool {
        match (&self.branches, &later.branches) {
            (Some(own), Some(others)) => self.keyword < later.keyword && others.starts_with(own),
            _ => false,
        }
    }

    /// The file's name, if it is written out in full.
    pub fn literal(&self) -> Option<&str> {
        match &self.name {
            StringExpression::Text(text) => text.exact(),
            _ => None,
        }
    }
}
