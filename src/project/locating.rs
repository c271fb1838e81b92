//! Finds and reads the script and its scene, forgiving paths that were written on another machine.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::loader::LARGEST_SCRIPT;
use super::{CLASSIC_SCRIPT, Loader, ini};
use crate::diagnostic::{Diagnostic, Problems, did_you_mean, quoted};
use crate::files::{entries, folder_of, is_utf16, locate, with_any_case};
use crate::pov::split_section;
use crate::source::{Source, Spanned};

impl Loader {
    pub fn read_script(&mut self, given: &Path) -> Option<Arc<Source>> {
        let named = if given.is_dir() { given.join(CLASSIC_SCRIPT) } else { given.to_owned() };
        let named = named
            .to_str()
            .filter(|name| ini::is_ini(name) && !named.exists())
            .map_or(named.clone(), |name| split_section(name).0.into());
        let path = with_any_case(&named).unwrap_or_else(|| named.clone());
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pov")) {
            let error = Diagnostic::error(format!("{} is a scene, not a script", path.display()));
            self.report.push(
                error.help(
                    "give the .kfs file that names it; `kf init DIR --from SCENE` writes one",
                ),
            );
            return None;
        }
        let source = self
            .sources
            .read_text(&path, LARGEST_SCRIPT)
            .map_err(|error| {
                let error = Diagnostic::error(format!(
                    "cannot read the script {}: {error}",
                    path.display()
                ));
                self.report.push(
                    error.help("`kf --help` lists the commands").prefer_help(similar_file(&path)),
                );
            })
            .ok()?;
        // An editor may hold a script that has never been saved.
        if !named.exists() && path.exists() {
            let warning = Diagnostic::warning(format!(
                "there is no {}, so {} is used",
                named.display(),
                path.display()
            ));
            self.report.push(warning.help("the names differ only in letter case"));
        }
        Some(source)
    }

    /// A path is taken from the folder of the script that it is written in.
    pub(super) fn find(
        &self,
        written: &Spanned<String>,
        problems: &mut Problems,
    ) -> Option<PathBuf> {
        let script = self.sources.path(written.span.file);
        let (folder, shown) = (folder_of(&script), quoted(&written.value));
        let Some(found) = locate(folder, &written.value) else {
            let sought = folder.join(&written.value);
            let error = Diagnostic::error(format!("cannot find {shown}")).at(written.span);
            problems.push(
                error
                    .help("the path is taken from the script's folder")
                    .prefer_help(similar_file(&sought)),
            );
            self.sources.look_for(&sought);
            return None;
        };
        if !found.exact {
            let used = found.path.strip_prefix(folder).unwrap_or(&found.path).display();
            let warning = Diagnostic::warning(format!("there is no {shown}, so `{used}` is used"));
            problems.push(warning.at(written.span).help(format!("write `{used}`")));
        }
        Some(found.path)
    }

    pub(super) fn read_scene(&self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        match self.sources.read_bytes(path) {
            Ok(scene) if !is_utf16(scene.bytes()) => Ok(scene),
            Ok(_) => Err(Diagnostic::error("the template is UTF-16, which POV-Ray cannot read")
                .help("save it as UTF-8")),
            Err(error) => Err(Diagnostic::error(format!(
                "cannot read the template {}: {error}",
                path.display()
            ))),
        }
    }
}

fn similar_file(missing: &Path) -> Option<String> {
    let names: Vec<String> = entries(folder_of(missing))
        .filter_map(|entry| Some(entry.file_name()?.to_str()?.to_owned()))
        .collect();
    did_you_mean(
        missing.file_name()?.to_str().filter(|_| !missing.exists())?,
        names.iter().map(String::as_str),
    )
}
