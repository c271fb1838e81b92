//! Finds the keyword that a line starts with, even if it is misspelt.

use super::spec::Line;
use super::statements::Keyword;
use super::syntax::Field;

/// A keyword with a blank in it, such as `ANIMATION POINT:`, must have its colon before this offset.
const FARTHEST_COLON: usize = 20;

/// Gives the keyword that `text` starts with or nearly starts with, and the text as a line of that
/// statement.
pub fn recognize(text: Field<'_>) -> Option<(Keyword, Line<'_>)> {
    let first_word = first_word(text.text);
    if let Some(keyword) = nearest_keyword(first_word) {
        return Some((keyword, Line::new(keyword.info(), text, first_word.len())));
    }

    let (words, _) = text.text.split_once(':')?;
    if words.len() >= FARTHEST_COLON {
        return None;
    }
    let keyword = nearest_keyword(words)?;
    Some((keyword, Line::new(keyword.info(), text, words.len())))
}

/// As [`recognize`], but only for a keyword that is written just as it should be.
pub fn recognize_exact(text: Field<'_>) -> Option<(Keyword, Line<'_>)> {
    let word = first_word(text.text);
    let keyword = *Keyword::ALL.iter().find(|keyword| keyword.name() == word)?;
    Some((keyword, Line::new(keyword.info(), text, word.len())))
}

/// As [`recognize_exact`], for one keyword.
pub fn recognize_as(keyword: Keyword, text: Field<'_>) -> Option<Line<'_>> {
    if first_word(text.text) != keyword.name() {
        return None;
    }
    Some(Line::new(keyword.info(), text, keyword.name().len()))
}

fn first_word(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphabetic() && c != '_');
    &text[..end.unwrap_or(text.len())]
}

/// The keyword that `word` is in any case, or stands for, or is a misspelling of.
pub fn nearest_keyword(word: &str) -> Option<Keyword> {
    let keywords = Keyword::ALL.iter().copied();
    if let Some(same) = keywords.clone().find(|keyword| keyword.name().eq_ignore_ascii_case(word)) {
        return Some(same);
    }

    let word = word.to_ascii_uppercase();
    let synonym = keywords.clone().find(|keyword| keyword.info().synonyms.contains(&word.as_str()));
    synonym.or_else(|| keywords.clone().find(|keyword| is_misspelling(&word, keyword.name())))
}

fn is_misspelling(word: &str, keyword: &str) -> bool {
    let most_edits = match keyword.len() {
        ..=2 => 0,
        3..=7 => 1,
        _ => 2,
    };
    // Comparing the lengths is quick, and rules out most words.
    keyword.len().abs_diff(word.len()) <= 2 && strsim::osa_distance(keyword, word) <= most_edits
}
