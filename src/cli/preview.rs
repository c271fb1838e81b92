//! `kf preview`, which serves the live preview.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::arguments::{LoadArguments, PovrayArguments};
use super::console::{self, Reporting};
use super::given_paths::GivenPaths;
use crate::measure::MeasureOptions;
use crate::preview::{self, PreviewOptions, Secret};
use crate::project::{LoadOptions, Loader, PovrayContext, default_out, is_step_pattern};
use crate::render::RenderSettings;

const USUAL_PORT: u16 = 8024;

/// Show the animation in a browser, edit its keys there, and follow each save
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf preview Script.kfs --size 480x270")]
#[command(mut_arg("size", |size| size.help("The images' size in pixels [default: at most 480x360]")))]
pub struct Arguments {
    /// The script, a folder that holds Script.kfs, an INI file, numbered steps such as
    /// 'md_*.pov', or what --turntable is to show
    script: PathBuf,
    /// The other steps of a list that a shell has expanded.
    #[arg(hide = true)]
    later_steps: Vec<PathBuf>,
    /// The port on 127.0.0.1, or 0 for any free one [default: 8024 if that is free]
    #[arg(long)]
    port: Option<u16>,
    /// The most povray processes to run at once [default: enough to fill the cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Let no page change the script
    #[arg(long)]
    read_only: bool,
    #[command(flatten)]
    loading: LoadArguments,
    #[command(flatten)]
    rendering: PovrayArguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let GivenPaths { script, listed_steps, .. } =
        GivenPaths::without_out(&arguments.script, &arguments.later_steps)?;

    // A script with errors can be mended while the page is open, but a wrong path cannot.
    let rendering = &arguments.rendering;
    let out = default_out(&script);
    let measuring = MeasureOptions {
        out: Some(out.clone()),
        yields_to_edits: true,
        ..Reporting::default().measuring()
    };
    let loading = LoadOptions {
        povray: PovrayContext { shares_parses: true, ..rendering.context(None) },
        measuring,
        listed_steps,
        ..arguments.loading.options()
    };
    let mut loader = Loader::default();
    let found = loader.read_script(&script, &loading);
    Reporting::default().accept(found, &loader.report)?;

    let listener = listen(arguments.port)?;
    let address = listener.local_addr()?;
    let is_read_only =
        arguments.read_only || loading.turntable.is_some() || is_step_pattern(&script);
    let secret =
        if is_read_only { None } else { Some(Secret::for_preview(&script, address.port())?) };
    // A browser sends no fragment, so the secret is in no log and no Referer.
    let fragment = secret.as_ref().map(|secret| format!("#{}", secret.text)).unwrap_or_default();
    console::print(&format!("Previewing at http://{address}/{fragment} (Ctrl-C stops)\n"))?;

    let options = PreviewOptions {
        script,
        loading,
        out,
        povray: rendering.povray.clone(),
        secret,
        settings: RenderSettings {
            draft: true,
            is_preview: true,
            shares_parses: true,
            reuses_pixels: true,
            ..rendering.base_settings(arguments.jobs)
        },
    };
    preview::run(listener, options)
}

/// Listens on the chosen port. With no choice, it takes the usual port, or else any free one.
fn listen(chosen: Option<u16>) -> Result<TcpListener> {
    let port = chosen.unwrap_or(USUAL_PORT);
    let mut listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let is_taken = listener.as_ref().is_err_and(|error| error.kind() == ErrorKind::AddrInUse);
    if is_taken && chosen.is_none() {
        listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0));
    }
    listener
        .with_context(|| format!("cannot listen on port {port} (`--port 0` takes any free one)"))
}
