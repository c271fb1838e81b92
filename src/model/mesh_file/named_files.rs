//! Finds and reads the files that a mesh file names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::diagnostic::{Diagnostic, quoted};
use crate::files::{is_local, locate, read_limited};
use crate::model::image::{ImageReader, TextureImage};
use crate::model::material::{Texture, Wrap};
use crate::source::{LARGEST_SOURCE, Sources};

/// The path that a file in `folder` means by `name`. It is noted in `sources` even if there is no
/// such file, so that it is watched for, and nothing overwrites it.
pub fn find_named(name: &str, folder: &Path, sources: &Sources) -> Result<PathBuf> {
    ensure!(is_local(name), "it is not a local file");
    let path = match locate(folder, name) {
        Some(found) => found.path,
        None => folder.join(name.replace('\\', "/")),
    };
    sources.look_for(&path);
    Ok(path)
}

/// The images of one mesh file, each read once.
pub struct TextureFiles<'a> {
    sources: &'a Sources,
    reader: ImageReader,
    /// The index of each image that was asked for, or `None` if it could not be read.
    indices: HashMap<PathBuf, Option<usize>>,
    pub images: Vec<Option<TextureImage>>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> TextureFiles<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            reader: ImageReader::new(),
            indices: HashMap::new(),
            images: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// A texture of the image that a file in `folder` names. One that cannot be read gets a warning.
    pub fn texture(&mut self, name: &str, folder: &Path, wrap: Wrap) -> Option<Texture> {
        let key = folder.join(name);
        if !self.indices.contains_key(&key) {
            let read = self.read(name, folder);
            if let Err(cause) = &read {
                let message = format!("the image {} is left out: {cause:#}", quoted(name));
                self.warnings.push(Diagnostic::warning(message));
            }
            self.indices.insert(key.clone(), read.ok());
        }
        Some(Texture { image: self.indices[&key]?, wraps: [wrap; 2], is_smooth: true })
    }

    fn read(&mut self, name: &str, folder: &Path) -> Result<usize> {
        let bytes = read_limited(&find_named(name, folder, self.sources)?, LARGEST_SOURCE)?;
        self.images.push(Some(self.reader.read(bytes.into())?));
        Ok(self.images.len() - 1)
    }
}
