//! MOTION, MODEL, PLAY, LOOK and RETARGET: the passes that add figures and move them.

mod clip_pairs;
mod conversion;
mod crowds;
mod facings;
mod looks;
mod mismatch;
mod models;
mod play_request;
mod play_source;
mod players;
mod plays;
mod points;
mod recordings;
mod rest;
mod retargets;
mod skeletons;

pub use crowds::gather_crowds;
pub use facings::add_facings;
pub use looks::add_looks;
pub use models::{add_models, add_tints, find_lens};
pub use play_source::PlaySource;
pub use plays::add_plays;
pub use recordings::add_recordings;
pub use rest::RestPoses;
pub use retargets::add_retargets;
