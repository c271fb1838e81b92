//! A recording: a tree of joints and a table of rows, in the file's own axes and units.

use std::collections::HashSet;
use std::fmt;

use glam::{DQuat, DVec3};

use crate::math::{Axis, Transform, median, rotation_about};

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

/// What one column of the table says about its joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// Replaces that part of the offset.
    Position(Axis),
    /// In degrees. The first listed is applied last.
    Rotation(Axis),
    QuaternionPart(usize),
    /// The tail's distance along +y.
    Length,
    Ignored,
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub name: String,
    /// An earlier joint.
    pub parent: Option<usize>,
    /// In its parent's frame.
    pub offset: DVec3,
    /// In its own frame; the mean of its children if `None`.
    pub tail: Option<DVec3>,
    /// Its columns follow those of the joint before it.
    pub columns: Vec<Column>,
    /// Its absolute rotation when the figure stands at rest.
    pub rest_rotation: DQuat,
    /// True for the joints that seated mode leaves out.
    pub is_still: bool,
}

/// A joint at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct JointPose {
    /// In its parent's frame.
    pub position: DVec3,
    pub rotation: DQuat,
    /// In its own frame.
    pub tail: DVec3,
}

#[derive(Debug)]
pub struct Clip {
    pub format: Format,
    pub joints: Vec<Joint>,
    /// Rows a second.
    pub rate: f64,
    /// At least 1.
    pub rows: usize,
    /// The column of stamps that it should be played by, and is not.
    pub time_column: Option<String>,
    pub(super) table: Vec<f64>,
}

impl Clip {
    /// Appends the pose of every joint in a row counted from 0.
    pub fn poses_in(&self, row: usize, poses: &mut Vec<JointPose>) {
        let width = self.table.len() / self.rows;
        let mut values = self.table[row * width..].iter();
        let first = poses.len();
        poses.extend(self.joints.iter().map(|joint| {
            let tail = joint.tail.unwrap_or_default();
            let mut pose = JointPose { position: joint.offset, rotation: DQuat::IDENTITY, tail };
            for (column, &value) in joint.columns.iter().zip(&mut values) {
                match *column {
                    Column::Position(axis) => pose.position[axis.index()] = value,
                    Column::Rotation(axis) => pose.rotation *= rotation_about(axis.unit(), value),
                    Column::QuaternionPart(part) => {
                        let mut parts = pose.rotation.to_array();
                        parts[part] = value;
                        pose.rotation = DQuat::from_array(parts);
                    }
                    Column::Length => pose.tail.y = value,
                    Column::Ignored => {}
                }
            }
            pose
        }));

        let poses = &mut poses[first..];
        let mut children = vec![0.0; poses.len()];
        for (index, joint) in self.joints.iter().enumerate() {
            if let Some(parent) = joint.parent.filter(|&parent| self.joints[parent].tail.is_none())
            {
                children[parent] += 1.0;
                poses[parent].tail =
                    poses[parent].tail.lerp(poses[index].position, 1.0 / children[parent]);
            }
        }
    }

    /// The first row with each joint at its rest rotation, and any root at its offset.
    pub fn rest_poses(&self) -> Vec<JointPose> {
        let mut poses = Vec::new();
        self.poses_in(0, &mut poses);
        for (pose, joint) in poses.iter_mut().zip(&self.joints) {
            let parent =
                joint.parent.map_or(DQuat::IDENTITY, |parent| self.joints[parent].rest_rotation);
            pose.rotation = parent.conjugate() * joint.rest_rotation;
            if joint.parent.is_none() {
                pose.position = joint.offset;
            }
        }
        poses
    }

    /// The figure's usual size along each axis as it plays.
    pub fn played_extent(&self) -> DVec3 {
        const SAMPLES: usize = 64;
        let extent_in = |row| {
            let mut poses = Vec::new();
            self.poses_in(row, &mut poses);
            self.extent_of(&poses)
        };
        let rows = (0..self.rows).step_by(self.rows.div_ceil(SAMPLES));
        let extents: Vec<DVec3> = rows.map(extent_in).collect();
        DVec3::from_array(std::array::from_fn(|axis| {
            median(extents.iter().map(|extent| extent[axis]))
        }))
    }

    /// Whether it seems to have z for its vertical. Kinect recordings never do.
    pub fn is_z_up(&self) -> bool {
        let size = self.played_extent();
        self.format == Format::Bvh && size.z > 1.5 * size.y
    }

    /// The figure's height along a unit axis. The rest pose gives it best, since a crouch does not
    /// change that, but Kinect has none, and some BVH figures rest lying down.
    pub fn height_along(&self, up: DVec3) -> f64 {
        let [rest, played] = [self.extent_of(&self.rest_poses()), self.played_extent()]
            .map(|extent| extent.dot(up).abs());
        if self.format == Format::Bvh && rest > 0.6 * played { rest } else { played }
    }

    /// The size of the largest figure in one set of poses.
    fn extent_of(&self, poses: &[JointPose]) -> DVec3 {
        let mut placed: Vec<(usize, Transform)> = Vec::new();
        let mut bounds = vec![(DVec3::ZERO, DVec3::ZERO); self.joints.len()];
        for (index, (pose, joint)) in poses.iter().zip(&self.joints).enumerate() {
            let local =
                Transform { scale: 1.0, rotation: pose.rotation, translation: pose.position };
            let (root, world) = match joint.parent {
                Some(parent) => (placed[parent].0, placed[parent].1.after(&local)),
                None => (index, Transform { translation: DVec3::ZERO, ..local }),
            };
            for point in [world.translation, world.point(pose.tail)] {
                bounds[root] = (bounds[root].0.min(point), bounds[root].1.max(point));
            }
            placed.push((root, world));
        }
        bounds.into_iter().map(|(low, high)| high - low).fold(DVec3::ZERO, DVec3::max)
    }
}

/// Turns the joints' names into distinct POV-Ray identifiers, changing as little as it can.
/// A prefix such as `mixamorig:` is dropped if the `leading` ones all have it.
pub fn tidy_names(mut names: Vec<&mut String>, leading: usize) {
    let namespace = names.first().and_then(|first| Some(first[..=first.rfind(':')?].to_owned()));
    let shared =
        namespace.filter(|prefix| names.iter().take(leading).all(|name| name.starts_with(prefix)));
    for name in &mut names {
        let bare = shared.as_ref().and_then(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
        let allowed =
            bare.chars().take(200).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
        let needs_lead = bare.chars().next().is_none_or(|first| first.is_ascii_digit());
        **name = needs_lead.then_some('_').into_iter().chain(allowed).collect();
    }
    let written: HashSet<String> = names.iter().map(|name| (**name).clone()).collect();
    let mut last_numbers = std::collections::HashMap::new();
    for name in names {
        let number = last_numbers.entry(name.clone()).or_insert(0);
        *number += 1;
        if *number > 1 {
            while written.contains(&format!("{name}_{number}")) {
                *number += 1;
            }
            *name = format!("{name}_{number}");
        }
    }
}
