//! Finds eases by name, among the built-in ones and those that a program has added.

use std::collections::BTreeMap;

use super::builtin;
use super::ease::{Ease, Interpolator};
use crate::diagnostic::{Diagnostic, did_you_mean, quoted};

/// The eases that scripts may name: the built-in ones, and any that you register.
///
/// ```
/// use kf::{Animation, Eases, Interpolator};
///
/// struct Power(f64);
///
/// impl Interpolator for Power {
///     fn progress(&self, t: f64) -> f64 {
///         t.powf(self.0)
///     }
/// }
///
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let folder = tempfile::tempdir()?;
/// # let script = folder.path().join("Script.kfs");
/// # std::fs::write(folder.path().join("ball.pov"), "sphere { x * Slide, 1 }")?;
/// std::fs::write(&script, "SOURCE:ball.pov\nFRAMES:3\nANIMATIONPOINT:Slide:1:3:0:64:sudden")?;
///
/// let mut eases = Eases::new();
/// eases.register("sudden", Power(6.0));
/// let animation = Animation::load_with_eases(&script, &eases)?;
/// assert_eq!(animation.sample("Slide", 2.0)?.as_number(), Some(1.0));
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Eases {
    registered: BTreeMap<String, Ease>,
}

impl Eases {
    /// A registry with only the built-in eases.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an ease. It hides any earlier one of that name, and a script's own `EASE` hides it.
    pub fn register(&mut self, name: impl Into<String>, interpolator: impl Interpolator + 'static) {
        let name = name.into();
        self.register_defined(&name, &name, interpolator);
    }

    /// Adds an ease whose curve is known to be decided by the text `definition` alone.
    pub(crate) fn register_defined(
        &mut self,
        name: &str,
        definition: &str,
        interpolator: impl Interpolator + 'static,
    ) {
        self.registered.insert(name.to_owned(), Ease::custom(definition, interpolator));
    }

    pub(crate) fn find(&self, name: &str, arguments: &[f64]) -> Result<Ease, Diagnostic> {
        if arguments.is_empty()
            && let Some(ease) = self.registered.get(name)
        {
            return Ok(ease.clone());
        }
        if let Some(builtin) = builtin::find(name) {
            return builtin.with_arguments(arguments);
        }
        if self.registered.contains_key(name) {
            return Err(Diagnostic::error(format!("{} takes no arguments", quoted(name))));
        }
        Err(self.unknown(name))
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let registered = self.registered.keys().map(String::as_str);
        let built_in = builtin::builtin_eases().iter().map(|builtin| builtin.name.as_str());
        Diagnostic::error(format!("unknown ease {}", quoted(name)))
            .help("`kf eases` lists them")
            .prefer_help(did_you_mean(name, registered.chain(built_in)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn different_eases_have_different_debug_texts() {
        let mut eases = Eases::new();
        eases.register("own", |t: f64| t);
        eases.register_defined("disguised", "quad-in", |t: f64| t);

        let mut all = vec![
            eases.find("own", &[]).unwrap(),
            eases.find("disguised", &[]).unwrap(),
            eases.find("steps", &[5.0]).unwrap(),
            eases.find("bezier", &[0.0, 1.0, 1.0, 0.5]).unwrap(),
        ];
        for builtin in builtin::builtin_eases() {
            let (_, ease) = builtin.example();
            all.push(ease);
        }

        let texts: std::collections::HashSet<String> =
            all.iter().map(|ease| format!("{ease:?}")).collect();
        assert_eq!(texts.len(), all.len());
    }

    #[test]
    fn a_registered_ease_hides_a_built_in_one_only_without_arguments() {
        let mut eases = Eases::new();
        eases.register("steps", |t: f64| t * t);

        assert_eq!(eases.find("steps", &[]).unwrap().at(0.75), 0.5625);
        assert_eq!(eases.find("steps", &[2.0]).unwrap().at(0.75), 0.5);
    }
}
