//! Bone orientations from joint positions, in the file's axes.
//!
//! A bone is named after the joint that it ends at, and lies along its own +y. That fixes all but
//! its twist, for which each kind of bone has a rule that says where its x should point.

use glam::{DMat3, DQuat, DVec3};

use super::body::{
    ANKLE_LEFT, ANKLE_RIGHT, Body, CHEST, CLAVICLE_LEFT, CLAVICLE_RIGHT, ELBOW_LEFT, ELBOW_RIGHT,
    FOOT_LEFT, FOOT_RIGHT, HEAD, HIP_LEFT, HIP_RIGHT, HIPS, KNEE_LEFT, KNEE_RIGHT, NOSE,
    SHOULDER_LEFT, SHOULDER_RIGHT, SPINE, is_left,
};
use crate::math::{Axis, arc, median, rotation_about, square_to, turn_angle};
use crate::motion::clip::{Clip, Column, Joint};
use crate::rig::Limit;

/// The most that a limb twists in one row. Anything faster is the sensor's guesswork.
const FASTEST_TWIST: f64 = 40.0;
/// A limb bent by less than the first of these says nothing of its twist; by the second, all.
const TELLING_BEND: [f64; 2] = [4.0, 10.0];
/// A limb that seems to have twisted right round, but is bent less than this, is over-extended.
const OVER_EXTENSION: f64 = 25.0;

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// x runs from the right hip to the left.
    Hips,
    /// x runs from the right shoulder to the left.
    Shoulders,
    /// It turns about its parent's z.
    Strut,
    /// x is the axis of the joint at its tail, which bends this way about it.
    Hinge(f64),
    /// It keeps its parent's x.
    Follow,
}

/// A bone's rule, and its direction in a figure that stands facing the sensor with its arms out.
fn anatomy(joint: usize) -> (Rule, DVec3) {
    let outward = if is_left(joint) { DVec3::NEG_X } else { DVec3::X };
    match joint {
        HIPS => (Rule::Hips, DVec3::Y),
        SPINE..SHOULDER_LEFT | CHEST => (Rule::Shoulders, DVec3::Y),
        SHOULDER_LEFT | SHOULDER_RIGHT | HIP_LEFT | HIP_RIGHT | CLAVICLE_LEFT | CLAVICLE_RIGHT => {
            (Rule::Strut, outward)
        }
        ELBOW_LEFT | ELBOW_RIGHT => (Rule::Hinge(1.0), outward),
        KNEE_LEFT | KNEE_RIGHT => (Rule::Hinge(-1.0), DVec3::NEG_Y),
        ANKLE_LEFT | ANKLE_RIGHT => (Rule::Follow, DVec3::NEG_Y),
        FOOT_LEFT | FOOT_RIGHT => (Rule::Follow, DVec3::new(0.0, -0.6, -0.8)),
        NOSE => (Rule::Follow, DVec3::new(0.0, 0.28, -0.96)),
        _ => (Rule::Follow, outward),
    }
}

fn rest_rotation(joint: usize) -> DQuat {
    let y = anatomy(joint).1;
    let z = square_to(DVec3::NEG_Z, y).normalize();
    DQuat::from_mat3(&DMat3::from_cols(y.cross(z), y, z))
}

struct Figure<'a> {
    body: &'a Body,
    seated: bool,
    /// Whether the hips hang far enough below the root to say which way is up.
    hips_give_up: bool,
}

impl Figure<'_> {
    fn parent(&self, joint: usize) -> Option<usize> {
        self.body.parent(joint).filter(|_| !(self.seated && joint == self.body.chest))
    }

    fn is_still(&self, joint: usize) -> bool {
        self.seated && self.body.is_lower(joint)
    }

    /// Where a bone starts. Roots and still bones have no length, and sit at their own joint.
    fn head(&self, joint: usize, row: &[DVec3]) -> DVec3 {
        row[self.parent(joint).filter(|_| !self.is_still(joint)).unwrap_or(joint)]
    }

    /// A bone's absolute rotation, given its parent's, its own in the `previous` row, and a `guess`
    /// at where the parent has carried that.
    fn orient(
        &self,
        joint: usize,
        row: &[DVec3],
        parent: DQuat,
        guess: DQuat,
        previous: Option<DQuat>,
    ) -> DQuat {
        let rule = anatomy(joint).0;
        let (hips, shoulders) =
            (row[HIP_LEFT] - row[HIP_RIGHT], row[SHOULDER_LEFT] - row[SHOULDER_RIGHT]);
        let above = |left: usize, right: usize, across: DVec3| {
            let up = match joint {
                HIPS if self.hips_give_up => row[HIPS] - row[left].midpoint(row[right]),
                HIPS => row[SPINE] - row[HIPS],
                _ => row[HEAD] - row[left].midpoint(row[right]),
            };
            square_to(up, across.normalize_or_zero())
        };
        let along = match self.parent(joint) {
            Some(parent) => row[joint] - row[parent],
            None if rule == Rule::Hips => above(HIP_LEFT, HIP_RIGHT, hips),
            None => above(SHOULDER_LEFT, SHOULDER_RIGHT, shoulders),
        };
        let carried = arc(guess * DVec3::Y, along, guess * DVec3::X) * guess;
        let y = carried * DVec3::Y;
        let toward = |x: DVec3| turn_angle(carried * DVec3::X, x, y);
        let steadily = |twist: f64| {
            let Some(previous) = previous else { return twist };
            let untwisted = arc(previous * DVec3::Y, y, previous * DVec3::X) * previous;
            let rest = toward(untwisted * DVec3::X);
            let allowed = Limit { min: rest - FASTEST_TWIST, max: rest + FASTEST_TWIST };
            allowed.clamp(allowed.unwind(twist))
        };
        let twist = match rule {
            Rule::Hips => toward(hips),
            Rule::Shoulders => toward(shoulders),
            Rule::Strut => toward(y.cross(parent * DVec3::Z)),
            Rule::Follow => {
                steadily(toward(arc(parent * DVec3::Y, y, parent * DVec3::X) * parent * DVec3::X))
            }
            Rule::Hinge(sense) => {
                let lower = (row[joint + 1] - row[joint]).normalize_or(y);
                let bend = libm::asin(y.cross(lower).length().min(1.0)).to_degrees();
                let mut twist = toward(y.cross(lower) * sense);
                if twist.abs() > 90.0 && bend < OVER_EXTENSION {
                    twist -= 180.0 * twist.signum();
                }
                let [silent, sure] = TELLING_BEND;
                steadily(twist * ((bend - silent) / (sure - silent)).clamp(0.0, 1.0))
            }
        };
        (rotation_about(y, twist) * carried).normalize()
    }
}

/// Builds a clip from rows of positions in the SDK's joint order.
pub fn clip(body: &Body, positions: &[DVec3], seated: bool, rate: f64) -> Clip {
    let rows = || positions.chunks(body.len());
    let hip_drop = median(rows().map(|row| {
        let drop = row[HIPS] - row[HIP_LEFT].midpoint(row[HIP_RIGHT]);
        drop.dot((row[body.chest] - row[HIPS]).normalize_or_zero())
            - 0.15 * row[HIP_LEFT].distance(row[HIP_RIGHT])
    }));
    let figure = Figure { body, seated, hips_give_up: hip_drop > 0.0 };
    let order: Vec<usize> = body.parents_first().collect();
    let rest =
        |joint: usize| if figure.is_still(joint) { DQuat::IDENTITY } else { rest_rotation(joint) };

    let parent_rest = |joint: usize| figure.parent(joint).map_or(DQuat::IDENTITY, rest);
    let mut locals: Vec<DQuat> =
        (0..body.len()).map(|joint| parent_rest(joint).conjugate() * rest(joint)).collect();
    let mut absolutes = vec![DQuat::IDENTITY; body.len()];
    let mut table = Vec::new();
    for (number, row) in rows().enumerate() {
        for &joint in &order {
            let (parent, origin) = match figure.parent(joint) {
                Some(parent) => (absolutes[parent], figure.head(parent, row)),
                None => (DQuat::IDENTITY, DVec3::ZERO),
            };
            if !figure.is_still(joint) {
                absolutes[joint] = figure.orient(
                    joint,
                    row,
                    parent,
                    parent * locals[joint],
                    (number > 0).then_some(absolutes[joint]),
                );
                locals[joint] = parent.conjugate() * absolutes[joint];
            }
            let head = figure.head(joint, row);
            let offset = match figure.parent(joint) {
                Some(_) if !figure.is_still(joint) => DVec3::Y * head.distance(origin),
                _ => head - origin,
            };
            table.extend(offset.to_array().into_iter().chain(locals[joint].to_array()));
            table.push(head.distance(row[joint]));
        }
    }

    let columns = [
        &Axis::ALL.map(Column::Position)[..],
        &[0, 1, 2, 3].map(Column::QuaternionPart),
        &[Column::Length],
    ];
    let joints = order.iter().map(|&joint| Joint {
        name: body.name(joint).to_owned(),
        parent: figure
            .parent(joint)
            .and_then(|parent| order.iter().position(|&other| other == parent)),
        offset: DVec3::ZERO,
        tail: Some(
            DVec3::Y * median(rows().map(|row| figure.head(joint, row).distance(row[joint]))),
        ),
        columns: columns.concat(),
        rest_rotation: rest(joint),
        is_still: figure.is_still(joint),
    });
    Clip {
        format: body.format,
        joints: joints.collect(),
        rate,
        rows: rows().len(),
        table,
        time_column: None,
    }
}
