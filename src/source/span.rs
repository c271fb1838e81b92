//! Places in files.

use std::ops::Deref;

use nom::Offset;

index_vec::define_index_type! {
    /// One of the files in a [`Sources`](super::Sources).
    pub struct FileId = u32;
    // The default stands for no file, as for text from the command line.
    DEFAULT = FileId::from_raw_unchecked(u32::MAX);
}

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// Another range of the same file.
    pub fn moved(self, start: usize, end: usize) -> Self {
        Self { start, end, ..self }
    }

    /// The span from the start of this one to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        self.moved(self.start, last.end)
    }

    /// This part of `bytes`, which are the whole file.
    pub fn of(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.start..self.end]
    }

    /// `value`, as written at this place.
    pub fn holding<T>(self, value: T) -> Spanned<T> {
        Spanned { value, span: self }
    }
}

/// A value, and where it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

/// The whole text of a decoded file, which can tell the span of any slice of itself.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    pub file: FileId,
    pub whole: &'a str,
}

impl<'a> Text<'a> {
    pub fn new(file: FileId, whole: &'a str) -> Self {
        Self { file, whole }
    }

    /// The place of `part`, which must be a slice of this text.
    pub fn span_of(self, part: &str) -> Span {
        let start = self.whole.offset(part);
        Span { file: self.file, start, end: start + part.len() }
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.whole
    }
}
