//! `kf inspect` on a model, and on two skeletons.

use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::cli::console::Reporting;
use crate::diagnostic::{Diagnostic, Report};
use crate::file_type::FileType;
use crate::math::Precision;
use crate::model::{LoadedModel, Model, ModelAxes, read_model};
use crate::motion::{self, Conversion, Playback, ReadOptions};
use crate::play::{figure_of_model, figure_of_recording};
use crate::script::quoted_if_needed;
use crate::skeleton::Figure;
use crate::skeleton::retarget::Retargeter;
use crate::source::Sources;

/// The deepest that a node is indented in the list of nodes.
const DEEPEST_INDENT: usize = 40;

/// A model's size and nodes, and the script lines that show it and play its clips.
pub fn describe_model(file: &Path) -> Result<String> {
    let model = read_and_report(file)?;
    let mut text = String::new();
    write_size_and_nodes(&model, &mut text)?;
    write_model_line(&model, file, &mut text)?;
    write_motion_lines(&model, "Hero", &mut text)?;
    Ok(text)
}

/// As [`describe_model`], for a script that has a MODEL line of this name already.
pub fn describe_model_in_script(file: &Path, name: &str) -> Result<String> {
    let model = read_and_report(file)?;
    let mut text = String::new();
    write_size_and_nodes(&model, &mut text)?;
    write_motion_lines(&model, name, &mut text)?;
    Ok(text)
}

fn read_and_report(file: &Path) -> Result<Model> {
    let LoadedModel { model, remarks } =
        read_model(&Sources::default(), file, ModelAxes::Pov, None)?;
    let mut report = Report::default();
    for remark in remarks {
        report.push(remark);
    }
    Reporting::default().accept(Some(model), &report)
}

fn write_size_and_nodes(model: &Model, text: &mut String) -> fmt::Result {
    let size = model.size(&[]).to_array().map(|length| Precision::DISPLAY.to_string(length));
    let triangles: usize = model.parts(&[]).map(|(_, part)| part.triangles.len()).sum();
    writeln!(text, "size       {} along x, y and z", size.join(" by "))?;
    writeln!(text, "triangles  {triangles}\n")?;
    write_nodes(model, text)?;
    writeln!(text)
}

fn write_nodes(model: &Model, text: &mut String) -> fmt::Result {
    writeln!(text, "Nodes")?;
    let mut depths: Vec<usize> = Vec::new();
    let aliases: HashMap<usize, &String> =
        model.skeleton.aliases.iter().map(|(alias, &node)| (node, alias)).collect();
    for (index, (node, joint)) in model.nodes.iter().zip(&model.skeleton.joints).enumerate() {
        let depth = joint.parent.map_or(1, |parent| depths[parent] + 1);
        depths.push(depth);

        write!(text, "{}{}", "  ".repeat(depth.min(DEEPEST_INDENT)), joint.name)?;
        if let Some(alias) = aliases.get(&index) {
            write!(text, " or {alias}")?;
        }
        if node.is_skin_joint {
            text.push_str("  joint");
        }
        if node.mesh.is_some() {
            text.push_str("  mesh");
        }
        if node.lens.is_some() {
            text.push_str("  camera");
        }
        if node.lamp.is_some() {
            text.push_str("  lamp");
        }
        writeln!(text)?;
    }
    Ok(())
}

fn write_model_line(model: &Model, file: &Path, text: &mut String) -> fmt::Result {
    // A model with a skin is likely to be a character.
    let has_skin = model.nodes.iter().any(|node| node.is_skin_joint);
    let height = if has_skin { ":height=1.8" } else { "" };
    writeln!(text, "MODEL:Hero:{}{height}", quoted_if_needed(&file.display().to_string()))
}

/// The lines that play the clips of the model `figure`, and move its morph targets.
fn write_motion_lines(model: &Model, figure: &str, text: &mut String) -> fmt::Result {
    for (animation, number) in model.animations.iter().zip(1..) {
        let name = if chooses_one_clip(&animation.name, model) {
            quoted_if_needed(&animation.name)
        } else {
            format!("{number}")
        };
        let seconds = Precision::DISPLAY.to_string(animation.extent[1]);
        writeln!(text, "PLAY:{figure}:{name}  // clip {number}, {seconds} seconds")?;
    }

    let mut morphs = BTreeSet::new();
    for (name, alias) in model.morph_names.iter().zip(&model.morph_aliases) {
        morphs.insert(alias.as_ref().unwrap_or(name));
    }
    for morph in morphs {
        writeln!(text, "KEYS:{figure}.morph.{morph}:1=0:end=1")?;
    }
    Ok(())
}

/// Whether a clip's name can be written on a PLAY line, and is no other clip's.
fn chooses_one_clip(name: &str, model: &Model) -> bool {
    let namesakes = model.animations.iter().filter(|animation| animation.name == name);
    !name.is_empty() && !name.contains('"') && namesakes.count() == 1
}

/// The RETARGET lines that say how kf would play the clips of one file on the figure of another.
pub fn describe_mapping(clip_file: &Path, figure_file: &Path) -> Result<String> {
    let source = read_figure(clip_file)?;
    let target = read_figure(figure_file)?;
    let retargeter = Retargeter::between(&target, &source, &[]).ok_or_else(|| {
        Diagnostic::error("cannot tell which joints match")
            .help("Write lines such as `RETARGET:Hero:MyJoint=Joint`.")
    })?;

    let mut text = String::new();
    for pair in retargeter.pairs() {
        let target_name = &target.skeleton.joints[pair.target].name;
        let source_name = &source.skeleton.joints[pair.source].name;
        writeln!(text, "RETARGET:Hero:{target_name}={source_name}")?;
    }
    Ok(text)
}

/// The figure in a model or a recording, as a PLAY with no options reads it.
fn read_figure(file: &Path) -> Result<Figure> {
    let sources = Sources::default();
    if FileType::from_name(file).is_some_and(FileType::is_model) {
        let loaded = read_model(&sources, file, ModelAxes::Pov, None)?;
        return Ok(figure_of_model(&loaded.model, 1.0));
    }

    let mut report = Report::default();
    let clip = motion::read(&sources, file, &ReadOptions::default(), &mut report);
    let clip = Reporting::default().accept(clip, &report)?;
    let conversion = Conversion::to_pov(clip.format, clip.likely_up());
    let rate = clip.rate;
    Ok(figure_of_recording(&Playback::in_seconds(Arc::new(clip), conversion, rate)))
}
