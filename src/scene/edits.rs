//! Changes to a scene's files, none of which adds or removes a line.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use index_vec::IndexVec;

use crate::pov::{ANY_NUMBER, Lexer, Opening, Outline};
use crate::source::{FileId, Source, Span};
use crate::timeline::{Probe, Query};

index_vec::define_index_type! { pub struct FillId = u32; }

/// Bytes of a file that are replaced. If there are none, the fill is inserted.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub span: Span,
    pub fill: FillId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fill {
    /// A negative number that is `guarded` gets parentheses.
    Query {
        query: Query,
        guarded: bool,
    },
    /// In a comment, where it changes no picture.
    Remark(Probe),
    Text(String),
    /// The folder that the side files are in, ending in a slash.
    Folder,
    /// The name of the side file that stands in for this one.
    SideName(FileId),
}

impl Fill {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub fn query(&self) -> Option<Query> {
        match *self {
            Self::Query { query, .. } => Some(query),
            Self::Remark(probe) => Some(Query::Value(probe)),
            Self::Text(_) | Self::Folder | Self::SideName(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Edits {
    pub main: Arc<Source>,
    /// Each file that is changed. Fills that are inserted at one place keep their order.
    pub files: BTreeMap<FileId, (Arc<Source>, Vec<Slot>)>,
    pub fills: IndexVec<FillId, Fill>,
    ids: HashMap<Fill, FillId>,
}

impl Edits {
    pub fn new(main: Arc<Source>) -> Self {
        let files = [(main.id, (Arc::clone(&main), Vec::new()))].into();
        Self { main, files, fills: IndexVec::new(), ids: HashMap::new() }
    }

    pub fn slot(&mut self, span: Span, fill: Fill) -> Slot {
        let fill = *self.ids.entry(fill).or_insert_with_key(|fill| self.fills.push(fill.clone()));
        Slot { span, fill }
    }

    pub fn slots_of(&mut self, source: &Arc<Source>) -> &mut Vec<Slot> {
        &mut self.files.entry(source.id).or_insert_with(|| (Arc::clone(source), Vec::new())).1
    }

    pub fn insert(
        &mut self,
        source: &Arc<Source>,
        at: usize,
        fills: impl IntoIterator<Item = Fill>,
    ) {
        for fill in fills {
            let slot = self.slot(source.span(at, at), fill);
            self.slots_of(source).push(slot);
        }
    }

    /// Puts `fills` on the span's first line, and blanks its other lines.
    pub fn replace(&mut self, source: &Arc<Source>, span: Span, mut fills: Vec<Fill>) {
        let mut last = fills.pop();
        self.insert(source, span.start, fills);
        let mut start = span.start;
        for line in span.of(source.bytes()).split(|byte| matches!(byte, b'\n' | b'\r')) {
            if !line.is_empty() {
                let fill = last.take().unwrap_or_else(|| Fill::text(" "));
                let slot = self.slot(span.moved(start, start + line.len()), fill);
                self.slots_of(source).push(slot);
            }
            start += line.len() + 1;
        }
    }

    /// Inserts statements that run before all of the scene. POV-Ray treats a scene differently
    /// unless `#version` comes first, so they go after that.
    pub fn prepend(&mut self, fills: impl IntoIterator<Item = Fill>) {
        let main = Arc::clone(&self.main);
        let (at, is_closed) = Opening::of(&main).end();
        self.insert(
            &main,
            at,
            [Fill::text(if is_closed { " " } else { "; " })].into_iter().chain(fills),
        );
    }

    /// The outline of each changed file, with wildcards where its values go.
    pub fn stencils(&self) -> impl Iterator<Item = (FileId, Arc<Outline>)> {
        self.files.iter().map(|(&file, (source, slots))| {
            let mut bytes = source.bytes().to_vec();
            for slot in slots {
                let is_value = self.fills[slot.fill].query().is_some();
                bytes[slot.span.start..slot.span.end].fill(if is_value {
                    ANY_NUMBER
                } else {
                    b' '
                });
            }
            (file, Arc::new(Outline::of(&Lexer::of_stencil(file, &bytes))))
        })
    }
}
