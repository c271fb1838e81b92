//! The folder that holds the images of one shot's source, and kf's state for them.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::legacy::LegacyKeys;
use crate::files::{Access, Staging, folder_of, name_of, real_path, state_folder, state_root};
use crate::frames::Frame;
use crate::output::{Naming, Output};
use crate::platform;
use crate::render::settings::RenderSettings;

pub struct ImageFolder {
    pub path: PathBuf,
    /// Final images are named like their frames. Drafts have no naming, and go by their keys.
    pub naming: Option<Naming>,
    /// The number that tells this script's images from other scripts'.
    pub owner: u64,
    pub legacy_keys: LegacyKeys,
    /// The run's shared lock on the saved light, which keeps other runs from removing any of it.
    pub light_in_use: Option<File>,
    /// A folder that is only read has none.
    staging: Option<Staging>,
}

/// The names of the images that are rendered from an output's frames.
pub fn image_naming(output: &Output, settings: &RenderSettings) -> Result<Naming> {
    let naming = output.naming.for_images(settings.format.extension());
    ensure!(
        naming.suffix != output.naming.suffix,
        "the frames and their images would have the same names; end `--name` in .pov"
    );
    Ok(naming)
}

impl ImageFolder {
    /// The final images, which lie beside their frames.
    pub fn beside_frames(
        output: &Output,
        settings: &RenderSettings,
        access: Access,
    ) -> Result<Self> {
        let naming = image_naming(output, settings)?;
        let staging = match access {
            Access::ReadWrite => Some(staging_in(&output.folder)?),
            Access::ReadOnly => None,
        };
        Ok(Self {
            path: output.folder.clone(),
            naming: Some(naming),
            owner: output.owner(),
            legacy_keys: LegacyKeys::default(),
            light_in_use: None,
            staging,
        })
    }

    /// The preview's images, in `OUT/.kf/preview/`. They never meet a final render, and undoing an
    /// edit brings the old ones straight back.
    pub fn of_drafts(out: &Path) -> Result<Self> {
        let staging = Some(staging_in(out)?);
        Ok(Self {
            path: state_folder(out, "preview")?,
            naming: None,
            owner: 0,
            legacy_keys: LegacyKeys::default(),
            light_in_use: None,
            staging,
        })
    }

    /// A private folder on the same disk as the images, which lasts as long as the run.
    /// A dry run has none, and gets a path at which it finds nothing.
    pub fn scratch(&self) -> PathBuf {
        match &self.staging {
            Some(staging) => staging.path().to_owned(),
            None => state_root(&self.path).join("tmp").join("none"),
        }
    }

    pub fn light_folder(&self) -> PathBuf {
        state_root(&self.path).join("light").join(format!("{:016x}", self.owner))
    }

    /// Where the blur samples wait for the image at `image_path`.
    pub fn samples_folder(&self, image_path: &Path) -> PathBuf {
        state_root(&self.path).join("moments").join(name_of(image_path))
    }

    /// The frame whose image has this path.
    pub fn frame_at(&self, path: &Path) -> Option<Frame> {
        let frame = self.naming.as_ref()?.frame_of(name_of(path))?;
        if real_path(folder_of(path)) == real_path(&self.path) { Some(frame) } else { None }
    }

    /// Writes a file in this folder or below it. The file gets its name only once it is whole.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.stage_and_rename(path, bytes)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn stage_and_rename(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let unfinished = self.scratch().join("unfinished");
        fs::write(&unfinished, bytes)?;
        platform::replace(&unfinished, path)
    }
}

fn staging_in(out: &Path) -> Result<Staging> {
    Staging::in_output(out).with_context(|| format!("cannot write in {}", out.display()))
}
