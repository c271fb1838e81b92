//! The changes that a script makes to a scene's files.
//!
//! No change moves any text to another line, so POV-Ray's messages give the user's line numbers.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use index_vec::IndexVec;

use super::fill::{Fill, FillId, Slot};
use crate::dependencies::{FileFinder, SceneDependencies};
use crate::pov::{ANY_NUMBER, ANY_TEXT, Opening, Outline, ParsedFile};
use crate::source::{FileId, Source, Span};
use crate::timeline::Query;

/// A file of the scene's, or one that kf adds, with its slots.
#[derive(Clone, Debug)]
pub struct EditedFile {
    pub source: Arc<Source>,
    /// The slots, in no order, except that insertions at one place stay in the order that they apply.
    pub slots: Vec<Slot>,
    /// The indices of the slots that CAMERA added, which cannot change the scene's light.
    pub camera_slots: Range<usize>,
    /// Whether kf generated the file from a model. Such a file names none of the user's.
    pub is_generated: bool,
    /// If the file is kf's own code, the statement of the script that it carries out.
    pub statement: Option<Span>,
}

/// What the MOVE lines of one object have done to the scene.
#[derive(Clone, Debug)]
pub struct MoveEdit {
    /// The name of the macro that moves the object.
    pub macro_name: String,
    /// The fill that starts the definition of that macro.
    pub heading: FillId,
    /// What the macro asks of the timeline.
    pub queries: Vec<Query>,
    /// The code that makes the object, at each place where it is made.
    pub texts: Vec<Span>,
    /// Whether the move depends on the middle of the object's bounding box.
    pub uses_middle: bool,
}

/// Every slot in a scene's files, and every distinct fill.
#[derive(Clone, Debug)]
pub struct Edits {
    pub main: Arc<Source>,
    /// The main file, and each other file that is changed or added.
    pub files: BTreeMap<FileId, EditedFile>,
    pub fills: IndexVec<FillId, Fill>,
    pub moves: Vec<MoveEdit>,
    fill_ids: HashMap<Fill, FillId>,
    /// The offset in the main file at which statements are prepended, once that is known.
    prelude_offset: Option<usize>,
}

impl Edits {
    pub fn new(main: Arc<Source>) -> Self {
        let mut edits = Self {
            main: Arc::clone(&main),
            files: BTreeMap::new(),
            fills: IndexVec::new(),
            moves: Vec::new(),
            fill_ids: HashMap::new(),
            prelude_offset: None,
        };
        edits.file_mut(&main);
        edits
    }

    /// The entry for a file. From this call on, the file counts as changed.
    pub fn file_mut(&mut self, source: &Arc<Source>) -> &mut EditedFile {
        self.files.entry(source.id).or_insert_with(|| EditedFile {
            source: Arc::clone(source),
            slots: Vec::new(),
            camera_slots: 0..0,
            is_generated: false,
            statement: None,
        })
    }

    pub fn slots(&self, file: FileId) -> &[Slot] {
        self.files.get(&file).map_or(&[], |file| &file.slots)
    }

    /// What the fills need from the timeline.
    pub fn queries(&self) -> impl Iterator<Item = Query> {
        self.fills.iter().filter_map(Fill::query)
    }

    /// The index of a fill, which is added if it is new.
    pub fn id_of(&mut self, fill: Fill) -> FillId {
        *self.fill_ids.entry(fill).or_insert_with_key(|fill| self.fills.push(fill.clone()))
    }

    /// Gives every slot that has this fill some fixed text in its place.
    pub fn substitute(&mut self, id: FillId, text: String) {
        let old = std::mem::replace(&mut self.fills[id], Fill::Text(text));
        self.fill_ids.remove(&old);
    }

    /// Adds one slot, whose span must lie within a line.
    pub fn add_slot(&mut self, source: &Arc<Source>, span: Span, fill: Fill) {
        let fill = self.id_of(fill);
        self.file_mut(source).slots.push(Slot { span, fill });
    }

    pub fn insert(
        &mut self,
        source: &Arc<Source>,
        offset: usize,
        fills: impl IntoIterator<Item = Fill>,
    ) {
        for fill in fills {
            self.add_slot(source, source.span(offset, offset), fill);
        }
    }

    /// Inserts a fill ahead of all that has been inserted at that offset.
    pub fn insert_ahead(&mut self, source: &Arc<Source>, offset: usize, fill: Fill) {
        self.insert(source, offset, [fill]);
        let file = self.file_mut(source);
        file.slots.rotate_right(1);
        file.camera_slots = file.camera_slots.start + 1..file.camera_slots.end + 1;
    }

    /// Puts `fills` in place of the span's first line, and blanks its other lines.
    pub fn replace(&mut self, source: &Arc<Source>, span: Span, mut fills: Vec<Fill>) {
        let mut last_fill = fills.pop();
        self.insert(source, span.start, fills);

        let mut start = span.start;
        for line in span.of(source.bytes()).split(|byte| matches!(byte, b'\n' | b'\r')) {
            if !line.is_empty() {
                let fill = last_fill.take().unwrap_or_else(|| Fill::text(" "));
                self.add_slot(source, source.span(start, start + line.len()), fill);
            }
            start += line.len() + 1;
        }
    }

    /// Inserts statements that run before all of the scene, except for its opening `#version`.
    pub fn prepend(&mut self, fills: impl IntoIterator<Item = Fill>) {
        let main = Arc::clone(&self.main);
        let mut separator = " ";
        let offset = *self.prelude_offset.get_or_insert_with(|| {
            let opening = Opening::of(&main);
            if opening.needs_semicolon {
                separator = "; ";
            }
            opening.end
        });
        self.insert(&main, offset, [Fill::text(separator)]);
        self.insert(&main, offset, fills);
    }

    /// Inserts statements that run after all of the scene. They must start with a line break,
    /// because the scene may end in a comment.
    pub fn append(&mut self, fills: impl IntoIterator<Item = Fill>) {
        let main = Arc::clone(&self.main);
        self.insert(&main, main.bytes().len(), fills);
    }

    /// Makes the scene start by including some of kf's own code, as a side file.
    pub fn include_library(&mut self, library: &Arc<Source>) {
        self.file_mut(library);
        let mut fills = vec![Fill::text("#include ")];
        fills.extend(quoted_path(Fill::SideName(library.id)));
        fills.push(Fill::text(" "));
        self.prepend(fills);
    }

    /// Runs `edit`, and marks the slots that it adds as CAMERA's.
    pub fn edit_camera(&mut self, edit: impl FnOnce(&mut Self)) {
        for file in self.files.values_mut() {
            file.camera_slots.start = file.slots.len();
        }
        edit(self);
        for file in self.files.values_mut() {
            file.camera_slots.end = file.slots.len();
        }
    }

    /// Whether any of a file's text is replaced, so that its masked text differs from its own.
    pub fn masks(&self, file: FileId) -> bool {
        self.slots(file).iter().any(|slot| !slot.is_insertion())
    }

    /// The file with wildcards where its values go, and blanks where other text is replaced. In
    /// that form it has the structure that POV-Ray will see, whatever its placeholders look like.
    pub fn masked_source(&self, source: &Arc<Source>) -> ParsedFile {
        if !self.masks(source.id) {
            return ParsedFile::new(Arc::clone(source));
        }

        let mut text = source.bytes().to_vec();
        for slot in self.slots(source.id) {
            let mask = match self.fills[slot.fill].query() {
                Some(Query::Value(_)) => ANY_NUMBER,
                Some(_) => ANY_TEXT,
                None => b' ',
            };
            text[slot.span.start..slot.span.end].fill(mask);
        }
        ParsedFile::masked(Arc::clone(source), text)
    }

    /// What the edited scene may read and write. `masked_outline` outlines a file's masked text.
    pub fn dependencies(
        &self,
        finder: &Arc<FileFinder>,
        masked_outline: impl Fn(&Arc<Source>) -> Arc<Outline>,
    ) -> SceneDependencies {
        let mut outlines = HashMap::new();
        for (&id, file) in &self.files {
            if !file.is_generated {
                outlines.insert(id, masked_outline(&file.source));
            }
        }
        let main = Arc::clone(&outlines[&self.main.id]);
        SceneDependencies::new(Arc::clone(finder), main, outlines)
    }

    /// The includes that need side files if these files change, along with the edited ones.
    pub fn includes_to_copy(
        &self,
        dependencies: &SceneDependencies,
        also_changed: impl IntoIterator<Item = FileId>,
    ) -> HashSet<FileId> {
        let changed = also_changed.into_iter().chain(self.files.keys().copied());
        let mut copied = dependencies.with_includers(changed);
        copied.remove(&self.main.id);
        copied
    }

    /// The first replaced text that another change falls inside.
    pub fn first_overlap(&self) -> Option<Span> {
        for file in self.files.values() {
            let mut spans: Vec<Span> = file.slots.iter().map(|slot| slot.span).collect();
            spans.sort();
            if let Some([first, _]) = spans.array_windows().find(|[a, b]| b.start < a.end) {
                return Some(*first);
            }
        }
        None
    }
}

/// The fills of a quoted path to a file in the side files' folder.
pub fn quoted_path(name: Fill) -> Vec<Fill> {
    vec![Fill::text("\""), Fill::Folder, name, Fill::text("\"")]
}
