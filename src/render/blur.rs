//! Makes a blurred frame from the images of its views.
//!
//! Each view's image waits in `OUT/.kf/moments/IMAGE_NAME/`, stamped as a frame's would be, so an
//! interrupt loses none. They go once the frame has its own image.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::ImageStore;
use super::plan::{RenderPlan, View};
use super::stamp::Record;
use crate::files::{name_of, state_root};
use crate::frames::Frame;
use crate::picture::{Depth, Exposure, Format, Layout, Picture};

impl RenderPlan {
    /// Compressing a 16-bit PNG is a large share of a light frame, so that is for what PPM lacks.
    pub(super) fn view_format(&self) -> Format {
        let options = &self.project.finder().options;
        let is_plain = !self.settings.has_alpha
            && !options.is_on("output_alpha")
            && !options.is_on("grayscale_output")
            && options.value("file_gamma").is_none()
            && options.value("output_file_type").is_none_or(|kind| !kind.ends_with(['g', 'G']));
        if self.settings.format == Format::Png && is_plain {
            Format::Ppm
        } else {
            self.settings.format
        }
    }

    /// Whether no option says how an edge is to be sampled.
    pub(super) fn has_usual_antialiasing(&self) -> bool {
        let options = &self.project.finder().options;
        ["antialias_depth", "sampling_method"].into_iter().all(|key| options.value(key).is_none())
    }

    fn depth(&self) -> Depth {
        let options = &self.project.finder().options;
        let by_type =
            options.value("output_file_type").and_then(|kind| kind.get(1..)?.parse().ok());
        match self.settings.format {
            Format::Exr => Depth::Float,
            _ if self.settings.is_deep
                || by_type.or(options.number("bits_per_color")) > Some(8.0) =>
            {
                Depth::Sixteen
            }
            _ => Depth::Eight,
        }
    }
}

impl ImageStore {
    fn views_folder(&self, frame: Frame) -> PathBuf {
        state_root(self.folder()).join("moments").join(name_of(&self.path(frame)))
    }

    fn view_path(&self, frame: Frame, view: &View) -> PathBuf {
        self.views_folder(frame).join(format!("{:032x}", view.hash))
    }

    pub(super) fn has_view(&self, frame: Frame, view: &View) -> bool {
        self.examine_view(&self.view_path(frame, view), view.hash).is_some()
    }

    pub(super) fn store_view(
        &self,
        frame: Frame,
        view: &View,
        image: &[u8],
        record: &Record,
    ) -> Result<()> {
        fs::create_dir_all(self.views_folder(frame))
            .with_context(|| format!("cannot write in {}", self.folder().display()))?;
        self.write_stamped(&self.view_path(frame, view), view.hash, image, record)
    }

    pub(super) fn forget_views(&self, frame: Frame) {
        // Most frames have none.
        let _ = fs::remove_dir_all(self.views_folder(frame));
    }

    /// The mean of a frame's views, with a record of all that they read.
    pub(super) fn blurred(&self, frame: Frame) -> Result<(Record, Vec<u8>)> {
        let views = &self.plan.frames[&frame].views;
        let total: u32 = views.iter().map(|view| view.count).sum();
        let (mut exposure, mut sum) = (None, Record::default());
        for view in views {
            let Some((record, image)) = self.examine_view(&self.view_path(frame, view), view.hash)
            else {
                // Another kf may have finished the frame, and removed them.
                return self.examine(frame).ok().with_context(|| {
                    format!("a moment of frame {frame} has gone; run the same command again")
                });
            };
            let picture = Picture::decode(&image)?;
            let layout = Layout { depth: self.plan.depth(), ..picture.layout };
            let (first, exposure) = exposure.get_or_insert_with(|| (layout, Exposure::new(layout)));
            ensure!(*first == layout, "the moments of frame {frame} differ in size or in kind");
            exposure.add(&picture, view.count as f32 / total as f32);
            sum.reads.extend(record.reads);
            sum.only_for = sum.only_for.or(record.only_for);
        }
        sum.reads.sort();
        sum.reads.dedup();
        Ok((sum, exposure.context("a frame has no moments")?.1.picture().encode()?))
    }
}
