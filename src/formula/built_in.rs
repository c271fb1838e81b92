//! The constants and the functions that every expression can name.

use glam::DVec3;

use super::functions::{FUNCTIONS, Function};
use super::measuring::MeasuringFunction;
use crate::math::Value;

pub const CONSTANT_NAMES: [&str; 4] = ["pi", "x", "y", "z"];

pub fn constant_named(name: &str) -> Option<Value> {
    match name {
        "pi" => Some(Value::number(std::f64::consts::PI)),
        "x" => Some(Value::from_vec3(DVec3::X)),
        "y" => Some(Value::from_vec3(DVec3::Y)),
        "z" => Some(Value::from_vec3(DVec3::Z)),
        _ => None,
    }
}

pub fn function_named(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.name == name)
}

pub fn is_built_in_constant(name: &str) -> bool {
    constant_named(name).is_some()
}

pub fn is_function(name: &str) -> bool {
    function_named(name).is_some() || MeasuringFunction::named(name).is_some()
}

pub fn function_names() -> impl Iterator<Item = &'static str> + Clone {
    let ordinary = FUNCTIONS.iter().map(|function| function.name);
    ordinary.chain(MeasuringFunction::ALL.map(MeasuringFunction::name))
}
