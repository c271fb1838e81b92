//! Tells povray which moment it is to show, in the terms of its own animation loop.

use super::Project;
use crate::frames::Moment;

impl Project {
    /// Where a moment falls in POV-Ray's loop, counting frames from 1. It is `None` if the moment
    /// is on a whole frame, or if the scene has no `clock` that could show otherwise.
    pub fn position_between_frames(&self, moment: Moment, reads_clock: bool) -> Option<f64> {
        if !reads_clock || self.numbering.has_no_loop {
            return None;
        }
        let timing = &self.timeline().timing;
        let is_cyclic = self.finder().options.is_on("cyclic_animation");
        let last = f64::from(timing.frames) + f64::from(is_cyclic);
        let position = timing.frame_at(moment.time).min(last);
        let is_between = (position - f64::from(moment.frame.0)).abs() > 1e-7;
        if is_between { Some(position) } else { None }
    }

    /// The digits that povray puts in the name of the image with this `number`, in a loop over `count`
    /// frames that starts on the frame of `moment`.
    pub fn loop_digits(&self, moment: Moment, count: usize, number: u32) -> String {
        if self.numbering.has_no_loop {
            return String::new();
        }
        let [_, last] = self.numbering.range(self.timeline().timing.frames);
        let end = self.numbering.number_of(moment.frame) + count as u32 - 1;
        let last = last.max(end) + u32::from(self.finder().options.is_on("cyclic_animation"));
        format!("{number:0width$}", width = last.to_string().len())
    }

    /// Makes `clock` and its kin read as they would in POV-Ray's own loop, for `count` frames that
    /// start at `moment`. The others get the numbers that follow its own.
    pub fn loop_arguments(&self, moment: Moment, count: usize, reads_clock: bool) -> Vec<String> {
        if self.numbering.has_no_loop {
            return Vec::new();
        }
        let [first, last] = self.numbering.range(self.timeline().timing.frames);
        let start = self.numbering.number_of(moment.frame);
        let Some(position) = self.position_between_frames(moment, reads_clock) else {
            let end = start + count as u32 - 1;
            return vec![
                format!("+KFI{first}"),
                format!("+KFF{}", last.max(end)),
                format!("+SF{start}"),
                format!("+EF{end}"),
            ];
        };

        // The loop has only whole frames, so it is turned off, and all that it would declare is given.
        let options = &self.finder().options;
        let last = last + u32::from(options.is_on("cyclic_animation"));
        let initial_clock = options.number("initial_clock").unwrap_or(0.0);
        let final_clock = options.number("final_clock").unwrap_or(1.0);
        let clock_delta = (final_clock - initial_clock) / f64::from(last - first);
        vec![
            format!("Declare=frame_number={start}"),
            format!("Declare=initial_frame={first}"),
            format!("Declare=final_frame={last}"),
            format!("Declare=initial_clock={initial_clock}"),
            format!("Declare=final_clock={final_clock}"),
            format!("Declare=clock_delta={clock_delta}"),
            "+KFI0".into(),
            "+KFF0".into(),
            format!("Clock={}", initial_clock + clock_delta * (position - 1.0)),
        ]
    }
}
