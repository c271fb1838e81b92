//! Eases, and the registry that finds them by name.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::builtin;
use crate::diagnostic::{Diagnostic, did_you_mean, quoted};
use crate::math::bisect;

/// Shapes how a value travels from one key to the next.
///
/// Any `Fn(f64) -> f64` is an interpolator. See [`Eases`] for an example.
pub trait Interpolator: Send + Sync {
    /// How far the value has travelled when the fraction `t` of the time has passed.
    ///
    /// `t` lies strictly between 0 and 1: kf lands on the keys themselves exactly. The result may
    /// overshoot 0 or 1, and must depend on `t` alone.
    fn progress(&self, t: f64) -> f64;
}

impl<F: Fn(f64) -> f64 + Send + Sync> Interpolator for F {
    fn progress(&self, t: f64) -> f64 {
        self(t)
    }
}

/// An interpolator pinned to 0 and 1 at its ends. The default is linear.
#[derive(Clone, Default)]
pub struct Ease {
    interpolator: Option<Arc<dyn Interpolator>>,
    /// A user's ease may give results that are not finite.
    pub is_custom: bool,
}

impl Ease {
    pub(super) fn builtin(interpolator: impl Interpolator + 'static) -> Self {
        Self { interpolator: Some(Arc::new(interpolator)), is_custom: false }
    }

    pub fn at(&self, t: f64) -> f64 {
        match &self.interpolator {
            Some(interpolator) if t > 0.0 && t < 1.0 => interpolator.progress(t),
            _ => t.clamp(0.0, 1.0),
        }
    }

    /// When it first gets as far as `progress`, which is from 0 to 1.
    pub(super) fn first_reaches(&self, progress: f64) -> f64 {
        const STEPS: f64 = 64.0;
        if progress <= 0.0 || progress >= 1.0 {
            return progress;
        }
        let is_there = |t: f64| self.at(t) >= progress;
        let late = (1..).map(|step| f64::from(step) / STEPS).find(|&t| is_there(t)).unwrap_or(1.0);
        bisect(late, late - STEPS.recip(), is_there)
    }

    /// The slopes at the start and the end, measured just inside so that a jump does not count.
    pub(super) fn end_slopes(&self) -> [f64; 2] {
        [(0.0, 1e-5), (1.0, -1e-5)].map(|(end, step): (f64, f64)| {
            let [a, b, c] = [1.0, 2.0, 3.0].map(|steps| self.at(end + steps * step));
            let slope = (4.0 * (b - a) - 1.5 * (c - a)) / step;
            if slope.abs() > 1e-8 { slope } else { 0.0 }
        })
    }
}

impl fmt::Debug for Ease {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Ease").finish_non_exhaustive()
    }
}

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
        let ease = Ease { is_custom: true, ..Ease::builtin(interpolator) };
        self.registered.insert(name.into(), ease);
    }

    pub(crate) fn find(&self, name: &str, arguments: &[f64]) -> Result<Ease, Diagnostic> {
        if let (Some(ease), []) = (self.registered.get(name), arguments) {
            return Ok(ease.clone());
        }
        if let Some(entry) = builtin::find(name) {
            return entry.make(arguments);
        }
        if self.registered.contains_key(name) {
            return Err(Diagnostic::error(format!("{} takes no arguments", quoted(name))));
        }
        let builtins = builtin::builtin_eases().iter().map(|entry| entry.name.as_str());
        let known = self.registered.keys().map(String::as_str).chain(builtins);
        Err(Diagnostic::error(format!("unknown ease {}", quoted(name)))
            .help("`kf eases` lists them")
            .prefer_help(did_you_mean(name, known)))
    }
}
