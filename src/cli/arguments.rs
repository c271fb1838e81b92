//! The groups of options that several subcommands share.

use crate::output::Output;
use crate::project::{BlurChoice, Film};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::choice::{FrameChoice, select};
use super::console::Reporting;
use crate::diagnostic::Diagnostic;
use crate::frames::{Frame, FrameSet, Shard};
use crate::math::{Precision, Value};
use crate::output::{NamePattern, Production};
use crate::project::{
    CompiledScript, LoadOptions, Loader, PovrayContext, SIDE_FOLDER, default_out,
};
use crate::render::{Povray, Settings, Size, VideoPath, check_option, parse_memory};
use crate::scene::BindOptions;
use crate::script::{parse_fps, parse_value};

fn parse_set(text: &str) -> Result<(String, Value), String> {
    let (name, value) =
        text.rsplit_once('=').ok_or("write NAME=VALUE, as in Height=2 or 'Tint=<1,0,0>'")?;
    Ok((name.trim().to_owned(), parse_value(value).map_err(|error| error.to_line())?))
}

fn folder_path(path: PathBuf) -> Result<PathBuf, String> {
    match path.to_string_lossy().parse::<VideoPath>() {
        Ok(video) if !video.may_be_folder() => {
            Err("OUT is a folder; for a video, write `kf render SCRIPT -o FILE`".into())
        }
        _ => Ok(path),
    }
}

fn parse_rate(text: &str) -> Result<f64, String> {
    parse_fps(text).map_err(|error| error.to_line())
}

/// What changes a script's values.
#[derive(Args)]
pub struct Variant {
    /// Resample to this many frames a second, keeping the length in seconds
    #[arg(long, value_name = "N", value_parser = parse_rate)]
    fps: Option<f64>,
    /// Replace a track, a CONST or a scene's declared value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_set)]
    set: Vec<(String, Value)>,
}

impl Variant {
    fn options(&self) -> LoadOptions {
        LoadOptions { fps: self.fps, sets: self.set.clone(), ..LoadOptions::default() }
    }

    /// Loads a script without its template, and checks the chosen frames.
    pub fn load(
        &self,
        path: &Path,
        only: Option<&FrameChoice>,
        reporting: Reporting,
    ) -> Result<(CompiledScript, Vec<Frame>)> {
        let mut loader = Loader::default();
        let script = loader.script(path, &self.options());
        let frames = script
            .as_ref()
            .map(|script| select(script, only, None))
            .transpose()?
            .unwrap_or_default();
        script.iter().for_each(|script| script.audit(&frames, &mut loader.report));
        Ok((reporting.accept(script, &loader.report)?, frames))
    }
}

/// What changes the frames' bytes.
#[derive(Args)]
pub struct Loading {
    #[command(flatten)]
    variant: Variant,
    /// Significant digits in each number [default: 12]
    #[arg(long, value_name = "DIGITS")]
    precision: Option<Precision>,
    /// Match names as plain text, as KF.jar does, instead of as whole words
    #[arg(long)]
    substring: bool,
}

impl Loading {
    pub fn options(&self) -> LoadOptions {
        let binding = BindOptions {
            substring: self.substring,
            precision: self.precision.unwrap_or_default(),
        };
        LoadOptions { binding, ..self.variant.options() }
    }
}

/// Which frames to make, and where.
#[derive(Args)]
pub struct FrameArguments {
    /// The script, a folder that holds Script.kfs, or an INI file
    #[arg(required = true)]
    script: Option<PathBuf>,
    /// The output folder [default: `out` beside the script, or the folder given]
    #[arg(value_parser = PathBufValueParser::new().try_map(folder_path))]
    out: Option<PathBuf>,
    /// Only these frames, counted from 1, or times as in 3s..7s or grab..drop
    #[arg(long, value_name = "1-20,40")]
    frames: Option<FrameChoice>,
    /// Only every Nth frame, starting from frame K
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// The most threads, or povray processes, to run at once [default: enough to fill the cores]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// The frames' names, with # for each digit [default: the template's name and _####.pov]
    #[arg(long, value_name = "shot_####.pov")]
    name: Option<NamePattern>,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    pub reporting: Reporting,
}

impl FrameArguments {
    fn script(&self) -> &Path {
        self.script.as_deref().unwrap_or(Path::new("."))
    }

    pub fn folder(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| default_out(self.script()))
    }

    /// `only` takes the place of `--frames` and `--shard`.
    pub fn load(
        &self,
        only: Option<&FrameSet>,
        povray: PovrayContext,
        blur: BlurChoice,
    ) -> Result<Production> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(cores, |jobs| jobs.get().min(4 * cores)))
            .build_global()?;

        let mut loader = Loader::default();
        let film =
            loader.film(self.script(), &LoadOptions { povray, blur, ..self.loading.options() });
        let production = film.map(|film| {
            let frames = self.frames_of(&film, only)?;
            film.audit(&frames, &mut loader.report);
            anyhow::Ok(Production::new(Arc::new(film), frames, self.folder(), self.name.as_ref()))
        });
        let production = production.transpose()?;
        let loses_side_files = |output: &Output| {
            output.project.scene().has_side_files()
                && output.project.path_to(&output.folder.join(SIDE_FOLDER)).is_none()
        };
        if production.iter().flat_map(|production| &production.outputs).any(loses_side_files) {
            let warning = Diagnostic::warning(
                "POV-Ray cannot follow the path from the template to OUT, so by itself it finds the side files only from OUT",
            );
            loader.report.push(warning.help("`kf render` is not affected; for plain povray, choose a short path of ASCII letters"));
        }
        self.reporting.accept(production, &loader.report)
    }

    fn frames_of(&self, film: &Film, only: Option<&FrameSet>) -> Result<Vec<Frame>> {
        let of_ini = || film.as_plain()?.numbering.subset.clone().map(FrameChoice::Numbers);
        let choice =
            only.cloned().map(FrameChoice::Numbers).or(self.frames.clone()).or_else(of_ini);
        select(&film.script, choice.as_ref(), self.shard.filter(|_| only.is_none()))
    }
}

/// How to run povray.
#[derive(Args)]
pub struct Rendering {
    /// The images' size in pixels [default: a source INI file's, or 640x480]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// The most memory for all povray processes together [default: 80% of what is free]
    #[arg(long, value_name = "4G", value_parser = parse_memory)]
    memory: Option<u64>,
    /// The povray program [default: the one on PATH]
    #[arg(long, value_name = "PATH")]
    pub povray: Option<PathBuf>,
    /// Options for povray, which win over kf's own
    #[arg(last = true, value_name = "POVRAY OPTIONS", value_parser = check_option)]
    options: Vec<String>,
}

impl Rendering {
    pub fn context(&self, povray: Option<&Povray>) -> PovrayContext {
        PovrayContext {
            installation: povray.map(Povray::installation),
            arguments: self.options.clone(),
        }
    }

    pub fn settings(&self, draft: bool, jobs: Option<NonZeroUsize>) -> Settings {
        Settings {
            size: self.size,
            draft,
            options: self.options.clone(),
            jobs: jobs.map(usize::from),
            memory: self.memory,
            ..Settings::default()
        }
    }
}
