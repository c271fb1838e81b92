//! Fills a scene's slots for one moment after another, reusing its buffers.

use std::collections::HashMap;
use std::io;

use index_vec::IndexVec;
use xxhash_rust::xxh3::Xxh3Default;

use super::models::{identifier, write_pose};
use super::{Fill, FillId, Scene, Template, TemplateId};
use crate::frames::Moment;
use crate::pov::{RotationCache, ValueFormatter, is_word_byte};
use crate::rig::mannequin;
use crate::source::FileId;
use crate::timeline::{ModelId, Query, Sample, StepList, Timeline};

/// A file is handed over in pieces of about this size, so that it is never in memory whole.
const CHUNK: usize = 256 * 1024;

/// A file that the main one includes. Its name changes whenever its content does.
#[derive(Clone, Debug)]
pub struct SideFile {
    pub name: String,
    /// The user's file that it stands in for.
    pub original: FileId,
    /// Whether it holds a model's pose, which is slow to make and the same in any folder.
    pub is_pose: bool,
    template: TemplateId,
}

pub struct Filler<'a> {
    scene: &'a Scene,
    timeline: &'a Timeline,
    sample: Sample<'a>,
    steps: StepList,
    /// How the scene names the folder of its side files.
    folder: String,
    /// The text of every fill, and where each is in that.
    texts: Vec<u8>,
    places: IndexVec<FillId, std::ops::Range<usize>>,
    side_files: Vec<SideFile>,
    chunk: Vec<u8>,
    rotations: RotationCache,
    /// The model that was last skinned, with its pose's signature and text.
    last_pose: (Option<ModelId>, Vec<u8>, Vec<u8>),
}

impl<'a> Filler<'a> {
    /// `folder` is empty, or ends in a slash.
    pub fn new(scene: &'a Scene, timeline: &'a Timeline, folder: &str) -> Self {
        Self {
            scene,
            sample: Sample::new(timeline),
            steps: timeline.steps_for(scene.queries()),
            folder: folder.to_owned(),
            texts: Vec::new(),
            places: IndexVec::new(),
            side_files: Vec::new(),
            chunk: Vec::new(),
            rotations: RotationCache::default(),
            timeline,
            last_pose: Default::default(),
        }
    }

    pub fn go_to(&mut self, moment: Moment) {
        let sample = &mut self.sample;
        sample.go_to(moment.time, &self.steps);
        self.texts.clear();
        self.places.clear();
        let mut speller = ValueFormatter { out: &mut self.texts, precision: self.scene.precision };
        for fill in &self.scene.fills {
            let start = speller.out.len();
            match *fill {
                Fill::Query { query, guarded } => {
                    spell(query, guarded, sample, &mut speller, &mut self.rotations)
                }
                // This stands for its text, in the side file's name.
                Fill::Pose(model) => {
                    let (worlds, weights) = sample.model_pose(model);
                    let numbers =
                        worlds.iter().flat_map(|world| world.to_cols_array()).chain(weights);
                    speller.out.extend(numbers.flat_map(f64::to_le_bytes));
                }
                Fill::Words(track) => speller.escaped(&sample.text(track)),
                Fill::Remark(probe) => speller.value(sample.read(probe)),
                Fill::Text(ref text) => speller.text(text),
                Fill::Folder => speller.text(&self.folder),
                Fill::SideName(_) => {}
            }
            self.places.push(start..speller.out.len());
        }
        if self.scene.has_side_files() {
            self.name_side_files();
        }
    }

    fn text(&self, fill: FillId) -> &[u8] {
        &self.texts[self.places[fill].clone()]
    }

    fn name_side_files(&mut self) {
        let side_file = |(id, template): (TemplateId, &Template)| {
            let mut hasher = Xxh3Default::new();
            hasher.update(&template.identity.to_le_bytes());
            for &fill in &template.varying {
                hasher.update(self.text(fill));
                hasher.update(b"\n");
            }
            let stem = template.source.path.file_stem().unwrap_or_default().as_encoded_bytes();
            let stem: String = stem
                .iter()
                .filter(|&&byte| is_word_byte(byte))
                .take(16)
                .map(|&byte| char::from(byte))
                .collect();
            SideFile {
                name: format!(
                    "{stem}-{:016x}.{}",
                    hasher.digest(),
                    if template.source.bytes().starts_with(b"\x89PNG") { "png" } else { "inc" }
                ),
                is_pose: template
                    .slots
                    .iter()
                    .any(|slot| matches!(self.scene.fills[slot.fill], Fill::Pose(_))),
                original: template.source.id,
                template: id,
            }
        };
        self.side_files = self.scene.templates.iter_enumerated().skip(1).map(side_file).collect();
        let names: HashMap<FileId, &str> =
            self.side_files.iter().map(|file| (file.original, file.name.as_str())).collect();
        for (id, fill) in self.scene.fills.iter_enumerated() {
            if let Fill::SideName(file) = fill {
                let start = self.texts.len();
                self.texts.extend_from_slice(names[file].as_bytes());
                self.places[id] = start..self.texts.len();
            }
        }
    }

    pub fn side_files(&self) -> &[SideFile] {
        &self.side_files
    }

    /// Each of the script's values that can change the picture, as it is spelled.
    pub fn values(&self) -> impl Iterator<Item = (Query, &[u8])> {
        self.scene.fills.indices().filter_map(|fill| self.value(fill))
    }

    pub(super) fn value(&self, fill: FillId) -> Option<(Query, &[u8])> {
        Some((self.scene.fills[fill].query()?, self.text(fill)))
    }

    /// Gives `take` the bytes of a side file, or else of the main one, in as few pieces as is cheap.
    pub fn stream(
        &mut self,
        side_file: Option<&SideFile>,
        mut take: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let template =
            &self.scene.templates[side_file.map_or(TemplateId::new(0), |file| file.template)];
        let (bytes, chunk) = (template.source.bytes(), &mut self.chunk);
        chunk.clear();
        let mut add = |piece: &[u8]| {
            if chunk.len() + piece.len() > CHUNK {
                take(chunk)?;
                chunk.clear();
            }
            if piece.len() > CHUNK {
                return take(piece);
            }
            chunk.extend_from_slice(piece);
            Ok(())
        };
        let mut done = 0;
        for slot in &template.slots {
            add(&bytes[done..slot.span.start])?;
            let text = &self.texts[self.places[slot.fill].clone()];
            if let Fill::Pose(model) = self.scene.fills[slot.fill] {
                let (last, signature, pose) = &mut self.last_pose;
                if (*last, &signature[..]) != (Some(model), text) {
                    (*last, *signature) = (Some(model), text.to_vec());
                    pose.clear();
                    write_pose(model, &self.timeline.graph.models[model], &self.sample, pose);
                }
                add(pose)?;
            } else {
                add(text)?;
            }
            done = slot.span.end;
        }
        add(&bytes[done..])?;
        take(chunk)
    }

    /// Writes the main file to something that cannot fail.
    pub fn copy_to_memory(&mut self, memory: &mut impl io::Write) {
        self.stream(None, |piece| memory.write_all(piece)).expect("writing to memory cannot fail");
    }
}

fn spell(
    query: Query,
    guarded: bool,
    sample: &Sample<'_>,
    speller: &mut ValueFormatter<'_>,
    rotations: &mut RotationCache,
) {
    match query {
        Query::Value(probe) if guarded => speller.guarded_value(sample.read(probe)),
        Query::Value(probe) => speller.value(sample.read(probe)),
        Query::Model(model) => speller.text(&format!("{}()", identifier(model, "Model", 0))),
        Query::Text(track) => speller.string(&sample.text(track)),
        Query::Transform(bone, space) => {
            speller.transform(&sample.transform(bone, space), rotations)
        }
        Query::Matrix(bone, space) => speller.matrix(&sample.transform(bone, space)),
        Query::Deform(bone) => speller.transform(&sample.deformation(bone), rotations),
        Query::Figure(bone) => {
            speller.text("union { ");
            mannequin(&sample.segments(bone), |part| speller.part(&part));
            speller.text("}");
        }
    }
}
