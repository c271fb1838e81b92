//! The format of one run's log.
//!
//! The first line is `kf frames VERSION`. In version 2, each further line is one of these:
//!
//! - `DIGITS HASH`: a frame, by the digits in its name.
//! - `PATH HASH PLACE`: a side file, by its path within OUT. It is the `PLACE`th side file, from 0,
//!   of the frames that follow, until another takes that place.
//!
//! A hash is of a file's name and bytes. The last line is `end` if the run has finished. Version 1
//! has no such line, and no places, so it does not tell which frames include which side files.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::project::SIDE_FOLDER;

const HEADER: &str = "kf frames ";
const VERSION: u32 = 2;
const END: &[u8; 4] = b"end\n";

/// A file that a run wrote, or found to be up to date.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// A frame's digits, or a side file's path within OUT.
    pub name: String,
    pub hash: u128,
    /// Which of its frames' side files it is. Frames, and the lines of version 1, have no place.
    pub place: Option<usize>,
}

/// A log that is being read. Its damaged lines are passed over.
pub struct Log {
    version: u32,
    reader: BufReader<File>,
}

/// Lines that are yet to be appended to a log.
#[derive(Default)]
pub struct Lines(Vec<u8>);

impl Entry {
    fn parse(line: &[u8]) -> Option<Self> {
        let mut fields = str::from_utf8(line).ok()?.split(' ');
        let name = fields.next()?.to_owned();
        let hash = u128::from_str_radix(fields.next()?, 16).ok()?;
        let place = fields.next().map(str::parse).transpose().ok()?;
        Some(Self { name, hash, place })
    }

    pub fn is_side_file(&self) -> bool {
        self.name.starts_with(SIDE_FOLDER)
    }
}

impl Log {
    /// Returns `None` for a file that is no log.
    pub fn open(path: &Path) -> Option<Self> {
        let mut reader = BufReader::new(File::open(path).ok()?);
        let mut header = String::new();
        reader.read_line(&mut header).ok()?;
        let version = header.strip_prefix(HEADER)?.trim_end().parse().ok()?;
        Some(Self { version, reader })
    }

    pub fn is_from_a_later_kf(&self) -> bool {
        self.version > VERSION
    }

    /// Whether the log tells which frames include which side files.
    pub fn has_places(&self) -> bool {
        self.version >= 2
    }

    /// The entries in order. A log of a later kf has none that this one understands.
    pub fn entries(self) -> impl Iterator<Item = Entry> {
        let readable_lines = if self.is_from_a_later_kf() { 0 } else { usize::MAX };
        let lines = self.reader.split(b'\n').map_while(Result::ok).take(readable_lines);
        lines.filter_map(|line| Entry::parse(&line))
    }
}

/// Whether the run that wrote a log has added all that it ever will.
pub fn is_finished(path: &Path) -> bool {
    let Ok(mut file) = File::open(path) else { return false };
    let mut last_bytes = [0; END.len()];
    file.seek(SeekFrom::End(-(END.len() as i64))).is_ok()
        && file.read_exact(&mut last_bytes).is_ok()
        && last_bytes == *END
}

// Writing to memory cannot fail.
impl Lines {
    pub fn header() -> Self {
        Self(format!("{HEADER}{VERSION}\n").into_bytes())
    }

    pub fn end() -> Self {
        Self(END.to_vec())
    }

    pub fn add_frame(&mut self, digits: &str, hash: u128) {
        let _ = writeln!(self.0, "{digits} {hash:032x}");
    }

    pub fn add_side_file(&mut self, path: &str, hash: u128, place: usize) {
        let _ = writeln!(self.0, "{path} {hash:032x} {place}");
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Writes the lines in one piece, and forgets them.
    pub fn move_to(&mut self, file: &mut File) -> std::io::Result<()> {
        file.write_all(&self.0)?;
        self.0.clear();
        Ok(())
    }
}
