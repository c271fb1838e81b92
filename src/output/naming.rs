//! What the frames' files are called.

use std::fmt::Write;
use std::str::FromStr;

use crate::files::comparable;
use crate::frames::Frame;
use crate::project::Project;

/// A file name with a run of `#` where the number goes.
#[derive(Clone, Debug)]
pub struct NamePattern {
    prefix: String,
    digits: usize,
    suffix: String,
}

impl FromStr for NamePattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (prefix, rest) = text.split_at(text.find('#').unwrap_or(text.len()));
        let suffix = rest.trim_start_matches('#');
        if rest.is_empty() || suffix.contains('#') {
            return Err("it needs one run of # for the number, as in 'shot_####.pov'".into());
        }
        if text.len() > 255 {
            return Err("a file's name may have at most 255 bytes".into());
        }
        if text.contains(['/', '\\']) {
            return Err("it must be a file's name alone; OUT gives the folder".into());
        }
        Ok(Self { prefix: prefix.into(), digits: rest.len() - suffix.len(), suffix: suffix.into() })
    }
}

#[derive(Clone, Debug)]
pub struct Naming {
    pub prefix: String,
    /// How many digits every number has.
    pub width: usize,
    pub suffix: String,
    pub first_number: u64,
    frames: u32,
}

impl Naming {
    pub fn new(project: &Project, pattern: Option<NamePattern>) -> Self {
        let NamePattern { prefix, digits, suffix } = pattern.unwrap_or_else(|| {
            let stem =
                project.scene().main().path.file_stem().unwrap_or_default().to_string_lossy();
            NamePattern { prefix: format!("{stem}_"), digits: 4, suffix: ".pov".into() }
        });
        let (first_number, frames) = (project.first_file_number, project.frame_count());
        let last_number = first_number + u64::from(frames) - 1;
        Self {
            prefix,
            width: digits.max(last_number.to_string().len()),
            suffix,
            first_number,
            frames,
        }
    }

    /// The names of the images rendered from these frames.
    pub fn for_images(&self, extension: &str) -> Self {
        let stem = self.suffix.rsplit_once('.').map_or(self.suffix.as_str(), |(stem, _)| stem);
        Self { suffix: format!("{stem}.{extension}"), ..self.clone() }
    }

    /// What stays the same when only the number of frames changes.
    pub(super) fn identity(&self) -> String {
        format!("{}#{}\n{}", self.prefix, self.suffix, self.first_number)
    }

    pub fn write_name(&self, frame: Frame, name: &mut String) {
        let Self { prefix, width, suffix, .. } = self;
        name.clear();
        let _ =
            write!(name, "{prefix}{:0width$}{suffix}", self.first_number + frame.index() as u64);
    }

    pub fn name(&self, frame: Frame) -> String {
        let mut name = String::new();
        self.write_name(frame, &mut name);
        name
    }

    /// The number in a name of this shape, whatever its width or value.
    pub fn digits_in<'a>(&self, name: &'a str) -> Option<&'a str> {
        let (prefix, rest) = name.split_at_checked(self.prefix.len())?;
        let (digits, suffix) = rest.split_at_checked(rest.len().checked_sub(self.suffix.len())?)?;
        (comparable(prefix) == comparable(&self.prefix)
            && comparable(suffix) == comparable(&self.suffix))
        .then_some(())?;
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
    }

    pub fn frame_of(&self, name: &str) -> Option<Frame> {
        self.digits_in(name)
            .filter(|digits| digits.len() == self.width)
            .and_then(|digits| self.frame_numbered(digits))
    }

    /// The frame that has this number, however it is padded.
    pub fn frame_numbered(&self, digits: &str) -> Option<Frame> {
        let number: u64 = digits.parse().ok()?;
        let index = u32::try_from(number.checked_sub(self.first_number)?).ok()?;
        (index < self.frames).then(|| Frame(index + 1))
    }
}
