//! `kf lsp`, which starts the language server.

/// Serve an editor, as a language server on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf lsp")]
pub struct Arguments {
    /// Many editors pass this flag. It changes nothing, because kf has no other transport.
    #[arg(long, hide = true)]
    stdio: bool,
}
