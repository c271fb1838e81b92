//! The tree of a scene file's blocks, directives and macros.
//!
//! The tree is a flat list of nodes in the order in which they start, and a node's descendants are
//! the nodes that start before it ends. Nodes hold only offsets, and the text between them is
//! lexed again when something asks for it. That keeps the tree small, and lets it describe text in
//! which braces and directives do not nest. A node that is never closed has no end and no
//! descendants.

mod parsed_file;
mod parser;

pub use parsed_file::{ParsedFile, SyntaxNode};
pub use parser::{BlockPosition, NodeKind};
