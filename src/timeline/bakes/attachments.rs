//! Finds where each carried bone is picked up and let go, by going through those events in order of
//! time.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use super::inputs::InputHasher;
use crate::bake::{Bake, KeyHasher};
use crate::math::{Transform, Value};
use crate::timeline::Timeline;
use crate::timeline::baked_tables::{AttachmentTable, BakedTables};
use crate::timeline::dependencies::needs_of_probe;
use crate::timeline::graph::Graph;
use crate::timeline::ids::{AttachmentId, FixedValueId};
use crate::timeline::query::{Query, Space};
use crate::timeline::sample::{NewAttachments, Sample};
use crate::timeline::step::{Step, StepList};

/// A fixed-time value may feed an earlier event, which then takes a further pass over the events.
const MOST_PASSES: usize = 8;
/// A fixed-time value has settled once a pass changes it by less than this share of its size.
const SETTLED: f64 = 1e-9;

/// The bake of all of a timeline's attachments and fixed-time values, which depend on each other.
pub struct AttachmentBake<'a> {
    pub timeline: &'a Timeline,
}

/// Something to work out at one time.
#[derive(Clone, Copy)]
struct Event {
    time: f64,
    kind: EventKind,
}

/// Events at one time happen in the order of these variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum EventKind {
    Release(AttachmentId),
    Read(FixedValueId),
    PickUp(AttachmentId),
}

impl Bake for AttachmentBake<'_> {
    type Table = AttachmentTable;
    const KIND: &'static str = "attachments";

    fn hash_inputs(&self, hasher: &mut KeyHasher) {
        let graph = &self.timeline.graph;
        hasher.debug(&may_look_ahead(graph));
        hasher.debug(&self.timeline.baked.attachments.fixed_values);
        let times: Vec<f64> = graph.fixed_values.iter().map(|fixed| fixed.time.value).collect();
        hasher.numbers(&times);
        hasher.count(graph.attachments.len());

        // The table lists the attachments and the fixed-time values in this order.
        let mut inputs = InputHasher::new(self.timeline, hasher);
        let mut wanted = Vec::new();
        for attachment in &graph.attachments {
            inputs.bone_name(attachment.bone);
            wanted.push(Step::Place(attachment.bone));
        }
        for fixed in &graph.fixed_values {
            inputs.probe(fixed.probe);
            wanted.extend(needs_of_probe(graph, fixed.probe));
        }
        inputs.steps(wanted);
    }

    fn run(&self) -> AttachmentTable {
        let events = events_in_order(&self.timeline.graph);
        let mut replay = Replay::new(self.timeline);
        for _ in 0..MOST_PASSES {
            let earlier_grips = replay.table().grips.clone();
            replay.run_pass(&events);

            // A carrier that looks ahead in time may have read a grip before it was known.
            let table = replay.table();
            let grips_may_change =
                may_look_ahead(&self.timeline.graph) && table.grips != earlier_grips;
            if table.circular_value.is_none() && !grips_may_change {
                break;
            }
        }
        Arc::unwrap_or_clone(replay.tables.attachments)
    }

    fn size_of(table: &AttachmentTable) -> usize {
        size_of_val(&table.grips.raw[..]) + size_of_val(&table.fixed_values.raw[..])
    }
}

fn may_look_ahead(graph: &Graph) -> bool {
    !graph.shifts.is_empty()
}

fn events_in_order(graph: &Graph) -> Vec<Event> {
    let mut events = Vec::new();
    for (id, fixed) in graph.fixed_values.iter_enumerated() {
        events.push(Event { time: fixed.time.value, kind: EventKind::Read(id) });
    }
    for (id, attachment) in graph.attachments.iter_enumerated() {
        events.push(Event { time: attachment.from, kind: EventKind::PickUp(id) });
        if attachment.until.is_finite() {
            events.push(Event { time: attachment.until, kind: EventKind::Release(id) });
        }
    }
    events.sort_by(|a, b| a.time.total_cmp(&b.time).then(a.kind.cmp(&b.kind)));
    events
}

/// Goes through the events, sampling each with the table as the earlier ones have left it.
struct Replay<'a> {
    timeline: &'a Timeline,
    tables: BakedTables,
    sample: Sample<'a>,
    /// Many events ask the same query, so its steps are listed only once.
    step_lists: HashMap<Query, StepList>,
}

impl<'a> Replay<'a> {
    fn new(timeline: &'a Timeline) -> Self {
        Self {
            timeline,
            tables: timeline.baked.clone(),
            sample: Sample::new(timeline),
            step_lists: HashMap::new(),
        }
    }

    fn table(&mut self) -> &mut AttachmentTable {
        Arc::make_mut(&mut self.tables.attachments)
    }

    fn run_pass(&mut self, events: &[Event]) {
        self.table().circular_value = None;
        for &Event { time, kind } in events {
            match kind {
                EventKind::Release(id) => self.release(id, time),
                EventKind::Read(id) => self.read_fixed_value(id, time),
                EventKind::PickUp(id) => self.pick_up(id, time),
            }
        }
    }

    /// Samples a query just before anything is picked up at `time`.
    fn go_to(&mut self, time: f64, query: Query) {
        let steps =
            self.step_lists.entry(query).or_insert_with(|| self.timeline.steps_for([query]));
        self.sample.run(time, steps, &self.tables, NewAttachments::Ignored);
    }

    fn pick_up(&mut self, id: AttachmentId, time: f64) {
        let graph = &self.timeline.graph;
        let attachment = &graph.attachments[id];
        // Placing a bone places all of its carriers too.
        self.go_to(time, Query::Transform(attachment.bone, Space::World));

        let figures = self.sample.figures();
        let mut held =
            figures.world(attachment.carrier).inverse().after(&figures.world(attachment.bone));
        if attachment.snaps {
            let pivot = graph.bones[attachment.bone].bone.pivot;
            held = Transform {
                scale: held.scale,
                translation: figures.own_tail(attachment.carrier) - pivot * held.scale,
                ..Transform::IDENTITY
            };
        }
        self.table().grips[id].held = held;
    }

    fn release(&mut self, id: AttachmentId, time: f64) {
        let carrier = self.timeline.graph.attachments[id].carrier;
        self.go_to(time, Query::Transform(carrier, Space::World));

        let carrier_world = self.sample.transform(carrier, Space::World);
        let grip = &mut self.table().grips[id];
        grip.released = carrier_world.after(&grip.held);
    }

    fn read_fixed_value(&mut self, id: FixedValueId, time: f64) {
        let probe = self.timeline.graph.fixed_values[id].probe;
        self.go_to(time, Query::Value(probe));

        let value = self.sample.read(probe);
        let table = self.table();
        let earlier = mem::replace(&mut table.fixed_values[id], value);
        if has_changed(earlier, value) {
            table.circular_value = Some(id);
        }
    }
}

fn has_changed(earlier: Value, value: Value) -> bool {
    (value - earlier).length() > SETTLED * value.length() || value.size() != earlier.size()
}

#[cfg(test)]
mod tests {
    use crate::timeline::Entity;
    use crate::timeline::dependencies::needs_now;
    use crate::timeline::step::Step;
    use crate::timeline::testing::{timeline_of, value_at};

    /// Each hand moves one unit a frame: `Left` along x, and `Right` along y.
    const HANDS: &str = "FRAMES:100\nBONE:Left\nBONE:Right\nBONE:Ball:head=<0,0,5>\n\
        EXPR:Left.translate:<frame, 0, 0>\nEXPR:Right.translate:<0, frame, 0>\n";

    #[test]
    fn a_bone_moves_with_each_carrier_in_turn_and_stays_where_it_is_let_go() {
        let lines = "ATTACH:Ball:to=Left:from=2\nATTACH:Ball:to=Right:from=5:until=9";
        let timeline = timeline_of(&format!("{HANDS}{lines}"));

        assert_eq!(value_at(&timeline, "Ball.head", 1.0).parts(), [0.0, 0.0, 5.0]);
        assert_eq!(value_at(&timeline, "Ball.head", 4.0).parts(), [2.0, 0.0, 5.0]);
        assert_eq!(value_at(&timeline, "Ball.head", 50.0).parts(), [3.0, 4.0, 5.0]);
    }

    #[test]
    fn a_bone_needs_each_carrier_once_however_often_it_changes_hands() {
        let lines = "FOR:i=1..40:ATTACH:Ball:to=Left:from=2*i\n\
            FOR:i=1..40:ATTACH:Ball:to=Right:from=2*i+1";
        let timeline = timeline_of(&format!("{HANDS}{lines}"));
        let Entity::Bone(ball) = timeline.graph.names["Ball"] else { panic!("Ball is a bone") };

        // It needs its own pose, and the places of the two hands.
        assert_eq!(timeline.graph.attachments.len(), 80);
        assert_eq!(needs_now(&timeline.graph, Step::Place(ball)).len(), 3);
    }
}
