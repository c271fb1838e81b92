//! The keywords after which a scene names a file.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Purpose {
    Include,
    Image,
    /// A font, a density file, or whatever `#read` takes.
    Data,
    /// Asks only whether it exists.
    Test,
    /// Saved photons or radiosity, which are sought in the working folder alone.
    SavedLight,
    Write,
    Append,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileKind {
    /// For `#fopen`, its mode.
    pub keyword: &'static str,
    pub purpose: Purpose,
    /// What POV-Ray may add to the name.
    extensions: &'static [&'static str],
}

const fn kind(
    keyword: &'static str,
    purpose: Purpose,
    extensions: &'static [&'static str],
) -> FileKind {
    FileKind { keyword, purpose, extensions }
}

const KINDS: &[FileKind] = &[
    kind("include", Purpose::Include, &["inc"]),
    kind("load_file", Purpose::SavedLight, &[]),
    // With no format and no extension, an image is taken to be of the output's type.
    kind("image_map", Purpose::Image, &["png"]),
    kind("png", Purpose::Image, &["png"]),
    kind("sys", Purpose::Image, if cfg!(windows) { &["bmp"] } else { &["png"] }),
    kind("jpeg", Purpose::Image, &["jpg", "jpeg"]),
    kind("tiff", Purpose::Image, &["tif", "tiff"]),
    kind("tga", Purpose::Image, &["tga"]),
    kind("gif", Purpose::Image, &["gif"]),
    kind("pot", Purpose::Image, &["gif"]),
    kind("bmp", Purpose::Image, &["bmp"]),
    kind("iff", Purpose::Image, &["iff"]),
    kind("ppm", Purpose::Image, &["ppm"]),
    kind("pgm", Purpose::Image, &["pgm"]),
    kind("exr", Purpose::Image, &["exr"]),
    kind("hdr", Purpose::Image, &["hdr"]),
    kind("ttf", Purpose::Data, &["ttf"]),
    kind("df3", Purpose::Data, &["df3"]),
    kind("file_exists", Purpose::Test, &[]),
    kind("save_file", Purpose::Write, &[]),
    kind("read", Purpose::Data, &[]),
    kind("write", Purpose::Write, &[]),
    kind("append", Purpose::Append, &[]),
];

impl FileKind {
    pub const INCLUDE: &'static Self = &KINDS[0];
    pub const SAVED_LIGHT: &'static Self = &KINDS[1];
    /// An image with no format before its name.
    pub const ANY_IMAGE: &'static Self = &KINDS[2];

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

    pub fn writes(&self) -> bool {
        matches!(self.purpose, Purpose::Write | Purpose::Append)
    }

    pub(super) fn is_sought_in_library(&self) -> bool {
        !self.writes() && self.purpose != Purpose::SavedLight
    }

    /// Each extension with its dot, in lower case and in upper.
    pub fn endings(&self) -> impl Iterator<Item = String> {
        self.extensions.iter().flat_map(|extension| {
            [format!(".{extension}"), format!(".{}", extension.to_uppercase())]
        })
    }

    /// The names by which a scene could ask for the file called `name`.
    pub fn spellings<'a>(&self, name: &'a str) -> impl Iterator<Item = &'a str> {
        [name]
            .into_iter()
            .chain(self.endings().filter_map(move |ending| name.strip_suffix(&ending)))
    }

    /// Whether a file of this kind would plausibly have `extension`, which is in lower case.
    pub fn suits(&self, extension: &str) -> bool {
        let is_image = KINDS
            .iter()
            .any(|kind| kind.purpose == Purpose::Image && kind.extensions.contains(&extension));
        match self.purpose {
            Purpose::Image if self == Self::ANY_IMAGE => is_image,
            Purpose::Image => self.extensions.contains(&extension),
            Purpose::Test => false,
            _ => !is_image && !["mp4", "webm", "apng", "mov", "svg"].contains(&extension),
        }
    }
}
