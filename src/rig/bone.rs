//! A bone's fixed description, and its pose at one moment.

use glam::{DQuat, DVec3};

use super::{Channel, Limits};
use crate::math::{Axis, Order, Transform, Value, rotation_about};

index_vec::define_index_type! { pub struct BoneId = u32; }

#[derive(Clone, Debug)]
pub struct Bone {
    pub name: String,
    pub parent: Option<BoneId>,
    /// The unit direction from joint to tail, in its own frame.
    pub axis: DVec3,
    /// Where its frame sits in its parent's; at the parent's tail if `None`.
    pub head: Option<DVec3>,
    /// Its joint, in its own frame.
    pub pivot: DVec3,
    pub hinge: Axis,
    /// Whether IK may turn it about the hinge only.
    pub is_hinged: bool,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug)]
pub struct BonePose {
    /// In its parent's frame.
    pub joint: DVec3,
    /// About the joint, from its own frame to its parent's.
    pub rotation: DQuat,
    pub scale: f64,
    /// From joint to tail, in its own frame.
    pub reach: DVec3,
    /// The rotation as angles in the bone's order, where the script gave it that way. They can
    /// tell 200 degrees from -160, which a quaternion cannot.
    pub angles: Option<DVec3>,
}

impl BonePose {
    pub const REST: Self = Self {
        joint: DVec3::ZERO,
        rotation: DQuat::IDENTITY,
        scale: 1.0,
        reach: DVec3::ZERO,
        angles: None,
    };

    /// The joint's position, in parent space.
    pub fn translation(&self) -> DVec3 {
        self.joint
    }

    /// The length of the bone, in joint space.
    pub fn length(&self) -> f64 {
        self.reach.length()
    }

    pub fn uniform_scale(&self) -> f64 {
        self.scale
    }
}

impl Bone {
    /// A bone of no length at its parent's origin, free to turn any way.
    pub fn plain(name: String, parent: Option<BoneId>) -> Self {
        Self {
            name,
            parent,
            axis: DVec3::X,
            head: Some(DVec3::ZERO),
            pivot: DVec3::ZERO,
            hinge: Axis::Z,
            is_hinged: false,
            limits: Limits::none(Order::XYZ),
        }
    }

    /// Its joint in its parent's frame, given its `translate` channel.
    pub fn joint(&self, parent_tail: DVec3, translate: Option<Value>) -> DVec3 {
        self.head.unwrap_or(parent_tail)
            + self.pivot
            + translate.map_or(DVec3::ZERO, Value::to_vec3)
    }

    /// The pose that its channels give it, and whether a limit had to change that.
    /// A channel that the script never mentions is `None`.
    pub fn pose(
        &self,
        parent_tail: DVec3,
        channel: impl Fn(Channel) -> Option<Value>,
    ) -> (BonePose, bool) {
        let number = |which| channel(which).map(|value: Value| value.part(0));
        let mut pose = BonePose {
            joint: self.joint(parent_tail, channel(Channel::Translate)),
            scale: number(Channel::Scale).unwrap_or(1.0),
            reach: self.axis * number(Channel::Length).unwrap_or(0.0),
            ..BonePose::REST
        };
        let (angle, rotate) = (number(Channel::Angle).unwrap_or(0.0), rotate_angles(&channel));
        let (order, parts) = (self.limits.order, rotate.unwrap_or_default());
        let orient = channel(Channel::Orient).map(Value::to_rotation);

        // The hinge angle simply adds, unless a turn about another axis comes between the two.
        let mut earlier = order.0.into_iter().take_while(|&axis| axis != self.hinge);
        let adds = angle == 0.0 || earlier.all(|axis| parts[axis.index()] == 0.0);
        if orient.is_some() || !adds {
            let hinged = rotation_about(self.hinge.unit(), angle);
            pose.rotation = orient.unwrap_or_default() * order.rotation(parts) * hinged;
            let clamped = self.limits.constrain(&mut pose.rotation);
            return (pose, clamped);
        }
        // A lone hinge angle counts in full, so that 350 is far beyond a limit of 20. In any
        // other rotation it is the same as -10.
        let written = parts + self.hinge.unit() * angle;
        let wanted = if rotate.is_some() { self.limits.unwind(written) } else { written };
        let allowed = self.limits.clamp(wanted);
        pose.rotation = order.rotation(allowed);
        pose.angles = Some(allowed);
        (pose, !allowed.abs_diff_eq(wanted, 1e-9))
    }

    /// Changes `pose` so that [`Self::local`] gives `local`.
    pub fn pose_from_local(&self, pose: &mut BonePose, local: Transform) {
        pose.joint = local.point(self.pivot);
        pose.rotation = local.rotation;
        pose.scale = local.scale;
    }

    /// Its tail in its own frame.
    pub fn tail(&self, pose: &BonePose) -> DVec3 {
        self.pivot + pose.reach
    }

    /// From the bone's own frame to its parent's.
    pub fn local(&self, pose: &BonePose) -> Transform {
        let about_joint =
            Transform { scale: pose.scale, rotation: pose.rotation, translation: pose.joint };
        if self.pivot == DVec3::ZERO {
            return about_joint;
        }
        Transform { translation: about_joint.point(-self.pivot), ..about_joint }
    }
}

/// The `rotate` channel with any single parts laid over it.
pub fn rotate_angles(channel: impl Fn(Channel) -> Option<Value>) -> Option<DVec3> {
    let mut angles = channel(Channel::Rotate).map(Value::to_vec3);
    for axis in Axis::ALL {
        if let Some(part) = channel(Channel::RotatePart(axis)) {
            angles.get_or_insert_default()[axis.index()] = part.part(0);
        }
    }
    angles
}
