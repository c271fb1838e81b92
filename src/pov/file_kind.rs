//! The keywords after which a scene names a file, and what POV-Ray does with each such file.

use std::iter;

/// The extensions of the videos and plots that kf writes, which no scene reads.
const OUTPUT_EXTENSIONS: [&str; 5] = ["mp4", "webm", "apng", "mov", "svg"];

/// What a scene does with a file that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FilePurpose {
    Include,
    Image,
    /// A font, a density file, or whatever `#read` takes.
    Data,
    /// The scene asks only whether the file exists.
    Test,
    /// Saved photons or radiosity, which are sought in the working folder alone.
    SavedLight,
    Write,
    Append,
}

/// One of the ways in which a scene can name a file.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileKind {
    /// The keyword before the file's name, or the mode of an `#fopen`.
    pub keyword: &'static str,
    pub purpose: FilePurpose,
    /// The extensions that POV-Ray may add to the name.
    extensions: &'static [&'static str],
}

const fn kind(
    keyword: &'static str,
    purpose: FilePurpose,
    extensions: &'static [&'static str],
) -> FileKind {
    FileKind { keyword, purpose, extensions }
}

const KINDS: &[FileKind] = &[
    kind("include", FilePurpose::Include, &["inc"]),
    kind("load_file", FilePurpose::SavedLight, &[]),
    // With no format and no extension, an image is taken to be of the output's type.
    kind("image_map", FilePurpose::Image, &["png"]),
    kind("png", FilePurpose::Image, &["png"]),
    kind("sys", FilePurpose::Image, if cfg!(windows) { &["bmp"] } else { &["png"] }),
    kind("jpeg", FilePurpose::Image, &["jpg", "jpeg"]),
    kind("tiff", FilePurpose::Image, &["tif", "tiff"]),
    kind("tga", FilePurpose::Image, &["tga"]),
    kind("gif", FilePurpose::Image, &["gif"]),
    kind("pot", FilePurpose::Image, &["gif"]),
    kind("bmp", FilePurpose::Image, &["bmp"]),
    kind("iff", FilePurpose::Image, &["iff"]),
    kind("ppm", FilePurpose::Image, &["ppm"]),
    kind("pgm", FilePurpose::Image, &["pgm"]),
    kind("exr", FilePurpose::Image, &["exr"]),
    kind("hdr", FilePurpose::Image, &["hdr"]),
    kind("ttf", FilePurpose::Data, &["ttf"]),
    kind("df3", FilePurpose::Data, &["df3"]),
    kind("file_exists", FilePurpose::Test, &[]),
    kind("save_file", FilePurpose::Write, &[]),
    kind("read", FilePurpose::Data, &[]),
    kind("write", FilePurpose::Write, &[]),
    kind("append", FilePurpose::Append, &[]),
];

impl FileKind {
    pub const INCLUDE: &'static Self = &KINDS[0];
    pub const SAVED_LIGHT: &'static Self = &KINDS[1];
    /// An image with no format before its name.
    pub const ANY_IMAGE: &'static Self = &KINDS[2];

    /// The kind with this keyword or `#fopen` mode.
    pub fn named(keyword: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.keyword == keyword)
    }

    /// The kind of file whose name comes straight after `keyword`.
    pub fn after(keyword: &str) -> Option<&'static Self> {
        match keyword {
            "bump_map" | "material_map" | "image_pattern" | "height_field" => Some(Self::ANY_IMAGE),
            "read" | "write" | "append" => None,
            _ => Self::named(keyword),
        }
    }

    /// Whether the scene creates or changes such a file.
    pub fn writes(&self) -> bool {
        matches!(self.purpose, FilePurpose::Write | FilePurpose::Append)
    }

    /// Whether POV-Ray looks for such a file in the library folders as well as the working folder.
    pub(super) fn is_sought_in_library(&self) -> bool {
        !self.writes() && self.purpose != FilePurpose::SavedLight
    }

    /// Each extension with its dot, in lower case and in upper.
    pub fn endings(&self) -> impl Iterator<Item = String> {
        self.extensions.iter().flat_map(|extension| {
            [format!(".{extension}"), format!(".{}", extension.to_uppercase())]
        })
    }

    /// The names by which a scene could ask for the file called `name`.
    pub fn spellings<'a>(&self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let without_endings = self.endings().filter_map(move |ending| name.strip_suffix(&ending));
        iter::once(name).chain(without_endings)
    }

    /// Whether a file of this kind would plausibly have `extension`, which is in lower case.
    pub fn suits(&self, extension: &str) -> bool {
        let is_image = KINDS
            .iter()
            .any(|kind| kind.purpose == FilePurpose::Image && kind.extensions.contains(&extension));
        match self.purpose {
            FilePurpose::Image if self == Self::ANY_IMAGE => is_image,
            FilePurpose::Image => self.extensions.contains(&extension),
            FilePurpose::Test => false,
            _ => !is_image && !OUTPUT_EXTENSIONS.contains(&extension),
        }
    }
}
