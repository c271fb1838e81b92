//! The finished frames that go into a video or a sheet.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::FilmStore;
use super::composer::{Composer, Overlays};
use crate::frames::Frame;
use crate::picture::{Layout, Picture};
use crate::project::ShotFrame;

pub struct Footage<'a> {
    pub store: &'a FilmStore,
    pub frames: &'a [Frame],
    pub composer: Composer,
    /// In a rough cut, the stills that there are. The nearest stands in for each of the others.
    only: Option<BTreeSet<ShotFrame>>,
}

impl<'a> Footage<'a> {
    pub fn new(store: &'a FilmStore, frames: &'a [Frame], overlays: Overlays) -> Self {
        Self {
            store,
            frames,
            composer: Composer::new(Arc::clone(&store.film), overlays),
            only: None,
        }
    }

    /// There must be a still.
    pub fn with_only(self, stills: BTreeSet<ShotFrame>) -> Self {
        Self { only: Some(stills), ..self }
    }

    /// A shot that has no image yet is black.
    fn still(&self, still: ShotFrame) -> Result<Picture> {
        let Some(only) = &self.only else { return self.decode(still) };
        let neighbours =
            only.range(..=still).next_back().into_iter().chain(only.range(still..).next());
        match neighbours
            .filter(|other| other.source == still.source)
            .min_by_key(|other| other.frame.0.abs_diff(still.frame.0))
        {
            Some(&nearest) => self.decode(nearest),
            None => Ok(Picture::blank(
                self.decode(*only.first().context("there are no images")?)?.layout,
            )),
        }
    }

    fn decode(&self, still: ShotFrame) -> Result<Picture> {
        let image = self.store.sources[still.source].read(still.frame)?;
        Picture::decode(&image)
            .with_context(|| format!("cannot read {}", self.store.path(still).display()))
    }

    /// The first frame's size, in sRGB, with as much depth and alpha as any of the shots has.
    pub fn layout(&self) -> Result<Layout> {
        let layers = || self.frames.iter().flat_map(|&frame| self.store.film.layers(frame));
        let first = self.still(layers().next().context("there are no frames")?.image)?.layout;
        let mut layout = Layout::plain(first.width, first.height);
        let one_of_each: BTreeMap<_, _> =
            layers().map(|layer| (layer.image.source, layer.image)).collect();
        for still in one_of_each.into_values() {
            let own = self.still(still)?.layout;
            (layout.depth, layout.has_alpha) =
                (layout.depth.max(own.depth), layout.has_alpha || own.has_alpha);
        }
        Ok(Layout {
            has_alpha: layout.has_alpha && self.composer.overlays.background.is_none(),
            ..layout
        })
    }

    pub fn picture(&self, frame: Frame, layout: Layout) -> Result<Picture> {
        self.composer.compose(frame, |still| self.still(still), |_| layout)
    }
}
