//! `kf completions` and `kf man`, which describe the command line to other programs.

use std::io::{self, Write};

use anyhow::Result;
use clap::Command;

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

pub fn completions(arguments: &Completions, mut kf: Command) -> Result<()> {
    // The generator panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut kf, "kf", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Prints one manual page, with a section for each subcommand.
pub fn man(kf: Command) -> Result<()> {
    let mut kf = kf.disable_help_subcommand(true);
    kf.build();

    let mut page = Vec::new();
    let manual = clap_mangen::Man::new(kf.clone());
    manual.render_title(&mut page)?;
    manual.render_name_section(&mut page)?;
    manual.render_synopsis_section(&mut page)?;
    manual.render_options_section(&mut page)?;
    for subcommand in kf.get_subcommands() {
        write_section(subcommand, &mut page)?;
    }
    Ok(io::stdout().write_all(&page)?)
}

/// Writes a subcommand's own manual as one section, with paragraphs in place of its headings.
fn write_section(subcommand: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let mut text = Vec::new();
    let manual = clap_mangen::Man::new(subcommand.clone());
    manual.render_description_section(&mut text)?;
    manual.render_synopsis_section(&mut text)?;
    manual.render_options_section(&mut text)?;
    manual.render_extra_section(&mut text)?;

    writeln!(page, ".SH \"KF {}\"", subcommand.get_name().to_uppercase())?;
    for line in String::from_utf8_lossy(&text).lines() {
        writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
    }
    Ok(())
}
