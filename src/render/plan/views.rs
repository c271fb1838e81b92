//! Finds the frames that can be rendered as views of one parse of their scene.
//!
//! A view's pixels differ slightly from a plain render's. So the choice looks at every frame of the
//! script, and at nothing of the machine, and is the same in every shard.

use std::collections::HashSet;

use super::obstacles::{NO_PLAIN_BLOCKS, UNFORESEEN_CODE, check_frames_can_share};
use super::worlds::{common_world, views_by_world, why_worlds_differ};
use crate::frames::{Frame, Moment};
use crate::render::setup::RenderSetup;
use crate::scene::{Filler, Lighting};
use crate::script::Lights;

/// With fewer different views of a world than this, one parse saves too little.
pub const FEWEST_VIEWS: usize = 3;
/// A view costs a little more for each pixel. The parse of a scene with fewer bytes than this for
/// each pixel is too quick to make up for that.
const LEAST_BYTES_A_PIXEL: f64 = 1.0;
pub const STILL_LAMPS: &str =
    "the lamps follow the camera; `lights=fill`, or `--lights fill`, leaves them still";

/// The worlds whose frames share a parse.
pub struct ViewPlan {
    /// This holds the reason if no frame can.
    sharing: Result<Sharing, &'static str>,
}

struct Sharing {
    lighting: Lighting,
    /// The worlds that enough different frames have.
    worlds: HashSet<u128>,
}

impl ViewPlan {
    /// The plan as far as the scene's text shows it. The cameras may yet rule out some frames.
    pub fn new(setup: &RenderSetup) -> Self {
        Self { sharing: Sharing::of(setup) }
    }

    /// The world of a frame that has these moments, if it could share a parse.
    pub fn world_for(
        &self,
        setup: &RenderSetup,
        moments: &[Moment],
        filler: &mut Filler<'_>,
    ) -> Option<u128> {
        let sharing = self.sharing.as_ref().ok()?;
        let world = common_world(setup, &sharing.lighting, moments, filler)?;
        if sharing.worlds.contains(&world) || moments.len() >= FEWEST_VIEWS {
            Some(world)
        } else {
            None
        }
    }

    /// Whether the scene would suit shared parses, but has lamps that follow the camera.
    pub fn needs_still_lamps(&self, setup: &RenderSetup) -> bool {
        self.sharing.is_ok() && setup.project.timeline().graph.camera.lights == Lights::Follow
    }

    /// What keeps a frame from sharing a parse.
    pub fn reason_for_no_view(&self, setup: &RenderSetup, frame: Frame) -> String {
        let sharing = match &self.sharing {
            Ok(sharing) => sharing,
            Err(reason) => return (*reason).into(),
        };
        if self.world_for(setup, &setup.project.moments(frame), &mut setup.filler()).is_some() {
            return "the camera is not a plain perspective or orthographic one that only CAMERA moves".into();
        }
        if self.needs_still_lamps(setup) {
            return STILL_LAMPS.into();
        }
        why_worlds_differ(setup, &sharing.lighting, frame)
    }
}

impl Sharing {
    fn of(setup: &RenderSetup) -> Result<Self, &'static str> {
        let image_size = setup.image_size().ok_or("the image's size is unknown")?;
        check_scene(setup, image_size)?;
        let lighting = Lighting::of(setup.project.scene(), setup.dependencies());
        let lighting = lighting.ok_or(UNFORESEEN_CODE)?;
        if lighting.reads_image_size {
            return Err("the scene reads the image's size for more than its camera");
        }

        let mut worlds = HashSet::new();
        for (world, views) in views_by_world(setup, &lighting) {
            if views.len() >= FEWEST_VIEWS {
                worlds.insert(world);
            }
        }
        Ok(Self { lighting, worlds })
    }
}

fn check_scene(setup: &RenderSetup, [width, height]: [usize; 2]) -> Result<(), &'static str> {
    check_frames_can_share(setup)?;
    let is_short = (setup.text_size() as f64) < LEAST_BYTES_A_PIXEL * (width * height) as f64;
    if !setup.has_plain_blocks() {
        Err(NO_PLAIN_BLOCKS)
    } else if is_grey_or_recursive(setup) {
        Err("the options ask for a grey image, or for `+AM2`")
    } else if may_change_medium(setup) {
        Err("the camera may pass into glass or out of fog")
    } else if is_short && !setup.settings.insists_on_views {
        Err("the scene is short for an image of this size; `--reuse=parse` shares one all the same")
    } else if setup.povray.version().contains(" 3.8") {
        Err("POV-Ray 3.8 aims the rays of a `mesh_camera` in another way")
    } else {
        Ok(())
    }
}

/// POV-Ray finds out only once in a run which objects the camera is inside. That decides whether
/// there is fog, and how rays bend.
fn may_change_medium(setup: &RenderSetup) -> bool {
    let dependencies = setup.dependencies();
    let stays_outside = setup.project.timeline().graph.camera.stays_outside;
    dependencies.uses_any(&["fog", "rainbow"])
        || (!stays_outside && dependencies.uses_any(&["interior", "ior"]))
}

/// A view is cut from a colour image. And `+AM2` samples the very edges of pixels, where the last
/// digit of a view's rays decides what they meet.
fn is_grey_or_recursive(setup: &RenderSetup) -> bool {
    let options = setup.options();
    let file_type = options.value("output_file_type").unwrap_or_default();
    options.is_on("greyscale_output")
        || options.is_on("grayscale_output")
        || file_type.ends_with(['g', 'G'])
        || options.number("sampling_method") == Some(2.0)
}
