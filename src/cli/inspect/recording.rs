//! `kf inspect` on a BVH or Kinect recording.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use glam::DVec3;

use crate::diagnostic::plural;
use crate::math::Precision;
use crate::motion::{Clip, Format};
use crate::script::quoted_if_needed;

/// A recording's format, rate, length, size and joints, and a MOTION line to paste.
pub fn describe_recording(path: &Path, clip: &Clip) -> Result<String> {
    let seconds = Precision::DISPLAY.to_string((clip.rows - 1) as f64 / clip.rate);
    let size = clip.played_extent();
    let sides = size.to_array().map(|side| Precision::DISPLAY.to_string(side));

    let mut text = String::new();
    writeln!(text, "format  {}", clip.format)?;
    writeln!(text, "rate    {} rows a second", Precision::DISPLAY.to_string(clip.rate))?;
    writeln!(text, "length  {}, {seconds} seconds", plural(clip.rows, "row"))?;
    writeln!(text, "size    {} along x, y and z", sides.join(" by "))?;
    writeln!(text, "joints  {}\n", clip.joints.len())?;
    write_joint_tree(clip, None, 0, &mut text)?;
    writeln!(text, "\n{}", motion_line(path, clip, size))?;
    Ok(text)
}

/// Lists the children of `parent`, each followed by its own. The readers limit the tree's depth.
fn write_joint_tree(
    clip: &Clip,
    parent: Option<usize>,
    depth: usize,
    text: &mut String,
) -> std::fmt::Result {
    for (index, joint) in clip.joints.iter().enumerate() {
        if joint.parent == parent {
            writeln!(text, "{}{}", "  ".repeat(depth), joint.name)?;
            write_joint_tree(clip, Some(index), depth + 1, text)?;
        }
    }
    Ok(())
}

fn motion_line(path: &Path, clip: &Clip, size: DVec3) -> String {
    let mut line = format!("MOTION:Actor:{}", quoted_if_needed(&path.display().to_string()));

    // Kinect recordings are upright and in metres already.
    if clip.is_z_up() {
        line += ":up=z:height=1.8";
    } else if clip.format == Format::Bvh && size.y > 1e-9 {
        line += ":height=1.8";
    }
    if let Some(column) = &clip.time_column {
        line += &format!(":time={}", quoted_if_needed(column));
    }
    line
}
