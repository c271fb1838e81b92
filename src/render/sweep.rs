//! The moments that a stand-in covers, and whether tracing only what they reach is worth its cost.

use std::sync::Arc;

use super::setup::RenderSetup;
use crate::frames::{Frame, Moment};
use crate::programs::PovrayTimes;
use crate::scene::MovingParts;

/// A probe's sides are this many times shorter than the image's.
pub const PROBE_SCALE: usize = 4;
/// A mask costs more than a patch, so it must serve at least this many.
pub const FEWEST_FOR_MASK: usize = 4;
/// A scene with more bytes than this may spend most of its time being parsed.
const LONGEST_QUICK_SCENE: u64 = 100_000;
/// The seconds that kf takes for each pixel, to lay a patch over its plate.
const SECONDS_TO_PATCH_A_PIXEL: f64 = 1e-7;
/// The estimates are rough, so the masks must promise this many times what they cost.
const LEAST_RETURN: f64 = 1.5;

/// A scene with a stand-in for each of its moving parts.
#[derive(Clone)]
pub struct Sweep {
    /// This tells it from the other sweeps of its scene in one run.
    pub hash: u128,
    pub parts: Arc<MovingParts>,
    /// A moment that gives the rest of the scene.
    pub any_moment: Moment,
    /// The moments that each stand-in covers. With none, the parts are left out.
    pub moments: Vec<Moment>,
    /// The frames that it is made for.
    pub frames: Arc<[Frame]>,
    /// Whether those are blurred, so that it must be sampled as their moments are.
    pub is_for_blur: bool,
}

/// The fewest images for which a probe is tried. If it shows that masks would not pay, it has cost
/// one parse, which must be a small share of the whole.
pub fn fewest_for_probe(setup: &RenderSetup) -> usize {
    if setup.text_size() > LONGEST_QUICK_SCENE { 20 } else { 12 }
}

/// How many masks `images` share. More of them are each tighter, but cost more. This suits a part
/// that crosses the view once.
pub fn mask_count(images: usize) -> usize {
    (0.8 * (images as f64).sqrt()).round().max(1.0) as usize
}

/// What a probe has shown of some images.
pub struct Estimate {
    pub images: usize,
    pub masks: usize,
    pub pixels: usize,
    /// The share of each image that must be traced.
    pub share: f64,
    /// What the probe took, if povray said.
    pub times: Option<PovrayTimes>,
}

impl Estimate {
    /// Why the images are better traced whole, if they are.
    pub fn objection(&self) -> Option<&'static str> {
        // The plate and the outer mask are whole, and the other masks are about half.
        let renders = (2.0 + self.masks as f64 / 2.0) * LEAST_RETURN;
        let spared = self.images as f64 * (1.0 - self.share);
        if spared < renders {
            return Some("the moving parts reach too much of the image");
        }

        let PovrayTimes { parse, trace } = self.times?;
        let trace = trace * (PROBE_SCALE * PROBE_SCALE) as f64;
        let patching = SECONDS_TO_PATCH_A_PIXEL * self.pixels as f64;
        if spared * trace < renders * (parse + trace + patching) + self.images as f64 * patching {
            return Some("tracing is too small a part of the work");
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn objection(share: f64, parse: f64, trace: f64) -> Option<&'static str> {
        let times = Some(PovrayTimes { parse, trace: trace / 16.0 });
        Estimate { images: 48, masks: mask_count(48), pixels: 640 * 480, share, times }.objection()
    }

    #[test]
    fn masks_pay_only_where_little_moves_and_tracing_is_slow() {
        assert_eq!(objection(0.2, 0.1, 3.0), None);
        assert!(objection(0.9, 0.1, 3.0).unwrap().contains("too much"));
        assert!(objection(0.2, 20.0, 3.0).unwrap().contains("too small"));
        assert!(objection(0.2, 0.0, 0.03).unwrap().contains("too small"));
    }
}
