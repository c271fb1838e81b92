//! Where each open page is looking, which decides what to render first.

use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::frames::Frame;
use crate::order::spread_rank;

const MOST_PAGES: usize = 16;
/// A page that has said nothing for this long is taken to be closed, unless it was the last.
const PAGE_TIMEOUT: Duration = Duration::from_secs(60);

/// What one page says of where it is in the film.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Playhead {
    /// The name that the page made up for itself.
    pub page: String,
    pub frame: u32,
    pub playing: bool,
}

/// The playheads of the open pages.
#[derive(Default)]
pub struct Playheads {
    /// The page that was heard from most recently is last.
    pages: Vec<OpenPage>,
}

struct OpenPage {
    playhead: Playhead,
    heard_at: Instant,
}

/// All that the playheads mean for the order of rendering.
#[derive(Clone, Debug, PartialEq)]
pub struct RenderPriority {
    /// The frames that pages rest on, in order.
    pub resting: Vec<Frame>,
    /// Whether any page is playing.
    pub is_playing: bool,
}

impl Playheads {
    pub fn set(&mut self, playhead: Playhead) {
        self.pages.retain(|other| {
            other.playhead.page != playhead.page && other.heard_at.elapsed() < PAGE_TIMEOUT
        });
        let surplus = self.pages.len().saturating_sub(MOST_PAGES);
        self.pages.drain(..surplus);
        self.pages.push(OpenPage { playhead, heard_at: Instant::now() });
    }

    /// Before any page has opened, the first frame has priority, as a page will start there.
    pub fn priority(&self) -> RenderPriority {
        if self.pages.is_empty() {
            return RenderPriority { resting: vec![Frame(1)], is_playing: false };
        }

        let mut priority = RenderPriority { resting: Vec::new(), is_playing: false };
        for page in &self.pages {
            if page.playhead.playing {
                priority.is_playing = true;
            } else {
                priority.resting.push(Frame(page.playhead.frame));
            }
        }
        priority.resting.sort();
        priority
    }
}

impl RenderPriority {
    /// Frames of lower rank are rendered first: those nearest to a resting playhead. But no render
    /// can keep up with a page that plays, so then the film is covered evenly instead.
    pub fn rank(&self, frame: Frame) -> usize {
        let distance = self.resting.iter().map(|resting| resting.0.abs_diff(frame.0)).min();
        match distance {
            Some(distance) if distance == 0 || !self.is_playing => distance as usize,
            _ => spread_rank(frame.index()).saturating_add(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn playhead(page: &str, frame: u32, playing: bool) -> Playhead {
        Playhead { page: page.into(), frame, playing }
    }

    #[test]
    fn frames_near_any_pages_latest_playhead_come_first() {
        let mut playheads = Playheads::default();
        playheads.set(playhead("a", 5, false));
        playheads.set(playhead("b", 50, false));
        playheads.set(playhead("a", 20, false));

        let priority = playheads.priority();
        assert_eq!([5, 20, 48].map(|frame| priority.rank(Frame(frame))), [15, 0, 2]);
    }

    #[test]
    fn a_resting_frame_comes_first_even_while_another_page_plays() {
        let mut playheads = Playheads::default();
        playheads.set(playhead("a", 20, false));
        playheads.set(playhead("b", 1, true));

        let priority = playheads.priority();
        assert!(priority.rank(Frame(20)) < priority.rank(Frame(1)));
        assert!(priority.rank(Frame(1)) < priority.rank(Frame(21)));
    }
}
