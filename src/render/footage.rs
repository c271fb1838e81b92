//! The finished frames that go into a video or a sheet.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::composer::Composer;
use super::store::Store;
use crate::frames::Frame;
use crate::picture::{Picture, PixelLayout};
use crate::project::ShotFrame;

pub struct Footage<'a> {
    pub store: &'a Store,
    /// The film's frames, in order.
    pub frames: &'a [Frame],
    pub composer: Composer,
    /// In a rough cut, the images that there are. The nearest stands in for each of the others.
    stand_ins: Option<&'a BTreeSet<ShotFrame>>,
}

impl<'a> Footage<'a> {
    pub fn new(store: &'a Store, stand_ins: Option<&'a BTreeSet<ShotFrame>>) -> Self {
        let plan = &store.plan;
        let composer = Composer::new(Arc::clone(plan.film()), plan.options.deliverables.overlays);
        Self { store, frames: &plan.production.frames, composer, stand_ins }
    }

    /// The first frame's size, in sRGB, with as much depth and alpha as any of the shots has.
    pub fn layout(&self) -> Result<PixelLayout> {
        let film = self.store.plan.film();
        let first_frame = *self.frames.first().context("there are no frames")?;
        let first = self.image(film.layers(first_frame)[0].image)?.layout;

        let mut one_of_each_source = BTreeMap::new();
        for layer in self.frames.iter().flat_map(|&frame| film.layers(frame)) {
            one_of_each_source.insert(layer.image.source, layer.image);
        }
        let mut layout = PixelLayout::plain(first.width, first.height);
        for image in one_of_each_source.into_values() {
            layout = layout.widened_for(self.image(image)?.layout);
        }
        layout.has_alpha &= self.composer.overlays.background.is_none();
        Ok(layout)
    }

    pub fn picture(&self, frame: Frame, layout: PixelLayout) -> Result<Picture> {
        self.composer.compose(frame, |image| self.image(image), |_| layout)
    }

    fn image(&self, wanted: ShotFrame) -> Result<Picture> {
        let Some(stand_ins) = self.stand_ins else { return self.store.read_picture(wanted) };
        if let Some(nearest) = nearest(stand_ins, wanted) {
            return self.store.read_picture(nearest);
        }
        // A shot that has no image yet is black.
        let any = *stand_ins.first().context("there are no images")?;
        Ok(Picture::blank(self.store.read_picture(any)?.layout))
    }
}

/// The image of the same source that is nearest to `wanted`. Of two as near, it is the earlier.
fn nearest(images: &BTreeSet<ShotFrame>, wanted: ShotFrame) -> Option<ShotFrame> {
    let before = images.range(..=wanted).next_back();
    let after = images.range(wanted..).next();
    let neighbours = [before, after].into_iter().flatten().copied();
    neighbours
        .filter(|image| image.source == wanted.source)
        .min_by_key(|image| image.frame.0.abs_diff(wanted.frame.0))
}
