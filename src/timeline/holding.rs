//! Bones that others carry. Where each is gripped and let go is found once, in order of time.

use super::graph::PinId;
use super::{Query, Sample, Space, Timeline};
use crate::diagnostic::Diagnostic;
use crate::math::Transform;
use crate::rig::BoneId;

/// A pin may feed a grip that is earlier than it, which takes a further pass.
const MOST_PASSES: usize = 8;

/// In the order that they happen at one time. A hold is given by its bone and its place there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Release(BoneId, usize),
    Pin(PinId),
    Grab(BoneId, usize),
}

impl Sample<'_> {
    /// Poses a bone so that it is where its holds put it, if any has begun.
    pub(super) fn follow_holds(&mut self, index: BoneId) {
        let (rigged, time) = (&self.graph.bones[index], self.time);
        let has_begun = |from: f64| from < time || (from == time && !self.is_before_grabs);
        let Some(hold) =
            rigged.holds[..rigged.holds.partition_point(|hold| has_begun(hold.from))].last()
        else {
            return;
        };
        let world =
            if time < hold.until { self.worlds[hold.carrier].after(&hold.grip) } else { hold.left };
        let (local, pose) =
            (self.parent_world(index).inverse().after(&world), &mut self.poses[index]);
        (pose.joint, pose.rotation, pose.scale, pose.angles) =
            (local.point(rigged.bone.pivot), local.rotation, local.scale, None);
    }
}

impl Timeline {
    pub(super) fn settle_holds(&mut self) -> Result<(), Diagnostic> {
        let pins = self.graph.pins.iter_enumerated();
        let mut events: Vec<(f64, Event)> =
            pins.map(|(id, pin)| (pin.time.value, Event::Pin(id))).collect();
        for (bone, rigged) in self.graph.bones.iter_enumerated() {
            for (place, hold) in rigged.holds.iter().enumerate() {
                events.push((hold.from, Event::Grab(bone, place)));
                events.extend(
                    hold.until.is_finite().then_some((hold.until, Event::Release(bone, place))),
                );
            }
        }
        events.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

        let mut unsettled = None;
        for _ in 0..MOST_PASSES {
            let earlier = self.grips();
            unsettled = events
                .iter()
                .fold(None, |found, &(time, event)| self.settle(time, event).or(found));
            // A carrier that looks ahead in time may have read a grip before it was known.
            if unsettled.is_none() && (self.schedule.shifts.is_empty() || self.grips() == earlier) {
                break;
            }
        }
        unsettled.map_or(Ok(()), |pin| {
            let error = Diagnostic::error("where the bone is at this time depends on this very value").at(self.graph.pins[pin].time.span);
            Err(error.help("choose a time at which it lies still: before it is picked up, or after it is let go"))
        })
    }

    fn grips(&self) -> Vec<[Transform; 2]> {
        let holds = self.graph.bones.iter().flat_map(|rigged| &rigged.holds);
        holds.map(|hold| [hold.grip, hold.left]).collect()
    }

    /// The state just before anything is picked up at `time`.
    fn before_grabs(&self, time: f64, query: Query) -> Sample<'_> {
        let mut sample = Sample::new(self);
        sample.is_before_grabs = true;
        sample.go_to(time, &self.steps_for([query]));
        sample
    }

    /// Returns a pin if its value has changed.
    fn settle(&mut self, time: f64, event: Event) -> Option<PinId> {
        match event {
            Event::Release(bone, place) => {
                let hold = &self.graph.bones[bone].holds[place];
                let carrier = self
                    .before_grabs(time, Query::Transform(hold.carrier, Space::World))
                    .worlds[hold.carrier];
                self.graph.bones[bone].holds[place].left = carrier.after(&hold.grip);
            }
            Event::Grab(bone, place) => {
                let (sample, bones) = (
                    self.before_grabs(time, Query::Transform(bone, Space::World)),
                    &self.graph.bones,
                );
                let hold = &bones[bone].holds[place];
                let mut grip = sample.worlds[hold.carrier].inverse().after(&sample.worlds[bone]);
                if hold.snaps {
                    let tail = bones[hold.carrier].bone.tail(&sample.poses[hold.carrier]);
                    grip = Transform {
                        scale: grip.scale,
                        translation: tail - bones[bone].bone.pivot * grip.scale,
                        ..Transform::IDENTITY
                    };
                }
                self.graph.bones[bone].holds[place].grip = grip;
            }
            Event::Pin(id) => {
                let probe = self.graph.pins[id].probe;
                let value = self.before_grabs(time, Query::Value(probe)).read(probe);
                let earlier = std::mem::replace(&mut self.graph.pins[id].value, value);
                return ((value - earlier).length() > 1e-9 * value.length()
                    || value.size() != earlier.size())
                .then_some(id);
            }
        }
        None
    }
}
