//! Reads a scene's cameras item by item, and notes where the macros of `camera.inc` must be called.

use std::collections::BTreeSet;

use crate::dependencies::SceneDependencies;
use crate::pov::{
    ANY_TEXT, BlockPosition, Bracket, Cursor, NodeKind, ParsedFile, StringExpression, SyntaxNode,
    Token, is_colour_word, is_reserved,
};
use crate::scene::files::MaskedSources;
use crate::source::{FileId, Span};

/// The items whose values the macros must see. Each has a macro named after it.
const FOLLOWED_ITEMS: [&str; 8] =
    ["location", "look_at", "sky", "direction", "up", "right", "focal_point", "blur_samples"];
/// The other items that take values, except for the `cylinder` projection.
const VALUED_ITEMS: [&str; 4] = ["angle", "aperture", "confidence", "variance"];
const BLOCK_ITEMS: [&str; 3] = ["normal", "bokeh", "mesh_camera"];
const TRANSFORMS: [&str; 5] = ["translate", "rotate", "scale", "matrix", "transform"];
/// The projections that take no value.
const PROJECTIONS: [&str; 7] = [
    "perspective",
    "orthographic",
    "fisheye",
    "ultra_wide_angle",
    "omnimax",
    "panoramic",
    "spherical",
];

/// What must be done to a scene's cameras.
#[derive(Default)]
pub struct CameraChanges {
    /// The code to insert, in the order that it applies.
    pub insertions: Vec<Insertion>,
    /// The places that could not be followed.
    pub unfollowed: Vec<Span>,
    /// The first `mesh_camera`, whose rays no transform of the camera moves.
    pub first_mesh_camera: Option<Span>,
}

/// Some code, and the place in a file where it goes.
pub struct Insertion {
    pub file: FileId,
    pub offset: usize,
    pub code: String,
}

/// Code that gives some of a camera's items from outside its braces.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum ItemSource {
    Macro(String),
    Include(FileId),
}

/// Reads every camera in a scene, and every macro and include that gives one of them items.
pub fn read_cameras(masked: &MaskedSources<'_>) -> CameraChanges {
    let mut reader = CameraReader {
        masked,
        dependencies: masked.files.dependencies(),
        changes: CameraChanges::default(),
        pending_sources: Vec::new(),
    };
    for file in masked.files.mentioning("camera") {
        let file = masked.parsed(file);
        for camera in file.outermost_blocks(|keyword| keyword == "camera") {
            reader.read_camera(&file, camera);
        }
    }

    let mut seen = BTreeSet::new();
    while let Some(source) = reader.pending_sources.pop() {
        if seen.insert(source.clone()) {
            reader.read_item_source(&source);
        }
    }
    reader.changes
}

struct CameraReader<'a> {
    masked: &'a MaskedSources<'a>,
    dependencies: &'a SceneDependencies,
    changes: CameraChanges,
    pending_sources: Vec<ItemSource>,
}

impl CameraReader<'_> {
    fn insert(&mut self, file: FileId, offset: usize, code: &str) {
        self.changes.insertions.push(Insertion { file, offset, code: code.to_owned() });
    }

    /// Puts code around the text from the token `first` to the offset `end`.
    fn wrap(&mut self, first: &Token<'_>, end: usize, before: &str, after: &str) {
        self.insert(first.span.file, first.span.start, before);
        self.insert(first.span.file, end, after);
    }

    fn wrap_transform(&mut self, first: &Token<'_>, end: usize) {
        self.wrap(first, end, "Kf_Step(transform { ", " })");
    }

    fn read_camera(&mut self, file: &ParsedFile, camera: SyntaxNode<'_>) {
        let end = match camera.end() {
            Some(end) if !is_default_camera(camera) => end,
            _ => return self.changes.unfollowed.push(camera.keyword().span),
        };
        let closing_brace = end - 1;
        let items = camera.contents();

        // A camera that is a value is kept for later, and any other is used at once.
        let is_value = camera.kind() != NodeKind::Block(BlockPosition::Statement)
            || camera.enclosing_macro().is_some_and(|node| self.is_assigned(node.macro_name()));
        let is_copy =
            items.peek().is_some_and(|first| first.is_word() && !is_reserved(first.word()));
        let call = if is_value { "Kf_Keep(" } else { "Kf_Use(" };
        let start = if is_value || is_copy { " Kf_Start() " } else { " Kf_Start() Kf_Carry_On() " };

        // A declared camera becomes a number, whose declaration needs a semicolon.
        let needs_semicolon = camera.kind() == NodeKind::Block(BlockPosition::Declared)
            && !file.cursor_from(end).is_at(b';');

        self.insert(file.id(), camera.start(), call);
        self.insert(file.id(), items.end, start);
        self.read_items(items, closing_brace);
        self.insert(file.id(), closing_brace, " Kf_End() ");
        self.insert(file.id(), end, if needs_semicolon { ");" } else { ")" });
    }

    /// Whether any declaration has a call to this macro as its value.
    fn is_assigned(&self, macro_name: &str) -> bool {
        let mut assignments =
            self.dependencies.code.blocks().flat_map(|code| &code.flow.assignments);
        assignments
            .any(|(_, value)| matches!(value, StringExpression::Call(name) if name == macro_name))
    }

    fn read_item_source(&mut self, source: &ItemSource) {
        match source {
            ItemSource::Include(file) => {
                self.read_items(self.masked.parsed(*file).cursor(), usize::MAX);
            }
            ItemSource::Macro(name) => {
                let definitions = self.dependencies.code.macros_named(name);
                let files: BTreeSet<FileId> = definitions.map(|(file, _)| file).collect();
                for file in files {
                    self.read_macro_items(&self.masked.parsed(file), name);
                }
            }
        }
    }

    fn read_macro_items(&mut self, file: &ParsedFile, name: &str) {
        for definition in file.macros().filter(|node| node.macro_name() == name) {
            let mut body = definition.contents();
            body.next();
            if body.skip_brackets(Bracket::Round).is_some()
                && let Some(end) = definition.end()
            {
                self.read_items(body, end);
            }
        }
    }

    /// Reads the items before the offset `end`, and gives up at the first that it cannot follow.
    fn read_items(&mut self, mut cursor: Cursor<'_>, end: usize) {
        while let Some(first) = cursor.next_if(|token| token.span.start < end) {
            if self.read_item(&first, &mut cursor).is_none() || cursor.end > end {
                self.changes.unfollowed.push(first.span);
                return;
            }
        }
    }

    /// Reads the rest of the item that starts with the token `first`.
    fn read_item(&mut self, first: &Token<'_>, cursor: &mut Cursor<'_>) -> Option<()> {
        let word = first.word();
        if first.is(b'#') {
            self.read_directive(cursor)?;
        } else if first.is(b';') || PROJECTIONS.contains(&word) {
            // Nothing follows either of these.
        } else if !first.is_word() {
            return None;
        } else if FOLLOWED_ITEMS.contains(&word) {
            self.read_followed_value(word, cursor)?;
        } else if TRANSFORMS.contains(&word) {
            cursor.skip_brackets(Bracket::Curly).or_else(|| cursor.skip_expression())?;
            self.wrap_transform(first, cursor.end);
        } else if first.bytes.iter().all(|&byte| byte == ANY_TEXT) {
            // This is a placeholder for a bone's transform.
            self.wrap_transform(first, cursor.end);
        } else if VALUED_ITEMS.contains(&word) || word == "cylinder" {
            while cursor.skip_expression().is_some() && cursor.eat(b",") {}
        } else if is_reserved(word) {
            if word == "mesh_camera" {
                self.changes.first_mesh_camera.get_or_insert(first.span);
            }
            cursor.skip_brackets(Bracket::Curly)?;
        } else {
            self.read_identifier(first, cursor);
        }
        Some(())
    }

    fn read_followed_value(&mut self, item: &str, cursor: &mut Cursor<'_>) -> Option<()> {
        let first = cursor.peek()?;
        cursor.skip_expression()?;
        self.wrap(&first, cursor.end, &format!(" Kf_{item}("), ")");

        // `blur_samples` may have a second value.
        if cursor.eat(b",") {
            cursor.skip_expression();
        }
        Some(())
    }

    /// Reads a declared camera that is being copied, or a call that gives items or a transform.
    fn read_identifier(&mut self, name: &Token<'_>, cursor: &mut Cursor<'_>) {
        if cursor.skip_brackets(Bracket::Round).is_none() {
            cursor.skip_indices();
            self.wrap(name, cursor.end, "Kf_Copy(", ")");
        } else if self.dependencies.code.macro_has(name.word(), is_camera_item) {
            self.pending_sources.push(ItemSource::Macro(name.word().to_owned()));
        } else {
            self.wrap_transform(name, cursor.end);
        }
    }

    /// Reads a directive whose `#` has been taken. The items in a conditional are read as they come.
    fn read_directive(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        let keyword = cursor.next()?;
        match keyword.word() {
            "else" | "end" | "break" => Some(()),
            "macro" => cursor.skip_to_end_directive(),
            "undef" | "fclose" => cursor.next().map(drop),
            "declare" | "local" => {
                cursor.find(|token| token.is(b'='))?;
                while cursor.next_if(|token| is_colour_word(token.word())).is_some() {}
                cursor.skip_declared_value()
            }
            "include" => {
                self.add_included_files(keyword.span);
                cursor.skip_expression()
            }
            "debug" | "warning" | "error" | "version" => cursor.skip_expression(),
            _ => cursor.skip_brackets(Bracket::Round),
        }
    }

    fn add_included_files(&mut self, keyword: Span) {
        let mut references = self.dependencies.references.iter();
        if let Some(reference) = references.find(|reference| reference.site.keyword == keyword) {
            for &(_, file) in &reference.includes {
                self.pending_sources.push(ItemSource::Include(file));
            }
        }
    }
}

/// Whether a camera is the one in `#default { camera { ... } }`.
fn is_default_camera(camera: SyntaxNode<'_>) -> bool {
    camera.kind() == NodeKind::Block(BlockPosition::FirstItem)
        && camera.preceding().is_some_and(|outer| outer.keyword().word() == "default")
}

/// Whether a word is one of a camera's own items. `cylinder` is left out, as it is an object too.
fn is_camera_item(word: &str) -> bool {
    FOLLOWED_ITEMS.contains(&word)
        || VALUED_ITEMS.contains(&word)
        || BLOCK_ITEMS.contains(&word)
        || PROJECTIONS.contains(&word)
}
