//! kf as its users meet it: through the binary and the public library.

#[cfg(unix)]
mod beats;
mod bodies;
mod cloth;
mod crowds;
mod directing;
#[cfg(unix)]
mod grades;
mod joints;
mod materials;
mod people;
mod simulations;
mod springs;
#[cfg(unix)]
mod subtitles;
mod support;

mod bones;
mod bvh;
mod classic;
mod crystal;
mod curves;
mod cuts;
mod data;
mod data_rows;
mod editing;
mod expressions;
mod graphs;
mod handles;
mod ik;
mod inspect;
mod kinect;
mod kinect_layouts;
mod labels;
mod language;
mod layers;
mod lsp;
mod measuring;
mod meshes;
mod messages;
mod models;
mod mutation;
mod output;
mod play;
mod props;
mod release;
mod retarget;
mod server;
mod stage;
mod steps;
mod tables;
mod template;
mod trajectories;

#[cfg(unix)]
mod batch;
#[cfg(unix)]
mod blur;
#[cfg(target_os = "linux")]
mod corpus;
#[cfg(unix)]
mod film;
#[cfg(unix)]
mod formats;
mod framing;
#[cfg(unix)]
mod guards;
#[cfg(unix)]
mod includes;
#[cfg(unix)]
mod ini;
#[cfg(unix)]
mod light;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod patches;
#[cfg(unix)]
mod preview;
#[cfg(unix)]
mod preview_space;
#[cfg(unix)]
mod reads;
#[cfg(unix)]
mod render;
#[cfg(unix)]
mod render_faults;
#[cfg(unix)]
mod scenes;
#[cfg(target_os = "linux")]
mod slurm;
#[cfg(unix)]
mod sound;
#[cfg(unix)]
mod state;
#[cfg(unix)]
mod turntable;
#[cfg(unix)]
mod video;
#[cfg(unix)]
mod views;
#[cfg(windows)]
mod windows;
