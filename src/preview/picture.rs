//! One frame as the page gets it. Titles and fades are added only when it is asked for.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::frames::Frame;
use crate::picture::{Picture, PixelLayout};
use crate::project::ShotFrame;
use crate::render::{Composer, Store};

pub struct PreviewFrame {
    composer: Arc<Composer>,
    frame: Frame,
    /// The file of each image that the frame shows.
    paths: BTreeMap<ShotFrame, PathBuf>,
}

impl PreviewFrame {
    pub fn new(composer: &Arc<Composer>, frame: Frame, store: &Store) -> Self {
        let mut paths = BTreeMap::new();
        for layer in composer.film.layers(frame) {
            paths.insert(layer.image, store.image_path(layer.image));
        }
        Self { composer: Arc::clone(composer), frame, paths }
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        if self.composer.leaves_alone(self.frame)
            && let Some(path) = self.paths.values().next()
        {
            return Ok(fs::read(path)?);
        }
        let picture = self.composer.compose(
            self.frame,
            |image| Picture::decode(&fs::read(&self.paths[&image])?),
            layout_for_page,
        );
        picture?.encode()
    }
}

/// Eight bits of sRGB, with the image's own size and alpha.
fn layout_for_page(image: PixelLayout) -> PixelLayout {
    PixelLayout { has_alpha: image.has_alpha, ..PixelLayout::plain(image.width, image.height) }
}
