//! Changes to a scene's files, none of which moves any text to another line.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use index_vec::IndexVec;

use crate::pov::{ANY_NUMBER, ANY_TEXT, Lexer, Opening, Outline};
use crate::source::{FileId, Source, Span};
use crate::timeline::{ModelId, Probe, Quantity, Query, TrackId};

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
    /// A TEXT within a string, and so without quotes of its own.
    Words(TrackId),
    /// In a comment, where it changes no picture.
    Remark(Probe),
    Text(String),
    /// A model's vertices. They are worked out only if they are to be written.
    Pose(ModelId),
    /// The folder that the side files are in, ending in a slash.
    Folder,
    /// The name of the side file that stands in for this one.
    SideName(FileId),
}

impl Fill {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub fn value_of(track: TrackId, guarded: bool) -> Self {
        Self::Query { query: Query::Value(Quantity::Track(track).into()), guarded }
    }

    pub fn query(&self) -> Option<Query> {
        match *self {
            Self::Query { query, .. } => Some(query),
            Self::Pose(model) => Some(Query::Model(model)),
            Self::Words(track) => Some(Query::Text(track)),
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
    /// Which of each file's slots are CAMERA's.
    pub camera_slots: HashMap<FileId, Range<usize>>,
    has_prelude: bool,
    /// The files that kf made, which name none of the user's.
    generated: HashSet<FileId>,
}

impl Edits {
    pub fn new(main: Arc<Source>) -> Self {
        let files = [(main.id, (Arc::clone(&main), Vec::new()))].into();
        Self {
            main,
            files,
            fills: IndexVec::new(),
            ids: HashMap::new(),
            camera_slots: HashMap::new(),
            has_prelude: false,
            generated: HashSet::new(),
        }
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
        let Opening { end: at, needs_semicolon, .. } = Opening::of(&main);
        let is_open = needs_semicolon && !mem::replace(&mut self.has_prelude, true);
        self.insert(
            &main,
            at,
            [Fill::text(if is_open { "; " } else { " " })].into_iter().chain(fills),
        );
    }

    /// Inserts statements that run after all of the scene.
    pub fn append(&mut self, text: &str) {
        let main = Arc::clone(&self.main);
        self.insert(&main, main.bytes().len(), [Fill::Text(format!("\n{text}\n"))]);
    }

    pub fn add_generated(&mut self, source: &Arc<Source>) {
        self.slots_of(source);
        self.generated.insert(source.id);
    }

    pub fn generated_files(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.files
            .values()
            .map(|(source, _)| source)
            .filter(|source| self.generated.contains(&source.id))
    }

    /// How many slots each file has so far.
    pub fn slot_counts(&self) -> HashMap<FileId, usize> {
        self.files.iter().map(|(&file, (_, slots))| (file, slots.len())).collect()
    }

    /// Marks as CAMERA's the slots that were added since there were `counts`.
    pub fn mark_camera_slots(&mut self, counts: &HashMap<FileId, usize>) {
        let since =
            |(file, count): (FileId, usize)| (file, counts.get(&file).copied().unwrap_or(0)..count);
        self.camera_slots = self.slot_counts().into_iter().map(since).collect();
    }

    /// Has the scene start by including some of kf's own code, as a side file.
    pub fn include_library(&mut self, library: &Arc<Source>) {
        self.slots_of(library);
        let path = quoted_path(Fill::SideName(library.id));
        self.prepend([Fill::text("#include ")].into_iter().chain(path).chain([Fill::text(" ")]));
    }

    /// A file's bytes with wildcards where its values go, and blanks where other text is replaced.
    pub fn stencil<'a>(&self, source: &'a Source) -> Cow<'a, [u8]> {
        let mut bytes = Cow::from(source.bytes());
        for slot in self.files.get(&source.id).into_iter().flat_map(|(_, slots)| slots) {
            let wildcard = match self.fills[slot.fill].query() {
                Some(Query::Value(_)) => ANY_NUMBER,
                Some(_) => ANY_TEXT,
                None => b' ',
            };
            bytes.to_mut()[slot.span.start..slot.span.end].fill(wildcard);
        }
        bytes
    }

    /// The outline of each changed file's stencil.
    pub fn outlines(&self) -> HashMap<FileId, Arc<Outline>> {
        let outline = |source: &Source| {
            Arc::new(Outline::of(&Lexer::of_masked(source.id, &self.stencil(source))))
        };
        self.files
            .iter()
            .filter(|(file, _)| !self.generated.contains(file))
            .map(|(&file, (source, _))| (file, outline(source)))
            .collect()
    }

    /// A place where one change falls inside text that another replaces.
    pub fn first_overlap(&self) -> Option<Span> {
        self.files.values().find_map(|(_, slots)| {
            let mut spans: Vec<Span> = slots.iter().map(|slot| slot.span).collect();
            spans.sort();
            spans.windows(2).find(|pair| pair[1].start < pair[0].end).map(|pair| pair[0])
        })
    }
}

/// The fills of a quoted path to a file beside the side files.
pub fn quoted_path(name: Fill) -> Vec<Fill> {
    vec![Fill::text("\""), Fill::Folder, name, Fill::text("\"")]
}
