//! Finds the outside programs.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use crate::diagnostic::Diagnostic;

/// The full path of `name` on PATH, or of the program that its option gives.
pub fn find_program(name: &str, given: Option<&Path>) -> Result<PathBuf> {
    let found = which::which(given.unwrap_or(Path::new(name)))
        .ok()
        .and_then(|path| std::path::absolute(path).ok());
    found.ok_or_else(|| {
        let what = given.map_or(format!("{name} is not on PATH"), |path| {
            format!("there is no program {}", path.display())
        });
        let how = format!(
            " with `sudo apt install {name}`, `sudo dnf install {name}` or `brew install {name}`"
        );
        let how = if cfg!(windows) { "" } else { &how };
        anyhow!(
            Diagnostic::error(what)
                .help(format!("Install {name}{how}, or give its path with `--{name}`."))
        )
    })
}
