//! A language server for scripts, with the compiler of the command line.
//!
//! A keystroke is answered from the script alone. Once the typing pauses, another thread makes all
//! the checks of `kf check`, which need the scenes. What a statement takes and defines comes from the
//! table in `script`, so a new statement needs no change here.

mod analysis;
mod completion;
mod cursor;
mod diagnostics;
mod hover;
mod includers;
mod names;
mod navigation;
mod offers;
mod position;
mod semantic;
mod server;
mod uri;
mod workspace;

pub use server::run;
