//! The command line: one file for each subcommand, and all of the printing.

mod arguments;
mod check;
mod choice;
mod console;
mod eases;
mod generate;
mod init;
mod inspect;
mod lsp;
mod plot;
mod preview;
mod render;
mod shell;
mod values;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    let result = match cli.command {
        None => generate::run(&cli.generate),
        Some(Command::Init(arguments)) => init::run(&arguments),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Preview(arguments)) => preview::run(&arguments),
        Some(Command::Render(arguments)) => render::run(&arguments),
        Some(Command::Values(arguments)) => values::run(&arguments),
        Some(Command::Plot(arguments)) => plot::run(&arguments),
        Some(Command::Eases(arguments)) => eases::run(&arguments),
        Some(Command::Inspect(arguments)) => inspect::run(&arguments),
        Some(Command::Completions(arguments)) => shell::completions(&arguments),
        Some(Command::Lsp(_)) => crate::lsp::run(),
        Some(Command::Man(_)) => shell::man(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has all that they wanted.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(_) if interrupt::check().is_err() => {
            console::note(&Interrupted.to_string());
            ExitCode::from(interrupt::EXIT_CODE)
        }
        Err(error) => {
            console::fail(&error);
            ExitCode::FAILURE
        }
    }
}
