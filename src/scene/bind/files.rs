//! A scene's files as the user wrote them. Its includes are read only if something asks.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use crate::diagnostic::{Diagnostic, did_you_mean, quoted};
use crate::files::{name_of, real_path};
use crate::pov::{
    Declaration, DeclarationKind, FileKind, Lexer, Outline, Token, declarations, is_colour_word,
    is_object, is_reserved,
};
use crate::source::{Source, Spanned};
use crate::survey::{Finder, Survey};

/// How many names may stand between a value and the colour that it is made from.
const LONGEST_ALIAS: usize = 8;

pub struct SceneFiles {
    pub main: Arc<Source>,
    pub finder: Arc<Finder>,
    survey: OnceLock<Survey>,
}

impl SceneFiles {
    pub fn new(main: Arc<Source>, finder: Arc<Finder>) -> Self {
        Self { main, finder, survey: OnceLock::new() }
    }

    pub fn survey(&self) -> &Survey {
        let outline = || Arc::new(Outline::of(&Lexer::new(&self.main)));
        self.survey.get_or_init(|| Survey::new(Arc::clone(&self.finder), outline(), HashMap::new()))
    }

    /// The files whose outlines pass a test, the main one first.
    pub fn those(&self, wanted: impl Fn(&Outline) -> bool) -> Vec<Arc<Source>> {
        let outlines = self.survey().walk.files.iter().filter(|outline| wanted(outline));
        outlines.map(|outline| self.finder.sources().get(outline.file)).collect()
    }

    pub fn declaring(&self, name: &str) -> Vec<Arc<Source>> {
        self.those(|outline| outline.declared.contains(name))
    }

    /// All but those that come with POV-Ray.
    pub fn users_own(&self) -> Vec<Arc<Source>> {
        self.those(|outline| {
            outline.file == self.main.id
                || !self.finder.options.is_standard(&self.finder.sources().path(outline.file))
        })
    }

    /// The file that a script means by `name`: as an `#include` gives it, or by the end of its path.
    pub fn named(&self, name: &Spanned<String>) -> Result<Arc<Source>, Diagnostic> {
        let portable = name.value.replace('\\', "/");
        let included =
            self.finder.locate(FileKind::INCLUDE, &portable).map(|path| real_path(&path));
        let path_of = |outline: &Outline| real_path(&self.finder.sources().path(outline.file));
        let by_include = self.those(|outline| Some(path_of(outline)) == included);
        let found = by_include.into_iter().next().or_else(|| {
            self.those(|outline| path_of(outline).ends_with(&portable)).into_iter().next()
        });
        found.ok_or_else(|| {
            let own = self.users_own();
            let names = own.iter().map(|source| name_of(&source.path));
            Diagnostic::error(format!("the scene does not include {}", quoted(&name.value)))
                .at(name.span)
                .help("`kf inspect` on the scene lists its files")
                .prefer_help(did_you_mean(&name.value, names))
        })
    }

    pub fn makes_object(&self, macro_name: &str) -> bool {
        self.survey().walk.macro_has(macro_name, is_object)
    }

    /// Whether a declaration's value is an object, or a call, a name or an include that could give one.
    pub fn may_be_object(&self, declaration: &Declaration<'_>) -> bool {
        let Some(first) = declaration.value.peek() else { return false };
        let is_declared_object = |source: &Arc<Source>| {
            declarations(Lexer::new(source)).iter().any(|other| {
                other.name.bytes == first.bytes
                    && matches!(other.kind(), DeclarationKind::Object | DeclarationKind::Light)
            })
        };
        match declaration.kind() {
            DeclarationKind::Object | DeclarationKind::Light => true,
            DeclarationKind::Value => {
                self.makes_object(first.word())
                    || self.declaring(first.word()).iter().any(is_declared_object)
            }
            DeclarationKind::Other => first.is(b'#'),
        }
    }

    /// Whether an expression made of these tokens is a colour.
    pub fn is_colour(&self, tokens: &[Token<'_>]) -> bool {
        self.has_colour(tokens, &mut HashSet::new(), 0)
    }

    fn has_colour(&self, tokens: &[Token<'_>], seen: &mut HashSet<String>, depth: usize) -> bool {
        let beside = |index: Option<usize>, symbol: u8| {
            index.and_then(|index| tokens.get(index)).is_some_and(|token| token.is(symbol))
        };
        // `Tint.red` is a number, whatever `Tint` is.
        let is_whole =
            |&index: &usize| !beside(index.checked_sub(1), b'.') && !beside(Some(index + 1), b'.');
        (0..tokens.len()).filter(is_whole).map(|index| tokens[index].word()).any(|word| {
            is_colour_word(word)
                || (!word.is_empty()
                    && !is_reserved(word)
                    && depth < LONGEST_ALIAS
                    && seen.insert(word.to_owned())
                    && self.names_colour(word, seen, depth))
        })
    }

    fn names_colour(&self, name: &str, seen: &mut HashSet<String>, depth: usize) -> bool {
        // These macros from `colors.inc` give colours, and so do its names where POV-Ray is not installed.
        let lacks_colours = || {
            self.survey()
                .uses
                .iter()
                .any(|used| used.site.literal() == Some("colors.inc") && used.includes.is_empty())
        };
        let files = self.declaring(name);
        if files.is_empty() {
            return ["CH2RGB", "CHSL2RGB", "CHSV2RGB", "Daylight", "Blackbody"].contains(&name)
                || lacks_colours();
        }
        files.iter().any(|source| {
            let own = declarations(Lexer::new(source)).into_iter().filter(|found| {
                found.name.word() == name && found.kind() == DeclarationKind::Value
            });
            own.into_iter().any(|found| {
                let value: Vec<Token<'_>> =
                    found.value.take(200).take_while(|token| !token.is_any(b";#{")).collect();
                self.has_colour(&value, seen, depth + 1)
            })
        })
    }
}
