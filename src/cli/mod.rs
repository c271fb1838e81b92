//! The command line: one file for each subcommand, and all of the printing.

mod arguments;
mod check;
mod console;
mod eases;
mod events;
mod examples;
mod frame_choice;
mod generate;
mod given_paths;
mod init;
mod inspect;
mod json;
mod lsp;
mod plot;
mod preview;
mod render;
mod render_summary;
mod shell;
mod values;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::interrupt::{self, Interrupted};

/// A keyframe animator for POV-Ray: a scene and a script in, a scene for each frame out.
#[derive(Parser)]
#[command(
    name = "kf",
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true
)]
#[command(arg_required_else_help = true, max_term_width = 100)]
#[command(after_help = "Example:\n  kf Script.kfs ./out")]
struct Cli {
    #[command(flatten)]
    generate: generate::Arguments,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Arguments),
    Check(check::Arguments),
    Preview(preview::Arguments),
    Render(Box<render::Arguments>),
    Values(values::Arguments),
    Plot(plot::Arguments),
    Eases(eases::Arguments),
    Inspect(inspect::Arguments),
    Lsp(lsp::Arguments),
    Completions(shell::Completions),
    Man(shell::Man),
}

/// Runs the `kf` command with the process's own arguments.
#[must_use]
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    interrupt::install();
    match run_command(cli) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has all that they wanted.
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(_) if interrupt::check().is_err() => {
            console::print_to_stderr(&Interrupted.to_string());
            ExitCode::from(interrupt::EXIT_CODE)
        }
        Err(error) => {
            console::show_error(&error);
            ExitCode::FAILURE
        }
    }
}

fn run_command(cli: Cli) -> Result<()> {
    let Some(command) = cli.command else { return generate::run(&cli.generate) };
    match command {
        Command::Init(arguments) => init::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Preview(arguments) => preview::run(&arguments),
        Command::Render(arguments) => render::run(&arguments),
        Command::Values(arguments) => values::run(&arguments),
        Command::Plot(arguments) => plot::run(&arguments),
        Command::Eases(arguments) => eases::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Lsp(_) => crate::lsp::run(),
        Command::Completions(arguments) => shell::completions(&arguments, Cli::command()),
        Command::Man(_) => shell::man(Cli::command()),
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
