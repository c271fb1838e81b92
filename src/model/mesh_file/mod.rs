//! Reads the formats that hold only a still mesh.
//!
//! Each format's reader gives a `MeshFile`, in the file's own axes. This file makes a model of that.

mod contents;
mod named_files;
mod normals;
mod obj;
mod ply;
mod polygons;
mod stl;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use contents::{MeshFile, MeshPiece};
use glam::DVec3;
use xxhash_rust::xxh3::xxh3_128;

use super::axes::ModelAxes;
use super::mesh::{Primitive, SkinWeights};
use super::node::{MAX_NODES, Node};
use super::sides::BackFaces;
use super::{LoadedModel, Model};
use crate::files::{decode, read_limited};
use crate::skeleton::{Joint, JointPose, Skeleton, tidy_names};
use crate::source::{LARGEST_SOURCE, Sources};

/// The largest coordinate, so that squares and areas stay finite.
const MAX_COORDINATE: f64 = 1e30;

/// The formats of mesh file.
#[derive(Clone, Copy)]
pub enum MeshFormat {
    Stl,
    Obj,
    Ply,
}

/// Reads a mesh file. Every file that it names is noted in `sources`.
pub fn read(
    sources: &Sources,
    path: &Path,
    format: MeshFormat,
    axes: ModelAxes,
) -> Result<LoadedModel> {
    let bytes = read_limited(path, LARGEST_SOURCE)?;
    ensure!(!bytes.is_empty(), "it is empty");
    let fingerprint = xxh3_128(&bytes) ^ u128::from(axes == ModelAxes::Raw);
    let file = match format {
        MeshFormat::Stl => stl::read(bytes)?,
        MeshFormat::Obj => obj::read(&decode(bytes), path, sources)?,
        MeshFormat::Ply => ply::read(bytes, path, sources)?,
    };
    to_model(file, axes, fingerprint)
}

/// Makes a model that has a node for each of the file's objects.
fn to_model(file: MeshFile, axes: ModelAxes, fingerprint: u128) -> Result<LoadedModel> {
    let MeshFile { pieces, images, remarks } = file;

    let mut skeleton = Skeleton::default();
    let mut nodes = Vec::new();
    let mut meshes: Vec<Vec<Primitive>> = Vec::new();
    let mut meshes_by_object = HashMap::new();
    for piece in pieces.into_iter().filter(|piece| !piece.triangles.is_empty()) {
        let mesh = *meshes_by_object.entry(piece.object.clone()).or_insert(meshes.len());
        if mesh == meshes.len() {
            ensure!(mesh < MAX_NODES, "it has more than the limit of {MAX_NODES} objects");
            let joint = Joint { name: piece.object.clone(), parent: None, is_bone: true };
            skeleton.push(joint, JointPose::IDENTITY);
            nodes.push(node_of(&piece.object, mesh));
            meshes.push(Vec::new());
        }
        meshes[mesh].push(to_primitive(piece, axes)?);
    }
    tidy_names(skeleton.joints.iter_mut().map(|joint| &mut joint.name).collect(), usize::MAX);

    let model = Model {
        skeleton,
        nodes,
        meshes,
        skins: Vec::new(),
        animations: Vec::new(),
        spring_bones: Vec::new(),
        images,
        fingerprint,
        morph_names: Vec::new(),
        morph_aliases: Vec::new(),
    };
    Ok(LoadedModel { model, remarks })
}

fn node_of(object: &str, mesh: usize) -> Node {
    Node {
        written_name: object.to_owned(),
        is_skin_joint: false,
        mesh: Some(mesh),
        skin: None,
        instances: Vec::new(),
        morph_weights: 0..0,
        lens: None,
        lamp: None,
    }
}

fn to_primitive(mut piece: MeshPiece, axes: ModelAxes) -> Result<Primitive> {
    for position in &piece.positions {
        ensure!(position.is_finite(), "a vertex has a coordinate that is not a finite number");
        ensure!(position.abs().max_element() <= MAX_COORDINATE, "a vertex is beyond 1e30");
    }
    let are_uvs_bounded = piece.uvs.iter().all(|uv| uv.length() <= MAX_COORDINATE);
    ensure!(are_uvs_bounded, "a texture coordinate is not a finite number");

    // Some programs write zeros where they have no normals.
    if piece.normals.is_empty() || !piece.normals.iter().all(is_direction) {
        piece = normals::with_creased_normals(piece);
    }
    for vector in piece.positions.iter_mut().chain(&mut piece.normals) {
        *vector *= axes.vector_signs();
    }

    Ok(Primitive {
        positions: piece.positions,
        normals: piece.normals,
        uvs: piece.uvs,
        emission_uvs: Vec::new(),
        colours: piece.colours,
        triangles: piece.triangles,
        material: piece.material,
        back_faces: BackFaces::Drawn,
        morphs: Vec::new(),
        skin_weights: SkinWeights::default(),
    })
}

fn is_direction(normal: &DVec3) -> bool {
    normal.try_normalize().is_some()
}
