//! `kf render`.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::arguments::{FrameArguments, PovrayArguments};
use super::events::{Events, emit_result};
use super::json::ReportFormat;
use super::render_summary::describe_summary;
use crate::files::{Access, real_path};
use crate::frames::FrameSet;
use crate::output::Production;
use crate::picture::{Colour, ImageFormat};
use crate::project::BlurChoice;
use crate::render::slurm::{JobFolder, JobPart, Slurm};
use crate::render::{
    Deliverables, Observer, Overlays, PlanOptions, Pool, Povray, RenderRequest, RenderSettings,
    Reuse, Summary, Video, VideoPath, dry_run, find_povray, render, rough_cut, work_on_slurm_job,
};
use crate::script::{Blur, parse_value};

/// Make the frames, render those that have changed, and encode a video
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("product").args(["output", "sheet"]).multiple(true))]
#[command(after_help = "Example:\n  kf render Script.kfs -o movie.mp4 --size 1280x720 -- +A0.1")]
pub struct Arguments {
    #[command(flatten)]
    job: FrameArguments,
    /// The video to write: .mp4, .webm, .mov, .gif or .apng; may be repeated
    #[arg(long, short, value_name = "movie.mp4", conflicts_with = "shard")]
    output: Vec<VideoPath>,
    /// A numbered contact sheet to write
    #[arg(long, value_name = "sheet.png", conflicts_with = "shard", value_parser = png_path)]
    sheet: Option<PathBuf>,
    /// Render quickly, without anti-aliasing, motion blur, media, photons or radiosity
    #[arg(long)]
    draft: bool,
    /// How many moments make each frame's motion blur; 1 turns it off [default: as the script's BLUR]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Blur::MOST_SAMPLES)))]
    blur: Option<u32>,
    /// Work out photons and radiosity once for the frames in which only the camera moves
    #[arg(long)]
    reuse_light: bool,
    /// Share work among frames wherever that pays, in every way or in those that are listed
    #[arg(long, value_name = "WAYS", num_args = 0.., require_equals = true, value_delimiter = ',', default_missing_value = "light,parse,pixels")]
    reuse: Vec<ReuseWay>,
    /// Render nothing, and make a rough cut from the images that are fresh so far
    #[arg(long, requires = "product", conflicts_with_all = ["force", "slurm"])]
    partial: bool,
    #[command(flatten)]
    formats: Formats,
    /// Render the other frames after one fails
    #[arg(long)]
    keep_going: bool,
    /// Render every frame, even if its image is fresh
    #[arg(long)]
    force: bool,
    /// Say why each frame that is rendered has to be
    #[arg(long)]
    explain: bool,
    /// Say what would be rendered and why, and change nothing
    #[arg(long, conflicts_with_all = ["partial", "slurm_job"])]
    dry_run: bool,
    /// With `json`, each event goes to standard output as one object on a line
    #[arg(long, value_name = "KIND", value_enum, default_value_t = ReportFormat::Text)]
    format: ReportFormat,
    /// Show what the scene prints with #debug, for each frame that is rendered
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    rendering: PovrayArguments,
    /// Render on a Slurm cluster
    #[arg(long, help_heading = "Slurm")]
    slurm: bool,
    /// Options for sbatch, as in '--partition=long --cpus-per-task=8'
    #[arg(
        long,
        value_name = "ARGS",
        requires = "slurm",
        allow_hyphen_values = true,
        help_heading = "Slurm"
    )]
    sbatch: Option<String>,
    /// The most tasks in the job array [default: as many as the cluster allows]
    #[arg(long, value_name = "N", requires = "slurm", help_heading = "Slurm")]
    tasks: Option<NonZeroUsize>,
    /// Submit the jobs and return at once
    #[arg(long, requires = "slurm", help_heading = "Slurm")]
    detach: bool,
    /// Set by kf on the jobs that it submits.
    #[arg(long, hide = true)]
    slurm_job: Option<PathBuf>,
}

/// What the images and the video are like.
#[derive(clap::Args)]
struct Formats {
    /// The kind of image to render
    #[arg(long, value_name = "KIND", default_value = "png", help_heading = "Formats")]
    image: ImageKind,
    /// The bits in each sample of a PNG; an EXR always has 16 [default: 8]
    #[arg(long, value_name = "BITS", value_parser = ["8", "16"], help_heading = "Formats")]
    depth: Option<String>,
    /// Render a transparent background, which .mov, .webm and .apng keep
    #[arg(long, help_heading = "Formats")]
    alpha: bool,
    /// What transparent images are laid on, in the video and the sheet [default: black, or white for steps whose INI files ask for alpha]
    #[arg(long, value_name = "COLOR", value_parser = parse_colour, help_heading = "Formats")]
    background: Option<Colour>,
    /// The encoder's quality, from 1 to 100 [default: high]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100), requires = "output", help_heading = "Formats")]
    quality: Option<u8>,
    /// Draw each frame's number and time on the video and the sheet
    #[arg(long, help_heading = "Formats")]
    stamp: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ReuseWay {
    /// As --reuse-light
    Light,
    /// Render many views from one parse, where only the camera moves
    Parse,
    /// Trace only the pixels that can change, where only some objects move
    Pixels,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ImageKind {
    Png,
    Exr,
}

/// Reads a colour's name, `#ffcc00`, or a vector.
fn parse_colour(text: &str) -> Result<Colour, String> {
    match parse_value(text).ok().and_then(|value| value.parts().try_into().ok()) {
        Some(parts) => Ok(Colour(parts)),
        None => text.parse(),
    }
}

fn png_path(text: &str) -> Result<PathBuf, String> {
    if text.to_ascii_lowercase().ends_with(".png") {
        Ok(text.into())
    } else {
        Err("end it in .png".into())
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let started = Instant::now();
    let reporting = arguments.job.reporting;
    // A job's log is for people to read, whatever the kf that submitted it prints.
    if let Some(folder) = &arguments.slurm_job {
        let request = arguments.request()?;
        let pool = Box::new(Pool::new(&request.options.settings));
        let job = JobFolder::open(folder)?;
        let part = JobPart::of_this_process();
        let production = arguments.load(&request, Some(&job.frames_for(part)), &reporting)?;
        return work_on_slurm_job(&job, part, production, &request, pool, &reporting);
    }

    if arguments.format == ReportFormat::Json {
        let events = Events { is_quiet: reporting.quiet };
        let outcome = carry_out(arguments, &events);
        let outcome = outcome.inspect_err(|error| events.emit_failure(error, started.elapsed()))?;
        emit_result(&outcome.summary, &outcome.out, &outcome.deliverables, started.elapsed());
        return Ok(());
    }

    let outcome = carry_out(arguments, &reporting)?;
    match describe_summary(&outcome.summary, &outcome.out, &outcome.deliverables, started.elapsed())
    {
        Some(line) => reporting.summary(&line),
        None => Ok(()),
    }
}

/// How a run ended, and what it was to deliver.
struct Outcome {
    summary: Summary,
    out: PathBuf,
    deliverables: Deliverables,
}

fn carry_out(arguments: &Arguments, observer: &dyn Observer) -> Result<Outcome> {
    let request = arguments.request()?;
    let pool = Box::new(Pool::new(&request.options.settings));
    let production = arguments.load(&request, None, observer)?;
    let out = production.folder.clone();
    let summary = if arguments.dry_run {
        dry_run(production, &request, pool, observer)?
    } else if arguments.partial {
        rough_cut(production, &request, pool, observer)?
    } else {
        render(production, &request, pool, observer)?
    };
    Ok(Outcome { summary, out, deliverables: request.options.deliverables })
}

impl Arguments {
    /// Loads the script. `only` takes the place of `--frames` and `--shard`.
    fn load(
        &self,
        request: &RenderRequest,
        only: Option<&FrameSet>,
        observer: &dyn Observer,
    ) -> Result<Production> {
        let blur = match self.blur {
            _ if self.draft => BlurChoice::Sharp,
            Some(samples) => BlurChoice::Samples(samples),
            None => BlurChoice::AsWritten,
        };
        let mut context = self.rendering.context(Some(&request.options.povray));
        context.has_alpha = self.formats.alpha;
        context.shares_parses = request.options.settings.shares_parses;
        self.job.load(only, context, blur, self.access(), observer)
    }

    fn access(&self) -> Access {
        if self.dry_run { Access::ReadOnly } else { Access::ReadWrite }
    }

    fn request(&self) -> Result<RenderRequest> {
        let program = find_povray(self.rendering.povray.as_deref())?;
        let deliverables = Deliverables {
            videos: self.videos()?,
            sheet: self.sheet.clone(),
            overlays: Overlays {
                background: self.formats.background,
                has_stamp: self.formats.stamp,
            },
        };
        let slurm = self.slurm()?;
        let povray = Arc::new(Povray::identify_with(program, &self.job.folder()?, self.access()));
        Ok(RenderRequest {
            options: PlanOptions { povray, settings: self.settings(), deliverables },
            slurm,
            reuse: if self.force { Reuse::Nothing } else { Reuse::WhatIsFresh },
            keeps_going: self.keep_going,
            explains: self.explain || self.format == ReportFormat::Json,
        })
    }

    fn settings(&self) -> RenderSettings {
        let is_png = self.formats.image == ImageKind::Png;
        RenderSettings {
            shows_debug: self.verbose,
            reuses_light: self.reuse_light || self.reuse.contains(&ReuseWay::Light),
            shares_parses: self.reuse.contains(&ReuseWay::Parse),
            insists_on_views: self.reuse == [ReuseWay::Parse],
            reuses_pixels: self.reuse.contains(&ReuseWay::Pixels),
            format: if is_png { ImageFormat::Png } else { ImageFormat::Exr },
            has_alpha: self.formats.alpha,
            is_deep: is_png && self.formats.depth.as_deref() == Some("16"),
            draft: self.draft,
            ..self.rendering.base_settings(self.job.jobs)
        }
    }

    fn videos(&self) -> Result<Vec<Video>> {
        // The nodes that only render need no ffmpeg.
        if self.slurm_job.is_some() && matches!(JobPart::of_this_process(), JobPart::Task(_)) {
            return Ok(Vec::new());
        }
        let mut videos = Vec::new();
        let mut paths = HashSet::new();
        for target in &self.output {
            ensure!(
                paths.insert(real_path(&target.path)),
                "{} is given twice with -o",
                target.path.display()
            );
            let ffmpeg = self.job.find_ffmpeg()?;
            videos.push(Video { ffmpeg, target: target.clone(), quality: self.formats.quality });
        }
        Ok(videos)
    }

    /// A job that was submitted has `--slurm` among its arguments too, but submits no more.
    fn slurm(&self) -> Result<Option<Slurm>> {
        if !self.slurm || self.slurm_job.is_some() {
            return Ok(None);
        }
        let sbatch_options = self.sbatch.as_deref().unwrap_or_default();
        let after_kf_render = std::env::args_os().skip(2).collect();
        Slurm::new(sbatch_options, after_kf_render, self.tasks, self.detach).map(Some)
    }
}
