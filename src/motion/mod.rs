//! Motion capture: BVH and Kinect recordings, read into one kind of clip.

mod bvh;
mod clip;
mod gaps;
mod kinect;
mod playback;
mod text;

use std::path::Path;

pub use clip::{Clip, Format};
pub use kinect::{ReadOptions, Smoothing};
pub use playback::{Conversion, Playback};

use crate::diagnostic::{Diagnostic, Problems, Report};
use crate::file_type::FileType;
use crate::source::{LARGEST_SOURCE, Source, Sources};

/// Reads a recording of any format. `None` comes with an error in the report.
pub fn read(
    sources: &Sources,
    path: &Path,
    options: &ReadOptions,
    report: &mut Report,
) -> Option<Clip> {
    let source = match sources.read_text(path, LARGEST_SOURCE) {
        Ok(source) => source,
        Err(cause) => {
            report.push(unreadable(path, &cause));
            return None;
        }
    };

    let mut problems = Problems::default();
    let clip = parse(&source, options, &mut problems);
    let clip = problems.note(clip);
    report.add(sources, source.id, problems);
    sources.release(source.id);
    clip
}

/// The error for a recording whose file cannot be read at all.
pub fn unreadable(path: &Path, cause: &std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read the recording {}: {cause}", path.display()))
}

/// Makes a clip of a recording's text. Flaws that it can mend go to `problems` as warnings.
pub fn parse(
    source: &Source,
    options: &ReadOptions,
    problems: &mut Problems,
) -> Result<Clip, Diagnostic> {
    let text = source.text();
    match FileType::detect(&source.path, &text) {
        FileType::Bvh => bvh::read(text, problems),
        FileType::NtuSkeleton => kinect::read_ntu(text, options, problems),
        _ => kinect::read_table(text, options, problems),
    }
}
