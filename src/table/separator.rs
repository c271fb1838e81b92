//! What stands between a table's cells.

/// An ASCII character that separates cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Separator(pub(super) u8);

impl Separator {
    pub const TAB: Self = Self(b'\t');
    pub const SEMICOLON: Self = Self(b';');
    pub const BAR: Self = Self(b'|');
    pub const COMMA: Self = Self(b',');
    /// Any run of blanks and tabs, which counts as one separator.
    pub const BLANKS: Self = Self(b' ');

    /// The separators that a table may have without saying so. The later ones are likelier to be
    /// inside a cell as well, so the earlier of two that fit equally is preferred.
    pub const USUAL: [Self; 5] = [Self::TAB, Self::SEMICOLON, Self::BAR, Self::COMMA, Self::BLANKS];

    /// The separator that a first line such as Excel's `sep=;` states.
    pub(super) fn stated_in(text: &str) -> Option<Self> {
        let stated = text.strip_prefix("sep=")?.bytes().next();
        stated.filter(u8::is_ascii).map(Self)
    }
}
