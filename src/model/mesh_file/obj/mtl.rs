//! Reads the materials of an OBJ file from its MTL files.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{DAffine2, DVec2, DVec3};

use super::checked::numbers;
use super::statements::{Statement, statements};
use crate::diagnostic::{Diagnostic, quoted};
use crate::files::{MIB, decode, folder_of, read_limited};
use crate::model::material::{AlphaMode, Material, UvMapping, Wrap};
use crate::model::mesh_file::contents::{PLAIN_MATERIAL, WHITE_MATERIAL, linear_colour};
use crate::model::mesh_file::named_files::{TextureFiles, find_named};
use crate::source::Sources;

const LARGEST_LIBRARY: u64 = 64 * MIB;

/// The statements that name an image, besides those that start with `map_`.
const OTHER_MAPS: [&str; 5] = ["bump", "norm", "disp", "decal", "refl"];

/// The materials of all of an OBJ file's libraries.
#[derive(Default)]
pub struct MaterialLibrary {
    /// Each material by its name. Of two with one name, the first counts.
    pub materials: HashMap<String, WrittenMaterial>,
    /// A warning for each library that could not be opened.
    pub warnings: Vec<Diagnostic>,
    /// Whether a material has a map that kf cannot show.
    pub has_other_maps: bool,
}

/// A material as its library has it.
pub struct WrittenMaterial {
    values: tobj::Material,
    /// The library's folder, from which its images are named.
    folder: PathBuf,
}

impl MaterialLibrary {
    /// Reads the libraries of the `mtllib` lines of a file in `folder`.
    pub fn read(mtllib_lines: &[String], folder: &Path, sources: &Sources) -> Result<Self> {
        let mut library = Self::default();
        let mut seen = BTreeSet::new();
        for line in mtllib_lines {
            for name in library_names(line) {
                if seen.insert(name) {
                    library.add_file(name, folder, sources)?;
                }
            }
        }
        Ok(library)
    }

    fn add_file(&mut self, name: &str, folder: &Path, sources: &Sources) -> Result<()> {
        let (path, text) = match open(name, folder, sources) {
            Ok(opened) => opened,
            Err(cause) => {
                let message = format!("the materials in {} are left out: {cause}", quoted(name));
                self.warnings.push(Diagnostic::warning(message));
                return Ok(());
            }
        };

        let folder = folder_of(&path);
        let mut checked = String::new();
        for statement in statements(&text) {
            self.check(&statement, folder, sources, &mut checked)
                .with_context(|| format!("line {} of {}", statement.line, quoted(name)))?;
        }
        for values in tobj::load_mtl_buf(&mut checked.as_bytes())?.0 {
            let entry = self.materials.entry(values.name.clone());
            entry.or_insert(WrittenMaterial { values, folder: folder.to_owned() });
        }
        Ok(())
    }

    /// Adds a statement that kf uses to the text for `tobj`, and notes any image that it names.
    fn check(
        &mut self,
        statement: &Statement<'_>,
        folder: &Path,
        sources: &Sources,
        checked: &mut String,
    ) -> Result<()> {
        let keyword = statement.keyword().to_ascii_lowercase();
        let rest = statement.rest();
        if keyword.starts_with("map_") || OTHER_MAPS.contains(&keyword.as_str()) {
            if rest.is_empty() {
                return Ok(());
            }
            // An image that is not local gets its warning if it is ever shown.
            let _ = find_named(TextureMap::parse(rest).file, folder, sources);
        }

        match keyword.as_str() {
            "newmtl" => {
                ensure!(!rest.is_empty(), "a material has no name");
                writeln!(checked, "newmtl {rest}")?;
            }
            "kd" | "ks" | "ke" => {
                // One number is a grey.
                let parts = numbers(statement, 1)?;
                let colour =
                    if parts.len() == 1 { vec![parts[0]; 3] } else { numbers(statement, 3)? };
                writeln!(checked, "K{} {}", &keyword[1..], colour.join(" "))?;
            }
            "ns" => writeln!(checked, "Ns {}", numbers(statement, 1)?[0])?,
            "d" | "tr" | "pr" | "pm" => {
                writeln!(checked, "{keyword} {}", numbers(statement, 1)?[0])?
            }
            "map_kd" => writeln!(checked, "map_Kd {rest}")?,
            "map_d" => writeln!(checked, "map_d {rest}")?,
            // The ambient map nearly always repeats the diffuse one.
            "map_ka" => {}
            other => {
                self.has_other_maps |= other.starts_with("map_") || OTHER_MAPS.contains(&other)
            }
        }
        Ok(())
    }
}

fn open(name: &str, folder: &Path, sources: &Sources) -> Result<(PathBuf, String)> {
    let path = find_named(name, folder, sources)?;
    let text = decode(read_limited(&path, LARGEST_LIBRARY)?);
    Ok((path, text))
}

/// An `mtllib` line has several names, or one with blanks in it.
fn library_names(line: &str) -> Vec<&str> {
    let words: Vec<&str> = line.split_whitespace().collect();
    if words.iter().all(|word| word.to_ascii_lowercase().ends_with(".mtl")) {
        words
    } else {
        vec![line.trim_matches('"')]
    }
}

impl WrittenMaterial {
    /// The nearest material that kf can show. Only a mesh with texture coordinates gets its image.
    pub fn to_material(&self, has_uvs: bool, textures: &mut TextureFiles<'_>) -> Material {
        let values = &self.values;
        let mut material = PLAIN_MATERIAL;
        if let Some(diffuse) = values.diffuse {
            material.colour = linear_colour(diffuse.into(), 1.0);
        }

        if has_uvs && let Some(written) = &values.diffuse_texture {
            let map = TextureMap::parse(written);
            material.texture = textures.texture(map.file, &self.folder, map.wrap);
            if material.texture.is_some() {
                // Programs write a grey or a black `Kd` beside an image, and mean no tint by it.
                material.colour = WHITE_MATERIAL.colour;
                material.uv_mapping = Some(UvMapping { set: 0, transform: map.transform });
            }
        }

        // Some programs write `Tr 1` for an opaque material, and none means it to be invisible.
        let transparency = self.share("tr").filter(|&share| share < 1.0).unwrap_or(0.0);
        material.colour.w = values.dissolve.map_or(1.0 - transparency, to_share);
        if material.colour.w < 1.0 || values.dissolve_texture.is_some() {
            material.alpha = AlphaMode::Blend;
        }

        material.emission =
            linear_colour(values.emissive.unwrap_or_default().into(), 1.0).truncate();
        material.metallic = self.share("pm").unwrap_or(0.0);
        material.roughness = self.share("pr").unwrap_or_else(|| self.roughness_of_highlight());
        material
    }

    /// The roughness that gives a highlight as wide as `Ns` does.
    fn roughness_of_highlight(&self) -> f64 {
        if self.values.specular.is_some_and(|colour| DVec3::from(colour).max_element() <= 0.0) {
            return 1.0;
        }
        match self.values.shininess {
            Some(exponent) => (2.0 / (exponent.max(0.0) + 2.0)).sqrt().sqrt(),
            None => WHITE_MATERIAL.roughness,
        }
    }

    /// The value, from 0 to 1, of a statement that `tobj` does not know.
    fn share(&self, keyword: &str) -> Option<f64> {
        self.values.unknown_param.get(keyword)?.parse().ok().map(to_share)
    }
}

fn to_share(number: f64) -> f64 {
    if number.is_nan() { 1.0 } else { number.clamp(0.0, 1.0) }
}

/// What follows a keyword such as `map_Kd`: any options, and then a file's name.
struct TextureMap<'a> {
    file: &'a str,
    wrap: Wrap,
    /// The change to texture coordinates whose v is counted from the image's bottom.
    transform: DAffine2,
}

impl<'a> TextureMap<'a> {
    fn parse(written: &'a str) -> Self {
        let mut wrap = Wrap::Repeat;
        let mut scale = DVec2::ONE;
        let mut offset = DVec2::ZERO;

        // Each option has one value, and then perhaps more numbers.
        let mut rest = written;
        while rest.starts_with('-')
            && let Some((option, after_option)) = split_word(rest)
            && let Some((first, after_first)) = split_word(after_option)
        {
            rest = after_first;
            let mut parts = Vec::from_iter(first.parse::<f64>());
            while let Some((word, after_word)) = split_word(rest)
                && let Ok(number) = word.parse()
            {
                parts.push(number);
                rest = after_word;
            }
            match option {
                "-clamp" if first == "on" => wrap = Wrap::Clamp,
                "-s" => scale = pair_or(&parts, 1.0),
                "-o" => offset = pair_or(&parts, 0.0),
                _ => {}
            }
        }
        let transform = DAffine2::from_translation(offset) * DAffine2::from_scale(scale);
        Self { file: rest.trim_matches('"'), wrap, transform }
    }
}

/// The first word and the text after it, unless that word is the last.
fn split_word(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = text.split_once(char::is_whitespace)?;
    Some((word, rest.trim_start()))
}

fn pair_or(parts: &[f64], default: f64) -> DVec2 {
    DVec2::from([0, 1].map(|axis| parts.get(axis).copied().unwrap_or(default)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_maps_options_are_told_from_its_file() {
        let map = TextureMap::parse("-bm 0.5 -s 2 3 1 -o -0.5 -clamp on  old wood 2.png");
        assert_eq!(map.file, "old wood 2.png");
        assert_eq!(map.wrap, Wrap::Clamp);
        assert_eq!(map.transform.transform_point2(DVec2::ONE), DVec2::new(1.5, 3.0));
        assert_eq!(TextureMap::parse("-front.png").file, "-front.png");
    }

    #[test]
    fn a_line_names_several_libraries_or_one_with_blanks() {
        assert_eq!(library_names("a.mtl B.MTL"), ["a.mtl", "B.MTL"]);
        assert_eq!(library_names("my part.mtl"), ["my part.mtl"]);
    }
}
