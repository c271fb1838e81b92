//! CLOTH.

use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::physics::ClothPins;
use crate::script::spec::{
    Defines, FieldInfo, Line, NameKind, NoteRule, OptionSpec, StatementInfo, StatementSpec,
    ValueKind, ValueSpec,
};
use crate::script::syntax::{Field, Name, expression, whole_number_in};

pub const CLOTH: StatementSpec<ClothLine> = StatementSpec {
    info: StatementInfo {
        keyword: "CLOTH",
        summary: "A cloth that drapes, and flutters in the wind.",
        example: "CLOTH:Flag:corners=<0,2,0>,<1.5,2,0>,<1.5,3,0>,<0,3,0>:pin=4..1",
        fields: &[FieldInfo::new("name", ValueKind::NewName, "The cloth's name.")],
        options: &[&CORNERS, &PIN, &CELLS],
        notes: NoteRule::FILM_WORD,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: Some(Defines { kind: NameKind::SoftBody, name: |line| &line.name }),
};

const CORNERS: OptionSpec<Vec<Expression>> = OptionSpec::new(
    "corners",
    ValueSpec::new(ValueKind::Expression, "four points between commas", "<0,0,0>,x,x+y,y", corners),
    "Its corners, in order around it. Those that are pinned may move.",
);
const PIN: OptionSpec<ClothPins> = OptionSpec::new(
    "pin",
    ValueSpec::new(ValueKind::Expression, "corners and edges between commas", "1,3..4", pins),
    "The corners that are held, from 1 to 4, and whole edges such as `1..2`.",
);
const CELLS: OptionSpec<u32> = OptionSpec::new(
    "cells",
    ValueSpec::new(ValueKind::Expression, "a whole number from 2 to 200", "32", |field| {
        Ok(whole_number_in(field, 2.0..=200.0, "a whole number from 2 to 200")? as u32)
    }),
    "How finely it folds, in cells along its longer side; 20 by default.",
);

#[derive(Debug)]
pub struct ClothLine {
    pub name: Name,
    /// There are four.
    pub corners: Vec<Expression>,
    pub pins: ClothPins,
    pub cells: u32,
}

fn parse(line: &Line<'_>) -> Result<ClothLine, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let mut options = line.options(&fields)?;
    Ok(ClothLine {
        name,
        corners: options
            .take(&CORNERS)
            .ok_or_else(|| line.shape_error("CLOTH needs `corners=`"))?,
        pins: options.take(&PIN).unwrap_or_default(),
        cells: options.take(&CELLS).unwrap_or(20),
    })
}

/// A comma ends a corner if what comes before it is a whole expression. Any other is inside a vector
/// or a call.
fn corners(field: Field<'_>) -> Result<Vec<Expression>, Diagnostic> {
    const MOST_COMMAS: usize = 200;
    let mut corners = Vec::new();
    let mut start = 0;
    for (comma, _) in field.text.match_indices(',').take(MOST_COMMAS) {
        if let Ok(corner) = expression(field.slice(&field.text[start..comma]).trim()) {
            corners.push(corner);
            start = comma + 1;
        }
    }
    corners.push(expression(field.slice(&field.text[start..]).trim())?);
    if corners.len() != 4 {
        return Err(field.error(format!("a cloth has 4 corners, not {}", corners.len())));
    }
    Ok(corners)
}

fn pins(field: Field<'_>) -> Result<ClothPins, Diagnostic> {
    let mut pins = ClothPins::default();
    for item in field.comma_separated() {
        let Some((one, other)) = item.split_once("..") else {
            pins.corners[corner_index(item)?] = true;
            continue;
        };
        match [corner_index(one)?, corner_index(other)?] {
            [one, other] if (one + 1) % 4 == other => pins.edges[one] = true,
            [one, other] if (other + 1) % 4 == one => pins.edges[other] = true,
            _ => {
                return Err(item
                    .expected("an edge")
                    .help("the edges are 1..2, 2..3, 3..4 and 4..1"));
            }
        }
    }
    Ok(pins)
}

fn corner_index(field: Field<'_>) -> Result<usize, Diagnostic> {
    Ok(whole_number_in(field, 1.0..=4.0, "the number of a corner, from 1 to 4")? as usize - 1)
}
