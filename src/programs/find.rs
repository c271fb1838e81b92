//! Finds the outside programs.

use std::path::{self, Path, PathBuf};

use anyhow::{Result, bail};

use crate::diagnostic::Diagnostic;

/// The full path of the program that the user has `given`, or else of `name` on PATH.
pub fn find_program(name: &str, given: Option<&Path>) -> Result<PathBuf> {
    if let Ok(found) = which::which(given.unwrap_or(Path::new(name))) {
        return Ok(path::absolute(found)?);
    }

    let message = match given {
        Some(path) => format!("there is no program {}", path.display()),
        None => format!("{name} is not on PATH"),
    };
    let how = if cfg!(windows) {
        String::new()
    } else {
        format!(
            " with `sudo apt install {name}`, `sudo dnf install {name}` or `brew install {name}`"
        )
    };
    let help = format!("Install {name}{how}, or give its path with `--{name}`.");
    bail!(Diagnostic::error(message).help(help))
}
