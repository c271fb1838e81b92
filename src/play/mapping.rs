//! Poses one skeleton after another's.
//!
//! Each mapped joint turns in the figure's frame as its source does, from rest poses that have first
//! been laid over each other. So it does not matter whether either rests in a T or an A.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};

use super::Skeleton;
use super::skeleton::{Placed, Placement, on_ground};
use crate::math::arc;
use crate::skeleton::Pose;

#[derive(Clone, Copy, Debug)]
struct Link {
    source: usize,
    /// From the joint's frame to its source's.
    alignment: DQuat,
    /// For a limb's bone, its direction in its own frame, and the joint that its source points at.
    aim: Option<(DVec3, usize)>,
}

#[derive(Debug)]
pub struct Mapping {
    /// By the figure's joints.
    links: BTreeMap<usize, Link>,
    /// The figure's size against the source's.
    scale: f64,
    /// The figure's feet, each with its height when it stands; and then the source's.
    soles: [Vec<(usize, f64)>; 2],
}

/// Turns one rest pose to lie over the other.
struct Overlay<'a> {
    skeletons: [&'a Skeleton; 2],
    rests: [Vec<Placed>; 2],
    links: BTreeMap<usize, Link>,
}

impl Overlay<'_> {
    fn point(&self, side: usize, joint: usize) -> DVec3 {
        self.rests[side][joint].affine.translation
    }

    fn link(&mut self, [own, source]: [usize; 2], turn: DQuat, aim: Option<(DVec3, usize)>) {
        let alignment =
            self.rests[1][source].rotation.conjugate() * turn * self.rests[0][own].rotation;
        self.links.insert(own, Link { source, alignment, aim });
    }

    /// Returns the turn of its lower bone.
    fn link_limb(&mut self, [own, source]: [[usize; 3]; 2], mut turn: DQuat) -> DQuat {
        for bone in 0..2 {
            let [mine, theirs] = [(0, own), (1, source)].map(|(side, limb)| {
                self.point(side, limb[bone + 1]) - self.point(side, limb[bone])
            });
            turn = arc(turn * mine, theirs, DVec3::Z) * turn;
            self.link(
                [own[bone], source[bone]],
                turn,
                Some((self.rests[0][own[bone]].rotation.conjugate() * mine, source[bone + 1])),
            );
        }
        turn
    }

    /// Returns the turn of the whole figure, and its size against the source's.
    fn link_humans(&mut self) -> Option<(DQuat, f64)> {
        let [own, source] = [self.skeletons[0].human.as_ref()?, self.skeletons[1].human.as_ref()?];
        let [mine, theirs] = self.skeletons.map(|skeleton| skeleton.positions(&skeleton.rest));
        let figure = source.stance(&theirs) * own.stance(&mine).conjugate();
        self.link([own.hips, source.hips], figure, None);
        for (place, &joint) in own.spine.iter().enumerate().filter(|_| !source.spine.is_empty()) {
            self.link(
                [
                    joint,
                    source.spine[((place + 1) * source.spine.len()).div_ceil(own.spine.len()) - 1],
                ],
                figure,
                None,
            );
        }
        own.head.zip(source.head).into_iter().for_each(|pair| self.link(pair.into(), figure, None));
        for side in 0..2 {
            let forearm = self.link_limb([own.arms[side], source.arms[side]], figure);
            self.link([own.arms[side][2], source.arms[side][2]], forearm, None);
            self.link_limb([own.legs[side], source.legs[side]], figure);
            // Both feet rest flat, however their bones slope.
            self.link([own.legs[side][2], source.legs[side][2]], figure, None);
        }
        let length = |points: &[DVec3], legs: [[usize; 3]; 2]| -> f64 {
            legs.iter()
                .map(|&[a, b, c]| points[a].distance(points[b]) + points[b].distance(points[c]))
                .sum()
        };
        Some((figure, length(&mine, own.legs) / length(&theirs, source.legs)))
    }

    fn link_by_tails(&mut self, pair: [usize; 2], figure: DQuat) {
        let [mine, theirs] = [0, 1].map(|side| {
            self.skeletons[side].tail(pair[side], &self.rests[side]) - self.point(side, pair[side])
        });
        self.link(pair, arc(figure * mine, theirs, DVec3::Z) * figure, None);
    }
}

impl Mapping {
    /// `given` pairs a joint of the figure with one of the source, and wins. `poses` are some of the
    /// source's, which show where its floor is. `None` if nothing can be paired.
    pub fn new(
        figure: &Skeleton,
        source: &Skeleton,
        given: &[[usize; 2]],
        poses: &[Pose],
    ) -> Option<Self> {
        let skeletons = [figure, source];
        let mut overlay = Overlay {
            skeletons,
            rests: skeletons.map(|skeleton| skeleton.place(&skeleton.rest)),
            links: BTreeMap::new(),
        };
        let human = overlay.link_humans();
        let by_name: BTreeMap<&String, usize> = source.names.iter().zip(0..).collect();
        let namesakes: Vec<[usize; 2]> = figure
            .bones()
            .filter_map(|joint| Some([joint, *by_name.get(&figure.names[joint])?]))
            .collect();
        let is_same_rig = namesakes.len() * 10 >= figure.bones().count() * 9;
        let turn = human.map_or(DQuat::IDENTITY, |(turn, _)| turn);
        for &pair in &namesakes {
            if is_same_rig && !overlay.links.contains_key(&pair[0]) {
                overlay.link_by_tails(pair, turn);
            }
        }
        for &pair in given {
            if overlay.links.get(&pair[0]).is_none_or(|link| link.source != pair[1]) {
                overlay.link_by_tails(pair, turn);
            }
        }
        let (&top, top_link) = overlay.links.first_key_value()?;
        let spread = |side: usize| -> f64 {
            let pairs = overlay.links.iter().map(|(&own, link)| [own, link.source]);
            pairs
                .map(|pair| {
                    overlay
                        .point(side, pair[side])
                        .distance(overlay.point(side, [top, top_link.source][side]))
                })
                .sum()
        };
        let scale = Some(human.map_or_else(|| spread(0) / spread(1), |(_, scale)| scale))
            .filter(|scale| scale.is_normal())
            .unwrap_or(1.0);

        let mut soles = [Vec::new(), Vec::new()];
        if human.is_some() {
            let played: Vec<Vec<DVec3>> = poses.iter().map(|pose| source.positions(pose)).collect();
            let floor = |joint: usize| {
                let mut heights: Vec<f64> = played.iter().map(|points| points[joint].y).collect();
                heights.sort_by(f64::total_cmp);
                heights.get(heights.len() / 5).copied().unwrap_or_default()
            };
            soles = [
                figure.feet().into_iter().map(|joint| (joint, overlay.point(0, joint).y)).collect(),
                source.feet().into_iter().map(|joint| (joint, floor(joint))).collect(),
            ];
        }
        Some(Self { links: overlay.links, scale, soles })
    }

    /// Each mapped joint of the figure, with its source.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.links.iter().map(|(&own, link)| [own, link.source])
    }

    pub(super) fn apply(&self, figure: &Skeleton, source: &Skeleton, performed: &Pose) -> Pose {
        let (theirs, mut pose, mut rotations) =
            (source.place(performed), figure.rest.clone(), Vec::<DQuat>::new());
        let point = |joint: usize| theirs[joint].affine.translation;
        for (joint, local) in pose.joints.iter_mut().enumerate() {
            let above = figure.parents[joint].map_or(DQuat::IDENTITY, |parent| rotations[parent]);
            if let Some(link) = self.links.get(&joint) {
                let turned = theirs[link.source].rotation * link.alignment;
                let swing = link.aim.map_or(DQuat::IDENTITY, |(own, next)| {
                    arc(turned * own, point(next) - point(link.source), DVec3::Z)
                });
                local.rotation = (above.conjugate() * swing * turned).normalize();
            }
            rotations.push(above * local.rotation);
        }
        let Some(centre) = self.links.get(&figure.centre) else { return pose };
        let mine = figure.positions(&pose);
        let mut shift = point(centre.source) * self.scale - mine[figure.centre];
        let clearance = |side: usize, height: &dyn Fn(usize) -> f64| {
            self.soles[side].iter().map(|&(joint, floor)| height(joint) - floor).reduce(f64::min)
        };
        if let Some((own, wanted)) =
            clearance(0, &|joint| mine[joint].y).zip(clearance(1, &|joint| point(joint).y))
        {
            shift = on_ground(shift) + DVec3::Y * (wanted.max(0.0) * self.scale - own);
        }
        figure.carry(&mut pose, &Placement { yaw: 0.0, shift });
        pose
    }
}
