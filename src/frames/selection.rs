//! Some of an animation's frames, as the command line and messages write them.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Frame, MOST_FRAMES};

/// A set of frames, written `1-20,40`. It is kept as sorted runs that do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FrameSet(Vec<RangeInclusive<u32>>);

impl FrameSet {
    /// Adds a frame that is not before any already here.
    pub fn push(&mut self, frame: Frame) {
        self.push_run(frame.0..=frame.0);
    }

    /// Adds frames that all come after those already here.
    pub fn append(&mut self, later: Self) {
        for run in later.0 {
            self.push_run(run);
        }
    }

    pub fn last(&self) -> Option<Frame> {
        self.0.last().map(|run| Frame(*run.end()))
    }

    pub fn iter(&self) -> impl Iterator<Item = Frame> {
        self.0.iter().cloned().flatten().map(Frame)
    }

    /// Adds a run that starts no earlier than the last one, and joins the two if they touch.
    fn push_run(&mut self, run: RangeInclusive<u32>) {
        match self.0.last_mut() {
            Some(last) if *run.start() <= last.end() + 1 => {
                let end = *last.end().max(run.end());
                *last = *last.start()..=end;
            }
            _ => self.0.push(run),
        }
    }
}

impl FromIterator<Frame> for FrameSet {
    fn from_iter<I: IntoIterator<Item = Frame>>(frames: I) -> Self {
        let mut frames: Vec<Frame> = frames.into_iter().collect();
        frames.sort_unstable();

        let mut set = Self::default();
        for frame in frames {
            set.push(frame);
        }
        set
    }
}

impl FromStr for FrameSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut runs = Vec::new();
        for item in text.split(',') {
            let run =
                parse_run(item).ok_or("write frames from 1 and rising ranges, as in 1-20,40")?;
            runs.push(run);
        }
        runs.sort_by_key(|run| *run.start());

        let mut set = Self::default();
        for run in runs {
            set.push_run(run);
        }
        Ok(set)
    }
}

/// Reads `3` or `1-20`.
fn parse_run(text: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let first: u32 = first.trim().parse().ok()?;
    let last: u32 = last.trim().parse().ok()?;
    if 1 <= first && first <= last && last <= MOST_FRAMES { Some(first..=last) } else { None }
}

/// Writes `frame 3` or `frames 1-20, 40`, cut short if there are many runs.
impl fmt::Display for FrameSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_RUNS: usize = 16;

        let has_several = self.iter().nth(1).is_some();
        let noun = if has_several { "frames" } else { "frame" };
        let runs: Vec<String> = self.0.iter().take(MOST_RUNS).map(format_run).collect();
        let more = if self.0.len() > MOST_RUNS { ", ..." } else { "" };
        write!(formatter, "{noun} {}{more}", runs.join(", "))
    }
}

fn format_run(run: &RangeInclusive<u32>) -> String {
    if run.start() == run.end() {
        run.start().to_string()
    } else {
        format!("{}-{}", run.start(), run.end())
    }
}

/// Every `count`th frame, starting from frame `number`. It is written `number/count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    pub fn contains(self, frame: Frame) -> bool {
        (frame.0 - 1) % self.count == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_shard(text).ok_or_else(|| "write K/N with K from 1 to N, as in 2/8".into())
    }
}

fn parse_shard(text: &str) -> Option<Shard> {
    let (number, count) = text.split_once('/')?;
    let number = number.parse().ok()?;
    let count = count.parse().ok()?;
    if (1..=count).contains(&number) { Some(Shard { number, count }) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_sorted_and_joined() {
        let set: FrameSet = "40, 5-20,1-4,7-9".parse().unwrap();
        assert_eq!(set.to_string(), "frames 1-20, 40");
        assert_eq!(FrameSet::from_iter([Frame(3), Frame(3)]).to_string(), "frame 3");
    }

    #[test]
    fn frames_must_exist_and_ranges_must_rise() {
        for text in ["", "0", "5-3", "1,", "1-", "10000001"] {
            assert!(text.parse::<FrameSet>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_shard_takes_every_nth_frame() {
        let shard: Shard = "2/3".parse().unwrap();
        let taken: Vec<u32> = (1..=8).filter(|&frame| shard.contains(Frame(frame))).collect();
        assert_eq!(taken, [2, 5, 8]);

        for text in ["0/3", "4/3", "1/0", "3"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
