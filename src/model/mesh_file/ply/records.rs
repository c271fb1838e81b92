//! Reads a PLY file's header, and then its records one at a time.
//!
//! Nothing is set aside for a count that the file states, so memory grows only with what it holds.

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::{DVec2, DVec3, DVec4};
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{
    ElementDef, Encoding, Header, Property, PropertyAccess, PropertyAccessResult,
};

use crate::diagnostic::{lines, quoted};
use crate::files::{decode, is_utf16};

/// The names that programs give to each of these properties.
pub const RED_NAMES: [&str; 3] = ["red", "diffuse_red", "r"];
pub const U_NAMES: [&str; 4] = ["s", "u", "texture_u", "texture_s"];

/// The properties that kf uses, of a record of any element. Those that it lacks are zero.
#[derive(Default)]
pub struct Record {
    pub position: DVec3,
    pub normal: DVec3,
    pub uv: DVec2,
    /// Red, green, blue and alpha, on the file's own scale.
    pub colour: DVec4,
    /// The vertices of a face, or of a strip of triangles.
    pub corners: Vec<f64>,
    /// The u and the v of each of a face's corners.
    pub corner_uvs: Vec<f64>,
    /// Which of the file's images a face shows.
    pub image_number: f64,
}

impl PropertyAccess for Record {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        match name {
            "vertex_indices" | "vertex_index" => self.corners = to_list(property),
            "texcoord" => self.corner_uvs = to_list(property),
            _ => {
                if let Some(field) = self.number_named(name) {
                    *field = to_number(&property);
                }
            }
        }
        PropertyAccessResult::Set
    }
}

impl Record {
    fn number_named(&mut self, name: &str) -> Option<&mut f64> {
        Some(match name {
            "x" => &mut self.position.x,
            "y" => &mut self.position.y,
            "z" => &mut self.position.z,
            "nx" => &mut self.normal.x,
            "ny" => &mut self.normal.y,
            "nz" => &mut self.normal.z,
            _ if RED_NAMES.contains(&name) => &mut self.colour.x,
            "green" | "diffuse_green" | "g" => &mut self.colour.y,
            "blue" | "diffuse_blue" | "b" => &mut self.colour.z,
            "alpha" => &mut self.colour.w,
            _ if U_NAMES.contains(&name) => &mut self.uv.x,
            "t" | "v" | "texture_v" | "texture_t" => &mut self.uv.y,
            "texnumber" => &mut self.image_number,
            _ => return None,
        })
    }
}

/// A property's value, which is NaN for a list.
fn to_number(property: &Property) -> f64 {
    match *property {
        Property::Double(number) => number,
        _ => property.to_f32_lossy().map_or(f64::NAN, f64::from),
    }
}

/// A property's values, of which a single number has none.
fn to_list(property: Property) -> Vec<f64> {
    match property {
        Property::ListChar(list) => list.into_iter().map(f64::from).collect(),
        Property::ListUChar(list) => list.into_iter().map(f64::from).collect(),
        Property::ListShort(list) => list.into_iter().map(f64::from).collect(),
        Property::ListUShort(list) => list.into_iter().map(f64::from).collect(),
        Property::ListInt(list) => list.into_iter().map(f64::from).collect(),
        Property::ListUInt(list) => list.into_iter().map(f64::from).collect(),
        Property::ListFloat(list) => list.into_iter().map(f64::from).collect(),
        Property::ListDouble(list) => list,
        _ => Vec::new(),
    }
}

/// A file, split after its header.
pub struct PlyFile {
    pub header: Header,
    /// How many lines the header takes.
    header_lines: usize,
    body: Vec<u8>,
}

impl PlyFile {
    pub fn open(mut bytes: Vec<u8>) -> Result<Self> {
        const END: &[u8] = b"end_header";
        if is_utf16(&bytes) {
            bytes = decode(bytes).into_bytes();
        }
        let end = memchr::memmem::find(&bytes, END).map(|start| start + END.len());
        let text = decode(bytes[..end.unwrap_or(bytes.len().min(100))].to_vec());
        ensure!(text.trim_start().starts_with("ply"), "it does not start with `ply`");
        let mut end = end.context("it is cut short: its header has no `end_header`")?;

        let header = parse_header(&text)?;
        // A binary body may itself start with any byte, so only one line break is dropped.
        end += bytes[end..].iter().take_while(|byte| b" \t".contains(byte)).count();
        let line_break = if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
        bytes.drain(..bytes.len().min(end + line_break));
        Ok(Self { header, header_lines: lines(&text).count(), body: bytes })
    }

    /// Calls `visit` with each record in turn, and the name of its element.
    pub fn read_records(self, mut visit: impl FnMut(&str, Record) -> Result<()>) -> Result<()> {
        let parser = Parser::<Record>::new();
        let is_text = self.header.encoding == Encoding::Ascii;
        let mut text = String::new();
        let mut bytes: &[u8] = &[];
        if is_text {
            text = decode(self.body);
        } else {
            bytes = &self.body;
        }
        let numbered = lines(&text).map(str::trim).zip(self.header_lines + 1..);
        let mut filled_lines = numbered.filter(|(line, _)| !line.is_empty());

        // A record with no properties takes no room, so any number of them would fit.
        for element in self.header.elements.values().filter(|known| !known.properties.is_empty()) {
            for index in 0..element.count {
                let record = match self.header.encoding {
                    Encoding::Ascii => match filled_lines.next() {
                        Some((line, number)) => Some(parse_line(line, number, element)?),
                        None => None,
                    },
                    Encoding::BinaryBigEndian => {
                        parser.read_big_endian_element(&mut bytes, element).ok()
                    }
                    Encoding::BinaryLittleEndian => {
                        parser.read_little_endian_element(&mut bytes, element).ok()
                    }
                };
                let Some(record) = record else {
                    bail!(
                        "it is cut short or damaged: its header counts {} of {}, but it holds {index}",
                        element.count,
                        quoted(&element.name)
                    );
                };
                visit(&element.name, record)?;
            }
        }
        Ok(())
    }
}

fn parse_header(text: &str) -> Result<Header> {
    let parser = Parser::<Record>::new();
    let mut plain = String::new();
    for (line, number) in lines(text).map(str::trim).zip(1..) {
        if line.is_empty() {
            continue;
        }
        let is_known = parser.read_header_line(line).is_ok();
        ensure!(is_known, "line {number} of its header, {}, is not PLY", quoted(line));
        plain += line;
        plain.push('\n');
    }
    parser.read_ply_header(&mut plain.as_bytes()).map_err(|cause| {
        anyhow!("its header is damaged: {}", cause.to_string().lines().next().unwrap_or_default())
    })
}

fn parse_line(line: &str, number: usize, element: &ElementDef) -> Result<Record> {
    let parsed = Parser::<Record>::new().read_ascii_element(line, element);
    parsed.ok().with_context(|| {
        let name = quoted(&element.name);
        format!("line {number}, {}, is not a {name} as the header describes one", quoted(line))
    })
}
