//! The numbers that POV-Ray's own animation loop would give to the frames.

use crate::frames::{Frame, FrameSet};
use crate::pov::Options;

/// A greater frame number in an INI file is read as this one, so that sums cannot overflow.
const LARGEST_NUMBER: f64 = 1e9;

/// What POV-Ray's own loop would say of the frames.
#[derive(Clone, Debug)]
pub struct Numbering {
    /// The `frame_number` of frame 1.
    first: u32,
    /// Whether there is one picture, which is made with no loop at all.
    pub has_no_loop: bool,
    /// The frames that an INI file asks for, if it does not ask for all of them.
    pub subset: Option<FrameSet>,
}

impl Numbering {
    /// `frames` is the animation's final length.
    pub(super) fn new(options: &Options, frames: u32) -> Self {
        let first = first_number(options);
        // A script that gives another length overrules the rest of what the INI file says.
        if frames_of_ini(options) != Some(frames) {
            return Self { first, has_no_loop: false, subset: None };
        }
        Self { first, has_no_loop: final_number(options) == 0, subset: subset(options, frames) }
    }

    /// The numbering for one of a script's steps. One whose INI file gives its own `Clock` keeps that.
    pub(super) fn for_step(&self, options: &Options) -> Self {
        Self { has_no_loop: options.value("clock").is_some(), ..self.clone() }
    }

    pub fn number_of(&self, frame: Frame) -> u32 {
        if self.has_no_loop { 0 } else { self.first + frame.0 - 1 }
    }

    /// The [`Self::range`], unless there is no loop.
    pub fn loop_range(&self, frames: u32) -> Option<[u32; 2]> {
        if self.has_no_loop { None } else { Some(self.range(frames)) }
    }

    /// The first and the last number to tell POV-Ray of. They always differ, because a loop of one
    /// frame would make `clock` NaN.
    pub fn range(&self, frames: u32) -> [u32; 2] {
        [self.first, self.first + frames.max(2) - 1]
    }
}

pub fn first_number(options: &Options) -> u32 {
    whole_number(options, "initial_frame").unwrap_or(1)
}

fn final_number(options: &Options) -> u32 {
    whole_number(options, "final_frame").unwrap_or(0)
}

/// How many frames the INI file that is a script's SOURCE has, if there is such a file.
pub fn frames_of_ini(options: &Options) -> Option<u32> {
    options.source.as_ref()?;
    Some(final_number(options).saturating_sub(first_number(options)) + 1)
}

fn whole_number(options: &Options, key: &str) -> Option<u32> {
    options.number(key).map(|number| number.clamp(0.0, LARGEST_NUMBER) as u32)
}

/// The frames that the `Subset_*` and `Frame_Step` options choose, unless that is all of them.
fn subset(options: &Options, frames: u32) -> Option<FrameSet> {
    let first = first_number(options);
    let last = first + frames - 1;
    let start = subset_bound(options, "subset_start_frame", frames).unwrap_or(0).max(first);
    let end =
        subset_bound(options, "subset_end_frame", frames).unwrap_or(u32::MAX).max(start).min(last);
    let step = whole_number(options, "frame_step").unwrap_or(1).max(1) as usize;

    if start == first && end == last && step == 1 {
        return None;
    }
    Some((start..=end).step_by(step).map(|number| Frame(number - first + 1)).collect())
}

/// A bound below 1 is a share of all the frames. A cyclic animation counts one more of them.
fn subset_bound(options: &Options, key: &str, frames: u32) -> Option<u32> {
    let bound = options.number(key)?;
    if bound < 1.0 {
        let total = f64::from(frames) + f64::from(options.is_on("cyclic_animation"));
        return Some((total * bound) as u32);
    }
    Some(bound as u32)
}
