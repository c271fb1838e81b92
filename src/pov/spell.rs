//! Writes values, transforms and figures in POV-Ray's syntax, always on one line.

use std::ops::Range;

use glam::{DQuat, DVec3};
use rustc_hash::FxHashMap;

use crate::math::{Order, Precision, Transform, Value};
use crate::rig::Part;

const MOST_ROTATIONS: usize = 7000;

/// The texts of the first rotations that were spelled, all at one precision. Finding the angles is
/// slow, and a bone that rests or loops has the same ones again and again.
#[derive(Default)]
pub struct SpelledRotations {
    places: FxHashMap<[u64; 4], Range<usize>>,
    texts: Vec<u8>,
}

pub struct Speller<'a> {
    pub out: &'a mut Vec<u8>,
    pub precision: Precision,
}

impl Speller<'_> {
    pub fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// Text as it must stand between quotes. POV-Ray's characters have 16 bits.
    pub fn escaped(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '"' | '\\' => self.out.extend([b'\\', character as u8]),
                ' '..='~' => self.out.push(character as u8),
                _ => self.text(&format!("\\u{:04X}", u16::try_from(character).unwrap_or(0xFFFD))),
            }
        }
    }

    /// A string, in pieces if it is longer than POV-Ray allows between quotes.
    pub fn string(&mut self, text: &str) {
        const LONGEST: usize = 250;
        let start = self.out.len();
        self.out.push(b'"');
        let mut opened = start;
        for character in text.chars() {
            if self.out.len() - opened > LONGEST - 6 {
                self.text("\",\"");
                opened = self.out.len();
            }
            self.escaped(character.encode_utf8(&mut [0; 4]));
        }
        self.out.push(b'"');
        if opened != start {
            self.out.splice(start..start, *b"concat(");
            self.out.push(b')');
        }
    }

    fn number(&mut self, number: f64) {
        self.precision.write(number, self.out);
    }

    fn vector(&mut self, parts: &[f64]) {
        for (index, &part) in parts.iter().enumerate() {
            self.out.push(if index == 0 { b'<' } else { b',' });
            self.number(part);
        }
        self.out.push(b'>');
    }

    /// Commas are optional in POV-Ray, so where a minus could be read as a subtraction, the caller
    /// asks for a negative number to be `guarded` by parentheses.
    pub fn value(&mut self, value: Value, guarded: bool) {
        match value.as_number() {
            Some(number) if guarded && Precision::is_written_negative(number) => {
                self.text("(");
                self.number(number);
                self.text(")");
            }
            Some(number) => self.number(number),
            None => self.vector(value.parts()),
        }
    }

    pub fn transform(&mut self, transform: &Transform, known: &mut SpelledRotations) {
        if transform.scale != 1.0 {
            self.text("scale ");
            self.value(Value::number(transform.scale), true);
            self.text(" ");
        }
        self.text("rotate ");
        self.rotation(transform.rotation, known);
        self.text(" translate ");
        self.vector(&transform.translation.to_array());
    }

    fn rotation(&mut self, rotation: DQuat, known: &mut SpelledRotations) {
        let bits = rotation.to_array().map(f64::to_bits);
        if let Some(place) = known.places.get(&bits) {
            return self.out.extend_from_slice(&known.texts[place.clone()]);
        }
        let start = self.out.len();
        self.vector(&Order::XYZ.angles(rotation).to_array());
        if known.places.len() < MOST_ROTATIONS {
            known
                .places
                .insert(bits, known.texts.len()..known.texts.len() + self.out.len() - start);
            known.texts.extend_from_slice(&self.out[start..]);
        }
    }

    pub fn matrix(&mut self, transform: &Transform) {
        self.text("matrix ");
        self.vector(transform.rows().map(|row| row.to_array()).as_flattened());
    }

    pub fn part(&mut self, part: &Part) {
        match *part {
            Part::Ball { centre, radius } => {
                self.text("sphere{");
                self.point_and_radius(centre, radius);
            }
            Part::Cone { from, from_radius, to, to_radius } => {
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
