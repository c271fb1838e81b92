//! The results of a timeline's bakes, which sampling reads.

use std::collections::BTreeMap;
use std::sync::Arc;

use index_vec::{IndexVec, index_vec};

use super::graph::Graph;
use super::ids::{AttachmentId, FixedValueId, SolverId, SpringId, SwayId};
use crate::bake::BakeKey;
use crate::math::{Transform, Value};
use crate::physics::{SpringMotion, SwayMotion, WorldMotion};
use crate::rig::ik::Link;

/// The table of each bake.
#[derive(Clone, Debug)]
pub struct BakedTables {
    pub attachments: Arc<AttachmentTable>,
    pub detours: IndexVec<SolverId, Arc<DetourTable>>,
    /// Until a spring is baked, it has no motion here, and its track has the value of its target.
    pub springs: IndexVec<SpringId, Option<Arc<SpringMotion>>>,
    /// Until a sway is baked, its bones keep to their animation.
    pub sways: IndexVec<SwayId, Option<Arc<SwayMotion>>>,
    /// Until the bodies are simulated, each stays where its script has it.
    pub world: Option<BakedWorld>,
}

impl BakedTables {
    /// The tables that the bakes start from. They have the right sizes, and neutral values.
    pub fn unbaked(graph: &Graph) -> Self {
        let grip = Grip { held: Transform::IDENTITY, released: Transform::IDENTITY };
        let attachments = AttachmentTable {
            grips: index_vec![grip; graph.attachments.len()],
            fixed_values: index_vec![Value::ZERO; graph.fixed_values.len()],
            circular_value: None,
        };
        Self {
            attachments: Arc::new(attachments),
            detours: index_vec![Arc::default(); graph.solvers.len()],
            springs: index_vec![None; graph.springs.len()],
            sways: index_vec![None; graph.sways.len()],
            world: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct BakedWorld {
    pub motion: Arc<WorldMotion>,
    /// The hash of all that went into it, which stands for it in the keys of other bakes.
    pub key: BakeKey,
}

/// Where each carried bone is held and let go.
#[derive(Clone, Debug)]
pub struct AttachmentTable {
    pub grips: IndexVec<AttachmentId, Grip>,
    pub fixed_values: IndexVec<FixedValueId, Value>,
    /// A fixed-time value that never settled, because it depends on itself.
    pub circular_value: Option<FixedValueId>,
}

/// Where one attachment puts its bone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    /// The transform from the bone to its carrier, while it is carried.
    pub held: Transform,
    /// The transform from the bone to the world, once it is let go.
    pub released: Transform,
}

/// The poses from which one IK chain is solved on the frames where a fresh search would jump.
#[derive(Debug, Default)]
pub struct DetourTable {
    /// The keys are frames of the script, counted from 0.
    pub poses: BTreeMap<usize, Vec<Link>>,
}

impl DetourTable {
    /// The pose to start from at a time, if the nearest frame has one.
    pub fn pose_near(&self, time: f64) -> Option<&[Link]> {
        self.poses.get(&((time - 1.0).round() as usize)).map(Vec::as_slice)
    }
}
