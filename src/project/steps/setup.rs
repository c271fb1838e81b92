//! The options of each step: those of its own INI file, and the folders of its includes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::dependencies::FileContents;
use crate::diagnostic::{Diagnostic, quoted};
use crate::file_type::FileType;
use crate::files::{folder_of, real_path};
use crate::pov::{Options, SourceIni, is_plain_path};
use crate::project::PovrayContext;
use crate::project::scene_setup::{SceneSetup, find_scene, read_options};

/// What the steps of one SOURCE line have in common.
pub struct StepSetups {
    /// The real paths of the script's folder and of the working one.
    include_folders: [PathBuf; 2],
    context: PovrayContext,
    contents: Arc<FileContents>,
}

impl StepSetups {
    pub fn new(script_folder: PathBuf, context: PovrayContext) -> Self {
        let include_folders = [real_path(&script_folder), real_path(Path::new(""))];
        Self { include_folders, context, contents: Arc::default() }
    }

    /// The setup of a step, given its scene or its INI file.
    pub fn of(&self, step: &Path) -> Result<SceneSetup, Diagnostic> {
        let is_ini = FileType::from_name(step) == Some(FileType::Ini);
        let ini = if is_ini { Some(step.to_owned()) } else { ini_beside(step) };
        let source = ini.map(|path| SourceIni { path, section: None });
        let mut options = read_options(folder_of(step), source, &self.context);
        self.add_include_folders(&mut options);

        let scene = if is_ini { scene_named_by(step, &options)? } else { step.to_owned() };
        Ok(SceneSetup { scene, options, supplied_text: None, contents: Arc::clone(&self.contents) })
    }

    fn add_include_folders(&self, options: &mut Options) {
        let beside = real_path(&options.library.working_folder);
        for folder in &self.include_folders {
            let relative = pathdiff::diff_paths(folder, &beside).unwrap_or_else(|| folder.clone());
            let is_new = *folder != beside && !options.library.paths.contains(&relative);
            if is_new && relative.to_str().is_some_and(is_plain_path) {
                options.add_library_path(&relative);
            }
        }
    }
}

/// Exporters call the INI file of `md_3.pov` either `md_3.ini` or `md_3.pov.ini`.
fn ini_beside(scene: &Path) -> Option<PathBuf> {
    [scene.with_extension("ini"), scene.with_added_extension("ini")]
        .into_iter()
        .find(|path| path.is_file())
}

/// An INI file that has been moved with its scene may still name the scene's old folder.
fn scene_named_by(ini: &Path, options: &Options) -> Result<PathBuf, Diagnostic> {
    let Some(name) = options.value("input_file_name") else {
        return Err(Diagnostic::error(format!("{} names no scene", ini.display())));
    };
    let file_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    find_scene(name, options).or_else(|| find_scene(file_name, options)).ok_or_else(|| {
        Diagnostic::error(format!(
            "cannot find {}, the scene that {} names",
            quoted(name),
            ini.display()
        ))
    })
}
