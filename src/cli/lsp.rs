//! `kf lsp`.

/// Serve an editor, as a language server on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf lsp")]
pub struct Arguments {
    /// Many editors pass this, and it is the only way that kf talks.
    #[arg(long, hide = true)]
    stdio: bool,
}
