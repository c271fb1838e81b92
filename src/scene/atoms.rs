//! A trajectory in POV-Ray's language: its atoms at one moment, and a shape around all its steps.

use std::collections::BTreeMap;
use std::io;

use glam::DVec3;

use crate::math::Precision;
use crate::picture::{Colour, ColourScale};
use crate::timeline::{TrajectoryId, TrajectoryInstance};
use crate::trajectory::{Playhead, Solid, SolidColour};

const FINISH: &str = "finish { diffuse 0.68 specular 0.35 roughness 0.015 }";

/// POV-Ray refuses a cylinder with no length. The ends of one that is shorter than this share of
/// their distance from the origin could be written as the same point.
const SHORTEST_ROD: f64 = 1e-6;

/// The shapes that have one colour, which POV-Ray parses fastest if they share one texture.
#[derive(Default)]
struct Group {
    text: Vec<u8>,
    count: usize,
    /// The radius of the last shape, and the text that ended it. Most shapes have the same one.
    last_radius: Option<f64>,
    ending: Vec<u8>,
}

/// The identifier of one of a trajectory's things, such as `Atoms`.
pub fn atoms_name(id: TrajectoryId, kind: &str) -> String {
    format!("Kf_Trajectory_{kind}_{}", id.index())
}

/// Declares the atoms as one object, in the frame of the bone that carries them.
pub fn atoms_text(
    id: TrajectoryId,
    instance: &TrajectoryInstance,
    playhead: Playhead,
) -> io::Result<Vec<u8>> {
    let mut groups: BTreeMap<SolidColour, Group> = BTreeMap::new();
    instance.look.draw(&instance.trajectory, playhead, |shape, colour| {
        groups.entry(colour).or_default().add(shape, instance);
    })?;
    groups.retain(|_, group| group.count > 0);

    let name = atoms_name(id, "Atoms");
    let mut text = format!("#declare {name} = {}\n", opening(groups.len())).into_bytes();
    for (colour, group) in groups {
        text.extend(format!("{}\n", opening(group.count)).bytes());
        text.extend(group.text);
        text.extend(format!("texture {{ {} {FINISH} }} }}\n", pigment(colour)).bytes());
    }
    text.extend(b"}\n");
    Ok(text)
}

/// Declares a solid that holds every step, under the name of the atoms.
pub fn envelope_text(id: TrajectoryId, instance: &TrajectoryInstance) -> Vec<u8> {
    let envelope = instance.look.envelope(&instance.trajectory);
    let bounds = envelope.bounds();
    let name = atoms_name(id, "Atoms");
    let mut text = format!("#declare {name} = intersection {{\nbox{{").into_bytes();
    write_point(instance.to_carrier(bounds.min), &mut text);
    text.push(b',');
    write_point(instance.to_carrier(bounds.max), &mut text);
    text.extend(b"}\n");
    for cut in envelope.cuts() {
        text.extend(b"plane{");
        write_point(instance.axes * cut.normal, &mut text);
        write_last_number(cut.limit / cut.normal.length() * instance.unit, &mut text);
    }
    text.extend(b"}\n");
    text
}

impl Group {
    fn add(&mut self, shape: Solid, instance: &TrajectoryInstance) {
        let text = &mut self.text;
        match shape {
            Solid::Ball { centre, radius } => {
                text.extend_from_slice(b"sphere{");
                write_point(instance.to_carrier(centre), text);
                self.end_shape(radius * instance.unit);
            }
            Solid::Rod { ends, radius } => {
                let [start, end] = ends.map(|end| instance.to_carrier(end));
                if start.distance(end) <= SHORTEST_ROD * start.length().max(1.0) {
                    return;
                }
                text.extend_from_slice(b"cylinder{");
                write_point(start, text);
                text.push(b',');
                write_point(end, text);
                self.end_shape(radius * instance.unit);
            }
        }
    }

    fn end_shape(&mut self, radius: f64) {
        if self.last_radius.replace(radius) != Some(radius) {
            self.ending.clear();
            write_last_number(radius, &mut self.ending);
        }
        self.text.extend_from_slice(&self.ending);
        self.count += 1;
    }
}

/// The start of an object that holds this many others. POV-Ray warns of a union of fewer than two.
fn opening(count: usize) -> &'static str {
    match count {
        0 => "sphere { 0, 1e-9 no_image no_shadow no_reflection",
        1 => "object {",
        _ => "union {",
    }
}

fn pigment(colour: SolidColour) -> String {
    let colour = match colour {
        SolidColour::Fixed(hex) => Colour::from_hex(hex),
        SolidColour::OnScale(level) => ColourScale::at(f64::from(level) / f64::from(u8::MAX)),
    };
    let [red, green, blue, _] = colour.to_linear().to_array();
    format!("pigment {{ rgb <{red:.4},{green:.4},{blue:.4}> }}")
}

fn write_point(point: DVec3, text: &mut Vec<u8>) {
    for (opener, part) in b"<,,".iter().zip(point.to_array()) {
        text.push(*opener);
        Precision::SHAPES.write(part, text);
    }
    text.push(b'>');
}

/// Writes the number that ends a shape, and closes the shape.
fn write_last_number(number: f64, text: &mut Vec<u8>) {
    text.push(b',');
    Precision::DISPLAY.write(number, text);
    text.extend_from_slice(b"}\n");
}
