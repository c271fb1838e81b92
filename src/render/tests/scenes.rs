//! One small scene of each kind that a render treats differently.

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
    /// A ball moves in the first block of the image, and nothing else does.
    MovingPart,
    /// CAMERA moves the camera, and the lamp jumps half-way through.
    CameraAndLampJump,
}

impl SceneKind {
    pub fn passes_state(self) -> bool {
        matches!(self, Self::Counter | Self::Feedback)
    }

    pub fn is_lit(self) -> bool {
        matches!(self, Self::LitCameraMove | Self::LitLampJump)
    }

    /// How many frames its script has, at 24 a second.
    pub fn frames(self) -> u32 {
        if self == Self::MovingPart { 12 } else { 6 }
    }

    fn has_lamp_jump(self) -> bool {
        matches!(self, Self::LitLampJump | Self::CameraAndLampJump)
    }

    pub fn script(self) -> String {
        let frames = self.frames();
        let lamp = if self.has_lamp_jump() { "1=50:hold:4=90" } else { "1=50" };
        let camera = if self == Self::CameraAndLampJump { "CAMERA:orbit=Slide" } else { "" };
        format!(
            "SOURCE:scene.pov\nFRAMES:{frames}\nEXPR:Slide:20 * frame\nKEYS:Lamp:{lamp}\n{camera}"
        )
    }

    /// `image_folder` is where the scene's own images go.
    pub fn scene(self, image_folder: &str) -> String {
        let code = match self {
            Self::Plain | Self::MovingPart | Self::CameraAndLampJump => String::new(),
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
        let slide = match self {
            Self::MovingPart => "sphere { /* slide */ Slide , 1 }",
            Self::CameraAndLampJump => "// /* slide */ Slide",
            _ => "camera { location /* slide */ Slide }",
        };
        format!("#version 3.7;\n{code}\n{slide}\nlight_source {{ /* lamp */ Lamp rgb 1 }}\n")
    }

    /// The pixel of a sharp frame at a time of the script, worked out without kf.
    pub fn pixel_at(self, time: f64) -> [u8; 3] {
        let green = match self {
            Self::ReadsClock => {
                200.0 * (time.min(self.frames().into()) - 1.0) / f64::from(self.frames() - 1)
            }
            // The length of the file that is included.
            Self::ComputedInclude => 3.0 + time.floor() % 2.0,
            Self::Counter | Self::Feedback => 10.0 * time,
            _ => 0.0,
        };
        let blue = if self.has_lamp_jump() && time >= 4.0 { 90 } else { 50 };
        [(20.0 * time).round() as u8, green.round() as u8, blue]
    }
}
