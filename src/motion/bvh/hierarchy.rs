//! The tree of joints.

use glam::{DQuat, DVec3};

use super::words::Words;
use crate::diagnostic::Diagnostic;
use crate::math::Axis;
use crate::motion::clip::{Column, Joint};

const MOST_JOINTS: usize = 10_000;
const DEEPEST: usize = 1000;
const MOST_CHANNELS: usize = 9;

/// Reads up to and including the word MOTION, and returns at least one joint.
pub fn read(words: &mut Words<'_>) -> Result<Vec<Joint>, Diagnostic> {
    let mut joints: Vec<Joint> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    loop {
        let word = words.next();
        match (word.to_ascii_uppercase().as_str(), open.last().copied()) {
            ("HIERARCHY", None) => {}
            ("MOTION", None) if !joints.is_empty() => return Ok(joints),
            ("ROOT", parent @ None) | ("JOINT", parent @ Some(_)) => {
                if joints.len() == MOST_JOINTS || open.len() == DEEPEST {
                    let limits =
                        format!("a recording may have {MOST_JOINTS} joints, {DEEPEST} deep");
                    let error = Diagnostic::error("this joint is one too many");
                    return Err(error.at(words.text.span_of(word)).help(limits));
                }
                let name = words.name().to_owned();
                words.expect("{")?;
                open.push(joints.len());
                let (offset, rest_rotation) = (DVec3::ZERO, DQuat::IDENTITY);
                joints.push(Joint {
                    name,
                    parent,
                    offset,
                    tail: None,
                    columns: Vec::new(),
                    rest_rotation,
                    is_still: false,
                });
            }
            ("OFFSET", Some(joint)) => joints[joint].offset = words.point()?,
            // Columns come in the order of the joints, so a joint's must precede its children.
            ("CHANNELS", Some(joint)) if joint + 1 == joints.len() => {
                joints[joint].columns = channels(words)?;
            }
            ("END" | "ENDSITE", Some(joint)) => joints[joint].tail = Some(end_site(words)?),
            ("}", Some(_)) => {
                open.pop();
            }
            (_, Some(_)) => {
                return Err(words.unexpected(word, "OFFSET, CHANNELS, JOINT, End Site or `}`"));
            }
            (_, None) if joints.is_empty() => return Err(words.unexpected(word, "ROOT")),
            (_, None) => return Err(words.unexpected(word, "ROOT or MOTION")),
        }
    }
}

fn end_site(words: &mut Words<'_>) -> Result<DVec3, Diagnostic> {
    words.name();
    words.expect("{")?;
    words.expect("OFFSET")?;
    let offset = words.point()?;
    words.expect("}")?;
    Ok(offset)
}

fn channels(words: &mut Words<'_>) -> Result<Vec<Column>, Diagnostic> {
    let written = words.next();
    let count = written.parse::<usize>().ok().filter(|&count| count <= MOST_CHANNELS);
    let count = count.ok_or_else(|| words.unexpected(written, "a channel count from 0 to 9"))?;
    let column = |word: &str| {
        let axis = Axis::named(word.get(..1)?)?;
        match word[1..].to_ascii_lowercase().as_str() {
            "position" => Some(Column::Position(axis)),
            "rotation" => Some(Column::Rotation(axis)),
            "scale" => Some(Column::Ignored),
            _ => None,
        }
    };
    (0..count)
        .map(|_| {
            let word = words.next();
            column(word).ok_or_else(|| words.unexpected(word, "a channel such as `Xrotation`"))
        })
        .collect()
}
