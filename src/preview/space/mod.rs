//! Works in the picture: what is drawn over it, what a click meets, and other views of its scene.
//!
//! povray must parse the scene for most of this, so each is done only when a page asks.

mod draft;
mod guides;
mod shown_scene;
mod sketch;
mod view_key;

pub use draft::render_draft;
pub use guides::{guides, pick};
pub use shown_scene::{Probes, ShownScene};
pub use sketch::sketch;
pub use view_key::{KeyedView, key_view};
