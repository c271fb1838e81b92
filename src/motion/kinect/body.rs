//! The joints of the three Kinect skeletons. They are numbered as v2 has them, with Azure's others after.

use crate::motion::Format;

pub const HIPS: usize = 0;
pub const SPINE: usize = 1;
pub const NECK: usize = 2;
pub const HEAD: usize = 3;
pub const SHOULDER_LEFT: usize = 4;
pub const SHOULDER_RIGHT: usize = 8;
pub const HIP_LEFT: usize = 12;
pub const HIP_RIGHT: usize = 16;

/// From Head on, the versions agree. v1 stops after FootRight, and v2 after ThumbRight.
const SHARED_NAMES: [&str; 29] = [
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
    "ClavicleLeft",
    "ClavicleRight",
    "Nose",
    "EyeLeft",
    "EarLeft",
    "EyeRight",
    "EarRight",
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

pub static AZURE: Body = Body {
    format: Format::KinectAzure,
    first_names: ["Pelvis", "SpineNavel", "Neck"],
    parents: &[
        -1, 0, 20, 2, 25, 4, 5, 6, 26, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18, 1, 7, 6, 11, 10, 20,
        20, 3, 3, 3, 3, 3,
    ],
    chest: 20,
};

/// Where Azure's SDK lists each joint.
const AZURE_ORDER: [u8; 32] = [
    0, 1, 3, 26, 5, 6, 7, 8, 12, 13, 14, 15, 18, 19, 20, 21, 22, 23, 24, 25, 2, 9, 10, 16, 17, 4,
    11, 27, 28, 29, 30, 31,
];

pub static ALL: [&Body; 3] = [&V1, &V2, &AZURE];

impl Body {
    /// Where its SDK lists a joint.
    pub fn place_of(&self, joint: usize) -> usize {
        if self.format == Format::KinectAzure { AZURE_ORDER[joint].into() } else { joint }
    }

    pub fn len(&self) -> usize {
        self.parents.len()
    }

    pub fn name(&self, joint: usize) -> &'static str {
        match joint {
            ..HEAD => self.first_names[joint],
            20 if self.format == Format::KinectAzure => "SpineChest",
            _ => SHARED_NAMES[joint - HEAD],
        }
    }

    pub fn parent(&self, joint: usize) -> Option<usize> {
        usize::try_from(self.parents[joint]).ok()
    }

    /// Whether seated mode leaves this joint out.
    pub fn is_lower(&self, joint: usize) -> bool {
        matches!(joint, HIPS | SPINE | HIP_LEFT..20)
    }

    /// The joints with each after its parent: the chest and the clavicles are numbered after their children.
    pub fn parents_first(&self) -> impl Iterator<Item = usize> {
        let is_early = |&joint: &usize| joint == self.chest || matches!(joint, 25 | 26);
        [HIPS, SPINE]
            .into_iter()
            .chain((2..self.len()).filter(is_early))
            .chain((2..self.len()).filter(move |joint| !is_early(joint)))
    }
}
