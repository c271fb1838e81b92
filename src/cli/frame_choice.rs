//! The frames that `--frames` and `--shard` choose.

use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Result, anyhow, ensure};

use crate::diagnostic::Diagnostic;
use crate::frames::{Frame, FrameSet, Shard};
use crate::project::CompiledScript;
use crate::script::parse_time;

/// The value of `--frames`.
#[derive(Clone, Debug)]
pub enum FrameChoice {
    Numbers(FrameSet),
    /// Times, and ranges such as `grab..drop`, which only the script can turn into frames.
    Times(String),
}

impl FromStr for FrameChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let has_times = text.contains("..") || text.contains(|c: char| c.is_alphabetic());
        if has_times { Ok(Self::Times(text.to_owned())) } else { text.parse().map(Self::Numbers) }
    }
}

impl FrameChoice {
    fn frames(&self, script: &CompiledScript) -> Result<FrameSet> {
        let text = match self {
            Self::Numbers(frames) => return Ok(frames.clone()),
            Self::Times(text) => text,
        };
        let mut frames = Vec::new();
        for item in text.split(',') {
            match item.parse::<FrameSet>() {
                Ok(numbers) => frames.extend(numbers.iter()),
                Err(_) => frames.extend(frames_of_times(item, script)?.map(Frame)),
            }
        }
        Ok(frames.into_iter().collect())
    }
}

/// The output frames for one `item` of the list, which is a time or a range of times.
fn frames_of_times(item: &str, script: &CompiledScript) -> Result<RangeInclusive<u32>> {
    let (first, last) = item.split_once("..").unwrap_or((item, item));
    let first = time_in_item(first, item, script)?;
    let last = time_in_item(last, item, script)?;

    let timing = script.timeline.timing;
    // With `FRAMES:4s`, the time `4s` is one past the end.
    let past_the_end = f64::from(timing.script_frames) + 1.0;
    ensure!(
        1.0 <= first && first <= last && last <= past_the_end,
        "`--frames {item}` is from {first} to {last}, but the script runs from 1 to {}",
        timing.script_frames
    );

    let [first, last] =
        [first, last].map(|time| (timing.frame_at(time).round() as u32).min(timing.frames));
    Ok(first..=last)
}

fn time_in_item(time: &str, item: &str, script: &CompiledScript) -> Result<f64> {
    let parsed = parse_time(time, &script.written.constants, &[]);
    parsed.map_err(|error| anyhow!("cannot take `--frames {item}`: {}", error.to_line()))
}

/// The frames that are both chosen and in the shard, in order. With no choice, all are chosen.
pub fn select_frames(
    script: &CompiledScript,
    choice: Option<&FrameChoice>,
    shard: Option<Shard>,
) -> Result<Vec<Frame>> {
    let timing = script.timeline.timing;
    let mut frames: Vec<Frame> = match choice {
        Some(choice) => {
            let chosen = choice.frames(script)?;
            ensure_frames_exist(&chosen, timing.frames)?;
            chosen.iter().collect()
        }
        None => timing.all_frames().collect(),
    };
    if let Some(shard) = shard {
        frames.retain(|&frame| shard.contains(frame));
    }
    Ok(frames)
}

fn ensure_frames_exist(chosen: &FrameSet, frame_count: u32) -> Result<()> {
    if let Some(last) = chosen.last() {
        ensure!(
            last.0 <= frame_count,
            Diagnostic::error(format!("there is no frame {last}"))
                .help(format!("Frames count from 1 to {frame_count}, whatever FILENUMBER is."))
        );
    }
    Ok(())
}
