//! The strings that an expression may come to.
//!
//! POV-Ray's macros see their callers' variables, so this goes by names alone: a variable may hold
//! anything that is ever given to any variable of its name.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::walk::ReachableCode;
use crate::pov::StringExpression::{
    self, Call, Concat, Lower, Substring, Text, Unknown, Upper, Variable,
};
use crate::pov::{Macro, Pattern, is_reserved};

/// A `concat` with more possible results than this has its further parts taken as unknown.
const MOST_COMBINATIONS: usize = 1000;
const DEEPEST: usize = 32;

pub struct Values<'a> {
    given: HashMap<&'a str, Vec<StringExpression>>,
    /// The strings that are written in each macro, and its parameters.
    in_macros: HashMap<&'a str, Vec<StringExpression>>,
    known: HashMap<String, BTreeSet<Pattern>>,
    depth: usize,
}

impl<'a> Values<'a> {
    /// `outside` are the names that povray's options declare.
    pub fn new(walk: &'a ReachableCode, outside: impl Iterator<Item = &'a str>) -> Self {
        let mut given: HashMap<&str, Vec<StringExpression>> =
            outside.map(|name| (name, vec![Unknown])).collect();
        for (name, value) in walk.blocks().flat_map(|block| &block.flow.assignments) {
            given.entry(name).or_default().push(value.clone());
        }
        let mut macros: HashMap<&str, Vec<&Macro>> = HashMap::new();
        let mut in_macros: HashMap<&str, Vec<StringExpression>> = HashMap::new();
        for defined in walk
            .files
            .iter()
            .flat_map(|file| &file.macros)
            .filter(|defined| walk.words.contains(&defined.name))
        {
            macros.entry(&defined.name).or_default().push(defined);
            let strings = defined.body.strings.iter().map(|text| Text(Pattern::new(text)));
            let names = defined
                .body
                .words
                .iter()
                .filter(|word| !is_reserved(word))
                .map(|word| Variable(word.clone()));
            in_macros.entry(&defined.name).or_default().extend(strings.chain(names));
        }
        for (name, arguments) in walk.blocks().flat_map(|block| &block.flow.calls) {
            for defined in macros.get(name.as_str()).into_iter().flatten() {
                // Commas are optional, so a count that is off leaves the arguments in doubt.
                let is_regular = arguments.len() == defined.parameters.len();
                for (index, parameter) in defined.parameters.iter().enumerate() {
                    let argument =
                        if is_regular { arguments[index].as_ref() } else { Some(&Unknown) };
                    given.entry(parameter).or_default().extend(argument.cloned());
                    // A variable is passed by reference.
                    if let Some(Variable(passed)) = argument
                        && defined.body.flow.assignments.iter().any(|(name, _)| name == parameter)
                    {
                        given.entry(passed).or_default().push(Variable(parameter.clone()));
                    }
                }
            }
        }
        Self { given, in_macros, known: HashMap::new(), depth: 0 }
    }

    pub fn of(&mut self, expression: &StringExpression) -> BTreeSet<Pattern> {
        let recased = |values: BTreeSet<Pattern>, change: fn(&str) -> String| {
            values.iter().map(|value| Pattern::new(&change(value.as_str()))).collect()
        };
        match expression {
            Text(text) => [text.clone()].into(),
            Variable(name) => self.of_variable(name),
            Concat(parts) => parts.iter().fold([Pattern::default()].into(), |starts, part| {
                let ends = Some(self.of(part))
                    .filter(|ends| ends.len() * starts.len() <= MOST_COMBINATIONS);
                let ends = ends.unwrap_or_else(|| [Pattern::any_text()].into());
                starts
                    .iter()
                    .flat_map(|start| ends.iter().map(|end| start.followed_by(end.as_str())))
                    .collect()
            }),
            Upper(inner) => recased(self.of(inner), str::to_ascii_uppercase),
            Lower(inner) => recased(self.of(inner), str::to_ascii_lowercase),
            Substring(_) | Call(_) | Unknown => [Pattern::any_text()].into(),
        }
    }

    fn of_variable(&mut self, name: &str) -> BTreeSet<Pattern> {
        let anything = BTreeSet::from([Pattern::any_text()]);
        if let Some(known) = self.known.get(name) {
            return known.clone();
        }
        // This is the answer for a string that is built from itself.
        self.known.insert(name.to_owned(), anything.clone());
        let given: Vec<_> = self
            .behind(Variable(name.to_owned()), |_| &[])
            .into_iter()
            .filter(|_| self.depth < DEEPEST)
            .collect();
        self.depth += 1;
        let values: BTreeSet<Pattern> = given.iter().flat_map(|value| self.of(value)).collect();
        self.depth -= 1;
        let is_too_long = values.iter().any(|value| value.as_str().len() > 4096);
        let values = if values.is_empty() || is_too_long { anything } else { values };
        self.known.insert(name.to_owned(), values.clone());
        values
    }

    /// The expressions that are no variables, at the ends of the chains that start at `start`.
    /// Those for which `parts` gives any are taken apart too.
    fn behind(
        &self,
        start: StringExpression,
        parts: impl for<'e> Fn(&'e StringExpression) -> &'e [StringExpression],
    ) -> Vec<StringExpression> {
        let (mut pending, mut seen, mut ends) = (vec![&start], HashSet::new(), Vec::new());
        while let Some(expression) = pending.pop() {
            match (expression, parts(expression)) {
                (Variable(name), _) if seen.insert(name) => {
                    pending.extend(self.given.get(name.as_str()).into_iter().flatten())
                }
                (Variable(_), _) => {}
                (_, []) => ends.push(expression.clone()),
                (_, parts) => pending.extend(parts),
            }
        }
        ends
    }

    /// The written strings that `expression` is made of, in no order, or `None` if it may hold
    /// text that is written nowhere in the scene.
    pub fn pieces(&self, expression: &StringExpression) -> Option<Vec<Pattern>> {
        fn parts(expression: &StringExpression) -> &[StringExpression] {
            match expression {
                Concat(parts) => parts,
                Substring(inner) => std::slice::from_ref(inner),
                _ => &[],
            }
        }
        let (mut pending, mut called, mut pieces) =
            (self.behind(expression.clone(), parts), HashSet::new(), Vec::new());
        while let Some(end) = pending.pop() {
            match end {
                Text(text) => pieces.push(text),
                Call(name) if called.insert(name.clone()) => {
                    let inside = self.in_macros.get(name.as_str()).cloned().unwrap_or_default();
                    pending.extend(self.behind(Concat(inside), parts));
                }
                Call(_) | Concat(_) => {}
                _ => return None,
            }
        }
        Some(pieces)
    }
}
