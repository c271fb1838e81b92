//! `kf inspect`, which tells a file's type and hands it to the describer of that type.

mod bodies;
mod film;
mod model;
mod recording;
mod scene;
mod sound;
mod space;
mod subtitles;
mod summary;
mod table;
mod trajectory;

use std::path::{Path, PathBuf};

use anyhow::Result;
pub use model::describe_model_in_script;
pub use scene::{Listing, list_scene};
pub use space::describe_space;
pub use trajectory::describe_trajectory_in_script;

use super::console::{self, Reporting};
use crate::diagnostic::{Problems, Report, printable};
use crate::file_type::FileType;
use crate::files::name_of;
use crate::motion::{self, ReadOptions};
use crate::source::{LARGEST_SOURCE, Source, Sources};

/// Describe a film, a scene, a table, a model, a trajectory, a recording, a sound or subtitles, with script lines to paste
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf inspect scene.pov")]
pub struct Arguments {
    /// A script, a scene, its INI file, a table such as CSV, a model, a trajectory, a recording, a sound or subtitles
    file: PathBuf,
    /// Show how the clips of FILE would be retargeted onto this model or recording
    #[arg(long, value_name = "FILE")]
    onto: Option<PathBuf>,
    /// List everything in a large scene, in place of a summary
    #[arg(long)]
    all: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let listing = if arguments.all { Listing::All } else { Listing::Summary };
    let description = match &arguments.onto {
        Some(figure) => model::describe_mapping(&arguments.file, figure)?,
        None => describe(&arguments.file, listing)?,
    };
    console::print(&printable(&description))
}

/// The text to print. The first part of a scene's has been printed already.
fn describe(path: &Path, listing: Listing) -> Result<String> {
    // A folder stands for the script in it.
    if path.is_dir() {
        return film::describe_film(path);
    }
    match FileType::from_name(name_of(path)) {
        Some(FileType::Script) => film::describe_film(path),
        Some(FileType::Scene | FileType::Ini) => {
            // Measuring takes as long as the scene does to parse, so the list does not wait for it.
            let list = list_scene(path, listing)?;
            console::print(&printable(&list.text))?;
            Ok(describe_space(path, &list.declared_objects)?)
        }
        Some(FileType::Sound) => sound::describe_sound(path),
        Some(FileType::Subtitles) => subtitles::describe_subtitles(path),
        Some(FileType::Trajectory) => trajectory::describe_trajectory(path),
        Some(FileType::Gltf | FileType::Stl | FileType::Obj | FileType::Ply) => {
            model::describe_model(path)
        }
        Some(FileType::Bvh | FileType::NtuSkeleton | FileType::Table) | None => {
            describe_recording_or_table(path)
        }
    }
}

fn describe_recording_or_table(path: &Path) -> Result<String> {
    let sources = Sources::default();
    let mut report = Report::default();
    let source = match sources.read_text(path, LARGEST_SOURCE) {
        Ok(source) => source,
        Err(cause) => {
            report.push(motion::unreadable(path, &cause));
            return Reporting::default().accept(None, &report);
        }
    };

    let mut problems = Problems::default();
    let clip = motion::parse(&source, &ReadOptions::default(), &mut problems);

    // A table is a Kinect recording only if its columns make a body, which takes reading them.
    if clip.is_err()
        && is_table(&source)
        && let Some(description) = table::describe_table(&source)
    {
        return Ok(description);
    }

    let clip = problems.note(clip);
    report.add(&sources, source.id, problems);
    let clip = Reporting::default().accept(clip, &report)?;
    recording::describe_recording(path, &clip)
}

/// Whether a file is a table by both its name and its text.
fn is_table(source: &Source) -> bool {
    FileType::from_name(&source.path) == Some(FileType::Table)
        && FileType::detect(&source.path, &source.text()) == FileType::Table
}
