//! Pictures of curves: SVG files, and the graphs and colour bars that lie over a video.

mod chart;
mod chart_axes;
mod chart_curves;
mod colour_bar;
mod eases;
mod inset;
mod panels;
mod svg;
mod ticks;
mod trace;

pub use chart::ChartDrawing;
pub use colour_bar::draw_colour_bar;
pub use eases::draw_eases;
pub use panels::draw_traces;
pub use trace::{Trace, traces};
