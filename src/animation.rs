//! The library's API: loads a script, samples it, and writes its frames.

use std::path::Path;
use std::{fmt, io};

use crate::curve::Eases;
use crate::diagnostic::{Diagnostic, Report};
use crate::frames::Frame;
use crate::math::Value;
use crate::project::{LoadOptions, Loader, Project, default_out};
use crate::timeline::{Query, Sample};

/// A script, checked and bound to its template.
///
/// It never changes, so threads may share it, and a frame's bytes do not depend on which other
/// frames were made.
#[derive(Debug)]
pub struct Animation {
    project: Project,
    warnings: Vec<String>,
    /// How the frames name the folder of their side files.
    side_folder: String,
}

impl Animation {
    /// Loads a script, or a folder's `Script.kfs`, with the files that it names.
    ///
    /// # Errors
    /// With everything that `kf check` would call an error.
    pub fn load(script: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with_eases(script, &Eases::new())
    }

    /// As [`Self::load`], for a script that may name your own [`Eases`].
    ///
    /// # Errors
    /// With everything that `kf check` would call an error.
    pub fn load_with_eases(script: impl AsRef<Path>, eases: &Eases) -> Result<Self, Error> {
        let mut loader = Loader::default();
        let options = LoadOptions { eases: eases.clone(), ..LoadOptions::default() };
        let Some(film) = loader.whole_film(script.as_ref(), &options) else {
            return Err(Error(Cause::Input(loader.report)));
        };
        let Some(project) = film.as_plain() else {
            let error = Diagnostic::error("this is a film, which has no scene of its own");
            return Err(Error::input(error.help("load one of its shots")));
        };

        Ok(Self {
            side_folder: project.side_folder(&default_out(script.as_ref())),
            project: Project::clone(project),
            warnings: loader.report.plain_texts(),
        })
    }

    /// How many frames there are. They are numbered from 1.
    #[must_use]
    pub fn frame_count(&self) -> u32 {
        self.project.timeline().timing.frames
    }

    /// How many frames play in a second.
    #[must_use]
    pub fn fps(&self) -> f64 {
        self.project.timeline().timing.fps
    }

    /// The warnings from loading, as `kf check` prints them.
    #[must_use]
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The value of anything that `kf values` takes, such as `Cam`, `Cam.x` or `Hand.tail`.
    /// `frame` counts from 1, and may be fractional.
    ///
    /// # Errors
    /// If the script has no such value, or it is not finite at that time.
    pub fn sample(&self, name: &str, frame: f64) -> Result<Value, Error> {
        let timeline = self.project.timeline();
        let probe = timeline.graph.probe(name).map_err(Error::input)?;
        if frame.is_finite() {
            let mut sample = Sample::new(timeline);
            sample.go_to(frame, &timeline.steps_for([Query::Value(probe)]));
            let value = sample.read(probe);
            if value.is_writable() {
                return Ok(value);
            }
        }
        Err(Error::input(Diagnostic::error(format!("`{name}` is not finite at frame {frame}"))))
    }

    /// Writes the scene for one frame: the same bytes as `kf` puts in its file. If the script
    /// changes includes or the camera, the scene needs the side files that `kf SCRIPT` writes.
    ///
    /// # Errors
    /// If there is no such frame, or `out` fails.
    pub fn write_frame(&self, frame: u32, mut out: impl io::Write) -> Result<(), Error> {
        let count = self.frame_count();
        if !(1..=count).contains(&frame) {
            let message = format!("there is no frame {frame}: they run from 1 to {count}");
            return Err(Error::input(Diagnostic::error(message)));
        }

        let project = self.project.of_step(self.project.step_index_of(Frame(frame)));
        let mut filler = project.filler(&self.side_folder);
        filler.go_to(self.project.moment(Frame(frame)));
        filler
            .stream(None, |piece| out.write_all(piece))
            .map_err(|error| Error(Cause::Output(error)))
    }
}

/// Why loading, sampling or writing failed. It displays as `kf` would print it.
#[derive(Debug)]
pub struct Error(Cause);

#[derive(Debug)]
enum Cause {
    /// The script, or what was asked of it, is wrong.
    Input(Report),
    /// The caller's writer failed.
    Output(io::Error),
}

impl Error {
    fn input(diagnostic: Diagnostic) -> Self {
        Self(Cause::Input(diagnostic.into()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Input(report) => report.fmt(formatter),
            Cause::Output(_) => formatter.write_str("cannot write the frame"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match &self.0 {
            Cause::Input(_) => None,
            Cause::Output(error) => Some(error),
        }
    }
}
