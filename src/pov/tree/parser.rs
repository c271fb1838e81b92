//! Builds a file's tree in one pass over its tokens.

use std::num::NonZeroU32;
use std::ops::Range;

use crate::pov::cursor::Cursor;
use crate::pov::keywords::is_closed_by_end;
use crate::pov::lexer::{Lexer, Token, TokenKind};

/// The number of tokens from one restart point to the next.
const RESTART_INTERVAL: usize = 64;

/// How many of the directives around a declaration are searched for an `#ifndef` of its name.
const DEFAULT_SEARCH_DEPTH: usize = 8;

/// What a node of the tree is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// A word and the braces after it, such as `camera { ... }`. The triangles of a `mesh` have no
    /// nodes, because there may be millions of them.
    Block(BlockPosition),
    /// A `#macro`, up to its `#end`.
    Macro,
    /// A conditional or a loop, up to its `#end`.
    Control,
    /// The start of a `#declare` or `#local` of a single name, up to its `=`.
    Declaration { is_default: bool },
    /// The `#` and the keyword of any other directive.
    Directive,
}

/// Where a block stands, judged by the token before its keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockPosition {
    /// The block follows `=`, so it is the value of a declaration.
    Declared,
    /// The block follows `(` or `,`, so it is an argument or an element of an array.
    Argument,
    /// The block follows `{`, so it is the first item of another block or of an array.
    FirstItem,
    /// The block follows anything else.
    Statement,
}

/// What the tree stores for one node. Offsets have 32 bits, which no source file outgrows.
#[derive(Debug)]
pub struct NodeData {
    pub kind: NodeKind,
    pub start: u32,
    pub end: Option<NonZeroU32>,
    /// The index of the innermost macro that the node is in.
    pub enclosing_macro: Option<u32>,
}

/// An entry in the index of declarations.
#[derive(Debug)]
pub struct DeclaredName {
    pub name: Range<usize>,
    pub node: usize,
}

/// The nodes of one file, with the indices that make look-ups quick.
#[derive(Debug, Default)]
pub struct SyntaxTree {
    /// The nodes, in the order in which they start.
    pub nodes: Vec<NodeData>,
    /// The declarations, sorted by name and then by position.
    pub declared_names: Vec<DeclaredName>,
    /// Regularly spaced offsets of tokens. Lexing can start at one of these, where an arbitrary
    /// offset might be inside a string or a comment.
    pub restart_points: Vec<u32>,
}

impl SyntaxTree {
    pub fn parse(lexer: Lexer<'_>) -> Self {
        let mut parser = Parser::default();
        let mut cursor = Cursor::new(lexer);
        let mut token_count = 0;
        while let Some(token) = cursor.next() {
            if token_count % RESTART_INTERVAL == 0 {
                parser.tree.restart_points.push(token.span.start as u32);
            }
            token_count += 1;
            parser.read(token, &cursor);
        }
        parser.finish()
    }
}

/// A block whose closing brace has not been seen.
struct OpenBlock {
    node: usize,
    /// The block ends when the depth of braces falls back to this.
    outer_depth: isize,
    is_mesh: bool,
}

/// A directive whose `#end` has not been seen.
struct OpenDirective<'a> {
    node: usize,
    /// The depth of braces at the directive, which each of its branches starts from.
    depth: isize,
    /// In the first branch of an `#ifndef`, the name that it tests.
    undefined_name: Option<&'a [u8]>,
}

#[derive(Default)]
struct Parser<'a> {
    tree: SyntaxTree,
    declared_names: Vec<(Token<'a>, usize)>,
    previous: Option<Token<'a>>,
    before_previous: Option<Token<'a>>,
    /// The depth of braces. Stray closing braces make it negative.
    depth: isize,
    /// The open blocks, sorted so that the next to close is last.
    blocks: Vec<OpenBlock>,
    directives: Vec<OpenDirective<'a>>,
    current_macro: Option<u32>,
}

impl<'a> Parser<'a> {
    fn read(&mut self, token: Token<'a>, after: &Cursor<'a>) {
        match token.kind {
            TokenKind::Symbol(b'{') => self.open_brace(),
            TokenKind::Symbol(b'}') => self.close_brace(token),
            TokenKind::Word => {
                if let Some(hash) = self.previous
                    && hash.is(b'#')
                {
                    self.directive(hash.span.start, token, after.clone());
                }
            }
            _ => {}
        }
        self.before_previous = self.previous.replace(token);
    }

    fn finish(mut self) -> SyntaxTree {
        self.declared_names.sort_by_key(|(name, _)| name.bytes);
        for (name, node) in self.declared_names {
            let name = name.span.start..name.span.end;
            self.tree.declared_names.push(DeclaredName { name, node });
        }
        self.tree.nodes.shrink_to_fit();
        self.tree
    }

    fn start_node(&mut self, kind: NodeKind, start: usize) -> usize {
        let enclosing_macro = self.current_macro;
        self.tree.nodes.push(NodeData { kind, start: start as u32, end: None, enclosing_macro });
        self.tree.nodes.len() - 1
    }

    fn end_node(&mut self, node: usize, end: usize) {
        self.tree.nodes[node].end = NonZeroU32::new(end as u32);
    }

    fn open_brace(&mut self) {
        let outer_depth = self.depth;
        self.depth += 1;

        let Some(keyword) = self.previous.filter(Token::is_word) else { return };
        let is_in_mesh = self.blocks.last().is_some_and(|block| block.is_mesh);
        if is_in_mesh && matches!(keyword.bytes, b"triangle" | b"smooth_triangle") {
            return;
        }

        let position = match self.before_previous.map(|token| token.kind) {
            Some(TokenKind::Symbol(b'=')) => BlockPosition::Declared,
            Some(TokenKind::Symbol(b'(' | b',')) => BlockPosition::Argument,
            Some(TokenKind::Symbol(b'{')) => BlockPosition::FirstItem,
            _ => BlockPosition::Statement,
        };
        let node = self.start_node(NodeKind::Block(position), keyword.span.start);
        self.blocks.push(OpenBlock { node, outer_depth, is_mesh: keyword.bytes == b"mesh" });
    }

    fn close_brace(&mut self, brace: Token<'a>) {
        self.depth -= 1;
        while let Some(block) = self.blocks.pop_if(|block| block.outer_depth >= self.depth) {
            self.end_node(block.node, brace.span.end);
        }
    }

    /// Reads a directive whose `#` is at `start`.
    fn directive(&mut self, start: usize, keyword: Token<'a>, after: Cursor<'a>) {
        match keyword.word() {
            "end" => return self.close_directive(keyword),
            word if is_closed_by_end(word) => return self.open_directive(start, word, after),
            "declare" | "local" if self.declaration(start, after.clone()).is_some() => return,
            "else" | "elseif" => {
                self.leave_first_branch();
                self.restore_depth();
            }
            "case" | "range" => self.leave_first_branch(),
            _ => {}
        }
        let node = self.start_node(NodeKind::Directive, start);
        self.end_node(node, keyword.span.end);
    }

    fn open_directive(&mut self, start: usize, keyword: &str, mut after: Cursor<'a>) {
        let kind = if keyword == "macro" { NodeKind::Macro } else { NodeKind::Control };
        let node = self.start_node(kind, start);
        if kind == NodeKind::Macro {
            self.current_macro = Some(node as u32);
        }

        let undefined_name = match keyword {
            "ifndef" => after.nth(1).map(|name| name.bytes),
            _ => None,
        };
        self.directives.push(OpenDirective { node, depth: self.depth, undefined_name });
    }

    fn close_directive(&mut self, end: Token<'a>) {
        let Some(directive) = self.directives.pop() else { return };
        self.end_node(directive.node, end.span.end);
        self.current_macro = self.tree.nodes[directive.node].enclosing_macro;
    }

    fn leave_first_branch(&mut self) {
        if let Some(directive) = self.directives.last_mut() {
            directive.undefined_name = None;
        }
    }

    /// Each branch of an `#if` may open or close the same braces. So for the blocks around the
    /// `#if`, only the last branch counts. A block that an earlier branch opened counts every brace.
    fn restore_depth(&mut self) {
        let Some(directive) = self.directives.last() else { return };
        let change = directive.depth - self.depth;
        if change == 0 {
            return;
        }

        self.depth = directive.depth;
        for block in &mut self.blocks {
            if block.node > directive.node {
                block.outer_depth += change;
            }
        }
        self.blocks.sort_by_key(|block| block.outer_depth);
    }

    /// Adds a declaration's node, unless it declares something other than a single name.
    fn declaration(&mut self, start: usize, mut after: Cursor<'a>) -> Option<()> {
        let name = after.take_declared_name().filter(Token::is_word)?;
        let equals = after.next_if(|token| token.is(b'='))?;

        let mut nearest = self.directives.iter().rev().take(DEFAULT_SEARCH_DEPTH);
        let is_default = nearest.any(|directive| directive.undefined_name == Some(name.bytes));

        let node = self.start_node(NodeKind::Declaration { is_default }, start);
        self.end_node(node, equals.span.end);
        self.declared_names.push((name, node));
        Some(())
    }
}
