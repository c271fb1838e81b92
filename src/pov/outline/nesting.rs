//! Tracks which conditionals, loops and macros are open during a pass over a file's tokens.

use crate::pov::keywords::is_closed_by_end;

/// The directives that are waiting for their `#end`. It serves the passes that must see every word
/// anyway, and so have no use for a file's tree.
#[derive(Debug, Default)]
pub struct Nesting {
    /// The offset at which each open branch or macro starts, outermost first.
    branches: Vec<usize>,
    /// How many branches were open when the outermost open macro began.
    depth_outside_macro: Option<usize>,
}

impl Nesting {
    pub fn in_macro(&self) -> bool {
        self.depth_outside_macro.is_some()
    }

    /// The offset at which each open branch or macro starts, outermost first. Earlier code is sure
    /// to have run only if its branches are a prefix of these.
    pub fn branches(&self) -> &[usize] {
        &self.branches
    }

    /// Takes account of a directive, named without its `#`, that stands at `offset`.
    pub fn step(&mut self, directive: &str, offset: usize) {
        match directive {
            "macro" => {
                self.depth_outside_macro.get_or_insert(self.branches.len());
                self.branches.push(offset);
            }
            "else" | "elseif" | "case" | "range" => {
                if let Some(branch) = self.branches.last_mut() {
                    *branch = offset;
                }
            }
            "end" => {
                self.branches.pop();
                self.depth_outside_macro.take_if(|depth| *depth >= self.branches.len());
            }
            _ if is_closed_by_end(directive) => self.branches.push(offset),
            _ => {}
        }
    }
}
