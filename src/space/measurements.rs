//! What is known of a scene's space, and what a script has asked about it.
//!
//! A script is first compiled with nothing known. Each question that it asks is noted, and gets a
//! stand-in for an answer. The loader then measures the scene, and compiles the script again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DVec3;

use super::Scenery;
use super::bounds::Bounds;
use super::camera::Camera;
use super::collision_shape::{MeasuredShape, ShapeRequest};
use super::ground::Ground;
use super::hull::Hull;
use super::target::{Measurable, ObjectName};
use crate::source::{Span, Spanned};

/// The box of anything that has not been measured. No sum or difference of its parts is 0, so that
/// it makes no false division by zero.
const STAND_IN_BOUNDS: Bounds =
    Bounds { min: DVec3::new(-0.93, -0.81, -0.72), max: DVec3::new(1.14, 1.37, 1.25) };

/// Something that a script can ask about its scene.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    Camera,
    /// The hull of the subject, and the scenery around it.
    Subject,
    Bounds(ObjectName),
    Hull(ObjectName),
    Ground(ObjectName),
    Shape(ObjectName, ShapeRequest),
}

/// What a scene shows, and what it has around that.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub hull: Hull,
    /// The indices of the stretches of the scene's code that place it.
    pub places: BTreeSet<usize>,
    /// The floors, walls and domes that were left out.
    pub scenery: Vec<Scenery>,
}

/// All that has been measured.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    pub camera: Option<Camera>,
    pub subject: Option<Subject>,
    pub hulls: BTreeMap<ObjectName, Hull>,
    pub grounds: BTreeMap<ObjectName, Arc<Ground>>,
    pub shapes: BTreeMap<(ObjectName, ShapeRequest), MeasuredShape>,
}

/// The answers that a script is compiled with, and the questions that it asks.
#[derive(Debug, Default)]
pub struct Measurements {
    pub answers: Answers,
    /// Each question, with the first place in the script that asks it.
    questions: Mutex<BTreeMap<Question, Span>>,
}

impl Measurements {
    pub fn new(answers: Answers) -> Self {
        Self { answers, questions: Mutex::default() }
    }

    /// Every question so far, whether or not it had an answer.
    pub fn questions(&self) -> BTreeMap<Question, Span> {
        self.locked_questions().clone()
    }

    /// The scene's own camera, before any CAMERA line.
    pub fn camera(&self, asked_at: Span) -> Option<&Camera> {
        self.ask(Question::Camera, asked_at);
        self.answers.camera.as_ref()
    }

    pub fn subject(&self, asked_at: Span) -> Option<&Subject> {
        self.ask(Question::Subject, asked_at);
        self.answers.subject.as_ref()
    }

    pub fn hull(&self, target: &Measurable, asked_at: Span) -> Option<&Hull> {
        match target {
            Measurable::Subject => Some(&self.subject(asked_at)?.hull),
            Measurable::Object(name) => {
                self.ask(Question::Hull(name.clone()), asked_at);
                self.answers.hulls.get(name)
            }
        }
    }

    /// The tight box, or a stand-in if it has not been measured.
    pub fn bounds(&self, target: &Measurable, asked_at: Span) -> Bounds {
        let hull = match target {
            Measurable::Subject => self.hull(target, asked_at),
            Measurable::Object(name) => {
                self.ask(Question::Bounds(name.clone()), asked_at);
                self.answers.hulls.get(name)
            }
        };
        hull.map_or(STAND_IN_BOUNDS, |hull| hull.bounds)
    }

    /// The top surface, or a level stand-in if it has not been measured.
    pub fn ground(&self, object: &ObjectName, asked_at: Span) -> Arc<Ground> {
        self.ask(Question::Ground(object.clone()), asked_at);
        self.answers.grounds.get(object).cloned().unwrap_or_default()
    }

    pub fn shape(
        &self,
        object: &Spanned<ObjectName>,
        request: ShapeRequest,
    ) -> Option<&MeasuredShape> {
        self.ask(Question::Shape(object.value.clone(), request), object.span);
        self.answers.shapes.get(&(object.value.clone(), request))
    }

    fn ask(&self, question: Question, span: Span) {
        self.locked_questions().entry(question).or_insert(span);
    }

    fn locked_questions(&self) -> MutexGuard<'_, BTreeMap<Question, Span>> {
        self.questions.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
