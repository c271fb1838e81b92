//! `kf inspect` on a model, and on two skeletons.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use anyhow::Result;

use crate::cli::console::Reporting;
use crate::diagnostic::{Diagnostic, Problems, Report};
use crate::math::Precision;
use crate::model;
use crate::play::{Footage, Mapping, Skeleton};
use crate::project::Loader;
use crate::script::quoted_if_needed;
use crate::source::Sources;
use crate::timeline::ClipFile;

pub fn describe_model(file: &Path) -> Result<String> {
    let (model, remarks) = model::read(&Sources::default(), file, false)?;
    let mut report = Report::default();
    remarks.into_iter().for_each(|remark| report.push(remark));
    Reporting::default().accept(Some(()), &report)?;

    let (number, mut text) = (|number: f64| Precision::DISPLAY.to_string(number), String::new());
    writeln!(
        text,
        "size       {} along x, y and z",
        model.size(&[]).to_array().map(number).join(" by ")
    )?;
    writeln!(
        text,
        "triangles  {}\n\nNodes",
        model.parts(&[]).map(|(_, part)| part.triangles.len()).sum::<usize>()
    )?;
    let mut depths: Vec<usize> = Vec::new();
    for (node, joint) in model.nodes.iter().zip(&model.skeleton.joints) {
        depths.push(joint.parent.map_or(1, |parent| depths[parent] + 1));
        let kinds = [
            (node.is_joint, "  joint"),
            (node.mesh.is_some(), "  mesh"),
            (node.lens.is_some(), "  camera"),
        ];
        let kinds: String = kinds.into_iter().filter_map(|(is, kind)| is.then_some(kind)).collect();
        writeln!(text, "{}{}{kinds}", "  ".repeat(depths[depths.len() - 1].min(40)), joint.name)?;
    }
    let sizing = if model.nodes.iter().any(|node| node.is_joint) { ":height=1.8" } else { "" };
    writeln!(text, "\nMODEL:Hero:{}{sizing}", quoted_if_needed(&file.display().to_string()))?;
    for (clip, place) in model.animations.iter().zip(1..) {
        let is_usable = !clip.name.is_empty()
            && !clip.name.contains('"')
            && model.animations.iter().filter(|other| other.name == clip.name).count() == 1;
        let name = if is_usable { quoted_if_needed(&clip.name) } else { format!("{place}") };
        writeln!(text, "PLAY:Hero:{name}  // clip {place}, {} seconds", number(clip.extent[1]))?;
    }
    for morph in model.morphs.iter().collect::<BTreeSet<_>>() {
        writeln!(text, "KEYS:Hero.morph.{morph}:1=0:end=1")?;
    }
    Ok(text)
}

fn skeleton_in(file: &Path) -> Result<Skeleton> {
    let (mut loader, mut problems) = (Loader::default(), Problems::default());
    let found = loader.clip_file(file, &mut problems);
    loader.report.add(&loader.sources, Default::default(), problems);
    Ok(match Reporting::default().accept(found, &loader.report)? {
        ClipFile::Recording(playback) => Footage::Recording(playback).skeleton(),
        ClipFile::Model(model) => Skeleton::of_model(&model, 1.0),
    })
}

pub fn describe_mapping(clip: &Path, figure: &Path) -> Result<String> {
    let (source, figure) = (skeleton_in(clip)?, skeleton_in(figure)?);
    let unclear = Diagnostic::error("cannot tell which joints match")
        .help("Write lines such as `RETARGET:Hero:MyJoint=Joint`.");
    let mapping = Mapping::new(&figure, &source, &[], &[]).ok_or(unclear)?;
    Ok(mapping
        .pairs()
        .map(|[own, other]| {
            format!("RETARGET:Hero:{}={}\n", figure.names[own], source.names[other])
        })
        .collect())
}
