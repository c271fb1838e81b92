//! The `kf` command.

fn main() -> std::process::ExitCode {
    kf::run_cli()
}
