//! Compares a retargeted person with the source, to find what would look wrong.

use glam::DVec3;

use crate::math::median;
use crate::skeleton::figure::Figure;
use crate::skeleton::humanoid::Humanoid;
use crate::skeleton::placement::on_ground;

/// The two trunks agree if the cosine between them is usually above this, which is 35 degrees.
const SAME_LEAN: f64 = 0.82;

/// The two face apart if the cosine between their feet is usually below this.
const OPPOSITE_FACING: f64 = -0.3;

/// The heads' heights may differ by this share of each person's own.
const HEAD_TOLERANCE: f64 = 0.25;

/// A trunk is upright if the vertical part of its direction is above this.
const UPRIGHT: f64 = 0.4;

/// How a retargeted clip goes wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    /// The source itself never stands up, so its vertical may have been misjudged.
    NeverUpright,
    Lean,
    Facing,
    HeadHeight,
}

/// The positions of both figures' joints at one moment, in figure space.
pub struct PairedPositions {
    pub target: Vec<DVec3>,
    pub source: Vec<DVec3>,
}

/// What is compared of a person, at one moment.
struct Posture {
    trunk: DVec3,
    /// The level direction in which the toes point, or else the hips.
    facing: DVec3,
    /// The head's height above the ankles, as a share of that at rest.
    head_height: f64,
}

/// The first way in which two people disagree. Figures that are not people cannot be compared.
pub fn find_mismatch(
    target: &Figure,
    source: &Figure,
    moments: &[PairedPositions],
) -> Option<Mismatch> {
    let targets = postures(target, moments.iter().map(|moment| &moment.target[..]))?;
    let sources = postures(source, moments.iter().map(|moment| &moment.source[..]))?;
    let pairs = targets.iter().zip(&sources);

    if median(pairs.clone().map(|(a, b)| a.trunk.dot(b.trunk))) < SAME_LEAN {
        Some(Mismatch::Lean)
    } else if sources.iter().all(|posture| posture.trunk.y < UPRIGHT) {
        Some(Mismatch::NeverUpright)
    } else if median(pairs.clone().map(|(a, b)| a.facing.dot(b.facing))) < OPPOSITE_FACING {
        Some(Mismatch::Facing)
    } else if median(pairs.map(|(a, b)| (a.head_height - b.head_height).abs())) > HEAD_TOLERANCE {
        Some(Mismatch::HeadHeight)
    } else {
        None
    }
}

fn postures<'a>(
    figure: &Figure,
    moments: impl Iterator<Item = &'a [DVec3]>,
) -> Option<Vec<Posture>> {
    let humanoid = figure.humanoid.as_ref()?;
    let rest_height = ankles_to_head(humanoid, &figure.skeleton.rest_positions()).length();
    let postures = moments.map(|positions| Posture {
        trunk: humanoid.trunk_direction(positions),
        facing: facing(figure, humanoid, positions),
        head_height: ankles_to_head(humanoid, positions).y / rest_height,
    });
    Some(postures.collect())
}

fn ankles_to_head(humanoid: &Humanoid, positions: &[DVec3]) -> DVec3 {
    let Some(head) = humanoid.head else { return humanoid.body_axis(positions) };
    let [left, right] = humanoid.legs.map(|leg| positions[leg.end]);
    positions[head] - left.midpoint(right)
}

/// The toes show the way even where left and right are mixed up, as the hips do not.
fn facing(figure: &Figure, humanoid: &Humanoid, positions: &[DVec3]) -> DVec3 {
    let mut toes = DVec3::ZERO;
    for leg in humanoid.legs {
        if let Some(toe) = figure.skeleton.first_child_bone(leg.end) {
            toes += (positions[toe] - positions[leg.end]).normalize_or_zero();
        }
    }
    let hips = DVec3::Y.cross(humanoid.across_hips(|joint| positions[joint]));
    let has_level_toes = on_ground(toes).length() > 0.5;
    on_ground(if has_level_toes { toes } else { hips }).normalize_or_zero()
}
