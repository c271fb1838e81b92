//! A model in POV-Ray's language. What never changes is written once, and a pose holds only the rest.

mod matrix;
mod names;
mod pose;
mod shapes;
mod textures;
mod vertices;

pub use names::identifier;
pub use pose::{deforms, pose_bounds, write_pose};
pub use shapes::{faces, instanced, rigid_mesh};
pub use textures::ModelTextures;
