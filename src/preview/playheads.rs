//! Where each open page is looking, which decides what to render first.

use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::frames::Frame;
use crate::order::spread_rank;

const MOST_PAGES: usize = 16;
/// A page that has said nothing for this long is taken to be closed, unless it was the last.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct Playhead {
    pub page: String,
    pub frame: u32,
    pub playing: bool,
}

/// The latest last.
#[derive(Default)]
pub struct Playheads(Vec<(Playhead, Instant)>);

/// All that matters to the order of rendering.
#[derive(Clone, Debug, PartialEq)]
pub struct Attention {
    /// The frames that pages rest on, in order.
    pub resting: Vec<Frame>,
    pub is_playing: bool,
}

impl Playheads {
    pub fn set(&mut self, playhead: Playhead) {
        self.0.retain(|(other, heard)| other.page != playhead.page && heard.elapsed() < PATIENCE);
        self.0.drain(..self.0.len().saturating_sub(MOST_PAGES));
        self.0.push((playhead, Instant::now()));
    }

    pub fn attention(&self) -> Attention {
        let mut resting: Vec<Frame> = self
            .0
            .iter()
            .filter(|(head, _)| !head.playing)
            .map(|(head, _)| Frame(head.frame))
            .collect();
        resting.extend(self.0.is_empty().then_some(Frame(1)));
        resting.sort();
        Attention { resting, is_playing: self.0.iter().any(|(head, _)| head.playing) }
    }
}

impl Attention {
    /// Lowest first. No render can keep up with a page that plays, so the film is covered evenly.
    pub fn rank(&self, frame: Frame) -> usize {
        match self.resting.iter().map(|rest| rest.0.abs_diff(frame.0)).min() {
            Some(distance) if distance == 0 || !self.is_playing => distance as usize,
            _ => spread_rank(frame.index()).saturating_add(1),
        }
    }
}
