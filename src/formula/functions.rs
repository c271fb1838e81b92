//! The functions of expressions. Those that POV-Ray has keep its names and meanings.

use crate::math::smoothed;
use std::ops::RangeInclusive;

use glam::DVec3;

use crate::diagnostic::Diagnostic;
use crate::math::{Order, Value, denoise, mix, rotation_about, scatter};

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    arguments: RangeInclusive<usize>,
    pub(super) body: Body,
}

#[derive(Debug)]
pub(super) enum Body {
    /// Of one number; on a vector it works part by part.
    Unary(fn(f64) -> f64),
    /// Of up to four numbers, likewise.
    Several(fn(&[f64]) -> f64),
    /// Of any count of numbers, two at a time, likewise.
    Fold(fn(f64, f64) -> f64),
    /// Of 3-part vectors, giving a value of the stated size.
    Spatial(fn([DVec3; 3]) -> Value, usize),
}

const fn unary(name: &'static str, body: fn(f64) -> f64) -> Function {
    Function { name, arguments: 1..=1, body: Body::Unary(body) }
}

const fn several(
    name: &'static str,
    arguments: RangeInclusive<usize>,
    body: fn(&[f64]) -> f64,
) -> Function {
    Function { name, arguments, body: Body::Several(body) }
}

const fn fold(name: &'static str, body: fn(f64, f64) -> f64) -> Function {
    Function { name, arguments: 2..=usize::MAX, body: Body::Fold(body) }
}

const fn spatial(
    name: &'static str,
    arguments: usize,
    size: usize,
    body: fn([DVec3; 3]) -> Value,
) -> Function {
    Function { name, arguments: arguments..=arguments, body: Body::Spatial(body, size) }
}

pub static FUNCTIONS: [Function; 40] = [
    // sin(pi) is 1e-16 only because pi is rounded, by an amount that grows with the angle.
    unary("sin", |a| denoise(libm::sin(a), 0.01 * a.abs().min(1e6))),
    unary("cos", |a| denoise(libm::cos(a), 0.01 * a.abs().min(1e6))),
    unary("tan", |a| denoise(libm::tan(a), 0.01 * a.abs().min(1e6))),
    unary("asin", |a| libm::asin(a.clamp(-1.0, 1.0))),
    unary("acos", |a| libm::acos(a.clamp(-1.0, 1.0))),
    unary("atan", libm::atan),
    several("atan2", 2..=2, |a| libm::atan2(a[0] + 0.0, a[1] + 0.0)),
    unary("sinh", libm::sinh),
    unary("cosh", libm::cosh),
    unary("tanh", libm::tanh),
    unary("asinh", libm::asinh),
    unary("acosh", libm::acosh),
    unary("atanh", libm::atanh),
    unary("degrees", f64::to_degrees),
    unary("radians", f64::to_radians),
    unary("sqrt", f64::sqrt),
    unary("exp", libm::exp),
    unary("ln", libm::log),
    unary("log", libm::log10),
    several("pow", 2..=2, |a| libm::pow(a[0], a[1])),
    unary("abs", f64::abs),
    unary("floor", f64::floor),
    unary("ceil", f64::ceil),
    unary("int", f64::trunc),
    several("div", 2..=2, |a| (a[0] / a[1]).trunc()),
    several("mod", 2..=2, |a| denoise(libm::fmod(a[0], a[1]), 0.01 * a[0].abs().min(1e6))),
    fold("min", |a, b| if a < b || a.is_nan() { a } else { b }),
    fold("max", |a, b| if a > b || a.is_nan() { a } else { b }),
    several("select", 3..=4, select),
    several("clamp", 3..=3, |a| if a[1] <= a[2] { a[0].clamp(a[1], a[2]) } else { f64::NAN }),
    several("mix", 3..=3, |a| mix(a[0], a[1], a[2])),
    several("noise", 1..=2, |a| noise(a[0], a.get(1).copied().unwrap_or(0.0))),
    several("rand", 1..=4, |seeds| seeds.iter().fold(0.0, |mixed, &seed| random(mixed, seed))),
    several("smoothstep", 3..=3, |a| smoothstep(a[0], a[1], a[2])),
    spatial("vlength", 1, 1, |[a, ..]| Value::number(a.length())),
    spatial("vnormalize", 1, 3, |[a, ..]| Value::from_vec3(a.normalize_or_zero())),
    spatial("vdot", 2, 1, |[a, b, _]| Value::number(denoise(a.dot(b), a.abs().dot(b.abs())))),
    spatial("vcross", 2, 3, |[a, b, _]| tidy(a.cross(b), a.length() * b.length())),
    spatial("vrotate", 2, 3, |[a, degrees, _]| tidy(Order::XYZ.rotation(degrees) * a, a.length())),
    spatial("vaxis_rotate", 3, 3, |[a, axis, degrees]| {
        tidy(rotation_about(axis / axis.length(), degrees.x) * a, a.length())
    }),
];

fn tidy(vector: DVec3, magnitude: f64) -> Value {
    Value::from_vec3(vector.map(|part| denoise(part, magnitude)))
}

fn select(arguments: &[f64]) -> f64 {
    match arguments[0] {
        test if test.is_nan() => test,
        test if test < 0.0 => arguments[1],
        test if test > 0.0 => arguments[arguments.len() - 1],
        _ => arguments[2],
    }
}

/// A number in 0..1 that depends on every bit of both.
fn random(earlier: f64, seed: f64) -> f64 {
    if seed.is_nan() || earlier.is_nan() {
        return f64::NAN;
    }
    let stream = scatter((seed + 0.0).to_bits()).to_bits().rotate_left(20);
    scatter(stream.wrapping_add(earlier.to_bits()))
}

fn smoothstep(from: f64, to: f64, x: f64) -> f64 {
    smoothed(if x == to { 1.0 } else { ((x - from) / (to - from)).clamp(0.0, 1.0) })
}

/// Random heights in -1..1 at the whole numbers, joined with no jump in speed or acceleration.
fn noise(x: f64, seed: f64) -> f64 {
    // Adding zero makes -0 the same seed as 0.
    let stream = scatter((seed + 0.0).to_bits()).to_bits().rotate_left(20);
    let height = |cell: f64| 2.0 * scatter(stream.wrapping_add(cell as i64 as u64)) - 1.0;
    let (cell, t) = (x.floor(), x - x.floor());
    mix(height(cell), height(cell + 1.0), t * t * t * (10.0 + t * (6.0 * t - 15.0)))
}

impl Function {
    pub(super) fn check_count(&self, count: usize) -> Result<(), Diagnostic> {
        let wanted = match (*self.arguments.start(), *self.arguments.end()) {
            _ if self.arguments.contains(&count) => return Ok(()),
            (1, 1) => "1 argument".to_owned(),
            (least, usize::MAX) => format!("{least} or more arguments"),
            (least, most) if least == most => format!("{least} arguments"),
            (least, most) if most == least + 1 => format!("{least} or {most} arguments"),
            (least, most) => format!("{least} to {most} arguments"),
        };
        Err(Diagnostic::error(format!("`{}` takes {wanted}, not {count}", self.name)))
    }

    pub(super) fn apply(&self, arguments: &[Value]) -> Value {
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(Value::ZERO);
        match self.body {
            Body::Unary(body) => arguments[0].map(body),
            Body::Fold(body) => arguments[1..].iter().fold(arguments[0], |a, b| a.zip(*b, body)),
            Body::Spatial(body, _) => body([0, 1, 2].map(|index| argument(index).to_vec3())),
            Body::Several(body) => {
                let size = arguments.iter().map(Value::size).max().unwrap_or(1);
                Value::from_fn(size, |part| {
                    body(&[0, 1, 2, 3].map(|index| argument(index).part(part))[..arguments.len()])
                })
            }
        }
    }
}
