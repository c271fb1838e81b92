//! povray's command line for a batch of jobs. Where two arguments disagree, the later one wins.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::state_file;
use super::tiles::Tiles;
use crate::files::{MIB, decode, read_limited};
use crate::picture::ImageFormat;
use crate::pov::{Options, SourceIni};
use crate::programs::gui_arguments;
use crate::render::product::Purpose;
use crate::render::runner::Job;
use crate::render::setup::RenderSetup;
use crate::render::sweep::PROBE_SCALE;
use crate::scene::{LOAD_PHOTONS, LOAD_RADIOSITY, PHOTON_FILE, SAVE_PHOTONS};

/// The names of povray's files in a batch's folder.
pub const IMAGE_STEM: &str = "image";
pub const DEBUG_FILE: &str = "debug.txt";
const RADIOSITY_FILE: &str = "light.rca";

/// No window, pause, progress or resumed image, and no statistics.
const QUIET: [&str; 6] = ["-D", "-P", "-V", "-C", "-GR", "-GS"];
/// Whatever an INI file says of these, kf must have its own way.
const FIXED_OPTIONS: [&str; 5] = [
    "Output_to_File=on",
    "Frame_Step=1",
    "Field_Render=off",
    "Clockless_Animation=off",
    "Real_Time_Raytracing=off",
];

/// What one povray process is to do.
pub struct Invocation<'a> {
    /// The first job, which speaks for all.
    pub job: &'a Job,
    pub job_count: usize,
    pub threads: usize,
    /// The process's own scratch folder.
    pub folder: &'a Path,
    /// The scene that povray starts on.
    pub input: &'a Path,
    /// The views that share the one image, if the jobs are views.
    pub tiles: Option<&'a Tiles>,
}

impl Invocation<'_> {
    /// Copies the files that the arguments name into the folder, and returns the arguments.
    pub fn prepare(&self) -> Result<Vec<String>> {
        let setup = &self.job.setup;
        let options = setup.options();

        let mut arguments = source_ini_arguments(options, self.folder)?;
        arguments.extend(QUIET.map(String::from));
        arguments.push(format!("+WT{}", self.threads));
        arguments.extend(setup.settings.arguments(options));
        arguments.extend(FIXED_OPTIONS.map(String::from));

        let format = image_format(self.job);
        arguments.push(format!("Output_File_Type={}", type_letter(format)));
        arguments
            .extend(light_arguments(self.job, self.folder).context("cannot copy the saved light")?);
        arguments.extend(purpose_arguments(self.job, format));
        arguments.extend(self.tiles.into_iter().flat_map(Tiles::arguments));
        if self.tiles.is_some() || self.job.blocks.is_some() {
            arguments.extend(state_file::ARGUMENTS.map(String::from));
        }

        if setup.settings.shows_debug {
            arguments.push(format!("+GD{DEBUG_FILE}"));
        }
        for path in &options.restored_paths {
            arguments.push(format!("+L\"{}\"", path.display()));
        }
        let image = self.folder.join(IMAGE_STEM).with_extension(format.extension());
        arguments.push(format!("+I\"{}\"", self.input.display()));
        arguments.push(format!("+O\"{}\"", image.display()));
        arguments.extend(setup.project.loop_arguments(
            self.job.moment,
            self.job_count,
            setup.effects.reads_clock,
        ));

        if setup.povray.is_gui() {
            return Ok(gui_arguments(arguments, self.folder, &options.library.working_folder)?);
        }
        Ok(arguments)
    }
}

/// The kind of image that povray writes for a job.
pub fn image_format(job: &Job) -> ImageFormat {
    match job.purpose {
        Purpose::Photons | Purpose::RadiosityView => ImageFormat::Png,
        // No other format keeps a colour that is not finite.
        Purpose::Probe | Purpose::Mask => ImageFormat::Exr,
        _ if job.is_for_blur() => intermediate_format(&job.setup),
        _ if job.is_reworked() && has_usual_depth(&job.setup) => intermediate_format(&job.setup),
        _ => job.setup.settings.format,
    }
}

fn has_usual_depth(setup: &RenderSetup) -> bool {
    let options = setup.options();
    // A file type such as `N16` has the bits after its letter.
    let by_type = options.value("output_file_type").and_then(|kind| kind.get(1..));
    let mut stated = [by_type, options.value("bits_per_color")].into_iter().flatten();
    !setup.settings.is_deep && stated.all(|bits| bits.is_empty() || bits == "8")
}

/// Compressing a PNG is a large share of a light frame. So an image that only kf will read is a PPM,
/// unless it needs what that lacks.
fn intermediate_format(setup: &RenderSetup) -> ImageFormat {
    let options = setup.options();
    let is_grey = options.is_on("grayscale_output")
        || options.value("output_file_type").is_some_and(|kind| kind.ends_with(['g', 'G']));
    let has_alpha = setup.settings.has_alpha || options.is_on("output_alpha");
    let has_own_gamma = options.value("file_gamma").is_some();
    if setup.settings.format == ImageFormat::Png && !is_grey && !has_alpha && !has_own_gamma {
        ImageFormat::Ppm
    } else {
        setup.settings.format
    }
}

fn type_letter(format: ImageFormat) -> char {
    match format {
        ImageFormat::Png => 'N',
        ImageFormat::Exr => 'E',
        ImageFormat::Ppm => 'P',
    }
}

/// Where povray, working in `folder`, leaves the light that a job is run for.
pub fn saved_light_path(job: &Job, folder: &Path) -> Option<PathBuf> {
    match job.purpose {
        Purpose::Photons => Some(folder.join(PHOTON_FILE)),
        Purpose::RadiosityView => Some(folder.join(RADIOSITY_FILE)),
        _ => None,
    }
}

/// Gives povray a source INI file, less its shell commands. It gets a copy, because it may not be
/// able to open the original's name.
fn source_ini_arguments(options: &Options, folder: &Path) -> Result<Vec<String>> {
    let Some(SourceIni { path, section }) = &options.source else { return Ok(Vec::new()) };
    let copy = folder.join("source.ini");
    read_limited(path, MIB)
        .and_then(|bytes| fs::write(&copy, decode(bytes)))
        .with_context(|| format!("cannot copy {}", path.display()))?;

    let section = section.as_ref().map(|section| format!("[{section}]")).unwrap_or_default();
    let mut arguments = vec![format!("\"{}{section}\"", copy.display())];
    for key in &options.skipped_commands {
        arguments.push(format!("{key}=\"\""));
    }
    Ok(arguments)
}

/// Turns on one of the additions that kf has made to the scene.
fn declare(name: &str) -> String {
    format!("Declare={name}=1")
}

/// Copies the job's light into `folder`, and has povray load it.
fn light_arguments(job: &Job, folder: &Path) -> io::Result<Vec<String>> {
    let mut arguments = Vec::new();
    if let Some(photons) = &job.light.photons {
        fs::copy(photons, folder.join(PHOTON_FILE))?;
        arguments.push(declare(LOAD_PHOTONS));
    }

    let gathers_radiosity = job.purpose == Purpose::RadiosityView;
    let loads_radiosity = !job.light.radiosity.is_empty();
    let radiosity_path = folder.join(RADIOSITY_FILE);
    if loads_radiosity {
        let mut joined = File::create(&radiosity_path)?;
        for part in &job.light.radiosity {
            io::copy(&mut File::open(part)?, &mut joined)?;
        }
        arguments.push("Radiosity_From_File=on".into());
        if !gathers_radiosity {
            arguments.push(declare(LOAD_RADIOSITY));
        }
    }
    if loads_radiosity || gathers_radiosity {
        arguments.push(format!("Radiosity_File_Name=\"{}\"", radiosity_path.display()));
    }
    Ok(arguments)
}

fn purpose_arguments(job: &Job, format: ImageFormat) -> Vec<String> {
    let mut arguments = Vec::new();
    if job.is_for_blur() {
        arguments = blur_sample_arguments(job.setup.options(), format);
    }
    if format == ImageFormat::Ppm {
        // POV-Ray 3.8 takes an INI file's `Compression=0` to ask for a PPM in text.
        arguments.extend(["File_Gamma=sRGB", "Compression=1"].map(String::from));
    }
    match job.purpose {
        Purpose::Frame | Purpose::BlurSample | Purpose::Plate => {}
        Purpose::Photons => {
            // The photons do not depend on the view, so two pixels by two are enough.
            arguments.push(declare(SAVE_PHOTONS));
            arguments.extend(["-A", "+SC1", "+SR1", "+EC2", "+ER2"].map(String::from));
        }
        Purpose::RadiosityView => arguments.extend(radiosity_view_arguments(&job.setup)),
        // A lower quality would leave out the medium in a stand-in.
        Purpose::Mask => arguments.push("+Q9".into()),
        Purpose::Probe => arguments.extend(probe_arguments(&job.setup)),
    }
    arguments
}

fn probe_arguments(setup: &RenderSetup) -> Vec<String> {
    let mut arguments = Vec::from(["+Q9", "-A", "+GS"].map(String::from));
    if let Some(size) = setup.image_size() {
        let [width, height] = size.map(|pixels| pixels.div_ceil(PROBE_SCALE));
        arguments.extend([format!("+W{width}"), format!("+H{height}")]);
    }
    arguments
}

fn blur_sample_arguments(options: &Options, format: ImageFormat) -> Vec<String> {
    let mut arguments = Vec::new();
    if options.value("antialias_depth").is_none() && options.value("sampling_method").is_none() {
        // A grid of 2 by 2 in place of 3 by 3. Two samples already give a pixel as many rays.
        arguments.push("Antialias_Depth=2");
    }
    if format != ImageFormat::Exr {
        arguments.push("Bits_Per_Color=16");
    }
    arguments.into_iter().map(String::from).collect()
}

/// Radiosity samples are spaced by the scene, and hardly depend on the pixels. So a view has half
/// the size, unless the scene would notice.
fn radiosity_view_arguments(setup: &RenderSetup) -> Vec<String> {
    let mut arguments = Vec::new();
    if !setup.effects.reads_image_size {
        for side in ["width", "height"] {
            if let Some(pixels) = setup.settings.final_number(side, setup.options()) {
                arguments.push(format!("{side}={}", (pixels / 2.0).ceil()));
            }
        }
    }
    arguments.extend(["Radiosity_To_File=on", "-A"].map(String::from));
    arguments
}
