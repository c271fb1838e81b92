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
        **name = to_identifier(name.strip_prefix(&namespace).unwrap_or(name));
    }
    number_duplicates(names);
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

fn to_identifier(name: &str) -> String {
    let mut identifier = String::new();
    if name.chars().next().is_none_or(|first| first.is_ascii_digit()) {
        identifier.push('_');
    }
    for letter in name.chars().take(LONGEST_NAME) {
        identifier.push(if letter.is_ascii_alphanumeric() { letter } else { '_' });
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
