//! Writes the files that one povray process reads.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::arguments::IMAGE_STEM;
use super::driver::{NumberedFiles, driver_scene};
use super::state_file;
use super::tiles::Tiles;
use crate::render::runner::Job;
use crate::render::setup::RenderSetup;
use crate::scene::{Filler, SWEEP_FILE, SideFile};
use crate::source::FileId;

/// The scenes that have been written for a batch.
#[derive(Default)]
pub struct WrittenScenes {
    /// The one that povray starts on.
    pub input: PathBuf,
    /// The user's file behind each side file's name.
    pub originals: HashMap<String, FileId>,
}

/// Writes each job's scene as `NUMBER.pov` with its side files, and a driver if there are several.
pub fn write_scenes(
    jobs: &[&Job],
    tiles: Option<&Tiles>,
    folder: &Path,
) -> io::Result<WrittenScenes> {
    fs::create_dir(folder)?;
    let setup = &jobs[0].setup;
    let prefix = format!("{}/", folder.display()).replace('\\', "/");
    let mut scene = &setup.scene;
    if let Some(sweep) = jobs[0].sweep() {
        scene = &sweep.parts.stand_in_scene;
        let mut filler = setup.filler();
        filler.go_to(jobs[0].moment);
        fs::write(folder.join(SWEEP_FILE), sweep.parts.sweep_code(&mut filler, &sweep.moments))?;
    }

    let mut filler = Filler::new(scene, setup.project.timeline(), &prefix);

    let mut written = WrittenScenes::default();
    for (job, number) in jobs.iter().zip(jobs[0].frame_number()..) {
        filler.go_to(job.moment);
        written.input = folder.join(format!("{number}.pov"));
        let mut file = File::create(&written.input)?;
        filler.stream(None, |piece| file.write_all(piece))?;
        let digits = setup.project.loop_digits(jobs[0].moment, jobs.len(), number);
        let state_path = folder.join(format!("{IMAGE_STEM}{digits}.{}", state_file::EXTENSION));
        if let Some(tiles) = tiles {
            file.write_all(tiles.camera_code().as_bytes())?;
            fs::write(state_path, state_file::skipping_all_but(&tiles.blocks()))?;
        } else if let Some(blocks) = &job.blocks {
            fs::write(state_path, state_file::skipping_all_but(blocks))?;
        }
        for side_file in filler.side_files().to_vec() {
            if written.originals.insert(side_file.name.clone(), side_file.original).is_none() {
                write_side_file(setup, &mut filler, &side_file, folder)?;
            }
        }
    }

    if jobs.len() > 1 {
        let files =
            NumberedFiles { prefix: &prefix, number: "frame_number", width: 1, suffix: ".pov" };
        written.input = folder.join("driver");
        fs::write(&written.input, driver_scene(setup.scene.main(), &files))?;
    }
    Ok(written)
}

fn write_side_file(
    setup: &RenderSetup,
    filler: &mut Filler<'_>,
    side_file: &SideFile,
    folder: &Path,
) -> io::Result<()> {
    let path = folder.join(&side_file.name);
    // A pose is slow to make, and the frames in OUT may have the same one.
    if side_file.is_pose
        && let Some(side_folder) = &setup.side_folder
        && fs::copy(side_folder.join(&side_file.name), &path).is_ok()
    {
        return Ok(());
    }
    let mut file = File::create(path)?;
    filler.stream(Some(side_file), |piece| file.write_all(piece))
}
