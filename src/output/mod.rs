//! The output folder: the names of its files, writing frames, and what may be replaced or removed.

mod generate;
mod guard;
mod ledger;
mod naming;
mod production;
mod shot_output;
mod surplus;
mod writer;

pub use generate::Tally;
pub use guard::{Guard, prepare_product};
pub use naming::{NamePattern, Naming};
pub use production::Production;
pub use shot_output::Output;
