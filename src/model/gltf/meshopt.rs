//! Unpacks a buffer view that `EXT_meshopt_compression` has packed.

use anyhow::{Context, Result, bail, ensure};
use glam::DVec3;
use meshopt_rs::index::buffer::decode_index_buffer;
use meshopt_rs::index::sequence::decode_index_sequence;
use meshopt_rs::vertex::buffer::decode_vertex_buffer;
use serde_json::Value as Json;

use super::schema::whole_number;

pub const EXTENSION: &str = "EXT_meshopt_compression";

/// Where a view's packed bytes are, and what they unpack to.
pub struct PackedView<'a> {
    pub buffer: usize,
    pub byte_offset: usize,
    pub byte_length: usize,
    /// The bytes in each unpacked element.
    pub stride: usize,
    pub count: usize,
    mode: &'a str,
    filter: &'a str,
}

impl<'a> PackedView<'a> {
    pub fn from_json(extension: &'a Json) -> Self {
        Self {
            buffer: whole_number(&extension["buffer"]).unwrap_or(0),
            byte_offset: whole_number(&extension["byteOffset"]).unwrap_or(0),
            byte_length: whole_number(&extension["byteLength"]).unwrap_or(0),
            stride: whole_number(&extension["byteStride"]).unwrap_or(0),
            count: whole_number(&extension["count"]).unwrap_or(0),
            mode: extension["mode"].as_str().unwrap_or_default(),
            filter: extension["filter"].as_str().unwrap_or("NONE"),
        }
    }

    pub fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>> {
        if self.mode == "ATTRIBUTES" {
            undo_filter(self.unpack_vertices(packed)?, self.filter, self.stride)
        } else {
            self.unpack_indices(packed)
        }
    }

    fn unpack_vertices(&self, packed: &[u8]) -> Result<Vec<u8>> {
        // The decoder takes a vertex's size as a type, so each size needs a call of its own.
        macro_rules! decode_any_of {
            ($($stride:literal)+) => {
                match self.stride {
                    $($stride => decode_vertices::<$stride>(self.count, packed),)+
                    other => bail!("kf reads no stride of {other}; unpack it with `gltfpack -noq -i IN -o OUT.glb`"),
                }
            };
        }
        let bytes = decode_any_of!(4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64);
        bytes.context("its meshopt data is damaged")
    }

    fn unpack_indices(&self, packed: &[u8]) -> Result<Vec<u8>> {
        let is_sequence = self.mode == "INDICES";
        let has_right_count = is_sequence || self.count.is_multiple_of(3);
        ensure!(matches!(self.stride, 2 | 4) && has_right_count, "its indices have the wrong size");

        let mut indices = vec![0u32; self.count];
        let is_sound = if is_sequence {
            decode_index_sequence(&mut indices, packed).is_ok()
        } else {
            decode_index_buffer(&mut indices, packed).is_ok()
        };
        ensure!(is_sound, "its meshopt data is damaged");

        let mut bytes = Vec::with_capacity(self.count * self.stride);
        for index in indices {
            bytes.extend_from_slice(&index.to_le_bytes()[..self.stride]);
        }
        Ok(bytes)
    }
}

fn decode_vertices<const STRIDE: usize>(count: usize, packed: &[u8]) -> Option<Vec<u8>> {
    let mut vertices = vec![[0u8; STRIDE]; count];
    decode_vertex_buffer(&mut vertices, packed).ok()?;
    Some(vertices.into_flattened())
}

/// The crate's own filters take signed numbers for unsigned ones, so they are not used.
fn undo_filter(mut bytes: Vec<u8>, filter: &str, stride: usize) -> Result<Vec<u8>> {
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => map_signed_bytes(&mut bytes, |parts| octahedral(parts, 127.0)),
        ("OCTAHEDRAL", 8) => map_signed_shorts(&mut bytes, |parts| octahedral(parts, 32767.0)),
        ("QUATERNION", 8) => map_signed_shorts(&mut bytes, quaternion),
        ("EXPONENTIAL", _) => {
            for word in bytes.as_chunks_mut::<4>().0 {
                *word = exponential(i32::from_le_bytes(*word)).to_le_bytes();
            }
        }
        _ => bail!("its filter is unknown"),
    }
    Ok(bytes)
}

/// Changes each element of four 8-bit numbers.
fn map_signed_bytes(bytes: &mut [u8], change: impl Fn([f64; 4]) -> [f64; 4]) {
    for element in bytes.as_chunks_mut::<4>().0 {
        let parts = element.map(|byte| f64::from(byte.cast_signed()));
        *element = change(parts).map(|part| (part.round() as i8).cast_unsigned());
    }
}

/// Changes each element of four 16-bit numbers.
fn map_signed_shorts(bytes: &mut [u8], change: impl Fn([f64; 4]) -> [f64; 4]) {
    let (shorts, _) = bytes.as_chunks_mut::<2>();
    for element in shorts.as_chunks_mut::<4>().0 {
        let parts = element.map(|short| f64::from(i16::from_le_bytes(short)));
        *element = change(parts).map(|part| (part.round() as i16).to_le_bytes());
    }
}

/// Unfolds a point on an octahedron into a vector of the given length. The third part of the input
/// is the number that stands for 1, and the fourth passes through.
fn octahedral([x, y, one, w]: [f64; 4], length: f64) -> [f64; 4] {
    let z = one - x.abs() - y.abs();
    let fold = z.min(0.0);
    let unfolded = DVec3::new(x + fold * 1f64.copysign(x), y + fold * 1f64.copysign(y), z);
    (unfolded.normalize_or_zero() * length).extend(w).to_array()
}

/// Restores a quaternion's largest part from the other three. The last number of the input holds
/// their scale, and in its two low bits which part was left out.
fn quaternion([a, b, c, last]: [f64; 4]) -> [f64; 4] {
    let given = DVec3::new(a, b, c) * std::f64::consts::FRAC_1_SQRT_2 / f64::from(last as i32 | 3);
    let largest = (1.0 - given.length_squared()).max(0.0).sqrt();

    let mut parts = [largest, given.x, given.y, given.z].map(|part| part * 32767.0);
    parts.rotate_right(last as usize & 3);
    parts
}

/// Reads a signed 8-bit exponent above a signed 24-bit mantissa.
fn exponential(word: i32) -> f32 {
    let mantissa = (word << 8) >> 8;
    libm::ldexpf(mantissa as f32, word >> 24)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_filter_keeps_both_signs() {
        // This is -3 times 2 to the power of -1.
        let unfiltered = undo_filter(vec![0xfd, 0xff, 0xff, 0xff], "EXPONENTIAL", 4).unwrap();
        assert_eq!(unfiltered, (-1.5f32).to_le_bytes());
    }

    #[test]
    fn the_octahedrons_far_corners_are_minus_z() {
        let corner = [-127i8, 127, 127, 1].map(i8::cast_unsigned);
        let unfiltered = undo_filter(corner.to_vec(), "OCTAHEDRAL", 4).unwrap();
        assert_eq!(unfiltered, [0i8, 0, -127, 1].map(i8::cast_unsigned));
    }
}
