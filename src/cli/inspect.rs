//! `kf inspect`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use glam::DVec3;

use super::console::{self, Reporting};
use crate::diagnostic::{Report, plural};
use crate::math::Precision;
use crate::motion::{self, Format, ReadOptions};
use crate::source::Sources;

/// Describe a BVH or Kinect recording
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf inspect walk.bvh")]
pub struct Arguments {
    /// The recording
    file: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut report = Report::default();
    let clip =
        motion::read(&Sources::default(), &arguments.file, &ReadOptions::default(), &mut report);
    let clip = Reporting::default().accept(clip, &report)?;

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
            .filter(|&it| clip.joints[it].parent == parent)
            .collect::<Vec<_>>()
    };
    let mut pending: Vec<(usize, usize)> =
        children(None).into_iter().map(|root| (root, 0)).collect();
    while let Some((joint, depth)) = pending.pop() {
        writeln!(text, "{}{}", "  ".repeat(depth), clip.joints[joint].name)?;
        pending.extend(children(Some(joint)).into_iter().map(|child| (child, depth + 1)));
    }
    writeln!(text, "\n{}", motion_line(&arguments.file, clip.format, size))?;
    console::print(&text)
}

fn motion_line(file: &Path, format: Format, size: DVec3) -> String {
    let path = file.display().to_string();
    let path = if path.contains([':', '#', '(', ' ']) { format!("\"{path}\"") } else { path };
    // Kinect recordings are upright and in metres already.
    let options = match format {
        Format::Bvh if size.z > 1.5 * size.y => ":up=z:height=1.8",
        Format::Bvh if size.y > 1e-9 => ":height=1.8",
        _ => "",
    };
    format!("MOTION:Actor:{path}{options}")
}
