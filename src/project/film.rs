//! A film: which images make each of its frames. An ordinary script is a film with no cuts.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use index_vec::{IndexVec, index_vec};

use super::cut::{Shot, steps_to_cover, steps_within};
use super::shots::LoadedShot;
use super::{CompiledScript, Project};
use crate::diagnostic::{Diagnostic, Report};
use crate::files::name_of;
use crate::frames::{Frame, FrameSet, MOST_FRAMES, Retiming, Timing};
use crate::survey::{FolderReads, Reading};

index_vec::define_index_type! { pub struct ReelId = u32; }

/// A script's frames, with one set of values and at one pace. Shots may share it.
#[derive(Debug)]
pub struct Reel {
    pub project: Arc<Project>,
    /// Its folder in OUT, which is empty for an ordinary script.
    pub folder: String,
}

/// One frame of a reel, and so one rendered image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Still {
    pub reel: ReelId,
    pub frame: Frame,
}

/// A still, with its share of one of the film's frames.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub still: Still,
    pub weight: f64,
}

/// A shot on the film's output frames.
#[derive(Debug)]
struct Showing {
    shot: Shot,
    frames: Range<u32>,
    /// The still on the first of those frames, and the reel's last frame before `to`.
    first: Still,
    last: Frame,
}

#[derive(Debug)]
pub struct Film {
    pub script: Arc<CompiledScript>,
    pub reels: IndexVec<ReelId, Reel>,
    /// In order, and empty for an ordinary script.
    showings: Vec<Showing>,
}

impl From<Project> for Film {
    fn from(project: Project) -> Self {
        let script = Arc::clone(&project.script);
        Self {
            script,
            reels: index_vec![Reel { project: Arc::new(project), folder: String::new() }],
            showings: Vec::new(),
        }
    }
}

impl Film {
    pub(super) fn new(
        script: Arc<CompiledScript>,
        shots: Vec<LoadedShot>,
    ) -> Result<Self, Diagnostic> {
        let timing = script.timeline.timing;
        let (mut reels, mut showings, mut by_folder) =
            (IndexVec::new(), Vec::new(), HashMap::new());
        for loaded in shots {
            let (shot, frames) = (&loaded.shot, loaded.shot.frames(&timing));
            // The reel runs through the whole script, on the times that the shot lands on.
            let (step, landing) = (
                shot.step * timing.script_fps / timing.fps,
                shot.own_time(timing.time_of(Frame(frames.start))),
            );
            let skipped = steps_within(landing - 1.0, step);
            let first = (landing - skipped * step).max(1.0);
            let count = steps_to_cover(f64::from(loaded.project.frame_count()) + 1.0 - first, step)
                .max(1.0);
            if count > f64::from(MOST_FRAMES) {
                return Err(Diagnostic::error(format!(
                    "at this pace its script has more than {MOST_FRAMES} frames"
                ))
                .at(loaded.span));
            }
            let pace = Some(format!("\n{first:.9} {step:.12}"))
                .filter(|pace| pace != "\n1.000000000 1.000000000000");
            let retiming = pace.as_ref().map(|_| Retiming { first, step, frames: count as u32 });
            let reel = *by_folder
                .entry(loaded.folder(&pace.unwrap_or_default()))
                .or_insert_with_key(|folder: &String| {
                    reels.push(Reel {
                        project: Arc::new(Project { retiming, ..loaded.project.clone() }),
                        folder: folder.clone(),
                    })
                });
            let last = Frame(steps_to_cover(shot.to - first, step).max(1.0) as u32);
            showings.push(Showing {
                frames,
                first: Still { reel, frame: Frame(skipped as u32 + 1) },
                last,
                shot: loaded.shot,
            });
        }
        Ok(Self { script, reels, showings })
    }

    pub fn timing(&self) -> &Timing {
        &self.script.timeline.timing
    }

    /// The project of an ordinary script.
    pub fn as_plain(&self) -> Option<&Arc<Project>> {
        self.showings.is_empty().then(|| &self.reels[0].project)
    }

    pub fn shots(&self) -> impl Iterator<Item = (&Shot, &Reel)> {
        self.showings.iter().map(|showing| (&showing.shot, &self.reels[showing.first.reel]))
    }

    /// One, or in a cross-fade two, the earlier shot first.
    pub fn layers(&self, frame: Frame) -> Vec<Layer> {
        if self.showings.is_empty() {
            return vec![Layer { still: Still { reel: ReelId::new(0), frame }, weight: 1.0 }];
        }
        let over = self.showings.partition_point(|showing| showing.frames.end <= frame.0);
        let layer = |showing: &Showing| Layer {
            still: Still {
                frame: Frame(showing.first.frame.0 + frame.0 - showing.frames.start)
                    .min(showing.last),
                ..showing.first
            },
            weight: showing.shot.weight(self.timing().time_of(frame).max(showing.shot.start)),
        };
        self.showings[over..]
            .iter()
            .take_while(|showing| showing.frames.start <= frame.0)
            .map(layer)
            .collect()
    }

    /// The frames of each reel that it takes to show `frames`, in order.
    pub fn frames_of_reels(&self, frames: &[Frame]) -> IndexVec<ReelId, Vec<Frame>> {
        if self.showings.is_empty() {
            return index_vec![frames.to_vec()];
        }
        let mut wanted = self
            .by_reel(frames.iter().flat_map(|&frame| self.layers(frame)).map(|layer| layer.still));
        for (reel, frames) in self.reels.iter().zip(&mut wanted) {
            // Such a frame is right only after all those before it.
            if let Some(last) = frames.last().filter(|_| reel.project.survey().passes_state()) {
                *frames = (1..=last.0).map(Frame).collect();
            }
        }
        wanted
    }

    /// Sorts stills into their reels, each once and in order.
    pub fn by_reel(&self, stills: impl IntoIterator<Item = Still>) -> IndexVec<ReelId, Vec<Frame>> {
        let mut reels = index_vec![Vec::new(); self.reels.len()];
        stills.into_iter().for_each(|still| reels[still.reel].push(still.frame));
        for frames in &mut reels {
            frames.sort();
            frames.dedup();
        }
        reels
    }

    /// Names some stills for a message, as `frames 1-4` or as `frame 3 of wide.kfs`.
    pub fn describe(&self, stills: impl IntoIterator<Item = Still>) -> String {
        let reels =
            self.reels.iter().zip(self.by_reel(stills)).filter(|(_, frames)| !frames.is_empty());
        let describe = |(reel, frames): (&Reel, Vec<Frame>)| {
            let own: FrameSet =
                frames.into_iter().map(|frame| reel.project.moment(frame).frame).collect();
            if self.showings.is_empty() {
                own.to_string()
            } else {
                format!("{own} of {}", name_of(&reel.project.script.source.path))
            }
        };
        reels.map(describe).collect::<Vec<_>>().join(" and ")
    }

    /// Adds to `report` whatever goes wrong on `frames`, which must be in order.
    pub fn audit(&self, frames: &[Frame], report: &mut Report) {
        if !self.showings.is_empty() {
            self.script.audit(frames, report);
        }
        for (reel, frames) in self.reels.iter().zip(self.frames_of_reels(frames)) {
            reel.project.audit(&frames, report);
        }
    }

    /// Which files in `folder` any of its scripts or frames reads.
    pub fn reads_in(&self, folder: &Path) -> FolderReads {
        let mut reads = FolderReads::none_in(folder);
        self.reels.iter().for_each(|reel| reads.merge(reel.project.reads_in(folder)));
        if !self.showings.is_empty() {
            self.script
                .sources
                .revisions()
                .paths()
                .for_each(|path| reads.add(path, Reading::Named));
        }
        reads
    }
}
