//! Makes one of a film's frames from its images: fades, a background, titles and the frame's stamp.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::insets::Insets;
use super::memo::Memo;
use crate::frames::Frame;
use crate::picture::{Anchor, Colour, Font, Lettering, LinearRgba, Picture, PixelLayout};
use crate::project::{CompiledScript, Film, ShotFrame, ShotSourceId};

/// The size of `--stamp`'s text, as a share of the picture's height.
const STAMP_SIZE: f64 = 0.04;
/// How many letterings are kept, besides those of the frame in hand. A title that changes on every
/// frame must not fill the memory.
const MOST_KEPT: usize = 16;

/// What the user asks to have behind and on every frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overlays {
    pub background: Option<Colour>,
    /// Whether each frame shows its number and its time.
    pub has_stamp: bool,
}

pub struct Composer {
    pub film: Arc<Film>,
    pub overlays: Overlays,
    /// Letters are slow to shape, so they are kept.
    letterings: Memo<LetteringKey, Lettering>,
    insets: Insets,
}

/// All that decides the shapes of a title's letters.
#[derive(PartialEq, Eq, Hash)]
struct LetteringKey {
    /// The source whose script has the title, unless that is the film's own script.
    source: Option<ShotSourceId>,
    /// The title's index in that script.
    title: usize,
    text: String,
    size_bits: u64,
    picture_width: usize,
    picture_height: usize,
}

impl Composer {
    pub fn new(film: Arc<Film>, overlays: Overlays) -> Self {
        Self { film, overlays, letterings: Memo::default(), insets: Insets::default() }
    }

    /// `picture_of` reads an image. `layout_for` gives the result's layout from the first image's.
    pub fn compose(
        &self,
        frame: Frame,
        picture_of: impl Fn(ShotFrame) -> Result<Picture>,
        layout_for: impl FnOnce(PixelLayout) -> PixelLayout,
    ) -> Result<Picture> {
        let mut layers = Vec::new();
        for layer in self.film.layers(frame) {
            let mut picture = picture_of(layer.image)?;
            // A shot's own titles are drawn before the mix, so that they fade with it.
            if self.film.as_plain().is_none() {
                let project = &self.film.sources[layer.image.source].project;
                let time = project.moment(layer.image.frame).time;
                self.annotate(Some(layer.image.source), time, &mut picture);
            }
            layers.push((picture, layer.weight as f32));
        }

        let layout = layout_for(layers[0].0.layout);
        for (picture, _) in &layers {
            let PixelLayout { width, height, .. } = picture.layout;
            ensure!(
                width == layout.width && height == layout.height,
                "frame {frame} is {width}x{height}, but the first is {}x{}",
                layout.width,
                layout.height
            );
        }
        let background = self.overlays.background.or(self.usual_background(frame, layout));
        let backdrop = background.map_or(LinearRgba::ZERO, Colour::to_linear);
        let mut picture = Picture::mix(layers, backdrop, layout);

        let time = self.film.timing().time_of(frame);
        self.annotate(None, time, &mut picture);
        if self.overlays.has_stamp {
            let text = format!("frame {frame} · {:.2} s", self.film.timing().seconds_at(time));
            let stamp =
                Lettering::new(&Font::built_in(), &text, STAMP_SIZE, Anchor::BOTTOM_RIGHT, layout);
            stamp.draw(&mut picture, Colour::WHITE, 1.0);
        }
        Ok(picture)
    }

    /// Where a step's INI file asks for a clear background, its exporter drew it for white paper, with
    /// lines that would vanish on black.
    fn usual_background(&self, frame: Frame, layout: PixelLayout) -> Option<Colour> {
        let project = &self.film.sources[self.film.layers(frame).first()?.image.source].project;
        let is_for_paper =
            project.step_pattern().is_some() && project.finder().options.is_on("output_alpha");
        if is_for_paper && !layout.has_alpha { Some(Colour::WHITE) } else { None }
    }

    /// Whether a frame is just its one image, with nothing added.
    pub fn leaves_alone(&self, frame: Frame) -> bool {
        let [layer] = self.film.layers(frame)[..] else { return false };
        let shot_timeline = &self.script_of(Some(layer.image.source)).timeline;
        let time = self.film.timing().time_of(frame);
        layer.weight == 1.0
            && shot_timeline.graph.titles.is_empty()
            && shot_timeline.graph.colour_bars.is_empty()
            && self.film.script.timeline.captions(time).is_empty()
            && self.overlays.background.is_none()
            && !self.overlays.has_stamp
    }

    /// A source's script, or with no source the film's own.
    fn script_of(&self, source: Option<ShotSourceId>) -> &CompiledScript {
        match source {
            Some(source) => &self.film.sources[source].project.script,
            None => &self.film.script,
        }
    }

    /// Draws all that a script lays over its picture at a time. Titles come out on top.
    fn annotate(&self, source: Option<ShotSourceId>, time: f64, picture: &mut Picture) {
        let timeline = &self.script_of(source).timeline;
        self.insets.draw_colour_bars(source, timeline, picture);
        self.draw_titles(source, time, picture);
    }

    fn draw_titles(&self, source: Option<ShotSourceId>, time: f64, picture: &mut Picture) {
        let layout = picture.layout;
        let script = self.script_of(source);
        let captions = script.timeline.captions(time);
        for caption in &captions {
            let key = LetteringKey {
                source,
                title: caption.title,
                text: caption.text.clone(),
                size_bits: caption.size.to_bits(),
                picture_width: layout.width,
                picture_height: layout.height,
            };
            let font = &script.fonts[caption.title];
            let anchor = script.timeline.graph.titles[caption.title].anchor;
            let lettering = self.letterings.get(key, MOST_KEPT + captions.len(), || {
                Lettering::new(font, &caption.text, caption.size, anchor, layout)
            });
            lettering.draw(picture, caption.colour, caption.opacity as f32);
        }
    }
}
