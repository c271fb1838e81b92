//! The collision shape of a MODEL, which comes from its own triangles.

use std::collections::HashMap;

use glam::DAffine3;

use crate::math::Transform;
use crate::play::Player;
use crate::space::{Bounds, CollisionShape, MeasuredShape, ShapeKind};
use crate::timeline::{Graph, ModelInstance};

/// The shapes of the models that play no clip. A FOR may make many bodies of one.
#[derive(Default)]
pub struct ModelShapes(HashMap<StillModel, Option<MeasuredShape>>);

#[derive(PartialEq, Eq, Hash)]
struct StillModel {
    fingerprint: u128,
    unit_bits: u64,
    hidden: Vec<bool>,
    kind: ShapeKind,
}

impl ModelShapes {
    /// The shape of a model's pose on the first frame, in its carrier's space. If it `walks`, the
    /// shape stands at the origin and heads along z.
    pub fn shape_of(
        &mut self,
        instance: &ModelInstance,
        walks: bool,
        kind: ShapeKind,
        graph: &Graph,
    ) -> Option<MeasuredShape> {
        let player = graph.player_carried_by(instance.carrier)?;
        if !player.schedule().is_empty() {
            let stance = if walks { player.stance_transform(1.0) } else { Transform::IDENTITY };
            return first_shape(instance, player, &stance, kind);
        }
        let key = StillModel {
            fingerprint: instance.model.fingerprint,
            unit_bits: instance.unit.to_bits(),
            hidden: instance.hidden.clone(),
            kind,
        };
        self.0
            .entry(key)
            .or_insert_with(|| first_shape(instance, player, &Transform::IDENTITY, kind))
            .clone()
    }
}

fn first_shape(
    instance: &ModelInstance,
    player: &Player,
    stance: &Transform,
    kind: ShapeKind,
) -> Option<MeasuredShape> {
    let pose = player.pose(1.0);
    let nodes_to_carrier: Vec<DAffine3> =
        player.figure.skeleton.place(&pose).iter().map(|joint| joint.transform).collect();
    let mut mesh =
        instance.model.triangle_mesh(&instance.hidden, &nodes_to_carrier, &pose.morph_weights)?;
    for point in &mut mesh.points {
        *point = stance.inverse_point(*point);
    }
    let middle = Bounds::of_points(mesh.points.iter().copied())?.center();
    Some(MeasuredShape { shape: CollisionShape::around(mesh, kind)?, middle })
}
