//! Formats values, transforms and figures in POV-Ray's syntax. Each goes on one line, so that the
//! scene's own lines keep their numbers.

use std::ops::Range;

use glam::{DQuat, DVec3};
use rustc_hash::FxHashMap;

use crate::math::{Order, Precision, Transform, Value};
use crate::rig::MannequinShape;

const MOST_CACHED_ROTATIONS: usize = 7000;

/// The most bytes that go between one pair of quotes. POV-Ray allows a few more.
const LONGEST_STRING: usize = 250;
/// The length of an escape such as `\u00E9`.
const LONGEST_ESCAPE: usize = 6;

/// The texts of the first rotations that were formatted, all at one precision. Finding the angles
/// is slow, and a bone that rests or loops has the same ones again and again.
#[derive(Default)]
pub struct RotationCache {
    /// Where each rotation's text is in `texts`, by the bits of its quaternion.
    ranges: FxHashMap<[u64; 4], Range<usize>>,
    texts: Vec<u8>,
}

/// Appends POV-Ray's syntax for one thing after another to a buffer.
pub struct ValueFormatter<'a> {
    pub out: &'a mut Vec<u8>,
    pub precision: Precision,
}

impl ValueFormatter<'_> {
    /// Appends text as it is.
    pub fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// Appends text as it must stand between quotes.
    pub fn escaped(&mut self, text: &str) {
        for character in text.chars() {
            self.escaped_character(character);
        }
    }

    fn escaped_character(&mut self, character: char) {
        match character {
            '"' | '\\' => self.out.extend([b'\\', character as u8]),
            ' '..='~' => self.out.push(character as u8),
            _ => {
                // POV-Ray's characters have 16 bits, so any other becomes a replacement character.
                let code = u16::try_from(character).unwrap_or(0xFFFD);
                self.text(&format!("\\u{code:04X}"));
            }
        }
    }

    /// Appends a string. One that is too long for POV-Ray becomes a `concat` of shorter ones.
    pub fn string(&mut self, text: &str) {
        let start = self.out.len();
        let mut piece_start = start;
        self.out.push(b'"');
        for character in text.chars() {
            if self.out.len() - piece_start > LONGEST_STRING - LONGEST_ESCAPE {
                self.text("\",\"");
                piece_start = self.out.len();
            }
            self.escaped_character(character);
        }
        self.out.push(b'"');

        if piece_start != start {
            self.out.splice(start..start, *b"concat(");
            self.out.push(b')');
        }
    }

    fn number(&mut self, number: f64) {
        self.precision.write(number, self.out);
    }

    fn vector(&mut self, components: &[f64]) {
        for (index, &component) in components.iter().enumerate() {
            self.out.push(if index == 0 { b'<' } else { b',' });
            self.number(component);
        }
        self.out.push(b'>');
    }

    /// Appends a number or a vector.
    pub fn value(&mut self, value: Value) {
        match value.as_number() {
            Some(number) => self.number(number),
            None => self.vector(value.parts()),
        }
    }

    /// Appends a value, with parentheses if it is a negative number. Commas are optional in
    /// POV-Ray, so in many places a bare minus sign would be read as a subtraction.
    pub fn guarded_value(&mut self, value: Value) {
        match value.as_number() {
            Some(number) if Precision::is_written_negative(number) => {
                self.text("(");
                self.number(number);
                self.text(")");
            }
            _ => self.value(value),
        }
    }

    /// Appends a transform as `scale`, `rotate` and `translate`.
    pub fn transform(&mut self, transform: &Transform, cache: &mut RotationCache) {
        if transform.scale != 1.0 {
            self.text("scale ");
            self.guarded_value(Value::number(transform.scale));
            self.text(" ");
        }
        self.text("rotate ");
        self.rotation(transform.rotation, cache);
        self.text(" translate ");
        self.vector(&transform.translation.to_array());
    }

    fn rotation(&mut self, rotation: DQuat, cache: &mut RotationCache) {
        let bits = rotation.to_array().map(f64::to_bits);
        if let Some(range) = cache.ranges.get(&bits) {
            self.out.extend_from_slice(&cache.texts[range.clone()]);
            return;
        }

        let start = self.out.len();
        self.vector(&Order::XYZ.angles(rotation).to_array());

        if cache.ranges.len() < MOST_CACHED_ROTATIONS {
            let cached_start = cache.texts.len();
            cache.texts.extend_from_slice(&self.out[start..]);
            cache.ranges.insert(bits, cached_start..cache.texts.len());
        }
    }

    /// Appends a transform as one `matrix`.
    pub fn matrix(&mut self, transform: &Transform) {
        self.text("matrix ");
        self.vector(transform.rows().map(|row| row.to_array()).as_flattened());
    }

    /// Appends one of the lists in a `mesh2`.
    pub fn mesh_list(&mut self, keyword: &str, values: impl ExactSizeIterator<Item = Value>) {
        self.text(&format!("{keyword} {{ {}", values.len()));
        for value in values {
            self.text(",");
            self.value(value);
        }
        self.text(" } ");
    }

    /// Appends one shape of a mannequin.
    pub fn shape(&mut self, shape: &MannequinShape) {
        match *shape {
            MannequinShape::Ball { centre, radius } => {
                self.text("sphere{");
                self.point_and_radius(centre, radius);
            }
            MannequinShape::Cone { from, from_radius, to, to_radius } => {
                self.text("cone{");
                self.point_and_radius(from, from_radius);
                self.text(",");
                self.point_and_radius(to, to_radius);
            }
        }
        self.text("} ");
    }

    fn point_and_radius(&mut self, point: DVec3, radius: f64) {
        self.vector(&point.to_array());
        self.text(",");
        self.number(radius);
    }
}
