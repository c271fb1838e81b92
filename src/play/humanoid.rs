//! Finds a human's limbs in a skeleton: by the usual names, or failing that by its shape.

use crate::math::bounds;
use glam::{DMat3, DQuat, DVec3};

use super::Skeleton;

/// Skeletons with more joints than this are no people, and searching them would be slow.
const MOST_JOINTS: usize = 2000;

/// Three joints, such as the shoulder, the elbow and the wrist.
pub type Limb = [usize; 3];

/// Pairs are left, then right.
#[derive(Clone, Debug)]
pub struct Humanoid {
    pub hips: usize,
    /// Above the hips, up to the joint that the arms hang from.
    pub spine: Vec<usize>,
    pub head: Option<usize>,
    pub arms: [Limb; 2],
    pub legs: [Limb; 2],
}

/// A name's side, if any, and its other letters: `LeftForeArm` and `DEF-forearm.L` give `forearm`.
fn meaning(name: &str) -> (Option<usize>, String) {
    let (mut spaced, letters): (String, Vec<char>) = (String::new(), name.chars().collect());
    for (at, &letter) in letters.iter().enumerate() {
        let is_lower = |at: Option<usize>| {
            at.and_then(|at| letters.get(at)).is_some_and(char::is_ascii_lowercase)
        };
        if letter.is_ascii_uppercase() && (is_lower(at.checked_sub(1)) || is_lower(Some(at + 1))) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    let side_of =
        |word: &str| [["l", "left"], ["r", "right"]].iter().position(|side| side.contains(&word));
    let is_noise =
        |word: &str| ["def", "mixamorig", "j", "bip", "c", "b", "cc", "base"].contains(&word);
    (
        spaced.split(' ').find_map(side_of),
        spaced.split(' ').filter(|word| side_of(word).is_none() && !is_noise(word)).collect(),
    )
}

fn shared_ancestor(skeleton: &Skeleton, a: usize, b: usize) -> Option<usize> {
    skeleton.lineage(a).find(|&above| skeleton.lineage(b).any(|other| other == above))
}

fn by_names(skeleton: &Skeleton) -> Option<[[Limb; 2]; 2]> {
    let meanings: Vec<(Option<usize>, String)> =
        skeleton.names.iter().map(|name| meaning(name)).collect();
    let is = |joint: usize, names: &[&str]| names.contains(&meanings[joint].1.as_str());
    let limb = |side: usize, middles: &[&str], ends: &[&str]| {
        // Mixamo's `Leg` is the shin, but elsewhere it may be the thigh.
        let is_shin = |joint: usize| {
            is(joint, &["leg"])
                && skeleton.parents[joint]
                    .is_some_and(|parent| is(parent, &["upleg", "upperleg", "thigh"]))
        };
        let middle = skeleton.bones().find(|&joint| {
            meanings[joint].0 == Some(side)
                && (is(joint, middles) || (middles.contains(&"shin") && is_shin(joint)))
        })?;
        // Twist bones and the halves of a bendy one come between.
        let is_extra = |&joint: &usize| {
            ["twist", "roll"].iter().any(|word| meanings[joint].1.contains(word))
                || skeleton.parents[joint].is_some_and(|parent| meanings[parent] == meanings[joint])
        };
        let below = skeleton.below(middle);
        let mut lower = skeleton.bones().filter(|&joint| below[joint] && joint != middle);
        Some([
            skeleton.lineage(middle).skip(1).find(|joint| !is_extra(joint))?,
            middle,
            lower.clone().find(|&joint| is(joint, ends)).or(lower.next())?,
        ])
    };
    let both =
        |middles: &[&str], ends: &[&str]| Some([limb(0, middles, ends)?, limb(1, middles, ends)?]);
    Some([
        both(&["forearm", "lowerarm", "lowarm", "elbow"], &["wrist", "hand"])?,
        both(&["shin", "calf", "knee", "lowerleg", "lowleg"], &["ankle", "foot"])?,
    ])
}

/// Takes the figure to stand upright, with its arms spread along x or z.
fn by_shape(skeleton: &Skeleton) -> Option<[[Limb; 2]; 2]> {
    let mut points = skeleton.positions(&skeleton.rest);
    let [low, high] = bounds(skeleton.bones().map(|joint| points[joint]));
    if high.z - low.z > high.x - low.x {
        for point in &mut points {
            *point = DVec3::new(point.z, point.y, -point.x);
        }
    }
    let [low, high] = bounds(skeleton.bones().map(|joint| points[joint]));
    let (size, middle) = (high - low, low.midpoint(high));
    let most = |wanted: &dyn Fn(DVec3) -> bool, score: &dyn Fn(DVec3) -> f64| {
        skeleton
            .bones()
            .filter(|&joint| wanted(points[joint]))
            .max_by(|&a, &b| score(points[a]).total_cmp(&score(points[b])))
    };
    let foot = |side: f64| most(&|point| (point.x - middle.x) * side > 0.0, &|point| -point.y);
    let hand = |side: f64| most(&|point| point.y > low.y + 0.35 * size.y, &|point| point.x * side);
    // A limb is the two longest bones running on the way to its end.
    let limbs = |ends: [usize; 2]| {
        let fork = shared_ancestor(skeleton, ends[0], ends[1])?;
        let limb = |end: usize| {
            let chain: Vec<usize> =
                skeleton.lineage(end).take_while(|&joint| joint != fork).collect();
            let shorter = |&[a, b, c]: &Limb| {
                points[a].distance(points[b]).min(points[b].distance(points[c]))
            };
            chain
                .array_windows()
                .map(|&[end, middle, top]| [top, middle, end])
                .max_by(|a, b| shorter(a).total_cmp(&shorter(b)))
        };
        Some([limb(ends[0])?, limb(ends[1])?])
    };
    // A figure that faces -z, as a glTF one does here, has its left at +x. Its toes say if it does not.
    let legs = limbs([foot(1.0)?, foot(-1.0)?])?;
    let toe = skeleton.bones().find(|&joint| skeleton.parents[joint] == Some(legs[0][2]));
    let left = if toe.is_some_and(|toe| points[toe].z > points[legs[0][2]].z + 0.01 * size.y) {
        -1.0
    } else {
        1.0
    };
    (size.y > 2.0 * size.z && size.x < 1.4 * size.y)
        .then_some([limbs([hand(left)?, hand(-left)?])?, limbs([foot(left)?, foot(-left)?])?])
}

impl Humanoid {
    pub fn recognise(skeleton: &Skeleton) -> Option<Self> {
        let [arms, legs] = (skeleton.names.len() <= MOST_JOINTS)
            .then(|| by_names(skeleton).or_else(|| by_shape(skeleton)))??;
        let chest = shared_ancestor(skeleton, arms[0][0], arms[1][0])?;
        let hips =
            shared_ancestor(skeleton, shared_ancestor(skeleton, legs[0][0], legs[1][0])?, chest)?;
        let mut spine: Vec<usize> =
            skeleton.lineage(chest).take_while(|&joint| joint != hips).collect();
        spine.reverse();
        let (points, in_chest) = (skeleton.positions(&skeleton.rest), skeleton.below(chest));
        let in_arms = arms.map(|arm| skeleton.below(arm[0]));
        let upper = skeleton.bones().filter(|&joint| {
            in_chest[joint]
                && !arms.iter().any(|arm| skeleton.lineage(arm[0]).any(|above| above == joint))
                && !in_arms.iter().any(|arm| arm[joint])
        });
        let head = upper
            .clone()
            .find(|&joint| meaning(&skeleton.names[joint]).1 == "head")
            .or_else(|| upper.max_by(|&a, &b| points[a].y.total_cmp(&points[b].y)));
        Some(Self { hips, spine, head, arms, legs })
    }

    /// From a figure that stands upright, with its left along x, to one whose joints are at `points`.
    pub fn stance(&self, points: &[DVec3]) -> DQuat {
        let [shoulders, thighs] =
            [self.arms, self.legs].map(|limbs| limbs.map(|limb| points[limb[0]]));
        let up = (shoulders[0] + shoulders[1] - thighs[0] - thighs[1]).normalize_or(DVec3::Y);
        // A lean of a few degrees is only the figure's build.
        let up = DVec3::AXES
            .into_iter()
            .flat_map(|axis| [axis, -axis])
            .find(|axis| axis.dot(up) > 0.95)
            .unwrap_or(up);
        let left = (shoulders[0] - shoulders[1] + thighs[0] - thighs[1])
            .reject_from_normalized(up)
            .normalize_or(up.any_orthonormal_vector());
        DQuat::from_mat3(&DMat3::from_cols(left, up, left.cross(up)))
    }
}
