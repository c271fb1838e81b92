//! Converts between paths and the protocol's `file:` addresses.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::files::real_path;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The real path that an address names, so that each file has one name. The address is taken as
/// text, since editors leave blanks and brackets unescaped, which [`Uri`] refuses.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    Some(real_path(Path::new(&written_path(uri)?)))
}

fn written_path(uri: &str) -> Option<String> {
    let (scheme, rest) = uri.split_once(':')?;
    if !scheme.eq_ignore_ascii_case("file") {
        return None;
    }

    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let path = without_local_host(&rest);
    // On Windows, `/C:/scene.pov` stands for `C:/scene.pov`.
    let has_drive = cfg!(windows) && matches!(path.as_bytes(), [b'/', _, b':', ..]);
    Some(if has_drive { path[1..].to_owned() } else { path.to_owned() })
}

/// Drops the host from `//host/path` if it is empty or `localhost`. Any other host names a share.
fn without_local_host(address: &str) -> &str {
    let Some(after_slashes) = address.strip_prefix("//") else { return address };
    let (host, path) =
        after_slashes.split_at(after_slashes.find('/').unwrap_or(after_slashes.len()));
    if host.is_empty() || host.eq_ignore_ascii_case("localhost") { path } else { address }
}

pub fn uri_of(path: &Path) -> Uri {
    let path = real_path(path).to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let path = utf8_percent_encode(&path, ESCAPED).to_string();
    // The path of a share starts with its host, so it may be the rest of an address as it is.
    if path.starts_with("//")
        && let Ok(share) = format!("file:{path}").parse()
    {
        return share;
    }
    let path = path.strip_prefix('/').unwrap_or(&path);
    format!("file:///{path}").parse().expect("an escaped path makes a valid address")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// RFC 8089 gives these as the same file.
    #[test]
    fn a_local_file_has_several_addresses() {
        for uri in [
            "file:///a%20b/c.kfs",
            "file://localhost/a%20b/c.kfs",
            "FILE://LocalHost/a%20b/c.kfs",
            "file:/a%20b/c.kfs",
            "file:///a b/c.kfs",
        ] {
            assert_eq!(written_path(uri).as_deref(), Some("/a b/c.kfs"), "{uri}");
        }
    }

    #[test]
    fn other_hosts_are_shares_and_other_schemes_are_no_files() {
        assert_eq!(written_path("file://farm/films/a.kfs").as_deref(), Some("//farm/films/a.kfs"));
        assert_eq!(written_path("untitled:Untitled-1"), None);
    }
}
