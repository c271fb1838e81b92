//! Pictures of curves, as SVG.

mod eases;
mod panels;
mod svg;
mod trace;

pub use eases::draw_eases;
pub use panels::draw_traces;
pub use trace::{Trace, traces};
