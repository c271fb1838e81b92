//! `kf completions` and `kf man`.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;

use super::Cli;

/// Print a script that completes kf's commands in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  kf completions bash > ~/.local/share/bash-completion/completions/kf"
)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf man | man -l -")]
pub struct Man {}

pub fn completions(arguments: &Completions) -> Result<()> {
    // It panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "kf", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// One page, with a section for each subcommand.
pub fn man() -> Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let mut page = Vec::new();
    let main = clap_mangen::Man::new(command.clone());
    for section in [
        clap_mangen::Man::render_title,
        clap_mangen::Man::render_name_section,
        clap_mangen::Man::render_synopsis_section,
        clap_mangen::Man::render_options_section,
    ] {
        section(&main, &mut page)?;
    }
    for subcommand in command.get_subcommands() {
        let (manual, mut text) = (clap_mangen::Man::new(subcommand.clone()), Vec::new());
        manual.render_description_section(&mut text)?;
        manual.render_synopsis_section(&mut text)?;
        manual.render_options_section(&mut text)?;
        manual.render_extra_section(&mut text)?;
        writeln!(page, ".SH \"KF {}\"", subcommand.get_name().to_uppercase())?;
        for line in String::from_utf8_lossy(&text).lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
    }
    Ok(io::stdout().write_all(&page)?)
}
