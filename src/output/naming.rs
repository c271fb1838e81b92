//! What the frames' files are called.

use std::fmt::Write;
use std::str::FromStr;

use crate::files::comparable;
use crate::frames::Frame;
use crate::project::Project;

const LONGEST_NAME: usize = 255;

/// A file name with a run of `#` where the number goes.
#[derive(Clone, Debug)]
pub struct NamePattern {
    prefix: String,
    /// The least number of digits.
    digits: usize,
    suffix: String,
}

impl NamePattern {
    /// The template's name, and `_####.pov`.
    fn default_for(project: &Project) -> Self {
        if let Some(pattern) = project.step_pattern() {
            let stem = pattern
                .prefix
                .trim_end_matches(|last: char| last.is_ascii_digit() || "_-. ".contains(last));
            let prefix = if stem.is_empty() { "step_".to_owned() } else { format!("{stem}_") };
            return Self { prefix, digits: 4, suffix: ".pov".into() };
        }
        let stem = project.scene().main().path.file_stem().unwrap_or_default().to_string_lossy();
        Self { prefix: format!("{stem}_"), digits: 4, suffix: ".pov".into() }
    }
}

impl FromStr for NamePattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (prefix, rest) = text.split_at(text.find('#').unwrap_or(text.len()));
        let suffix = rest.trim_start_matches('#');
        if rest.is_empty() || suffix.contains('#') {
            return Err("it needs one run of # for the number, as in 'shot_####.pov'".into());
        }
        if text.len() > LONGEST_NAME {
            return Err(format!("a file's name may have at most {LONGEST_NAME} bytes"));
        }
        if text.contains(['/', '\\']) {
            return Err("it must be a file's name alone; OUT gives the folder".into());
        }
        Ok(Self { prefix: prefix.into(), digits: rest.len() - suffix.len(), suffix: suffix.into() })
    }
}

/// Turns frames into file names, and back.
#[derive(Clone, Debug)]
pub struct Naming {
    pub prefix: String,
    /// How many digits every number has.
    pub width: usize,
    pub suffix: String,
    /// The number in the name of frame 1.
    pub first_number: u64,
    frame_count: u32,
}

impl Naming {
    pub fn new(project: &Project, pattern: Option<NamePattern>) -> Self {
        let pattern = pattern.unwrap_or_else(|| NamePattern::default_for(project));
        let first_number = project.first_file_number;
        let frame_count = project.frame_count();
        let last_number = first_number + u64::from(frame_count) - 1;
        Self {
            prefix: pattern.prefix,
            width: pattern.digits.max(last_number.to_string().len()),
            suffix: pattern.suffix,
            first_number,
            frame_count,
        }
    }

    /// The names of the images that are rendered from these frames.
    pub fn for_images(&self, extension: &str) -> Self {
        let stem = self.suffix.rsplit_once('.').map_or(self.suffix.as_str(), |(stem, _)| stem);
        Self { suffix: format!("{stem}.{extension}"), ..self.clone() }
    }

    /// The parts of the naming that stay the same when only the number of frames changes.
    pub(super) fn identity(&self) -> String {
        format!("{}#{}\n{}", self.prefix, self.suffix, self.first_number)
    }

    /// As [`Self::name`], into a buffer that can be used again.
    pub fn write_name(&self, frame: Frame, name: &mut String) {
        let Self { prefix, width, suffix, .. } = self;
        let number = self.first_number + frame.index() as u64;
        name.clear();
        // Writing to a string cannot fail.
        let _ = write!(name, "{prefix}{number:0width$}{suffix}");
    }

    pub fn name(&self, frame: Frame) -> String {
        let mut name = String::new();
        self.write_name(frame, &mut name);
        name
    }

    /// The digits in a name of this shape, whatever their width or value.
    pub fn digits_in<'a>(&self, name: &'a str) -> Option<&'a str> {
        let (prefix, rest) = name.split_at_checked(self.prefix.len())?;
        let (digits, suffix) = rest.split_at_checked(rest.len().checked_sub(self.suffix.len())?)?;
        let has_shape = comparable(prefix) == comparable(&self.prefix)
            && comparable(suffix) == comparable(&self.suffix);
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        if has_shape && is_number { Some(digits) } else { None }
    }

    /// The frame that has exactly this name.
    pub fn frame_of(&self, name: &str) -> Option<Frame> {
        self.frame_with_digits(self.digits_in(name)?)
    }

    /// The frame that has exactly these digits in its name.
    pub fn frame_with_digits(&self, digits: &str) -> Option<Frame> {
        if digits.len() == self.width { self.frame_numbered(digits) } else { None }
    }

    /// The frame that has this number, however it is padded.
    pub fn frame_numbered(&self, digits: &str) -> Option<Frame> {
        let number: u64 = digits.parse().ok()?;
        let index = u32::try_from(number.checked_sub(self.first_number)?).ok()?;
        if index < self.frame_count { Some(Frame(index + 1)) } else { None }
    }
}
