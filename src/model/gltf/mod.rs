//! Reads a glTF file into a model in which every reference holds.
//!
//! Bytes come through `uris` and `meshopt` into a `container`. `accessor` and `draco` make numbers
//! of those, and each of the other files reads one of the model's lists.

mod accessor;
mod animations;
mod budget;
mod container;
mod draco;
mod instances;
mod lamps;
mod materials;
mod meshopt;
mod nodes;
mod primitives;
mod schema;
mod skins;
mod spring_bones;
mod uris;
mod vrm;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use container::Container;

use nodes::NodeTree;
use schema::item;
use serde_json::Value as Json;

use super::axes::ModelAxes;
use super::image::{ImageReader, TextureImage};
use super::mesh::Primitive;
use super::{LoadedModel, Model};
use crate::diagnostic::{Diagnostic, Severity};
use crate::files::{name_of, read_limited};
use crate::source::{LARGEST_SOURCE, Sources};

/// Reads a `.gltf` or `.glb` file. Every file that it names is noted in `sources`.
pub fn read(sources: &Sources, path: &Path, axes: ModelAxes) -> Result<LoadedModel> {
    let file = read_limited(path, LARGEST_SOURCE)?;
    let container = Container::open(&file, path, sources)?;

    // These are the features that the model is shown without, as the note names them.
    let mut ignored: BTreeSet<&str> = container.ignored_extensions().map(String::as_str).collect();
    let meshes = read_meshes(&container, axes, &mut ignored)?;

    let mut tree = NodeTree::read(&container, axes)?;
    let skins = skins::read(&container, &tree, &meshes, axes)?;
    tree.apply_skins(&skins);

    let mut animations = Vec::new();
    for (index, written) in container.root.animations.iter().enumerate() {
        let animation = animations::read(&container, written, &tree, axes);
        animations.push(animation.with_context(|| format!("animation {index}"))?);
    }

    let mut remarks = Vec::new();
    let images = read_images(&container, &meshes, &mut remarks);
    if !ignored.is_empty() {
        let features = Vec::from_iter(ignored).join(", ");
        let message = format!("{} is shown without its {features}", name_of(path));
        remarks.push(Diagnostic::new(Severity::Note, message));
    }

    let model = Model {
        spring_bones: spring_bones::read(&container.root.extensions, &tree, axes),
        skeleton: tree.skeleton,
        nodes: tree.nodes,
        meshes,
        skins,
        animations,
        images,
        fingerprint: container.fingerprint() ^ u128::from(axes == ModelAxes::Raw),
        morph_names: tree.morph_names,
        morph_aliases: tree.morph_aliases,
    };
    Ok(LoadedModel { model, remarks })
}

/// Reads the primitives of each mesh, and adds what kf cannot show of them to `ignored`.
fn read_meshes(
    container: &Container<'_>,
    axes: ModelAxes,
    ignored: &mut BTreeSet<&str>,
) -> Result<Vec<Vec<Primitive>>> {
    let root = &container.root;
    let mut meshes = Vec::new();
    for (index, mesh) in root.meshes.iter().enumerate() {
        let mut parts = Vec::new();
        for written in &mesh.primitives {
            let material_json = match written.material {
                Some(material) => item(&root.materials, material, "material")?,
                None => &Json::Null,
            };
            let material = materials::read(root, material_json);
            let part = primitives::read(container, written, material, axes)
                .with_context(|| format!("mesh {index}"))?;

            for map in materials::ignored_maps(material_json) {
                ignored.insert(map);
            }
            if primitives::is_points_or_lines(written) {
                ignored.insert("points and lines");
            }
            parts.push(part);
        }
        meshes.push(parts);
    }
    Ok(meshes)
}

/// Reads the images that the meshes show. One that cannot be read is left out, with a warning.
fn read_images(
    container: &Container<'_>,
    meshes: &[Vec<Primitive>],
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Option<TextureImage>> {
    let shown = shown_images(meshes);
    let mut reader = ImageReader::new();
    let mut images = Vec::new();
    for (index, written) in container.root.images.iter().enumerate() {
        if !shown.contains(&index) {
            images.push(None);
            continue;
        }
        let image = container.image_file(written).and_then(|file| reader.read(file));
        if let Err(error) = &image {
            let message = format!("the model's image {index} is left out: {error:#}");
            warnings.push(Diagnostic::warning(message));
        }
        images.push(image.ok());
    }
    images
}

fn shown_images(meshes: &[Vec<Primitive>]) -> BTreeSet<usize> {
    let textures = meshes
        .iter()
        .flatten()
        .flat_map(|part| [part.material.texture, part.material.emission_texture]);
    textures.flatten().map(|texture| texture.image).collect()
}
