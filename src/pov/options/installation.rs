//! Where an installed POV-Ray keeps its own settings.

use std::env;
use std::path::{Path, PathBuf};

/// The releases whose folders kf knows, in the order that it tries them.
const SERIES: [&str; 2] = ["3.7", "3.8"];

#[derive(Clone, Debug, Default)]
pub struct Installation {
    /// Each place where its INI file may be. The first that exists is the one.
    pub(super) ini_places: Vec<PathBuf>,
    /// Where it seeks the standard includes if it has no INI file.
    pub(super) includes: Option<PathBuf>,
}

impl Installation {
    /// `version` is slow, so it is asked only if several releases have left settings here.
    pub fn of<'a>(program: Option<&Path>, version: impl FnOnce() -> &'a str) -> Self {
        if cfg!(windows) {
            return Self::in_documents(&env::home_dir().unwrap_or_default());
        }
        let prefix = program.and_then(|program| program.ancestors().nth(2));
        Self::under(prefix.unwrap_or(Path::new("/usr")), env::home_dir().as_deref(), version)
    }

    /// POV-Ray for Windows keeps both under the user's Documents, which OneDrive may have moved.
    fn in_documents(home: &Path) -> Self {
        let roots = SERIES.into_iter().flat_map(|series| {
            ["Documents", "OneDrive/Documents"]
                .map(|documents| home.join(documents).join(format!("POV-Ray/v{series}")))
        });
        let roots: Vec<PathBuf> = roots.collect();
        let includes = roots.iter().map(|root| root.join("include")).find(|folder| folder.is_dir());
        Self {
            ini_places: roots.iter().map(|root| root.join("ini/povray.ini")).collect(),
            includes,
        }
    }

    fn under<'a>(prefix: &Path, home: Option<&Path>, version: impl FnOnce() -> &'a str) -> Self {
        let places = |series: &str| {
            let system =
                [prefix, "/".as_ref(), "/usr/local".as_ref()].map(|root| root.join("etc/povray"));
            let folders = home.map(|home| home.join(".povray")).into_iter().chain(system);
            folders.map(|folder| folder.join(series).join("povray.ini")).collect::<Vec<_>>()
        };
        let has_settings = |series: &&str| places(series).iter().any(|path| path.is_file());
        let series = match SERIES.into_iter().filter(has_settings).collect::<Vec<_>>()[..] {
            [] => SERIES[0],
            [only] => only,
            _ => {
                let number = version().trim_start_matches("POV-Ray ");
                SERIES.into_iter().find(|series| number.starts_with(series)).unwrap_or(SERIES[0])
            }
        };
        let mut ini_places = places(series);
        ini_places.extend(home.map(|home| home.join(".povrayrc")));
        ini_places.push("/etc/povray.ini".into());
        Self { ini_places, includes: Some(prefix.join(format!("share/povray-{series}/include"))) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_two_releases_settings_the_running_ones_count() {
        let home = tempfile::tempdir().unwrap();
        let ini = |series: &str| home.path().join(".povray").join(series).join("povray.ini");
        for series in SERIES {
            std::fs::create_dir_all(ini(series).parent().unwrap()).unwrap();
            std::fs::write(ini(series), "").unwrap();
        }
        for (version, series) in [("POV-Ray 3.8.0-beta.2", "3.8"), ("POV-Ray 3.7.0.10", "3.7")] {
            let found = Installation::under(home.path(), Some(home.path()), || version);
            assert_eq!(found.ini_places[0], ini(series));
        }
    }
}
