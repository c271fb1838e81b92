//! Builds the tree of bones.

use glam::DVec3;

use super::Compiler;
use crate::diagnostic::{Diagnostic, nearest, quoted};
use crate::formula::describe_size;
use crate::math::{Axis, Order, Transform, Value};
use crate::order::{describe_cycle, order};
use crate::rig::{Bone, BoneId, Channel, Limit, Limits, rotate_angles};
use crate::script::{BoneLine, Name};
use crate::source::{Span, Spanned};
use crate::timeline::{Entity, Recorded, RiggedBone};

/// The error for a value of the wrong size for its channel.
pub fn check_size(channel: Channel, size: usize, span: Span) -> Result<(), Diagnostic> {
    if channel.accepts(size) {
        return Ok(());
    }
    let message =
        format!("`{}` takes {}, not {}", channel.name(), channel.expects(), describe_size(size));
    Err(Diagnostic::error(message).at(span))
}

pub fn check_value(channel: Channel, value: &Spanned<Value>) -> Result<Value, Diagnostic> {
    check_size(channel, value.value.size(), value.span)?;
    if value.value.size() == 4 && value.value.length() == 0.0 {
        let error = Diagnostic::error("a quaternion of all zeros is no rotation").at(value.span);
        return Err(error.help("`<0,0,0,1>` leaves a bone as it is"));
    }
    Ok(value.value)
}

fn bone_of(line: &BoneLine) -> Bone {
    Bone {
        name: line.name.value.clone(),
        parent: None,
        axis: line.axis.unwrap_or(DVec3::X),
        head: line.head.or(line.pivot.map(|_| DVec3::ZERO)),
        pivot: line.pivot.unwrap_or_default(),
        hinge: line.hinge.unwrap_or(Axis::Z),
        is_hinged: line.hinge.is_some(),
        limits: Limits {
            order: line.order.unwrap_or(Order::XYZ),
            axes: line.limits.map(|limit| limit.unwrap_or(Limit::FREE)),
        },
    }
}

impl Compiler<'_> {
    pub(super) fn add_bone(
        &mut self,
        bone: Bone,
        span: Span,
        recorded: Option<Recorded>,
    ) -> Option<BoneId> {
        let index = self.graph.bones.next_idx();
        if !self.declare(&span.holding(bone.name.clone()), Entity::Bone(index)) {
            return None;
        }
        self.graph.bones.push(RiggedBone {
            bone,
            span,
            rest: Transform::IDENTITY,
            children: Vec::new(),
            channels: [None; _],
            recorded,
            solver: None,
            follows: Vec::new(),
            holds: Vec::new(),
            played: None,
        });
        Some(index)
    }

    pub(super) fn add_bones(&mut self) {
        let mut parents: Vec<(BoneId, &Name)> = Vec::new();
        let mut ends = std::collections::HashMap::new();
        let mut inherits_axis = std::collections::HashSet::new();
        for line in self.script.bones() {
            let Some(bone) = self.add_bone(bone_of(line), line.name.span, None) else { continue };
            parents.extend(line.parent.as_ref().map(|parent| (bone, parent)));
            inherits_axis.extend((line.axis.is_none() && line.ends.is_none()).then_some(bone));
            ends.extend(line.ends.map(|points| (bone, points)));
            for (channel, value) in &line.channels {
                let checked = self.problems.note(check_value(*channel, value));
                self.own_values.extend(checked.map(|value| ((bone, *channel), value)));
            }
        }
        let carriers = self.script.motions().map(|line| (&line.name, &line.parent));
        for (name, parent) in
            carriers.chain(self.script.models().map(|line| (&line.name, &line.parent)))
        {
            if let (Some(&Entity::Bone(carrier)), Some(parent)) =
                (self.graph.names.get(&name.value), parent)
            {
                parents.push((carrier, parent));
            }
        }
        for (bone, parent) in parents {
            let parent = self.find_bone(parent);
            self.orphans.extend(parent.is_none().then_some(bone));
            self.graph.bones[bone].bone.parent = parent;
        }
        self.order_bones();

        let mut rests = self.recorded_rests();
        for index in self.bone_order.clone() {
            let bones = &mut self.graph.bones;
            if let Some(parent) = bones[index].bone.parent {
                bones[parent].children.push(index);
                if inherits_axis.contains(&index) {
                    bones[index].bone.axis = bones[parent].bone.axis;
                }
            }
            if let Some(&points) = ends.get(&index) {
                let parent = bones[index]
                    .bone
                    .parent
                    .map_or(Transform::IDENTITY, |parent| rests.bones[parent].world);
                self.span_points(index, points.map(|point| parent.inverse_point(point)));
            }
            self.add_rest(index, &mut rests);
        }
    }

    /// Lays a bone between two points of its parent's frame.
    fn span_points(&mut self, index: BoneId, [from, to]: [DVec3; 2]) {
        let bone = &mut self.graph.bones[index].bone;
        (bone.head, bone.axis) = (Some(from), (to - from).normalize_or(DVec3::X));
        self.own_values.insert((index, Channel::Length), Value::number(from.distance(to)));
    }

    fn order_bones(&mut self) {
        let bones = &mut self.graph.bones;
        let ordered =
            order(bones.len(), |index| bones[index].bone.parent.map(BoneId::index).into_iter());
        for cycle in ordered.cycles {
            let names =
                describe_cycle(cycle.iter().map(|&index| bones[index].bone.name.clone()).collect());
            let error = Diagnostic::error(format!("these bones are their own ancestors: {names}"));
            self.problems.push(
                error.at(bones[cycle[0]].span).help("make one of them a root, with no `parent`"),
            );
            // Cutting the link that closed the loop leaves the order sound.
            bones[cycle[cycle.len() - 1]].bone.parent = None;
        }
        self.bone_order = ordered.order.into_iter().map(BoneId::new).collect();
    }

    /// A channel's value when no track drives it.
    pub(super) fn own_value(&self, bone: BoneId, channel: Channel) -> Value {
        let own = |channel| self.own_values.get(&(bone, channel)).copied();
        let rotate = rotate_angles(own).unwrap_or_default();
        match channel {
            Channel::Rotate => Value::from_vec3(rotate),
            Channel::RotatePart(axis) => Value::number(rotate[axis.index()]),
            _ => own(channel).unwrap_or(channel.neutral()),
        }
    }

    /// The channel that a dotted name drives, or `None` if it does not start with a bone.
    pub(super) fn channel_named(
        &self,
        name: &str,
    ) -> Option<Result<(BoneId, Channel), Diagnostic>> {
        let (Entity::Bone(bone), suffix) = self.graph.split(name)? else { return None };
        let RiggedBone { bone: Bone { name: bone_name, .. }, recorded, .. } =
            &self.graph.bones[bone];
        Some(match Channel::named(suffix) {
            _ if suffix.is_empty() || !self.morphs_named(name).is_empty() => return None,
            Some(Channel::Length) if matches!(recorded, Some(Recorded::Joint { .. })) => {
                Err(Diagnostic::error("a recorded joint's length comes from its recording"))
            }
            Some(channel) => Ok((bone, channel)),
            None => {
                let names = Channel::ALL.map(Channel::name);
                let guess = nearest(suffix, names);
                Err(Diagnostic::error(format!("`{bone_name}` has no channel {}", quoted(suffix)))
                    .help(format!("a bone's channels are {}", names.join(", ")))
                    .prefer_help(guess.map(|guess| format!("did you mean `{bone_name}.{guess}`?"))))
            }
        })
    }
}
