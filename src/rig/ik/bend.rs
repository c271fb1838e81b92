//! Bends the joints after the root until the chain spans a given distance.

use glam::{DQuat, DVec3};

use super::link::Handle;
use super::{Link, tip};
use crate::math::{bisect, square_to, turn_angle};

/// A side with fewer degrees than this is slack, not somewhere to bend to.
const SLACK: f64 = 45.0;

#[derive(Clone, Copy, Debug)]
struct Joint {
    start: Link,
    /// In the link's own frame.
    axis: DVec3,
    /// The turn that would straighten it.
    to_straight: f64,
    /// 1 or -1: the way that it curls.
    side: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Bend {
    joints: Vec<Joint>,
}

/// Which way the joints bend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    /// As they are keyed, or as their limits suggest.
    Natural,
    Flipped,
    /// Those that are free to choose curl about this axis, in the chain's frame.
    About(DVec3),
}

impl Bend {
    pub fn span_distance(&mut self, links: &mut [Link], distance: f64, side: Side) {
        self.survey(links, side);
        match links {
            [_] => {}
            [root, elbow] => bend_elbow(root.offset, elbow, &self.joints[0], distance),
            _ => self.bend_all(links, distance, side == Side::Flipped),
        }
    }

    /// Decides how each joint will bend.
    pub fn survey(&mut self, links: &[Link], wanted: Side) {
        self.joints.clear();
        let (mut incoming, mut carrier, mut lead) = (links[0].offset, links[0].rotation, None);
        for &link in &links[1..] {
            (incoming, carrier) = (link.rotation.conjugate() * incoming, carrier * link.rotation);
            let Handle { mut axis, room } = link.bending_handle(incoming, link.offset);
            let mut to_straight = turn_angle(link.offset, incoming, axis);
            let forward = (room.max - to_straight).min(180.0);
            let backward = (to_straight - room.min).min(180.0);
            let is_two_sided = forward.min(backward) >= SLACK || forward == backward;
            let mut side = if to_straight.abs() > 1e-7 && is_two_sided {
                Some(-to_straight.signum())
            } else {
                (forward != backward).then(|| (forward - backward).signum())
            };
            if let Side::About(normal) = wanted
                && is_two_sided
            {
                axis = carrier.conjugate() * normal;
                (to_straight, side) = (turn_angle(link.offset, incoming, axis), Some(1.0));
            }
            lead = lead.or(side.map(|side| carrier * axis * side));
            self.joints.push(Joint { start: link, axis, to_straight, side: side.unwrap_or(0.0) });
            if link.offset != DVec3::ZERO {
                incoming = link.offset;
            }
        }

        // A joint with no preference follows the first that has one, or the two would make an S.
        let mut carrier = links[0].rotation;
        for joint in &mut self.joints {
            carrier *= joint.start.rotation;
            if joint.side == 0.0 {
                let opposes = lead.is_some_and(|lead| lead.dot(carrier * joint.axis) < -0.5);
                joint.side = if opposes { -1.0 } else { 1.0 };
            }
            if wanted == Side::Flipped {
                joint.side = -joint.side;
            }
        }
    }

    /// Straightens or curls every joint alike, which keeps the keyed shape as far as it can.
    fn bend_all(&self, links: &mut [Link], distance: f64, flipped: bool) {
        // An amount from -1 to 0 goes from straight to keyed; above 0 it is degrees of curl.
        let mut span = |amount: f64| {
            for (link, joint) in links[1..].iter_mut().zip(&self.joints) {
                let straightening = if flipped { 1.0 } else { (-amount).max(0.0) };
                *link = joint.start;
                link.turn(
                    joint.axis,
                    straightening * joint.to_straight + amount.max(0.0) * joint.side,
                );
            }
            tip(links).length()
        };
        let amount = if span(0.0) > distance {
            let step = 90.0 / (self.joints.len() + 1) as f64;
            // Once the chain has curled right round, more curl takes the tip away again.
            let mut wants_more = |amount: f64| {
                let now = span(amount);
                now > distance && span(amount + 0.01 * step) < now
            };
            let steps = (1..12).find(|&count| !wants_more(f64::from(count) * step)).unwrap_or(12);
            bisect(f64::from(steps - 1) * step, f64::from(steps) * step, wants_more)
        } else if span(-1.0) <= distance * (1.0 + 1e-14) {
            -1.0
        } else {
            bisect(0.0, -1.0, |amount| span(amount) <= distance)
        };
        span(amount);
    }

    /// The axis that the first joint curls about, in the chain's frame.
    pub fn normal(&self, links: &[Link]) -> DVec3 {
        match (links, self.joints.first()) {
            ([root, next, ..], Some(joint)) => {
                root.rotation * (next.rotation * joint.axis) * joint.side
            }
            _ => links[0].rotation * DVec3::Z,
        }
    }

    /// The way that the joints stand out from the line to the tip, or would if the chain bent.
    pub fn bulge(&self, links: &[Link]) -> DVec3 {
        let (mut rotation, mut joint, mut joints) = (DQuat::IDENTITY, DVec3::ZERO, DVec3::ZERO);
        for link in links {
            joints += joint;
            rotation *= link.rotation;
            joint += rotation * link.offset;
        }
        let line = joint.normalize_or_zero();
        let bulge = square_to(joints, line);
        if bulge.length() > 1e-7 * joints.length() { bulge } else { line.cross(self.normal(links)) }
    }
}

/// The law of cosines, in the plane square to the elbow's axis.
fn bend_elbow(upper: DVec3, elbow: &mut Link, joint: &Joint, distance: f64) {
    let (upper, lower) = (elbow.rotation.conjugate() * upper, elbow.offset);
    let in_plane = square_to(upper, joint.axis).length() * square_to(lower, joint.axis).length();
    if in_plane <= 1e-12 * upper.length() * lower.length() {
        return;
    }
    let dot = (distance * distance - upper.length_squared() - lower.length_squared()) / 2.0;
    let cos = (dot - upper.dot(joint.axis) * lower.dot(joint.axis)) / in_plane;
    // The arc cosine would magnify the last bit of a straight arm into a visible millionth.
    let cos = if cos.abs() > 1.0 - 1e-14 { cos.signum() } else { cos };
    elbow.turn(joint.axis, joint.to_straight + joint.side * libm::acos(cos).to_degrees());
}
