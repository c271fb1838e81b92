//! Text of which only parts are known, such as the name `step12.inc` when 12 is computed.

/// The wildcard for any number. A masked source has these where a template has placeholders.
pub const ANY_NUMBER: u8 = 1;
/// The wildcard for any text.
pub const ANY_TEXT: u8 = 2;

/// The bytes that `str` and `vstr` can make.
const NUMBER_BYTES: &[u8] = b"0123456789.,- ";

pub fn is_wildcard(byte: u8) -> bool {
    byte == ANY_NUMBER || byte == ANY_TEXT
}

/// Text with wildcards in it. The same wildcard never comes twice in a row.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern(String);

impl Pattern {
    pub fn new(text: &str) -> Self {
        let mut pattern = String::with_capacity(text.len());
        for character in text.chars() {
            let repeats_wildcard =
                u8::try_from(character).is_ok_and(is_wildcard) && pattern.ends_with(character);
            if !repeats_wildcard {
                pattern.push(character);
            }
        }
        Self(pattern)
    }

    pub fn any_number() -> Self {
        Self(char::from(ANY_NUMBER).into())
    }

    pub fn any_text() -> Self {
        Self(char::from(ANY_TEXT).into())
    }

    /// The text with its wildcards in it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text, if all of it is known.
    pub fn exact(&self) -> Option<&str> {
        if self.0.bytes().any(is_wildcard) { None } else { Some(&self.0) }
    }

    /// The text before the first wildcard.
    pub fn known_start(&self) -> &str {
        let end = self.0.bytes().position(is_wildcard).unwrap_or(self.0.len());
        &self.0[..end]
    }

    /// Whether more than numbers is unknown.
    pub fn is_vague(&self) -> bool {
        self.0.as_bytes().contains(&ANY_TEXT)
    }

    pub fn followed_by(&self, more: &str) -> Self {
        Self::new(&format!("{}{more}", self.0))
    }

    /// Whether the pattern fits all of `text`. A wildcard may stand for nothing.
    pub fn matches(&self, text: &str) -> bool {
        let text = text.as_bytes();
        // `fits[n]` says whether the pattern so far fits the first `n` bytes of the text.
        let mut fits = vec![false; text.len() + 1];
        fits[0] = true;

        for wanted in self.0.bytes() {
            if is_wildcard(wanted) {
                for (index, byte) in text.iter().enumerate() {
                    if fits[index] && (wanted == ANY_TEXT || NUMBER_BYTES.contains(byte)) {
                        fits[index + 1] = true;
                    }
                }
            } else {
                for (index, &byte) in text.iter().enumerate().rev() {
                    fits[index + 1] = fits[index] && byte == wanted;
                }
                fits[0] = false;
                if !fits.contains(&true) {
                    return false;
                }
            }
        }
        fits[text.len()]
    }

    /// Whether some text may match both patterns. Where both have wildcards, only their starts are
    /// compared, so the answer may be a needless yes but never a wrong no.
    pub fn may_overlap(&self, other: &Self) -> bool {
        if let Some(text) = self.exact() {
            return other.matches(text);
        }
        if let Some(text) = other.exact() {
            return self.matches(text);
        }
        let start = self.known_start();
        let other_start = other.known_start();
        start.starts_with(other_start) || other_start.starts_with(start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A pattern that is written with `#` for any number and `*` for any text.
    fn pattern(written: &str) -> Pattern {
        Pattern::new(&written.replace('#', "\x01").replace('*', "\x02"))
    }

    #[test]
    fn a_number_matches_only_what_str_can_make() {
        let step = pattern("step#.inc");
        assert!(step.matches("step12.inc"));
        assert!(step.matches("step-1.5.inc"));
        assert!(!step.matches("steps.inc"));
        assert!(!step.matches("step1.inc.bak"));
    }

    #[test]
    fn any_text_may_be_empty_or_hold_folders() {
        assert!(pattern("a*b").matches("ab"));
        assert!(pattern("a*b").matches("ab/cb"));
        assert!(!pattern("a*b").matches("abc"));
    }

    #[test]
    fn only_repeated_wildcards_are_merged() {
        assert_eq!(pattern("aa##**#").as_str(), "aa\x01\x02\x01");
        assert_eq!(pattern("a*").followed_by("\x02b").as_str(), "a\x02b");
    }

    #[test]
    fn patterns_overlap_unless_their_known_text_differs() {
        assert!(pattern("step#.inc").may_overlap(&pattern("st*")));
        assert!(pattern("step3.inc").may_overlap(&pattern("step#.inc")));
        assert!(!pattern("step#.inc").may_overlap(&pattern("a*b")));
        assert!(!pattern("step#.inc").may_overlap(&pattern("step3.dat")));
    }
}
