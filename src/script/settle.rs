//! Works out a script's constants, whose lines may come in any order.

use std::collections::HashMap;

use super::constants::constant;
use super::line::Line;
use super::syntax::Field;
use super::syntax::{Constants, DEFAULT_FPS};
use super::unroll::Unroller;
use super::{Keyword, Script, Surroundings};
use crate::diagnostic::Problems;
use crate::frames::MOST_FRAMES;
use crate::source::Text;

/// Each pass settles the constants that need only those of the passes before it.
const MOST_PASSES: usize = 64;

fn may_matter(line: &str) -> bool {
    let has = |keywords: &[&str]| keywords.iter().any(|keyword| line.contains(keyword));
    let starts = |keywords: &[&str]| keywords.iter().any(|keyword| line.starts_with(keyword));
    starts(&["CONST", "MARK", "INCLUDE", "EASE", "FPS", "FRAMES"])
        || (starts(&["FOR"]) && has(&["CONST", "MARK", "INCLUDE"]))
}

pub fn settle(script: Text<'_>, around: &Surroundings<'_>) -> Constants {
    let sets: HashMap<&str, _> =
        around.sets.iter().map(|(name, value)| (name.as_str(), *value)).collect();
    let (mut known, mut fallback) = (Constants::default(), None);
    for _ in 0..MOST_PASSES {
        let (mut next, mut settings) = (Constants::default(), Script::default());
        let mut visit = |text: Field<'_>, _| match Line::recognize(text).filter(Line::is_exact) {
            Some(line) if matches!(line.keyword, Keyword::Const | Keyword::Mark) => {
                match constant(&line) {
                    Ok(found) => {
                        let set = sets
                            .get(found.name.value.as_str())
                            .filter(|set| set.size() == found.value.size());
                        next.values
                            .entry(found.name.value)
                            .or_insert(set.copied().unwrap_or(found.value));
                    }
                    Err(_) => next.pending.extend(
                        super::syntax::indexed_name(line.first_field()).ok().map(|name| name.value),
                    ),
                }
            }
            Some(line) if line.keyword == Keyword::Ease => {
                _ = next.eases.insert(line.first_field().text.to_owned())
            }
            Some(line) if line.keyword.is_setting() => {
                _ = settings.add(&line, &mut Problems::default())
            }
            _ => {}
        };
        Unroller::new(around.includes, &known, may_matter, &mut visit).walk(script, &[]);
        next.fps = settings.fps.map(|fps| fps.value);
        next.end = settings
            .frames
            .map(|length| length.value.in_frames(next.fps.unwrap_or(DEFAULT_FPS)))
            .or(fallback);

        let is_settled =
            (&next.values, next.fps, next.end) == (&known.values, known.fps, known.end);
        if is_settled && next.end.is_some() {
            return next;
        }
        // With no FRAMES, the length comes from files that have not been read yet.
        fallback = fallback.or(is_settled.then(|| f64::from(around.frames.unwrap_or(MOST_FRAMES))));
        known = next;
    }
    known
}
