//! Makes the copy of a scene that POV-Ray is asked about.
//!
//! The copy has the script's values, but no MOVE or CAMERA. It places nothing in the world. Instead
//! it includes three files from the side files' folder, which the asker writes: [`START_FILE`],
//! [`PART_FILE`] for each part that the scene would have placed, and [`END_FILE`]. Those may write
//! to the open file `Kf_Report`, which also gets the lines about the camera.

mod writes;
mod lights;
mod wraps;
mod parts;
mod names;
