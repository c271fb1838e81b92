//! Plays a recording in the script's time and in POV-Ray's space.

use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3};

use super::clip::{Clip, Format};
use crate::bake::KeyHasher;
use crate::curve::{Interval, Loop, Phase};
use crate::math::snap_to_whole;
use crate::skeleton::{JointPose, Pose, Skeleton};

/// The change from a file's axes and units to the scene's.
#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    /// A rotation, or a rotation and a mirror.
    axes: DMat3,
    /// The scene's units in one of the file's.
    pub scale: f64,
    /// The scene's vertical, which is z only for a z-up file that is left as it is.
    up: DVec3,
}

impl Conversion {
    /// Keeps the file's axes, of which `up` is the vertical.
    pub fn raw(up: DVec3) -> Self {
        Self { axes: DMat3::IDENTITY, scale: 1.0, up }
    }

    /// Stands up a file whose vertical is `up`, which is y or z. Recordings are right-handed and
    /// POV-Ray is not, so one axis is negated too.
    pub fn to_pov(format: Format, up: DVec3) -> Self {
        let mirror = match format {
            Format::Bvh => DVec3::new(1.0, 1.0, -1.0),
            Format::KinectV1 | Format::KinectV2 | Format::KinectAzure => DVec3::new(-1.0, 1.0, 1.0),
        };
        let upright = if up == DVec3::Z {
            DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y)
        } else {
            DMat3::IDENTITY
        };
        Self { axes: DMat3::from_diagonal(mirror) * upright, scale: 1.0, up: DVec3::Y }
    }

    /// The figure's height in the file's units.
    pub fn height_of(&self, clip: &Clip) -> f64 {
        clip.height_along(self.axes.transpose() * self.up)
    }

    fn convert(&self, poses: &mut [JointPose]) {
        // A mirror reverses the sense of a turn.
        let sense = self.axes.determinant();
        for pose in poses {
            let axis = self.axes * pose.rotation.xyz() * sense;
            *pose = JointPose {
                translation: self.axes * pose.translation * self.scale,
                rotation: DQuat::from_vec4(axis.extend(pose.rotation.w)),
                scale: DVec3::ONE,
                tail: self.axes * pose.tail * self.scale,
            };
        }
    }
}

/// A recording, with the part of it that plays and when it does.
#[derive(Clone, Debug)]
pub struct Playback {
    pub clip: Arc<Clip>,
    pub conversion: Conversion,
    /// The time at which the first row plays.
    pub start: f64,
    /// The first row to play, counted from 0. It may be fractional.
    pub first_row: f64,
    /// The last row to play, counted from 0. It may be fractional.
    pub last_row: f64,
    /// The rows in one unit of time. That is a frame for a MOTION, and a second for a PLAY.
    pub rate: f64,
    pub looping: Option<Loop>,
}

impl Playback {
    /// Plays a whole clip once, timed in seconds from 0.
    pub fn in_seconds(clip: Arc<Clip>, conversion: Conversion, rows_per_second: f64) -> Self {
        Self {
            conversion,
            start: 0.0,
            first_row: 0.0,
            last_row: (clip.rows - 1) as f64,
            rate: rows_per_second,
            looping: None,
            clip,
        }
    }

    /// The time at which the last row plays.
    pub fn end(&self) -> f64 {
        snap_to_whole(self.start + (self.last_row - self.first_row) / self.rate)
    }

    /// The times from its first row to its last, before any looping.
    pub fn first_cycle(&self) -> Interval {
        Interval { first: self.start, last: self.end() }
    }

    /// Hashes all that [`Self::sample`] depends on.
    pub fn hash_inputs(&self, hasher: &mut KeyHasher) {
        let Self { clip, conversion, start, first_row, last_row, rate, looping } = self;
        clip.hash_inputs(hasher);
        hasher.numbers(&[*start, *first_row, *last_row, *rate]);
        hasher.debug(&(conversion, looping));
    }

    /// The recording's skeleton, in the scene's axes and units.
    pub fn skeleton(&self) -> Skeleton {
        let mut skeleton = self.clip.skeleton();
        self.conversion.convert(&mut skeleton.rest.joints);
        skeleton
    }

    /// Replaces the joints of `pose` with the recording's at a time, reusing their memory.
    pub fn sample(&self, time: f64, pose: &mut Pose) {
        let phase = match self.looping {
            Some(looping) => looping.phase_at(time, self.first_cycle()),
            None => Phase::unlooped(time),
        };
        pose.joints.clear();
        self.append_row(self.first_row + (phase.time - self.start) * self.rate, &mut pose.joints);
        if phase.travelled != 0.0 {
            self.add_travel(phase.travelled, &mut pose.joints);
        }
    }

    /// Moves each root by the ground that it covers in so many cycles of a loop.
    fn add_travel(&self, cycles: f64, poses: &mut Vec<JointPose>) {
        // The first and last rows are appended for a moment, which saves allocating room for them.
        let count = poses.len();
        self.append_row(self.first_row, poses);
        self.append_row(self.last_row, poses);
        for (index, joint) in self.clip.joints.iter().enumerate() {
            if joint.parent.is_none() {
                let travel =
                    poses[2 * count + index].translation - poses[count + index].translation;
                // Only the ground covered adds up: a walker who ends a little higher must not
                // climb.
                let level_travel = travel.reject_from_normalized(self.conversion.up);
                poses[index].translation += level_travel * cycles;
            }
        }
        poses.truncate(count);
    }

    /// Appends the pose of every joint at a row, blending two rows if it is fractional.
    fn append_row(&self, row: f64, poses: &mut Vec<JointPose>) {
        let row = snap_to_whole(row.max(self.first_row).min(self.last_row));
        let first = poses.len();
        self.clip.append_row(row as usize, poses);

        if row.fract() > 0.0 {
            let end = poses.len();
            self.clip.append_row(row as usize + 1, poses);
            let (earlier, later) = poses.split_at_mut(end);
            for (pose, later) in earlier[first..].iter_mut().zip(later) {
                *pose = pose.blend(later, row.fract());
            }
            poses.truncate(end);
        }
        self.conversion.convert(&mut poses[first..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::curve::Cycle;
    use crate::math::Axis;
    use crate::motion::clip::{Column, RecordedJoint};

    /// One joint that goes from the origin to `end` in a second, in a BVH file's axes.
    fn moving_to(end: [f64; 3]) -> Playback {
        let joint = RecordedJoint {
            name: "Root".to_owned(),
            parent: None,
            offset: DVec3::ZERO,
            tail: None,
            columns: Axis::ALL.map(Column::Position).to_vec(),
            rest_rotation: DQuat::IDENTITY,
            is_still: false,
        };
        let clip = Clip::new(Format::Bvh, vec![joint], 1.0, [[0.0; 3], end].concat(), 2);
        Playback::in_seconds(Arc::new(clip), Conversion::to_pov(Format::Bvh, DVec3::Y), 1.0)
    }

    fn key_of(playback: &Playback) -> u64 {
        let mut hasher = KeyHasher::default();
        playback.hash_inputs(&mut hasher);
        std::hash::Hasher::finish(&hasher)
    }

    #[test]
    fn an_offset_loop_adds_up_the_ground_covered_but_not_the_height() {
        let looping = Some(Loop { cycle: Cycle::Offset, times: None });
        let playback = Playback { looping, ..moving_to([0.0, 2.0, 4.0]) };
        let mut pose = Pose::default();
        playback.sample(2.5, &mut pose);
        assert_eq!(pose.joints[0].translation, DVec3::new(0.0, 1.0, -10.0));
    }

    #[test]
    fn the_key_changes_with_the_rows_and_with_the_rate() {
        let playback = moving_to([1.0, 0.0, 0.0]);
        assert_eq!(key_of(&playback), key_of(&moving_to([1.0, 0.0, 0.0])));
        assert_ne!(key_of(&playback), key_of(&moving_to([2.0, 0.0, 0.0])));
        assert_ne!(key_of(&playback), key_of(&Playback { rate: 2.0, ..playback.clone() }));
    }
}
