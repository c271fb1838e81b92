//! Turns the names in a file into distinct POV-Ray identifiers, changing as little as it can.

use std::collections::{HashMap, HashSet};

/// The most characters of a name that are kept.
const LONGEST_NAME: usize = 200;

/// Makes each name an identifier that no other has. Of two with one name, the first keeps it.
///
/// A namespace such as `mixamorig:` is dropped if the first `leading` names all have it.
pub fn tidy_names(mut names: Vec<&mut String>, leading: usize) {
    let namespace = shared_namespace(&names, leading).unwrap_or_default();
    for name in &mut names {
        **name = to_word(name.strip_prefix(&namespace).unwrap_or(name), |letter| {
            letter.is_ascii_alphanumeric()
        });
    }
    number_duplicates(names);
}

/// For each name that has letters which no identifier can hold, a name that keeps them. Scripts can
/// use it in place of the identifier. No two are the same.
pub fn aliases_of<'a>(written: impl Iterator<Item = &'a str>) -> Vec<Option<String>> {
    let mut aliases = Vec::new();
    for name in written {
        let has_other_letters =
            name.chars().any(|letter| letter.is_alphanumeric() && !letter.is_ascii());
        aliases.push(if has_other_letters {
            Some(to_word(name, char::is_alphanumeric))
        } else {
            None
        });
    }
    number_duplicates(aliases.iter_mut().flatten().collect());
    aliases
}

/// The first name's namespace, with its colon, if the first `leading` names all start with it.
fn shared_namespace(names: &[&mut String], leading: usize) -> Option<String> {
    let first = names.first()?;
    let namespace = &first[..=first.rfind(':')?];
    if names.iter().take(leading).all(|name| name.starts_with(namespace)) {
        Some(namespace.to_owned())
    } else {
        None
    }
}

/// A name with no digit first, and with `_` for each character that is not kept.
fn to_word(name: &str, is_kept: fn(char) -> bool) -> String {
    let mut identifier = String::new();
    if name.chars().next().is_none_or(|first| first.is_ascii_digit()) {
        identifier.push('_');
    }
    for letter in name.chars().take(LONGEST_NAME) {
        identifier.push(if is_kept(letter) { letter } else { '_' });
    }
    identifier
}

/// Adds `_2`, `_3` and so on to repeated names, skipping any number that would clash again.
fn number_duplicates(names: Vec<&mut String>) {
    let taken: HashSet<String> = names.iter().map(|name| (**name).clone()).collect();
    let mut last_numbers = HashMap::new();
    for name in names {
        let number = last_numbers.entry(name.clone()).or_insert(0);
        *number += 1;
        if *number > 1 {
            while taken.contains(&format!("{name}_{number}")) {
                *number += 1;
            }
            *name = format!("{name}_{number}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tidied<const N: usize>(names: [&str; N], leading: usize) -> [String; N] {
        let mut names = names.map(str::to_owned);
        tidy_names(names.iter_mut().collect(), leading);
        names
    }

    #[test]
    fn a_namespace_is_dropped_only_if_the_leading_names_share_it() {
        assert_eq!(tidied(["rig:Hips", "rig:Arm", "Mesh"], 2), ["Hips", "Arm", "Mesh"]);
        assert_eq!(tidied(["rig:Hips", "rig:Arm", "Mesh"], 3), ["rig_Hips", "rig_Arm", "Mesh"]);
    }

    #[test]
    fn names_become_distinct_identifiers() {
        assert_eq!(
            tidied(["a.b", "a b", "a_b_2", "1", ""], 5),
            ["a_b", "a_b_3", "a_b_2", "_1", "_"]
        );
    }
}
