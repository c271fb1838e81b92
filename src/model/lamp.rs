//! A model's lamps, and how bright they are in a scene.

use glam::DVec3;

use super::Model;

/// A lamp is taken to be at least this share of the model's size from what it lights.
const LEAST_RANGE: f64 = 0.25;

/// A lamp on one of a model's nodes.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub kind: LampKind,
    /// Its linear colour times its intensity, in the file's units.
    pub colour: DVec3,
    /// The way that it shines, in the node's space.
    pub direction: DVec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LampKind {
    Point,
    /// A cone that is fully bright within the `inner` angle, and dark beyond the `outer` one. Both
    /// are in radians from its axis.
    Spot {
        inner: f64,
        outer: f64,
    },
    /// Parallel rays that never fade, as the sun's.
    Directional,
}

/// A lamp with its brightness settled.
#[derive(Clone, Copy, Debug)]
pub struct ExposedLamp {
    pub node: usize,
    /// Its colour is the light that it gives at `range`.
    pub lamp: Lamp,
    /// How far it is from the model's middle, in the file's units.
    pub range: f64,
}

impl Model {
    /// The lamps that are not hidden, scaled alike so that the brightest gives the model's middle
    /// a light of 1. Exporters differ a thousandfold in their units of light.
    pub fn exposed_lamps(&self, hidden: &[bool]) -> Vec<ExposedLamp> {
        let nodes_to_world = self.rest_transforms();
        let [low, high] = self.rest_bounds(hidden);
        let has_shape = low.cmplt(high).any();
        let middle = if has_shape { low.midpoint(high) } else { DVec3::ZERO };
        let size = if has_shape { (high - low).max_element() } else { 1.0 };

        let mut lamps = Vec::new();
        for (node, to_world) in nodes_to_world.iter().enumerate() {
            let Some(mut lamp) = self.nodes[node].lamp else { continue };
            if hidden[node] {
                continue;
            }
            let range = to_world.translation.distance(middle).max(LEAST_RANGE * size);
            if lamp.kind != LampKind::Directional {
                lamp.colour /= range * range;
            }
            lamps.push(ExposedLamp { node, lamp, range });
        }

        lamps.retain(|exposed| {
            exposed.lamp.colour.is_finite() && exposed.lamp.colour.max_element() > 0.0
        });
        let brightest =
            lamps.iter().map(|exposed| exposed.lamp.colour.max_element()).fold(0.0, f64::max);
        for exposed in &mut lamps {
            exposed.lamp.colour /= brightest;
        }
        lamps
    }
}
