//! A model in POV-Ray's language. What never changes is written once, and a pose holds only the rest.

mod declarations;
mod finish;
mod lamps;
mod matrix;
mod names;
mod pose;
mod shapes;
mod surface;
mod texture_list;
mod textures;
mod vertices;

pub use names::identifier;
pub use pose::{crowd_pose_code, deforms, pose_bounds, write_pose};
pub use shapes::{declare_rigid, faces, instanced};
pub use surface::TINT_NAME;

pub use textures::ModelTextures;
