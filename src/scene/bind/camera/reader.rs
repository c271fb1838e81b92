//! Finds a scene's cameras, and splits each into its items.

use std::collections::BTreeSet;

use crate::dependencies::SceneDependencies;
use crate::pov::{
    ANY_TEXT, BlockPosition, Bracket, Cursor, NodeKind, ParsedFile, StringExpression, SyntaxNode,
    Token, is_colour_word, is_reserved,
};
use crate::scene::files::MaskedSources;
use crate::source::{FileId, Span};

/// The items that take a vector.
pub const VECTOR_ITEMS: [&str; 7] =
    ["location", "look_at", "sky", "direction", "up", "right", "focal_point"];
/// The items that take numbers, except for the `cylinder` projection.
const NUMBER_ITEMS: [&str; 5] = ["angle", "aperture", "blur_samples", "confidence", "variance"];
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

/// The text of a scene's cameras.
#[derive(Default)]
pub struct CameraText {
    /// The parts of every camera. Those of one file's camera are in the order written.
    pub parts: Vec<Part>,
    /// The places that could not be followed.
    pub unfollowed: Vec<Span>,
}

/// A piece of a camera's text.
pub enum Part {
    /// From the word `camera` to its opening brace.
    Opening { span: Span, role: Role },
    /// The closing brace.
    Closing {
        span: Span,
        role: Role,
        needs_semicolon: bool,
        /// The offset at which another statement may follow. An argument has none.
        statement_end: Option<usize>,
    },
    /// An item that starts with a keyword, and is no transform.
    Item(Item),
    /// A transform, or a call or a placeholder that gives one.
    Transform(Span),
    /// The name of a declared camera that is being copied.
    Original(Span),
}

/// What a scene does with a camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It becomes the scene's camera.
    Used,
    /// It becomes the scene's camera, and starts as a copy of a declared one.
    UsedCopy,
    /// It is kept for later, by a declaration or as a macro's argument.
    Value,
    /// It is in `#default`, so later cameras start from it.
    Default,
}

/// A keyword of a camera, and what follows it.
pub struct Item {
    pub keyword: String,
    pub keyword_span: Span,
    /// Its first value, or its block.
    pub value: Option<Span>,
    /// The offset at which its last value ends.
    pub end: usize,
}

impl CameraText {
    /// The first item with this keyword, in any camera.
    pub fn find_item(&self, keyword: &str) -> Option<&Item> {
        self.parts.iter().find_map(|part| match part {
            Part::Item(item) if item.keyword == keyword => Some(item),
            _ => None,
        })
    }
}

/// Code that gives some of a camera's items from outside its braces.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum ItemSource {
    Macro(String),
    Include(FileId),
}

/// Reads every camera in a scene, and every macro and include that gives one of them items.
pub fn read_cameras(masked: &MaskedSources<'_>) -> CameraText {
    let mut reader = CameraReader {
        masked,
        dependencies: masked.files.dependencies(),
        text: CameraText::default(),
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
    reader.text
}

struct CameraReader<'a> {
    masked: &'a MaskedSources<'a>,
    dependencies: &'a SceneDependencies,
    text: CameraText,
    pending_sources: Vec<ItemSource>,
}

impl CameraReader<'_> {
    fn read_camera(&mut self, file: &ParsedFile, camera: SyntaxNode<'_>) {
        let keyword = camera.keyword().span;
        let Some(end) = camera.end() else {
            return self.text.unfollowed.push(keyword);
        };
        let closing_brace = keyword.moved(end - 1, end);
        let items = camera.contents();
        let role = self.role_of(camera);
        let is_declared = camera.kind() == NodeKind::Block(BlockPosition::Declared);
        let mut after = file.cursor_from(end);
        let has_semicolon = is_declared && after.eat(b";");
        let needs_semicolon = is_declared && !has_semicolon;
        let mut statement_end = None;
        if is_declared || role != Role::Value {
            statement_end = Some(if has_semicolon { after.end } else { end });
        }

        self.text.parts.push(Part::Opening { span: keyword.moved(keyword.start, items.end), role });
        self.read_items(items, closing_brace.start);
        self.text.parts.push(Part::Closing {
            span: closing_brace,
            role,
            needs_semicolon,
            statement_end,
        });
    }

    fn role_of(&self, camera: SyntaxNode<'_>) -> Role {
        let is_value = camera.kind() != NodeKind::Block(BlockPosition::Statement)
            || camera.enclosing_macro().is_some_and(|node| self.is_assigned(node.macro_name()));
        let first = camera.contents().peek();
        if is_default_camera(camera) {
            Role::Default
        } else if is_value {
            Role::Value
        } else if first.is_some_and(|first| first.is_word() && !is_reserved(first.word())) {
            Role::UsedCopy
        } else {
            Role::Used
        }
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
                self.text.unfollowed.push(first.span);
                return;
            }
        }
    }

    /// Reads the rest of the item that starts with the token `first`.
    fn read_item(&mut self, first: &Token<'_>, cursor: &mut Cursor<'_>) -> Option<()> {
        let word = first.word();
        if first.is(b'#') {
            self.read_directive(cursor)?;
        } else if first.is(b';') {
            // Nothing follows a semicolon.
        } else if !first.is_word() {
            return None;
        } else if TRANSFORMS.contains(&word) {
            cursor.skip_brackets(Bracket::Curly).or_else(|| cursor.skip_expression())?;
            self.text.parts.push(Part::Transform(span_from(first, cursor)));
        } else if first.bytes.iter().all(|&byte| byte == ANY_TEXT) {
            // This is a placeholder for a bone's transform.
            self.text.parts.push(Part::Transform(first.span));
        } else if is_reserved(word) {
            self.text.parts.push(Part::Item(read_keyword_item(first, cursor)?));
        } else {
            self.read_identifier(first, cursor);
        }
        Some(())
    }

    /// Reads a declared camera that is being copied, or a call that gives items or a transform.
    fn read_identifier(&mut self, name: &Token<'_>, cursor: &mut Cursor<'_>) {
        if cursor.skip_brackets(Bracket::Round).is_none() {
            cursor.skip_indices();
            self.text.parts.push(Part::Original(span_from(name, cursor)));
        } else if self.dependencies.code.macro_has(name.word(), is_camera_item) {
            self.pending_sources.push(ItemSource::Macro(name.word().to_owned()));
        } else {
            self.text.parts.push(Part::Transform(span_from(name, cursor)));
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

/// The text from a token to the last one that the cursor has taken.
fn span_from(first: &Token<'_>, cursor: &Cursor<'_>) -> Span {
    first.span.moved(first.span.start, cursor.end)
}

/// Reads what follows one of a camera's keywords.
fn read_keyword_item(keyword: &Token<'_>, cursor: &mut Cursor<'_>) -> Option<Item> {
    let word = keyword.word();
    let next = cursor.peek();
    let takes_numbers = NUMBER_ITEMS.contains(&word) || word == "cylinder";
    if VECTOR_ITEMS.contains(&word) {
        cursor.skip_expression()?;
    } else if takes_numbers {
        // An orthographic camera may have `angle` with no number.
        cursor.skip_expression();
    } else if !PROJECTIONS.contains(&word) {
        cursor.skip_brackets(Bracket::Curly)?;
    }

    let mut value = None;
    if cursor.end > keyword.span.end {
        value = Some(span_from(&next?, cursor));
    }
    // `blur_samples` and a spherical camera's `angle` may have a second number.
    if cursor.eat(b",") || (takes_numbers && is_at_second_number(cursor.clone())) {
        cursor.skip_expression();
    }
    Some(Item { keyword: word.to_owned(), keyword_span: keyword.span, value, end: cursor.end })
}

/// Whether what follows an item's number can only be another number. A directive, a call or a
/// placeholder for a transform may give the next item.
fn is_at_second_number(mut cursor: Cursor<'_>) -> bool {
    let Some(next) = cursor.next() else { return false };
    let is_call = next.is_word() && !is_reserved(next.word()) && cursor.is_at(b'(');
    !(is_call || next.is(b'#') || next.bytes.contains(&ANY_TEXT))
}

/// Whether a camera is the one in `#default { camera { ... } }`.
fn is_default_camera(camera: SyntaxNode<'_>) -> bool {
    camera.kind() == NodeKind::Block(BlockPosition::FirstItem)
        && camera.preceding().is_some_and(|outer| outer.keyword().word() == "default")
}

/// Whether a word is one of a camera's own items. `cylinder` is left out, as it is an object too.
fn is_camera_item(word: &str) -> bool {
    VECTOR_ITEMS.contains(&word)
        || NUMBER_ITEMS.contains(&word)
        || BLOCK_ITEMS.contains(&word)
        || PROJECTIONS.contains(&word)
}
