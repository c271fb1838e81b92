//! Text in whichever encoding an editor chose.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

fn utf16_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, _, 0, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, _, ..] => Some(UTF_16BE),
        _ => None,
    }
}

pub fn is_utf16(bytes: &[u8]) -> bool {
    utf16_encoding(bytes).is_some()
}

/// Decodes UTF-8, UTF-16 or Windows-1252, without the byte-order mark or a DOS end-of-file mark.
pub fn decode(mut bytes: Vec<u8>) -> String {
    let mut text = if let Some(encoding) = utf16_encoding(&bytes) {
        encoding.decode_with_bom_removal(&bytes).0.into_owned()
    } else {
        if bytes.starts_with("\u{feff}".as_bytes()) {
            bytes.drain(..3);
        }
        String::from_utf8(bytes).unwrap_or_else(|invalid| {
            WINDOWS_1252.decode_without_bom_handling(invalid.as_bytes()).0.into_owned()
        })
    };
    text.truncate(text.trim_end_matches('\u{1a}').len());
    text
}

/// A file's bytes with one range of its decoded text replaced by ASCII. All other bytes stay.
pub fn with_replaced(bytes: &[u8], range: Range<usize>, ascii: &str) -> Vec<u8> {
    let (text, encoding) = (decode(bytes.to_vec()), utf16_encoding(bytes));
    let mark = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    let is_utf8 = str::from_utf8(bytes).is_ok();
    let offset = |at: usize| match encoding {
        Some(_) => mark + 2 * text[..at].encode_utf16().count(),
        None if is_utf8 => mark + at,
        None => mark + text[..at].chars().count(),
    };
    let new: Vec<u8> = match encoding {
        Some(order) => ascii
            .bytes()
            .flat_map(|byte| if order == UTF_16LE { [byte, 0] } else { [0, byte] })
            .collect(),
        None => ascii.into(),
    };
    [&bytes[..offset(range.start)], &new, &bytes[offset(range.end)..]].concat()
}
