//! `kf inspect`.

mod film;
mod model;
mod table;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use glam::DVec3;

use super::console::{self, Reporting};
use crate::diagnostic::{Report, plural, printable};
use crate::files::name_of;
use crate::math::Precision;
use crate::motion::{self, Clip, Format, ReadOptions};
use crate::pov::split_section;
use crate::project::Loader;
use crate::scene::{Entry, Group, catalogue};
use crate::script::quoted_if_needed;
use crate::source::Sources;

/// Describe a film, a scene, a table, a model or a recording, with script lines to paste
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf inspect scene.pov")]
pub struct Arguments {
    /// A script, a scene, its INI file, a table such as CSV, a glTF model, or a BVH or Kinect recording
    file: PathBuf,
    /// Show how the clips of FILE would be retargeted onto this model or recording
    #[arg(long, value_name = "FILE")]
    onto: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let name = name_of(&arguments.file).to_ascii_lowercase();
    if let Some(figure) = &arguments.onto {
        return console::print(&printable(&model::describe_mapping(&arguments.file, figure)?));
    }
    if name.ends_with(".kfs") || arguments.file.is_dir() {
        return console::print(&printable(&film::describe_film(&arguments.file)?));
    }
    if crate::model::is_model(&name) {
        return console::print(&printable(&model::describe_model(&arguments.file)?));
    }
    if [".pov", ".inc", ".ini"].iter().any(|ending| split_section(&name).0.ends_with(ending)) {
        return console::print(&printable(&list_handles(&arguments.file)?));
    }
    let has_table_name =
        [".csv", ".tsv", ".dat", ".txt"].iter().any(|ending| name.ends_with(ending));
    let mut report = Report::default();
    match motion::read(&Sources::default(), &arguments.file, &ReadOptions::default(), &mut report) {
        // A Kinect recording may be a CSV file too.
        None if has_table_name && let Ok(source) = Sources::default().read_text(&arguments.file, crate::source::LARGEST_SOURCE) && let Some(text) = table::describe_table(&source) => {
            console::print(&printable(&text))
        }
        clip => describe_recording(&arguments.file, &Reporting::default().accept(clip, &report)?),
    }
}

/// A table of what a script can animate in a scene.
pub fn list_handles(path: &Path) -> Result<String> {
    let (scene, finder) = Loader::default().scene(path)?;
    let entries = catalogue(scene, finder);
    let place = |entry: &Entry| format!("{}:{}", entry.file, entry.line);
    let widest =
        |width: &dyn Fn(&Entry) -> usize| entries.iter().map(width).max().unwrap_or(0).min(32);
    let (places, labels) =
        (widest(&|entry| place(entry).chars().count()), widest(&|entry| entry.label.len()));
    let mut text = String::new();
    for (group, heading) in [
        (Group::Camera, "Camera"),
        (Group::Value, "Values"),
        (Group::Object, "Objects"),
        (Group::Light, "Lights"),
    ] {
        writeln!(text, "{heading}")?;
        let members: Vec<&Entry> = entries.iter().filter(|entry| entry.group == group).collect();
        for entry in &members {
            writeln!(
                text,
                "  {:places$}  {:labels$}  {}",
                place(entry),
                entry.label,
                entry.statement
            )?;
        }
        if members.is_empty() {
            writeln!(
                text,
                "  none{}",
                if group == Group::Camera {
                    " in its own files, but CAMERA:orbit=360 * time / 6 still works"
                } else {
                    ""
                }
            )?;
        }
    }
    Ok(text)
}

fn describe_recording(file: &Path, clip: &Clip) -> Result<()> {
    let number = |number: f64| Precision::DISPLAY.to_string(number);
    let size = clip.played_extent();
    let mut text = String::new();
    writeln!(text, "format  {}", clip.format)?;
    writeln!(text, "rate    {} rows a second", number(clip.rate))?;
    writeln!(
        text,
        "length  {}, {} seconds",
        plural(clip.rows, "row"),
        number((clip.rows - 1) as f64 / clip.rate)
    )?;
    writeln!(text, "size    {} along x, y and z", size.to_array().map(number).join(" by "))?;
    writeln!(text, "joints  {}\n", clip.joints.len())?;

    let children = |parent| {
        (0..clip.joints.len())
            .rev()
            .filter(|&joint| clip.joints[joint].parent == parent)
            .collect::<Vec<_>>()
    };
    let mut pending: Vec<(usize, usize)> =
        children(None).into_iter().map(|root| (root, 0)).collect();
    while let Some((joint, depth)) = pending.pop() {
        writeln!(text, "{}{}", "  ".repeat(depth), clip.joints[joint].name)?;
        pending.extend(children(Some(joint)).into_iter().map(|child| (child, depth + 1)));
    }
    writeln!(text, "\n{}", motion_line(file, clip, size))?;
    console::print(&printable(&text))
}

fn motion_line(file: &Path, clip: &Clip, size: DVec3) -> String {
    let path = quoted_if_needed(&file.display().to_string());
    // Kinect recordings are upright and in metres already.
    let options = match clip.format {
        _ if clip.is_z_up() => ":up=z:height=1.8",
        Format::Bvh if size.y > 1e-9 => ":height=1.8",
        _ => "",
    };
    let time =
        clip.time_column.as_ref().map(|column| format!(":time={}", quoted_if_needed(column)));
    format!("MOTION:Actor:{path}{options}{}", time.unwrap_or_default())
}
