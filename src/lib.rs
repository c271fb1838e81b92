//! A keyframe animator for POV-Ray.
//!
//! Most people want the `kf` command. This library is for programs that make frames themselves,
//! or that add [`Eases`] of their own.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//! std::fs::write(folder.join("ball.pov"), "sphere { <0,Height,0>, 1 }")?;
//! let script = "SOURCE:ball.pov\nFRAMES:5\nANIMATIONPOINT:Height:1:5:8:0";
//! std::fs::write(folder.join("drop.kfs"), script)?;
//!
//! let animation = kf::Animation::load(folder.join("drop.kfs"))?;
//! assert_eq!(animation.frame_count(), 5);
//! assert_eq!(animation.sample("Height", 1.5)?.as_number(), Some(7.0));
//!
//! let mut scene = Vec::new();
//! animation.write_frame(3, &mut scene)?;
//! assert_eq!(scene, b"sphere { <0,4,0>, 1 }");
//! # Ok(())
//! # }
//! ```

mod animation;
mod audio;
mod bake;
mod cli;
mod curve;
mod dependencies;
mod diagnostic;
mod edit;
mod effects;
mod file_type;
mod files;
mod formula;
mod frames;
mod interrupt;
mod lsp;
mod math;
mod measure;
mod model;
mod motion;
mod order;
mod output;
mod physics;
mod picture;
mod platform;
mod play;
mod plot;
mod pov;
mod preview;
mod process;
mod programs;
mod project;
mod render;
mod rig;
mod scene;
mod script;
mod skeleton;
mod source;
#[allow(dead_code)]
mod space;
mod subtitles;
mod table;
mod timeline;
mod trajectory;

pub use animation::{Animation, Error};
/// The `kf` binary's entry point. It is no part of the library's promises.
#[doc(hidden)]
pub use cli::run as run_cli;
pub use curve::{Eases, Interpolator};
pub use math::Value;
