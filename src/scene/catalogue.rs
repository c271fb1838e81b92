//! Lists what a script can change in a scene, with an example of a line that changes each thing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::files::SceneFiles;
use crate::dependencies::FileFinder;
use crate::files::name_of;
use crate::pov::{
    BlockPosition, Bracket, Cursor, Declaration, DeclarationKind, NodeKind, ParsedFile, SyntaxNode,
    Token, is_colour_word, is_object, is_reserved,
};
use crate::script::{parse_value, quoted_if_needed};
use crate::source::Source;

/// The kinds of thing in a catalogue, in the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CatalogueGroup {
    Camera,
    Value,
    Object,
    Light,
}

/// One thing that a script can change.
#[derive(Debug)]
pub struct CatalogueEntry {
    pub group: CatalogueGroup,
    /// The file that it is in, as a script would name that.
    pub file: String,
    pub line: usize,
    /// Its declared name, or else its keyword, or the macro that makes it.
    pub label: String,
    pub is_declared: bool,
    /// A line of script that changes it.
    pub statement: String,
}

/// The cameras, the declared values, the objects and the lights in the user's own files.
pub fn catalogue(main: Arc<Source>, finder: Arc<FileFinder>) -> Vec<CatalogueEntry> {
    let files = SceneFiles::new(main, finder);
    let mut entries = Vec::new();
    for id in files.own_files() {
        let file = files.parsed(id);
        let name = name_in_script(&files, file.source());
        let mut lister = FileLister { files: &files, file: &file, name, entries: &mut entries };
        lister.list_declarations();
        lister.list_blocks();
    }
    entries.sort_by_key(|entry| entry.group);
    entries
}

/// A file's path from the working folder, or only its name if it is not in that folder.
fn name_in_script(files: &SceneFiles, source: &Source) -> String {
    match source.path.strip_prefix(&files.finder.options.library.working_folder) {
        Ok(path) if path.is_relative() => path.display().to_string(),
        _ => name_of(&source.path).to_owned(),
    }
}

/// Adds the entries of one file.
struct FileLister<'a> {
    files: &'a SceneFiles,
    file: &'a ParsedFile,
    name: String,
    entries: &'a mut Vec<CatalogueEntry>,
}

impl FileLister<'_> {
    fn add_declared(&mut self, group: CatalogueGroup, name: &Token<'_>, statement: String) {
        let entry = self.entry(group, name, statement);
        self.entries.push(CatalogueEntry { is_declared: true, ..entry });
    }

    fn add(&mut self, group: CatalogueGroup, keyword: &Token<'_>, statement: String) {
        let entry = self.entry(group, keyword, statement);
        self.entries.push(entry);
    }

    fn entry(&self, group: CatalogueGroup, label: &Token<'_>, statement: String) -> CatalogueEntry {
        CatalogueEntry {
            group,
            file: self.name.clone(),
            line: self.file.line_number(label.span.start),
            label: label.word().to_owned(),
            is_declared: false,
            statement,
        }
    }

    /// Lists the first declaration of each name outside macros.
    fn list_declarations(&mut self) {
        let mut seen = HashSet::new();
        for declaration in self.file.declarations() {
            let name = declaration.name.word();
            if declaration.in_macro || !seen.insert(name) {
                continue;
            }

            if self.files.may_be_object(&declaration) {
                let group = match declaration.kind() {
                    DeclarationKind::Light => CatalogueGroup::Light,
                    _ => CatalogueGroup::Object,
                };
                self.add_declared(group, &declaration.name, example_move(name, group));
            } else if let Some(value) = starting_value(&declaration) {
                let statement = format!("KEYS:{name}:1={value}:end={value}");
                self.add_declared(CatalogueGroup::Value, &declaration.name, statement);
            }
        }
    }

    /// Lists the cameras, and the objects and lights that MOVE can name by their lines.
    fn list_blocks(&mut self) {
        let is_main = self.file.id() == self.files.main.id;
        let prefix = if is_main { String::new() } else { quoted_if_needed(&self.name) };

        let mut keywords = listed_keywords(self.file);
        keywords.extend(object_calls(self.files, self.file));
        keywords.sort_by_key(|keyword| keyword.span.start);

        let mut last_line = 0;
        for keyword in keywords {
            let group = match keyword.word() {
                "camera" => CatalogueGroup::Camera,
                "light_source" => CatalogueGroup::Light,
                _ => CatalogueGroup::Object,
            };
            let line = self.file.line_number(keyword.span.start);
            if group == CatalogueGroup::Camera {
                self.add(group, &keyword, "CAMERA:orbit=360 * time / 6".into());
            } else if line != last_line {
                // A line's number names only the first object on it.
                last_line = line;
                self.add(group, &keyword, example_move(&format!("{prefix}@{line}"), group));
            }
        }
    }
}

fn example_move(target: &str, group: CatalogueGroup) -> String {
    match group {
        CatalogueGroup::Light => format!("MOVE:{target}:translate=x * time"),
        _ => format!("MOVE:{target}:rotate=y * 60 * time"),
    }
}

/// The keyword of each camera, of each object that is a statement, and of each light in such an object.
fn listed_keywords(file: &ParsedFile) -> Vec<Token<'_>> {
    let mut keywords = Vec::new();
    for block in file.outermost_blocks(|keyword| keyword == "camera" || is_object(keyword)) {
        if block.end().is_none() {
            continue;
        }
        let keyword = block.keyword();
        if keyword.word() == "camera" {
            keywords.push(keyword);
        } else if is_statement(block) {
            keywords.push(keyword);
            let inner_keywords = block.descendants().map(|node| node.keyword());
            keywords.extend(inner_keywords.filter(|inner| inner.word() == "light_source"));
        }
    }
    keywords
}

/// The name in each call that puts an object into the scene, outside all blocks and macros.
fn object_calls<'a>(files: &SceneFiles, file: &'a ParsedFile) -> Vec<Token<'a>> {
    let mut calls = Vec::new();
    let mut makes_object: HashMap<&str, bool> = HashMap::new();
    let mut is_value = false;
    let mut cursor = file.cursor();
    while let Some(token) = cursor.next() {
        let word = token.word();
        let is_call = token.is_word() && cursor.is_at(b'(') && !is_reserved(word);
        if word == "macro" {
            cursor.skip_to_end_directive();
        } else if is_call
            && !is_value
            && *makes_object.entry(word).or_insert_with(|| files.makes_object(word))
        {
            calls.push(token);
        }
        cursor.skip_brackets(Bracket::Round);
        cursor.skip_brackets(Bracket::Curly);
        is_value = token.is(b'=');
    }
    calls
}

/// Whether an object is put into the scene where it stands, and not declared or passed on.
fn is_statement(block: SyntaxNode<'_>) -> bool {
    let is_value =
        matches!(block.kind(), NodeKind::Block(BlockPosition::Declared | BlockPosition::Argument));
    !is_value && block.enclosing_macro().is_none()
}

/// An expression in a declared value, with the colour keyword before it, as in `red 1`.
struct ValuePart<'a> {
    /// The keyword, which is empty if there is none.
    keyword: &'a str,
    expression: String,
}

/// A value for the example's keys, if the declaration is of a number, a vector or a colour.
fn starting_value(declaration: &Declaration<'_>) -> Option<String> {
    let parts = value_parts(declaration.value.clone())?;
    let is_by_channel = parts.iter().any(|part| matches!(part.keyword, "red" | "green" | "blue"));
    let value = match &parts[..] {
        _ if is_by_channel => vector_of_channels(&parts),
        [only] => only.expression.clone(),
        _ => return None,
    };

    // A script cannot repeat a value that the scene computes, but it can still drive the name.
    if parse_value(&value).is_ok() {
        Some(value)
    } else if value.contains('<') {
        Some("<0,0,0>".into())
    } else {
        Some("0".into())
    }
}

fn value_parts(mut cursor: Cursor<'_>) -> Option<Vec<ValuePart<'_>>> {
    let mut parts = Vec::new();
    loop {
        let mut keyword = "";
        while let Some(token) = cursor.next_if(|token| is_colour_word(token.word())) {
            keyword = token.word();
        }
        if keyword.is_empty() && !parts.is_empty() {
            return Some(parts);
        }

        let start = cursor.clone();
        cursor.skip_expression()?;
        let tokens = start.tokens_before(cursor.end);
        let expression = tokens.map(|token| String::from_utf8_lossy(token.bytes)).collect();
        parts.push(ValuePart { keyword, expression });
    }
}

/// Turns `red 1 blue 0.5` into `<1,0,0.5>`.
fn vector_of_channels(parts: &[ValuePart<'_>]) -> String {
    let mut channels = Vec::new();
    for keyword in ["red", "green", "blue", "filter", "transmit"] {
        channels.push(parts.iter().find(|part| part.keyword == keyword));
    }
    while channels.len() > 3 && channels.pop_if(|channel| channel.is_none()).is_some() {}

    let expressions: Vec<&str> =
        channels.iter().map(|channel| channel.map_or("0", |part| &part.expression)).collect();
    format!("<{}>", expressions.join(","))
}
