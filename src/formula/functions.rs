//! The functions of expressions. Those that POV-Ray has keep its names and meanings.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::random::{noise, random};
use crate::diagnostic::Diagnostic;
use crate::math::{Order, Value, denoise, mix, rotation_about};

/// A built-in function.
#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    /// How many arguments it may be given.
    arguments: RangeInclusive<usize>,
    pub implementation: Implementation,
}

/// How a function computes its result. A function of numbers works on vectors part by part.
#[derive(Debug)]
pub enum Implementation {
    /// It takes one number.
    Unary(fn(f64) -> f64),
    /// It takes up to four numbers.
    Several(fn(&[f64]) -> f64),
    /// It takes any count of numbers, and combines them two at a time.
    Fold(fn(f64, f64) -> f64),
    /// It takes up to three vectors of 3 parts.
    Spatial { compute: fn([DVec3; 3]) -> Value, result_size: usize },
}

impl Function {
    /// Checks that the function can take this many arguments.
    pub fn check_count(&self, count: usize) -> Result<(), Diagnostic> {
        if self.arguments.contains(&count) {
            return Ok(());
        }

        let least = *self.arguments.start();
        let wanted = match *self.arguments.end() {
            1 => "1 argument".to_owned(),
            usize::MAX => format!("{least} or more arguments"),
            most if most == least => format!("{least} arguments"),
            most if most == least + 1 => format!("{least} or {most} arguments"),
            most => format!("{least} to {most} arguments"),
        };
        Err(Diagnostic::error(format!("`{}` takes {wanted}, not {count}", self.name)))
    }

    pub fn apply(&self, arguments: &[Value]) -> Value {
        match self.implementation {
            Implementation::Unary(compute) => arguments[0].map(compute),
            Implementation::Several(compute) => apply_to_each_part(compute, arguments),
            Implementation::Fold(combine) => {
                let mut result = arguments[0];
                for &argument in &arguments[1..] {
                    result = result.zip(argument, combine);
                }
                result
            }
            Implementation::Spatial { compute, .. } => {
                let mut vectors = [DVec3::ZERO; 3];
                for (vector, argument) in vectors.iter_mut().zip(arguments) {
                    *vector = argument.to_vec3();
                }
                compute(vectors)
            }
        }
    }
}

fn apply_to_each_part(compute: fn(&[f64]) -> f64, arguments: &[Value]) -> Value {
    let size = arguments.iter().map(Value::size).max().unwrap_or(1);
    Value::from_fn(size, |part| {
        let mut numbers = [0.0; 4];
        for (number, argument) in numbers.iter_mut().zip(arguments) {
            *number = argument.part(part);
        }
        compute(&numbers[..arguments.len()])
    })
}

/// The sizes that the result of a spatial function can have.
const NUMBER: usize = 1;
const VECTOR: usize = 3;

pub static FUNCTIONS: &[Function] = &[
    unary("sin", |a| denoise_periodic(libm::sin(a), a)),
    unary("cos", |a| denoise_periodic(libm::cos(a), a)),
    unary("tan", |a| denoise_periodic(libm::tan(a), a)),
    unary("asin", |a| libm::asin(a.clamp(-1.0, 1.0))),
    unary("acos", |a| libm::acos(a.clamp(-1.0, 1.0))),
    unary("atan", libm::atan),
    // Adding zero turns -0 into 0, so that the angle does not depend on the sign of a zero.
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
    several("mod", 2..=2, |a| denoise_periodic(libm::fmod(a[0], a[1]), a[0])),
    fold("min", |a, b| if a < b || a.is_nan() { a } else { b }),
    fold("max", |a, b| if a > b || a.is_nan() { a } else { b }),
    several("select", 3..=4, select),
    several("clamp", 3..=3, |a| clamp(a[0], a[1], a[2])),
    several("mix", 3..=3, |a| mix(a[0], a[1], a[2])),
    several("noise", 1..=2, |a| noise(a[0], a.get(1).copied().unwrap_or(0.0))),
    several("rand", 1..=4, random),
    several("smoothstep", 3..=3, |a| smoothstep(a[0], a[1], a[2])),
    spatial("vlength", 1, NUMBER, |[a, ..]| Value::number(a.length())),
    spatial("vnormalize", 1, VECTOR, |[a, ..]| Value::from_vec3(a.normalize_or_zero())),
    spatial("vdot", 2, NUMBER, |[a, b, _]| Value::number(denoise(a.dot(b), a.abs().dot(b.abs())))),
    spatial("vcross", 2, VECTOR, |[a, b, _]| denoise_vector(a.cross(b), a.length() * b.length())),
    spatial("vrotate", 2, VECTOR, |[a, degrees, _]| {
        denoise_vector(Order::XYZ.rotation(degrees) * a, a.length())
    }),
    spatial("vaxis_rotate", 3, VECTOR, |[a, axis, degrees]| {
        denoise_vector(rotation_about(axis / axis.length(), degrees.x) * a, a.length())
    }),
];

const fn unary(name: &'static str, compute: fn(f64) -> f64) -> Function {
    Function { name, arguments: 1..=1, implementation: Implementation::Unary(compute) }
}

const fn several(
    name: &'static str,
    arguments: RangeInclusive<usize>,
    compute: fn(&[f64]) -> f64,
) -> Function {
    Function { name, arguments, implementation: Implementation::Several(compute) }
}

const fn fold(name: &'static str, combine: fn(f64, f64) -> f64) -> Function {
    Function { name, arguments: 2..=usize::MAX, implementation: Implementation::Fold(combine) }
}

const fn spatial(
    name: &'static str,
    arguments: usize,
    result_size: usize,
    compute: fn([DVec3; 3]) -> Value,
) -> Function {
    let implementation = Implementation::Spatial { compute, result_size };
    Function { name, arguments: arguments..=arguments, implementation }
}

/// Removes the rounding noise from the result of a periodic function. For example, `sin(pi)` is
/// 1e-16 only because pi is rounded, and that error grows with the argument.
fn denoise_periodic(result: f64, argument: f64) -> f64 {
    denoise(result, 0.01 * argument.abs().min(1e6))
}

fn denoise_vector(vector: DVec3, magnitude: f64) -> Value {
    Value::from_vec3(vector.map(|part| denoise(part, magnitude)))
}

/// Chooses by the sign of the first argument. With three arguments, zero counts as positive.
fn select(arguments: &[f64]) -> f64 {
    let test = arguments[0];
    if test.is_nan() {
        test
    } else if test < 0.0 {
        arguments[1]
    } else if test > 0.0 {
        arguments[arguments.len() - 1]
    } else {
        arguments[2]
    }
}

/// Gives NaN for bounds in the wrong order, where `f64::clamp` would panic.
fn clamp(x: f64, low: f64, high: f64) -> f64 {
    if low <= high { x.clamp(low, high) } else { f64::NAN }
}

fn smoothstep(from: f64, to: f64, x: f64) -> f64 {
    // The first case avoids 0 / 0 where all three are equal.
    let share = if x == to { 1.0 } else { ((x - from) / (to - from)).clamp(0.0, 1.0) };
    crate::math::smoothstep(share)
}
