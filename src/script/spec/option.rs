//! The declaration of an option, such as `speed=2` or `loop`.

use std::any::Any;

use super::values::{ValueInfo, ValueKind, ValueSpec};
use crate::diagnostic::Diagnostic;
use crate::script::syntax::Field;

/// The description of an option.
#[derive(Debug)]
pub struct OptionInfo {
    pub name: &'static str,
    pub value: ValueInfo,
    /// What the option does, in whole sentences.
    pub help: &'static str,
    /// Another spelling, which is accepted but never suggested.
    pub alias: Option<&'static str>,
    /// A line may give only one of the options that have the same conflict.
    pub conflict: Option<Conflict>,
    pub is_repeatable: bool,
}

impl OptionInfo {
    pub fn is_flag(&self) -> bool {
        matches!(self.value.kind, ValueKind::Flag)
    }

    /// The option as a script might write it.
    pub fn example(&self) -> String {
        if self.is_flag() {
            self.name.to_owned()
        } else {
            format!("{}={}", self.name, self.value.example)
        }
    }
}

/// The error for a line that gives two options of which it may have only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub message: &'static str,
    pub help: Option<&'static str>,
}

impl Conflict {
    /// The usual conflict, whose hint is to keep one of the two.
    pub const fn keep_one(message: &'static str) -> Self {
        Self { message, help: Some("keep one") }
    }
}

/// An option whose value is a `T`.
pub struct OptionSpec<T> {
    pub info: OptionInfo,
    pub parse: fn(Field<'_>) -> Result<T, Diagnostic>,
}

impl<T> OptionSpec<T> {
    pub const fn new(name: &'static str, value: ValueSpec<T>, help: &'static str) -> Self {
        let info = OptionInfo {
            name,
            value: value.info,
            help,
            alias: None,
            conflict: None,
            is_repeatable: false,
        };
        Self { info, parse: value.parse }
    }

    pub const fn with_alias(mut self, alias: &'static str) -> Self {
        self.info.alias = Some(alias);
        self
    }

    pub const fn with_conflict(mut self, conflict: Conflict) -> Self {
        self.info.conflict = Some(conflict);
        self
    }

    pub const fn repeatable(mut self) -> Self {
        self.info.is_repeatable = true;
        self
    }
}

/// An [`OptionSpec`] of any type, so that one list can hold all the options of a statement.
pub trait AnyOption {
    fn info(&self) -> &OptionInfo;

    fn parse_boxed(&self, value: Field<'_>) -> Result<Box<dyn Any>, Diagnostic>;
}

impl<T: 'static> AnyOption for OptionSpec<T> {
    fn info(&self) -> &OptionInfo {
        &self.info
    }

    fn parse_boxed(&self, value: Field<'_>) -> Result<Box<dyn Any>, Diagnostic> {
        Ok(Box::new((self.parse)(value)?))
    }
}
