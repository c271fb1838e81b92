//! Fills a scene's slots for one moment after another, reusing its buffers.

use std::io;
use std::ops::Range;

use index_vec::IndexVec;

use super::atoms::{atoms_name, atoms_text};
use super::fill::{Fill, FillId};
use super::linked::Scene;
use super::models::{identifier, pose_bounds, write_pose};
use super::soft_shapes::write_soft_shape;
use super::template::{MAIN_TEMPLATE, TemplateId};
use crate::frames::Moment;
use crate::pov::{RotationCache, ValueFormatter};
use crate::rig::mannequin;
use crate::source::FileId;
use crate::space::Bounds;
use crate::timeline::{ModelId, Query, Sample, StepList, Timeline};

/// A file is handed over in chunks of about this size, so that it is never in memory whole.
const CHUNK_SIZE: usize = 256 * 1024;

/// A file that the main one includes. Its name changes whenever its content does.
#[derive(Clone, Debug)]
pub struct SideFile {
    pub name: String,
    /// The user's file that it stands in for, or that it holds a part of.
    pub original: FileId,
    /// Whether it holds a model's pose or atoms, which are slow to make and the same in any folder.
    pub is_pose: bool,
    template: TemplateId,
}

/// Gives the bytes of a scene's files at the moment that it was last sent to.
pub struct Filler<'a> {
    scene: &'a Scene,
    timeline: &'a Timeline,
    sample: Sample<'a>,
    steps: StepList,
    /// The path by which the scene names the folder of its side files.
    folder: String,
    texts: FillTexts,
    /// The side file of each template after the main one.
    side_files: Vec<SideFile>,
    chunk: Vec<u8>,
    rotations: RotationCache,
    last_pose: CachedPose,
}

/// The text of every fill at one moment, in one buffer.
#[derive(Default)]
struct FillTexts {
    bytes: Vec<u8>,
    ranges: IndexVec<FillId, Range<usize>>,
}

impl FillTexts {
    fn get(&self, fill: FillId) -> &[u8] {
        &self.bytes[self.ranges[fill].clone()]
    }

    fn set(&mut self, fill: FillId, text: &str) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(text.as_bytes());
        self.ranges[fill] = start..self.bytes.len();
    }
}

/// The pose that was skinned last. A side file is often streamed twice: to compare it, and to write it.
#[derive(Default)]
struct CachedPose {
    model: Option<ModelId>,
    signature: Vec<u8>,
    text: Vec<u8>,
}

impl<'a> Filler<'a> {
    /// `folder` is where the scene finds its side files. It is empty, or ends in a slash.
    pub fn new(scene: &'a Scene, timeline: &'a Timeline, folder: &str) -> Self {
        Self {
            scene,
            timeline,
            sample: Sample::new(timeline),
            steps: timeline.steps_for(scene.queries()),
            folder: folder.to_owned(),
            texts: FillTexts::default(),
            side_files: Vec::new(),
            chunk: Vec::new(),
            rotations: RotationCache::default(),
            last_pose: CachedPose::default(),
        }
    }

    /// Samples the timeline at a moment, formats every fill, and names the side files.
    pub fn go_to(&mut self, moment: Moment) {
        self.sample.go_to(moment.time, &self.steps);
        self.format_fills();
        if self.scene.has_side_files() {
            self.name_side_files();
        }
    }

    fn format_fills(&mut self) {
        self.texts.bytes.clear();
        self.texts.ranges.clear();

        let sample = &self.sample;
        let mut formatter =
            ValueFormatter { out: &mut self.texts.bytes, precision: self.scene.precision };
        for fill in &self.scene.fills {
            let start = formatter.out.len();
            match *fill {
                Fill::Query { query: Query::Value(probe), guarded: true } => {
                    formatter.guarded_value(sample.read(probe));
                }
                Fill::Query { query, .. } => {
                    format_query(query, sample, &mut formatter, &mut self.rotations);
                }
                Fill::Pose(model) => write_pose_signature(model, sample, formatter.out),
                Fill::Atoms(id) => {
                    let trajectory = &self.timeline.graph.trajectories[id].trajectory;
                    formatter.text(&trajectory.signature(sample.playhead(id)));
                }
                Fill::TextInString(track) => formatter.escaped(&sample.text(track)),
                Fill::ValueInComment(probe) => formatter.value(sample.read(probe)),
                Fill::Text(ref text) => formatter.text(text),
                Fill::Folder => formatter.text(&self.folder),
                // A side file's name depends on the other fills, so it is set afterwards.
                Fill::SideName(_) => {}
            }
            self.texts.ranges.push(start..formatter.out.len());
        }
    }

    fn name_side_files(&mut self) {
        let scene = self.scene;
        self.side_files.clear();
        for (id, template) in scene.templates.iter_enumerated().skip(1) {
            let varying_texts = template.varying_fills.iter().map(|&fill| self.texts.get(fill));
            let mut fills = template.slots.iter().map(|slot| &scene.fills[slot.fill]);
            self.side_files.push(SideFile {
                name: template.file_name(varying_texts),
                original: template.source.id,
                is_pose: fills.any(|fill| matches!(fill, Fill::Pose(_) | Fill::Atoms(_))),
                template: id,
            });
        }

        for (id, fill) in scene.fills.iter_enumerated() {
            if let Fill::SideName(file) = fill {
                let side_file = &self.side_files[scene.template_ids[file].index() - 1];
                self.texts.set(id, &side_file.name);
            }
        }
    }

    pub fn side_files(&self) -> &[SideFile] {
        &self.side_files
    }

    /// Each of the script's values that the scene uses, with its text.
    pub fn values(&self) -> impl Iterator<Item = (Query, &[u8])> {
        self.scene.fills.indices().filter_map(|fill| self.value(fill))
    }

    /// A fill's query and its text, if it has a query.
    pub(super) fn value(&self, fill: FillId) -> Option<(Query, &[u8])> {
        let query = self.scene.fills[fill].query()?;
        Some((query, self.texts.get(fill)))
    }

    /// The box around a model, as it is posed at this moment.
    pub(super) fn model_bounds(&self, model: ModelId) -> Option<Bounds> {
        pose_bounds(model, &self.timeline.graph.models[model], &self.sample)
    }

    /// Gives `consume` the bytes of a side file, or else of the main file, in a few large pieces.
    pub fn stream(
        &mut self,
        side_file: Option<&SideFile>,
        consume: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let template = &self.scene.templates[side_file.map_or(MAIN_TEMPLATE, |file| file.template)];
        let bytes = template.source.bytes();
        self.chunk.clear();
        let mut output = ChunkedOutput { chunk: &mut self.chunk, consume };

        let mut copied_until = template.range.start;
        for slot in &template.slots {
            output.write(&bytes[copied_until..slot.span.start])?;
            let text = self.texts.get(slot.fill);
            match self.scene.fills[slot.fill] {
                Fill::Pose(model) => {
                    let pose = self.last_pose.text_of(model, text, self.timeline, &self.sample);
                    output.write(pose)?;
                }
                Fill::Atoms(id) => {
                    let instance = &self.timeline.graph.trajectories[id];
                    output.write(&atoms_text(id, instance, self.sample.playhead(id))?)?;
                }
                _ => output.write(text)?,
            }
            copied_until = slot.span.end;
        }
        output.write(&bytes[copied_until..template.range.end])?;
        output.flush()
    }

    /// Writes the main file to something that cannot fail, such as a buffer or a hasher.
    pub fn copy_to_memory(&mut self, memory: &mut impl io::Write) {
        self.stream(None, |piece| memory.write_all(piece)).expect("writing to memory cannot fail");
    }
}

impl CachedPose {
    /// The text of a model's pose. The model is skinned only if the signature has changed.
    fn text_of(
        &mut self,
        model: ModelId,
        signature: &[u8],
        timeline: &Timeline,
        sample: &Sample<'_>,
    ) -> &[u8] {
        if self.model != Some(model) || self.signature != signature {
            self.model = Some(model);
            signature.clone_into(&mut self.signature);
            self.text.clear();
            write_pose(model, &timeline.graph, sample, &mut self.text);
        }
        &self.text
    }
}

/// Gathers small pieces into chunks for a consumer, and passes large ones straight on.
struct ChunkedOutput<'a, Consumer> {
    chunk: &'a mut Vec<u8>,
    consume: Consumer,
}

impl<Consumer: FnMut(&[u8]) -> io::Result<()>> ChunkedOutput<'_, Consumer> {
    fn write(&mut self, piece: &[u8]) -> io::Result<()> {
        if self.chunk.len() + piece.len() > CHUNK_SIZE {
            self.flush()?;
        }
        if piece.len() > CHUNK_SIZE {
            return (self.consume)(piece);
        }
        self.chunk.extend_from_slice(piece);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        (self.consume)(self.chunk)?;
        self.chunk.clear();
        Ok(())
    }
}

/// Writes the numbers that decide a model's pose. They stand for its text in the side file's name,
/// so that the model is not skinned if that file exists already.
fn write_pose_signature(model: ModelId, sample: &Sample<'_>, out: &mut Vec<u8>) {
    let (world_matrices, morph_weights) = sample.model_pose(model);
    let matrix_numbers = world_matrices.iter().flat_map(|matrix| matrix.to_cols_array());
    for number in matrix_numbers.chain(morph_weights) {
        out.extend_from_slice(&number.to_le_bytes());
    }
    if let Some(shared) = sample.pose_instance(model) {
        out.extend_from_slice(&(shared.index as u64).to_le_bytes());
        out.extend(shared.to_world.to_cols_array().into_iter().flat_map(f64::to_le_bytes));
    }
}

fn format_query(
    query: Query,
    sample: &Sample<'_>,
    formatter: &mut ValueFormatter<'_>,
    rotations: &mut RotationCache,
) {
    match query {
        Query::Value(probe) => formatter.value(sample.read(probe)),
        Query::Model(model) => formatter.text(&format!("{}()", identifier(model, "Model", 0))),
        Query::Trajectory(id) => formatter.text(&format!("{}()", atoms_name(id, "Show"))),
        Query::SoftBody(id) => write_soft_shape(sample.soft_shape(id), formatter),
        Query::Text(track) => formatter.string(&sample.text(track)),
        Query::Transform(bone, space) => {
            formatter.transform(&sample.transform(bone, space), rotations);
        }
        Query::Matrix(bone, space) => formatter.matrix(&sample.transform(bone, space)),
        Query::Deform(bone) => formatter.transform(&sample.deformation(bone), rotations),
        Query::Collider(body) => formatter.transform(&sample.body_transform(body), rotations),
        Query::Figure(bone) => {
            formatter.text("union { ");
            mannequin(&sample.segments(bone), |shape| formatter.shape(&shape));
            formatter.text("}");
        }
    }
}
