//! Makes tracks of each DATA line.

use super::Compiler;
use super::curves::Built;
use crate::curve::{Series, Shape};
use crate::script::{DataLine, Name};
use crate::table::{Clock, Measurements};

/// A track that is to be made from a table.
pub struct Measured<'a> {
    line: &'a DataLine,
    name: Name,
    pub series: Series,
}

impl<'a> Compiler<'a> {
    pub(super) fn time_tables(&mut self, tables: Vec<Option<Measurements>>) -> Vec<Measured<'a>> {
        let mut measured = Vec::new();
        for (line, found) in self.script.tables().zip(tables) {
            let (Some(Measurements { members, extent }), Some(start)) =
                (found, self.start_of(line.start))
            else {
                self.broken.0.insert(line.name.value.clone());
                continue;
            };
            let (units, first) = match line.request.clock {
                Some((Clock::Seconds, _)) => (self.timing.script_fps.recip(), 1.0),
                Some((Clock::Frames, _)) => (1.0, extent[0]),
                None => (1.0, 1.0),
            };
            for (index, parts) in members.into_iter().enumerate() {
                let name = match line.request.by {
                    Some(_) => line.name.span.holding(format!("{}[{index}]", line.name.value)),
                    None => line.name.clone(),
                };
                let series = Series {
                    parts,
                    joining: line.joining,
                    measured: extent,
                    start: start.unwrap_or(first),
                    units_per_frame: units * line.speed,
                };
                measured.push(Measured { line, name, series });
            }
        }
        measured
    }

    pub(super) fn add_measured(&mut self, measured: Vec<Measured<'_>>) {
        // A LOOP on a table's family is for all of its members.
        let mut shared = None;
        for Measured { line, name, series } in measured {
            if shared.is_none_or(|(earlier, _)| !std::ptr::eq(earlier, line)) {
                shared = Some((line, self.take_loop(&line.name.value)));
            }
            let looping = self.take_loop(&name.value).or(shared.and_then(|(_, looping)| looping));
            let Some((track, channel)) = self.declare_track(&name, false) else { continue };
            let built = Built {
                size: series.parts.len(),
                shape: Shape::Series(series),
                has_custom_ease: false,
            };
            self.set_curve(track, built, channel, looping);
        }
    }
}
