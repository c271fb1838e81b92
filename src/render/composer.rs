//! Makes one of a film's frames from its stills: fades, a background, titles and the stamp.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};

use crate::frames::Frame;
use crate::picture::{Anchor, Colour, Font, Layout, Lettering, Light, Picture};
use crate::project::{CompiledScript, Film, ShotFrame, ShotSourceId};

const STAMP_SIZE: f64 = 0.04;
/// A title that changes on every frame must not fill the memory.
const MOST_KEPT: usize = 16;

/// What the user asks to have behind and on every frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overlays {
    pub background: Option<Colour>,
    pub has_stamp: bool,
}

/// A title's script, which is the film's if there is no source, and its place there; then its text,
/// its size's bits, and the picture's width and height.
type LetteringKey = (Option<ShotSourceId>, usize, String, u64, [usize; 2]);

pub struct Composer {
    pub film: Arc<Film>,
    pub overlays: Overlays,
    letterings: Mutex<HashMap<LetteringKey, Arc<Lettering>>>,
}

impl Composer {
    pub fn new(film: Arc<Film>, overlays: Overlays) -> Self {
        Self { film, overlays, letterings: Mutex::default() }
    }

    /// `picture_of` gives each still's picture. The first of them decides the layout, by way of
    /// `layout_for`.
    pub fn compose(
        &self,
        frame: Frame,
        picture_of: impl Fn(ShotFrame) -> Result<Picture>,
        layout_for: impl FnOnce(Layout) -> Layout,
    ) -> Result<Picture> {
        let mut layers = Vec::new();
        for layer in self.film.layers(frame) {
            let (mut picture, project) =
                (picture_of(layer.image)?, &self.film.sources[layer.image.source].project);
            // A shot's own titles fade with it.
            if self.film.as_plain().is_none() {
                self.draw_titles(
                    &project.script,
                    Some(layer.image.source),
                    project.moment(layer.image.frame).time,
                    &mut picture,
                );
            }
            layers.push((picture, layer.weight as f32));
        }
        let layout = layout_for(layers[0].0.layout);
        for Layout { width, height, .. } in layers.iter().map(|(picture, _)| picture.layout) {
            ensure!(
                (width, height) == (layout.width, layout.height),
                "frame {frame} is {width}x{height}, but the first is {}x{}",
                layout.width,
                layout.height
            );
        }
        let mut picture = Picture::mix(
            layers,
            self.overlays.background.map_or(Light::ZERO, Colour::light),
            layout,
        );

        let time = self.film.timing().time_of(frame);
        self.draw_titles(&self.film.script, None, time, &mut picture);
        if self.overlays.has_stamp {
            let text = format!("frame {frame} · {:.2} s", self.film.timing().seconds_at(time));
            Lettering::new(&Font::built_in(), &text, STAMP_SIZE, Anchor::BOTTOM_RIGHT, layout)
                .draw(&mut picture, Colour::WHITE, 1.0);
        }
        Ok(picture)
    }

    /// Whether a frame is just its one still.
    pub fn leaves_alone(&self, frame: Frame) -> bool {
        let is_bare = |script: &CompiledScript| script.timeline.graph.titles.is_empty();
        matches!(self.film.layers(frame)[..], [layer] if layer.weight == 1.0 && is_bare(&self.film.sources[layer.image.source].project.script))
            && self.film.script.timeline.captions(self.film.timing().time_of(frame)).is_empty()
            && self.overlays.background.is_none()
            && !self.overlays.has_stamp
    }

    fn draw_titles(
        &self,
        script: &CompiledScript,
        source: Option<ShotSourceId>,
        time: f64,
        picture: &mut Picture,
    ) {
        let (layout, kept) =
            (picture.layout, || self.letterings.lock().unwrap_or_else(PoisonError::into_inner));
        for caption in script.timeline.captions(time) {
            let key = (
                source,
                caption.title,
                caption.text.clone(),
                caption.size.to_bits(),
                [layout.width, layout.height],
            );
            let known = kept().get(&key).cloned();
            let lettering = known.unwrap_or_else(|| {
                let (font, anchor) = (
                    &script.fonts[caption.title],
                    script.timeline.graph.titles[caption.title].anchor,
                );
                let lettering =
                    Arc::new(Lettering::new(font, &caption.text, caption.size, anchor, layout));
                let mut kept = kept();
                if kept.len() == MOST_KEPT {
                    kept.clear();
                }
                kept.insert(key, Arc::clone(&lettering));
                lettering
            });
            lettering.draw(picture, caption.colour, caption.opacity as f32);
        }
    }
}
