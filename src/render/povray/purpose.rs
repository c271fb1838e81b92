//! What a job's purpose and its saved light add to povray's arguments.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Job, Purpose};
use crate::picture::Format;
use crate::scene::{LOAD_PHOTONS, LOAD_RADIOSITY, PHOTON_FILE, SAVE_PHOTONS};

const RADIOSITY_FILE: &str = "light.rca";

impl Job {
    pub(super) fn format(&self) -> Format {
        match self.purpose {
            Purpose::Frame => self.plan.settings.format,
            Purpose::Blur => self.plan.view_format(),
            Purpose::Photons | Purpose::Radiosity => Format::Png,
        }
    }

    /// Where povray, working in `folder`, leaves the light that the job is for.
    pub(super) fn saved_light(&self, folder: &Path) -> Option<PathBuf> {
        match self.purpose {
            Purpose::Photons => Some(folder.join(PHOTON_FILE)),
            Purpose::Radiosity => Some(folder.join(RADIOSITY_FILE)),
            Purpose::Frame | Purpose::Blur => None,
        }
    }

    /// Copies the job's light into `folder`, and gives the arguments, which win over the user's.
    pub(super) fn prepare(&self, folder: &Path) -> io::Result<Vec<String>> {
        let declare = |name: &str| format!("Declare={name}=1");
        let mut arguments = vec![format!(
            "Output_File_Type={}",
            match self.format() {
                Format::Png => 'N',
                Format::Exr => 'E',
                Format::Ppm => 'P',
            }
        )];
        if let Some(photons) = &self.light.photons {
            fs::copy(photons, folder.join(PHOTON_FILE))?;
            arguments.push(declare(LOAD_PHOTONS));
        }
        if let Some(radiosity) = &self.light.radiosity {
            fs::copy(radiosity, folder.join(RADIOSITY_FILE))?;
            arguments.push("Radiosity_From_File=on".into());
            arguments.extend((self.purpose != Purpose::Radiosity).then(|| declare(LOAD_RADIOSITY)));
        }
        if self.light.radiosity.is_some() || self.purpose == Purpose::Radiosity {
            arguments
                .push(format!("Radiosity_File_Name=\"{}\"", folder.join(RADIOSITY_FILE).display()));
        }
        if self.purpose == Purpose::Blur && self.plan.has_usual_antialiasing() {
            // A grid of 2 by 2 in place of 3 by 3. Two moments already give a pixel as many rays.
            arguments.push("Antialias_Depth=2".into());
        }
        match (self.purpose, self.format()) {
            (Purpose::Frame, _) | (Purpose::Blur, Format::Exr) => {}
            (Purpose::Blur, Format::Png) => arguments.push("Bits_Per_Color=16".into()),
            (Purpose::Blur, Format::Ppm) => {
                // POV-Ray 3.8 takes an INI file's `Compression=0` to ask for a PPM in text.
                let options = ["Bits_Per_Color=16", "File_Gamma=sRGB", "Compression=1"];
                arguments.extend(options.map(String::from))
            }
            (Purpose::Photons, _) => arguments.extend([
                declare(SAVE_PHOTONS),
                "-A".into(),
                "+SC1".into(),
                "+SR1".into(),
                "+EC2".into(),
                "+ER2".into(),
            ]),
            (Purpose::Radiosity, _) => {
                // Its samples are spaced by the scene, and hardly depend on the pixels.
                let options = &self.plan.project.finder().options;
                let half = |key: &str| {
                    Some(format!(
                        "{key}={}",
                        (self.plan.settings.final_number(key, options)? / 2.0).ceil()
                    ))
                };
                arguments.extend(["width", "height"].into_iter().filter_map(half));
                arguments.extend(["Radiosity_To_File=on", "-A"].map(String::from));
            }
        }
        Ok(arguments)
    }
}
