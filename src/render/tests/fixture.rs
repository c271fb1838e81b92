//! A scratch folder with one scene in it, which is rendered with the fake runner.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use tempfile::TempDir;

use super::fake_runner::{FakeRunner, WIDTH};
use super::scenes::SceneKind;
use crate::diagnostic::Report;
use crate::files::entries;
use crate::frames::Frame;
use crate::output::Production;
use crate::picture::{Picture, PixelLayout};
use crate::project::{BlurChoice, Film, LoadOptions, Loader, PovrayContext};
use crate::render::observer::{Observer, Progress};
use crate::render::{
    Composer, Deliverables, Overlays, PlanOptions, Povray, RenderRequest, RenderSettings, Reuse,
    Summary, dry_run, render,
};

/// How the scene's script is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    /// By itself.
    None,
    /// As a film's only shot, from its frame 2 and at this speed.
    Shot { speed: f64 },
}

/// The options that change the pictures.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub cut: Cut,
    pub is_blurred: bool,
    pub fps: Option<f64>,
}

/// The options that must not change the pictures.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shortcuts {
    /// Whether `--frames` asks for the last frame alone.
    pub last_frame_only: bool,
    /// Whether `--reuse` asks for every way of sharing work.
    pub reuses: bool,
}

pub struct Fixture {
    folder: TempDir,
    script: PathBuf,
    loading: LoadOptions,
    /// How many jobs have ended, over all runs.
    jobs: Rc<Cell<usize>>,
    /// All that kf has said, over all runs.
    pub said: Transcript,
}

#[derive(Default)]
pub struct Transcript(pub RefCell<String>);

impl Fixture {
    pub fn new(kind: SceneKind, look: Look) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path();
        let image_folder = if look.cut == Cut::None { "out" } else { "out/shot" };
        fs::write(path.join("scene.pov"), kind.scene(image_folder)).unwrap();
        fs::write(path.join("shot.kfs"), kind.script()).unwrap();
        fs::write(path.join("step0.inc"), "// ").unwrap();
        fs::write(path.join("step1.inc"), "//  ").unwrap();

        let mut script = path.join("shot.kfs");
        if let Cut::Shot { speed } = look.cut {
            script = path.join("film.kfs");
            fs::write(&script, format!("SHOT:shot.kfs:from=2:speed={speed}")).unwrap();
        }
        let blur = if look.is_blurred { BlurChoice::Samples(2) } else { BlurChoice::Sharp };
        let povray = PovrayContext { shares_parses: true, ..PovrayContext::default() };
        let loading = LoadOptions { blur, fps: look.fps, povray, ..LoadOptions::default() };
        Self { folder, script, loading, jobs: Rc::default(), said: Transcript::default() }
    }

    /// Each run loads afresh, since a film remembers the files that it has seen.
    fn load(&self) -> Arc<Film> {
        let mut loader = Loader::default();
        let film = loader.whole_film(&self.script, &self.loading);
        Arc::new(film.unwrap_or_else(|| panic!("{:?}", loader.report.plain_texts())))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn jobs(&self) -> usize {
        self.jobs.get()
    }

    /// Removes all that earlier runs have left.
    pub fn clear(&self) {
        let _ = fs::remove_dir_all(self.path("out"));
        let _ = fs::remove_file(self.path("count.txt"));
        self.jobs.set(0);
    }

    /// Renders, and returns the pixel of each of the film's frames that was asked for.
    /// `interrupt_at` is the count of ended jobs at which the user presses Ctrl-C.
    pub fn render(
        &self,
        shortcuts: Shortcuts,
        interrupt_at: Option<usize>,
    ) -> Result<BTreeMap<Frame, [u8; 3]>> {
        let production = self.production(shortcuts);
        let runner = FakeRunner::new(Rc::clone(&self.jobs), interrupt_at);
        render(production.clone(), &request_for(shortcuts), Box::new(runner), &self.said)?;
        Ok(production.frames.iter().map(|&frame| (frame, pixel_of(&production, frame))).collect())
    }

    /// Makes a dry run and then a render, and checks that the first foretold the second.
    #[track_caller]
    pub fn assert_dry_run_agrees(&self, shortcuts: Shortcuts, reuse: Reuse, case: &str) {
        let request = RenderRequest { reuse, explains: true, ..request_for(shortcuts) };
        let before = contents(self.folder.path());
        let foretold = Transcript::default();
        let runner = Box::new(FakeRunner::new(Rc::clone(&self.jobs), None));
        let dry = dry_run(self.production(shortcuts), &request, runner, &foretold).expect(case);
        assert!(contents(self.folder.path()) == before, "{case}: the dry run changed a file");

        let jobs_before = self.jobs();
        let told = Transcript::default();
        let runner = Box::new(FakeRunner::new(Rc::clone(&self.jobs), None));
        let real = render(self.production(shortcuts), &request, runner, &told).expect(case);
        assert!(told.contains(&foretold.0.borrow()), "{case}: {:?}, {:?}", foretold.0, told.0);

        let Summary::DryRun { renders, blur_samples, saved_lights, .. } = dry else { panic!() };
        assert!(matches!(real, Summary::Done { renders: done, .. } if done == renders), "{case}");
        let jobs = self.jobs() - jobs_before;
        assert_eq!(told.contains("Gathering"), saved_lights > 0, "{case}");
        if saved_lights == 0 {
            // Any of the stale images may be sharp, and take a job of its own.
            let most = blur_samples + renders;
            assert!((blur_samples..=most).contains(&jobs), "{case}: {jobs} jobs");
            assert!(!matches!(self.loading.blur, BlurChoice::Sharp) || jobs == renders, "{case}");
        }
    }

    fn production(&self, shortcuts: Shortcuts) -> Production {
        let film = self.load();
        let mut frames: Vec<Frame> = film.timing().all_frames().collect();
        if shortcuts.last_frame_only {
            frames.drain(..frames.len() - 1);
        }
        Production::new(film, frames, self.path("out"), None)
    }
}

fn request_for(shortcuts: Shortcuts) -> RenderRequest {
    let options = PlanOptions {
        povray: Arc::new(Povray::with_version("povray".into(), "fake".into())),
        settings: RenderSettings {
            reuses_light: shortcuts.reuses,
            shares_parses: shortcuts.reuses,
            insists_on_views: true,
            reuses_pixels: shortcuts.reuses,
            ..RenderSettings::default()
        },
        deliverables: Deliverables::default(),
    };
    RenderRequest {
        options,
        slurm: None,
        reuse: Reuse::WhatIsFresh,
        keeps_going: false,
        explains: false,
    }
}

/// Every file and folder at any depth, with each file's bytes.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for path in entries(folder) {
        all.extend(contents(&path));
        all.insert(path.clone(), fs::read(path).unwrap_or_default());
    }
    all
}

/// A frame of the film, composed from the images that are on disk.
fn pixel_of(production: &Production, frame: Frame) -> [u8; 3] {
    let composer = Composer::new(Arc::clone(&production.film), Overlays::default());
    let picture = composer.compose(
        frame,
        |image| {
            let output = &production.outputs[image.source];
            let name = output.naming.for_images("png").name(image.frame);
            Picture::decode(&fs::read(output.folder.join(name))?)
        },
        |_| PixelLayout::plain(WIDTH, 1),
    );
    let bytes = picture.unwrap().bytes;
    // In a patched image, the blue comes from the plate.
    [bytes[0], bytes[1], bytes[bytes.len() - 1]]
}

impl Transcript {
    pub fn contains(&self, text: &str) -> bool {
        self.0.borrow().contains(text)
    }
}

impl Observer for Transcript {
    fn report(&self, report: &Report) {
        self.status(&report.plain_texts().concat());
    }

    fn status(&self, line: &str) {
        self.0.borrow_mut().push_str(line);
    }

    fn detail(&self, text: &str) {
        self.status(text);
    }

    fn stage(&self, _: &'static str, _: usize) -> Progress {
        Box::new(|_| ())
    }
}
