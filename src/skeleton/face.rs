//! The joints that turn a figure's face.

use glam::DVec3;

use super::figure::Figure;
use super::humanoid::{is_eye, is_head};

/// How much of a turn of the head the chest makes, and the neck's joints together.
const CHEST_SHARE: f64 = 0.2;
const NECK_SHARE: f64 = 0.35;

/// A figure's head, with the joints below it that help it turn.
#[derive(Clone, Debug)]
pub struct Face {
    /// The joints from the chest or the neck up to the head, each a child of the one before.
    pub joints: Vec<usize>,
    /// For each of those, the share of the head's turn that it and those below have made.
    pub shares: Vec<f64>,
    pub eyes: Vec<usize>,
}

impl Face {
    /// The face of a person, or of any other figure that has a joint called head.
    pub fn of(figure: &Figure) -> Option<Self> {
        let skeleton = &figure.skeleton;
        let mut chest = None;
        let mut necks: Vec<usize>;
        let head;
        if let Some(humanoid) = &figure.humanoid {
            head = humanoid.head?;
            let arms_fork = humanoid.spine.last().copied().unwrap_or(humanoid.hips);
            necks = skeleton
                .path_to_root(head)
                .skip(1)
                .take_while(|&joint| joint != arms_fork)
                .collect();
            if !humanoid.spine.is_empty() && skeleton.is_in_subtree(head, arms_fork) {
                chest = Some(arms_fork);
            }
        } else {
            head = skeleton.bones().find(|&joint| is_head(&skeleton.joints[joint].name))?;
            let above = skeleton.path_to_root(head).skip(1);
            necks = above
                .take_while(|&joint| skeleton.joints[joint].name.to_lowercase().contains("neck"))
                .collect();
        }
        necks.reverse();

        let mut face =
            Self { joints: Vec::new(), shares: Vec::new(), eyes: find_eyes(figure, head) };
        if let Some(chest) = chest {
            face.add(chest, CHEST_SHARE);
        }
        for &neck in &necks {
            face.add(neck, NECK_SHARE / necks.len() as f64);
        }
        face.joints.push(head);
        face.shares.push(1.0);
        Some(face)
    }

    fn add(&mut self, joint: usize, own_share: f64) {
        self.joints.push(joint);
        self.shares.push(self.shares.last().unwrap_or(&0.0) + own_share);
    }

    pub fn head(&self) -> usize {
        self.joints[self.joints.len() - 1]
    }

    /// The joint that shows where the figure looks: an eye, or else the head.
    pub fn gazing_joint(&self) -> usize {
        self.eyes.first().copied().unwrap_or(self.head())
    }
}

fn find_eyes(figure: &Figure, head: usize) -> Vec<usize> {
    let skeleton = &figure.skeleton;
    let in_head = skeleton.subtree_mask(head);
    let mut eyes: Vec<usize> = Vec::new();
    for joint in skeleton.bones().filter(|&joint| in_head[joint] && joint != head) {
        let has_role =
            ["leftEye", "rightEye"].iter().any(|role| skeleton.roles.get(*role) == Some(&joint));
        let is_in_eye = eyes.iter().any(|&eye| skeleton.is_in_subtree(joint, eye));
        if !is_in_eye && (has_role || is_eye(&skeleton.joints[joint].name)) {
            eyes.push(joint);
        }
    }
    eyes
}

impl Figure {
    /// The way that the figure faces at rest, in the space of one of its joints.
    pub fn forward_in(&self, joint: usize) -> DVec3 {
        self.skeleton.place(&self.skeleton.rest)[joint].rotation.conjugate() * self.rest_forward()
    }
}
