//! Tells the user why frames have to be rendered.

use std::collections::HashMap;

use super::plan::Plan;
use super::product::Location;
use super::staleness::StaleProduct;
use super::store::Staleness;
use super::store::stamp::Stamp;
use crate::diagnostic::quoted;
use crate::project::ShotFrame;

/// How many changes one line names.
const MOST_NAMED: usize = 6;

/// One reason for rendering, with the images that it holds for.
pub struct Reason {
    pub text: String,
    pub images: Vec<ShotFrame>,
}

/// The reasons why the images are stale, in the order of their first frames.
pub fn explain(plan: &Plan, stale: &[StaleProduct]) -> Vec<Reason> {
    let mut by_reason: HashMap<String, Vec<ShotFrame>> = HashMap::new();
    for (location, staleness) in stale.iter().flat_map(|product| &product.outputs) {
        if let Location::Image(image) = *location {
            by_reason.entry(describe(staleness, plan, image)).or_default().push(image);
        }
    }

    let mut reasons = Vec::new();
    for (text, mut images) in by_reason {
        images.sort();
        reasons.push(Reason { text, images });
    }
    reasons.sort_by_key(|reason| reason.images[0]);
    reasons
}

fn describe(staleness: &Staleness, plan: &Plan, image: ShotFrame) -> String {
    match staleness {
        Staleness::Missing => "there is no image".into(),
        Staleness::Damaged => "the image was edited or damaged, or is not kf's".into(),
        Staleness::Forced => "`--force` is given".into(),
        Staleness::PassesState => "the scene passes state from frame to frame".into(),
        Staleness::FaultyLight => "its saved light was cut short, or had too few digits".into(),
        Staleness::NeverReusable(reason) => reason.clone(),
        Staleness::ChangedFile(name) => format!("the file {} changed", quoted(name)),
        Staleness::OtherKey(stamp) => describe_changes(stamp, plan, image),
    }
}

fn describe_changes(old_stamp: &Stamp, plan: &Plan, image: ShotFrame) -> String {
    let Some(record) = &old_stamp.record else {
        return "something changed, and an older kf did not record what went into the image".into();
    };
    let ingredients = plan.sources[image.source].ingredients(image.frame);
    let changes = ingredients.changes_since(&record.ingredients);
    match changes.len() {
        0 => "the frame's text, its number or the order of the options changed".into(),
        1..=MOST_NAMED => changes.join("; "),
        count => format!("{}; and {} more", changes[..MOST_NAMED].join("; "), count - MOST_NAMED),
    }
}
