//! Makes the products that kf makes by itself, and takes those that povray has made.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::footage::Footage;
use super::observer::Observer;
use super::product::{Location, Product, Purpose, Recipe};
use super::runner::{LightFiles, Rendering};
use super::sound::Overload;
use super::store::stamp::Record;
use super::store::{Content, Store};
use super::subtitle_tracks::tracks_of;
use super::video::{Pictures, encode_all};
use super::{light_file, sheet, sound};
use crate::picture::{Exposure, ImageFormat, Picture, PixelLayout};
use crate::project::ShotFrame;

/// Makes and stores a product whose inputs are there, and which needs no povray.
///
/// In a rough cut, `stand_ins` are the only images that there are.
pub fn make(
    store: &Store,
    product: &Product,
    stand_ins: Option<&BTreeSet<ShotFrame>>,
    observer: &dyn Observer,
) -> Result<()> {
    let path = store.path(product, &product.outputs[0]);
    match &product.recipe {
        Recipe::Render { .. } => unreachable!("the runner makes these"),
        Recipe::AverageSamples { counts } => {
            store.put(product, &product.outputs, &average_samples(store, product, counts)?)
        }
        Recipe::JoinRadiosity => {
            store.put(product, &product.outputs, &join_radiosity(store, product, observer)?)
        }
        Recipe::MixSound => mix_sound(store, observer),
        Recipe::DrawSheet => sheet::write_sheet(&Footage::new(store, stand_ins), &path),
        Recipe::EncodeVideos => encode_videos(&Footage::new(store, stand_ins), observer),
    }
}

fn mix_sound(store: &Store, observer: &dyn Observer) -> Result<()> {
    let plan = &store.plan;
    let ffmpeg = &plan.options.deliverables.videos.first().context("no video is planned")?.ffmpeg;
    if let Some(Overload { decibels, seconds }) =
        sound::mix(plan.film(), &plan.production.frames, ffmpeg, &store.scratch())?
    {
        observer.status(&format!(
            "The sound would clip, so it is limited, by up to {decibels:.1} dB at {seconds:.1} s; a lower `volume=` avoids that"
        ));
    }
    Ok(())
}

fn encode_videos(footage: &Footage<'_>, observer: &dyn Observer) -> Result<()> {
    let plan = &footage.store.plan;
    let videos = &plan.options.deliverables.videos;
    let images = footage.layout()?;
    let opaque = PixelLayout::plain(images.width, images.height);
    let mut layout = opaque;
    for video in videos {
        layout = layout.widened_for(video.layout_for(images));
    }

    let progress = observer.stage("Encoding", footage.frames.len());
    let pictures = Pictures {
        layout,
        fps: plan.film().timing().fps,
        frames: footage.frames,
        picture_of: &|frame| footage.picture(frame, layout),
        backdrop_of: &|frame| footage.composer.backdrop(frame, opaque),
        progress: &progress,
    };
    let subtitles = tracks_of(plan.film(), footage.frames);
    encode_all(videos, &footage.store.scratch(), pictures, &subtitles)
}

/// The files of light that povray is to load for a product.
pub fn light_to_load(store: &Store, product: &Product) -> LightFiles {
    let mut files = LightFiles::default();
    for &input in &product.inputs {
        let light = &store.plan.products[input];
        let path = store.path(light, &light.outputs[0]);
        let is_light = !matches!(light.outputs[0], Location::PatchInput(_));
        if !is_light || !path.metadata().is_ok_and(|file| file.len() > 0) {
            continue;
        }
        if light.is_photons() {
            files.photons = Some(path);
        } else {
            files.radiosity.push(path);
        }
    }
    files
}

/// The part of a rendering that is the product. There must be an image.
pub fn product_of_rendering(
    store: &Store,
    purpose: Purpose,
    rendering: Rendering,
) -> Result<Vec<u8>> {
    let is_whole = match purpose {
        Purpose::Frame => return in_final_format(whole_image(store, rendering)?),
        Purpose::BlurSample => return whole_image(store, rendering),
        Purpose::Probe | Purpose::Mask | Purpose::Plate => unreachable!("`Patches` takes these"),
        Purpose::Photons => light_file::is_whole_photon_map(&rendering.light),
        Purpose::RadiosityView => light_file::is_whole_radiosity(&rendering.light),
    };
    ensure!(
        is_whole,
        "povray could not save all of the light; is the disk under {} full?",
        std::env::temp_dir().display()
    );

    // POV-Ray appends its samples to the file that it loaded.
    let mut added = &rendering.light[..];
    for path in light_to_load(store, &store.plan.products[rendering.product]).radiosity {
        added = added.strip_prefix(&std::fs::read(path)?[..]).unwrap_or(added);
    }
    Ok(added.to_vec())
}

/// A rendering's image, laid over its plate if only some of its blocks were traced.
fn whole_image(store: &Store, rendering: Rendering) -> Result<Vec<u8>> {
    let image = rendering.image.context("there is no image")?;
    let inputs = store.plan.products[rendering.product].patch_inputs();
    let (Some(blocks), Some(inputs)) = (rendering.blocks, inputs) else { return Ok(image) };

    let plate = &store.plan.products[inputs.plate];
    let path = store.path(plate, &plate.outputs[0]);
    let plate_file =
        std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    blocks.lay_over(&image, &plate_file)
}

/// A PPM file only ever stands for a PNG.
fn in_final_format(image: Vec<u8>) -> Result<Vec<u8>> {
    if ImageFormat::of(&image) == ImageFormat::Ppm {
        Picture::decode(&image)?.encode()
    } else {
        Ok(image)
    }
}

/// The weighted mean of a blurred frame's samples, in linear light.
fn average_samples(store: &Store, product: &Product, counts: &[u32]) -> Result<Content> {
    let image = product.images().next().context("a blurred frame has no image")?;
    let setup = store.plan.setup_of(image);
    let depth = setup.settings.final_depth(setup.options());
    let total: u32 = counts.iter().sum();

    let mut record = Record::default();
    let mut sum: Option<(PixelLayout, Exposure)> = None;
    for (&input, &count) in product.inputs.iter().zip(counts) {
        let Ok(sample) = store.examine(&store.plan.products[input], &Location::BlurSample(image))
        else {
            // Another kf may have finished the frame, and removed its samples.
            return store.examine(product, &Location::Image(image)).ok().with_context(|| {
                format!("a moment of frame {} has gone; run the same command again", image.frame)
            });
        };
        let picture = Picture::decode(&sample.bytes)?;
        let layout = PixelLayout { depth, ..picture.layout };
        let (first_layout, exposure) = sum.get_or_insert_with(|| (layout, Exposure::new(layout)));
        ensure!(
            *first_layout == layout,
            "the moments of frame {} differ in size or in kind",
            image.frame
        );
        exposure.add(&picture, count as f32 / total as f32);
        record.include(sample.record);
    }

    let (_, exposure) = sum.context("a frame has no moments")?;
    Ok(Content { bytes: exposure.picture().encode()?, record })
}

/// All the samples that the views gathered. If they have too few digits there are none, and so
/// each frame works out its own.
fn join_radiosity(store: &Store, product: &Product, observer: &dyn Observer) -> Result<Content> {
    let mut joined = Content { bytes: Vec::new(), record: Record::default() };
    for &input in &product.inputs {
        let view = &store.plan.products[input];
        let added = store.examine(view, &view.outputs[0]).ok();
        let added = added.context("some gathered light has gone; run the same command again")?;
        joined.bytes.extend(added.bytes);
        joined.record.include(added.record);
    }
    if !light_file::has_enough_digits(&joined.bytes) {
        observer.status(
            "No radiosity is reused, because POV-Ray saves it with too few digits for a scene so \
             dim or so far from the origin",
        );
        joined.bytes.clear();
    }
    Ok(joined)
}
