//! The words that POV-Ray 3.7 keeps for itself.

use std::collections::HashSet;
use std::sync::LazyLock;

static RESERVED: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("reserved.txt").split_whitespace().collect());

pub fn is_reserved(word: &str) -> bool {
    RESERVED.contains(word)
}
