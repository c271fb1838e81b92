//! The table of built-in eases. It feeds the parser, the hints and `kf eases`.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::sync::LazyLock;

use libm::{cos, exp2, sin};

use super::Ease;
use crate::diagnostic::Diagnostic;
use crate::math::{bisect, snap_to_whole};

pub struct Entry {
    pub name: String,
    /// How its arguments are written, if it has any.
    pub parameters: &'static str,
    pub summary: String,
    /// Other names, in lower case and without punctuation.
    aliases: Vec<String>,
    maker: Maker,
}

enum Maker {
    Ready(Ease),
    Built { build: fn(&[f64]) -> Option<Ease>, rule: &'static str, example: &'static [f64] },
}

type Formula = fn(f64) -> f64;

/// Each family's `-in` curve, and the one that its `-in-out` is made from where that differs.
const FAMILIES: [(&str, &str, Formula, Option<Formula>); 10] = [
    ("sine", "a quarter of a sine wave", |t| 1.0 - cos(t * FRAC_PI_2), None),
    ("quad", "t squared, as under gravity", |t| t * t, None),
    ("cubic", "t cubed", |t| t * t * t, None),
    ("quart", "t to the fourth", |t| t * t * t * t, None),
    ("quint", "t to the fifth", |t| t * t * t * t * t, None),
    ("expo", "doubling ten times", |t| exp2(10.0 * t - 10.0), None),
    ("circ", "a quarter of a circle", |t| 1.0 - (1.0 - t * t).sqrt(), None),
    ("back", "an overshoot", |t| back(t, 1.70158), Some(|t| back(t, 1.70158 * 1.525))),
    ("elastic", "a spring", |t| elastic(t, 3.0), Some(|t| elastic(t, 4.5))),
    ("bounce", "a dropped ball", |t| 1.0 - bounce(1.0 - t), None),
];

const CSS: [(&str, &str, [f64; 4]); 4] = [
    ("ease", "a brisk start and a long, gentle stop", [0.25, 0.1, 0.25, 1.0]),
    ("ease-in", "a gentle start", [0.42, 0.0, 1.0, 1.0]),
    ("ease-out", "a gentle stop", [0.0, 0.0, 0.58, 1.0]),
    ("ease-in-out", "a gentle start and stop", [0.42, 0.0, 0.58, 1.0]),
];

static TABLE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut table = vec![
        Entry::ready("linear", "a steady speed; the default", Ease::default()),
        Entry::ready("hold", "the start value, until the last frame", Ease::builtin(|_| 0.0)),
    ];
    for (name, summary, handles) in CSS {
        table.push(Entry::ready(name, &format!("{summary}, as in CSS"), bezier(handles)));
    }
    for (family, summary, start, half) in FAMILIES {
        let half = half.unwrap_or(start);
        let both = move |t: f64| {
            if t < 0.5 { half(2.0 * t) / 2.0 } else { 1.0 - half(2.0 - 2.0 * t) / 2.0 }
        };
        for (side, place, ease) in [
            ("in", "at the start", Ease::builtin(start)),
            ("out", "at the end", Ease::builtin(move |t: f64| 1.0 - start(1.0 - t))),
            ("in-out", "at both ends", Ease::builtin(both)),
        ] {
            let spellings = [
                format!("ease{side}{family}"),
                format!("{side}{family}"),
                format!("ease{family}{side}"),
            ];
            let mut entry =
                Entry::ready(&format!("{family}-{side}"), &format!("{summary}, {place}"), ease);
            entry.aliases.extend(spellings.iter().map(|spelling| normalized(spelling)));
            table.push(entry);
        }
    }
    table.push(Entry {
        name: "bezier".into(),
        parameters: "(x1,y1,x2,y2)",
        summary: "a curve with two handles, as CSS's cubic-bezier".into(),
        aliases: vec!["bezier".into(), "cubicbezier".into()],
        maker: Maker::Built {
            build: checked_bezier,
            rule: "x1 and x2 lie from 0 to 1, and y1 and y2 within 1000",
            example: &[0.0, 1.0, 1.0, 0.0],
        },
    });
    table.push(Entry {
        name: "steps".into(),
        parameters: "(n)",
        summary: "n equal jumps, as in CSS".into(),
        aliases: vec!["steps".into()],
        maker: Maker::Built { build: steps, rule: "n is a whole number from 1", example: &[4.0] },
    });
    table
});

pub fn builtin_eases() -> &'static [Entry] {
    &TABLE
}

pub(super) fn find(name: &str) -> Option<&'static Entry> {
    let name = normalized(name);
    TABLE.iter().find(|entry| entry.aliases.contains(&name))
}

fn normalized(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

impl Entry {
    fn ready(name: &str, summary: &str, ease: Ease) -> Self {
        let aliases = vec![normalized(name)];
        Self {
            name: name.into(),
            parameters: "",
            summary: summary.into(),
            aliases,
            maker: Maker::Ready(ease),
        }
    }

    /// One way to write this ease, and what that gives.
    pub fn example(&self) -> (String, Ease) {
        match &self.maker {
            Maker::Ready(ease) => (self.name.clone(), ease.clone()),
            Maker::Built { build, example, .. } => {
                let arguments: Vec<String> = example.iter().map(f64::to_string).collect();
                (
                    format!("{}({})", self.name, arguments.join(",")),
                    build(example).unwrap_or_default(),
                )
            }
        }
    }

    pub(super) fn make(&self, arguments: &[f64]) -> Result<Ease, Diagnostic> {
        let Self { name, parameters, .. } = self;
        match &self.maker {
            Maker::Ready(ease) if arguments.is_empty() => Ok(ease.clone()),
            Maker::Ready(_) => Err(Diagnostic::error(format!("`{name}` takes no arguments"))),
            Maker::Built { build, rule, .. } => build(arguments).ok_or_else(|| {
                Diagnostic::error(format!("these arguments do not suit `{name}`"))
                    .help(format!("write `{name}{parameters}`, where {rule}"))
            }),
        }
    }
}

fn back(t: f64, overshoot: f64) -> f64 {
    t * t * ((overshoot + 1.0) * t - overshoot)
}

/// A wave that doubles ten times, with `period` in tenths of the whole.
fn elastic(t: f64, period: f64) -> f64 {
    let tenths = 10.0 * (t - 1.0);
    -exp2(tenths) * sin((tenths - period / 4.0) * TAU / period)
}

/// A fall and three rebounds, each a quarter as high as the one before.
fn bounce(t: f64) -> f64 {
    let (peak_time, peak) = match 2.75 * t {
        ..1.0 => (0.0, 0.0),
        ..2.0 => (1.5, 0.75),
        ..2.5 => (2.25, 0.9375),
        _ => (2.625, 0.984_375),
    };
    let since_peak = 2.75 * t - peak_time;
    peak + since_peak * since_peak
}

fn bezier([x1, y1, x2, y2]: [f64; 4]) -> Ease {
    /// The coefficients of s, s^2 and s^3 in a Bezier curve from 0 to 1.
    fn coefficients(first: f64, second: f64) -> [f64; 3] {
        [3.0 * first, 3.0 * second - 6.0 * first, 1.0 + 3.0 * (first - second)]
    }
    let cubic = |[a, b, c]: [f64; 3], s: f64| ((c * s + b) * s + a) * s;
    let (x, y) = (coefficients(x1, x2), coefficients(y1, y2));
    Ease::builtin(move |t: f64| {
        let mut s = t;
        for _ in 0..8 {
            let miss = cubic(x, s) - t;
            if miss.abs() < 1e-15 && (0.0..=1.0).contains(&s) {
                return cubic(y, s);
            }
            s -= miss / ((3.0 * x[2] * s + 2.0 * x[1]) * s + x[0]);
        }
        // Newton's method stalls where the curve stands upright.
        cubic(y, bisect(0.0, 1.0, |s| cubic(x, s) <= t))
    })
}

fn checked_bezier(arguments: &[f64]) -> Option<Ease> {
    let handles @ [x1, y1, x2, y2] = arguments.try_into().ok()?;
    let allowed = [x1, x2].iter().all(|x| (0.0..=1.0).contains(x)) && y1.abs().max(y2.abs()) <= 1e3;
    allowed.then(|| bezier(handles))
}

fn steps(arguments: &[f64]) -> Option<Ease> {
    let [count]: [f64; 1] = arguments.try_into().ok()?;
    (count >= 1.0 && count.fract() == 0.0)
        .then(|| Ease::builtin(move |t: f64| snap_to_whole(t * count).floor() / count))
}
