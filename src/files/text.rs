//! Text in whichever encoding an editor chose.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

const UTF8_BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const DOS_END_OF_FILE: char = '\u{1a}';

/// Tells UTF-16 by its byte-order mark, or else by the zero bytes in its first two characters.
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
pub fn decode(bytes: Vec<u8>) -> String {
    let mut text = match utf16_encoding(&bytes) {
        Some(encoding) => encoding.decode_with_bom_removal(&bytes).0.into_owned(),
        None => decode_eight_bit(bytes),
    };
    text.truncate(text.trim_end_matches(DOS_END_OF_FILE).len());
    text
}

/// Decodes UTF-8 in place, and takes anything else for Windows-1252.
fn decode_eight_bit(mut bytes: Vec<u8>) -> String {
    if bytes.starts_with(UTF8_BYTE_ORDER_MARK) {
        bytes.drain(..UTF8_BYTE_ORDER_MARK.len());
    }
    match String::from_utf8(bytes) {
        Ok(text) => text,
        Err(error) => WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned(),
    }
}

/// A file's bytes with one range of its decoded text replaced by ASCII. All other bytes stay.
pub fn with_replaced(bytes: &[u8], range: Range<usize>, ascii: &str) -> Vec<u8> {
    let text = decode(bytes.to_vec());
    let start = offset_after(&text[..range.start], bytes);
    let end = offset_after(&text[..range.end], bytes);
    let replacement = encode_like(ascii, bytes);
    [&bytes[..start], &replacement, &bytes[end..]].concat()
}

/// The offset in `file` at which `prefix`, the start of its decoded text, ends.
fn offset_after(prefix: &str, file: &[u8]) -> usize {
    let mark_length = Encoding::for_bom(file).map_or(0, |(_, length)| length);
    let prefix_length = if is_utf16(file) {
        2 * prefix.encode_utf16().count()
    } else if str::from_utf8(file).is_ok() {
        prefix.len()
    } else {
        prefix.chars().count()
    };
    mark_length + prefix_length
}

/// ASCII text in the encoding of `file`.
fn encode_like(ascii: &str, file: &[u8]) -> Vec<u8> {
    match utf16_encoding(file) {
        Some(encoding) if encoding == UTF_16LE => {
            ascii.bytes().flat_map(|byte| [byte, 0]).collect()
        }
        Some(_) => ascii.bytes().flat_map(|byte| [0, byte]).collect(),
        None => ascii.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_decodes_and_survives_an_edit() {
        let cases: [(&[u8], &[u8]); 6] = [
            (b"a\xC3\xA9=1", b"a\xC3\xA9=25"),
            (b"\xEF\xBB\xBFa\xC3\xA9=1", b"\xEF\xBB\xBFa\xC3\xA9=25"),
            (b"a\xE9=1\x1A", b"a\xE9=25\x1A"),
            (b"\xFF\xFEa\0\xE9\0=\x001\0", b"\xFF\xFEa\0\xE9\0=\x002\x005\0"),
            (b"a\0\xE9\0=\x001\0", b"a\0\xE9\0=\x002\x005\0"),
            (b"\xFE\xFF\0a\0\xE9\0=\x001", b"\xFE\xFF\0a\0\xE9\0=\x002\x005"),
        ];
        for (before, after) in cases {
            assert_eq!(decode(before.to_vec()), "aé=1");
            assert_eq!(with_replaced(before, 4..5, "25"), after);
        }
    }
}
