//! A scene file's text together with its tree, and the questions that the two can answer.

use std::sync::{Arc, OnceLock};

use super::parser::{NodeData, NodeKind, SyntaxTree};
use crate::diagnostic::line_starts;
use crate::pov::cursor::Cursor;
use crate::pov::declarations::Declaration;
use crate::pov::lexer::{Lexer, Token};
use crate::pov::outline::Outline;
use crate::source::{FileId, Source, Span};

/// A scene file. Its tree, its outline and its lines are each worked out when they are first
/// needed, so a file about which nothing is asked costs nothing.
#[derive(Debug)]
pub struct ParsedFile {
    source: Arc<Source>,
    /// The text to read in place of the source's own.
    masked_text: Option<Vec<u8>>,
    tree: OnceLock<SyntaxTree>,
    outline: OnceLock<Arc<Outline>>,
    line_starts: OnceLock<Vec<usize>>,
}

impl ParsedFile {
    /// The file as the user wrote it.
    pub fn new(source: Arc<Source>) -> Self {
        Self {
            source,
            masked_text: None,
            tree: OnceLock::new(),
            outline: OnceLock::new(),
            line_starts: OnceLock::new(),
        }
    }

    /// The file with some of its bytes overwritten by wildcards or blanks. The masked text has the
    /// source's length, so every offset means the same in both.
    pub fn masked(source: Arc<Source>, masked_text: Vec<u8>) -> Self {
        Self { masked_text: Some(masked_text), ..Self::new(source) }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn id(&self) -> FileId {
        self.source.id
    }

    fn bytes(&self) -> &[u8] {
        self.masked_text.as_deref().unwrap_or(self.source.bytes())
    }

    fn lexer(&self) -> Lexer<'_> {
        match &self.masked_text {
            Some(text) => Lexer::of_masked(self.id(), text),
            None => Lexer::new(&self.source),
        }
    }

    fn tree(&self) -> &SyntaxTree {
        self.tree.get_or_init(|| SyntaxTree::parse(self.lexer()))
    }

    pub fn outline(&self) -> Arc<Outline> {
        Arc::clone(self.outline.get_or_init(|| Arc::new(Outline::of(&self.lexer()))))
    }

    /// A cursor at the start of the file. It does not need the tree.
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(self.lexer())
    }

    /// A cursor at the first token that starts at or after `offset`, which may be any offset.
    pub fn cursor_from(&self, offset: usize) -> Cursor<'_> {
        let restart_points = &self.tree().restart_points;
        let earlier = restart_points.partition_point(|&point| point as usize <= offset);
        let mut cursor = match restart_points[..earlier].last() {
            Some(&point) => Cursor::new(self.lexer().at(point as usize)),
            None => self.cursor(),
        };
        while cursor.next_if(|token| token.span.start < offset).is_some() {}
        cursor
    }

    /// The last token that starts before `offset`.
    pub fn token_before(&self, offset: usize) -> Option<Token<'_>> {
        let restart_points = &self.tree().restart_points;
        let earlier = restart_points.partition_point(|&point| (point as usize) < offset);
        let start = *restart_points[..earlier].last()?;
        Cursor::new(self.lexer().at(start as usize)).tokens_before(offset).last()
    }

    /// The place of each token of code that is this word.
    pub fn mentions_of(&self, word: &str) -> Vec<Span> {
        let mut places = Vec::new();
        for offset in memchr::memmem::find_iter(self.bytes(), word) {
            if let Some(token) = self.cursor_from(offset).next()
                && token.span.start == offset
                && token.word() == word
            {
                places.push(token.span);
            }
        }
        places
    }

    /// The nodes that start before `offset` and end after it, the outermost first.
    pub fn nodes_around(&self, offset: usize) -> Vec<SyntaxNode<'_>> {
        let earlier = self.nodes().take_while(|node| node.start() < offset);
        earlier.filter(|node| node.end().is_none_or(|end| offset < end)).collect()
    }

    /// Every node, in the order in which they start.
    pub fn nodes(&self) -> impl Iterator<Item = SyntaxNode<'_>> {
        (0..self.tree().nodes.len()).map(|index| SyntaxNode { file: self, index })
    }

    /// Every block, at any depth.
    pub fn blocks(&self) -> impl Iterator<Item = SyntaxNode<'_>> {
        self.nodes().filter(SyntaxNode::is_block)
    }

    /// The blocks whose keywords pass a test, except those that are inside another such block.
    pub fn outermost_blocks(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<SyntaxNode<'_>> {
        let mut found = Vec::new();
        let mut covered_until = 0;
        for block in self.blocks() {
            if block.start() >= covered_until && is_wanted(block.keyword().word()) {
                covered_until = block.end().unwrap_or(covered_until);
                found.push(block);
            }
        }
        found
    }

    /// Every macro, including those that other macros define.
    pub fn macros(&self) -> impl Iterator<Item = SyntaxNode<'_>> {
        self.nodes().filter(|node| node.kind() == NodeKind::Macro)
    }

    /// Every declaration of a single name, in order.
    pub fn declarations(&self) -> impl Iterator<Item = Declaration<'_>> {
        self.nodes().filter_map(|node| node.declaration())
    }

    /// The declarations of one name, in order. They are found without visiting the others.
    pub fn declarations_of(&self, name: &str) -> Vec<Declaration<'_>> {
        let index = &self.tree().declared_names;
        let bytes = self.bytes();
        let start = index.partition_point(|entry| &bytes[entry.name.clone()] < name.as_bytes());
        let end = index.partition_point(|entry| &bytes[entry.name.clone()] <= name.as_bytes());

        let nodes =
            index[start..end].iter().map(|entry| SyntaxNode { file: self, index: entry.node });
        nodes.filter_map(|node| node.declaration()).collect()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| line_starts(self.source.bytes()).collect())
    }

    /// The number, counted from 1, of the line that holds `offset`.
    pub fn line_number(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The text of a line, counted from 1, without the blanks around it.
    pub fn line_span(&self, number: usize) -> Option<Span> {
        let line_start = *self.line_starts().get(number.checked_sub(1)?)?;
        let rest = &self.source.bytes()[line_start..];
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];

        let start = line_start + line.len() - line.trim_ascii_start().len();
        Some(self.source.span(start, start + line.trim_ascii().len()))
    }
}

/// A block, a directive or a macro in a [`ParsedFile`].
#[derive(Clone, Copy)]
pub struct SyntaxNode<'a> {
    file: &'a ParsedFile,
    index: usize,
}

impl<'a> SyntaxNode<'a> {
    fn data(&self) -> &'a NodeData {
        &self.file.tree().nodes[self.index]
    }

    pub fn kind(&self) -> NodeKind {
        self.data().kind
    }

    pub fn is_block(&self) -> bool {
        matches!(self.kind(), NodeKind::Block(_))
    }

    /// The offset of a block's keyword, or of a directive's `#`.
    pub fn start(&self) -> usize {
        self.data().start as usize
    }

    /// The offset after the node's last token, unless the node is never closed.
    pub fn end(&self) -> Option<usize> {
        self.data().end.map(|end| end.get() as usize)
    }

    /// A cursor at the node's keyword, which for a directive is after the `#`.
    fn at_keyword(&self) -> Cursor<'a> {
        let mut cursor = Cursor::new(self.file.lexer().at(self.start()));
        if !self.is_block() {
            cursor.next();
        }
        cursor
    }

    /// The word that starts the node, such as `camera` or `macro`.
    pub fn keyword(&self) -> Token<'a> {
        self.at_keyword().next().expect("the parser found a keyword here")
    }

    /// A cursor after a block's opening brace, or after a directive's keyword.
    pub fn contents(&self) -> Cursor<'a> {
        let mut cursor = self.at_keyword();
        cursor.next();
        if self.is_block() {
            cursor.next();
        }
        cursor
    }

    /// The tokens from [`Self::contents`] to the end of the node, or of the file if it is not closed.
    pub fn tokens(&self) -> impl Iterator<Item = Token<'a>> + use<'a> {
        self.contents().tokens_before(self.end().unwrap_or(usize::MAX))
    }

    /// The name that a macro's node defines.
    pub fn macro_name(&self) -> &'a str {
        self.contents().next().map_or("", |name| name.word())
    }

    /// The innermost macro that the node is in.
    pub fn enclosing_macro(&self) -> Option<Self> {
        let index = self.data().enclosing_macro? as usize;
        Some(Self { index, ..*self })
    }

    /// The node that starts last before this one. For a block's first item, that is the block.
    pub fn preceding(&self) -> Option<Self> {
        Some(Self { index: self.index.checked_sub(1)?, ..*self })
    }

    /// The nodes inside this one, at any depth.
    pub fn descendants(&self) -> impl Iterator<Item = Self> + use<'a> {
        let file = self.file;
        let end = self.end().unwrap_or(0);
        (self.index + 1..file.tree().nodes.len())
            .map(move |index| Self { file, index })
            .take_while(move |node| node.start() < end)
    }

    /// The name and the value, if the node is a declaration.
    pub fn declaration(&self) -> Option<Declaration<'a>> {
        let NodeKind::Declaration { is_default } = self.kind() else { return None };
        let mut value = self.contents();
        let name = value.take_declared_name()?;
        value.eat(b"=");
        let in_macro = self.enclosing_macro().is_some();
        Some(Declaration { start: self.start(), name, value, in_macro, is_default })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pov::cursor::Bracket;
    use crate::pov::tree::parser::BlockPosition;
    use crate::source::Sources;

    fn parse(scene: &str) -> ParsedFile {
        ParsedFile::new(Sources::default().add_bytes("scene.pov".as_ref(), scene.into()))
    }

    /// The text of each node, or only its keyword if it is never closed.
    fn texts<'a>(scene: &'a str, nodes: impl IntoIterator<Item = SyntaxNode<'a>>) -> Vec<&'a str> {
        let mut texts = Vec::new();
        for node in nodes {
            texts.push(&scene[node.start()..node.end().unwrap_or(node.keyword().span.end)]);
        }
        texts
    }

    #[test]
    fn nodes_come_in_the_order_in_which_they_start() {
        let scene = r#"#include "a" #macro M() #local A = box { pigment { } } #end // cone { }"#;
        let expected = [
            "#include",
            "#macro M() #local A = box { pigment { } } #end",
            "#local A =",
            "box { pigment { } }",
            "pigment { }",
        ];
        assert_eq!(texts(scene, parse(scene).nodes()), expected);
    }

    #[test]
    fn a_block_knows_where_it_stands() {
        let file = parse("#declare A = box {} M(box {}, box {}) union { box {} }");
        let kinds: Vec<NodeKind> = file.blocks().map(|block| block.kind()).collect();
        let expected = [
            BlockPosition::Declared,
            BlockPosition::Argument,
            BlockPosition::Argument,
            BlockPosition::Statement,
            BlockPosition::FirstItem,
        ];
        assert_eq!(kinds, expected.map(NodeKind::Block));
    }

    #[test]
    fn a_node_knows_its_innermost_macro() {
        let file = parse("#macro A() #macro B() box {} #end #if (1) cone {} #end #end disc {}");
        let macros = file.blocks().map(|block| Some(block.enclosing_macro()?.macro_name()));
        assert_eq!(macros.collect::<Vec<_>>(), [Some("B"), Some("A"), None]);
    }

    #[test]
    fn an_unclosed_block_hides_nothing() {
        let scene = "} #end union { merge { box { } } cone { }";
        let file = parse(scene);
        let expected = ["union", "merge { box { } }", "cone { }"];
        assert_eq!(texts(scene, file.outermost_blocks(|_| true)), expected);
        assert_eq!(file.blocks().next().unwrap().descendants().count(), 0);
    }

    #[test]
    fn only_the_last_branch_of_an_if_opens_braces_for_the_block_around_it() {
        let scene = "object { #if (A) union { #else merge { #end } }";
        assert_eq!(parse(scene).blocks().next().unwrap().end(), Some(scene.len()));
    }

    #[test]
    fn blocks_end_where_a_cursor_says_in_any_jumble() {
        let pieces = ["box { ", "{ ", "} ", "} ", "#if (A) ", "#else ", "#end ", "#macro M() "];
        let mut random = fastrand::Rng::with_seed(21);
        for _ in 0..2000 {
            let scene: String = (0..24).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let file = parse(&scene);
            for block in file.blocks() {
                let mut cursor = file.cursor_from(block.keyword().span.end);
                let end = cursor.skip_brackets(Bracket::Curly).map(|()| cursor.end);
                assert_eq!(block.end(), end, "at {} of {scene}", block.start());
            }
        }
    }

    #[test]
    fn the_triangles_of_a_mesh_take_no_room() {
        let scene = format!("mesh {{ {} }} triangle {{ }}", "triangle { x, y, z } ".repeat(1000));
        assert_eq!(parse(&scene).nodes().count(), 2);
    }

    #[test]
    fn declarations_are_found_by_name() {
        let file = parse(
            "#ifndef (B) #declare B = 1; #else #declare B = 2; #end
            #declare A = 3; #declare BB = 4; #declare B[0] = 5; #macro M() #local B = 6; #end",
        );
        let mut found = Vec::new();
        for declaration in file.declarations_of("B") {
            let value = declaration.value.peek().unwrap().bytes;
            found.push((value[0], declaration.is_default, declaration.in_macro));
        }
        assert_eq!(found, [(b'1', true, false), (b'2', false, false), (b'6', false, true)]);
    }

    #[test]
    fn a_cursor_can_start_inside_a_comment() {
        let scene = format!("{} /* box\ncone */ disc", "x ".repeat(1000));
        let file = parse(&scene);
        let second_line = file.line_span(2).unwrap();
        assert_eq!(second_line.of(scene.as_bytes()), b"cone */ disc");
        assert_eq!(file.cursor_from(second_line.start).next().unwrap().word(), "disc");
    }

    #[test]
    fn a_word_is_found_in_code_with_the_token_before_it_and_the_nodes_around_it() {
        let text = "// Ball\n#if (A) union { Balls text { \"Ball\" } object { Ball } } #end";
        let file = ParsedFile::new(Sources::default().add_bytes("a.pov".as_ref(), text.into()));
        let [mention] = file.mentions_of("Ball")[..] else { panic!("there is one mention") };
        assert_eq!(mention.start, text.rfind("Ball").unwrap());
        assert!(file.token_before(mention.start).unwrap().is(b'{'));
        assert!(file.token_before(0).is_none());
        let around = file.nodes_around(mention.start);
        let keywords: Vec<&str> = around.iter().map(|node| node.keyword().word()).collect();
        assert_eq!(keywords, ["if", "union", "object"]);
    }
}
