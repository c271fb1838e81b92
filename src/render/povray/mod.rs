//! The real runner: a pool of povray processes.

mod arguments;
mod batch;
mod driver;
mod loop_files;
mod messages;
mod pool;
mod sizing;
mod tiles;

pub use loop_files::LoopFiles;
pub use pool::Pool;
