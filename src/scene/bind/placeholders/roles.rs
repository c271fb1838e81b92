//! Notes the places where a template's own code gives a role to a track's name, such as that of a
//! variable or a macro. It also notes the few other words that later steps look at.

use std::collections::HashSet;

use crate::pov::{Cursor, Lexer, Nesting, Token, TokenKind};
use crate::source::{Span, Spanned};
use crate::timeline::{Entity, Graph, TrackId};

/// How many tokens of a list of names are read.
const LONGEST_LIST: usize = 500;

/// The two tokens of code before the current one.
#[derive(Clone, Copy)]
pub struct Preceding<'a> {
    pub last: Token<'a>,
    pub second_last: Token<'a>,
}

impl<'a> Preceding<'a> {
    /// Tokens that give no context, as at the start of a file or after a value.
    pub fn neutral() -> Self {
        let number = Token { kind: TokenKind::Number, span: Span::default(), bytes: &[] };
        Self { last: number, second_last: number }
    }

    pub fn push(&mut self, token: Token<'a>) {
        self.second_last = self.last;
        self.last = token;
    }
}

/// Which of a template's outermost macros some code is in, counted from 1.
pub type MacroNumber = u32;

/// What a template's code does with the names of tracks.
#[derive(Default)]
pub struct NameRoles {
    /// The names that are declared outside macros.
    pub declarations: Vec<Spanned<TrackId>>,
    /// The names of macros, loops' counters and functions' parameters.
    pub clashes: Vec<Spanned<TrackId>>,
    /// The names that `#read`, a tuple or the like gives a value outside macros.
    pub assignments: Vec<Spanned<TrackId>>,
    /// The names that `#ifdef`, `defined` or the like needs as names.
    pub tests: Vec<Spanned<TrackId>>,
    /// Each macro's own variables that have a track's name.
    pub macro_variables: HashSet<(MacroNumber, TrackId)>,
    /// The offset after each `scale`.
    pub scale_arguments: Vec<usize>,
    /// Each `Word.world` and the like, whether or not the word is a bone.
    pub bone_tokens: Vec<Span>,
}

/// Collects [`NameRoles`] from one word after another.
pub struct RoleReader<'a> {
    graph: &'a Graph,
    nesting: Nesting,
    macro_count: MacroNumber,
    pub roles: NameRoles,
}

impl<'a> RoleReader<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, nesting: Nesting::default(), macro_count: 0, roles: NameRoles::default() }
    }

    pub fn current_macro(&self) -> Option<MacroNumber> {
        if self.nesting.in_macro() { Some(self.macro_count) } else { None }
    }

    /// Reads a word of code. `after` is a lexer that has just passed it.
    pub fn read_word(&mut self, word: &Token<'_>, preceding: &Preceding<'_>, after: &Lexer<'_>) {
        let follows_dot = preceding.last.is(b'.');
        let owner = preceding.second_last;
        match word.bytes {
            _ if preceding.last.is(b'#') => self.read_directive(word, Cursor::new(after.clone())),
            b"function" => {
                for parameter in name_list(Cursor::new(after.clone())) {
                    self.add_clash(Some(parameter));
                }
            }
            b"sum" | b"prod" => {
                for counter in after.code().take(2) {
                    self.add_assignment(Some(counter));
                }
            }
            b"defined" if !self.nesting.in_macro() => self.add_test(after.code().nth(1)),
            _ if follows_dot && matches!(owner.word(), "global" | "local") => {
                self.add_test(Some(*word));
            }
            b"scale" if !follows_dot => self.roles.scale_arguments.push(word.span.end),
            b"world" | b"local" | b"figure" | b"head" | b"tail"
                if follows_dot && owner.is_word() =>
            {
                self.roles.bone_tokens.push(owner.span.to(word.span));
            }
            _ => {}
        }
    }

    fn read_directive(&mut self, keyword: &Token<'_>, mut after: Cursor<'_>) {
        let directive = keyword.word();
        if directive == "macro" && !self.nesting.in_macro() {
            self.macro_count += 1;
        }
        self.nesting.step(directive, keyword.span.start);

        let in_macro = self.nesting.in_macro();
        match directive {
            "declare" | "local" if after.eat(b"(<{") => self.add_assignments(after),
            "declare" | "local" if in_macro => self.add_assignment(after.take_declared_name()),
            "declare" | "local" => {
                if let Some(track) = self.track_named(after.take_declared_name()) {
                    self.roles.declarations.push(track);
                }
            }
            "read" => self.add_assignments(after),
            "fopen" => self.add_assignment(after.next()),
            "for" if in_macro => self.add_assignment(after.nth(1)),
            "for" => self.add_clash(after.nth(1)),
            "undef" if !in_macro => self.add_test(after.next()),
            "ifdef" | "ifndef" if !in_macro => self.add_test(after.nth(1)),
            "macro" => {
                self.add_clash(after.next());
                self.add_assignments(after);
            }
            _ => {}
        }
    }

    fn track_named(&self, name: Option<Token<'_>>) -> Option<Spanned<TrackId>> {
        let name = name?;
        match self.graph.names.get(name.word())? {
            &Entity::Track(track) => Some(Spanned { value: track, span: name.span }),
            _ => None,
        }
    }

    fn add_clash(&mut self, name: Option<Token<'_>>) {
        if let Some(track) = self.track_named(name) {
            self.roles.clashes.push(track);
        }
    }

    fn add_test(&mut self, name: Option<Token<'_>>) {
        if let Some(track) = self.track_named(name) {
            self.roles.tests.push(track);
        }
    }

    /// Notes a name that the scene gives a value. In a macro, that makes it the macro's own.
    fn add_assignment(&mut self, name: Option<Token<'_>>) {
        let Some(track) = self.track_named(name) else { return };
        if let Some(number) = self.current_macro() {
            self.roles.macro_variables.insert((number, track.value));
        } else {
            self.roles.assignments.push(track);
        }
    }

    fn add_assignments(&mut self, list: Cursor<'_>) {
        for name in name_list(list) {
            self.add_assignment(Some(name));
        }
    }
}

/// The tokens up to the end of a list of names, such as a macro's parameters.
fn name_list(cursor: Cursor<'_>) -> impl Iterator<Item = Token<'_>> {
    cursor.take(LONGEST_LIST).take_while(|token| token.is_word() || token.is_any(b"(,"))
}
