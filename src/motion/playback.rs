//! Plays a clip in the script's time and POV-Ray's space.

use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3};

use super::{Clip, Format, JointPose};
use crate::curve::{Loop, Phase};
use crate::math::{slerp, snap_to_whole};

/// From a file's axes and units to the scene's.
#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    /// A rotation, or a rotation and a mirror.
    axes: DMat3,
    pub scale: f64,
    /// The scene's vertical, which is z only for a z-up file left as it is.
    up: DVec3,
}

impl Conversion {
    /// Recordings are right-handed and POV-Ray is not, so unless `raw`, one axis is negated.
    pub fn new(format: Format, z_up: bool, raw: bool) -> Self {
        let mirror = match format {
            _ if raw => DVec3::ONE,
            Format::Bvh => DVec3::new(1.0, 1.0, -1.0),
            Format::KinectV1 | Format::KinectV2 | Format::KinectAzure => DVec3::new(-1.0, 1.0, 1.0),
        };
        let stands_up = z_up && !raw;
        let upright = if stands_up {
            DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y)
        } else {
            DMat3::IDENTITY
        };
        let up = if z_up && raw { DVec3::Z } else { DVec3::Y };
        Self { axes: DMat3::from_diagonal(mirror) * upright, scale: 1.0, up }
    }

    /// The figure's height in the file's units.
    pub fn height_of(&self, clip: &Clip) -> f64 {
        clip.height_along(self.axes.transpose() * self.up)
    }

    pub fn pose(&self, pose: JointPose) -> JointPose {
        // A mirror reverses the sense of a turn.
        let axis = self.axes * pose.rotation.xyz() * self.axes.determinant();
        JointPose {
            position: self.axes * pose.position * self.scale,
            rotation: DQuat::from_vec4(axis.extend(pose.rotation.w)),
            tail: self.axes * pose.tail * self.scale,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Playback {
    pub clip: Arc<Clip>,
    pub conversion: Conversion,
    /// The script time at which the first row plays.
    pub start: f64,
    /// The first and last rows to play, counted from 0.
    pub rows: [f64; 2],
    pub rows_per_frame: f64,
    pub looping: Option<Loop>,
}

impl Playback {
    /// The whole of a clip, upright, and timed in seconds from 0.
    pub fn in_seconds(clip: Clip) -> Self {
        Self {
            conversion: Conversion::new(clip.format, clip.is_z_up(), false),
            start: 0.0,
            rows: [0.0, (clip.rows - 1) as f64],
            rows_per_frame: clip.rate,
            looping: None,
            clip: Arc::new(clip),
        }
    }

    /// The script time at which the last row plays.
    pub fn end(&self) -> f64 {
        snap_to_whole(self.start + (self.rows[1] - self.rows[0]) / self.rows_per_frame)
    }

    pub fn rest_poses(&self) -> Vec<JointPose> {
        self.clip.rest_poses().into_iter().map(|rest| self.conversion.pose(rest)).collect()
    }

    /// Replaces `poses` with every joint's pose at a script time.
    pub fn sample(&self, time: f64, poses: &mut Vec<JointPose>) {
        let looped = self.looping.map(|looping| looping.phase(time, [self.start, self.end()]));
        let phase = looped.unwrap_or(Phase::unlooped(time));
        poses.clear();
        self.append_row(self.rows[0] + (phase.time - self.start) * self.rows_per_frame, poses);
        if phase.travelled == 0.0 {
            return;
        }
        let count = poses.len();
        self.rows.into_iter().for_each(|row| self.append_row(row, poses));
        for root in (0..count).filter(|&index| self.clip.joints[index].parent.is_none()) {
            // Only the ground covered adds up: a walker who ends a little higher must not climb.
            let travel = poses[2 * count + root].position - poses[count + root].position;
            poses[root].position +=
                travel.reject_from_normalized(self.conversion.up) * phase.travelled;
        }
        poses.truncate(count);
    }

    fn append_row(&self, row: f64, poses: &mut Vec<JointPose>) {
        let row = snap_to_whole(row.max(self.rows[0]).min(self.rows[1]));
        let (first, count) = (poses.len(), self.clip.joints.len());
        self.clip.poses_in(row as usize, poses);
        if row.fract() > 0.0 {
            self.clip.poses_in(row as usize + 1, poses);
            let (earlier, later) = poses[first..].split_at_mut(count);
            for (pose, later) in earlier.iter_mut().zip(later) {
                pose.position = pose.position.lerp(later.position, row.fract());
                pose.rotation = slerp(pose.rotation, later.rotation, row.fract());
                pose.tail = pose.tail.lerp(later.tail, row.fract());
            }
            poses.truncate(first + count);
        }
        for pose in &mut poses[first..] {
            *pose = self.conversion.pose(*pose);
        }
    }
}
