//! kf beside the tools that it should keep up with, as ratios measured in one run.
//!
//! `cargo bench` runs everything; `cargo bench -- frames` runs one group.

mod blur;
mod corpus;
mod crowd;
mod data;
mod debian;
mod film;
mod frames;
mod images;
mod lsp;
mod measure;
mod measuring;
mod mesh;
mod model;
mod motion;
mod physics;
mod preview;
mod render;
mod reuse;
mod rig;
mod sound;
mod steps;
mod survey;
mod trajectory;
mod turntables;

/// Each group's name, and the function that runs it.
const GROUPS: &[(&str, fn())] = &[
    ("frames", frames::run),
    ("rig", rig::run),
    ("motion", motion::run),
    ("data", data::run),
    ("model", model::run),
    ("crowd", crowd::run),
    ("mesh", mesh::run),
    ("trajectory", trajectory::run),
    ("measuring", measuring::run),
    ("physics", physics::run),
    ("steps", steps::run),
    ("turntables", turntables::run),
    ("render", render::run),
    ("film", film::run),
    ("sound", sound::run),
    ("blur", blur::run),
    ("animations", debian::animations),
    ("light", debian::light),
    ("reuse", reuse::run),
    ("survey", survey::run),
    ("preview", preview::run),
    ("lsp", lsp::run),
];

fn main() {
    // Cargo passes flags of its own, such as `--bench`.
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();

    for &(name, run) in GROUPS {
        if wanted.is_empty() || wanted.iter().any(|group| group == name) {
            println!("\n{name}");
            run();
        }
    }
}
