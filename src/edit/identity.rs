//! Names for keys and shots that outlast other edits, and a restart of kf.
//!
//! A key is named by its own text, such as `21=1`, and never by its place among its neighbours. So a
//! name from an older version of a script means the same key, or else no key at all.

use std::collections::HashMap;

/// Makes each of `texts` unique. Texts that occur several times are numbered, and the number says
/// how many there are, so that one more or one fewer changes all of their names.
pub fn unique_ids(texts: &[String]) -> Vec<String> {
    let mut totals: HashMap<&str, usize> = HashMap::new();
    for text in texts {
        *totals.entry(text).or_default() += 1;
    }

    let mut counts: HashMap<&str, usize> = HashMap::new();
    let mut ids = Vec::new();
    for text in texts {
        let total = totals[text.as_str()];
        let count = counts.entry(text).or_default();
        *count += 1;
        ids.push(if total == 1 { text.clone() } else { format!("{text} ({count} of {total})") });
    }
    ids
}
