//! Follows the directives that `#end` closes.

#[derive(Debug, Default)]
pub struct Nesting {
    /// The offset at which each open branch or macro starts, outermost first.
    open: Vec<usize>,
    /// How many of those were open when the outermost macro began.
    outside_macro: Option<usize>,
}

impl Nesting {
    pub fn in_macro(&self) -> bool {
        self.outside_macro.is_some()
    }

    /// Code runs only after the code before it whose branches are the first of its own.
    pub fn branches(&self) -> &[usize] {
        &self.open
    }

    pub fn step(&mut self, directive: &str, offset: usize) {
        match directive {
            "macro" => {
                self.outside_macro.get_or_insert(self.open.len());
                self.open.push(offset);
            }
            "if" | "ifdef" | "ifndef" | "while" | "for" | "switch" => self.open.push(offset),
            "else" | "elseif" | "case" | "range" => {
                self.open.last_mut().into_iter().for_each(|start| *start = offset);
            }
            "end" => {
                self.open.pop();
                self.outside_macro.take_if(|outside| *outside >= self.open.len());
            }
            _ => {}
        }
    }
}
