//! Loads a script with the files that it names.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::curve::Eases;
use crate::diagnostic::{Diagnostic, Problems, Report, did_you_mean, quoted};
use crate::files::{MIB, entries, folder_of, is_utf16, locate, with_any_case};
use crate::frames::Frame;
use crate::math::Value;
use crate::pov::{Installation, Options};
use crate::scene::{BindOptions, Binding, Filler, Moment, Scene, bind};
use crate::script::{Keyword, Script};
use crate::source::{Source, Sources, Spanned};
use crate::survey::{Finder, FolderReads, Reading, Survey};
use crate::timeline::{Draft, Inputs, Timeline, compile};

const LARGEST_SCRIPT: u64 = 64 * MIB;
/// The script that KF.jar looks for in a folder.
pub const CLASSIC_SCRIPT: &str = "Script.kfs";

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub eases: Eases,
    pub fps: Option<f64>,
    pub sets: Vec<(String, Value)>,
    pub binding: BindOptions,
    pub povray: PovrayContext,
}

/// How the scene will be rendered, which decides where its files are sought.
#[derive(Clone, Debug, Default)]
pub struct PovrayContext {
    pub installation: Option<Installation>,
    /// The user's own options.
    pub arguments: Vec<String>,
}

/// A compiled script, with its files for quoting in messages.
#[derive(Debug)]
pub struct CompiledScript {
    pub source: Arc<Source>,
    pub sources: Arc<Sources>,
    pub timeline: Timeline,
}

/// A script bound to its template: all that it takes to make frames.
#[derive(Debug)]
pub struct Project {
    pub script: CompiledScript,
    binding: Binding,
    pub finder: Arc<Finder>,
    survey: OnceLock<Survey>,
    pub first_file_number: u64,
    /// The script, the template and the recordings.
    inputs: Vec<PathBuf>,
}

impl CompiledScript {
    /// Adds to `report` whatever goes wrong on `frames`, which must be in order.
    pub fn audit(&self, frames: &[Frame], report: &mut Report) {
        let mut problems = Problems::default();
        self.timeline.audit(frames, &[], &mut problems);
        report.add(&self.sources, self.source.id, problems);
    }
}

impl Project {
    pub fn timeline(&self) -> &Timeline {
        &self.script.timeline
    }

    pub fn sources(&self) -> &Sources {
        &self.script.sources
    }

    pub fn scene(&self) -> &Scene {
        &self.binding.scene
    }

    pub fn moment(&self, frame: Frame) -> Moment {
        Moment { frame, time: self.timeline().timing.time_of(frame) }
    }

    /// `folder` is how the frames name the folder of their side files.
    pub fn filler(&self, folder: &str) -> Filler<'_> {
        Filler::new(self.scene(), self.timeline(), folder)
    }

    /// What the scene reads. Only writing over other files and rendering need to know.
    pub fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| self.scene().survey(&self.finder))
    }

    /// Which files in `folder` the script or any frame reads.
    pub fn reads_in(&self, folder: &Path) -> FolderReads {
        let mut reads = self.survey().reads_in(folder);
        self.inputs.iter().for_each(|path| reads.add(path, Reading::Named));
        reads
    }

    /// Adds to `report` whatever goes wrong on `frames`, which must be in order.
    pub fn audit(&self, frames: &[Frame], report: &mut Report) {
        let mut problems = Problems::default();
        self.binding.audit(self.timeline(), frames, &mut problems);
        report.add(self.sources(), self.script.source.id, problems);
    }
}

/// One attempt at loading. Its methods give `None` only with an error in the report.
#[derive(Debug, Default)]
pub struct Loader {
    pub report: Report,
    /// Every file that was read or looked for, whether or not loading succeeded.
    pub sources: Arc<Sources>,
}

impl Loader {
    /// Loads a script, or a folder's `Script.kfs`, without its template.
    pub fn script(&mut self, path: &Path, options: &LoadOptions) -> Option<CompiledScript> {
        let (source, _, draft, problems) = self.compile(path, options)?;
        self.finish(source, draft, problems)
    }

    pub fn project(&mut self, path: &Path, options: &LoadOptions) -> Option<Project> {
        let (source, script, draft, mut problems) = self.compile(path, options)?;
        if script.source.is_none() {
            script.report_missing(Keyword::Source, &mut problems);
        }
        let scene = script
            .source
            .as_ref()
            .and_then(|name| self.read_template(&source.path, name, &mut problems));
        let bound = scene.map(|scene| {
            let installation = options
                .povray
                .installation
                .clone()
                .unwrap_or_else(|| Installation::of(None, || ""));
            let povray =
                Options::read(&installation, folder_of(&scene.path), &options.povray.arguments);
            let finder = Arc::new(Finder::new(povray, Arc::clone(&self.sources)));
            (bind(scene, &draft, options.binding, &mut problems), finder)
        });
        let inputs = self.sources.revisions().paths().map(Path::to_owned).collect();
        // After an error, a track may seem unused only because its user failed.
        if let Some((binding, finder)) = &bound
            && !(problems.has_errors() || self.report.errors > 0)
        {
            binding.scene.check_names(&draft.graph, finder, &mut problems);
        }
        let compiled = self.finish(source, draft, problems)?;
        let (binding, finder) = bound?;
        Some(Project {
            script: compiled,
            binding,
            finder,
            survey: OnceLock::new(),
            first_file_number: script.file_number.map_or(1, |number| number.value),
            inputs,
        })
    }

    fn finish(
        &mut self,
        source: Arc<Source>,
        draft: Draft,
        problems: Problems,
    ) -> Option<CompiledScript> {
        self.report.add(&self.sources, source.id, problems);
        let timeline = draft.finish().filter(|_| self.report.errors == 0)?;
        Some(CompiledScript { source, sources: Arc::clone(&self.sources), timeline })
    }

    /// Loads a project and checks every frame of it.
    pub fn whole_project(&mut self, path: &Path, options: &LoadOptions) -> Option<Project> {
        let project = self.project(path, options)?;
        project
            .audit(&project.timeline().timing.all_frames().collect::<Vec<_>>(), &mut self.report);
        (self.report.errors == 0).then_some(project)
    }

    fn compile(
        &mut self,
        path: &Path,
        options: &LoadOptions,
    ) -> Option<(Arc<Source>, Script, Draft, Problems)> {
        let source = self.read_script(path)?;
        let mut problems = Problems::default();
        let script = Script::parse(source.text(), &mut problems);
        let clips = script.motions().map(|line| {
            let file = self.find(&source.path, &line.file, &mut problems)?;
            crate::motion::read(&self.sources, &file, &line.reading, &mut self.report)
        });
        let inputs = Inputs {
            clips: clips.collect(),
            eases: &options.eases,
            fps: options.fps,
            sets: &options.sets,
        };
        let draft = compile(&script, inputs, &mut problems);
        Some((source, script, draft, problems))
    }

    pub fn read_script(&mut self, given: &Path) -> Option<Arc<Source>> {
        let named = if given.is_dir() { given.join(CLASSIC_SCRIPT) } else { given.to_owned() };
        let path = with_any_case(&named).unwrap_or_else(|| named.clone());
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("pov")) {
            let error = Diagnostic::error(format!("{} is a scene, not a script", path.display()));
            self.report.push(
                error.help("give the .kfs file that names it; `kf init DIR` writes an example"),
            );
            return None;
        }
        let source = self
            .sources
            .read_text(&path, LARGEST_SCRIPT)
            .map_err(|error| {
                let error = Diagnostic::error(format!(
                    "cannot read the script {}: {error}",
                    path.display()
                ));
                self.report.push(
                    error.help("`kf --help` lists the commands").prefer_help(similar_file(&path)),
                );
            })
            .ok()?;
        if !named.exists() {
            let warning = Diagnostic::warning(format!(
                "there is no {}, so {} is used",
                named.display(),
                path.display()
            ));
            self.report.push(warning.help("the names differ only in letter case"));
        }
        Some(source)
    }

    fn find(
        &mut self,
        script: &Path,
        written: &Spanned<String>,
        problems: &mut Problems,
    ) -> Option<PathBuf> {
        let (folder, shown) = (folder_of(script), quoted(&written.value));
        let Some(found) = locate(folder, &written.value) else {
            let sought = folder.join(&written.value);
            let error = Diagnostic::error(format!("cannot find {shown}")).at(written.span);
            problems.push(
                error
                    .help("the path is taken from the script's folder")
                    .prefer_help(similar_file(&sought)),
            );
            self.sources.look_for(&sought);
            return None;
        };
        if !found.exact {
            let used = found.path.strip_prefix(folder).unwrap_or(&found.path).display();
            let warning = Diagnostic::warning(format!("there is no {shown}, so `{used}` is used"));
            problems.push(warning.at(written.span).help(format!("write `{used}`")));
        }
        Some(found.path)
    }

    fn read_template(
        &mut self,
        script: &Path,
        source: &Spanned<String>,
        problems: &mut Problems,
    ) -> Option<Arc<Source>> {
        let path = self.find(script, source, problems)?;
        let template = match self.sources.read_bytes(&path) {
            Ok(template) if !is_utf16(template.bytes()) => Ok(template),
            Ok(_) => Err(Diagnostic::error("the template is UTF-16, which POV-Ray cannot read")
                .help("save it as UTF-8")),
            Err(error) => Err(Diagnostic::error(format!("cannot read the template: {error}"))),
        };
        problems.note(template.map_err(|error| error.at(source.span)))
    }
}

fn similar_file(missing: &Path) -> Option<String> {
    let names: Vec<String> = entries(folder_of(missing))
        .filter_map(|it| Some(it.file_name()?.to_str()?.to_owned()))
        .collect();
    did_you_mean(
        missing.file_name()?.to_str().filter(|_| !missing.exists())?,
        names.iter().map(String::as_str),
    )
}
