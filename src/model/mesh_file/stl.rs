//! Reads an STL file, as text or in binary.

use std::io::Cursor;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::{DVec3, DVec4, Vec3};
use rustc_hash::FxHashMap;
use stl_io::{Triangle, create_stl_reader};

use super::contents::{
    MeshFile, MeshPiece, PLAIN_MATERIAL, UNNAMED_OBJECT, WHITE_MATERIAL, check_has_faces,
    check_triangle_count, linear_colour,
};
use crate::diagnostic::{Diagnostic, lines, plural, quoted};
use crate::files::{decode, is_utf16};

/// A binary file has a title, a count of triangles, and then a record for each.
const TITLE_BYTES: usize = 80;
const HEADER_BYTES: usize = TITLE_BYTES + 4;
const RECORD_BYTES: usize = 50;
/// How much of a file is looked at to tell whether it is text.
const OPENING_BYTES: usize = 1024;

pub fn read(bytes: Vec<u8>) -> Result<MeshFile> {
    let file = if is_text(&bytes) { read_text(&decode(bytes))? } else { read_binary(bytes)? };
    check_has_faces(&file.pieces, 0)?;
    Ok(file)
}

/// A binary file's title may start with "solid" too, so only its length or its zeros tell it apart.
fn is_text(bytes: &[u8]) -> bool {
    if stated_count(bytes).is_some_and(|count| binary_length(count) == bytes.len() as u64) {
        return false;
    }
    let opening = &bytes[..bytes.len().min(OPENING_BYTES)];
    !opening.contains(&0) || (is_utf16(opening) && !decode(opening.to_vec()).contains('\0'))
}

fn stated_count(bytes: &[u8]) -> Option<usize> {
    let count = bytes.get(TITLE_BYTES..)?.first_chunk()?;
    Some(u32::from_le_bytes(*count) as usize)
}

fn binary_length(count: usize) -> u64 {
    HEADER_BYTES as u64 + RECORD_BYTES as u64 * count as u64
}

fn read_binary(mut bytes: Vec<u8>) -> Result<MeshFile> {
    let count = stated_count(&bytes).context("it is cut short within its header")?;
    let room = (bytes.len() - HEADER_BYTES) / RECORD_BYTES;
    let counts = format!("its header counts {}, but it holds {room}", plural(count, "triangle"));
    ensure!(count <= room, "it is cut short or damaged: {counts}");
    ensure!(count > 0 || room == 0, "{counts}");
    check_triangle_count(count)?;

    let colours = FacetColours::of_title(&bytes[..TITLE_BYTES]);
    // Without its title, the file cannot be mistaken for text.
    bytes[..TITLE_BYTES].fill(b'\n');

    let mut builder = PieceBuilder::new();
    let mut cursor = Cursor::new(&bytes);
    let records = bytes[HEADER_BYTES..].as_chunks::<RECORD_BYTES>().0;
    for (triangle, [.., low, high]) in create_stl_reader(&mut cursor)?.zip(records) {
        builder.add(&triangle?, colours.own_colour(u16::from_le_bytes([*low, *high])));
    }

    let mut file = builder.finish(&colours);
    if room > count {
        file.remarks.push(Diagnostic::warning(format!("the model may be incomplete: {counts}")));
    }
    Ok(file)
}

fn read_text(text: &str) -> Result<MeshFile> {
    let plain = PlainText::of(text)?;
    let mut builder = PieceBuilder::new();
    let mut cursor = Cursor::new(&plain.text);
    for (triangle, line) in create_stl_reader(&mut cursor)?.zip(plain.facet_lines) {
        let triangle = triangle.map_err(|cause| {
            anyhow!("the facet at line {line} is damaged: {}", quoted(&cause.to_string()))
        })?;
        builder.add(&triangle, None);
    }
    Ok(builder.finish(&FacetColours::VisCam))
}

/// A text file in the one form that `stl_io` reads: a single solid, in lower case.
struct PlainText {
    text: String,
    /// The line of the original at which each facet starts.
    facet_lines: Vec<usize>,
}

impl PlainText {
    fn of(original: &str) -> Result<Self> {
        let mut text = String::from("solid \n");
        let mut facet_lines = Vec::new();
        let mut is_in_facet = false;
        let mut is_ended = false;
        for (line, number) in lines(original).zip(1..) {
            let Some(keyword) = line.split_whitespace().next() else { continue };
            let keyword = keyword.to_ascii_lowercase();
            is_ended = keyword == "endsolid";
            if is_in_facet {
                text += line;
                text.push('\n');
                is_in_facet = keyword != "endfacet";
            } else if keyword == "facet" {
                // The stated normal is never used, and is often NaN for a sliver.
                text += "facet normal 0 0 0\n";
                facet_lines.push(number);
                is_in_facet = true;
            } else if keyword != "solid" && keyword != "endsolid" {
                bail!("line {number} has {} where STL has `solid` or `facet`", quoted(&keyword));
            }
        }
        ensure!(is_ended, "it is cut short: it does not end with `endsolid`");
        check_triangle_count(facet_lines.len())?;

        text += "endsolid\n";
        text.make_ascii_lowercase();
        Ok(Self { text, facet_lines })
    }
}

/// The two ways in which a binary file keeps a colour in the last 16 bits of each record.
enum FacetColours {
    /// The top bit marks a facet that has a colour, and blue is in the lowest five.
    VisCam,
    /// The top bit marks a facet that has the title's colour, and red is in the lowest five.
    Magics { whole: DVec4 },
}

const TOP_BIT: u16 = 1 << 15;

impl FacetColours {
    fn of_title(title: &[u8]) -> Self {
        const KEY: &[u8] = b"COLOR=";
        if let Some(start) = memchr::memmem::find(title, KEY)
            && let Some(levels) = title[start + KEY.len()..].first_chunk::<3>()
        {
            let levels = DVec3::from(levels.map(f64::from)) / 255.0;
            return Self::Magics { whole: linear_colour(levels, 1.0) };
        }
        Self::VisCam
    }

    /// The 15 bits of a facet's own colour, if it has one.
    fn own_colour(&self, attribute: u16) -> Option<u16> {
        let has_colour = match self {
            Self::VisCam => attribute & TOP_BIT != 0,
            // Programs that colour only the whole leave each record's bits at zero.
            Self::Magics { .. } => attribute & TOP_BIT == 0 && attribute != 0,
        };
        if has_colour { Some(attribute & !TOP_BIT) } else { None }
    }

    fn linear(&self, own_colour: Option<u16>) -> DVec4 {
        let Some(bits) = own_colour else {
            return match self {
                Self::VisCam => PLAIN_MATERIAL.colour,
                Self::Magics { whole } => *whole,
            };
        };
        let shifts = match self {
            Self::VisCam => [10, 5, 0],
            Self::Magics { .. } => [0, 5, 10],
        };
        linear_colour(DVec3::from(shifts.map(|shift| f64::from((bits >> shift) & 31) / 31.0)), 1.0)
    }
}

/// Gathers triangles, and shares the vertices that have one position and one colour.
struct PieceBuilder {
    piece: MeshPiece,
    /// The colour bits of each vertex.
    own_colours: Vec<Option<u16>>,
    vertices: FxHashMap<([u32; 3], Option<u16>), u32>,
}

impl PieceBuilder {
    fn new() -> Self {
        let piece = MeshPiece::new(UNNAMED_OBJECT, PLAIN_MATERIAL);
        Self { piece, own_colours: Vec::new(), vertices: FxHashMap::default() }
    }

    fn add(&mut self, triangle: &Triangle, own_colour: Option<u16>) {
        let corners = triangle.vertices.map(|vertex| self.vertex(vertex.0, own_colour));
        self.piece.triangles.push(corners);
    }

    fn vertex(&mut self, position: [f32; 3], own_colour: Option<u16>) -> u32 {
        let next = self.piece.positions.len() as u32;
        let vertex = *self.vertices.entry((position.map(f32::to_bits), own_colour)).or_insert(next);
        if vertex == next {
            self.piece.positions.push(Vec3::from(position).as_dvec3());
            self.own_colours.push(own_colour);
        }
        vertex
    }

    fn finish(self, colours: &FacetColours) -> MeshFile {
        let mut piece = self.piece;
        if self.own_colours.iter().any(Option::is_some) {
            piece.material = WHITE_MATERIAL;
            piece.colours = self.own_colours.iter().map(|&bits| colours.linear(bits)).collect();
        } else {
            piece.material.colour = colours.linear(None);
        }
        MeshFile { pieces: vec![piece], ..MeshFile::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FACET: &str = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\n\
                         vertex 0 3 0\nendloop\nendfacet\n";

    /// A binary file of one triangle.
    fn binary(title: &[u8], count: u32, attribute: u16) -> Vec<u8> {
        let mut bytes = title.to_vec();
        bytes.resize(TITLE_BYTES, b' ');
        bytes.extend(count.to_le_bytes());
        for number in [0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0] {
            bytes.extend((number as f32).to_le_bytes());
        }
        bytes.extend(attribute.to_le_bytes());
        bytes
    }

    fn piece_of(bytes: impl Into<Vec<u8>>) -> MeshPiece {
        read(bytes.into()).unwrap().pieces.remove(0)
    }

    fn error_of(bytes: impl Into<Vec<u8>>) -> String {
        read(bytes.into()).err().unwrap().to_string()
    }

    #[test]
    fn every_form_gives_the_same_triangle() {
        let text = format!("solid\n{FACET}endsolid\n");
        let padded = [binary(b"solid part", 1, 0), vec![0; 2]].concat();
        let odd_text = text.to_uppercase().replace("0 0 1", "NaN NaN NaN").replace('\n', "\r");
        for bytes in [text.into(), odd_text.into(), binary(b"solid part", 1, 0), padded] {
            assert_eq!(piece_of(bytes).positions, [DVec3::ZERO, DVec3::X * 2.0, DVec3::Y * 3.0]);
        }
    }

    #[test]
    fn every_solid_of_a_text_is_read() {
        let solid = format!("solid a\n{FACET}endsolid a\n");
        assert_eq!(piece_of(solid.repeat(2)).triangles, [[0, 1, 2]; 2]);
    }

    #[test]
    fn colours_are_read_by_either_convention() {
        let red = DVec4::new(1.0, 0.0, 0.0, 1.0);
        let green = DVec4::new(0.0, 1.0, 0.0, 1.0);
        let magics = b"COLOR=\x00\xff\x00\xff";
        assert_eq!(piece_of(binary(b"", 1, 0xfc00)).colours, [red; 3]);
        assert_eq!(piece_of(binary(magics, 1, 0x001f)).colours, [red; 3]);
        assert_eq!(piece_of(binary(magics, 1, 0x801f)).material.colour, green);
        assert!(piece_of(binary(b"", 1, 0x2020)).colours.is_empty());
    }

    #[test]
    fn damage_is_named() {
        assert_eq!(
            error_of(binary(b"solid part", u32::MAX, 0)),
            "it is cut short or damaged: its header counts 4294967295 triangles, but it holds 1"
        );
        assert_eq!(error_of(binary(b"", 0, 0)), "its header counts 0 triangles, but it holds 1");
        assert_eq!(error_of([0; 30]), "it is cut short within its header");
        assert!(error_of(format!("solid\n{FACET}")).contains("does not end with `endsolid`"));
        assert!(error_of("<html>").starts_with("line 1 has `<html>` where"));

        let bad_number = format!("solid\n{FACET}{}endsolid", FACET.replace('3', "3,5"));
        assert!(error_of(bad_number).starts_with("the facet at line 9 is damaged"));
    }
}
