//! Bends the joints after the root until the chain spans a given distance.

use glam::{DQuat, DVec3};

use super::chain::tip;
use super::link::{Link, TurnAxis};
use crate::math::{bisect, perpendicular_part, turn_angle};
use crate::skeleton::TwoBoneChain;

/// A side of straight that has fewer degrees than this is only slack, and nowhere to bend to.
const SLACK: f64 = 45.0;

/// The most steps in which a long chain is curled before the right curl is bracketed.
const CURL_STEPS: u32 = 12;

/// Which way the joints bend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BendSide {
    /// Each bends as it is keyed, or as its limits suggest.
    Natural,
    /// Each bends the opposite way from that.
    Flipped,
    /// Those that are free to choose curl about this axis, which is in chain space.
    About(DVec3),
}

/// How one joint will bend.
#[derive(Clone, Copy, Debug)]
struct JointBend {
    /// The link before it bends.
    start: Link,
    /// The axis that it bends about, in joint space.
    axis: DVec3,
    /// The degrees about that axis that would straighten it.
    to_straight: f64,
    /// The way that it curls: 1 or -1, or 0 while that is undecided.
    sign: f64,
}

impl JointBend {
    /// `incoming` is the bone before the link, in the link's joint space. `to_chain` is the
    /// rotation from that space to chain space.
    fn new(link: Link, incoming: DVec3, to_chain: DQuat, side: BendSide) -> Self {
        let TurnAxis { axis, room } = link.bend_axis(incoming);
        let to_straight = turn_angle(link.offset, incoming, axis);
        let room_forward = (room.max - to_straight).min(180.0);
        let room_backward = (to_straight - room.min).min(180.0);
        let may_choose = room_forward.min(room_backward) >= SLACK || room_forward == room_backward;

        if may_choose && let BendSide::About(normal) = side {
            let axis = to_chain.conjugate() * normal;
            let to_straight = turn_angle(link.offset, incoming, axis);
            return Self { start: link, axis, to_straight, sign: 1.0 };
        }
        let sign = if may_choose && to_straight.abs() > 1e-7 {
            -to_straight.signum()
        } else if room_forward != room_backward {
            (room_forward - room_backward).signum()
        } else {
            0.0
        };
        Self { start: link, axis, to_straight, sign }
    }
}

/// How each joint after the root will bend.
#[derive(Clone, Debug, Default)]
pub struct BendPlan {
    joints: Vec<JointBend>,
}

impl BendPlan {
    /// Decides how each joint will bend, in place of any earlier plan.
    pub fn plan(&mut self, links: &[Link], side: BendSide) {
        self.joints.clear();
        let mut incoming = links[0].offset;
        let mut to_chain = links[0].rotation;
        // This is the axis that the first joint with a preference curls about, in chain space.
        let mut leading_axis = None;
        for &link in &links[1..] {
            incoming = link.rotation.conjugate() * incoming;
            to_chain *= link.rotation;
            let joint = JointBend::new(link, incoming, to_chain, side);
            if leading_axis.is_none() && joint.sign != 0.0 {
                leading_axis = Some(to_chain * joint.axis * joint.sign);
            }
            self.joints.push(joint);
            if link.offset != DVec3::ZERO {
                incoming = link.offset;
            }
        }

        self.decide_remaining_signs(links[0].rotation, leading_axis);
        if side == BendSide::Flipped {
            for joint in &mut self.joints {
                joint.sign = -joint.sign;
            }
        }
    }

    /// A joint with no preference follows the first that has one, or the two would make an S.
    fn decide_remaining_signs(&mut self, root_rotation: DQuat, leading_axis: Option<DVec3>) {
        let mut to_chain = root_rotation;
        for joint in &mut self.joints {
            to_chain *= joint.start.rotation;
            if joint.sign == 0.0 {
                let axis = to_chain * joint.axis;
                let opposes = leading_axis.is_some_and(|leading| leading.dot(axis) < -0.5);
                joint.sign = if opposes { -1.0 } else { 1.0 };
            }
        }
    }

    /// Makes a plan, and bends the chain by it until its tip is `distance` from its root.
    pub fn bend_to_span(&mut self, links: &mut [Link], distance: f64, side: BendSide) {
        self.plan(links, side);
        match links {
            [_] => {}
            [root, elbow] => self.bend_elbow(root, elbow, distance),
            _ => {
                let curl = self.find_curl(links, distance, side);
                self.curl(links, curl, side);
            }
        }
    }

    fn bend_elbow(&self, root: &Link, elbow: &mut Link, distance: f64) {
        let joint = &self.joints[0];
        // The chain is given in the elbow's joint space, as its axis is.
        let upper = elbow.rotation.conjugate() * root.offset;
        let chain = TwoBoneChain { root: -upper, middle: DVec3::ZERO, tip: elbow.offset };
        if let Some(angle) = chain.hinge_angle(joint.axis, distance) {
            elbow.turn(joint.axis, joint.to_straight + joint.sign * angle);
        }
    }

    /// The curl at which the chain spans `distance`, or comes nearest to it.
    fn find_curl(&self, links: &mut [Link], distance: f64, side: BendSide) -> f64 {
        if self.curl(links, 0.0, side) > distance {
            self.find_tighter_curl(links, distance, side)
        } else if self.curl(links, -1.0, side) <= distance * (1.0 + 1e-14) {
            -1.0
        } else {
            bisect(0.0, -1.0, |curl| self.curl(links, curl, side) <= distance)
        }
    }

    /// Finds the curl for a chain that spans more than `distance` as it is keyed.
    fn find_tighter_curl(&self, links: &mut [Link], distance: f64, side: BendSide) -> f64 {
        let step = self.curl_step();
        let mut steps = 1;
        while steps < CURL_STEPS
            && self.needs_more_curl(links, f64::from(steps) * step, distance, side)
        {
            steps += 1;
        }
        bisect(f64::from(steps - 1) * step, f64::from(steps) * step, |curl| {
            self.needs_more_curl(links, curl, distance, side)
        })
    }

    /// The degrees between the curls that are tried before the right one is bracketed.
    fn curl_step(&self) -> f64 {
        90.0 / (self.joints.len() + 1) as f64
    }

    /// Whether the chain spans more than `distance` at `curl`, and more curl would shorten it. Once
    /// it has curled right round, more curl takes the tip away again.
    fn needs_more_curl(
        &self,
        links: &mut [Link],
        curl: f64,
        distance: f64,
        side: BendSide,
    ) -> bool {
        let span = self.curl(links, curl, side);
        span > distance && self.curl(links, curl + 0.01 * self.curl_step(), side) < span
    }

    /// Straightens or curls every joint alike, which keeps the keyed shape as far as it can, and
    /// returns the distance that the chain then spans.
    ///
    /// A `curl` from -1 to 0 goes from straight to the keyed pose. Above 0, it is degrees of
    /// further bend. A flipped chain bends from straight, and not from its keyed pose.
    fn curl(&self, links: &mut [Link], curl: f64, side: BendSide) -> f64 {
        let straightening = if side == BendSide::Flipped { 1.0 } else { (-curl).max(0.0) };
        for (link, joint) in links[1..].iter_mut().zip(&self.joints) {
            *link = joint.start;
            link.turn(joint.axis, straightening * joint.to_straight + curl.max(0.0) * joint.sign);
        }
        tip(links).length()
    }

    /// The axis that the first joint curls about, in chain space.
    pub fn normal(&self, links: &[Link]) -> DVec3 {
        match (links, self.joints.first()) {
            ([root, next, ..], Some(joint)) => {
                root.rotation * (next.rotation * joint.axis) * joint.sign
            }
            _ => links[0].rotation * DVec3::Z,
        }
    }

    /// The way that the joints stand out from the line to the tip, or would if the chain bent. It
    /// is in chain space.
    pub fn bulge(&self, links: &[Link]) -> DVec3 {
        let mut to_chain = DQuat::IDENTITY;
        let mut position = DVec3::ZERO;
        let mut sum_of_joints = DVec3::ZERO;
        for link in links {
            sum_of_joints += position;
            to_chain *= link.rotation;
            position += to_chain * link.offset;
        }

        let line = position.normalize_or_zero();
        let bulge = perpendicular_part(sum_of_joints, line);
        let is_bent = bulge.length() > 1e-7 * sum_of_joints.length();
        if is_bent { bulge } else { line.cross(self.normal(links)) }
    }
}
