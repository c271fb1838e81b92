//! The strings that an expression in a scene may evaluate to.
//!
//! POV-Ray's macros see their callers' variables, so this goes by names alone: a variable may hold
//! anything that is ever assigned to any variable of its name.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::slice;

use super::reachable::ReachableCode;
use crate::pov::StringExpression::{
    self, Call, Concat, Lower, Substring, Text, Unknown, Upper, Variable,
};
use crate::pov::{Macro, Pattern, is_reserved};

/// A `concat` with more possible results than this has its further parts taken as unknown.
const MOST_COMBINATIONS: usize = 1000;
/// A variable that is built from a longer chain of others than this is taken as unknown.
const LONGEST_CHAIN: usize = 32;
/// A variable that may hold a string of more bytes than this is taken as unknown.
const MOST_BYTES: usize = 4096;

type Assignments<'a> = HashMap<&'a str, Vec<StringExpression>>;

/// Works out the possible values of string expressions, remembering those of each variable.
pub struct StringValues<'a> {
    /// All that is assigned to each variable, or passed to each parameter.
    assignments: Assignments<'a>,
    /// The strings and the variables in the body of each macro.
    macro_contents: HashMap<&'a str, Vec<StringExpression>>,
    known_variables: HashMap<String, BTreeSet<Pattern>>,
    /// How many variables are being worked out, each for the sake of the one before.
    depth: usize,
}

impl<'a> StringValues<'a> {
    /// `declared_outside` are the variables that povray's options declare.
    pub fn new(code: &'a ReachableCode, declared_outside: impl Iterator<Item = &'a str>) -> Self {
        let mut assignments: Assignments<'a> =
            declared_outside.map(|name| (name, vec![Unknown])).collect();
        for (name, value) in code.blocks().flat_map(|block| &block.flow.assignments) {
            assignments.entry(name).or_default().push(value.clone());
        }

        let mut macros: HashMap<&str, Vec<&Macro>> = HashMap::new();
        let mut macro_contents: HashMap<&str, Vec<StringExpression>> = HashMap::new();
        for definition in code.files.iter().flat_map(|file| &file.macros) {
            if code.words.contains(&definition.name) {
                macros.entry(&definition.name).or_default().push(definition);
                macro_contents.entry(&definition.name).or_default().extend(contents(definition));
            }
        }

        for (name, arguments) in code.blocks().flat_map(|block| &block.flow.calls) {
            for definition in macros.get(name.as_str()).into_iter().flatten() {
                pass_arguments(definition, arguments, &mut assignments);
            }
        }
        Self { assignments, macro_contents, known_variables: HashMap::new(), depth: 0 }
    }

    /// Patterns that between them match every value that `expression` may have.
    pub fn of(&mut self, expression: &StringExpression) -> BTreeSet<Pattern> {
        match expression {
            Text(text) => BTreeSet::from([text.clone()]),
            Variable(name) => self.of_variable(name),
            Concat(parts) => self.of_concat(parts),
            Upper(inner) => change_case(&self.of(inner), str::to_ascii_uppercase),
            Lower(inner) => change_case(&self.of(inner), str::to_ascii_lowercase),
            Substring(_) | Call(_) | Unknown => anything(),
        }
    }

    fn of_concat(&mut self, parts: &[StringExpression]) -> BTreeSet<Pattern> {
        let mut prefixes = BTreeSet::from([Pattern::default()]);
        for part in parts {
            let mut suffixes = self.of(part);
            if prefixes.len() * suffixes.len() > MOST_COMBINATIONS {
                suffixes = anything();
            }
            let mut longer = BTreeSet::new();
            for prefix in &prefixes {
                for suffix in &suffixes {
                    longer.insert(prefix.followed_by(suffix.as_str()));
                }
            }
            prefixes = longer;
        }
        prefixes
    }

    fn of_variable(&mut self, name: &str) -> BTreeSet<Pattern> {
        if let Some(known) = self.known_variables.get(name) {
            return known.clone();
        }
        // A string that is built from itself finds this answer, which ends the recursion.
        self.known_variables.insert(name.to_owned(), anything());
        if self.depth >= LONGEST_CHAIN {
            return anything();
        }

        let origins = self.expand_variables(&Variable(name.to_owned()), no_parts);
        self.depth += 1;
        let values: BTreeSet<Pattern> = origins.iter().flat_map(|origin| self.of(origin)).collect();
        self.depth -= 1;

        if values.is_empty() || values.iter().any(|value| value.as_str().len() > MOST_BYTES) {
            return anything();
        }
        self.known_variables.insert(name.to_owned(), values.clone());
        values
    }

    /// The expressions that `start` leads to when each variable is replaced by all that is assigned
    /// to it. An expression for which `parts_of` gives any parts is replaced by those.
    fn expand_variables(
        &self,
        start: &StringExpression,
        parts_of: fn(&StringExpression) -> &[StringExpression],
    ) -> Vec<StringExpression> {
        let mut pending = vec![start];
        let mut seen_variables = HashSet::new();
        let mut origins = Vec::new();
        while let Some(expression) = pending.pop() {
            if let Variable(name) = expression {
                if seen_variables.insert(name)
                    && let Some(assigned) = self.assignments.get(name.as_str())
                {
                    pending.extend(assigned);
                }
                continue;
            }
            match parts_of(expression) {
                [] => origins.push(expression.clone()),
                parts => pending.extend(parts),
            }
        }
        origins
    }

    /// The string literals that `expression` is made of, in no order, or `None` if it may hold
    /// text that is written nowhere in the scene.
    pub fn literals_in(&self, expression: &StringExpression) -> Option<Vec<Pattern>> {
        let mut pending = self.expand_variables(expression, verbatim_parts);
        let mut seen_macros = HashSet::new();
        let mut literals = Vec::new();
        while let Some(origin) = pending.pop() {
            match origin {
                Text(text) => literals.push(text),
                Call(name) => {
                    if seen_macros.insert(name.clone()) {
                        let body = self.macro_contents.get(name.as_str()).cloned();
                        let body = Concat(body.unwrap_or_default());
                        pending.extend(self.expand_variables(&body, verbatim_parts));
                    }
                }
                // Only an empty `concat` is not taken apart, and it has no literals.
                Concat(_) => {}
                _ => return None,
            }
        }
        Some(literals)
    }
}

/// Takes no expression apart.
fn no_parts(_: &StringExpression) -> &[StringExpression] {
    &[]
}

fn anything() -> BTreeSet<Pattern> {
    BTreeSet::from([Pattern::any_text()])
}

fn change_case(values: &BTreeSet<Pattern>, change: fn(&str) -> String) -> BTreeSet<Pattern> {
    values.iter().map(|value| Pattern::new(&change(value.as_str()))).collect()
}

/// The operands whose text goes into `expression` with no letter changed.
fn verbatim_parts(expression: &StringExpression) -> &[StringExpression] {
    match expression {
        Concat(parts) => parts,
        Substring(inner) => slice::from_ref(inner),
        _ => &[],
    }
}

/// The strings and the variables that a macro could build its result from.
fn contents(definition: &Macro) -> impl Iterator<Item = StringExpression> {
    let strings = definition.body.strings.iter().map(|text| Text(Pattern::new(text)));
    let names = definition.body.words.iter().filter(|word| !is_reserved(word));
    strings.chain(names.map(|name| Variable(name.clone())))
}

/// Adds the assignments that one call of a macro makes. An argument that is no string is `None`.
fn pass_arguments<'a>(
    definition: &'a Macro,
    arguments: &'a [Option<StringExpression>],
    assignments: &mut Assignments<'a>,
) {
    // Commas are optional, so a count that is off leaves the arguments in doubt.
    if arguments.len() != definition.parameters.len() {
        for parameter in &definition.parameters {
            assignments.entry(parameter).or_default().push(Unknown);
        }
        return;
    }

    for (parameter, argument) in definition.parameters.iter().zip(arguments) {
        let Some(argument) = argument else { continue };
        assignments.entry(parameter).or_default().push(argument.clone());

        // A variable is passed by reference, so it gets whatever the macro gives the parameter.
        if let Variable(passed) = argument
            && definition.body.flow.assignments.iter().any(|(name, _)| name == parameter)
        {
            assignments.entry(passed).or_default().push(Variable(parameter.clone()));
        }
    }
}
