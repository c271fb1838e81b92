//! Counting frames: which exist, when each falls, and which a run is asked for.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::math::snap_to_whole;

pub const MOST_FRAMES: u32 = 10_000_000;

/// An output frame, counted from 1 whatever its file is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Frame(pub u32);

impl Frame {
    /// How many frames come before this one.
    pub fn index(self) -> usize {
        self.0 as usize - 1
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The instant that one run of POV-Ray's parser shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// The frame that it belongs to, which gives `frame_number`.
    pub frame: Frame,
    /// In the script's frames.
    pub time: f64,
}

/// Evenly spaced times, at which a film samples a shot in place of the shot's own frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Retiming {
    pub first: f64,
    pub step: f64,
    pub frames: u32,
}

/// A time that is the same whichever steps led to it.
pub fn rounded_time(time: f64) -> f64 {
    time.trunc() + (time.fract() * 1e9).round() / 1e9
}

impl Retiming {
    pub fn time_of(&self, frame: Frame) -> f64 {
        rounded_time(self.first + frame.index() as f64 * self.step)
    }
}

/// The script's own length and rate, and those of the output, which `--fps` can change.
///
/// A *time* is a frame number at the script's rate, and may be fractional.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub script_frames: u32,
    pub script_fps: f64,
    pub frames: u32,
    pub fps: f64,
}

impl Timing {
    pub fn new(frames: u32, fps: f64) -> Self {
        Self { script_frames: frames, script_fps: fps, frames, fps }
    }

    /// The same length in seconds at another rate, unless that is too many frames.
    pub fn resampled(self, fps: f64) -> Option<Self> {
        let frames = (f64::from(self.script_frames) * fps / self.script_fps).round().max(1.0);
        (frames <= f64::from(MOST_FRAMES)).then_some(Self { frames: frames as u32, fps, ..self })
    }

    pub fn time_of(&self, frame: Frame) -> f64 {
        snap_to_whole(1.0 + frame.index() as f64 * self.script_fps / self.fps)
    }

    pub fn moment(&self, frame: Frame) -> Moment {
        Moment { frame, time: self.time_of(frame) }
    }

    /// The time of an output frame that may be fractional.
    pub fn time_at(&self, frame: f64) -> f64 {
        1.0 + (frame - 1.0) / (self.fps / self.script_fps)
    }

    /// The output frame, perhaps fractional, at a time.
    pub fn frame_at(&self, time: f64) -> f64 {
        1.0 + (time - 1.0) * (self.fps / self.script_fps)
    }

    pub fn seconds_at(&self, time: f64) -> f64 {
        (time - 1.0) / self.script_fps
    }

    /// 0 at the first output frame and 1 at the last.
    pub fn clock_at(&self, time: f64) -> f64 {
        if self.frames == 1 { 0.0 } else { (time - 1.0) / (self.time_of(Frame(self.frames)) - 1.0) }
    }

    pub fn all_frames(&self) -> impl Iterator<Item = Frame> + use<> {
        (1..=self.frames).map(Frame)
    }
}

/// Frames as sorted runs that do not touch, written `1-20,40`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FrameSet(Vec<RangeInclusive<u32>>);

impl FrameSet {
    fn add_run(&mut self, run: RangeInclusive<u32>) {
        match self.0.last_mut() {
            Some(last) if *run.start() <= last.end() + 1 => {
                *last = *last.start()..=*last.end().max(run.end());
            }
            _ => self.0.push(run),
        }
    }

    /// Adds a frame that is not before any already here.
    pub fn push(&mut self, frame: Frame) {
        self.add_run(frame.0..=frame.0);
    }

    /// Adds frames that all come after those already here.
    pub fn append(&mut self, later: Self) {
        later.0.into_iter().for_each(|run| self.add_run(run));
    }

    pub fn last(&self) -> Option<Frame> {
        self.0.last().map(|run| Frame(*run.end()))
    }

    pub fn iter(&self) -> impl Iterator<Item = Frame> {
        self.0.iter().cloned().flatten().map(Frame)
    }
}

impl FromIterator<Frame> for FrameSet {
    fn from_iter<I: IntoIterator<Item = Frame>>(frames: I) -> Self {
        let mut frames: Vec<Frame> = frames.into_iter().collect();
        frames.sort_unstable();
        let mut set = Self::default();
        frames.into_iter().for_each(|frame| set.push(frame));
        set
    }
}

impl FromStr for FrameSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let frame = |text: &str| text.trim().parse().ok().filter(|n| (1..=MOST_FRAMES).contains(n));
        let mut runs = Vec::new();
        for item in text.split(',') {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            match (frame(first), frame(last)) {
                (Some(first), Some(last)) if first <= last => runs.push(first..=last),
                _ => return Err("write frames from 1 and rising ranges, as in 1-20,40".into()),
            }
        }
        runs.sort_by_key(|run| *run.start());
        let mut set = Self::default();
        runs.into_iter().for_each(|run| set.add_run(run));
        Ok(set)
    }
}

/// `frame 3` or `frames 1-20, 40`, cut short if there are many runs.
impl fmt::Display for FrameSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_RUNS: usize = 16;
        let spell = |run: &RangeInclusive<u32>| match (run.start(), run.end()) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        };
        let runs: Vec<String> = self.0.iter().take(MOST_RUNS).map(spell).collect();
        let noun = if self.iter().nth(1).is_some() { "frames" } else { "frame" };
        let more = if self.0.len() > MOST_RUNS { ", ..." } else { "" };
        write!(formatter, "{noun} {}{more}", runs.join(", "))
    }
}

/// Every `count`th frame, starting from frame `number`.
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
        text.split_once('/')
            .and_then(|(k, n)| Some(Self { number: k.parse().ok()?, count: n.parse().ok()? }))
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or_else(|| "write K/N with K from 1 to N, as in 2/8".into())
    }
}
