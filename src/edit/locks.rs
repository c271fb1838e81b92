//! Why a piece of a script cannot be changed. A lock is that reason, as a phrase for the user.

use std::collections::HashSet;

use super::text::{ScriptText, plain_number, plain_numbers};
use crate::script::{Script, Statement};
use crate::source::Span;

/// Finds the locks of one script. Only plain numbers, on lines that are read once, have none.
pub struct Locks<'a> {
    text: ScriptText<'a>,
    /// The names on the lines that are read more than once.
    repeated_names: HashSet<Span>,
}

impl<'a> Locks<'a> {
    pub fn new(script: &Script, text: ScriptText<'a>) -> Self {
        let mut seen = HashSet::new();
        let mut repeated_names = HashSet::new();
        for statement in &script.statements {
            let name = match statement {
                Statement::Track(line) => line.name().span,
                Statement::Constant(line) => line.name.span,
                Statement::Shot(line) => line.span,
                Statement::Override(line) => line.target.span,
                Statement::Solver(line) => line.bone.span,
                Statement::Look(line) => line.figure.span,
                _ => continue,
            };
            if !seen.insert(name) {
                repeated_names.insert(name);
            }
        }
        Self { text, repeated_names }
    }

    /// Why nothing on the line with this name can be changed.
    pub fn on_line(&self, name: Span) -> Option<String> {
        let is_repeated = self.repeated_names.contains(&name)
            || self.text.at(self.text.line(name)).trim_start().starts_with("FOR");
        if !is_repeated {
            return None;
        }
        Some(format!("it comes from a FOR, at {}", self.text.location(name)))
    }

    /// Why a time cannot be changed, whatever line it is on.
    pub fn on_time(&self, time: Span) -> Option<String> {
        let written = self.text.at(time);
        if written == "end" || plain_number(written.strip_suffix('s').unwrap_or(&written)).is_some()
        {
            return None;
        }
        Some(self.on_expression(time))
    }

    /// Why a value on the line with this name cannot be changed.
    pub fn on_value(&self, name: Span, value: Span) -> Option<String> {
        if let Some(lock) = self.on_line(name) {
            return Some(lock);
        }
        if plain_numbers(&self.text.at(value)).is_some() {
            return None;
        }
        Some(self.on_expression(value))
    }

    pub fn on_expression(&self, span: Span) -> String {
        let expression = self.text.at(span);
        format!("it comes from the expression `{expression}`, at {}", self.text.location(span))
    }
}

/// Refuses a change, with the lock as the reason, if there is a lock.
pub fn ensure_unlocked(lock: Option<&str>) -> Result<(), String> {
    match lock {
        Some(reason) => Err(reason.to_owned()),
        None => Ok(()),
    }
}
