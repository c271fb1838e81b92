//! Moves the points that statements aim at: the targets of IK, AIM and LOOK, and MOVE's translation.

use glam::DVec3;

use super::editor::Editor;
use super::key::EditableKey;
use super::locks::ensure_unlocked;
use super::text::{Change, Splice, format_value, plain_numbers};
use crate::math::{Precision, Value};
use crate::script::{ObjectName, OverrideTarget};
use crate::source::Span;
use crate::timeline::Quantity;

/// Two values are the same if they differ by less than this share, as rounding for display makes them.
const SAME_POINT: f64 = 2e-5;

/// A point that an expression gives, at one time.
pub struct EditablePoint {
    /// The start of its line, such as `IK:Hand`. No two points share this.
    pub name: String,
    pub value: DVec3,
    /// The object that it translates, unless it is a target.
    pub object: Option<ObjectName>,
    /// The PATH that its expression is, or that its expression adds to something.
    pub path: Option<String>,
    /// The track with keys that its expression is.
    pub keyed_track: Option<String>,
    /// Why it cannot be moved.
    pub lock: Option<String>,
    expression: Span,
}

/// The parts of an IK, an AIM or a LOOK that bear on its target.
struct TargetLine {
    name: String,
    name_span: Span,
    expression: Span,
}

impl Editor<'_> {
    pub fn points(&self, time: f64) -> Vec<EditablePoint> {
        let mut points = self.targets(time);
        points.extend(self.translations(time));
        points.retain(|point| point.value.is_finite());
        points
    }

    fn target_lines(&self) -> Vec<TargetLine> {
        let mut lines = Vec::new();
        for line in self.script.written.solvers() {
            let keyword = if line.chain.is_some() { "IK" } else { "AIM" };
            let name = format!("{keyword}:{}", line.bone.value);
            lines.push(TargetLine {
                name,
                name_span: line.bone.span,
                expression: line.target.span,
            });
        }
        for line in self.script.written.looks() {
            let name = format!("LOOK:{}", line.figure.value);
            lines.push(TargetLine {
                name,
                name_span: line.figure.span,
                expression: line.target.span,
            });
        }
        lines
    }

    fn targets(&self, time: f64) -> Vec<EditablePoint> {
        let mut targets = self.script.timeline.solver_targets(time);
        let mut points = Vec::new();
        for TargetLine { name, name_span, expression } in self.target_lines() {
            // The lines of a FOR share one place, and have their targets in the same order.
            if let Some(index) = targets.iter().position(|target| target.span == name_span) {
                points.push(self.point(name, name_span, expression, targets.remove(index).value));
            }
        }
        points
    }

    fn translations(&self, time: f64) -> Vec<EditablePoint> {
        let timeline = &self.script.timeline;
        let mut points = Vec::new();
        for line in self.script.written.overrides() {
            let OverrideTarget::Object(object) = &line.target.value else { continue };
            let Some(option) = line.values.iter().find(|value| value.option.value == "translate")
            else {
                continue;
            };
            let name = format!("MOVE:{object}");
            let track_name = format!("{name}:translate");
            let Some(track) = timeline.graph.tracks.position(|track| track.name == track_name)
            else {
                continue;
            };

            let value = timeline.value_at(Quantity::Track(track).into(), time).to_vec3();
            let point = self.point(name, line.target.span, option.expression.span, value);
            points.push(EditablePoint { object: Some(object.clone()), ..point });
        }
        points
    }

    fn point(
        &self,
        name: String,
        name_span: Span,
        expression: Span,
        value: DVec3,
    ) -> EditablePoint {
        let written = self.text.at(expression);
        let mut lock = self.locks.on_line(name_span);
        if self.is_path(&written) {
            lock = Some(format!("it follows the path `{written}`, whose points can be dragged"));
        }
        let path = added_terms(&written).find(|term| self.is_path(term)).map(str::to_owned);
        let keyed_track = if self.is_keyed(&written) { Some(written) } else { None };
        EditablePoint { name, value, object: None, path, keyed_track, lock, expression }
    }

    fn is_path(&self, name: &str) -> bool {
        self.keys(name).first().is_some_and(EditableKey::is_path_point)
    }

    /// Shifts a point, if it is still where the user saw it. A keyed track gets a key at `time`. Any
    /// other expression shifts by the same amount at all times.
    pub fn move_point(
        &self,
        name: &str,
        time: f64,
        from: DVec3,
        shift: DVec3,
    ) -> Result<Change, String> {
        let points = self.points(time);
        let tolerance = SAME_POINT * from.length().max(1.0);
        let point = points
            .iter()
            .find(|point| point.name == name && point.value.distance(from) < tolerance);
        let point = point.ok_or("that point has been changed elsewhere")?;
        ensure_unlocked(point.lock.as_deref())?;

        let Some(track) = &point.keyed_track else {
            return Ok(self.shift(point.expression, shift)?.into());
        };
        let mut value = Value::from_vec3(point.value + shift);
        // Between two keys, a curve's value has more digits than anyone would write.
        if !self.keys(track).iter().any(|key| key.is_at(time)) {
            value = value.map(Precision::as_displayed);
        }
        self.set_key(track, time, value)
    }

    /// Adds `shift` to the vector that ends an expression, or else writes it as one more term.
    fn shift(&self, expression: Span, shift: DVec3) -> Result<Vec<Splice>, String> {
        let written = self.text.at(expression);
        let start = written.rfind('<').unwrap_or(0);
        let is_own_term = start == 0 || written[..start].trim_end().ends_with('+');

        let mut splices = Vec::new();
        if is_own_term && let Some(&[x, y, z]) = plain_numbers(&written[start..]).as_deref() {
            let vector = expression.moved(expression.start + start, expression.end);
            for (index, number) in [x, y, z].into_iter().enumerate() {
                if shift[index] != 0.0 {
                    let sum = without_rounding_error(number + shift[index]);
                    splices.push(self.text.replace_part(vector, index, sum)?);
                }
            }
        } else if shift != DVec3::ZERO {
            let term = format!(" + {}", format_value(Value::from_vec3(shift)));
            splices.push(Splice::new(expression.moved(expression.end, expression.end), term));
        }
        Ok(splices)
    }
}

/// The pieces of an expression between the `+` signs that are outside all brackets.
fn added_terms(expression: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let terms = expression.split(move |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == '+' && depth == 0
    });
    terms.map(str::trim)
}

/// A sum of two short decimals has a tail of stray digits, which would show beside a zero.
fn without_rounding_error(number: f64) -> f64 {
    (number * 1e9).round() / 1e9
}
