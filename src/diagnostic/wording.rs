//! Small pieces of English that messages share.

/// The candidate that `word` is most likely a slip for. Letter case does not count, and about one
/// letter in three may be wrong.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// A comparison takes time with the square of the length.
    const LONGEST_WORD: usize = 255;

    if word.len() > LONGEST_WORD {
        return None;
    }

    let word = word.to_lowercase();
    let most_edits = (word.len() + 1) / 3;
    let mut near = Vec::new();
    for candidate in candidates {
        if candidate.len().abs_diff(word.len()) > most_edits {
            continue;
        }
        let edits = strsim::osa_distance(&word, &candidate.to_lowercase());
        if edits <= most_edits {
            near.push((edits, candidate));
        }
    }

    // A tie goes by the alphabet, so the order of the candidates does not matter.
    let (_, nearest) = near.into_iter().min()?;
    Some(nearest)
}

/// A hint that names the [`nearest`] candidate, if there is one.
pub fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    nearest(word, candidates).map(|candidate| format!("did you mean `{candidate}`?"))
}

/// A count with its noun, as in `1 frame` and `2 frames`.
pub fn plural(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// A user's text in backticks, cut to a length that fits a message.
pub fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 80;

    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((cut, _)) => format!("`{}...`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// A user's text without the control codes that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_near_spelling_is_suggested() {
        assert_eq!(nearest("hieght", ["Weight", "Height"]), Some("Height"));
        assert_eq!(nearest("bat", ["cat", "bar"]), Some("bar"));
        assert_eq!(nearest("width", ["depth"]), None);
    }

    #[test]
    fn a_users_text_is_made_fit_to_print() {
        assert_eq!(quoted(&"é".repeat(81)), format!("`{}...`", "é".repeat(80)));
        assert_eq!(printable("a\tb\u{1b}[2J"), "a\tb\u{fffd}[2J");
    }
}
