//! Sorts a script's questions about its scene.

use std::collections::BTreeMap;

use crate::measure::{ObjectRequest, WantedShape};
use crate::source::{Span, Spanned};
use crate::space::{ObjectName, Question};

/// A script's questions, sorted by the copy of the scene that answers them.
#[derive(Default)]
pub struct SortedQuestions {
    pub objects: Vec<Spanned<ObjectName>>,
    /// What is wanted of each of the objects.
    pub requests: Vec<ObjectRequest>,
    pub shapes: Vec<WantedShape>,
    /// Where the script asks about the subject, if it does.
    pub subject: Option<Span>,
    /// Where the script asks about the camera, if it does.
    pub camera: Option<Span>,
}

impl SortedQuestions {
    pub fn of(questions: &BTreeMap<Question, Span>) -> Self {
        let mut wanted = Self::default();
        for (question, &span) in questions {
            match question {
                Question::Camera => wanted.camera = Some(span),
                Question::Subject => wanted.subject = Some(span),
                Question::Bounds(name) => wanted.request(name, span).wants_bounds = true,
                Question::Hull(name) => wanted.request(name, span).wants_hull = true,
                Question::Ground(name) => wanted.request(name, span).wants_ground = true,
                Question::Shape(name, request) => {
                    let object = wanted.index_of(name, span);
                    wanted.shapes.push(WantedShape { object, request: *request });
                }
            }
        }
        wanted
    }

    fn request(&mut self, name: &ObjectName, span: Span) -> &mut ObjectRequest {
        let index = self.index_of(name, span);
        &mut self.requests[index]
    }

    /// The index of an object, which is added if it is new.
    fn index_of(&mut self, name: &ObjectName, span: Span) -> usize {
        if let Some(index) = self.objects.iter().position(|object| object.value == *name) {
            return index;
        }
        self.objects.push(span.holding(name.clone()));
        self.requests.push(ObjectRequest::default());
        self.objects.len() - 1
    }

    pub fn wants_any_box(&self) -> bool {
        self.requests.iter().any(|request| request.wants_bounds || request.wants_hull)
    }

    pub fn wants_ground(&self) -> bool {
        self.requests.iter().any(|request| request.wants_ground)
    }
}
