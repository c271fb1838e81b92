//! The images that are named like a script's own, but whose frames have gone or changed their names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::ImageFolder;
use super::stamp::read_stamped;
use crate::files::{entries, name_of};

/// An unedited image of this script, under a name that none of its frames has.
pub struct SurplusImage {
    pub path: PathBuf,
    /// The number in its name.
    pub digits: String,
    /// The path that it should have, if its number has only changed in width.
    pub new_path: Option<PathBuf>,
}

pub fn surplus_images_in(folder: &ImageFolder) -> Vec<SurplusImage> {
    let mut images = Vec::new();
    let Some(naming) = &folder.naming else { return images };
    for path in entries(&folder.path) {
        let name = name_of(&path);
        let Some(digits) = naming.digits_in(name) else { continue };
        if naming.frame_of(name).is_some() {
            continue;
        }
        if read_stamped(&path).is_some_and(|image| image.stamp.owner == folder.owner) {
            let frame = naming.frame_numbered(digits);
            let new_path = frame.map(|frame| folder.path.join(naming.name(frame)));
            images.push(SurplusImage { digits: digits.to_owned(), path, new_path });
        }
    }
    images
}

/// Lets a dry run see the folders as they would be once a render had tidied them.
#[derive(Default)]
pub struct SurplusImages {
    paths: HashSet<PathBuf>,
    /// The present path of each image that would be renamed, under its new one.
    renamed: HashMap<PathBuf, PathBuf>,
}

impl SurplusImages {
    pub fn add_those_in(&mut self, folder: &ImageFolder) {
        for SurplusImage { path, new_path, .. } in surplus_images_in(folder) {
            if let Some(new_path) = new_path
                && !new_path.exists()
            {
                self.renamed.entry(new_path).or_insert_with(|| path.clone());
            }
            self.paths.insert(path);
        }
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.paths.contains(path)
    }

    /// Where the image that would be at `path` is now.
    pub fn present_path<'a>(&'a self, path: &'a Path) -> &'a Path {
        self.renamed.get(path).map_or(path, PathBuf::as_path)
    }
}
