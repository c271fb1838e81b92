//! The joints of the two Kinect skeletons, in the SDKs' order.

use crate::motion::Format;

pub const HIPS: usize = 0;
pub const SPINE: usize = 1;
pub const SHOULDER_LEFT: usize = 4;
pub const SHOULDER_RIGHT: usize = 8;
pub const HIP_LEFT: usize = 12;
pub const HIP_RIGHT: usize = 16;

/// From Head on, the two versions agree; v1 stops after FootRight.
const SHARED_NAMES: [&str; 22] = [
    "Head",
    "ShoulderLeft",
    "ElbowLeft",
    "WristLeft",
    "HandLeft",
    "ShoulderRight",
    "ElbowRight",
    "WristRight",
    "HandRight",
    "HipLeft",
    "KneeLeft",
    "AnkleLeft",
    "FootLeft",
    "HipRight",
    "KneeRight",
    "AnkleRight",
    "FootRight",
    "SpineShoulder",
    "HandTipLeft",
    "ThumbLeft",
    "HandTipRight",
    "ThumbRight",
];

#[derive(Debug)]
pub struct Body {
    pub format: Format,
    first_names: [&'static str; 3],
    parents: &'static [i8],
    /// The joint that the shoulders hang from, which is the root of a seated figure.
    pub chest: usize,
}

pub static V1: Body = Body {
    format: Format::KinectV1,
    first_names: ["HipCenter", "Spine", "ShoulderCenter"],
    parents: &[-1, 0, 1, 2, 2, 4, 5, 6, 2, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18],
    chest: 2,
};

pub static V2: Body = Body {
    format: Format::KinectV2,
    first_names: ["SpineBase", "SpineMid", "Neck"],
    parents: &[
        -1, 0, 20, 2, 20, 4, 5, 6, 20, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18, 1, 7, 6, 11, 10,
    ],
    chest: 20,
};

impl Body {
    pub fn len(&self) -> usize {
        self.parents.len()
    }

    pub fn name(&self, joint: usize) -> &'static str {
        if joint < 3 { self.first_names[joint] } else { SHARED_NAMES[joint - 3] }
    }

    pub fn parent(&self, joint: usize) -> Option<usize> {
        usize::try_from(self.parents[joint]).ok()
    }

    /// Whether seated mode leaves this joint out.
    pub fn is_lower(&self, joint: usize) -> bool {
        matches!(joint, HIPS | SPINE | HIP_LEFT..20)
    }

    /// The joints with each after its parent: v2 lists its chest after the chest's children.
    pub fn parents_first(&self) -> impl Iterator<Item = usize> {
        [HIPS, SPINE, self.chest].into_iter().chain((2..self.len()).filter(|&it| it != self.chest))
    }
}
