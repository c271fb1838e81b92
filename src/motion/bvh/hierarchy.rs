//! Reads a BVH file's tree of joints.

use glam::{DQuat, DVec3};

use super::words::Words;
use crate::diagnostic::Diagnostic;
use crate::math::Axis;
use crate::motion::clip::{Column, RecordedJoint};

const MAX_JOINTS: usize = 10_000;
const MAX_DEPTH: usize = 1000;
const MAX_CHANNELS: usize = 9;

/// Reads up to and including the word MOTION, and returns at least one joint.
pub fn read(words: &mut Words<'_>) -> Result<Vec<RecordedJoint>, Diagnostic> {
    let mut joints: Vec<RecordedJoint> = Vec::new();
    // These are the joints whose closing braces are still to come, the innermost last.
    let mut open: Vec<usize> = Vec::new();
    loop {
        let word = words.next();
        let innermost = open.last().copied();
        match (word.to_ascii_uppercase().as_str(), innermost) {
            ("HIERARCHY", None) => {}
            ("MOTION", None) if !joints.is_empty() => return Ok(joints),
            ("ROOT", None) | ("JOINT", Some(_)) => {
                if joints.len() == MAX_JOINTS || open.len() == MAX_DEPTH {
                    return Err(too_many_joints().at(words.span_of(word)));
                }
                open.push(joints.len());
                joints.push(read_opening(words, innermost)?);
            }
            ("OFFSET", Some(joint)) => joints[joint].offset = words.point()?,
            // Columns come in the order of the joints, so a joint's must precede its children.
            ("CHANNELS", Some(joint)) if joint + 1 == joints.len() => {
                joints[joint].columns = read_channels(words)?;
            }
            ("END" | "ENDSITE", Some(joint)) => joints[joint].tail = Some(read_end_site(words)?),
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

fn too_many_joints() -> Diagnostic {
    Diagnostic::error("this joint is one too many")
        .help(format!("a recording may have {MAX_JOINTS} joints, {MAX_DEPTH} deep"))
}

/// Reads a joint's name and its opening brace.
fn read_opening(words: &mut Words<'_>, parent: Option<usize>) -> Result<RecordedJoint, Diagnostic> {
    let name = words.name().to_owned();
    words.expect("{")?;
    Ok(RecordedJoint {
        name,
        parent,
        offset: DVec3::ZERO,
        tail: None,
        columns: Vec::new(),
        rest_rotation: DQuat::IDENTITY,
        is_still: false,
    })
}

/// Reads what follows the word End, and returns the offset in it.
fn read_end_site(words: &mut Words<'_>) -> Result<DVec3, Diagnostic> {
    words.name();
    words.expect("{")?;
    words.expect("OFFSET")?;
    let offset = words.point()?;
    words.expect("}")?;
    Ok(offset)
}

/// Reads a count and that many names of channels.
fn read_channels(words: &mut Words<'_>) -> Result<Vec<Column>, Diagnostic> {
    let written_count = words.next();
    let Ok(count @ ..=MAX_CHANNELS) = written_count.parse::<usize>() else {
        return Err(words.unexpected(written_count, "a channel count from 0 to 9"));
    };

    let mut columns = Vec::new();
    for _ in 0..count {
        let word = words.next();
        let Some(column) = column_of_channel(word) else {
            return Err(words.unexpected(word, "a channel such as `Xrotation`"));
        };
        columns.push(column);
    }
    Ok(columns)
}

fn column_of_channel(name: &str) -> Option<Column> {
    let (axis, quantity) = name.split_at_checked(1)?;
    let axis = Axis::named(axis)?;
    match quantity.to_ascii_lowercase().as_str() {
        "position" => Some(Column::Position(axis)),
        "rotation" => Some(Column::Rotation(axis)),
        "scale" => Some(Column::Ignored),
        _ => None,
    }
}
