//! `kf eases`, which lists or draws the built-in eases.

use std::path::PathBuf;

use anyhow::Result;

use super::arguments::svg_path;
use super::console;
use crate::curve::builtin_eases;
use crate::dependencies::FolderInputs;
use crate::plot::draw_eases;

/// List the built-in eases
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf eases -o eases.svg")]
pub struct Arguments {
    /// Draw them in this file instead
    #[arg(long, short, value_name = "FILE.svg", value_parser = svg_path)]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if let Some(path) = &arguments.output {
        return console::save_picture(path, &draw_eases(), FolderInputs::none_in);
    }

    let mut list = String::new();
    for ease in builtin_eases() {
        let usage = format!("{}{}", ease.name, ease.parameters);
        list += &format!("{usage:21}{}\n", ease.summary);
    }
    console::print(&list)
}
