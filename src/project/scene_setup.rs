//! A scene with its povray options, which may come from an INI file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::PovrayContext;
use super::files::{ProjectFiles, is_ini};
use super::numbering::{self, Numbering};
use crate::dependencies::{FileContents, FileFinder};
use crate::diagnostic::{Diagnostic, quoted};
use crate::files::{folder_of, locate};
use crate::pov::{FileKind, Installation, Options, SourceIni, split_section};
use crate::source::Source;

/// A scene's file, and the options that povray will be run on it with.
pub struct SceneSetup {
    pub scene: PathBuf,
    pub options: Options,
    /// The scene's text, if kf supplies it and no file holds it.
    pub supplied_text: Option<String>,
    /// What is known of the files that it may read, which numbered steps share.
    pub contents: Arc<FileContents>,
}

impl SceneSetup {
    pub fn of_scene(scene: PathBuf, context: &PovrayContext) -> Self {
        Self {
            options: read_options(folder_of(&scene), None, context),
            scene,
            supplied_text: None,
            contents: Arc::default(),
        }
    }

    /// The setup of a scene, or of the one that an INI file names, with no options from the user.
    pub fn of_file(path: &Path) -> Result<Self, Diagnostic> {
        let written = path.to_string_lossy();
        let context = PovrayContext::default();
        if is_ini(&written) {
            let (file, section) = split_section(&written);
            if let Some(setup) = Self::of_ini(file.as_ref(), section, &context)? {
                return Ok(setup);
            }
        }
        Ok(Self::of_scene(path.to_owned(), &context))
    }

    /// The setup that an INI file gives, or `None` if it names no scene.
    pub fn of_ini(
        path: &Path,
        section: Option<&str>,
        context: &PovrayContext,
    ) -> Result<Option<Self>, Diagnostic> {
        let source = SourceIni { path: path.to_owned(), section: section.map(str::to_owned) };
        let options = read_options(folder_of(path), Some(source), context);
        let Some(name) = options.value("input_file_name") else { return Ok(None) };

        let Some(scene) = find_scene(name, &options) else {
            let message =
                format!("cannot find {}, the scene that {} names", quoted(name), path.display());
            return Err(Diagnostic::error(message));
        };
        Ok(Some(Self { scene, options, supplied_text: None, contents: Arc::default() }))
    }

    /// Reads the scene, and makes the finder of the files that it names.
    pub fn open(self, files: &ProjectFiles) -> Result<(Arc<Source>, Arc<FileFinder>), Diagnostic> {
        let scene = match self.supplied_text {
            Some(text) => files.sources().add_bytes(&self.scene, text.into_bytes()),
            None => files.read_scene(&self.scene)?,
        };
        Ok((
            scene,
            Arc::new(FileFinder::new(self.options, Arc::clone(files.sources()), self.contents)),
        ))
    }

    /// How many frames the INI file has. This is `None` for a scene that SOURCE names itself.
    pub fn frames(&self) -> Option<u32> {
        numbering::frames_of_ini(&self.options)
    }

    /// The number in the name of the first frame's file, unless the script has a FILENUMBER.
    pub fn first_file_number(&self) -> u64 {
        if self.options.source.is_some() {
            numbering::first_number(&self.options).into()
        } else {
            1
        }
    }

    /// `frames` is the animation's final length, which the script may have decided.
    pub fn numbering(&self, frames: u32) -> Numbering {
        Numbering::new(&self.options, frames)
    }
}

pub fn read_options(folder: &Path, source: Option<SourceIni>, context: &PovrayContext) -> Options {
    let installation =
        context.installation.clone().unwrap_or_else(|| Installation::of(None, || ""));
    Options::read(&installation, folder, source, &context.arguments)
}

/// Looks for a scene as POV-Ray does: on the library path, and then again with `.pov` added.
pub fn find_scene(name: &str, options: &Options) -> Option<PathBuf> {
    for candidate in [name.to_owned(), format!("{name}.pov")] {
        for folder in options.library.folders(FileKind::INCLUDE) {
            if let Some(found) = locate(&folder, &candidate)
                && found.path.is_file()
            {
                return Some(found.path);
            }
        }
    }
    None
}
