//! Makes a track of each expression in a CAMERA, MOVE or REPLACE.

use super::Compiler;
use crate::diagnostic::Diagnostic;
use crate::formula::{Expression, describe_size};
use crate::rig::BoneId;
use crate::script::{HandleLine, ObjectName, Target};
use crate::source::Spanned;
use crate::timeline::{Motion, Origin, TrackId};

/// What one such line asks for. Whatever failed to compile is left out.
#[derive(Debug)]
pub struct Handle {
    pub target: Spanned<Target>,
    pub values: Vec<(Spanned<&'static str>, TrackId)>,
    pub bone: Option<Spanned<BoneId>>,
}

impl Compiler<'_> {
    pub(super) fn add_handles(&mut self) -> Vec<Handle> {
        self.script.handles().map(|line| self.handle(line)).collect()
    }

    fn handle(&mut self, line: &HandleLine) -> Handle {
        let subject = match &line.target.value {
            Target::Camera => "CAMERA".into(),
            Target::Object(ObjectName::Declared(name)) => format!("MOVE:{name}"),
            Target::Object(ObjectName::OnLine(file, number)) => {
                format!("MOVE:{}@{number}", file.as_deref().unwrap_or_default())
            }
            Target::Text { .. } => "REPLACE".into(),
        };
        let mut values = Vec::new();
        for driven in &line.values {
            let track = self.option_track(
                format!("{subject}:{}", driven.option.value),
                &driven.expression,
                driven.sizes,
            );
            values.extend(track.map(|track| (driven.option, track)));
        }
        let bone = line.bone.as_ref().and_then(|name| {
            let found = if line.target.value == Target::Camera {
                self.find_lens(name)
            } else {
                self.find_bone(name)
            };
            Some(name.span.holding(found?))
        });
        Handle { target: line.target.clone(), values, bone }
    }

    /// The track of an option's expression, whose value must have one of `sizes`, if there are any.
    pub(super) fn option_track(
        &mut self,
        name: String,
        expression: &Expression,
        sizes: &'static [usize],
    ) -> Option<TrackId> {
        let formula = self.formula(expression)?;
        let track = self.push_track(name, expression.span, Origin::Handle);
        (self.graph.tracks[track].motion, self.graph.tracks[track].is_fallible) =
            (Motion::Formula(formula), true);
        self.wanted_sizes.push((track, sizes));
        Some(track)
    }

    /// Sizes are known only once the steps are in order.
    pub(super) fn check_handle_sizes(&mut self) {
        for &(track, wanted) in &self.wanted_sizes {
            let track = &self.graph.tracks[track];
            if let Some(size) =
                track.size.filter(|size| !wanted.is_empty() && !wanted.contains(size))
            {
                let wanted: Vec<String> = wanted.iter().copied().map(describe_size).collect();
                let message =
                    format!("expected {}, found {}", wanted.join(" or "), describe_size(size));
                self.problems.push(Diagnostic::error(message).at(track.span));
            }
        }
    }
}
