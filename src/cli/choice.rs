//! `--frames`.

use std::str::FromStr;

use anyhow::{Result, anyhow, ensure};

use crate::diagnostic::Diagnostic;
use crate::frames::{Frame, FrameSet, Shard};
use crate::project::CompiledScript;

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
        let timing = script.timeline.timing;
        let mut frames = Vec::new();
        for item in text.split(',') {
            if let Ok(numbers) = item.parse::<FrameSet>() {
                frames.extend(numbers.iter());
                continue;
            }
            let (first, last) = item.split_once("..").unwrap_or((item, item));
            let time =
                |text| {
                    script.written.constants.time(text).map_err(|error| {
                        anyhow!("cannot take `--frames {item}`: {}", error.to_line())
                    })
                };
            let (first, last) = (time(first)?, time(last)?);
            // With `FRAMES:4s`, the time `4s` is one past the end.
            let is_within =
                1.0 <= first && first <= last && last <= f64::from(timing.script_frames) + 1.0;
            ensure!(
                is_within,
                "`--frames {item}` is from {first} to {last}, but the script runs from 1 to {}",
                timing.script_frames
            );
            let [first, last] =
                [first, last].map(|time| (timing.frame_at(time).round() as u32).min(timing.frames));
            frames.extend((first..=last).map(Frame));
        }
        Ok(frames.into_iter().collect())
    }
}

/// The chosen frames, in order.
pub fn select(
    script: &CompiledScript,
    only: Option<&FrameChoice>,
    shard: Option<Shard>,
) -> Result<Vec<Frame>> {
    let (timing, only) =
        (script.timeline.timing, only.map(|only| only.frames(script)).transpose()?);
    if let Some(last) = only.as_ref().and_then(FrameSet::last) {
        ensure!(
            last.0 <= timing.frames,
            Diagnostic::error(format!("there is no frame {last}"))
                .help(format!("Frames count from 1 to {}, whatever FILENUMBER is.", timing.frames))
        );
    }
    let mut frames: Vec<Frame> =
        only.map_or_else(|| timing.all_frames().collect(), |only| only.iter().collect());
    frames.retain(|&frame| shard.is_none_or(|shard| shard.contains(frame)));
    Ok(frames)
}
