//! A bone's fixed description, and the pose that its channels give it.

use glam::{DQuat, DVec3};

use super::channel::Channel;
use super::limits::Limits;
use crate::math::{Axis, Order, Transform, Value, rotation_about};
use crate::skeleton::JointPose;

index_vec::define_index_type! {
    /// One bone of a timeline: the script's own, or a joint of a recording or a model.
    pub struct BoneId = u32;
}

/// What never changes about a bone that a script can drive.
#[derive(Clone, Debug)]
pub struct Bone {
    pub name: String,
    pub parent: Option<BoneId>,
    /// The unit direction from its joint to its tail, in joint space.
    pub axis: DVec3,
    /// The origin of its joint space, in parent space. With `None`, that is the parent's tail.
    pub head: Option<DVec3>,
    /// The point that it turns about, in joint space.
    pub pivot: DVec3,
    /// The axis that its `angle` channel turns about.
    pub hinge: Axis,
    /// Whether IK may turn it only about the hinge.
    pub is_hinged: bool,
    pub limits: Limits,
}

/// The pose that a bone's channels give it.
#[derive(Clone, Copy, Debug)]
pub struct KeyedPose {
    pub pose: JointPose,
    /// The rotation as angles in the bone's order, where the script gave it that way. Angles can
    /// tell 200 degrees from -160, which a quaternion cannot.
    pub angles: Option<DVec3>,
    /// Whether a limit changed the rotation.
    pub is_clamped: bool,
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

    /// The position of its joint, given its `translate` channel. The result and `parent_tail` are
    /// in parent space.
    pub fn joint(&self, parent_tail: DVec3, translate: Option<Value>) -> DVec3 {
        let translate = translate.map_or(DVec3::ZERO, Value::to_vec3);
        self.head.unwrap_or(parent_tail) + self.pivot + translate
    }

    /// The pose that its channels give it. `channel` gives `None` for one that the script never
    /// mentions, and `parent_tail` is in parent space.
    pub fn pose(
        &self,
        parent_tail: DVec3,
        channel: impl Fn(Channel) -> Option<Value>,
    ) -> KeyedPose {
        let mut pose = JointPose {
            translation: self.joint(parent_tail, channel(Channel::Translate)),
            rotation: DQuat::IDENTITY,
            scale: DVec3::splat(number_or(channel(Channel::Scale), 1.0)),
            tail: self.axis * number_or(channel(Channel::Length), 0.0),
        };
        let hinge_angle = number_or(channel(Channel::Angle), 0.0);
        let rotate = rotate_angles(&channel);
        let rotate_or_zero = rotate.unwrap_or_default();
        let orient = channel(Channel::Orient).map(Value::to_rotation);

        if orient.is_some() || !self.hinge_angle_adds(hinge_angle, rotate_or_zero) {
            pose.rotation = orient.unwrap_or_default()
                * self.limits.order.rotation(rotate_or_zero)
                * rotation_about(self.hinge.unit(), hinge_angle);
            let is_clamped = self.limits.constrain(&mut pose.rotation);
            return KeyedPose { pose, angles: None, is_clamped };
        }

        // A lone hinge angle counts in full, so that 350 is far beyond a limit of 20. In any other
        // rotation it is the same as -10.
        let written = rotate_or_zero + self.hinge.unit() * hinge_angle;
        let wanted = if rotate.is_some() { self.limits.unwind(written) } else { written };
        let allowed = self.limits.clamp(wanted);
        pose.rotation = self.limits.order.rotation(allowed);
        KeyedPose { pose, angles: Some(allowed), is_clamped: !allowed.abs_diff_eq(wanted, 1e-9) }
    }

    /// Whether the hinge angle can simply be added to the `rotate` angle about the same axis. It
    /// can, unless a turn about another axis comes between the two.
    fn hinge_angle_adds(&self, hinge_angle: f64, rotate: DVec3) -> bool {
        let mut earlier_axes =
            self.limits.order.0.into_iter().take_while(|&axis| axis != self.hinge);
        hinge_angle == 0.0 || earlier_axes.all(|axis| rotate[axis.index()] == 0.0)
    }

    /// The position of its tail, in joint space.
    pub fn tail(&self, pose: &JointPose) -> DVec3 {
        self.pivot + pose.tail
    }

    /// The transform from its joint space to parent space.
    pub fn local(&self, pose: &JointPose) -> Transform {
        let about_joint = Transform {
            scale: pose.uniform_scale(),
            rotation: pose.rotation,
            translation: pose.translation,
        };
        if self.pivot == DVec3::ZERO {
            return about_joint;
        }
        Transform { translation: about_joint.point(-self.pivot), ..about_joint }
    }

    /// Changes `pose` so that [`Self::local`] gives `local`.
    pub fn pose_from_local(&self, pose: &mut JointPose, local: Transform) {
        pose.translation = local.point(self.pivot);
        pose.rotation = local.rotation;
        pose.scale = DVec3::splat(local.scale);
    }
}

fn number_or(value: Option<Value>, default: f64) -> f64 {
    value.map_or(default, |value| value.part(0))
}

/// The `rotate` channel, with any of its single parts laid over it.
pub fn rotate_angles(channel: impl Fn(Channel) -> Option<Value>) -> Option<DVec3> {
    let mut angles = channel(Channel::Rotate).map(Value::to_vec3);
    for axis in Axis::ALL {
        if let Some(part) = channel(Channel::RotatePart(axis)) {
            angles.get_or_insert_default()[axis.index()] = part.part(0);
        }
    }
    angles
}
