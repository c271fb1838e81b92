//! The secret that lets a page edit, and how it outlasts a restart of kf.
//!
//! While a page that has the secret is open, kf keeps it in a file that only the user can read. A kf
//! that starts within the hour, on the same script and port, takes it over. Another program could
//! take the port in between, so a page first has the server prove that it knows the secret.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use anyhow::{Context, Result};
use hmac_sha256::HMAC;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_128;

use crate::files::{entries, folder_of, real_path};

/// A page asks for a proof every minute, and each proof keeps the secret for this long.
const LIFETIME: Duration = Duration::from_secs(60 * 60);
const DIGITS: usize = 32;

pub struct Secret {
    pub text: String,
    /// The file that keeps it, unless the user has no home folder.
    file: Option<PathBuf>,
}

impl Secret {
    /// The secret of the last preview of this script on this port, or else a new one.
    pub fn for_preview(script: &Path, port: u16) -> Result<Self> {
        let name = xxh3_128(format!("{port} {}", real_path(script).display()).as_bytes());
        let file = secrets_folder().map(|folder| folder.join(format!("{name:032x}")));
        Self::kept_in(file)
    }

    fn kept_in(file: Option<PathBuf>) -> Result<Self> {
        if let Some(path) = &file {
            remove_expired(folder_of(path));
            if !has_expired(path)
                && let Ok(text) = fs::read_to_string(path)
                && text.len() == DIGITS
            {
                return Ok(Self { text, file });
            }
        }
        let mut bytes = [0; DIGITS / 2];
        getrandom::fill(&mut bytes)
            .ok()
            .context("the system gave no random numbers; use `--read-only`")?;
        Ok(Self { text: format!("{:032x}", u128::from_le_bytes(bytes)), file })
    }

    /// What shows a page that this server knows the secret, and tells nothing of it.
    pub fn proof(&self, nonce: &str) -> Vec<u8> {
        HMAC::mac(nonce, &self.text).to_vec()
    }

    /// Keeps the secret for a later kf. If this fails, a page needs the new address after a restart.
    pub fn keep(&self) -> io::Result<()> {
        let path = self.file.as_ref().ok_or(io::ErrorKind::NotFound)?;
        fs::create_dir_all(folder_of(path))?;
        // Only its owner can read a temporary file, and it keeps those permissions.
        let file = NamedTempFile::new_in(folder_of(path))?;
        fs::write(&file, &self.text)?;
        file.persist(path)?;
        Ok(())
    }
}

/// The folder is not in OUT, which people share and delete.
fn secrets_folder() -> Option<PathBuf> {
    let state_home = match env::var_os("XDG_STATE_HOME").map(PathBuf::from) {
        Some(folder) if folder.is_absolute() => folder,
        _ => env::home_dir()?.join(".local/state"),
    };
    Some(state_home.join("kf/preview-secrets"))
}

fn has_expired(path: &Path) -> bool {
    let modified = path.metadata().and_then(|file| file.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFETIME))
}

fn remove_expired(folder: &Path) {
    for path in entries(folder).filter(|path| has_expired(path)) {
        // A file that stays is never used, so a failure does no harm.
        drop(fs::remove_file(path));
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn a_secret_is_taken_over_only_if_a_page_kept_it_lately() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("secrets/a");
        let next = || Secret::kept_in(Some(path.clone())).unwrap();
        let secret = next();
        assert_ne!(next().text, secret.text);

        secret.keep().unwrap();
        assert_eq!(next().text, secret.text);
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o77, 0);

        let file = fs::File::options().write(true).open(&path).unwrap();
        file.set_modified(SystemTime::now() - 2 * LIFETIME).unwrap();
        drop(file);
        assert_ne!(next().text, secret.text);
        assert!(!path.exists());
    }
}
