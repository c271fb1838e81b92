//! Parses the options of a line, as its statement declares them.
//!
//! All checks happen in [`GivenOptions::parse`], in the order in which the options are written. A
//! statement's parser then only takes the values out, which cannot fail.

use std::any::Any;
use std::collections::HashMap;

use super::option::{AnyOption, OptionInfo, OptionSpec};
use super::statement_info::StatementInfo;
use crate::diagnostic::{Diagnostic, quoted};
use crate::script::syntax::Field;
use crate::source::{Span, Spanned};

/// The options that one line gives, in the order written.
pub struct GivenOptions {
    statement: &'static StatementInfo,
    given: Vec<GivenOption<Box<dyn Any>>>,
}

/// One option of a line, with its parsed value.
pub struct GivenOption<T> {
    pub info: &'static OptionInfo,
    pub key_span: Span,
    pub value: Spanned<T>,
}

impl GivenOptions {
    pub fn parse(
        statement: &'static StatementInfo,
        fields: &[Field<'_>],
    ) -> Result<Self, Diagnostic> {
        let pairs: Vec<_> = fields.iter().copied().map(split_key).collect();
        let keys = pairs.iter().map(|&(key, _)| key);
        check_distinct(keys.filter(|key| !is_repeatable(statement, key.text)))?;

        let mut options = Self { statement, given: Vec::with_capacity(pairs.len()) };
        for (key, value) in pairs {
            options.add(key, value)?;
        }
        Ok(options)
    }

    fn add(&mut self, key: Field<'_>, value: Field<'_>) -> Result<(), Diagnostic> {
        let Some(option) = self.statement.option(key.text) else {
            return Err(unknown_option(self.statement, key));
        };
        let info = option.info();
        if let Some(conflict) = info.conflict
            && self.given.iter().any(|earlier| earlier.info.conflict == Some(conflict))
        {
            return Err(key.error(conflict.message).prefer_help(conflict.help.map(String::from)));
        }
        if info.is_flag() && !value.is_empty() {
            return Err(value.error(format!("`{}` takes no value", key.text)));
        }

        let value = value.spanned(|value| option.parse_boxed(value))?;
        self.given.push(GivenOption { info, key_span: key.span(), value });
        Ok(())
    }

    /// Takes the value of an option, if the line gives it.
    pub fn take<T: 'static>(&mut self, option: &OptionSpec<T>) -> Option<T> {
        Some(self.take_spanned(option)?.value)
    }

    /// As [`Self::take`], with the place of the value. If the line gives both the option and its
    /// alias, the later one counts.
    pub fn take_spanned<T: 'static>(&mut self, option: &OptionSpec<T>) -> Option<Spanned<T>> {
        self.take_each(option).last()
    }

    /// Takes every value of an option, in the order written.
    pub fn take_each<T: 'static>(
        &mut self,
        option: &OptionSpec<T>,
    ) -> impl Iterator<Item = Spanned<T>> {
        let name = option.info.name;
        debug_assert!(self.statement.option(name).is_some(), "`{name}` is not declared");
        let taken = self.given.extract_if(.., move |given| given.info.name == name);
        taken.map(|given| downcast(given).value)
    }

    /// Takes a flag, and tells whether the line gives it.
    pub fn take_flag(&mut self, flag: &OptionSpec<()>) -> bool {
        self.take(flag).is_some()
    }

    /// Takes all the remaining options whose values are of one type, in the order written.
    pub fn take_all_of_type<T: 'static>(&mut self) -> Vec<GivenOption<T>> {
        let taken = self.given.extract_if(.., |given| given.value.value.is::<T>());
        taken.map(downcast).collect()
    }

    /// The names of those of `options` that the line gives, in the order written.
    pub fn names_among(&self, options: &[&dyn AnyOption]) -> Vec<Spanned<String>> {
        let mut names = Vec::new();
        for given in &self.given {
            if options.iter().any(|option| option.info().name == given.info.name) {
                names.push(given.key_span.holding(given.info.name.to_owned()));
            }
        }
        names
    }
}

fn downcast<T: 'static>(given: GivenOption<Box<dyn Any>>) -> GivenOption<T> {
    let Spanned { value, span } = given.value;
    let value = value.downcast().expect("an option is taken with the spec that parsed it");
    GivenOption { info: given.info, key_span: given.key_span, value: span.holding(*value) }
}

fn is_repeatable(statement: &StatementInfo, key: &str) -> bool {
    statement.option(key).is_some_and(|option| option.info().is_repeatable)
}

fn unknown_option(statement: &StatementInfo, key: Field<'_>) -> Diagnostic {
    match statement.refused_options.iter().find(|refused| refused.name == key.text) {
        Some(refused) => key.error(refused.message).help(refused.help),
        None => key.unknown("option", &statement.option_names()),
    }
}

/// Splits a field into its key and its value. A bare key gets an empty value.
pub fn split_key(field: Field<'_>) -> (Field<'_>, Field<'_>) {
    match field.split_once("=") {
        Some(pair) => pair,
        None => (field, field.slice(&field.text[field.text.len()..])),
    }
}

/// Splits fields whose keys are the script's own names, and refuses a key that is given twice.
pub fn split_pairs<'a>(fields: &[Field<'a>]) -> Result<Vec<(Field<'a>, Field<'a>)>, Diagnostic> {
    let pairs: Vec<_> = fields.iter().copied().map(split_key).collect();
    check_distinct(pairs.iter().map(|&(key, _)| key))?;
    Ok(pairs)
}

fn check_distinct<'a>(keys: impl Iterator<Item = Field<'a>>) -> Result<(), Diagnostic> {
    let mut seen = HashMap::new();
    for key in keys {
        if let Some(first) = seen.insert(key.text, key.span()) {
            let error = key.error(format!("{} is given twice", quoted(key.text)));
            return Err(error.label(first, "first here").help("remove one of them"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::script::spec::{Conflict, values};

    const SIZE: Conflict = Conflict::keep_one("two sizes");
    const WIDTH: OptionSpec<f64> =
        OptionSpec::new("width", values::POSITIVE, "").with_alias("breadth").with_conflict(SIZE);
    const HEIGHT: OptionSpec<f64> =
        OptionSpec::new("height", values::POSITIVE, "").with_conflict(SIZE);
    const HOLE: OptionSpec<u32> = OptionSpec::new("hole", values::COUNT, "").repeatable();
    const OPEN: OptionSpec<()> = OptionSpec::new("open", values::FLAG, "");
    const BOX: StatementInfo =
        StatementInfo { options: &[&WIDTH, &HEIGHT, &HOLE, &OPEN], ..StatementInfo::DEFAULT };

    fn parse(text: &str) -> Result<GivenOptions, Diagnostic> {
        GivenOptions::parse(&BOX, &Field::in_no_file(text).fields())
    }

    #[test]
    fn values_come_out_with_their_declared_types() {
        let mut options = parse("hole=2:breadth=1.5:open:hole=7").unwrap();
        assert_eq!(options.take(&WIDTH), Some(1.5));
        assert_eq!(options.take(&HEIGHT), None);
        assert!(options.take_flag(&OPEN));
        let holes: Vec<u32> = options.take_each(&HOLE).map(|hole| hole.value).collect();
        assert_eq!(holes, [2, 7]);
    }

    #[test]
    fn the_first_mistake_on_the_line_is_reported() {
        for (text, message) in [
            ("open=1:nonsense", "`open` takes no value"),
            ("widht=1:open=1", "unknown option `widht`; did you mean `width`?"),
            ("width=1:height=oops", "two sizes; keep one"),
            ("open:open", "`open` is given twice; remove one of them"),
        ] {
            assert_eq!(parse(text).err().unwrap().to_line(), message);
        }
    }
}
