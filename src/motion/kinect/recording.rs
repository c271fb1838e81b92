//! A Kinect recording as its file has it, whatever the file's layout.

use glam::DVec3;

use super::sensor::Sensor;
use super::timestamps::Timestamps;

/// The joints of one body, over at least one row.
pub struct KinectRecording {
    pub sensor: &'static Sensor,
    /// A sample for each of the sensor's joints, row after row.
    pub samples: Vec<JointSample>,
    pub timestamps: Option<Timestamps>,
}

/// One joint in one row.
#[derive(Clone, Copy, Debug, Default)]
pub struct JointSample {
    pub position: DVec3,
    /// The SDK's tracking state (0 lost, 1 inferred, 2 tracked), or a confidence up to 1.
    pub state: Option<f64>,
}

impl JointSample {
    /// Programs write an untracked joint as zeros, or leave it out.
    pub fn is_tracked(&self) -> bool {
        self.position != DVec3::ZERO && !self.position.is_nan()
    }
}
