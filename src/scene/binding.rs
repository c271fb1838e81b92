//! The result of binding a scene to a timeline.

use std::sync::{Arc, OnceLock};

use super::linked::Scene;
use crate::dependencies::{FileFinder, SceneDependencies};
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::Formula;
use crate::frames::Frame;
use crate::source::Span;
use crate::timeline::{MomentsOf, Probe, Timeline};

/// The argument of a `scale`, as a formula over the script's values. It must never be zero, because
/// POV-Ray turns `scale 0` into `scale 1`.
#[derive(Debug)]
pub struct ScaleCheck {
    pub formula: Formula<Probe>,
    pub span: Span,
}

/// A scene, with what it reads and the checks that its frames need.
#[derive(Debug)]
pub struct Binding {
    pub scene: Scene,
    pub finder: Arc<FileFinder>,
    pub(super) dependencies: OnceLock<SceneDependencies>,
    /// A `scale` that uses a family has a check for each member, and those are adjacent.
    pub(super) scale_checks: Vec<ScaleCheck>,
}

impl Binding {
    /// What the scene may read and write at any moment. It is worked out on the first call, which
    /// writing a plain template's frames never makes.
    pub fn dependencies(&self) -> &SceneDependencies {
        self.dependencies.get_or_init(|| {
            let edits = &self.scene.edits;
            edits.dependencies(&self.finder, |source| edits.masked_source(source).outline())
        })
    }

    /// Samples `frames` for what can go wrong on them, in the script and in the template.
    pub fn audit(
        &self,
        timeline: &Timeline,
        frames: &[Frame],
        moments_of: &MomentsOf<'_>,
        problems: &mut Problems,
    ) {
        let formulas: Vec<_> = self.scale_checks.iter().map(|check| &check.formula).collect();
        let zero_frames = timeline.audit(frames, moments_of, &formulas, problems);

        let mut last_reported = None;
        for (check, frames) in self.scale_checks.iter().zip(zero_frames) {
            if frames.last().is_none() || last_reported == Some(check.span) {
                continue;
            }
            last_reported = Some(check.span);

            let warning = Diagnostic::warning(format!("this `scale` is zero at {frames}"));
            let hint = "POV-Ray reads `scale 0` as `scale 1`, so the object flashes at full \
                        size; use a small number such as 0.001";
            problems.push(warning.at(check.span).help(hint));
        }
    }
}
