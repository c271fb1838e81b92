//! The words that POV-Ray 3.7 keeps for itself.

use std::collections::HashSet;
use std::sync::LazyLock;

static RESERVED: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("reserved.txt").split_whitespace().collect());

pub fn is_reserved(word: &str) -> bool {
    RESERVED.contains(word)
}

/// Scenes for 3.7 may use these as names.
pub fn is_reserved_in_3_8(word: &str) -> bool {
    const WORDS: &str = "blend_gamma blend_mode breakpoint bt2020 bt709 dictionary grey \
        grey_threshold hf_grey_16 lemon mixed obj optional polarity potential \
        prefix suffix tau unofficial user_defined";
    WORDS.split(' ').any(|reserved| reserved == word)
}
