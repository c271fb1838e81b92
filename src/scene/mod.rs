//! Binds a scene's files to a timeline, and fills them in for each moment.
//!
//! [`bind()`] works out the edits that a script makes: slots in the scene's files, each with a
//! fill that says what goes there. Linking turns those into a [`Scene`], which has a template
//! for the main file and one for each include that must change. A [`Filler`] then gives their bytes
//! for any moment, as a main file and the side files that it includes.

mod atoms;
mod bind;
mod binding;
mod catalogue;
mod colliders;
mod edits;
mod files;
mod fill;
mod filler;
mod lighting;
mod linked;
mod models;
mod redirect;
mod reports;
mod saved_light;
mod side_effects;
mod soft_shapes;
mod split;
mod stage;
mod template;

pub use bind::measuring::{
    CameraCopy, CopyPurpose, DEFAULT_IMAGE_SIZE, END_FILE, LayoutCopy, NUDGE, PART_FILE, PartLabel,
    REPORT_FILE, START_FILE, bind_for_camera, bind_for_layout, bind_for_measuring, kept_object,
};
pub use bind::sweep::{MovingParts, SWEEP_FILE};
pub use bind::{BindOptions, bind, read_camera_report};
pub use binding::Binding;
pub use catalogue::{CatalogueEntry, CatalogueGroup, catalogue};
pub use files::SceneFiles;
pub use filler::{Filler, SideFile};
pub use lighting::Lighting;
pub use linked::Scene;
pub use reports::read_report;
pub use saved_light::{LOAD_PHOTONS, LOAD_RADIOSITY, PHOTON_FILE, SAVE_PHOTONS};
pub use stage::{Backdrop, Stage};
