//! MODEL and PLAY.

use super::line::Line;
use super::motion::clip_point;
use super::options::flag;
use super::options::options;
use super::recording::{RecordingOptions, either};
use super::syntax::Field;
use super::syntax::duration as length;
use super::syntax::positive;
use super::syntax::split_file_name as file;
use super::syntax::time;
use super::{ClipPoint, Name, Time};
use crate::diagnostic::Diagnostic;
use crate::model::is_model;
use crate::source::Spanned;

#[derive(Debug)]
pub struct ModelLine {
    pub name: Name,
    pub file: Spanned<String>,
    pub scale: Option<f64>,
    pub height: Option<Spanned<f64>>,
    pub parent: Option<Name>,
    pub hide: Vec<Name>,
    pub raw_axes: bool,
}

#[derive(Debug)]
pub struct PlayLine {
    pub figure: Name,
    /// One of the figure's own clips, or a file. Only the loader can tell which.
    pub source: Spanned<String>,
    /// The animation that `clip=` chooses within a glTF file.
    pub animation: Option<Name>,
    #[deprecated(note = "use `source`")]
    pub file: Option<Spanned<String>>,
    #[deprecated(note = "use `source` and `animation`")]
    pub clip: Option<Name>,
    /// How to read the source, if it is a BVH or Kinect recording.
    pub recording: RecordingOptions,
    pub at: Option<Spanned<Time>>,
    /// In frames.
    pub blend: f64,
    pub loops: bool,
    pub from: Option<Spanned<ClipPoint>>,
    pub to: Option<Spanned<ClipPoint>>,
    pub speed: f64,
    pub along: Option<Name>,
    pub only: Option<Name>,
    /// Whether the line could as well be a note, which it is taken for if there is no such figure.
    pub may_be_note: bool,
    /// Whether it has options. If such a line is taken for a note, that deserves a warning.
    pub has_options: bool,
}

fn unquoted(field: Field<'_>) -> Name {
    field.span().holding(field.unquoted().to_owned())
}

pub fn model(line: &Line<'_>) -> Result<ModelLine, Diagnostic> {
    let (name, fields) = line.identifier_and_fields()?;
    let (file, rest) = file(&fields)
        .filter(|(file, _)| is_model(&file.value))
        .ok_or_else(|| line.misshapen("MODEL needs a .glb or .gltf file"))?;
    let mut model = ModelLine {
        name,
        file,
        scale: None,
        height: None,
        parent: None,
        hide: Vec::new(),
        raw_axes: false,
    };
    for (key, field) in options(rest)? {
        match key.text {
            "scale" | "height" if model.scale.is_some() || model.height.is_some() => {
                return Err(key.error("`scale` and `height` both set the size").help("keep one"));
            }
            "scale" => model.scale = Some(positive(field)?),
            "height" => model.height = Some(field.spanned(positive)?),
            "parent" => model.parent = Some(super::syntax::indexed_name(field)?),
            "hide" => {
                model.hide =
                    field.text.split(',').map(|node| unquoted(field.slice(node).trim())).collect()
            }
            "axes" => model.raw_axes = either(field, "raw", "pov")?,
            _ => return Err(line.keyword.unknown_option(key)),
        }
    }
    Ok(model)
}

#[allow(deprecated)]
pub fn play(line: &Line<'_>) -> Result<PlayLine, Diagnostic> {
    let (figure, fields) = line.identifier_and_fields()?;
    let (first, rest) = file(&fields).ok_or_else(|| line.misshapen("PLAY needs a clip"))?;
    let is_file = is_model(&first.value)
        || [".bvh", ".csv", ".tsv", ".txt", ".skeleton"]
            .iter()
            .any(|ending| first.value.to_ascii_lowercase().ends_with(ending));
    let source = first.clone();
    let (file, clip) = if is_file { (Some(first), None) } else { (None, Some(first)) };
    let mut play = PlayLine {
        figure,
        source,
        animation: None,
        file,
        clip,
        recording: RecordingOptions::default(),
        at: None,
        blend: 0.0,
        loops: false,
        from: None,
        to: None,
        speed: 1.0,
        along: None,
        only: None,
        may_be_note: !line.is_tight(),
        has_options: !rest.is_empty(),
    };
    for (key, field) in options(rest)? {
        match key.text {
            "clip" => {
                play.animation = Some(unquoted(field));
                if play.file.is_some() {
                    play.clip = Some(unquoted(field));
                }
            }
            "along" | "only" if play.along.is_some() || play.only.is_some() => {
                return Err(key.error("a clip for `only` some bones cannot go `along` a path"));
            }
            "at" | "start" if play.at.is_some() => {
                return Err(key.error("`at` and `start` both say when it plays").help("keep one"));
            }
            "at" | "start" => play.at = Some(field.spanned(time)?),
            "blend" => play.blend = length(field)?,
            "loop" => play.loops = flag(key, field)?,
            "from" => play.from = Some(field.spanned(clip_point)?),
            "to" => play.to = Some(field.spanned(clip_point)?),
            "speed" => play.speed = positive(field)?,
            "along" => play.along = Some(super::syntax::indexed_name(field)?),
            "only" => play.only = Some(super::syntax::indexed_name(field)?),
            "parent" => {
                let error = key.error("a clip has no `parent`");
                return Err(error.help("give it on the figure's own MODEL, MOTION or BONE line"));
            }
            _ if play.recording.read(key, field)? => {}
            _ => return Err(line.keyword.unknown_option(key)),
        }
    }
    Ok(play)
}
