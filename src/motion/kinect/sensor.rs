//! The joints that each of the three Kinect sensors tracks.
//!
//! Joints are numbered as v2 has them, with Azure's others after those.

use crate::motion::clip::Format;

pub const HIPS: usize = 0;
pub const SPINE: usize = 1;
pub const NECK: usize = 2;
pub const HEAD: usize = 3;
pub const SHOULDER_LEFT: usize = 4;
pub const ELBOW_LEFT: usize = 5;
pub const SHOULDER_RIGHT: usize = 8;
pub const ELBOW_RIGHT: usize = 9;
pub const HIP_LEFT: usize = 12;
pub const KNEE_LEFT: usize = 13;
pub const ANKLE_LEFT: usize = 14;
pub const FOOT_LEFT: usize = 15;
pub const HIP_RIGHT: usize = 16;
pub const KNEE_RIGHT: usize = 17;
pub const ANKLE_RIGHT: usize = 18;
pub const FOOT_RIGHT: usize = 19;
pub const CHEST: usize = 20;
pub const CLAVICLE_LEFT: usize = 25;
pub const CLAVICLE_RIGHT: usize = 26;
pub const NOSE: usize = 27;

/// The joints' names from Head on, where the sensors agree.
/// v1 stops after FootRight, and v2 after ThumbRight.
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

/// Where Azure's SDK lists each joint.
const AZURE_ORDER: [u8; 32] = [
    0, 1, 3, 26, 5, 6, 7, 8, 12, 13, 14, 15, 18, 19, 20, 21, 22, 23, 24, 25, 2, 9, 10, 16, 17, 4,
    11, 27, 28, 29, 30, 31,
];

/// One generation of the Kinect, with its tree of joints.
#[derive(Debug)]
pub struct Sensor {
    pub format: Format,
    /// The names of the joints before Head.
    first_names: [&'static str; 3],
    /// The parent of each joint, or -1 for the root.
    parents: &'static [i8],
    /// The joint that the shoulders hang from, which is the root of a seated figure.
    pub chest: usize,
}

pub static V1: Sensor = Sensor {
    format: Format::KinectV1,
    first_names: ["HipCenter", "Spine", "ShoulderCenter"],
    parents: &[-1, 0, 1, 2, 2, 4, 5, 6, 2, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18],
    chest: NECK,
};

pub static V2: Sensor = Sensor {
    format: Format::KinectV2,
    first_names: ["SpineBase", "SpineMid", "Neck"],
    parents: &[
        -1, 0, 20, 2, 20, 4, 5, 6, 20, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18, 1, 7, 6, 11, 10,
    ],
    chest: CHEST,
};

pub static AZURE: Sensor = Sensor {
    format: Format::KinectAzure,
    first_names: ["Pelvis", "SpineNavel", "Neck"],
    parents: &[
        -1, 0, 20, 2, 25, 4, 5, 6, 26, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18, 1, 7, 6, 11, 10, 20,
        20, 3, 3, 3, 3, 3,
    ],
    chest: CHEST,
};

/// The sensors, the oldest first.
pub static SENSORS: [&Sensor; 3] = [&V1, &V2, &AZURE];

/// How much of a figure is tracked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Posture {
    Standing,
    /// The SDK's seated mode, which tracks nothing below the chest.
    Seated,
}

impl Posture {
    pub fn leaves_out(self, joint: usize) -> bool {
        self == Self::Seated && is_below_chest(joint)
    }
}

pub fn is_below_chest(joint: usize) -> bool {
    matches!(joint, HIPS | SPINE | HIP_LEFT..=FOOT_RIGHT)
}

pub fn is_left(joint: usize) -> bool {
    joint >= HEAD && SHARED_NAMES[joint - HEAD].ends_with("Left")
}

impl Sensor {
    pub fn joint_count(&self) -> usize {
        self.parents.len()
    }

    /// Where the sensor's SDK lists a joint.
    pub fn sdk_index(&self, joint: usize) -> usize {
        if self.format == Format::KinectAzure { AZURE_ORDER[joint].into() } else { joint }
    }

    pub fn joint_name(&self, joint: usize) -> &'static str {
        match joint {
            ..HEAD => self.first_names[joint],
            CHEST if self.format == Format::KinectAzure => "SpineChest",
            _ => SHARED_NAMES[joint - HEAD],
        }
    }

    pub fn parent(&self, joint: usize) -> Option<usize> {
        usize::try_from(self.parents[joint]).ok()
    }

    /// All the joints, each after its parent.
    pub fn parents_first(&self) -> Vec<usize> {
        // Only the chest and the clavicles are numbered after their children.
        let (early, others): (Vec<usize>, Vec<usize>) =
            (NECK..self.joint_count()).partition(|&joint| {
                joint == self.chest || matches!(joint, CLAVICLE_LEFT | CLAVICLE_RIGHT)
            });
        [vec![HIPS, SPINE], early, others].concat()
    }
}
