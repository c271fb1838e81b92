//! Removes the products that no frame needs any longer.
//!
//! Other shards and previews may be tidying the same folder, so a file that has gone already is
//! never an error.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Store;
use super::folder::ImageFolder;
use super::surplus::{SurplusImage, surplus_images_in};
use crate::files::{entries, name_of};
use crate::output::{Guard, Output};
use crate::project::ShotFrame;
use crate::render::plan::SourcePlan;

/// How many drafts of earlier versions to keep.
const SPARE_DRAFTS: usize = 2000;
/// Each run that uses a folder of saved light holds a shared lock on this file in it.
const LIGHT_IN_USE: &str = ".in-use";

/// Removes each script's images whose frames have gone, unless they were edited or may be read.
/// An image whose number has only changed in width is kept under its new name.
pub fn remove_surplus_images(store: &Store) -> Result<()> {
    let guard = Guard::new(store.plan.film());
    for (folder, output) in store.folders.iter().zip(&store.plan.production.outputs) {
        remove_surplus_in(folder, output, &guard)?;
    }
    Ok(())
}

fn remove_surplus_in(folder: &ImageFolder, output: &Output, guard: &Guard<'_>) -> Result<()> {
    let folder_guard = guard.for_folder(output, &folder.path);
    for SurplusImage { path, digits, new_path } in surplus_images_in(folder) {
        if let Some(new_path) = new_path
            && !new_path.exists()
            && let Ok(image) = fs::read(&path)
        {
            folder.write(&new_path, &image)?;
        }

        // The frame's own file stays for as long as another script has it, and so does its image.
        let frame_name = format!("{}{digits}{}", output.naming.prefix, output.naming.suffix);
        if !folder.path.join(frame_name).exists()
            && folder_guard.allows_removing(name_of(&path))
            && let Err(error) = fs::remove_file(&path)
            && path.exists()
        {
            return Err(error).with_context(|| format!("cannot remove {}", path.display()));
        }
    }
    Ok(())
}

/// Removes the samples that were kept toward a blurred image. Most images have none.
pub fn remove_blur_samples(store: &Store, image: ShotFrame) {
    let _ = fs::remove_dir_all(store.samples_folder(image));
}

/// Removes the oldest of the drafts that the plan does not have.
pub fn remove_old_drafts(store: &Store) {
    let current: HashSet<PathBuf> =
        store.plan.production.shot_frames().map(|image| store.image_path(image)).collect();
    let mut spare: Vec<PathBuf> =
        entries(&store.folders[0].path).filter(|path| !current.contains(path)).collect();
    spare.sort_by_cached_key(|path| path.metadata().and_then(|metadata| metadata.modified()).ok());
    for path in spare.iter().rev().skip(SPARE_DRAFTS) {
        let _ = fs::remove_file(path);
    }
}

/// If the planned frames load saved light, marks its folder as in use until the run ends.
pub(super) fn start_using_light(folder: &mut ImageFolder, planned: &SourcePlan) -> Result<()> {
    if planned.frames.values().all(|frame| frame.light.is_none()) {
        return Ok(());
    }
    let lock = open_lock_in(&folder.light_folder())
        .with_context(|| format!("cannot write in {}", folder.path.display()))?;
    let _ = lock.lock_shared();
    folder.light_in_use = Some(lock);
    Ok(())
}

/// Removes the saved light that the plan does not have, except where another run is using some.
pub fn remove_old_light(store: &Store) {
    for (folder, planned) in store.folders.iter().zip(&store.plan.sources) {
        let Some(lock) = &folder.light_in_use else { continue };
        // Where locks are not supported, no run can show that it is there, and the light is removed.
        let _ = lock.unlock();
        if !matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            remove_unplanned_light(&folder.light_folder(), planned);
            let _ = lock.unlock();
        }
        let _ = lock.lock_shared();
    }
}

fn open_lock_in(light_folder: &Path) -> std::io::Result<File> {
    fs::create_dir_all(light_folder)?;
    // NFS gives a shared lock only on a file that is open for reading.
    File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(light_folder.join(LIGHT_IN_USE))
}

fn remove_unplanned_light(light_folder: &Path, planned: &SourcePlan) {
    let mut current = HashSet::new();
    for light in planned.lights.iter().flat_map(|plan| plan.lights()) {
        current.insert(planned.setup.key(light.world_hash).to_string());
        current.insert(planned.setup.key(light.hash).to_string());
    }
    for path in entries(light_folder) {
        let key = name_of(&path).split('.').next().unwrap_or_default();
        if !key.is_empty() && !current.contains(key) {
            let _ = fs::remove_file(&path);
        }
    }
}
