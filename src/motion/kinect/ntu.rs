//! Reads the `.skeleton` files of the NTU RGB+D data sets.
//!
//! A file is a count of frames, and then the frames. A frame is a count of bodies, and then for each
//! a line about the body, a count of joints, and a line for each joint.

use std::iter::Peekable;

use glam::DVec3;

use super::recording::{JointSample, KinectRecording};
use super::sensor::V2;
use crate::diagnostic::{Diagnostic, Problems, plural};
use crate::file_type::NTU_BODY_FIELDS;
use crate::motion::text::{check_frame_count, expected, expected_number, filled_lines, number};
use crate::source::Text;

const JOINT_FIELDS: usize = 12;
const MAX_BODIES: usize = 100;
/// An empty frame is two bytes long but fills a whole row, so their number needs its own limit.
const MAX_FRAMES: usize = 500_000;

/// Reads the `wanted_body`th body to appear, counting from 1.
pub fn read(
    text: Text<'_>,
    wanted_body: usize,
    problems: &mut Problems,
) -> Result<KinectRecording, Diagnostic> {
    let mut lines = filled_lines(text.whole).map(str::trim).peekable();
    let declared_count = lines.next().unwrap_or_default();
    let mut reader = FrameReader { text, lines, wanted_body, body_ids: Vec::new() };

    let mut samples = Vec::new();
    let mut frame_count = 0;
    while let Some(&first_line) = reader.lines.peek() {
        let frame_start = text.span_of(first_line);
        if frame_count == MAX_FRAMES {
            let message = format!("this recording has more than {MAX_FRAMES} frames");
            return Err(Diagnostic::error(message).at(frame_start));
        }
        match reader.read_frame() {
            Ok(row) => {
                samples.extend(row);
                frame_count += 1;
            }
            Err(_) if reader.lines.peek().is_none() && frame_count > 0 => {
                let warning = Diagnostic::warning("the last frame is cut short, so it is left out");
                problems.push(warning.at(frame_start));
            }
            Err(error) => return Err(error),
        }
    }
    problems.extend(check_frame_count(text, declared_count, frame_count));

    if (1..wanted_body).contains(&reader.body_ids.len()) {
        let held = plural(reader.body_ids.len(), "tracked figure");
        let message = format!("there is no body {wanted_body}: the recording holds {held}");
        return Err(Diagnostic::error(message));
    }
    Ok(KinectRecording { sensor: &V2, samples, timestamps: None })
}

/// Reads frames, and follows one body through them.
struct FrameReader<'a, Lines: Iterator> {
    text: Text<'a>,
    lines: Peekable<Lines>,
    wanted_body: usize,
    /// The ids in order of first appearance, up to the wanted body's. A body is followed by its id,
    /// because the order within a frame can change.
    body_ids: Vec<&'a str>,
}

impl<'a, Lines: Iterator<Item = &'a str>> FrameReader<'a, Lines> {
    /// The joints of the wanted body, which are untracked if it is not in this frame.
    fn read_frame(&mut self) -> Result<Vec<JointSample>, Diagnostic> {
        let mut row = vec![JointSample::default(); V2.joint_count()];
        let body_count = self.read_count("a count of bodies", |count| count <= MAX_BODIES)?;
        for _ in 0..body_count {
            let id = self.read_fields(NTU_BODY_FIELDS, "a body's 10 fields")?[0];
            if self.body_ids.len() < self.wanted_body.min(MAX_BODIES)
                && !self.body_ids.contains(&id)
            {
                self.body_ids.push(id);
            }

            self.read_count("the joint count, 25", |count| count == V2.joint_count())?;
            let joints =
                (0..V2.joint_count()).map(|_| self.read_joint()).collect::<Result<_, _>>()?;
            if self.body_ids.get(self.wanted_body - 1) == Some(&id) {
                row = joints;
            }
        }
        Ok(row)
    }

    fn read_joint(&mut self) -> Result<JointSample, Diagnostic> {
        let fields = self.read_fields(JOINT_FIELDS, "a joint's 12 fields")?;
        let x = self.number_in(fields[0])?;
        let y = self.number_in(fields[1])?;
        let z = self.number_in(fields[2])?;
        let state = self.number_in(fields[JOINT_FIELDS - 1])?;
        Ok(JointSample { position: DVec3::new(x, y, z), state: Some(state) })
    }

    fn number_in(&self, field: &str) -> Result<f64, Diagnostic> {
        number(field).ok_or_else(|| expected_number(self.text, field))
    }

    /// Reads a line that is one whole number. `wanted` describes it, for the error.
    fn read_count(
        &mut self,
        wanted: &str,
        is_allowed: impl Fn(usize) -> bool,
    ) -> Result<usize, Diagnostic> {
        let field = self.read_fields(1, wanted)?[0];
        match field.parse() {
            Ok(count) if is_allowed(count) => Ok(count),
            _ => Err(expected(self.text, field, wanted)),
        }
    }

    /// Reads a line of exactly `count` fields. `wanted` describes it, for the error.
    fn read_fields(&mut self, count: usize, wanted: &str) -> Result<Vec<&'a str>, Diagnostic> {
        let end_of_file = &self.text.whole[self.text.len()..];
        let line = self.lines.next().unwrap_or(end_of_file);
        let fields: Vec<&str> = line.split_whitespace().collect();
        if fields.len() == count { Ok(fields) } else { Err(expected(self.text, line, wanted)) }
    }
}
