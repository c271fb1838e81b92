//! Makes one of a film's frames from its images: grades, fades, a background, titles, graphs and the frame's stamp.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{DVec3, Vec2};

use super::insets::Insets;
use super::memo::Memo;
use crate::frames::Frame;
use crate::picture::{
    Anchor, Callout, Colour, Depth, Font, Grade, Lettering, LinearRgba, Picture, PixelLayout,
};
use crate::project::{CompiledScript, Film, ShotFrame, ShotSourceId};
use crate::space::Camera;
use crate::timeline::Caption;

/// The size of `--stamp`'s text, as a share of the picture's height.
const STAMP_SIZE: f64 = 0.04;
/// How many letterings are kept. A title that changes on every frame must not fill the memory.
const MOST_KEPT: usize = 16;
/// One more is kept for each title, up to this many, since a frame may have many labels.
const MOST_STEADY_TITLES: usize = 200;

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
            let mut picture = graded(picture_of(layer.image)?, &self.grades(frame, layer.image));
            // A shot's own titles are drawn before the mix, so that they fade with it.
            if self.film.as_plain().is_none() {
                self.annotate(Some(layer.image.source), layer.image.frame, &mut picture)?;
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
        let mut picture = Picture::mix(layers, self.backdrop(frame, layout), layout);

        self.annotate(None, frame, &mut picture)?;
        if self.overlays.has_stamp {
            self.draw_stamp(frame, &mut picture);
        }
        Ok(picture)
    }

    /// Draws a frame's number and its time in a corner.
    fn draw_stamp(&self, frame: Frame, picture: &mut Picture) {
        let timing = self.film.timing();
        let text = format!("frame {frame} · {:.2} s", timing.seconds_at(timing.time_of(frame)));
        let font = Font::built_in();
        let stamp = Lettering::new(&font, &text, STAMP_SIZE, Anchor::BOTTOM_RIGHT, picture.layout);
        stamp.draw(picture, Colour::WHITE, 1.0);
    }

    /// The grades of one of a frame's images: that of its shot, and then that of the film.
    fn grades(&self, frame: Frame, image: ShotFrame) -> Vec<Grade> {
        let mut grades = Vec::new();
        if self.film.as_plain().is_none() {
            grades.extend(self.grade_of(Some(image.source), image.frame));
        }
        grades.extend(self.grade_of(None, frame));
        grades
    }

    fn grade_of(&self, source: Option<ShotSourceId>, frame: Frame) -> Option<Grade> {
        self.script_of(source).timeline.grade_at(self.time_of(source, frame))
    }

    /// What shows where a frame is clear, in a picture of this layout.
    pub fn backdrop(&self, frame: Frame, layout: PixelLayout) -> LinearRgba {
        let background = self.overlays.background.or(self.usual_background(frame, layout));
        background.map_or(LinearRgba::ZERO, Colour::to_linear)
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
            && self.grades(frame, layer.image).is_empty()
            && shot_timeline.graph.titles.is_empty()
            && shot_timeline.graph.colour_bars.is_empty()
            && shot_timeline.graph.charts.is_empty()
            && self.film.script.timeline.graph.charts.is_empty()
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

    /// The time of a source's frame in that source's script, or with no source of the film's frame.
    fn time_of(&self, source: Option<ShotSourceId>, frame: Frame) -> f64 {
        match source {
            Some(source) => self.film.sources[source].project.moment(frame).time,
            None => self.film.timing().time_of(frame),
        }
    }

    /// Draws all that a script lays over its picture on one of its frames. Titles come out on top.
    fn annotate(
        &self,
        source: Option<ShotSourceId>,
        frame: Frame,
        picture: &mut Picture,
    ) -> Result<()> {
        let time = self.time_of(source, frame);
        let timeline = &self.script_of(source).timeline;
        self.insets.draw(source, timeline, time, picture);

        let captions = timeline.captions(time);
        let mut camera = None;
        if captions.iter().any(|caption| caption.point.is_some()) {
            camera = Some(self.camera_of(source, frame, picture.layout)?);
        }
        for caption in &captions {
            let anchor = timeline.graph.titles[caption.title].anchor;
            let opacity = caption.opacity as f32;
            let Some(point) = caption.point else {
                let lettering = self.lettering(source, caption, anchor, picture.layout);
                lettering.draw(picture, caption.colour, opacity);
                continue;
            };
            if let Some(point) = camera.and_then(|camera| pixel_of(point, &camera, picture.layout))
            {
                // A label's lines are aligned on the side that faces its point.
                let lettering = self.lettering(source, caption, anchor.opposite(), picture.layout);
                let callout = Callout { lettering: &lettering, point, side: anchor };
                callout.draw(picture, caption.colour, opacity);
            }
        }
        Ok(())
    }

    fn camera_of(
        &self,
        source: Option<ShotSourceId>,
        frame: Frame,
        layout: PixelLayout,
    ) -> Result<Camera> {
        // An ordinary script is its film's only source, and a film of shots follows no points itself.
        let project = &self.film.sources[source.unwrap_or(ShotSourceId::new(0))].project;
        let camera = project.camera_at(frame, [layout.width, layout.height]);
        camera.with_context(|| {
            format!("cannot place the labels of frame {}", project.moment(frame).frame)
        })
    }

    fn lettering(
        &self,
        source: Option<ShotSourceId>,
        caption: &Caption,
        anchor: Anchor,
        layout: PixelLayout,
    ) -> Arc<Lettering> {
        let script = self.script_of(source);
        let key = LetteringKey {
            source,
            title: caption.title,
            text: caption.text.clone(),
            size_bits: caption.size.to_bits(),
            picture_width: layout.width,
            picture_height: layout.height,
        };
        let most_kept = MOST_KEPT + script.fonts.len().min(MOST_STEADY_TITLES);
        self.letterings.get(key, most_kept, || {
            let font = &script.fonts[caption.title];
            Lettering::new(font, &caption.text, caption.size, anchor, layout)
        })
    }
}

/// Between two grades the picture is kept as floats, so that the second has what the first made too bright.
fn graded(mut picture: Picture, grades: &[Grade]) -> Picture {
    let last_layout = picture.layout;
    for (index, grade) in grades.iter().enumerate() {
        let depth = if index + 1 < grades.len() { Depth::Float } else { last_layout.depth };
        picture = grade.apply(&picture, PixelLayout { depth, ..last_layout });
    }
    picture
}

/// Where a point of the scene is in a picture, if it is in view.
fn pixel_of(point: DVec3, camera: &Camera, layout: PixelLayout) -> Option<Vec2> {
    let shares = camera.project(point)?.as_vec2();
    let is_in_view = shares.cmpge(Vec2::ZERO).all() && shares.cmple(Vec2::ONE).all();
    if is_in_view { Some(shares * layout.size()) } else { None }
}
