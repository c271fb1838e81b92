//! Makes a clip of bones from rows of joint positions.

use glam::{DQuat, DVec3};

use super::anatomy;
use super::orientation::{KnownRotations, TrackedFigure};
use super::sensor::{Posture, Sensor};
use crate::math::{Axis, median};
use crate::motion::clip::{Clip, Column, RecordedJoint};

/// `positions` has those of all the sensor's joints, row after row, at `rate` rows a second.
pub fn make_clip(sensor: &Sensor, posture: Posture, positions: &[DVec3], rate: f64) -> Clip {
    let figure = TrackedFigure::new(sensor, posture, positions);
    let order = sensor.parents_first();

    let joints = order.iter().map(|&joint| describe_joint(&figure, joint, &order, positions));
    let values = channel_values(&figure, &order, positions);
    let row_count = positions.len() / sensor.joint_count();
    Clip::new(sensor.format, joints.collect(), rate, values, row_count)
}

/// The columns of every joint: its offset, its rotation in its parent's frame, and its length.
fn columns() -> Vec<Column> {
    let mut columns = Vec::from(Axis::ALL.map(Column::Position));
    columns.extend((0..4).map(Column::QuaternionPart));
    columns.push(Column::Length);
    columns
}

fn describe_joint(
    figure: &TrackedFigure<'_>,
    joint: usize,
    order: &[usize],
    positions: &[DVec3],
) -> RecordedJoint {
    let rows = positions.chunks(figure.sensor.joint_count());
    let usual_length = median(rows.map(|row| figure.head(joint, row).distance(row[joint])));
    let parent = figure.parent(joint);
    RecordedJoint {
        name: figure.sensor.joint_name(joint).to_owned(),
        parent: order.iter().position(|&other| Some(other) == parent),
        offset: DVec3::ZERO,
        tail: Some(DVec3::Y * usual_length),
        columns: columns(),
        rest_rotation: rest_rotation(figure, joint),
        is_still: figure.posture.leaves_out(joint),
    }
}

/// The values of the [`columns`] of each joint in `order`, row after row.
fn channel_values(figure: &TrackedFigure<'_>, order: &[usize], positions: &[DVec3]) -> Vec<f64> {
    let joint_count = figure.sensor.joint_count();
    let mut local_rotations: Vec<DQuat> =
        (0..joint_count).map(|joint| local_rest_rotation(figure, joint)).collect();
    let mut rotations = vec![DQuat::IDENTITY; joint_count];

    let mut values = Vec::new();
    for (row_index, row) in positions.chunks(joint_count).enumerate() {
        for &joint in order {
            if !figure.posture.leaves_out(joint) {
                let parent =
                    figure.parent(joint).map_or(DQuat::IDENTITY, |parent| rotations[parent]);
                let known = KnownRotations {
                    parent,
                    carried: parent * local_rotations[joint],
                    previous: if row_index > 0 { Some(rotations[joint]) } else { None },
                };
                rotations[joint] = figure.orient(joint, row, &known);
                local_rotations[joint] = parent.conjugate() * rotations[joint];
            }

            values.extend(offset(figure, joint, row).to_array());
            values.extend(local_rotations[joint].to_array());
            values.push(figure.head(joint, row).distance(row[joint]));
        }
    }
    values
}

/// Where a bone starts, in its parent's frame.
fn offset(figure: &TrackedFigure<'_>, joint: usize, row: &[DVec3]) -> DVec3 {
    let head = figure.head(joint, row);
    let Some(parent) = figure.parent(joint) else {
        return head;
    };
    let parent_head = figure.head(parent, row);
    if figure.posture.leaves_out(joint) {
        // The parent is left out too, so it has no rotation.
        head - parent_head
    } else {
        DVec3::Y * head.distance(parent_head)
    }
}

fn rest_rotation(figure: &TrackedFigure<'_>, joint: usize) -> DQuat {
    if figure.posture.leaves_out(joint) { DQuat::IDENTITY } else { anatomy::rest_rotation(joint) }
}

fn local_rest_rotation(figure: &TrackedFigure<'_>, joint: usize) -> DQuat {
    let parent =
        figure.parent(joint).map_or(DQuat::IDENTITY, |parent| rest_rotation(figure, parent));
    parent.conjugate() * rest_rotation(figure, joint)
}
