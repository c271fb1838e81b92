//! Binds the copies of a script's scene that one round of measuring needs.

use rayon::prelude::*;

use crate::diagnostic::{Diagnostic, Problems};
use crate::project::LoadOptions;
use crate::project::compilation::Compilation;
use crate::project::files::ProjectFiles;
use crate::project::scene_setup::SceneSetup;
use crate::project::source_line::follow_source;
use crate::project::stage::stage_setup;
use crate::scene::{Binding, CopyPurpose, SceneFiles, bind_for_measuring};

/// The copies for one purpose.
pub struct Copies {
    pub first: Binding,
    /// Those of any numbered steps after the first.
    pub later_steps: Vec<Binding>,
}

/// The script's scene, which a load for its values alone has not yet looked for. This is `None`
/// after an error that is in `problems`.
pub fn scene_of(
    compilation: &mut Compilation,
    options: &LoadOptions,
    files: &ProjectFiles,
    problems: &mut Problems,
) -> Result<Option<SceneSetup>, Diagnostic> {
    let Compilation { script, source, timeline, setup, shots, .. } = compilation;
    if shots.is_some() {
        return Err(Diagnostic::error("a film has no scene of its own to measure")
            .help("measure in the script of a shot"));
    }
    if setup.is_some() {
        return Ok(setup.take());
    }
    if script.source.is_some() {
        return Ok(follow_source(script, &options.povray, files, problems));
    }
    Ok(stage_setup(script, &source.path, timeline, options, problems))
}

/// All that a copy is bound from, besides its purpose.
pub struct CopyBinder<'a> {
    pub compilation: &'a Compilation,
    pub options: &'a LoadOptions,
    pub files: &'a ProjectFiles,
}

impl CopyBinder<'_> {
    pub fn bind(
        &self,
        scene: &SceneFiles,
        purpose: CopyPurpose<'_>,
        wants_later_steps: bool,
        problems: &mut Problems,
    ) -> Result<Copies, Diagnostic> {
        let first = self.bind_one(scene, purpose, problems);
        let mut later_steps = Vec::new();
        if let Some(steps) = &self.compilation.steps
            && wants_later_steps
            && !self.options.binds_one_step
            && !problems.has_errors()
        {
            let bound = steps.steps[1..].par_iter().map(|step| {
                self.bind_step(steps.setup_of(step)?, purpose)
                    .map_err(|error| error.in_file(&step.path))
            });
            for binding in bound.collect::<Vec<_>>() {
                later_steps.push(binding?);
            }
        }
        Ok(Copies { first, later_steps })
    }

    fn bind_step(
        &self,
        setup: SceneSetup,
        purpose: CopyPurpose<'_>,
    ) -> Result<Binding, Diagnostic> {
        let (scene, finder) = setup.open(self.files)?;
        let file = scene.id;
        let mut problems = Problems::default();
        let binding = self.bind_one(&SceneFiles::new(scene, finder), purpose, &mut problems);
        // The text then goes with the copy, and is not kept beside the one that is rendered.
        self.files.sources().release(file);
        problems.into_first_error().map_or(Ok(binding), Err)
    }

    fn bind_one(
        &self,
        scene: &SceneFiles,
        purpose: CopyPurpose<'_>,
        problems: &mut Problems,
    ) -> Binding {
        let Compilation { script, timeline, .. } = self.compilation;
        bind_for_measuring(scene, script, timeline, self.options.binding, purpose, problems)
    }
}
