//! Follows a scene's top level through its includes and its macros.

use std::collections::{HashMap, HashSet};

use super::items::{Form, Item, read_items};
use super::kinds::{ObjectKind, kind_of};
use crate::pov::{Bracket, text_start};
use crate::scene::files::MaskedSources;
use crate::source::{FileId, Span};

/// The blocks that are no objects, and that POV-Ray would refuse inside a union.
const WORLD_BLOCKS: [&str; 7] =
    ["global_settings", "background", "fog", "rainbow", "sky_sphere", "media", "photons"];
/// An `#include` that may lead to more files than this is taken for one solid object.
const MOST_INCLUDED_FILES: usize = 8;
/// Macros and includes that are nested deeper than this are taken for solid objects.
const DEEPEST_CALL: usize = 32;

/// Code that places an object or a lamp, if it is run from the top level.
#[derive(Clone, Debug)]
pub struct Placement {
    pub span: Span,
    pub kind: ObjectKind,
    /// Its keyword, or the name of its macro.
    pub word: String,
    /// Placements that share this number follow each other, with only declarations between them.
    pub run: usize,
    /// The outermost loop around it in which there is nothing but solid objects and lamps.
    pub plain_loop: Option<Span>,
}

/// The placements, and the way to them.
#[derive(Default)]
pub struct Found {
    pub placements: Vec<Placement>,
    pub calls: Vec<Span>,
    pub entries: Vec<Entry>,
}

/// Finds all that the main file's `items` place.
pub fn follow(items: &[Item<'_>], masked: &MaskedSources<'_>) -> Found {
    let mut search = Search {
        masked,
        found: Found::default(),
        callees: HashMap::new(),
        entered: HashSet::new(),
        run: 0,
        depth: 0,
    };
    search.add_items(items, None);
    search.found
}

/// What some code gives when it is run, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Contents {
    Nothing,
    Solids,
    /// Lamps, and perhaps solids.
    Lamps,
    /// Planes, world blocks or calls that must be entered, and perhaps any of the above.
    Mixed,
}

/// A file or a macro's body, by the place where it starts.
type Entry = Span;

struct Search<'a> {
    masked: &'a MaskedSources<'a>,
    found: Found,
    callees: HashMap<Callee, CalleeCode>,
    entered: HashSet<Entry>,
    run: usize,
    depth: usize,
}

/// What a call or an include runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Callee {
    Macro(String),
    Include(Span),
}

/// The code behind a callee, and what it gives.
struct CalleeCode {
    contents: Contents,
    entries: Vec<Entry>,
}

impl Callee {
    fn of(item: &Item<'_>) -> Option<Self> {
        match item.form {
            Form::Call(name) => Some(Self::Macro(name.to_owned())),
            Form::Include(keyword) => Some(Self::Include(keyword)),
            _ => None,
        }
    }
}

impl Search<'_> {
    fn add_items(&mut self, items: &[Item<'_>], plain_loop: Option<Span>) {
        for item in items {
            match &item.form {
                Form::Loop(inside) => {
                    let mut outermost = plain_loop;
                    if outermost.is_none() && self.contents_of_item(item) < Contents::Mixed {
                        outermost = Some(item.span);
                    }
                    self.end_run();
                    self.add_items(inside, outermost);
                    self.end_run();
                }
                Form::Branch(_) => self.end_run(),
                _ => self.add_item(item, plain_loop),
            }
        }
    }

    /// Keeps the next placement from being joined with those before it.
    fn end_run(&mut self) {
        self.run += 1;
    }

    fn add_item(&mut self, item: &Item<'_>, plain_loop: Option<Span>) {
        let contents = self.contents_of_item(item);
        if contents == Contents::Nothing {
            return;
        }
        let kind = match Callee::of(item) {
            Some(callee) if contents == Contents::Mixed => return self.enter(item.span, &callee),
            Some(_) => Some(ObjectKind::Solid),
            None => kind_of(item, self.masked),
        };
        let Some(kind) = kind else {
            self.end_run();
            return;
        };
        let word = match item.form {
            Form::Block(word) | Form::Call(word) | Form::Name(word) => word.to_owned(),
            _ => String::new(),
        };
        let placement = Placement { span: item.span, kind, word, run: self.run, plain_loop };
        self.found.placements.push(placement);
    }

    fn enter(&mut self, call: Span, callee: &Callee) {
        self.found.calls.push(call);
        for entry in self.callees[callee].entries.clone() {
            if self.entered.insert(entry) {
                self.found.entries.push(entry);
                let file = self.masked.parsed(entry.file);
                self.end_run();
                self.add_items(&read_items(file.cursor_from(entry.start)), None);
            }
        }
        self.end_run();
    }

    fn contents_of_items(&mut self, items: &[Item<'_>]) -> Contents {
        let mut contents = Contents::Nothing;
        for item in items {
            contents = contents.max(self.contents_of_item(item));
        }
        contents
    }

    fn contents_of_item(&mut self, item: &Item<'_>) -> Contents {
        if let Some(callee) = Callee::of(item) {
            return self.contents_of_callee(callee);
        }
        match &item.form {
            Form::Loop(inside) => self.contents_of_items(inside),
            Form::Block(keyword) if WORLD_BLOCKS.contains(keyword) => Contents::Mixed,
            _ => match kind_of(item, self.masked) {
                None => Contents::Nothing,
                Some(ObjectKind::Solid) => Contents::Solids,
                Some(ObjectKind::Lamp) => Contents::Lamps,
                Some(ObjectKind::Plane) => Contents::Mixed,
            },
        }
    }

    /// A macro that gives only solids counts as one. A file's solids are told apart, because a user's
    /// include may have both a floor and what stands on it.
    fn contents_of_callee(&mut self, callee: Callee) -> Contents {
        if let Some(known) = self.callees.get(&callee) {
            return known.contents;
        }
        let entries = self.entries_of(&callee);
        if entries.is_empty() || entries.len() > MOST_INCLUDED_FILES || self.depth == DEEPEST_CALL {
            return Contents::Solids;
        }

        // Code that calls itself adds nothing by that call.
        self.callees.insert(
            callee.clone(),
            CalleeCode { contents: Contents::Nothing, entries: Vec::new() },
        );
        self.depth += 1;
        let mut contents = Contents::Nothing;
        for entry in &entries {
            let file = self.masked.parsed(entry.file);
            let items = read_items(file.cursor_from(entry.start));
            contents = contents.max(self.contents_of_items(&items));
        }
        self.depth -= 1;

        let is_file = matches!(callee, Callee::Include(_));
        if contents == Contents::Lamps || (contents == Contents::Solids && is_file) {
            contents = Contents::Mixed;
        }
        self.callees.insert(callee, CalleeCode { contents, entries });
        contents
    }

    fn entries_of(&self, callee: &Callee) -> Vec<Entry> {
        let dependencies = self.masked.files.dependencies();
        let mut entries = Vec::new();
        match callee {
            Callee::Macro(name) => {
                let mut files: Vec<FileId> =
                    dependencies.code.macros_named(name).map(|(file, _)| file).collect();
                files.dedup();
                for file in files {
                    entries.extend(self.macro_bodies(name, file));
                }
            }
            Callee::Include(keyword) => {
                let mut references = dependencies.references.iter();
                let reference = references.find(|reference| reference.site.keyword == *keyword);
                for &(_, file) in reference.map_or(&[][..], |reference| &reference.includes) {
                    let source = self.masked.files.source(file);
                    let start = text_start(source.bytes());
                    entries.push(source.span(start, start));
                }
            }
        }
        entries
    }

    fn macro_bodies(&self, name: &str, file: FileId) -> Vec<Entry> {
        let file = self.masked.parsed(file);
        let mut bodies = Vec::new();
        for definition in file.macros().filter(|node| node.macro_name() == name) {
            let mut cursor = definition.contents();
            cursor.next();
            if cursor.skip_brackets(Bracket::Round).is_some() {
                bodies.push(file.source().span(cursor.end, cursor.end));
            }
        }
        bodies
    }
}
