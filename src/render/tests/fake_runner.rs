//! A runner that stands in for povray, and knows only the scenes in [`super::scenes`].
//!
//! Each image is one row of pixels. Its red shows the script's `Slide`, but only in its first block.
//! Its green shows what the scene works out for itself, and its blue shows `Lamp`, as any saved light
//! or shared parse has it.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;
use std::rc::Rc;
use std::time::SystemTime;

use anyhow::{Result, bail};

use crate::dependencies::{NameResolution, ReferenceId};
use crate::diagnostic::Report;
use crate::interrupt::Interrupted;
use crate::picture::{Depth, LinearRgba, Picture, PixelLayout};
use crate::render::blocks::BLOCK;
use crate::render::product::{ProductId, Purpose};
use crate::render::runner::{Job, JobQueue, Rendering, Runner};
use crate::render::sweep::PROBE_SCALE;
use crate::scene::Filler;

/// How many jobs run at once.
const PROCESSES: usize = 3;
pub const WIDTH: usize = 10 * BLOCK;

pub struct FakeRunner {
    running: Vec<Job>,
    /// The lamp of each world, as the first of its views had it.
    lamps: HashMap<u128, u8>,
    /// How many jobs have ended, in this runner and in any that shares the count.
    ended: Rc<Cell<usize>>,
    /// The count of ended jobs at which the user presses Ctrl-C.
    interrupt_at: Option<usize>,
}

impl FakeRunner {
    pub fn new(ended: Rc<Cell<usize>>, interrupt_at: Option<usize>) -> Self {
        Self { running: Vec::new(), lamps: HashMap::new(), ended, interrupt_at }
    }
}

impl Runner for FakeRunner {
    fn start(&mut self, queue: &mut JobQueue) -> Result<()> {
        while let Some(job) = queue.jobs.front() {
            let limit = if job.policy().is_sequential { 1 } else { PROCESSES };
            if self.running.len() >= limit {
                break;
            }
            self.running.extend(queue.jobs.pop_front());
        }
        Ok(())
    }

    /// The newest job ends first, so that whatever needs an order must ask for it.
    fn collect(&mut self, _: &mut JobQueue) -> Result<Vec<Rendering>> {
        let Some(job) = self.running.pop() else { return Ok(Vec::new()) };
        // An interrupted job has had its effects, but its image is lost.
        let rendering = render(&job, &mut self.lamps);
        if self.interrupt_at == Some(self.ended.get()) {
            bail!(Interrupted);
        }
        self.ended.set(self.ended.get() + 1);
        Ok(vec![rendering])
    }

    fn wait(&self) {}

    fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    fn abandon_after(&mut self, product: ProductId) {
        self.running.retain(|job| job.product <= product);
    }

    fn messages(&self) -> Report {
        Report::default()
    }
}

fn render(job: &Job, lamps: &mut HashMap<u128, u8>) -> Rendering {
    let mut text = Vec::new();
    let mut filler = Filler::new(job.setup.project.scene(), job.setup.project.timeline(), "");
    filler.go_to(job.moment);
    filler.copy_to_memory(&mut text);
    let text = String::from_utf8(text).unwrap();

    let mut scene = RunningScene { job, text: &text, report: BTreeSet::new() };
    let mut own_lamp = scene.value("Lamp");
    if let Some(world) = job.world() {
        own_lamp = *lamps.entry(world).or_insert(own_lamp);
    }
    let pixel = scene
        .green()
        .map(|green| [scene.value("Slide"), green, saved_lamp(job).unwrap_or(own_lamp)]);
    Rendering {
        product: job.product,
        image: pixel.map(|pixel| image_of(job, pixel)),
        blocks: job.blocks.clone(),
        times: None,
        light: saved_light(job, own_lamp),
        report: Some(scene.report),
        debug: String::new(),
        started: SystemTime::now(),
    }
}

fn image_of(job: &Job, [red, green, blue]: [u8; 3]) -> Vec<u8> {
    let mut picture = Picture::blank(PixelLayout::plain(WIDTH, 1));
    picture.bytes = [0, green, blue].repeat(WIDTH);
    match job.purpose {
        Purpose::Probe => return mask_file(WIDTH / PROBE_SCALE),
        Purpose::Mask => return mask_file(WIDTH),
        Purpose::Plate => {}
        _ => picture.bytes[0] = red,
    }
    for block in job.blocks.iter().flat_map(|blocks| blocks.skipped()) {
        picture.paste(&Picture::blank(PixelLayout::plain(BLOCK, 1)), block * BLOCK, 0);
    }
    picture.encode().unwrap()
}

/// An image whose first pixel has touched a stand-in.
fn mask_file(width: usize) -> Vec<u8> {
    let layout = PixelLayout { depth: Depth::Float, ..PixelLayout::plain(width, 1) };
    let mut picture = Picture::blank(layout);
    picture.write(0, 0, &[LinearRgba::NAN]);
    picture.encode().unwrap()
}

/// The lamp as the light that a job loads has it. The photons and the radiosity must agree.
fn saved_lamp(job: &Job) -> Option<u8> {
    let mut lamps = BTreeSet::new();
    if let Some(photons) = &job.light.photons {
        lamps.insert(fs::read(photons).unwrap()[4]);
    }
    for part in &job.light.radiosity {
        for sample in fs::read_to_string(part).unwrap().lines() {
            lamps.insert(sample.split(' ').nth(1).unwrap().parse().unwrap());
        }
    }
    assert!(lamps.len() <= 1, "light from different lamps: {lamps:?}");
    lamps.pop_first()
}

/// A file in POV-Ray's format that remembers the lamp, if the job is to save one.
fn saved_light(job: &Job, lamp: u8) -> Vec<u8> {
    match job.purpose {
        Purpose::Photons => [&1u32.to_ne_bytes()[..], &[lamp; 20], &[0; 4]].concat(),
        Purpose::RadiosityView => {
            let mut file: Vec<u8> =
                job.light.radiosity.iter().flat_map(|part| fs::read(part).unwrap()).collect();
            file.extend(format!("C1 {lamp} 0 0 7f7f7f 0.5 0.5 0.5 1 1 7f7f7f\n").bytes());
            file
        }
        _ => Vec::new(),
    }
}

struct RunningScene<'a> {
    job: &'a Job,
    text: &'a str,
    report: BTreeSet<(ReferenceId, String)>,
}

impl RunningScene<'_> {
    /// The number that follows the comment `/* name */`, where the script has put a value.
    fn value(&self, name: &str) -> u8 {
        let marker = format!("/* {} */", name.to_lowercase());
        let Some((_, rest)) = self.text.split_once(&marker) else { return 0 };
        rest.split_whitespace().next().unwrap().parse::<f64>().unwrap().round() as u8
    }

    fn folder(&self) -> &Path {
        &self.job.setup.options().library.working_folder
    }

    /// Does what the scene's code would. Returns `None` where povray would stop with an error.
    fn green(&mut self) -> Option<u8> {
        let number = self.job.frame_number();
        if self.text.contains("clock") {
            let position = self.job.setup.position_between_frames(self.job.moment);
            let last = f64::from(self.job.setup.project.timeline().timing.frames);
            Some((200.0 * (position.unwrap_or(number.into()) - 1.0) / (last - 1.0)).round() as u8)
        } else if self.text.contains("\"step\"") {
            let step = self.read(&format!("step{}.inc", number % 2))?;
            Some(step.len() as u8)
        } else if self.text.contains("count.txt") {
            let before = if number > 1 { self.read("count.txt")?[0] } else { 0 };
            fs::write(self.folder().join("count.txt"), [before + 10]).unwrap();
            self.report_name("count.txt", true);
            Some(before + 10)
        } else if let Some((_, rest)) = self.text.split_once("png concat(\"") {
            if number == 1 {
                return Some(10);
            }
            let (prefix, _) = rest.split_once('"').unwrap();
            let last_image = self.read(&format!("{prefix}{:04}.png", number - 1))?;
            Some(Picture::decode(&last_image).unwrap().bytes[1] + 10)
        } else {
            Some(0)
        }
    }

    fn read(&mut self, name: &str) -> Option<Vec<u8>> {
        self.report_name(name, false);
        fs::read(self.folder().join(name)).ok()
    }

    /// Reports a name as the copy of the scene that povray is given would.
    fn report_name(&mut self, name: &str, is_written: bool) {
        for (id, reference) in self.job.setup.dependencies().references.iter_enumerated() {
            if reference.resolution == NameResolution::Reported
                && reference.site.kind.writes() == is_written
            {
                self.report.insert((id, name.to_owned()));
            }
        }
    }
}
