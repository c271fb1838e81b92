//! The script of a turntable, which `--turntable` loads from memory and `kf init --from` saves.

use crate::file_type::FileType;
use crate::script::{Length, Lights};

/// The choices that a turntable leaves to the user.
#[derive(Clone, Copy, Debug)]
pub struct Turntable {
    pub length: Length,
    pub lights: Lights,
}

impl Default for Turntable {
    fn default() -> Self {
        Self { length: Length::Seconds(6.0), lights: Lights::Follow }
    }
}

impl Turntable {
    /// What the script calls a model.
    pub const MODEL_NAME: &str = "Model";

    /// What the script calls a trajectory.
    pub const TRAJECTORY_NAME: &str = "Md";

    /// The script's lines. `file` is the field that names the scene, the INI file or the model.
    ///
    /// A rate is written as FPS. Resampling to it would round the number of frames, and leave a
    /// jump where the turn ends.
    pub fn script(&self, file: &str, file_type: FileType, fps: Option<f64>) -> String {
        let mut script = if file_type.is_model() {
            format!("MODEL:{}:{file}\n", Self::MODEL_NAME)
        } else if file_type == FileType::Trajectory {
            format!("TRAJECTORY:{}:{file}:until=end\n", Self::TRAJECTORY_NAME)
        } else {
            format!("SOURCE:{file}\n")
        };
        if let Some(fps) = fps {
            script += &format!("FPS:{fps}\n");
        }
        script += &match self.length {
            Length::Frames(frames) => format!("FRAMES:{frames}\n"),
            Length::Seconds(seconds) => format!("FRAMES:{seconds}s\n"),
        };
        let lights = self.lights.word();
        script
            + &format!("CAMERA:fit:orbit=360 * (frame - 1) / frames:lights={lights}:inside=stay\n")
    }
}
