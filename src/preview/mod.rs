//! The live preview: a loop that reloads and renders, and a server that shows what it has made.
//!
//! The two run on separate threads, and talk only through [`PreviewSession`].

mod access;
mod actions;
mod assets;
mod bars;
mod curves;
mod editing;
mod framing;
mod history;
mod picture;
mod placed_script;
mod playheads;
mod protocol;
mod reload;
mod renders;
mod scheduling;
mod secret;
mod selection;
mod server;
mod skeleton;
mod sound;
mod space;
mod state;
mod view;
mod watch;

use std::net::TcpListener;
use std::sync::Arc;

use anyhow::Result;

pub use secret::Secret;
pub use state::PreviewOptions;
use state::PreviewSession;

/// Serves the page on `listener` until kf is interrupted.
pub fn run(listener: TcpListener, options: PreviewOptions) -> Result<()> {
    let session = Arc::new(PreviewSession::new(options));
    server::spawn(listener, Arc::clone(&session))?;
    Ok(reload::run(&session)?)
}
