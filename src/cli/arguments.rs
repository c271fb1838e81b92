//! The groups of options that several subcommands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};

use super::console::Reporting;
use super::frame_choice::{FrameChoice, select_frames};
use super::given_paths::GivenPaths;
use crate::diagnostic::Diagnostic;
use crate::files::Access;
use crate::frames::{Frame, FrameSet, Shard};
use crate::math::Precision;
use crate::measure::MeasureOptions;
use crate::output::{NamePattern, Output, Production};
use crate::programs::find_program;
use crate::project::{
    BlurChoice, CompiledScript, Film, LoadOptions, Loader, PovrayContext, SIDE_FOLDER, Turntable,
    default_out,
};
use crate::render::{
    Observer, Povray, RenderSettings, Size, VideoPath, check_option, parse_memory,
};
use crate::scene::BindOptions;
use crate::script::{Length, Lights, SetOption, parse_fps, parse_length, parse_set};

/// However high `--jobs` is, kf starts no more threads of its own than this for each core.
const MOST_THREADS_PER_CORE: usize = 4;

/// The options that change a script's values.
#[derive(Args)]
pub struct VariantArguments {
    /// Resample to this many frames a second, keeping the length in seconds
    #[arg(long, value_name = "N", value_parser = parse_rate)]
    fps: Option<f64>,
    /// Replace a track, a CONST, a scene's declared value, or a TEXT as in 'Label="Final"'; may be
    /// repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_set_option)]
    set: Vec<SetOption>,
    /// The ffmpeg program [default: the one on PATH]
    #[arg(long, value_name = "PATH")]
    ffmpeg: Option<PathBuf>,
}

impl VariantArguments {
    fn options(&self) -> LoadOptions {
        LoadOptions {
            fps: self.fps,
            set_options: self.set.clone(),
            ffmpeg: self.ffmpeg.clone(),
            ..LoadOptions::default()
        }
    }

    /// Loads a script without its template, checks the chosen frames, and returns those too.
    pub fn load(
        &self,
        path: &Path,
        choice: Option<&FrameChoice>,
        reporting: Reporting,
    ) -> Result<(CompiledScript, Vec<Frame>)> {
        let mut loader = Loader::default();
        let mut loaded = None;
        let options = LoadOptions { measuring: reporting.measuring(), ..self.options() };
        if let Some(script) = loader.script(path, &options) {
            let frames = select_frames(&script, choice, None)?;
            script.audit(&frames, &mut loader.report);
            loaded = Some((script, frames));
        }
        reporting.accept(loaded, &loader.report)
    }
}

/// The options that change the frames' bytes.
#[derive(Args)]
pub struct LoadArguments {
    #[command(flatten)]
    variant: VariantArguments,
    /// Significant digits in each number [default: 12]
    #[arg(long, value_name = "DIGITS")]
    precision: Option<Precision>,
    /// Match names as plain text, as KF.jar does, instead of as whole words
    #[arg(long)]
    substring: bool,
    /// Show each BODY as the shape with which it collides
    #[arg(long)]
    colliders: bool,
    /// Turn once round a scene, an INI file or a model, with no script; in 6s, or as many frames or
    /// seconds as given
    #[arg(long, value_name = "LENGTH", require_equals = true, value_parser = parse_turn_length)]
    #[allow(clippy::option_option, reason = "this is how clap takes an optional value")]
    turntable: Option<Option<Length>>,
    /// With --turntable: carry the lamps round with the camera, add soft fixed ones, or leave the
    /// light as it is [default: follow]
    #[arg(long, requires = "turntable", value_parser = lights_parser())]
    lights: Option<Lights>,
}

impl LoadArguments {
    pub fn options(&self) -> LoadOptions {
        let binding = BindOptions {
            substring: self.substring,
            precision: self.precision.unwrap_or_default(),
            is_step: false,
            shows_colliders: self.colliders,
            viewpoint: None,
        };
        LoadOptions { binding, turntable: self.turntable(), ..self.variant.options() }
    }

    fn turntable(&self) -> Option<Turntable> {
        let default = Turntable::default();
        let length = self.turntable?.unwrap_or(default.length);
        Some(Turntable { length, lights: self.lights.unwrap_or(default.lights) })
    }
}

fn lights_parser() -> impl TypedValueParser<Value = Lights> {
    PossibleValuesParser::new(Lights::ALL.map(Lights::word))
        .try_map(|word| Lights::from_word(&word).ok_or("there is no such choice"))
}

/// Which frames to make, and where.
#[derive(Args)]
pub struct FrameArguments {
    /// The script, a folder that holds Script.kfs, an INI file, numbered steps such as
    /// 'md_*.pov', or what --turntable is to show
    #[arg(required = true)]
    script: Option<PathBuf>,
    /// The output folder [default: `out` beside the script, or the folder given]
    #[arg(value_name = "OUT", value_parser = PathBufValueParser::new().try_map(folder_path))]
    later_paths: Vec<PathBuf>,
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
    loading: LoadArguments,
    #[command(flatten)]
    pub reporting: Reporting,
}

impl FrameArguments {
    fn paths(&self) -> Result<GivenPaths, Diagnostic> {
        GivenPaths::new(self.script.as_deref().unwrap_or(Path::new(".")), &self.later_paths)
    }

    pub fn folder(&self) -> Result<PathBuf, Diagnostic> {
        let paths = self.paths()?;
        Ok(paths.last.unwrap_or_else(|| default_out(&paths.script)))
    }

    /// Loads the film, and checks the chosen frames. `only` takes the place of `--frames` and
    /// `--shard`.
    pub fn load(
        &self,
        only: Option<&FrameSet>,
        povray: PovrayContext,
        blur: BlurChoice,
        access: Access,
        observer: &dyn Observer,
    ) -> Result<Production> {
        self.check_out_is_no_length()?;
        self.start_thread_pool()?;

        let GivenPaths { script, listed_steps, .. } = self.paths()?;
        let folder = self.folder()?;
        let measuring =
            MeasureOptions { out: Some(folder.clone()), access, ..self.reporting.measuring() };
        let options =
            LoadOptions { povray, blur, measuring, listed_steps, ..self.loading.options() };
        let mut loader = Loader::default();
        let Some(film) = loader.film(&script, &options) else {
            observer.report(&loader.report);
            return self.reporting.accept_silently(None, &loader.report);
        };
        let frames = self.chosen_frames(&film, only)?;
        film.audit(&frames, &mut loader.report);

        let production = Production::new(Arc::new(film), frames, folder, self.name.as_ref());
        if production.outputs.iter().any(has_unreachable_side_files) {
            loader.report.push(unreachable_side_files_warning());
        }
        observer.report(&loader.report);
        self.reporting.accept_silently(Some(production), &loader.report)
    }

    /// The ffmpeg program that the user has given, or else the one on PATH.
    pub fn find_ffmpeg(&self) -> Result<PathBuf> {
        find_program("ffmpeg", self.loading.variant.ffmpeg.as_deref())
    }

    /// In `--turntable 4s`, the length would be taken for OUT.
    fn check_out_is_no_length(&self) -> Result<()> {
        if self.loading.turntable == Some(None)
            && let Some(out) = self.later_paths.last().and_then(|path| path.to_str())
            && out.trim_end_matches('s').parse::<f64>().is_ok()
        {
            let help = format!("write `--turntable={out}` for a length, or `./{out}` for a folder");
            bail!(Diagnostic::error(format!("`{out}` stands where OUT does")).help(help));
        }
        Ok(())
    }

    fn start_thread_pool(&self) -> Result<()> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = self.jobs.map_or(cores, |jobs| jobs.get().min(MOST_THREADS_PER_CORE * cores));
        Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?)
    }

    fn chosen_frames(&self, film: &Film, only: Option<&FrameSet>) -> Result<Vec<Frame>> {
        if let Some(only) = only {
            return select_frames(&film.script, Some(&FrameChoice::Numbers(only.clone())), None);
        }
        let mut choice = self.frames.clone();
        if choice.is_none() && self.loading.turntable.is_none() {
            choice = ini_subset(film);
        }
        select_frames(&film.script, choice.as_ref(), self.shard)
    }
}

/// The frames that a source INI file picks with its own options.
fn ini_subset(film: &Film) -> Option<FrameChoice> {
    let subset = film.as_plain()?.numbering.subset.clone()?;
    Some(FrameChoice::Numbers(subset))
}

fn has_unreachable_side_files(output: &Output) -> bool {
    output.project.scene().has_side_files()
        && output.project.path_to(&output.folder.join(SIDE_FOLDER)).is_none()
}

fn unreachable_side_files_warning() -> Diagnostic {
    Diagnostic::warning(
        "POV-Ray cannot follow the path from the template to OUT, \
         so by itself it finds the side files only from OUT",
    )
    .help("`kf render` is not affected; for plain povray, choose a short path of ASCII letters")
}

/// How to run povray.
#[derive(Args)]
pub struct PovrayArguments {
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

impl PovrayArguments {
    pub fn context(&self, povray: Option<&Povray>) -> PovrayContext {
        PovrayContext {
            program: self.povray.clone(),
            installation: povray.map(Povray::installation),
            arguments: self.options.clone(),
            has_alpha: false,
            shares_parses: false,
        }
    }

    /// The settings that these options decide, with the rest at their defaults.
    pub fn base_settings(&self, jobs: Option<NonZeroUsize>) -> RenderSettings {
        RenderSettings {
            size: self.size,
            options: self.options.clone(),
            jobs: jobs.map(usize::from),
            memory: self.memory,
            ..RenderSettings::default()
        }
    }
}

/// A shell removes one pair of quotes, so a text often arrives as bare words. The error says so.
fn parse_set_option(text: &str) -> Result<SetOption, String> {
    parse_set(text).map_err(|error| match text.split_once('=') {
        Some((name, value)) if is_bare_words(value) => {
            format!("{}\nFor a text, write '{name}=\"{value}\"'", error.to_line())
        }
        _ => error.to_line(),
    })
}

fn is_bare_words(value: &str) -> bool {
    value.starts_with(char::is_alphabetic) && value.chars().all(|c| c.is_alphanumeric() || c == ' ')
}

fn parse_turn_length(text: &str) -> Result<Length, String> {
    parse_length(text).map_err(|error| error.to_line())
}

fn parse_rate(text: &str) -> Result<f64, String> {
    parse_fps(text).map_err(|error| error.to_line())
}

/// Accepts a path for OUT, unless it is plainly meant for a video.
fn folder_path(path: PathBuf) -> Result<PathBuf, String> {
    match path.to_string_lossy().parse::<VideoPath>() {
        Ok(video) if !video.may_be_folder() => {
            Err("OUT is a folder; for a video, write `kf render SCRIPT -o FILE`".into())
        }
        _ => Ok(path),
    }
}

/// Accepts a path for a picture only if it ends in `.svg`.
pub fn svg_path(text: &str) -> Result<PathBuf, String> {
    if text.to_ascii_lowercase().ends_with(".svg") {
        Ok(text.into())
    } else {
        Err("kf draws SVG, so end it in .svg".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_bare_words_draw_the_hint_about_quotes() {
        let error = parse_set_option("Label=Final cut").unwrap_err();
        assert!(error.ends_with(r#"For a text, write 'Label="Final cut"'"#), "{error}");
        assert!(parse_set_option(r#"Label="Final cut""#).is_ok());
        assert!(!parse_set_option("Tint=<1,0").unwrap_err().contains("For a text"));
    }
}
