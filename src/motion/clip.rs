//! A recording: a skeleton and a table of rows, in the file's own axes and units.

use std::collections::BTreeSet;
use std::fmt;

use glam::{DQuat, DVec3};

use crate::bake::KeyHasher;
use crate::math::{Axis, Transform, median, rotation_about};
use crate::skeleton::{Figure, Joint, JointPose, Pose, Skeleton};

/// The most rows that are looked at to find a figure's usual size.
const SIZE_SAMPLES: usize = 64;

/// The kind of file that a recording came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Bvh,
    KinectV1,
    KinectV2,
    KinectAzure,
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Bvh => "BVH",
            Self::KinectV1 => "Kinect v1",
            Self::KinectV2 => "Kinect v2",
            Self::KinectAzure => "Azure Kinect",
        })
    }
}

/// What one column of a recording's table says about its joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// The column replaces this part of the joint's offset.
    Position(Axis),
    /// The column is a turn in degrees. Of a joint's turns, the first listed is applied last.
    Rotation(Axis),
    /// The column is the x, y, z or w of the joint's rotation, counted from 0.
    QuaternionPart(usize),
    /// The column is the tail's distance along +y.
    Length,
    Ignored,
}

impl Column {
    fn apply(self, value: f64, pose: &mut JointPose) {
        match self {
            Self::Position(axis) => pose.translation[axis.index()] = value,
            Self::Rotation(axis) => pose.rotation *= rotation_about(axis.unit(), value),
            Self::QuaternionPart(part) => {
                let mut parts = pose.rotation.to_array();
                parts[part] = value;
                pose.rotation = DQuat::from_array(parts);
            }
            Self::Length => pose.tail.y = value,
            Self::Ignored => {}
        }
    }
}

/// A joint as a file declares it. A reader gives a list of these to [`Clip::new`].
#[derive(Clone, Debug)]
pub struct RecordedJoint {
    pub name: String,
    /// The index of its parent, which must be an earlier joint.
    pub parent: Option<usize>,
    /// Its position in parent space, wherever no column gives that.
    pub offset: DVec3,
    /// Its tail in joint space. With `None`, the tail is the mean of its children.
    pub tail: Option<DVec3>,
    /// Its columns, which follow those of the joint before it.
    pub columns: Vec<Column>,
    /// The rotation from joint space to figure space when the figure stands at rest.
    pub rest_rotation: DQuat,
    /// True for the joints that seated mode leaves out.
    pub is_still: bool,
}

/// A recording of one skeleton, with a row of numbers for each moment.
#[derive(Debug)]
pub struct Clip {
    pub format: Format,
    pub joints: Vec<RecordedJoint>,
    /// The rows in a second.
    pub rate: f64,
    /// The number of rows, which is at least 1.
    pub rows: usize,
    /// A column of time stamps that the clip should be played by, but is not.
    pub time_column: Option<String>,
    /// The rows, one after another.
    pub(super) table: Vec<f64>,
}

impl Clip {
    /// `table` holds `rows` rows, at least one, each with the columns of every joint in order.
    pub fn new(
        format: Format,
        joints: Vec<RecordedJoint>,
        rate: f64,
        table: Vec<f64>,
        rows: usize,
    ) -> Self {
        Self { format, joints, rate, rows, time_column: None, table }
    }

    /// The recording's skeleton, in the file's axes and units.
    ///
    /// Its rest pose is the first row, with each joint at its rest rotation and any root at its
    /// offset.
    pub fn skeleton(&self) -> Skeleton {
        let mut skeleton = Skeleton::default();
        for (joint, mut rest) in self.joints.iter().zip(self.row(0)) {
            let mut parent_rotation = DQuat::IDENTITY;
            match joint.parent {
                Some(parent) => parent_rotation = self.joints[parent].rest_rotation,
                None => rest.translation = joint.offset,
            }
            rest.rotation = parent_rotation.conjugate() * joint.rest_rotation;

            let name = joint.name.clone();
            skeleton.push(Joint { name, parent: joint.parent, is_bone: true }, rest);
        }
        skeleton
    }

    /// Appends the pose of every joint in a row, which is counted from 0.
    pub(super) fn append_row(&self, row: usize, poses: &mut Vec<JointPose>) {
        let width = self.table.len() / self.rows;
        let mut values = self.table[row * width..].iter();
        let first = poses.len();
        for joint in &self.joints {
            let mut pose = JointPose {
                translation: joint.offset,
                tail: joint.tail.unwrap_or_default(),
                ..JointPose::IDENTITY
            };
            for (column, &value) in joint.columns.iter().zip(&mut values) {
                column.apply(value, &mut pose);
            }
            poses.push(pose);
        }
        self.fill_missing_tails(&mut poses[first..]);
    }

    /// The pose of every joint in a row, which is counted from 0.
    fn row(&self, row: usize) -> Vec<JointPose> {
        let mut poses = Vec::with_capacity(self.joints.len());
        self.append_row(row, &mut poses);
        poses
    }

    /// Puts each tail that the file does not give at the mean of the joint's children.
    fn fill_missing_tails(&self, poses: &mut [JointPose]) {
        let mut child_counts = vec![0.0; poses.len()];
        for (index, joint) in self.joints.iter().enumerate() {
            if let Some(parent) = joint.parent
                && self.joints[parent].tail.is_none()
            {
                child_counts[parent] += 1.0;
                let child = poses[index].translation;
                poses[parent].tail = poses[parent].tail.lerp(child, 1.0 / child_counts[parent]);
            }
        }
    }

    /// The figure's usual size along each axis as it plays.
    pub fn played_extent(&self) -> DVec3 {
        let fixed_roots = self.fixed_roots();
        let mut extents = Vec::new();
        for row in self.sampled_rows() {
            extents.push(self.extent_of(&self.row(row), &fixed_roots));
        }
        DVec3::new(
            median(extents.iter().map(|extent| extent.x)),
            median(extents.iter().map(|extent| extent.y)),
            median(extents.iter().map(|extent| extent.z)),
        )
    }

    /// Whether the recording seems to have z for its vertical. Kinect recordings never do.
    pub fn is_z_up(&self) -> bool {
        if self.format != Format::Bvh {
            return false;
        }
        let upward = self.usual_body_axis().unwrap_or_else(|| self.played_extent());
        upward.z > 1.5 * upward.y.abs()
    }

    /// The usual vector from the ankles to the shoulders, if the figure is a person.
    fn usual_body_axis(&self) -> Option<DVec3> {
        let figure = Figure::new(self.skeleton());
        let humanoid = figure.humanoid?;
        let mut axis = DVec3::ZERO;
        for row in self.sampled_rows() {
            let pose = Pose { joints: self.row(row), morph_weights: Vec::new() };
            axis += humanoid.body_axis(&figure.skeleton.positions(&pose));
        }
        Some(axis)
    }

    fn sampled_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.rows).step_by(self.rows.div_ceil(SIZE_SAMPLES))
    }

    /// The axis that the recording seems to have for its vertical.
    pub fn likely_up(&self) -> DVec3 {
        if self.is_z_up() { DVec3::Z } else { DVec3::Y }
    }

    /// Hashes all that its poses depend on.
    pub(super) fn hash_inputs(&self, hasher: &mut KeyHasher) {
        hasher.debug(&self.joints);
        hasher.count(self.rows);
        hasher.numbers(&self.table);
    }

    /// The figure's height along a unit axis.
    ///
    /// The rest pose gives it best, since a crouch does not change that. But Kinect has none, and
    /// some BVH figures rest lying down.
    pub fn height_along(&self, up: DVec3) -> f64 {
        let rest = self.skeleton().rest.joints;
        let body_at_rest = self.extent_of(&rest, &self.fixed_roots()).dot(up).abs();
        let played = self.played_extent().dot(up).abs();
        if self.format == Format::Bvh && body_at_rest > 0.6 * played {
            // At rest, a fixed root marks the floor.
            self.extent_of(&rest, &BTreeSet::new()).dot(up).abs()
        } else {
            played
        }
    }

    /// The roots that the rest of their figure can walk away from. They are no part of its body.
    fn fixed_roots(&self) -> BTreeSet<usize> {
        let parents: BTreeSet<usize> =
            self.joints.iter().filter_map(|joint| joint.parent).collect();
        let mut roots = BTreeSet::new();
        for &index in &parents {
            let joint = &self.joints[index];
            if let Some(parent) = joint.parent
                && self.joints[parent].parent.is_none()
                && joint.columns.iter().any(|column| matches!(column, Column::Position(_)))
            {
                roots.insert(parent);
            }
        }
        roots
    }

    /// The size of one pose, without the joints that are `left_out`. A file may hold several
    /// figures, each with a root of its own, and then the largest counts.
    fn extent_of(&self, poses: &[JointPose], left_out: &BTreeSet<usize>) -> DVec3 {
        let mut lowest = vec![DVec3::INFINITY; poses.len()];
        let mut highest = vec![DVec3::NEG_INFINITY; poses.len()];
        let mut roots: Vec<usize> = Vec::new();
        let mut placed: Vec<Transform> = Vec::new();
        for (index, (pose, joint)) in poses.iter().zip(&self.joints).enumerate() {
            let to_parent =
                Transform { scale: 1.0, rotation: pose.rotation, translation: pose.translation };
            let to_figure = match joint.parent {
                Some(parent) => placed[parent].after(&to_parent),
                None => Transform { translation: DVec3::ZERO, ..to_parent },
            };
            let root = joint.parent.map_or(index, |parent| roots[parent]);
            if !left_out.contains(&index) {
                for point in [to_figure.translation, to_figure.point(pose.tail)] {
                    lowest[root] = lowest[root].min(point);
                    highest[root] = highest[root].max(point);
                }
            }
            roots.push(root);
            placed.push(to_figure);
        }

        let mut extent = DVec3::ZERO;
        for (low, high) in lowest.into_iter().zip(highest) {
            extent = extent.max(high - low);
        }
        extent
    }
}
