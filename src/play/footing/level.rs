//! A figure as its clips move it on level ground, in world space.

use glam::DVec3;

use crate::math::Transform;
use crate::skeleton::{Figure, Pose, on_ground};

/// A knee is never straightened beyond this share of its leg's length, unless the clip does that.
const STRAIGHTEST: f64 = 0.995;

/// A move of more than this many figure heights from one sample to the next is a cut.
const LONGEST_MOVE: f64 = 0.25;

/// The figure at one moment.
pub struct LevelBody {
    /// The transform from figure space to world space.
    pub to_world: Transform,
    /// The point under it, at the height of its soles.
    pub position: DVec3,
    pub feet: Vec<LevelFoot>,
    figure_height: f64,
}

/// One of a person's legs at one moment.
pub struct LevelFoot {
    pub hip: DVec3,
    pub ankle: DVec3,
    /// The joint of the toes, or the ankle again if there is none.
    pub toes: DVec3,
    /// The level unit direction in which the foot points.
    pub forward: DVec3,
    /// How far the ankle is above its height at rest.
    pub ankle_clearance: f64,
    /// That, or the same for the toes if they are lower.
    pub clearance: f64,
    /// The furthest that the ankle can be from the hip.
    pub reach: f64,
    pub figure_height: f64,
}

impl LevelBody {
    /// `position` is the point under the figure at the height of its soles, in figure space.
    pub fn new(figure: &Figure, pose: &Pose, position: DVec3, to_world: Transform) -> Self {
        let rest = figure.skeleton.place(&figure.skeleton.rest);
        let placed = figure.skeleton.place(pose);
        let world: Vec<DVec3> =
            placed.iter().map(|joint| to_world.point(joint.position())).collect();
        let scale = to_world.scale.abs();
        let rest_forward = figure.rest_forward();

        let mut feet = Vec::new();
        for leg in figure.legs() {
            let toes = figure.skeleton.first_child_bone(leg.end).unwrap_or(leg.end);
            let [ankle_clearance, toe_clearance] = [leg.end, toes]
                .map(|joint| scale * (placed[joint].position().y - rest[joint].position().y));
            // A foot's side stays level as it points up and down, as its length does not.
            let turn =
                to_world.rotation * placed[leg.end].rotation * rest[leg.end].rotation.conjugate();
            let side = turn * DVec3::Y.cross(rest_forward);
            feet.push(LevelFoot {
                hip: world[leg.root],
                ankle: world[leg.end],
                toes: world[toes],
                forward: on_ground(side.cross(DVec3::Y)).normalize_or(rest_forward),
                ankle_clearance,
                clearance: ankle_clearance.min(toe_clearance),
                reach: world[leg.root]
                    .distance(world[leg.end])
                    .max(STRAIGHTEST * leg.length(&world)),
                figure_height: scale * figure.height(),
            });
        }
        Self {
            to_world,
            position: to_world.point(position),
            feet,
            figure_height: scale * figure.height(),
        }
    }

    /// Whether the figure can have walked from here to the next sample.
    pub fn leads_to(&self, next: &Self) -> bool {
        on_ground(next.position - self.position).length() <= LONGEST_MOVE * self.figure_height
    }
}
