//! `kf preview`.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::arguments::{Loading, Rendering};
use super::console::{self, Reporting};
use crate::preview::{self, PreviewOptions};
use crate::project::{LoadOptions, Loader, default_out};
use crate::render::Settings;

const USUAL_PORT: u16 = 8024;

/// Show the animation in a browser, edit its keys there, and follow each save
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf preview Script.kfs --size 480x270")]
#[command(mut_arg("size", |size| size.help("The images' size in pixels [default: at most 480x360]")))]
pub struct Arguments {
    /// The script, a folder that holds Script.kfs, or an INI file
    script: PathBuf,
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
    loading: Loading,
    #[command(flatten)]
    rendering: Rendering,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    // A script with errors can be mended while the page is open, but a wrong path cannot.
    let mut loader = Loader::default();
    let found = loader.read_script(&arguments.script);
    Reporting::default().accept(found, &loader.report)?;

    let listen = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let port = arguments.port.unwrap_or(USUAL_PORT);
    let listener = match listen(port) {
        Err(error) if error.kind() == ErrorKind::AddrInUse && arguments.port.is_none() => listen(0),
        result => result,
    };
    let listener = listener
        .with_context(|| format!("cannot listen on port {port} (`--port 0` takes any free one)"))?;
    let secret = (!arguments.read_only).then(preview::new_secret).transpose()?;
    // A browser sends no fragment, so the secret is in no log and no Referer.
    let fragment = secret.as_ref().map(|secret| format!("#{secret}")).unwrap_or_default();
    console::print(&format!(
        "Previewing at http://{}/{fragment} (Ctrl-C stops)\n",
        listener.local_addr()?
    ))?;

    let options = PreviewOptions {
        script: arguments.script.clone(),
        loading: LoadOptions {
            povray: arguments.rendering.context(None),
            ..arguments.loading.options()
        },
        out: default_out(&arguments.script),
        povray: arguments.rendering.povray.clone(),
        secret,
        settings: Settings {
            is_preview: true,
            ..arguments.rendering.settings(true, arguments.jobs)
        },
    };
    preview::run(listener, options)
}
