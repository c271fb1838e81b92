//! `kf render`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::arguments::{FrameArguments, Rendering};
use crate::diagnostic::plural;
use crate::frames::FrameSet;
use crate::picture::{Colour, Format};
use crate::project::BlurChoice;
use crate::render::Overlays;
use crate::render::rough_cut;
use crate::render::slurm::{JobFolder, JobPart, Slurm};
use crate::render::{
    Povray, RenderRequest, Settings, Summary, Video, VideoPath, find_povray, find_program, render,
    work_on_slurm_job,
};
use crate::script::{Blur, parse_value};

/// Make the frames, render those that have changed, and encode a video
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("product").args(["output", "sheet"]).multiple(true))]
#[command(after_help = "Example:\n  kf render Script.kfs -o movie.mp4 --size 1280x720 -- +A0.1")]
pub struct Arguments {
    #[command(flatten)]
    job: FrameArguments,
    /// The video to write: .mp4, .webm, .mov, .gif or .apng
    #[arg(long, short, value_name = "movie.mp4", conflicts_with = "shard")]
    output: Option<VideoPath>,
    /// A numbered contact sheet to write
    #[arg(long, value_name = "sheet.png", conflicts_with = "shard", value_parser = png_path)]
    sheet: Option<PathBuf>,
    /// Render quickly, without anti-aliasing, blur, media, photons or radiosity
    #[arg(long)]
    draft: bool,
    /// How many moments make each frame's motion blur; 1 turns it off [default: as the script's BLUR]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Blur::MOST_SAMPLES)))]
    blur: Option<u32>,
    /// Work out photons and radiosity once for the frames in which only the camera moves
    #[arg(long)]
    reuse_light: bool,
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
    /// Show what the scene prints with #debug, for each frame that is rendered
    #[arg(long)]
    verbose: bool,
    /// The ffmpeg program [default: the one on PATH]
    #[arg(long, value_name = "PATH")]
    ffmpeg: Option<PathBuf>,
    #[command(flatten)]
    rendering: Rendering,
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
    #[arg(value_parser = PossibleValuesParser::new(["png", "exr"]).map(|kind| if kind == "exr" { Format::Exr } else { Format::Png }))]
    image: Format,
    /// The bits in each sample of a PNG; an EXR always has 16 [default: 8]
    #[arg(long, value_name = "BITS", value_parser = ["8", "16"], help_heading = "Formats")]
    depth: Option<String>,
    /// Render a transparent background, which .mov, .webm and .apng keep
    #[arg(long, help_heading = "Formats")]
    alpha: bool,
    /// What transparent images are laid on, in the video and the sheet [default: black, where one is needed]
    #[arg(long, value_name = "COLOR", value_parser = parse_colour, help_heading = "Formats")]
    background: Option<Colour>,
    /// The encoder's quality, from 1 to 100 [default: high]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100), requires = "output", help_heading = "Formats")]
    quality: Option<u8>,
    /// Draw each frame's number and time on the video and the sheet
    #[arg(long, help_heading = "Formats")]
    stamp: bool,
}

fn parse_colour(text: &str) -> Result<Colour, String> {
    let vector = parse_value(text).ok().and_then(|value| value.parts().try_into().ok());
    vector.map_or_else(|| text.parse(), |parts| Ok(Colour(parts)))
}

fn png_path(text: &str) -> Result<PathBuf, String> {
    if text.to_ascii_lowercase().ends_with(".png") {
        Ok(text.into())
    } else {
        Err("end it in .png".into())
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (started, reporting) = (Instant::now(), arguments.job.reporting);
    let request = arguments.request()?;
    let load = |only: Option<&FrameSet>| {
        arguments.job.load(
            only,
            arguments.rendering.context(Some(&request.povray)),
            arguments.blur_choice(),
        )
    };
    if let Some(folder) = &arguments.slurm_job {
        let (job, part) = (JobFolder::open(folder)?, JobPart::of_this_process());
        return work_on_slurm_job(
            &job,
            part,
            load(Some(&job.frames_for(part)))?,
            &request,
            &reporting,
        );
    }
    let production = load(None)?;
    let total = production.shot_frame_count();
    let outcome = if arguments.partial {
        format!("{} fresh so far", rough_cut(&production, &request, &reporting)?)
    } else {
        let Summary::Done(rendered) = render(&production, &request, &reporting)? else {
            return Ok(());
        };
        format!("{rendered} rendered, {} reused", total - rendered)
    };

    let seconds = started.elapsed().as_secs_f64();
    let products: String =
        request.products().map(|path| format!("; wrote {}", path.display())).collect();
    reporting.summary(&format!(
        "{} in {}: {outcome} ({seconds:.1} s){products}",
        plural(total, "image"),
        production.folder.display()
    ))
}

impl Arguments {
    fn blur_choice(&self) -> BlurChoice {
        if self.draft {
            BlurChoice::Sharp
        } else {
            self.blur.map_or(BlurChoice::AsWritten, BlurChoice::Samples)
        }
    }

    fn request(&self) -> Result<RenderRequest> {
        let program = find_povray(self.rendering.povray.as_deref())?;
        // The nodes that only render need no ffmpeg.
        let is_task =
            self.slurm_job.is_some() && matches!(JobPart::of_this_process(), JobPart::Task(_));
        let video = |target: &VideoPath| {
            anyhow::Ok(Video {
                ffmpeg: find_program("ffmpeg", self.ffmpeg.as_deref())?,
                target: target.clone(),
                quality: self.formats.quality,
            })
        };
        let slurm = || {
            Slurm::new(
                self.sbatch.as_deref().unwrap_or_default(),
                std::env::args_os().skip(2).collect(),
                self.tasks,
                self.detach,
            )
        };
        Ok(RenderRequest {
            video: self.output.as_ref().filter(|_| !is_task).map(video).transpose()?,
            slurm: (self.slurm && self.slurm_job.is_none()).then(slurm).transpose()?,
            povray: Arc::new(Povray::identify(program, &self.job.folder())),
            settings: Settings {
                shows_debug: self.verbose,
                reuses_light: self.reuse_light,
                format: self.formats.image,
                has_alpha: self.formats.alpha,
                is_deep: self.formats.depth.as_deref() == Some("16")
                    && self.formats.image == Format::Png,
                ..self.rendering.settings(self.draft, self.job.jobs)
            },
            sheet: self.sheet.clone(),
            overlays: Overlays {
                background: self.formats.background,
                has_stamp: self.formats.stamp,
            },
            force: self.force,
            keep_going: self.keep_going,
            explain: self.explain,
        })
    }
}
