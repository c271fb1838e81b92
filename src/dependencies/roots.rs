//! The files at which a scene's code starts.

use std::collections::HashMap;
use std::sync::Arc;

use super::finder::FileFinder;
use super::reachable::ReachableCode;
use crate::pov::Outline;
use crate::source::FileId;

/// The outlines that a search of a scene starts from.
#[derive(Debug)]
pub struct Roots {
    pub main: Arc<Outline>,
    /// The file that the option `Include_Header` puts before the scene, if kf can find it.
    pub header: Option<Arc<Outline>>,
    /// For each file that has placeholders, an outline with wildcards in their places.
    masked: HashMap<FileId, Arc<Outline>>,
}

impl Roots {
    pub fn new(
        finder: &FileFinder,
        main: Arc<Outline>,
        masked: HashMap<FileId, Arc<Outline>>,
    ) -> Self {
        let header = finder.options.value("include_header").and_then(|name| finder.include(name));
        Self { main, header, masked }
    }

    pub fn add_to(&self, code: &mut ReachableCode) {
        code.add_file(Arc::clone(&self.main));
        if let Some(header) = &self.header {
            code.add_file(Arc::clone(header));
        }
    }

    /// The outline of the file that `#include name` opens, masked if it has placeholders.
    pub fn include(&self, finder: &FileFinder, name: &str) -> Option<Arc<Outline>> {
        let outline = finder.include(name)?;
        Some(self.masked.get(&outline.file).cloned().unwrap_or(outline))
    }
}
