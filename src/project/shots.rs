//! Loads each SHOT's script, and lays the shots end to end.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::cut::{Shot, steps_to_cover};
use super::{LoadOptions, Loader, Project, ini};
use crate::diagnostic::{Diagnostic, Problems, plural, quoted};
use crate::files::{folder_of, name_of, real_path};
use crate::frames::MOST_FRAMES;
use crate::math::Precision;
use crate::pov::split_section;
use crate::script::{DEFAULT_FPS, Script, ShotLine, ShotTime};
use crate::source::{Span, Spanned};

/// A shot, with what it shows.
pub(super) struct LoadedShot {
    pub shot: Shot,
    pub span: Span,
    pub project: Project,
    /// Its script's path from the film's, and the values that it sets.
    pub identity: String,
}

impl LoadedShot {
    /// The name of its folder in OUT. It depends on nothing else in the film, so it outlasts any
    /// new cut. `pace` is empty if it plays its own frames.
    pub fn folder(&self, pace: &str) -> String {
        let stem =
            self.project.script.source.path.file_stem().unwrap_or_default().to_string_lossy();
        let plain: String = stem
            .chars()
            .filter(|&c| c.is_ascii_alphanumeric() || "_-".contains(c))
            .take(32)
            .collect();
        let whole = format!("{}{pace}", self.identity);
        if whole == format!("{plain}.kfs") && !plain.is_empty() {
            plain
        } else {
            format!("{plain}_{:08x}", xxh3_64(whole.as_bytes()) as u32)
        }
    }
}

fn identity(film: &Path, path: &Path, line: &ShotLine) -> String {
    let relative = pathdiff::diff_paths(real_path(path), real_path(folder_of(film)))
        .unwrap_or(path.to_owned());
    let mut sets = line.sets.clone();
    sets.sort_by(|(one, _), (other, _)| one.cmp(other));
    let sets: String =
        sets.iter().map(|(name, value)| format!("\n{name}={:?}", value.parts())).collect();
    relative.to_string_lossy().replace('\\', "/") + &sets
}

impl Loader {
    /// `None` if the script is no film. A shot that fails is left out, with an error.
    pub(super) fn shots(
        &mut self,
        film: &Path,
        script: &Script,
        options: &LoadOptions,
        problems: &mut Problems,
    ) -> Option<Vec<LoadedShot>> {
        let first = script.shots().next()?;
        // An older script may have notes that look like shots.
        if script.source.is_some()
            || (script.frames.is_some() && !script.shots().any(ShotLine::names_script))
        {
            let cause =
                Diagnostic::error("a film is a script of its own, with no SOURCE or FRAMES")
                    .at(first.span);
            problems
                .extend(first.is_tight.then(|| cause.into_warning("SHOT lines are ignored here")));
            return None;
        }
        if self.is_for_shot {
            problems.push(
                Diagnostic::error("a film cannot be a shot of a film")
                    .at(first.span)
                    .help("INCLUDE it instead, to play its shots there"),
            );
            return Some(Vec::new());
        }
        if let Some(frames) = script.frames {
            problems.push(
                Diagnostic::error("a film is as long as its shots")
                    .at(frames.span)
                    .help("remove this line, and trim a shot with `to`"),
            );
        }
        let (mut projects, mut shots) = (HashMap::new(), Vec::<LoadedShot>::new());
        for line in script.shots() {
            let Some(path) = self.find_shot(line, problems) else { continue };
            let identity = identity(film, &path, line);
            let project = projects
                .entry(identity.clone())
                .or_insert_with(|| self.shot_project(&path, line, options, problems));
            let Some(project) = project.clone() else { continue };
            let blur = options
                .blur
                .apply(script.blurs().chain(project.script.written.blurs()).last().copied());
            let project = project.with_blur(blur);
            let placed =
                place(line, script, &project, shots.last_mut().map(|before| &mut before.shot));
            shots.extend(problems.note(placed).map(|shot| LoadedShot {
                shot,
                span: line.span,
                project,
                identity,
            }));
        }
        Some(shots)
    }

    fn find_shot(&self, line: &ShotLine, problems: &mut Problems) -> Option<PathBuf> {
        let written = &line.file.value;
        let file = if ini::is_ini(written) { split_section(written).0 } else { written };
        let path = self.find(&line.file.span.holding(file.to_owned()), problems)?;
        Some(if file == written {
            path
        } else {
            path.with_file_name(format!("{}{}", name_of(&path), &written[file.len()..]))
        })
    }

    fn shot_project(
        &mut self,
        path: &Path,
        line: &ShotLine,
        options: &LoadOptions,
        problems: &mut Problems,
    ) -> Option<Project> {
        let mut loader = Loader {
            is_for_shot: true,
            ..Loader::with(self.sources.unsaved.clone(), Arc::clone(&self.models))
        };
        let project = loader
            .project(path, &LoadOptions { fps: None, sets: line.sets.clone(), ..options.clone() });
        self.sources.look_for_all(loader.sources.revisions());
        self.report.append(loader.report);
        if project.is_none() {
            problems.push(
                Diagnostic::error(format!("the shot {} does not load", quoted(&line.file.value)))
                    .at(line.file.span),
            );
        }
        project
    }
}

/// The first of its own times that a shot shows, and the first that it does not.
fn extent(line: &ShotLine, film: &Script, project: &Project) -> Result<[f64; 2], Diagnostic> {
    let (own, frames) =
        (&project.script.written.constants, project.timeline().timing.script_frames);
    // The film's numbers may help to work out a time, but its marks are times of another kind.
    let constants =
        film.constant_lines().filter(|line| !line.is_mark && own.value(&line.name.value).is_none());
    let numbers = constants.filter_map(|line| {
        Some((line.name.value.clone(), film.constants.value(&line.name.value)?.as_number()?))
    });
    let names: Vec<(String, f64)> = numbers.chain(line.counters.clone()).collect();
    let after_last = f64::from(frames) + 1.0;
    let time = |written: &ShotTime| match own.time_with(&written.value, &names) {
        Ok(time) if (1.0..=after_last).contains(&time) => Ok(time),
        Ok(time) => Err(Diagnostic::error(format!(
            "this is frame {}, but the shot has {}",
            Precision::DISPLAY.to_string(time),
            plural(frames as usize, "frame")
        ))
        .at(written.span)
        .help("`from` and `to` are the shot's own times, before any `speed`")),
        Err(error) => Err(error.moved_to(written.span)),
    };
    let (from, to) =
        (line.from.as_ref().map_or(Ok(1.0), time)?, line.to.as_ref().map_or(Ok(after_last), time)?);
    let empty = || {
        Diagnostic::error("this shot ends before it starts")
            .at(line.span)
            .help("`to` is the first moment that is not shown")
    };
    if from < to { Ok([from, to]) } else { Err(empty()) }
}

fn place(
    line: &ShotLine,
    film: &Script,
    project: &Project,
    before: Option<&mut Shot>,
) -> Result<Shot, Diagnostic> {
    let [from, to] = extent(line, film, project)?;
    let step = line.speed * project.timeline().timing.script_fps
        / film.fps.map_or(DEFAULT_FPS, |fps| fps.value);
    let length = steps_to_cover(to - from, step).max(1.0);
    let within = |fade: Option<Spanned<f64>>, room: f64, what: &str| match fade {
        Some(fade) if fade.value.round() > room => Err(Diagnostic::error(format!(
            "this fade takes {}, but {what} has {room}",
            plural(fade.value.round() as usize, "frame")
        ))
        .at(fade.span)),
        _ => Ok(fade.map_or(0.0, |fade| fade.value.round())),
    };
    let fade_in = within(line.fade.or(line.fade_in), length, "the shot")?;
    let fade_out = within(line.fade_out, length, "the shot")?;
    let start = match before {
        Some(before) => {
            before.overlap = within(
                line.fade,
                before.end - before.start - before.fade_in,
                "the shot before, once it has faded in,",
            )?;
            before.end - before.overlap
        }
        None => 1.0,
    };
    if start + length > f64::from(MOST_FRAMES) {
        return Err(Diagnostic::error("this is too many frames")
            .at(line.span)
            .help(format!("the limit is {MOST_FRAMES}")));
    }
    Ok(Shot {
        name: line.file.value.clone(),
        start,
        end: start + length,
        from,
        to,
        speed: line.speed,
        step,
        fade_in,
        fade_out,
        overlap: 0.0,
    })
}
