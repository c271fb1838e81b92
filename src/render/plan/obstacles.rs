//! What rules out more than one way of sharing work among frames, in the words that the user reads.

use crate::frames::Frame;
use crate::render::setup::RenderSetup;
use crate::scene::Filler;

pub const UNFORESEEN_CODE: &str = "the scene has code that kf cannot foresee";
pub const NO_PLAIN_BLOCKS: &str = "the options dither the image, or render only a part of it";

/// Fails with the reason if each frame needs a whole render of its own, whatever moves in it.
pub fn check_frames_can_share(setup: &RenderSetup) -> Result<(), &'static str> {
    let effects = &setup.effects;
    if setup.project.step_pattern().is_some() {
        Err("each numbered step is a scene of its own")
    } else if effects.is_random {
        Err("the scene has focal blur, radiosity, photons, media, jitter or `crand`")
    } else if effects.passes_state() || effects.has_side_effects() || setup.settings.shows_debug {
        Err("each frame must run the scene for what it writes")
    } else {
        Ok(())
    }
}

/// The scene on the frames before and after `frame`, to find the values that change there.
pub fn neighbours_of(setup: &RenderSetup, frame: Frame) -> [Filler<'_>; 2] {
    let project = &setup.project;
    let mut before = setup.filler();
    before.go_to(project.moment(Frame(frame.0.max(2) - 1)));
    let mut after = setup.filler();
    after.go_to(project.moment(Frame((frame.0 + 1).min(project.frame_count()))));
    [before, after]
}
