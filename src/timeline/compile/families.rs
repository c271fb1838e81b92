//! Gathers names such as `Bead[0]` and `Bead[1]` into families.

use std::collections::{BTreeMap, HashSet};

use super::name_table::{NameTable, defined_twice};
use crate::diagnostic::{Diagnostic, Problems};
use crate::script::{Script, TrackLine, family_of};
use crate::source::Span;
use crate::timeline::Family;

/// POV-Ray's arrays have at most five dimensions.
const MOST_INDICES: usize = 5;
/// POV-Ray takes memory for every element of an array, whether or not it is used.
const MOST_ELEMENTS: usize = 10_000_000;

/// A declared name that ends in indices.
struct Member<'a> {
    name: &'a str,
    span: Span,
    /// The name without its indices.
    family: &'a str,
    indices: Vec<usize>,
    /// Whether it is the name of an ANIMATIONPOINT as KF.jar knew them.
    is_classic: bool,
}

/// Finds the families among the declared names.
pub fn gather_families(
    script: &Script,
    names: &NameTable,
    problems: &mut Problems,
) -> BTreeMap<String, Family> {
    let mut families = BTreeMap::new();
    for member in sorted_members(script, names) {
        // An older script's `P[0]` is only text, unless a newer line makes it one of a family.
        if member.is_classic && !families.contains_key(member.family) {
            continue;
        }

        let family = families.entry(member.family.to_owned()).or_insert_with(|| Family {
            span: member.span,
            sizes: vec![0; member.indices.len()],
            members: Vec::new(),
        });
        for (size, index) in family.sizes.iter_mut().zip(&member.indices) {
            *size = (*size).max(index.saturating_add(1));
        }
        family.members.push(member.name[member.family.len()..].to_owned());
        problems.note(check_member(&member, family, names));
    }
    families
}

/// The classic names come last, when all the families that they could join are known.
fn sorted_members<'a>(script: &Script, names: &'a NameTable) -> Vec<Member<'a>> {
    let classic_names: HashSet<&str> = script
        .tracks()
        .filter(|line| matches!(line, TrackLine::Ranges(line) if line.name_is_text))
        .map(|line| line.name().value.as_str())
        .collect();

    let mut members = Vec::new();
    for (name, span) in names.declarations() {
        if let Some((family, indices)) = family_of(name) {
            let is_classic = classic_names.contains(name);
            members.push(Member { name, span, family, indices, is_classic });
        }
    }
    members.sort_by(|a, b| {
        (a.is_classic, a.family, &a.indices).cmp(&(b.is_classic, b.family, &b.indices))
    });
    members
}

/// Checks a family that `member` has just joined.
fn check_member(member: &Member<'_>, family: &Family, names: &NameTable) -> Result<(), Diagnostic> {
    let name = member.family;
    if let Some(other) = names.declaration_of(name) {
        return Err(defined_twice(&family.span.holding(name.to_owned()), other));
    }
    if member.indices.len() != family.sizes.len() {
        let message = format!("the members of `{name}` differ in their number of indices");
        return Err(Diagnostic::error(message).at(member.span).label(family.span, "another one"));
    }

    let elements = family.sizes.iter().copied().fold(1, usize::saturating_mul);
    if member.indices.len() > MOST_INDICES || elements > MOST_ELEMENTS {
        let hint =
            format!("it may have {MOST_INDICES} indices, whose ranges multiply to {MOST_ELEMENTS}");
        return Err(Diagnostic::error(format!("`{name}` is too large a family"))
            .at(member.span)
            .help(hint));
    }
    Ok(())
}
