//! A scene that an INI file names, and the numbers that POV-Ray gives its frames.

use std::path::{Path, PathBuf};

use super::PovrayContext;
use crate::diagnostic::{Diagnostic, quoted};
use crate::files::{folder_of, locate};
use crate::frames::{Frame, FrameSet};
use crate::pov::{FileKind, Installation, Options, SourceIni, split_section};

/// The scene that SOURCE leads to, and how povray will be run on it.
pub struct Origin {
    pub scene: PathBuf,
    pub options: Options,
}

/// What POV-Ray's own loop would say of the frames.
#[derive(Clone, Debug)]
pub struct Numbering {
    /// The `frame_number` of frame 1.
    first: u32,
    /// Whether it is one picture, made with no loop at all.
    pub is_still: bool,
    /// The frames that an INI file asks for, if not all of them.
    pub subset: Option<FrameSet>,
}

/// Whether a path, which may end in a `[section]`, is that of an INI file.
pub fn is_ini(path: &str) -> bool {
    split_section(path).0.to_ascii_lowercase().ends_with(".ini")
}

impl Origin {
    pub fn of_scene(scene: PathBuf, context: &PovrayContext) -> Self {
        Self { options: Self::options(folder_of(&scene), None, context), scene }
    }

    /// `None` if the file names no scene.
    pub fn of_ini(
        path: &Path,
        section: Option<&str>,
        context: &PovrayContext,
    ) -> Option<Result<Self, Diagnostic>> {
        let source = SourceIni { path: path.to_owned(), section: section.map(str::to_owned) };
        let options = Self::options(folder_of(path), Some(source), context);
        let name = options.value("input_file_name")?;
        let folders = || options.library.folders(FileKind::INCLUDE);
        let mut names = [name.to_owned(), format!("{name}.pov")].into_iter();
        let scene = names.find_map(|name| {
            folders().find_map(|folder| locate(&folder, &name).filter(|found| found.path.is_file()))
        });
        let missing = Diagnostic::error(format!(
            "cannot find {}, the scene that {} names",
            quoted(name),
            path.display()
        ));
        Some(scene.map(|found| Self { scene: found.path, options }).ok_or(missing))
    }

    fn options(folder: &Path, source: Option<SourceIni>, context: &PovrayContext) -> Options {
        let installation =
            context.installation.clone().unwrap_or_else(|| Installation::of(None, || ""));
        Options::read(&installation, folder, source, &context.arguments)
    }

    fn whole_number(&self, key: &str) -> Option<u32> {
        self.options.number(key).map(|number| number.clamp(0.0, 1e9) as u32)
    }

    pub fn first_number(&self) -> u32 {
        self.whole_number("initial_frame").unwrap_or(1)
    }

    /// How many frames a source INI file has.
    pub fn frames(&self) -> Option<u32> {
        let last = self.whole_number("final_frame").unwrap_or(0);
        self.options.source.as_ref().map(|_| last.saturating_sub(self.first_number()) + 1)
    }

    /// `frames` is how many there are in the end, which the script may have decided.
    pub fn numbering(&self, frames: u32) -> Numbering {
        let (first, is_own) = (self.first_number(), self.frames() == Some(frames));
        let total = f64::from(frames) + f64::from(self.options.is_on("cyclic_animation"));
        // A fraction is a share of the whole.
        let end = |key: &str| {
            self.options.number(key).map(|end| if end < 1.0 { total * end } else { end } as u32)
        };
        let start = end("subset_start_frame").unwrap_or(0).max(first);
        let last = end("subset_end_frame").unwrap_or(u32::MAX).max(start).min(first + frames - 1);
        let step = self.whole_number("frame_step").unwrap_or(1).max(1) as usize;
        let is_partial = is_own && (start > first || last < first + frames - 1 || step > 1);
        Numbering {
            first,
            is_still: is_own && self.whole_number("final_frame").is_none_or(|last| last == 0),
            subset: is_partial.then(|| {
                (start..=last).step_by(step).map(|number| Frame(number - first + 1)).collect()
            }),
        }
    }
}

impl Numbering {
    pub fn number_of(&self, frame: Frame) -> u32 {
        if self.is_still { 0 } else { self.first + frame.0 - 1 }
    }

    /// The first and the last number to tell POV-Ray of. A loop of one frame would make `clock` NaN.
    pub fn range(&self, frames: u32) -> [u32; 2] {
        [self.first, self.first + frames.max(2) - 1]
    }
}
