//! `kf render`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail};

use super::arguments::{FrameArguments, Rendering};
use super::console;
use super::generate::write_frames;
use crate::diagnostic::{Diagnostic, plural};
use crate::files::name_of;
use crate::frames::{Frame, FrameSet};
use crate::generate::Output;
use crate::render::slurm::{self, JobPart, Slurm, Submission};
use crate::render::{
    Images, Povray, RenderPlan, Video, VideoPath, find_program, fresh_nonce, write_sheet,
};

/// Make the frames, render those that have changed, and encode a video
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf render Script.kfs -o movie.mp4 --size 1280x720 -- +A0.1")]
pub struct Arguments {
    #[command(flatten)]
    job: FrameArguments,
    /// The video to write: .mp4, .webm, .gif or .apng
    #[arg(long, short, value_name = "movie.mp4", conflicts_with = "shard")]
    output: Option<VideoPath>,
    /// A numbered contact sheet to write
    #[arg(long, value_name = "sheet.png", conflicts_with = "shard", value_parser = png_path)]
    sheet: Option<PathBuf>,
    /// Render quickly, without anti-aliasing, media or radiosity
    #[arg(long)]
    draft: bool,
    /// Render the other frames after one fails
    #[arg(long)]
    keep_going: bool,
    /// Render every frame, even if its image is fresh
    #[arg(long)]
    force: bool,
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
    /// Submit the jobs and return at once
    #[arg(long, requires = "slurm", help_heading = "Slurm")]
    detach: bool,
    /// Set by kf on the jobs that it submits.
    #[arg(long, hide = true)]
    slurm_job: Option<PathBuf>,
}

fn png_path(text: &str) -> Result<PathBuf, String> {
    if text.to_ascii_lowercase().ends_with(".png") {
        Ok(text.into())
    } else {
        Err("end it in .png".into())
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if let Some(folder) = &arguments.slurm_job {
        return arguments.work_on(&slurm::Job::open(folder)?);
    }
    let (started, reporting) = (Instant::now(), arguments.job.reporting);
    let (program, video) = (arguments.povray()?, arguments.video()?);
    let slurm = arguments
        .slurm
        .then(|| Slurm::new(arguments.sbatch.as_deref().unwrap_or_default()))
        .transpose()?;

    let loaded = arguments.job.load(None)?;
    let (output, nonce) = (loaded.output(), fresh_nonce());
    let plan = arguments.plan(&output, program, nonce);
    console::show(&plan.notes);
    arguments.prepare_products(&output, &plan)?;
    let images = Images::new(&output, &plan)?;
    write_frames(&output, reporting)?;
    images.remove_surplus()?;

    let groups = images.needed(arguments.force)?;
    match slurm.filter(|_| !groups.is_empty()) {
        None => {
            arguments.render(&images, &groups)?;
            arguments.make_products(&images, video.as_ref())?;
        }
        Some(slurm) => {
            let own_arguments: Vec<OsString> = std::env::args_os().skip(2).collect();
            let encodes = arguments.products().next().is_some();
            let submission =
                Submission::new(&slurm, &images, &groups, nonce, &own_arguments, encodes)?;
            let (frames, ids) = (groups.concat().len(), submission.ids.join(" and "));
            reporting.summary(&format!(
                "Submitted {} as Slurm job {ids}; logs are in {}",
                plural(frames, "frame"),
                submission.job.folder.display()
            ))?;
            if arguments.detach {
                submission.detach();
                return Ok(());
            }
            let bar = reporting.progress("Rendering", frames);
            submission.wait(&images, &|count| bar.inc(count as u64))?;
        }
    }

    let (total, seconds) = (output.frames.len(), started.elapsed().as_secs_f64());
    let products: String =
        arguments.products().map(|path| format!("; wrote {}", path.display())).collect();
    let counts = format!("{} rendered, {} reused", groups.len(), total - groups.len());
    reporting.summary(&format!(
        "{} in {}: {counts} ({seconds:.1} s){products}",
        plural(total, "image"),
        output.folder.display()
    ))
}

impl Arguments {
    fn povray(&self) -> Result<PathBuf> {
        find_program("povray", self.rendering.povray.as_deref())
    }

    fn video(&self) -> Result<Option<Video>> {
        let video = |target: &VideoPath| {
            Ok(Video {
                ffmpeg: find_program("ffmpeg", self.ffmpeg.as_deref())?,
                target: target.clone(),
            })
        };
        self.output.as_ref().map(video).transpose()
    }

    fn plan(&self, output: &Output<'_>, program: PathBuf, nonce: u64) -> RenderPlan {
        let settings = self.rendering.settings(self.draft, self.job.jobs);
        RenderPlan::new(
            output.project,
            output.frames,
            Povray::identify(program, output.folder),
            settings,
            nonce,
        )
    }

    fn products(&self) -> impl Iterator<Item = &Path> {
        self.output.iter().map(|video| &video.path).chain(&self.sheet).map(PathBuf::as_path)
    }

    /// Finds what is wrong with the video or the sheet before hours go into rendering.
    fn prepare_products(&self, output: &Output<'_>, plan: &RenderPlan) -> Result<()> {
        for path in self.products() {
            let name = name_of(path);
            if output.naming.for_images().frame_of(name).is_some() {
                bail!("{name} is the name of a frame's image; choose another");
            }
            console::prepare_output(
                path,
                output.project.inputs.iter().chain(plan.files.keys()).map(PathBuf::as_path),
            )?;
        }
        if self
            .output
            .as_ref()
            .is_some_and(|video| video.is_too_fast(output.project.timeline().timing.fps))
        {
            let warning =
                Diagnostic::warning("browsers play a GIF of more than 50 frames a second slowly");
            console::show(&warning.help("use `--fps 50`, or write .mp4, .webm or .apng").into());
        }
        Ok(())
    }

    fn render(&self, images: &Images<'_>, groups: &[Vec<Frame>]) -> Result<()> {
        let bar = self.job.reporting.progress("Rendering", groups.concat().len());
        let outcome = images.render(groups, self.keep_going, &|count| bar.inc(count as u64))?;
        drop(bar);
        console::show(&outcome.report);
        if !outcome.failed.is_empty() {
            let failed: FrameSet = outcome.failed.into_iter().collect();
            let hint = "With --keep-going, kf renders the other frames all the same.";
            bail!(
                Diagnostic::error(format!("there is no fresh image of {failed}"))
                    .prefer_help((!self.keep_going).then(|| hint.into()))
            );
        }
        Ok(())
    }

    fn make_products(&self, images: &Images<'_>, video: Option<&Video>) -> Result<()> {
        self.sheet.iter().try_for_each(|path| write_sheet(images, path))?;
        video.map_or(Ok(()), |video| video.encode(images))
    }

    /// Does one Slurm job's share.
    fn work_on(&self, job: &slurm::Job) -> Result<()> {
        let role = JobPart::of_this_process();
        let loaded = self.job.load(Some(&job.frames_for(role)))?;
        let output = loaded.output();
        let plan = self.plan(&output, self.povray()?, job.nonce);
        job.check(&output, &plan)?;
        let images = Images::new(&output, &plan)?;
        match role {
            JobPart::Task(_) => self.render(&images, &images.needed(false)?),
            JobPart::Encoder => self
                .make_products(&images, self.video()?.as_ref())
                .and_then(|()| job.mark_encoded()),
        }
    }
}
