//! Why frames have to be rendered.

use std::collections::{BTreeMap, HashMap};

use super::stamp::Stamp;
use super::{FilmStore, RenderPlan};
use crate::diagnostic::quoted;
use crate::frames::Frame;
use crate::project::ShotFrame;

/// Why a frame has no image that can be used.
#[derive(Clone, Debug)]
pub enum Staleness {
    Missing,
    Damaged,
    Forced,
    /// Another frame of a scene that passes state is stale.
    Follows,
    NeverReusable(String),
    ReportedFile(String),
    OtherKey(Box<Stamp>),
}

impl Staleness {
    fn describe(&self, plan: &RenderPlan, frame: Frame) -> String {
        const MOST_NAMED: usize = 6;
        let changes = match self {
            Self::Missing => return "there is no image".into(),
            Self::Damaged => return "the image was edited or damaged, or is not kf's".into(),
            Self::Forced => return "`--force` is given".into(),
            Self::Follows => return "the scene passes state from frame to frame".into(),
            Self::NeverReusable(reason) => return reason.clone(),
            Self::ReportedFile(name) => return format!("the file {} changed", quoted(name)),
            Self::OtherKey(stamp) => match &stamp.record {
                Some(record) => plan.ingredients(frame).changes_since(&record.ingredients),
                None => return "something changed, and an older kf did not record what went into the image".into(),
            },
        };
        match changes.len() {
            0 => "the frame's text, its number or the order of the options changed".into(),
            1..=MOST_NAMED => changes.join("; "),
            count => {
                format!("{}; and {} more", changes[..MOST_NAMED].join("; "), count - MOST_NAMED)
            }
        }
    }
}

/// A line for each reason, with the frames that it holds for.
pub fn explain(store: &FilmStore, stale: &BTreeMap<ShotFrame, Staleness>) -> Vec<String> {
    let mut reasons: HashMap<String, Vec<ShotFrame>> = HashMap::new();
    for (&still, staleness) in stale {
        reasons
            .entry(staleness.describe(&store.sources[still.source].plan, still.frame))
            .or_default()
            .push(still);
    }
    let mut reasons: Vec<_> = reasons.into_iter().collect();
    reasons.sort_by_key(|(_, stills)| stills[0]);
    reasons
        .into_iter()
        .map(|(reason, stills)| format!("{}: {reason}", store.film.describe(stills)))
        .collect()
}
