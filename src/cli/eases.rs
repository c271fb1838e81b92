//! `kf eases`.

use std::path::PathBuf;

use anyhow::Result;

use super::console;
use crate::curve::builtin_eases;
use crate::plot::draw_eases;
use crate::survey::FolderReads;

/// List the built-in eases
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf eases -o eases.svg")]
pub struct Arguments {
    /// Draw them in this file instead
    #[arg(long, short, value_name = "FILE.svg", value_parser = super::plot::svg_path)]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if let Some(path) = &arguments.output {
        return console::save(path, &draw_eases(), FolderReads::none_in);
    }
    let lines = builtin_eases()
        .iter()
        .map(|entry| format!("{:21}{}\n", entry.name.clone() + entry.parameters, entry.summary));
    console::print(&lines.collect::<String>())
}
