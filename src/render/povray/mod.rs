//! The real runner: a pool of povray processes.

mod arguments;
mod batch;
mod driver;
mod inputs;
mod loop_files;
mod messages;
mod pool;
mod sizing;
mod state_file;
mod tiles;

pub use loop_files::LoopFiles;
pub use pool::Pool;
