//! The one place that tells what type a file is.
//!
//! A name is all that a script's parser has, and it settles most types. Recordings and tables go by
//! many names, so their text has the last word. This module reads no files.

use std::path::Path;

/// The types of file that kf reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    /// A kf script, which may be a film.
    Script,
    /// A POV-Ray scene, or a file that one includes.
    Scene,
    /// A POV-Ray INI file.
    Ini,
    /// A glTF model, as JSON or in binary.
    Gltf,
    /// A mesh of bare triangles, as CAD programs write for printing.
    Stl,
    /// A Wavefront mesh, whose materials are in MTL files.
    Obj,
    /// A Stanford mesh, as scanners write.
    Ply,
    /// The steps of a simulation of atoms, as XYZ or a LAMMPS dump. It may be gzipped.
    Trajectory,
    /// A Biovision hierarchy.
    Bvh,
    /// A Kinect recording in the format of the NTU RGB+D data sets.
    NtuSkeleton,
    /// Rows and columns of text. Any other Kinect recording is a table too, whose columns are joints.
    Table,
    /// A sound that ffmpeg decodes, or a video that may have one.
    Sound,
    /// Subtitles, as SRT or WebVTT.
    Subtitles,
}

/// The endings of file names, in lower case.
const ENDINGS: [(&str, FileType); 18] = [
    (".kfs", FileType::Script),
    (".pov", FileType::Scene),
    (".inc", FileType::Scene),
    (".glb", FileType::Gltf),
    (".gltf", FileType::Gltf),
    (".vrm", FileType::Gltf),
    (".vrma", FileType::Gltf),
    (".stl", FileType::Stl),
    (".obj", FileType::Obj),
    (".ply", FileType::Ply),
    (".bvh", FileType::Bvh),
    (".skeleton", FileType::NtuSkeleton),
    (".csv", FileType::Table),
    (".tsv", FileType::Table),
    (".dat", FileType::Table),
    (".txt", FileType::Table),
    (".srt", FileType::Subtitles),
    (".vtt", FileType::Subtitles),
];

/// The endings of a trajectory's name, before any `.gz`.
const TRAJECTORY_ENDINGS: [&str; 5] = [".xyz", ".extxyz", ".lammpstrj", ".lammpsdump", ".dump"];

/// The usual endings of files with sound. ffmpeg reads many more.
const SOUND_ENDINGS: [&str; 16] = [
    ".wav", ".ogg", ".oga", ".opus", ".mp3", ".flac", ".m4a", ".aac", ".aif", ".aiff", ".wma",
    ".mp4", ".mov", ".mkv", ".webm", ".avi",
];

/// How many lines of titles and comments are searched for the start of a BVH hierarchy.
const MAX_BVH_TITLE_LINES: usize = 50;

/// The number of fields on the line that introduces a body in an NTU file.
pub const NTU_BODY_FIELDS: usize = 10;

impl FileType {
    /// The type that a file's name claims, in any letter case. An INI file's name may end in a
    /// `[section]`.
    pub fn from_name(path: impl AsRef<Path>) -> Option<Self> {
        let name = path.as_ref().to_string_lossy().to_ascii_lowercase();
        if name.ends_with(".ini") || name.contains(".ini[") {
            return Some(Self::Ini);
        }

        if let Some((_, file_type)) = ENDINGS.iter().find(|(ending, _)| name.ends_with(ending)) {
            return Some(*file_type);
        }
        if SOUND_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            return Some(Self::Sound);
        }
        if is_trajectory_name(&name) { Some(Self::Trajectory) } else { None }
    }

    /// The type of a text file. Text that starts as a recording does is one, whatever its name.
    pub fn detect(path: impl AsRef<Path>, text: &str) -> Self {
        let claimed = Self::from_name(path);

        // A table may start with a word such as `ROOT`, or with whole numbers, so it takes more
        // evidence to overrule a table's name.
        let claims_table = claimed == Some(Self::Table);
        if let Some(hierarchy) = bvh_hierarchy(text)
            && (!claims_table || hierarchy.contains('{'))
        {
            return Self::Bvh;
        }
        if starts_with_two_counts(text) && (!claims_table || has_ntu_body(text)) {
            return Self::NtuSkeleton;
        }

        match claimed {
            Some(
                Self::Bvh | Self::NtuSkeleton | Self::Trajectory | Self::Sound | Self::Subtitles,
            )
            | None => Self::Table,
            Some(claimed) => claimed,
        }
    }

    /// Whether a file of this type can hold a clip for a figure to play.
    pub fn may_hold_clips(self) -> bool {
        match self {
            Self::Gltf | Self::Bvh | Self::NtuSkeleton | Self::Table => true,
            Self::Script | Self::Scene | Self::Ini | Self::Sound | Self::Subtitles => false,
            Self::Stl | Self::Obj | Self::Ply | Self::Trajectory => false,
        }
    }

    /// Whether MODEL reads a file of this type.
    pub fn is_model(self) -> bool {
        matches!(self, Self::Gltf | Self::Stl | Self::Obj | Self::Ply)
    }
}

/// LAMMPS's own examples put the kind first, as in `dump.melt`.
fn is_trajectory_name(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let name = name.strip_suffix(".gz").unwrap_or(name);
    name.starts_with("dump.") || TRAJECTORY_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// A BVH file's text from its hierarchy on. A title or comments may come before that.
pub fn bvh_hierarchy(text: &str) -> Option<&str> {
    let opening = filled_lines(text).take(MAX_BVH_TITLE_LINES).find(|line| opens_bvh(line))?;
    Some(&text[nom::Offset::offset(text, opening)..])
}

fn opens_bvh(line: &str) -> bool {
    let first_word = line.split_whitespace().next().unwrap_or_default();
    first_word.eq_ignore_ascii_case("HIERARCHY") || first_word == "ROOT"
}

/// An NTU file starts with its number of frames, and the number of bodies in the first.
fn starts_with_two_counts(text: &str) -> bool {
    filled_lines(text).take(2).filter(|line| is_count(line)).count() == 2
}

/// Whether the first line that is not a count introduces a body.
fn has_ntu_body(text: &str) -> bool {
    let first_other = filled_lines(text).find(|line| !is_count(line));
    first_other.is_some_and(|line| line.split_whitespace().count() == NTU_BODY_FIELDS)
}

fn is_count(line: &str) -> bool {
    line.trim().parse::<u64>().is_ok()
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).filter(|line| !line.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    const BVH: &str = "Exported by a suit\r\nHIERARCHY\r\nROOT Hips\r\n{\r\n";
    const NTU: &str = "2\n0\n1\n7205 0 1 1 1 1 0 0.1 0.1 2\n25\n";

    #[test]
    fn a_name_claims_a_type_in_any_letter_case() {
        assert_eq!(FileType::from_name("takes/Knight.GLB"), Some(FileType::Gltf));
        assert_eq!(FileType::from_name("room[2].pov"), Some(FileType::Scene));
        assert_eq!(FileType::from_name("Quick.INI[640x480, AA 0.3]"), Some(FileType::Ini));
        assert_eq!(FileType::from_name("Walk.001"), None);
    }

    #[test]
    fn a_recording_is_told_by_its_text_whatever_its_name() {
        for name in ["clip", "clip.txt", "clip.bvh", "clip.skeleton", "clip.glb"] {
            assert_eq!(FileType::detect(name, BVH), FileType::Bvh, "{name}");
            assert_eq!(FileType::detect(name, NTU), FileType::NtuSkeleton, "{name}");
        }
        assert_eq!(FileType::detect("clip.bvh", "0.1,0.2,0.3\n"), FileType::Table);
    }

    #[test]
    fn a_table_that_only_starts_like_a_recording_stays_a_table() {
        for text in ["5\n1\n4\n", "5\n1\n# a note\n4\n", "Hierarchy level\tsize\n1\t40\n"] {
            assert_eq!(FileType::detect("table.csv", text), FileType::Table, "{text}");
        }
    }

    #[test]
    fn a_hierarchy_starts_after_the_title() {
        assert_eq!(bvh_hierarchy(BVH), Some("HIERARCHY\r\nROOT Hips\r\n{\r\n"));
    }
}
