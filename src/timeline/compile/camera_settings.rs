//! Joins the options of CAMERA that hold for the whole script, and checks them against the others.

use std::collections::HashMap;

use glam::DVec3;

use crate::diagnostic::{Diagnostic, Problems};
use crate::script::{CameraSetting, Lights, OverrideTarget, Script};
use crate::source::{Span, Spanned};
use crate::space::{Measurable, Measurements};

const DEFAULT_MARGIN: f64 = 0.1;

/// The options that place the camera or choose its centre, as `fit` does itself.
const PLACING_OPTIONS: [&str; 4] = ["location", "look_at", "around", "model"];

/// The settings of all of a script's CAMERA lines.
#[derive(Debug)]
pub struct CameraSettings {
    pub fit: Option<Spanned<Measurable>>,
    pub margin: f64,
    pub stays_inside: bool,
    pub up: Option<DVec3>,
    pub lights: Lights,
    /// Where each option is given, whether it is a setting or not.
    pub spans: HashMap<&'static str, Span>,
}

impl CameraSettings {
    pub fn join(script: &Script, problems: &mut Problems) -> Self {
        let mut joined = Self {
            fit: None,
            margin: DEFAULT_MARGIN,
            stays_inside: false,
            up: None,
            lights: Lights::Fixed,
            spans: HashMap::new(),
        };
        for line in script.overrides().filter(|line| line.target.value == OverrideTarget::Camera) {
            for value in &line.values {
                joined.spans.insert(value.option.value, value.option.span);
            }
            if let Some(model) = &line.bone {
                joined.spans.insert("model", model.span);
            }
            for (option, setting) in &line.settings {
                if let Some(first) = joined.spans.insert(option.value, option.span) {
                    problems.push(option_given_twice(*option, first));
                }
                joined.set(setting, option.span);
            }
        }
        joined.check_conflicts(problems);
        joined
    }

    fn set(&mut self, setting: &CameraSetting, span: Span) {
        match *setting {
            CameraSetting::Fit(None) => self.fit = Some(span.holding(Measurable::Subject)),
            CameraSetting::Fit(Some(ref name)) => {
                self.fit = Some(name.span.holding(name.value.clone().into()));
            }
            CameraSetting::Margin(margin) => self.margin = margin,
            CameraSetting::StaysInside(stays) => self.stays_inside = stays,
            CameraSetting::Up(axis) => self.up = Some(axis),
            CameraSetting::Lights(lights) => self.lights = lights,
        }
    }

    fn check_conflicts(&self, problems: &mut Problems) {
        for option in PLACING_OPTIONS {
            if let (Some(fit), Some(&span)) = (&self.fit, self.spans.get(option)) {
                let error = Diagnostic::error(format!("`{option}` cannot go with `fit`"))
                    .at(span)
                    .label(fit.span, "this places and aims the camera")
                    .help("remove one of them; `orbit`, `tilt` and `dolly` move a fitted camera");
                problems.push(error);
            }
        }
        for option in ["margin", "inside"] {
            if let (None, Some(&span)) = (&self.fit, self.spans.get(option)) {
                let error = Diagnostic::error(format!("`{option}` needs `fit`")).at(span);
                problems.push(error.help("add `fit` to a CAMERA line"));
            }
        }
        if self.lights != Lights::Fixed
            && let Some(&model) = self.spans.get("model")
        {
            let error = Diagnostic::error("`lights` cannot go with a model's camera")
                .at(self.spans["lights"])
                .label(model, "the camera is this model's")
                .help("`MOVE:Lamp:bone=Name` carries a lamp with a bone");
            problems.push(error);
        }
    }

    /// Asks about all that the settings need, so that it is measured before the scene is bound.
    pub fn ask_for_measurements(&self, measurements: &Measurements) {
        if let Some(fit) = &self.fit {
            measurements.camera(fit.span);
            measurements.hull(&fit.value, fit.span);
            if self.stays_inside {
                measurements.subject(fit.span);
            }
        } else if self.lights != Lights::Fixed {
            measurements.camera(self.spans["lights"]);
        }
    }
}

/// The error for an option that two lines about one thing both give.
pub fn option_given_twice(option: Spanned<&str>, first: Span) -> Diagnostic {
    Diagnostic::error(format!("`{}` is given twice", option.value))
        .at(option.span)
        .label(first, "first here")
        .help("remove one of them")
}
