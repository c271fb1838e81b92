//! Where a plan's products are kept, whether each is up to date, and storing new ones.
//!
//! | Product | File | Proof that it is up to date |
//! |---|---|---|
//! | A frame's image | Beside the frame, or `OUT/.kf/preview/KEY.png` | Its own [stamp] |
//! | A blur sample | `OUT/.kf/moments/IMAGE_NAME/HASH` | Its own stamp |
//! | Saved light | `OUT/.kf/light/OWNER/KEY.light` | The stamp of `KEY.png`, which is written second |
//! | A plate | The run's scratch folder | None: each run makes it |
//! | Sound, sheet, video | The run's scratch folder, or where the user says | None: each run makes them |

pub mod cleanup;
mod folder;
mod guard;
mod legacy;
pub mod stamp;
mod surplus;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use index_vec::IndexVec;
use xxhash_rust::xxh3::xxh3_128;

use super::key::ProductKey;
use super::plan::Plan;
use super::product::{Location, Product};
use super::setup::RenderSetup;
use super::sound::SOUNDTRACK;
use crate::files::{Access, folder_of, read_limited};
use crate::interrupt;
use crate::picture::{Picture, PixelLayout};
use crate::project::{ShotFrame, ShotSourceId};
use folder::ImageFolder;
use legacy::legacy_record;
use stamp::{LARGEST_IMAGE, Record, Stamp, StampedImage, read_stamped, stamped};
use surplus::SurplusImages;

pub struct Store {
    pub plan: Plan,
    pub access: Access,
    folders: IndexVec<ShotSourceId, ImageFolder>,
    /// In a dry run, the images that a render would first remove, or give another name.
    surplus: SurplusImages,
    /// This is last, so that an interrupt waits until the folders have been tidied.
    _tidy_first: interrupt::Deferral,
}

/// A product's bytes, with the record of what they were made from.
#[derive(Clone)]
pub struct Content {
    pub bytes: Vec<u8>,
    pub record: Record,
}

/// Why a location has nothing that can be used.
#[derive(Clone, Debug)]
pub enum Staleness {
    Missing,
    Damaged,
    Forced,
    /// Another frame of a scene that passes state is stale.
    PassesState,
    /// The image was rendered with saved light that was cut short, or had too few digits.
    FaultyLight,
    /// Only an earlier run could use it, for this reason.
    NeverReusable(String),
    /// The scene reported reading the file of this name, which has changed since.
    ChangedFile(String),
    /// It was made from something else, as this stamp tells.
    OtherKey(Box<Stamp>),
}

impl Store {
    /// Opens the folders of a plan's products. It refuses if one of those would replace an input.
    pub fn open(plan: Plan, access: Access) -> Result<Self> {
        let settings = &plan.options.settings;
        if !settings.is_preview {
            guard::check_outputs(&plan, access)?;
        }

        let tidy_first = interrupt::defer();
        let mut folders = IndexVec::new();
        for output in &plan.production.outputs {
            folders.push(if settings.is_preview {
                ImageFolder::of_drafts(&plan.production.folder)?
            } else {
                ImageFolder::beside_frames(output, settings, access)?
            });
        }
        let mut surplus = SurplusImages::default();
        for (folder, planned) in folders.iter_mut().zip(&plan.sources) {
            match access {
                Access::ReadWrite => cleanup::start_using_light(folder, planned)?,
                Access::ReadOnly => surplus.add_those_in(folder),
            }
        }

        let store = Self { plan, access, folders, surplus, _tidy_first: tidy_first };
        if store.plan.options.settings.is_preview {
            store.rename_legacy_drafts();
        }
        Ok(store)
    }

    /// A private folder on the same disk as the images, which lasts as long as the run.
    pub fn scratch(&self) -> PathBuf {
        self.folders[0].scratch()
    }

    /// Whether someone has removed the store's folders while it was open.
    pub fn is_deleted(&self) -> bool {
        !self.scratch().exists() || !self.folders[0].path.exists()
    }

    pub fn path(&self, product: &Product, location: &Location) -> PathBuf {
        match location {
            Location::Image(image) => self.image_path(*image),
            Location::BlurSample(image) => {
                self.samples_folder(*image).join(format!("{:032x}", product.hash))
            }
            Location::SavedLight(source) => {
                let key = self.plan.setup(*source).key(product.hash);
                self.folders[*source].light_folder().join(format!("{key}.light"))
            }
            Location::PartialLight(source) => {
                self.folders[*source].scratch().join(format!("{:032x}.light", product.hash))
            }
            Location::PatchInput(source) => {
                self.folders[*source].scratch().join(format!("{:032x}.plate", product.hash))
            }
            Location::Soundtrack => self.scratch().join(SOUNDTRACK),
            Location::Named(path) => path.clone(),
        }
    }

    pub fn image_path(&self, image: ShotFrame) -> PathBuf {
        let folder = &self.folders[image.source];
        match &folder.naming {
            Some(naming) => folder.path.join(naming.name(image.frame)),
            None => draft_path(folder, self.plan.key_of(image)),
        }
    }

    fn samples_folder(&self, image: ShotFrame) -> PathBuf {
        self.folders[image.source].samples_folder(&self.image_path(image))
    }

    /// Whether a dry run must overlook this image, because a render would have removed it by now.
    pub fn is_surplus(&self, path: &Path) -> bool {
        self.surplus.contains(path)
    }

    /// The frame of a source whose image has this path.
    pub fn image_at(&self, source: ShotSourceId, path: &Path) -> Option<ShotFrame> {
        Some(ShotFrame { source, frame: self.folders[source].frame_at(path)? })
    }

    /// The key that an image would have in a version 1 stamp, if it could have one.
    pub fn legacy_key(&self, image: ShotFrame) -> Option<ProductKey> {
        self.folders[image.source].legacy_keys.key(&self.plan.sources[image.source], image.frame)
    }

    /// Gives the drafts that have version 1 stamps the names of today's keys.
    fn rename_legacy_drafts(&self) {
        for image in self.plan.production.shot_frames() {
            if let Some(key) = self.legacy_key(image) {
                // Most frames have no such draft.
                let _ = fs::rename(
                    draft_path(&self.folders[image.source], key),
                    self.image_path(image),
                );
            }
        }
    }

    /// What is at one of a product's locations, if it is whole and was made just as planned.
    pub fn examine(&self, product: &Product, location: &Location) -> Result<Content, Staleness> {
        let path = self.path(product, location);
        match *location {
            Location::Image(image) => {
                self.examine_image_at(self.surplus.present_path(&path), image)
            }
            Location::BlurSample(image) => {
                let StampedImage { stamp, image: bytes } = read_stamp_at(&path)?;
                Ok(Content {
                    bytes,
                    record: self.check_stamp(stamp, self.plan.setup_of(image), product.hash)?,
                })
            }
            Location::SavedLight(source) | Location::PartialLight(source) => {
                let proof = read_stamp_at(&path.with_extension("png"))?.stamp;
                let bytes = read_limited(&path, LARGEST_IMAGE).map_err(|_| Staleness::Missing)?;
                if proof.owner != hash_of_light(&bytes) {
                    return Err(Staleness::Damaged);
                }
                Ok(Content {
                    bytes,
                    record: self.check_stamp(proof, self.plan.setup(source), product.hash)?,
                })
            }
            Location::PatchInput(_) | Location::Soundtrack | Location::Named(_) => {
                Err(Staleness::Missing)
            }
        }
    }

    /// As [`Self::examine`], for a file anywhere that may be a frame's image.
    pub fn examine_image_at(&self, path: &Path, image: ShotFrame) -> Result<Content, Staleness> {
        let planned = &self.plan.sources[image.source];
        let StampedImage { stamp, image: bytes } = read_stamp_at(path)?;
        let record = if stamp.record.is_none() && self.legacy_key(image) == Some(stamp.key) {
            legacy_record(planned.setup.dependencies(), self.plan.run_id)
        } else {
            self.check_stamp(stamp, self.plan.setup_of(image), planned.frames[&image.frame].hash)?
        };
        Ok(Content { bytes, record })
    }

    /// Returns a stamp's record if it has the key of `hash`, and nothing in it has changed.
    fn check_stamp(
        &self,
        stamp: Stamp,
        setup: &RenderSetup,
        hash: u128,
    ) -> Result<Record, Staleness> {
        let Some(record) = &stamp.record else { return Err(Staleness::OtherKey(stamp.into())) };
        if let Some(run) = &record.only_for
            && run.run_id != self.plan.run_id
        {
            return Err(Staleness::NeverReusable(run.reason.clone()));
        }
        if stamp.key != setup.key(hash) {
            return Err(Staleness::OtherKey(stamp.into()));
        }
        match record.reads.iter().find(|file| file.has_changed(setup.project.finder())) {
            Some(file) => Err(Staleness::ChangedFile(file.name.clone())),
            None => Ok(record.clone()),
        }
    }

    pub fn has_fresh_image(&self, image: ShotFrame) -> bool {
        self.examine_image_at(&self.image_path(image), image).is_ok()
    }

    /// The picture of a frame that ought to be fresh.
    pub fn read_picture(&self, image: ShotFrame) -> Result<Picture> {
        interrupt::check()?;
        let path = self.image_path(image);
        let content = self.examine_image_at(&path, image).ok();
        let content = content
            .with_context(|| format!("{} is missing, damaged or out of date", path.display()))?;
        Picture::decode(&content.bytes).with_context(|| format!("cannot read {}", path.display()))
    }

    /// Stamps a product's content, and writes it at some of its locations.
    pub fn put(&self, product: &Product, locations: &[Location], content: &Content) -> Result<()> {
        let mut images = Vec::new();
        for location in locations {
            match *location {
                Location::Image(image) => images.push(image),
                Location::BlurSample(image) => self.put_sample(product, image, content)?,
                Location::SavedLight(source) | Location::PartialLight(source) => {
                    self.put_light(product, source, &self.path(product, location), content)?;
                }
                Location::PatchInput(source) => {
                    self.folders[source].write(&self.path(product, location), &content.bytes)?;
                }
                Location::Soundtrack | Location::Named(_) => {
                    unreachable!("these have no stamp, and their recipes write them as streams")
                }
            }
        }
        for of_one_source in images.chunk_by(|one, next| one.source == next.source) {
            self.put_images(of_one_source, content)?;
        }
        Ok(())
    }

    /// Gives one image to identical frames of one source.
    fn put_images(&self, images: &[ShotFrame], content: &Content) -> Result<()> {
        let first = images[0];
        let folder = &self.folders[first.source];
        let ingredients = self.plan.sources[first.source].ingredients(first.frame);
        let record = Record { ingredients, ..content.record.clone() };
        let file = stamped(&content.bytes, self.plan.key_of(first), folder.owner, &record);

        // Identical drafts have one name.
        let distinct = if folder.naming.is_some() { images } else { &images[..1] };
        for &image in distinct {
            folder.write(&self.image_path(image), &file)?;
            cleanup::remove_blur_samples(self, image);
        }
        Ok(())
    }

    fn put_sample(&self, product: &Product, image: ShotFrame, content: &Content) -> Result<()> {
        let folder = &self.folders[image.source];
        let path = self.path(product, &Location::BlurSample(image));
        fs::create_dir_all(folder_of(&path))
            .with_context(|| format!("cannot write in {}", folder.path.display()))?;
        let key = self.plan.setup(image.source).key(product.hash);
        folder.write(&path, &stamped(&content.bytes, key, folder.owner, &content.record))
    }

    /// POV-Ray's files of light have no room for a stamp, so a tiny image beside each carries it.
    /// In place of an owner, that stamp has the hash of the light.
    fn put_light(
        &self,
        product: &Product,
        source: ShotSourceId,
        path: &Path,
        content: &Content,
    ) -> Result<()> {
        let key = self.plan.setup(source).key(product.hash);
        let blank = Picture::blank(PixelLayout::plain(1, 1)).encode()?;
        let proof = stamped(&blank, key, hash_of_light(&content.bytes), &content.record);
        self.folders[source].write(path, &content.bytes)?;
        self.folders[source].write(&path.with_extension("png"), &proof)
    }

    /// Claims the making of some saved light, unless another run has. The claim lasts as long as
    /// the file stays open.
    pub fn try_claim(&self, light: &Product) -> Result<Option<File>> {
        let path = self.path(light, &light.outputs[0]).with_extension("lock");
        let file =
            File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            // Where locks are not supported, nobody else can hold one either.
            _ => Ok(Some(file)),
        }
    }
}

fn draft_path(folder: &ImageFolder, key: ProductKey) -> PathBuf {
    folder.path.join(format!("{key}.png"))
}

fn read_stamp_at(path: &Path) -> Result<StampedImage, Staleness> {
    match read_stamped(path) {
        Some(stamped) => Ok(stamped),
        None if path.exists() => Err(Staleness::Damaged),
        None => Err(Staleness::Missing),
    }
}

fn hash_of_light(bytes: &[u8]) -> u64 {
    xxh3_128(bytes) as u64
}
