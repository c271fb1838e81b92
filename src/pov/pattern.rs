//! Text of which only parts are known, such as the name `step12.inc` when 12 is computed.

/// Stands for any number. A stencil has these where a template has placeholders.
pub const ANY_NUMBER: u8 = 1;
/// Stands for any text.
pub const ANY_TEXT: u8 = 2;

pub fn is_wildcard(byte: u8) -> bool {
    byte == ANY_NUMBER || byte == ANY_TEXT
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern(String);

impl Pattern {
    pub fn new(text: &str) -> Self {
        let mut characters: Vec<char> = text.chars().collect();
        characters.dedup_by(|a, b| a == b && u8::try_from(*a).is_ok_and(is_wildcard));
        Self(characters.into_iter().collect())
    }

    pub fn any_number() -> Self {
        Self(char::from(ANY_NUMBER).into())
    }

    pub fn any_text() -> Self {
        Self(char::from(ANY_TEXT).into())
    }

    /// With its wildcards in it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The text, if all of it is known.
    pub fn exact(&self) -> Option<&str> {
        (!self.0.bytes().any(is_wildcard)).then_some(&self.0)
    }

    /// Whether more than numbers is unknown.
    pub fn is_vague(&self) -> bool {
        self.0.as_bytes().contains(&ANY_TEXT)
    }

    pub fn followed_by(&self, more: &str) -> Self {
        Self::new(&format!("{}{more}", self.0))
    }

    pub fn matches(&self, text: &str) -> bool {
        let text = text.as_bytes();
        // Whether the pattern so far can account for the text up to each offset.
        let mut reaches = vec![false; text.len() + 1];
        reaches[0] = true;
        for wanted in self.0.bytes() {
            if is_wildcard(wanted) {
                for (at, byte) in text.iter().enumerate() {
                    reaches[at + 1] |=
                        reaches[at] && (wanted == ANY_TEXT || b"0123456789.,- ".contains(byte));
                }
                continue;
            }
            for (at, &byte) in text.iter().enumerate().rev() {
                reaches[at + 1] = reaches[at] && byte == wanted;
            }
            reaches[0] = false;
            if !reaches.contains(&true) {
                return false;
            }
        }
        reaches[text.len()]
    }

    /// False only if no text matches both.
    pub fn may_overlap(&self, other: &Self) -> bool {
        match (self.exact(), other.exact()) {
            (Some(text), _) => other.matches(text),
            (_, Some(text)) => self.matches(text),
            _ => {
                let pairs = || self.0.bytes().zip(other.0.bytes());
                let mut start = pairs().take_while(|&(a, b)| !is_wildcard(a) && !is_wildcard(b));
                start.all(|(a, b)| a == b)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_matches_only_digits_and_any_text_matches_all() {
        let step = Pattern::new("step\x01\x01.inc");
        assert!(step.matches("step12.inc") && step.matches("step-1.5.inc"));
        assert!(!step.matches("steps.inc") && !step.matches("step1.inc.bak"));
        let any = Pattern::new("a\x02b");
        assert!(any.matches("ab") && any.matches("ab/cb") && !any.matches("abc"));
        assert!(step.may_overlap(&Pattern::new("st\x02")) && !step.may_overlap(&any));
    }
}
