//! CAMERA: passes every camera of the scene through the macros of `camera.inc`.

use std::collections::BTreeSet;

use super::Binder;
use crate::diagnostic::Diagnostic;
use crate::pov::{
    ANY_TEXT, Cursor, Lexer, Nesting, StringExpression, Token, TokenKind, is_colour_word,
    is_reserved,
};
use crate::scene::Fill;
use crate::script::Target;
use crate::source::{FileId, Source, Span};

/// The items whose values the macros must see.
const FOLLOWED: [&str; 8] =
    ["location", "look_at", "sky", "direction", "up", "right", "focal_point", "blur_samples"];
const TRANSFORMS: [&str; 5] = ["translate", "rotate", "scale", "matrix", "transform"];
/// The other items that take values, and those that take none.
const VALUED: [&str; 5] = ["angle", "aperture", "confidence", "variance", "cylinder"];
const PROJECTIONS: [&str; 7] = [
    "perspective",
    "orthographic",
    "fisheye",
    "ultra_wide_angle",
    "omnimax",
    "panoramic",
    "spherical",
];

/// Code that gives some of a camera's items from outside its braces.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Supplier {
    Macro(String),
    File(FileId),
}

/// What is to be done to the cameras, once all have been read.
#[derive(Default)]
struct Changes {
    /// In the order that they apply.
    insertions: Vec<(Span, String)>,
    suppliers: Vec<Supplier>,
    /// The places that could not be followed.
    lost: Vec<Span>,
    /// Each `mesh_camera`, whose rays no transform of the camera moves.
    meshes: Vec<Span>,
}

impl Changes {
    fn wrap(&mut self, first: Span, end: usize, before: &str, after: &str) {
        self.insertions.push((first.moved(first.start, first.start), before.to_owned()));
        self.insertions.push((first.moved(end, end), after.to_owned()));
    }
}

impl Binder<'_> {
    pub(super) fn bind_camera(&mut self) {
        let handles =
            || self.draft.handles.iter().filter(|handle| handle.target.value == Target::Camera);
        let Some(first) = handles().next().map(|handle| handle.target.span) else { return };
        let options = self.joined_options(handles());

        let mut changes = Changes::default();
        for source in self.files.those(|outline| outline.has_word("camera")) {
            self.read_cameras(&source, &mut changes);
        }
        let mut read = BTreeSet::new();
        while let Some(supplier) = changes.suppliers.pop() {
            if read.insert(supplier.clone()) {
                self.read_supplier(&supplier, &mut changes);
            }
        }
        let sources = self.files.finder.sources();
        self.edits.include_library(
            &sources.add_bytes("kf_camera.inc".as_ref(), include_bytes!("camera.inc").into()),
        );
        for (option, track) in options {
            self.edits.prepend([
                Fill::Text(format!("#declare Kf_Wanted_{option} = ")),
                Fill::value_of(track, false),
                Fill::text(";"),
            ]);
        }
        for (place, text) in changes.insertions {
            self.edits.insert(&sources.get(place.file), place.start, [Fill::Text(text)]);
        }
        handles().filter_map(|handle| handle.bone).for_each(|lens| self.look_through(lens.value));
        self.edits.append("Kf_Finish()");

        let unsure = |what: &str| {
            Diagnostic::warning(format!("{what}, so CAMERA may move the camera wrongly"))
        };
        self.problems.extend(
            changes
                .lost
                .into_iter()
                .map(|place| unsure("kf cannot follow this part of a camera").at(place)),
        );
        self.problems.extend(changes.meshes.first().map(|&place| {
            Diagnostic::warning(
                "a `mesh_camera` takes its rays from its meshes, so CAMERA cannot move it",
            )
            .at(place)
            .help("use MOVE on the meshes")
        }));
        if self.files.survey().has_unseen_code {
            let hint = "a camera in such a file is replaced; give any library folder with `-- +LFOLDER` or in povray.ini";
            self.problems.push(
                unsure("the scene includes a file that kf cannot find or foresee")
                    .at(first)
                    .help(hint),
            );
        }
    }

    fn read_cameras(&self, source: &Source, changes: &mut Changes) {
        let stencil = self.edits.stencil(source);
        let mut cursor = Cursor::new(Lexer::of_masked(source.id, &stencil));
        let (mut previous, mut nesting, mut in_macro) =
            ([None::<Token<'_>>; 2], Nesting::default(), "");
        while let Some(token) = cursor.next() {
            let [before, earlier] = previous;
            previous = [Some(token), before];
            if before.is_some_and(|hash| hash.is(b'#')) {
                nesting.step(token.word(), token.span.start);
                in_macro = cursor
                    .peek()
                    .filter(|_| token.word() == "macro")
                    .map_or(in_macro, |name| name.word());
            }
            let mut after = cursor.clone();
            if token.word() != "camera" || !cursor.eat(b"{") {
                continue;
            }
            if after.skip_brackets(crate::pov::Bracket::Curly).is_none()
                || earlier.is_some_and(|word| word.word() == "default")
            {
                changes.lost.push(token.span);
                continue;
            }
            let is_given = nesting.in_macro() && self.is_assigned(in_macro);
            let is_declared = before.is_some_and(|symbol| symbol.is(b'='));
            let is_kept =
                is_declared || is_given || before.is_some_and(|symbol| symbol.is_any(b"(,{"));
            let at = |offset: usize| token.span.moved(offset, offset);
            changes
                .insertions
                .push((at(token.span.start), if is_kept { "Kf_Keep(" } else { "Kf_Use(" }.into()));
            let is_copy = cursor
                .peek()
                .is_some_and(|first| first.kind == TokenKind::Word && !is_reserved(first.word()));
            changes.insertions.push((
                at(cursor.end),
                if is_kept || is_copy { " Kf_Start() " } else { " Kf_Start() Kf_Carry_On() " }
                    .into(),
            ));
            self.read_items(cursor.clone(), after.end - 1, changes);
            changes.insertions.push((at(after.end - 1), " Kf_End() ".into()));
            // The declaration is now of a number, which needs a semicolon.
            let needs_semicolon = is_declared && !after.peek().is_some_and(|next| next.is(b';'));
            changes
                .insertions
                .push((at(after.end), if needs_semicolon { ");" } else { ")" }.into()));
            cursor = after;
        }
    }

    /// Whether what a macro gives is ever declared.
    fn is_assigned(&self, name: &str) -> bool {
        let mut assignments =
            self.files.survey().walk.blocks().flat_map(|block| &block.flow.assignments);
        assignments
            .any(|(_, value)| matches!(value, StringExpression::Call(called) if called == name))
    }

    fn read_supplier(&self, supplier: &Supplier, changes: &mut Changes) {
        let files: BTreeSet<FileId> = match supplier {
            Supplier::Macro(name) => {
                self.files.survey().walk.macros_named(name).map(|(file, _)| file).collect()
            }
            Supplier::File(file) => [*file].into(),
        };
        for source in files.into_iter().map(|file| self.files.finder.sources().get(file)) {
            let stencil = self.edits.stencil(&source);
            let mut cursor = Cursor::new(Lexer::of_masked(source.id, &stencil));
            let Supplier::Macro(name) = supplier else {
                return self.read_items(cursor, stencil.len(), changes);
            };
            while cursor.any(|token| token.word() == "macro") {
                let mut body = cursor.clone();
                if body.next().is_some_and(|defined| defined.word() == name)
                    && body.skip_brackets(crate::pov::Bracket::Round).is_some()
                    && cursor.skip_to_end_directive().is_some()
                {
                    self.read_items(body, cursor.end, changes);
                }
            }
        }
    }

    fn read_items(&self, mut cursor: Cursor<'_>, end: usize, changes: &mut Changes) {
        while let Some(token) = cursor.peek().filter(|token| token.span.start < end) {
            if self.read_item(&mut cursor, changes).is_none() || cursor.end > end {
                return changes.lost.push(token.span);
            }
        }
    }

    fn read_item(&self, cursor: &mut Cursor<'_>, changes: &mut Changes) -> Option<()> {
        let token = cursor.next()?;
        let word = token.word();
        let mut step = |cursor: &Cursor<'_>| {
            changes.wrap(token.span, cursor.end, "Kf_Step(transform { ", " })")
        };
        match token.kind {
            TokenKind::Symbol(b'#') => return self.read_directive(cursor, changes),
            TokenKind::Symbol(b';') => {}
            TokenKind::Word if FOLLOWED.contains(&word) => {
                let first = cursor.peek()?.span;
                cursor.skip_expression()?;
                changes.wrap(first, cursor.end, &format!(" Kf_{word}("), ")");
                cursor.eat(b",").then(|| cursor.skip_expression());
            }
            TokenKind::Word if TRANSFORMS.contains(&word) => {
                cursor
                    .skip_brackets(crate::pov::Bracket::Curly)
                    .or_else(|| cursor.skip_expression())?;
                step(cursor);
            }
            // A bone's token.
            TokenKind::Word if token.bytes.iter().all(|&byte| byte == ANY_TEXT) => step(cursor),
            TokenKind::Word if VALUED.contains(&word) => {
                while cursor.skip_expression().is_some() && cursor.eat(b",") {}
            }
            TokenKind::Word if PROJECTIONS.contains(&word) => {}
            TokenKind::Word if is_reserved(word) => {
                changes.meshes.extend((word == "mesh_camera").then_some(token.span));
                cursor.skip_brackets(crate::pov::Bracket::Curly)?;
            }
            TokenKind::Word if cursor.skip_brackets(crate::pov::Bracket::Round).is_some() => {
                let is_item = |word: &str| {
                    [&FOLLOWED[..], &VALUED[..4], &PROJECTIONS, &["normal", "bokeh", "mesh_camera"]]
                        .iter()
                        .any(|items| items.contains(&word))
                };
                match self.files.survey().walk.macro_has(word, is_item) {
                    true => changes.suppliers.push(Supplier::Macro(word.to_owned())),
                    false => step(cursor),
                }
            }
            TokenKind::Word => {
                while cursor.skip_brackets(crate::pov::Bracket::Square).is_some() {}
                changes.wrap(token.span, cursor.end, "Kf_Copy(", ")");
            }
            _ => return None,
        }
        Some(())
    }

    fn read_directive(&self, cursor: &mut Cursor<'_>, changes: &mut Changes) -> Option<()> {
        let directive = cursor.next()?;
        match directive.word() {
            "else" | "end" | "break" => Some(()),
            "macro" => cursor.skip_to_end_directive(),
            "undef" | "fclose" => cursor.next().map(drop),
            "declare" | "local" => {
                cursor.find(|token| token.is(b'='))?;
                while cursor.next_if(|token| is_colour_word(token.word())).is_some() {}
                cursor.skip_expression().or_else(|| cursor.skip_object())
            }
            "include" => {
                let used = self
                    .files
                    .survey()
                    .uses
                    .iter()
                    .find(|used| used.site.keyword == directive.span);
                changes.suppliers.extend(
                    used.into_iter()
                        .flat_map(|used| &used.includes)
                        .map(|&(_, file)| Supplier::File(file)),
                );
                cursor.skip_expression()
            }
            "debug" | "warning" | "error" | "version" => cursor.skip_expression(),
            _ => cursor.skip_brackets(crate::pov::Bracket::Round),
        }
    }
}
