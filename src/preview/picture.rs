//! One frame as the page gets it. Titles and fades are added only when it is asked for.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::frames::Frame;
use crate::picture::{Layout, Picture};
use crate::project::ShotFrame;
use crate::render::{Composer, FilmStore};

pub struct DraftFrame {
    composer: Arc<Composer>,
    frame: Frame,
    images: Vec<(ShotFrame, PathBuf)>,
}

impl DraftFrame {
    pub fn new(composer: &Arc<Composer>, frame: Frame, store: &FilmStore) -> Self {
        let images = store
            .film
            .layers(frame)
            .iter()
            .map(|layer| (layer.image, store.path(layer.image)))
            .collect();
        Self { composer: Arc::clone(composer), frame, images }
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        if self.composer.leaves_alone(self.frame) {
            return Ok(fs::read(&self.images[0].1)?);
        }
        let picture_of = |wanted: ShotFrame| {
            let (_, path) =
                self.images.iter().find(|(still, _)| *still == wanted).context("no such still")?;
            Picture::decode(&fs::read(path)?)
        };
        let layout_for = |own: Layout| Layout {
            has_alpha: own.has_alpha,
            ..Layout::plain(own.width, own.height)
        };
        self.composer.compose(self.frame, picture_of, layout_for)?.encode()
    }
}
