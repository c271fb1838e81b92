//! Splits the text of an OBJ or an MTL file into statements.

use std::borrow::Cow;

use crate::diagnostic::lines;

/// A line that is not blank, joined to any that continue it.
pub struct Statement<'a> {
    /// The number of its first line.
    pub line: usize,
    text: Cow<'a, str>,
}

impl Statement<'_> {
    pub fn keyword(&self) -> &str {
        self.text.split_whitespace().next().unwrap_or_default()
    }

    /// All that follows the keyword. A name may have blanks in it, and `#` too.
    pub fn rest(&self) -> &str {
        self.text[self.keyword().len()..].trim()
    }

    /// The words between the keyword and any comment.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.rest().split('#').next().unwrap_or_default().split_whitespace()
    }
}

/// The statements of a text, without its comments.
pub fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let numbered = lines(text).map(str::trim).zip(1..);
    let mut filled = numbered.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    std::iter::from_fn(move || {
        let (first, line) = filled.next()?;
        let mut text = Cow::Borrowed(first);
        while text.ends_with('\\')
            && let Some((next, _)) = filled.next()
        {
            let joined = text.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(next);
        }
        Some(Statement { line, text: trim_start(text) })
    })
}

/// A line of only a backslash leaves a blank before the keyword.
fn trim_start(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.starts_with(' ') { Cow::Owned(text.trim_start().to_owned()) } else { text }
}
