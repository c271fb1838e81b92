//! One small scene of each kind that a render treats differently.

/// How many frames each scene's script has, at 24 a second.
pub const FRAMES: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SceneKind {
    /// Only the script changes it.
    Plain,
    ReadsClock,
    /// It includes one of two files, by `frame_number`.
    ComputedInclude,
    /// It has photons and radiosity, and only the camera moves.
    LitCameraMove,
    /// As that, but the lamp jumps half-way through.
    LitLampJump,
    /// Each frame adds to a count that the one before left in a file.
    Counter,
    /// Each frame shows the image before it.
    Feedback,
}

impl SceneKind {
    pub fn passes_state(self) -> bool {
        matches!(self, Self::Counter | Self::Feedback)
    }

    pub fn is_lit(self) -> bool {
        matches!(self, Self::LitCameraMove | Self::LitLampJump)
    }

    pub fn script(self) -> String {
        let lamp = if self == Self::LitLampJump { "1=50:hold:4=90" } else { "1=50" };
        format!("SOURCE:scene.pov\nFRAMES:{FRAMES}\nEXPR:Slide:20 * frame\nKEYS:Lamp:{lamp}\n")
    }

    /// `image_folder` is where the scene's own images go.
    pub fn scene(self, image_folder: &str) -> String {
        let code = match self {
            Self::Plain => String::new(),
            Self::ReadsClock => "background { rgb clock }".into(),
            Self::ComputedInclude => {
                r#"#include concat("step", str(mod(frame_number, 2), 0, 0), ".inc")"#.into()
            }
            Self::LitCameraMove | Self::LitLampJump => {
                "global_settings { photons { count 9 } radiosity { count 9 } }".into()
            }
            Self::Counter => r#"#declare Count = 0;
                #if (frame_number > 1) #fopen In "count.txt" read #read (In, Count) #end
                #fopen Out "count.txt" write #write (Out, Count + 10, ",") #fclose Out"#
                .into(),
            Self::Feedback => format!(
                r#"#if (frame_number > 1) sky_sphere {{ pigment {{ image_map {{
                png concat("{image_folder}/scene_", str(frame_number - 1, -4, 0), ".png") }} }} }} #end"#
            ),
        };
        format!(
            "#version 3.7;\n{code}\ncamera {{ location /* slide */ Slide }}\n\
             light_source {{ /* lamp */ Lamp rgb 1 }}\n"
        )
    }

    /// The pixel of a sharp frame at a time of the script, worked out without kf.
    pub fn pixel_at(self, time: f64) -> [u8; 3] {
        let green = match self {
            Self::Plain | Self::LitCameraMove | Self::LitLampJump => 0.0,
            Self::ReadsClock => 200.0 * (time.min(FRAMES.into()) - 1.0) / f64::from(FRAMES - 1),
            // The length of the file that is included.
            Self::ComputedInclude => 3.0 + time.floor() % 2.0,
            Self::Counter | Self::Feedback => 10.0 * time,
        };
        let blue = if self == Self::LitLampJump && time >= 4.0 { 90 } else { 50 };
        [(20.0 * time).round() as u8, green.round() as u8, blue]
    }
}
