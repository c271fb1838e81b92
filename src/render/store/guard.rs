//! Checks, before anything is written, that no product would take the place of an input.

use std::path::Path;

use anyhow::{Result, ensure};

use super::folder::image_naming;
use super::stamp::{is_sheet, read_stamped};
use crate::files::{Access, entries, name_of};
use crate::output::{Guard, Output};
use crate::render::plan::Plan;
use crate::render::product::{Location, Recipe};

/// Also finds out whether the video and the sheet can be written, before hours go into rendering.
pub fn check_outputs(plan: &Plan, access: Access) -> Result<()> {
    let guard = Guard::new(plan.film());
    for product in &plan.products {
        if let [Location::Named(path)] = &product.outputs[..] {
            let is_the_sheet = matches!(product.recipe, Recipe::DrawSheet);
            check_name_is_free(plan, path)?;
            guard.prepare_named_file(
                path,
                if is_the_sheet { "the sheet" } else { "the video" },
                access,
                is_sheet,
            )?;
        }
    }
    for output in &plan.production.outputs {
        check_images(plan, output, &guard)?;
    }
    Ok(())
}

fn check_name_is_free(plan: &Plan, path: &Path) -> Result<()> {
    let name = name_of(path);
    for output in &plan.production.outputs {
        let frame = output.naming.for_images("png").frame_of(name);
        ensure!(frame.is_none(), "{name} is the name of a frame's image; choose another");
    }
    Ok(())
}

/// Checks the images of all of an output's frames, since another shard may render the rest.
fn check_images(plan: &Plan, output: &Output, guard: &Guard<'_>) -> Result<()> {
    let naming = image_naming(output, &plan.options.settings)?;
    let owner = output.owner();
    let folder_guard = guard.for_folder(output, &output.folder);
    for path in entries(&output.folder) {
        if naming.frame_of(name_of(&path)).is_some() {
            folder_guard.check_replacing(&path, "an image", || {
                read_stamped(&path).is_some_and(|image| image.stamp.owner == owner)
            })?;
        }
    }
    Ok(())
}
