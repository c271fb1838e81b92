//! Keeps the text of each step where it can be read again.
//!
//! A plain file serves as it is. No step can be reached in the middle of a gzipped file, so its
//! steps are packed one by one into a temporary file that has no name.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, MultiGzDecoder};
use flate2::write::DeflateEncoder;
use xxhash_rust::xxh3::xxh3_64;

use crate::files::{MIB, decode, is_utf16, open_ordinary};

const GZIP_SIGNATURE: [u8; 2] = [0x1F, 0x8B];
const BUFFER_SIZE: usize = 256 * 1024;

/// UTF-16 comes only from an editor or a shell, and is decoded whole.
const LARGEST_UTF16: u64 = 64 * MIB;

#[derive(Debug)]
pub struct StepStore {
    file: Mutex<File>,
    /// Whether `file` is the temporary one.
    is_packed: bool,
    /// The offset after the last step.
    end: u64,
}

/// Where a step is in its store.
#[derive(Clone, Copy, Debug)]
pub struct StoredStep {
    offset: u64,
    length: usize,
    /// The hash of the step's text.
    pub hash: u64,
}

impl StepStore {
    /// Opens a file, and gives its text with an empty store for the steps in it.
    pub fn open(path: &Path) -> io::Result<(Box<dyn BufRead>, Self)> {
        let file = open_ordinary(path)?;
        // The two share one position, but the store is not read until the text has been.
        let mut text: Box<dyn BufRead> =
            Box::new(BufReader::with_capacity(BUFFER_SIZE, file.try_clone()?));
        let mut is_packed = false;
        if text.fill_buf()?.starts_with(&GZIP_SIGNATURE) {
            text = Box::new(BufReader::with_capacity(BUFFER_SIZE, MultiGzDecoder::new(text)));
            is_packed = true;
        }
        if is_utf16(text.fill_buf()?) {
            text = Box::new(Cursor::new(decode_utf16(text)?));
            is_packed = true;
        }
        let file = if is_packed { tempfile::tempfile().map_err(cannot_pack)? } else { file };
        Ok((text, Self { file: Mutex::new(file), is_packed, end: 0 }))
    }

    /// Takes the text of the next step. The steps' texts must follow each other with no gap.
    pub fn add(&mut self, text: &[u8]) -> io::Result<StoredStep> {
        let mut length = text.len();
        if self.is_packed {
            let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(text)?;
            let packed = encoder.finish()?;
            let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
            file.write_all(&packed).map_err(cannot_pack)?;
            length = packed.len();
        }
        let stored = StoredStep { offset: self.end, length, hash: xxh3_64(text) };
        self.end += length as u64;
        Ok(stored)
    }

    /// The text of a step. It is an error if that is no longer as it was.
    pub fn text_of(&self, step: StoredStep) -> io::Result<Vec<u8>> {
        let mut text = Vec::with_capacity(step.length);
        {
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(step.offset))?;
            (&*file).take(step.length as u64).read_to_end(&mut text)?;
        }
        if self.is_packed {
            let packed = std::mem::take(&mut text);
            DeflateDecoder::new(packed.as_slice()).read_to_end(&mut text)?;
        }
        if xxh3_64(&text) != step.hash {
            return Err(io::Error::other("it was overwritten while kf was reading it"));
        }
        Ok(text)
    }
}

fn decode_utf16(input: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    input.take(LARGEST_UTF16 + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_UTF16 {
        let limit = LARGEST_UTF16 / MIB;
        return Err(io::Error::other(format!(
            "it is UTF-16, and over {limit} MiB; save it as UTF-8"
        )));
    }
    Ok(decode(bytes))
}

fn cannot_pack(cause: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::other(format!("its steps cannot be kept in {}: {cause}", folder.display()))
}
