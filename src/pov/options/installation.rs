//! Where an installed POV-Ray keeps its own settings.

use std::env;
use std::path::{Path, PathBuf};

/// The releases whose folders kf knows, in the order that it tries them.
const SERIES: [&str; 2] = ["3.7", "3.8"];

/// The paths of one installed POV-Ray.
#[derive(Clone, Debug, Default)]
pub struct Installation {
    /// Each path where its INI file may be. POV-Ray reads the first that exists.
    pub(super) ini_places: Vec<PathBuf>,
    /// Where it seeks the standard includes if it has no INI file.
    pub(super) includes: Option<PathBuf>,
}

impl Installation {
    /// The installation that `program` belongs to. `version` is slow, so it is called only if
    /// several releases have left settings on this machine.
    pub fn of<'a>(program: Option<&Path>, version: impl FnOnce() -> &'a str) -> Self {
        if cfg!(windows) {
            return Self::on_windows(&env::home_dir().unwrap_or_default());
        }
        // The program is at PREFIX/bin/povray.
        let prefix = program.and_then(|program| program.ancestors().nth(2));
        Self::on_unix(prefix.unwrap_or(Path::new("/usr")), env::home_dir().as_deref(), version)
    }

    /// POV-Ray for Windows keeps its settings and includes under the user's Documents, which
    /// OneDrive may have moved.
    fn on_windows(home: &Path) -> Self {
        let mut roots = Vec::new();
        for series in SERIES {
            for documents in ["Documents", "OneDrive/Documents"] {
                roots.push(home.join(documents).join(format!("POV-Ray/v{series}")));
            }
        }
        Self {
            ini_places: roots.iter().map(|root| root.join("ini/povray.ini")).collect(),
            includes: roots.iter().map(|root| root.join("include")).find(|folder| folder.is_dir()),
        }
    }

    fn on_unix<'a>(prefix: &Path, home: Option<&Path>, version: impl FnOnce() -> &'a str) -> Self {
        let series = installed_series(prefix, home, version);
        let mut ini_places = series_ini_places(prefix, home, series);
        if let Some(home) = home {
            ini_places.push(home.join(".povrayrc"));
        }
        ini_places.push("/etc/povray.ini".into());
        Self { ini_places, includes: Some(prefix.join(format!("share/povray-{series}/include"))) }
    }
}

/// The series whose settings are on this machine. If there are several, the `version` decides.
fn installed_series<'a>(
    prefix: &Path,
    home: Option<&Path>,
    version: impl FnOnce() -> &'a str,
) -> &'static str {
    let with_settings: Vec<&str> = SERIES
        .into_iter()
        .filter(|series| series_ini_places(prefix, home, series).iter().any(|path| path.is_file()))
        .collect();
    match with_settings[..] {
        [] => SERIES[0],
        [only] => only,
        _ => {
            let number = version().trim_start_matches("POV-Ray ");
            SERIES.into_iter().find(|series| number.starts_with(series)).unwrap_or(SERIES[0])
        }
    }
}

/// Where one series may have its INI file: the user's own first, and then the system's.
fn series_ini_places(prefix: &Path, home: Option<&Path>, series: &str) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if let Some(home) = home {
        folders.push(home.join(".povray"));
    }
    for root in [prefix, Path::new("/"), Path::new("/usr/local")] {
        folders.push(root.join("etc/povray"));
    }
    folders.iter().map(|folder| folder.join(series).join("povray.ini")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn user_ini(home: &Path, series: &str) -> PathBuf {
        home.join(".povray").join(series).join("povray.ini")
    }

    #[test]
    fn of_two_releases_settings_the_running_ones_count() {
        let home = tempfile::tempdir().unwrap();
        for series in SERIES {
            std::fs::create_dir_all(user_ini(home.path(), series).parent().unwrap()).unwrap();
            std::fs::write(user_ini(home.path(), series), "").unwrap();
        }
        for (version, series) in [("POV-Ray 3.8.0-beta.2", "3.8"), ("POV-Ray 3.7.0.10", "3.7")] {
            let found = Installation::on_unix(home.path(), Some(home.path()), || version);
            assert_eq!(found.ini_places[0], user_ini(home.path(), series));
        }
    }
}
