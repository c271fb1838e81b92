//! A film: which images make each of its frames. An ordinary script is a film with no cuts.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use index_vec::{IndexVec, index_vec};

use super::cut::{Shot, steps_to_cover, steps_within};
use super::shots::LoadedShot;
use super::{CompiledScript, Project};
use crate::dependencies::{FolderInputs, InputFiles, ReadCertainty};
use crate::diagnostic::{Diagnostic, Report};
use crate::effects::SceneEffects;
use crate::files::name_of;
use crate::frames::{Frame, FrameSet, MOST_FRAMES, Retiming, Timing};

index_vec::define_index_type! { pub struct ShotSourceId = u32; }

/// How [`describe_pace`] writes the pace of a script's own frames.
const OWN_PACE: &str = "\n1.000000000 1.000000000000";

/// A script's frames, with one set of values and at one pace. Several shots may show parts of it.
#[derive(Debug)]
pub struct ShotSource {
    pub project: Arc<Project>,
    /// The name of its folder in OUT, which is empty for an ordinary script.
    pub folder: String,
    /// The name that its folder would have at the script's own pace.
    pub own_pace_folder: String,
}

/// One frame of a shot's source, and so one rendered image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShotFrame {
    pub source: ShotSourceId,
    pub frame: Frame,
}

/// An image, with its share of one of the film's frames.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub image: ShotFrame,
    pub weight: f64,
    /// The index of its shot among the film's. An ordinary script has none.
    pub shot: Option<usize>,
}

/// A shot, laid on the film's output frames.
#[derive(Debug)]
struct PlacedShot {
    shot: Shot,
    source: ShotSourceId,
    /// The film's output frames that show it.
    film_frames: Range<u32>,
    /// The source's frame at the first of those. It is fractional only if `step` is not 1.
    first: f64,
    /// How many of the source's frames pass in one of the film's. It is 1 unless the scene passes
    /// state, because any other source is sampled at the film's own times.
    step: f64,
    /// The source's last frame before the shot's `to`.
    last: Frame,
}

#[derive(Debug)]
pub struct Film {
    pub script: Arc<CompiledScript>,
    pub sources: IndexVec<ShotSourceId, ShotSource>,
    /// The shots in order. An ordinary script has none.
    shots: Vec<PlacedShot>,
    /// These are found only when a file is to be replaced or removed.
    input_files: OnceLock<InputFiles>,
}

impl From<Project> for Film {
    fn from(project: Project) -> Self {
        let script = Arc::clone(&project.script);
        let source = ShotSource {
            project: Arc::new(project),
            folder: String::new(),
            own_pace_folder: String::new(),
        };
        Self {
            script,
            sources: index_vec![source],
            shots: Vec::new(),
            input_files: OnceLock::new(),
        }
    }
}

impl ShotSource {
    pub fn effects(&self) -> SceneEffects {
        self.project.effects()
    }
}

impl PlacedShot {
    /// The image that the shot shows on one of its frames of the film.
    fn image_at(&self, frame: Frame) -> ShotFrame {
        let elapsed = f64::from(frame.0 - self.film_frames.start);
        let own_frame = Frame(steps_within(self.first + elapsed * self.step, 1.0) as u32);
        ShotFrame { source: self.source, frame: own_frame.min(self.last) }
    }
}

impl Film {
    pub(super) fn new(
        script: Arc<CompiledScript>,
        shots: Vec<LoadedShot>,
    ) -> Result<Self, Diagnostic> {
        let mut film = Self {
            script,
            sources: IndexVec::new(),
            shots: Vec::new(),
            input_files: OnceLock::new(),
        };
        let mut source_by_folder = HashMap::new();
        for loaded in shots {
            let sampling = Sampling::of(&loaded, film.timing())?;
            let folder = loaded.folder(&sampling.retiming.map(describe_pace).unwrap_or_default());
            let own_pace_folder = loaded.folder("");
            let source = *source_by_folder.entry(folder.clone()).or_insert_with(|| {
                let project = Project { retiming: sampling.retiming, ..loaded.project };
                film.sources.push(ShotSource {
                    project: Arc::new(project),
                    folder,
                    own_pace_folder,
                })
            });
            film.shots.push(PlacedShot {
                source,
                film_frames: loaded.shot.frames(film.timing()),
                first: sampling.first,
                step: sampling.step,
                last: sampling.last,
                shot: loaded.shot,
            });
        }
        Ok(film)
    }

    pub fn timing(&self) -> &Timing {
        &self.script.timeline.timing
    }

    /// The project of an ordinary script, or `None` for a film of shots.
    pub fn as_plain(&self) -> Option<&Arc<Project>> {
        if self.shots.is_empty() { Some(&self.sources[0].project) } else { None }
    }

    pub fn shots(&self) -> impl Iterator<Item = (&Shot, &ShotSource)> {
        self.shots.iter().map(|placed| (&placed.shot, &self.sources[placed.source]))
    }

    /// Whether a shot shows some frames of this source for longer than others, because its pace
    /// falls between the frames of a scene that cannot be sampled there.
    pub fn holds_frames_of(&self, source: ShotSourceId) -> bool {
        self.shots.iter().any(|placed| {
            placed.source == source && (placed.step - placed.step.round()).abs() > 1e-9
        })
    }

    /// The images that a frame shows: two during a cross-fade, the earlier shot's first.
    pub fn layers(&self, frame: Frame) -> Vec<Layer> {
        if self.shots.is_empty() {
            let image = ShotFrame { source: ShotSourceId::new(0), frame };
            return vec![Layer { image, weight: 1.0, shot: None }];
        }

        let time = self.timing().time_of(frame);
        let ended = self.shots.partition_point(|placed| placed.film_frames.end <= frame.0);
        let mut layers = Vec::new();
        for (index, placed) in self.shots.iter().enumerate().skip(ended) {
            if placed.film_frames.start > frame.0 {
                break;
            }
            let weight = placed.shot.weight(time.max(placed.shot.start));
            layers.push(Layer { image: placed.image_at(frame), weight, shot: Some(index) });
        }
        layers
    }

    /// The frames of each source that it takes to show the film's `frames`, in order.
    pub fn source_frames(&self, frames: &[Frame]) -> IndexVec<ShotSourceId, Vec<Frame>> {
        if self.shots.is_empty() {
            return index_vec![frames.to_vec()];
        }

        let layers = frames.iter().flat_map(|&frame| self.layers(frame));
        let mut wanted = self.by_source(layers.map(|layer| layer.image));
        for (source, frames) in self.sources.iter().zip(&mut wanted) {
            if let Some(&last) = frames.last()
                && source.effects().reads_earlier_frames
            {
                *frames = (1..=last.0).map(Frame).collect();
            }
        }
        wanted
    }

    /// Sorts images by their sources. Each source's frames are in order, and listed once.
    pub fn by_source(
        &self,
        images: impl IntoIterator<Item = ShotFrame>,
    ) -> IndexVec<ShotSourceId, Vec<Frame>> {
        let mut sorted = index_vec![Vec::new(); self.sources.len()];
        for image in images {
            sorted[image.source].push(image.frame);
        }
        for frames in &mut sorted {
            frames.sort();
            frames.dedup();
        }
        sorted
    }

    /// Names some images for a message, as `frames 1-4` or as `frame 3 of wide.kfs`.
    pub fn describe(&self, images: impl IntoIterator<Item = ShotFrame>) -> String {
        let mut parts = Vec::new();
        for (source, frames) in self.sources.iter().zip(self.by_source(images)) {
            if frames.is_empty() {
                continue;
            }
            let project = &source.project;
            let own_frames: FrameSet =
                frames.into_iter().map(|frame| project.moment(frame).frame).collect();
            if self.shots.is_empty() {
                parts.push(own_frames.to_string());
            } else {
                parts.push(format!("{own_frames} of {}", name_of(&project.script.source.path)));
            }
        }
        parts.join(" and ")
    }

    /// Adds to `report` whatever goes wrong on `frames`, which must be in order.
    pub fn audit(&self, frames: &[Frame], report: &mut Report) {
        if !self.shots.is_empty() {
            self.script.audit(frames, report);
        }
        for (source, frames) in self.sources.iter().zip(self.source_frames(frames)) {
            source.project.audit(&frames, report);
        }
    }

    /// The files in `folder` that any of the film's scripts or scenes reads.
    pub fn reads_in(&self, folder: &Path) -> FolderInputs {
        self.input_files.get_or_init(|| self.find_input_files()).in_folder(folder)
    }

    fn find_input_files(&self) -> InputFiles {
        let mut files = InputFiles::default();
        for source in &self.sources {
            files.merge(source.project.input_files());
        }
        if !self.shots.is_empty() {
            for path in self.script.sources.revisions().paths() {
                files.add(path, ReadCertainty::Named);
            }
        }
        files
    }
}

/// The times at which a shot's script is rendered, and which of those frames the shot shows.
struct Sampling {
    /// The times, unless they are those of the script's own frames.
    retiming: Option<Retiming>,
    /// These three are as in [`PlacedShot`].
    first: f64,
    step: f64,
    last: Frame,
}

impl Sampling {
    fn of(loaded: &LoadedShot, film_timing: &Timing) -> Result<Self, Diagnostic> {
        let shot = &loaded.shot;
        let step = shot.step * film_timing.script_fps / film_timing.fps;
        let first_film_frame = Frame(shot.frames(film_timing).start);
        let first_shown = shot.own_time(film_timing.time_of(first_film_frame));

        // The times run through the whole script, so that a new cut of it finds the same images.
        let steps_before = steps_within(first_shown - 1.0, step);
        let first_time = (first_shown - steps_before * step).max(1.0);
        let end_time = f64::from(loaded.project.frame_count()) + 1.0;
        let count = steps_to_cover(end_time - first_time, step).max(1.0);
        if count > f64::from(MOST_FRAMES) {
            let message = format!("at this pace its script has more than {MOST_FRAMES} frames");
            return Err(Diagnostic::error(message).at(shot.span));
        }

        let retiming = Retiming { first: first_time, step, frames: count as u32 };
        let is_own_pace = describe_pace(retiming) == OWN_PACE;
        if !is_own_pace && loaded.project.effects().reads_earlier_frames {
            // Such a scene steps once for each frame that is rendered, so it must have its own.
            let last = Frame(steps_to_cover(shot.to - 1.0, 1.0).max(1.0) as u32);
            return Ok(Self { retiming: None, first: first_shown.max(1.0), step, last });
        }
        Ok(Self {
            retiming: if is_own_pace { None } else { Some(retiming) },
            first: steps_before + 1.0,
            step: 1.0,
            last: Frame(steps_to_cover(shot.to - first_time, step).max(1.0) as u32),
        })
    }
}

/// A pace as text. It is hashed into the name of a shot's folder, so its form must not change.
fn describe_pace(retiming: Retiming) -> String {
    format!("\n{:.9} {:.12}", retiming.first, retiming.step)
}
