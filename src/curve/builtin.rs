//! The table of built-in eases. It feeds the parser, the hints and `kf eases`.

use std::f64::consts::FRAC_PI_2;
use std::sync::LazyLock;

use super::ease::{Ease, Interpolator};
use super::formulas::{self, CubicBezier, back, bounce, elastic};
use crate::diagnostic::Diagnostic;

/// One row of the table.
pub struct BuiltinEase {
    pub name: String,
    /// How its arguments are written, if it has any.
    pub parameters: &'static str,
    pub summary: String,
    /// Every name that finds it, in lower case and without punctuation.
    spellings: Vec<String>,
    constructor: EaseConstructor,
}

enum EaseConstructor {
    NoArguments(Ease),
    WithArguments {
        /// This gives `None` for arguments that break the rule.
        build: fn(&[f64]) -> Option<Ease>,
        /// What the arguments must be, in the words of a hint.
        rule: &'static str,
        example: &'static [f64],
    },
}

type EaseFunction = fn(f64) -> f64;

/// One of Penner's curves, which gives three eases: `-in`, `-out` and `-in-out`.
struct EaseFamily {
    name: &'static str,
    summary: &'static str,
    ease_in: EaseFunction,
    /// The curve that each half of `-in-out` is made from.
    half: EaseFunction,
}

impl EaseFamily {
    const fn new(name: &'static str, summary: &'static str, ease_in: EaseFunction) -> Self {
        Self { name, summary, ease_in, half: ease_in }
    }

    const fn with_half(self, half: EaseFunction) -> Self {
        Self { half, ..self }
    }

    fn members(&self) -> [BuiltinEase; 3] {
        let Self { ease_in, half, .. } = *self;
        [
            self.member("in", "at the start", ease_in),
            self.member("out", "at the end", move |t: f64| 1.0 - ease_in(1.0 - t)),
            self.member("in-out", "at both ends", move |t: f64| in_out(half, t)),
        ]
    }

    fn member(&self, side: &str, place: &str, curve: impl Interpolator + 'static) -> BuiltinEase {
        let Self { name, summary, .. } = self;
        let full_name = format!("{name}-{side}");
        let ease = Ease::builtin(&full_name, curve);
        let mut member = BuiltinEase::plain(&full_name, &format!("{summary}, {place}"), ease);

        // Other tools call `quad-out` by these names.
        member.spellings.push(normalized(&format!("ease-{side}-{name}")));
        member.spellings.push(normalized(&format!("{side}-{name}")));
        member.spellings.push(normalized(&format!("ease-{name}-{side}")));
        member
    }
}

/// Follows `half` for the first half of the time, and its mirror image for the second.
fn in_out(half: EaseFunction, t: f64) -> f64 {
    if t < 0.5 { half(2.0 * t) / 2.0 } else { 1.0 - half(2.0 - 2.0 * t) / 2.0 }
}

/// Penner's constant, with which `back` overshoots by a tenth.
const OVERSHOOT: f64 = 1.70158;

const FAMILIES: [EaseFamily; 10] = [
    EaseFamily::new("sine", "a quarter of a sine wave", |t| 1.0 - libm::cos(t * FRAC_PI_2)),
    EaseFamily::new("quad", "t squared, as under gravity", |t| t * t),
    EaseFamily::new("cubic", "t cubed", |t| t * t * t),
    EaseFamily::new("quart", "t to the fourth", |t| t * t * t * t),
    EaseFamily::new("quint", "t to the fifth", |t| t * t * t * t * t),
    EaseFamily::new("expo", "doubling ten times", |t| libm::exp2(10.0 * t - 10.0)),
    EaseFamily::new("circ", "a quarter of a circle", |t| 1.0 - (1.0 - t * t).sqrt()),
    EaseFamily::new("back", "an overshoot", |t| back(t, OVERSHOOT))
        .with_half(|t| back(t, OVERSHOOT * 1.525)),
    EaseFamily::new("elastic", "a spring", |t| elastic(t, 3.0)).with_half(|t| elastic(t, 4.5)),
    EaseFamily::new("bounce", "a dropped ball", |t| 1.0 - bounce(1.0 - t)),
];

/// Every built-in ease, in the order in which they are listed.
pub fn builtin_eases() -> &'static [BuiltinEase] {
    static TABLE: LazyLock<Vec<BuiltinEase>> = LazyLock::new(build_table);
    &TABLE
}

fn build_table() -> Vec<BuiltinEase> {
    let hold = Ease::builtin("hold", |_| 0.0);
    let mut table = vec![
        BuiltinEase::plain("linear", "a steady speed; the default", Ease::default()),
        BuiltinEase::plain("hold", "the start value, until the last frame", hold),
        BuiltinEase::css("ease", "a brisk start and a long, gentle stop", [0.25, 0.1, 0.25, 1.0]),
        BuiltinEase::css("ease-in", "a gentle start", [0.42, 0.0, 1.0, 1.0]),
        BuiltinEase::css("ease-out", "a gentle stop", [0.0, 0.0, 0.58, 1.0]),
        BuiltinEase::css("ease-in-out", "a gentle start and stop", [0.42, 0.0, 0.58, 1.0]),
    ];
    for family in &FAMILIES {
        table.extend(family.members());
    }
    table.push(BuiltinEase {
        name: "bezier".into(),
        parameters: "(x1,y1,x2,y2)",
        summary: "a curve with two handles, as CSS's cubic-bezier".into(),
        spellings: vec!["bezier".into(), "cubicbezier".into()],
        constructor: EaseConstructor::WithArguments {
            build: checked_bezier,
            rule: "x1 and x2 lie from 0 to 1, and y1 and y2 within 1000",
            example: &[0.0, 1.0, 1.0, 0.0],
        },
    });
    table.push(BuiltinEase {
        name: "steps".into(),
        parameters: "(n)",
        summary: "n equal jumps, as in CSS".into(),
        spellings: vec!["steps".into()],
        constructor: EaseConstructor::WithArguments {
            build: checked_steps,
            rule: "n is a whole number from 1",
            example: &[4.0],
        },
    });
    table
}

/// Finds an ease by any of its names, whatever their case and punctuation.
pub(super) fn find(name: &str) -> Option<&'static BuiltinEase> {
    let name = normalized(name);
    builtin_eases().iter().find(|builtin| builtin.spellings.contains(&name))
}

fn normalized(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

impl BuiltinEase {
    /// An ease that takes no arguments.
    fn plain(name: &str, summary: &str, ease: Ease) -> Self {
        Self {
            name: name.into(),
            parameters: "",
            summary: summary.into(),
            spellings: vec![normalized(name)],
            constructor: EaseConstructor::NoArguments(ease),
        }
    }

    /// One of the Bezier curves that CSS has a name for.
    fn css(name: &str, summary: &str, control_points: [f64; 4]) -> Self {
        Self::plain(name, &format!("{summary}, as in CSS"), bezier(control_points))
    }

    /// One way to write this ease, and the ease that it gives.
    pub fn example(&self) -> (String, Ease) {
        match &self.constructor {
            EaseConstructor::NoArguments(ease) => (self.name.clone(), ease.clone()),
            EaseConstructor::WithArguments { build, example, .. } => {
                let arguments: Vec<String> = example.iter().map(f64::to_string).collect();
                let written = format!("{}({})", self.name, arguments.join(","));
                (written, build(example).unwrap_or_default())
            }
        }
    }

    pub(super) fn with_arguments(&self, arguments: &[f64]) -> Result<Ease, Diagnostic> {
        let Self { name, parameters, .. } = self;
        match &self.constructor {
            EaseConstructor::NoArguments(ease) if arguments.is_empty() => Ok(ease.clone()),
            EaseConstructor::NoArguments(_) => {
                Err(Diagnostic::error(format!("`{name}` takes no arguments")))
            }
            EaseConstructor::WithArguments { build, rule, .. } => {
                build(arguments).ok_or_else(|| {
                    Diagnostic::error(format!("these arguments do not suit `{name}`"))
                        .help(format!("write `{name}{parameters}`, where {rule}"))
                })
            }
        }
    }
}

fn bezier(control_points: [f64; 4]) -> Ease {
    let curve = CubicBezier::new(control_points);
    Ease::builtin(&format!("bezier{control_points:?}"), move |t: f64| curve.progress(t))
}

fn checked_bezier(arguments: &[f64]) -> Option<Ease> {
    let &[x1, y1, x2, y2] = arguments else { return None };
    let keeps_time_rising = (0.0..=1.0).contains(&x1) && (0.0..=1.0).contains(&x2);
    let stays_near = y1.abs().max(y2.abs()) <= 1e3;
    if keeps_time_rising && stays_near { Some(bezier([x1, y1, x2, y2])) } else { None }
}

fn checked_steps(arguments: &[f64]) -> Option<Ease> {
    match *arguments {
        [count] if count >= 1.0 && count.fract() == 0.0 => {
            Some(Ease::builtin(&format!("steps({count})"), move |t: f64| formulas::steps(t, count)))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_ease_is_hidden_by_a_spelling_of_another() {
        for builtin in builtin_eases() {
            for spelling in &builtin.spellings {
                assert_eq!(find(spelling).unwrap().name, builtin.name);
            }
        }
    }

    #[test]
    fn arguments_must_keep_the_rule() {
        let refused: [(&str, &[f64]); 6] = [
            ("linear", &[1.0]),
            ("steps", &[]),
            ("steps", &[0.0]),
            ("steps", &[2.5]),
            ("bezier", &[0.0, 0.0, 1.5, 1.0]),
            ("bezier", &[0.0, -1001.0, 1.0, 1.0]),
        ];
        for (name, arguments) in refused {
            assert!(find(name).unwrap().with_arguments(arguments).is_err(), "{name}{arguments:?}");
        }
    }
}
