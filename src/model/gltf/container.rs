//! A glTF file's JSON, and the bytes that it refers to.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value as Json;

use super::budget::NumberBudget;
use super::meshopt::{self, PackedView};
use super::schema::{Resource, Root, item};
use super::uris;
use crate::diagnostic::quoted;
use crate::files::{decode, folder_of};
use crate::source::{LARGEST_SOURCE, Sources};

const SUPPORTED_EXTENSIONS: &[&str] = &[
    "EXT_texture_webp",
    "EXT_mesh_gpu_instancing",
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_unlit",
    "VRM",
    "VRMC_vrm",
    "VRMC_vrm_animation",
    "VRMC_springBone",
    "KHR_lights_punctual",
    "KHR_materials_transmission",
    "KHR_materials_ior",
    "KHR_materials_volume",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_emissive_strength",
];

/// The lengths of the header of a GLB file, and of that of each chunk in it.
const GLB_HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

/// An open glTF file, with all its buffers in memory.
pub struct Container<'a> {
    pub root: Root,
    pub budget: NumberBudget,
    file: &'a [u8],
    folder: &'a Path,
    buffers: Vec<Cow<'a, [u8]>>,
    /// The bytes of each compressed view, once it has been asked for.
    unpacked_views: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Container<'a> {
    /// Opens the bytes of the file at `path`, and notes in `sources` each file that they name.
    pub fn open(file: &'a [u8], path: &'a Path, sources: &Sources) -> Result<Self> {
        ensure!(
            !file.starts_with(b"version https://git-lfs"),
            "it is only a Git LFS pointer; run `git lfs pull`"
        );
        let chunks = Chunks::of(file).context("it is cut short")?;
        let root = parse_json(chunks.json)?;

        let folder = folder_of(path);
        uris::note_files(&root, folder, sources);

        let mut buffers = Vec::new();
        let mut size = file.len();
        for (index, buffer) in root.buffers.iter().enumerate() {
            let Some(uri) = &buffer.uri else {
                buffers.push(Cow::Borrowed(if index == 0 { chunks.binary } else { &[] }));
                continue;
            };
            let bytes = uris::read(uri, folder)?;
            size += bytes.len();
            ensure!(
                size as u64 <= 2 * LARGEST_SOURCE,
                "its buffers are larger than the limit of 2 GiB"
            );
            buffers.push(Cow::Owned(bytes));
        }

        let unpacked_views = vec![OnceCell::new(); root.buffer_views.len()];
        Ok(Self {
            root,
            budget: NumberBudget::for_size(size),
            file,
            folder,
            buffers,
            unpacked_views,
        })
    }

    /// The extensions that the file uses and kf does not read, all of which it can do without.
    pub fn ignored_extensions(&self) -> impl Iterator<Item = &String> {
        self.root.extensions_used.iter().filter(|name| !is_supported(name))
    }

    /// A hash of the file and its buffers.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        for buffer in &self.buffers {
            hasher.update(buffer);
        }
        hasher.update(self.file);
        hasher.digest128()
    }

    /// The bytes of an image's file.
    pub fn image_file(&self, image: &Resource) -> Result<Cow<'_, [u8]>> {
        if let Some(uri) = &image.uri {
            return Ok(Cow::Owned(uris::read(uri, self.folder)?));
        }
        let view = image.buffer_view.context("it has no data")?;
        Ok(Cow::Borrowed(self.view(view)?))
    }

    /// The bytes of a buffer view, unpacked if they are compressed.
    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let Some(extension) = view.extensions.get(meshopt::EXTENSION) else {
            return self.slice(view.buffer, view.byte_offset, view.byte_length);
        };
        if let Some(unpacked) = self.unpacked_views[index].get() {
            return Ok(unpacked);
        }

        let unpacked = self
            .unpack(&PackedView::from_json(extension))
            .with_context(|| format!("cannot unpack buffer view {index}"))?;
        Ok(self.unpacked_views[index].get_or_init(|| unpacked))
    }

    fn unpack(&self, view: &PackedView<'_>) -> Result<Vec<u8>> {
        let packed = self.slice(view.buffer, view.byte_offset, view.byte_length)?;
        self.budget.spend(view.count, view.stride.max(4))?;
        view.unpack(packed)
    }

    fn slice(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let bytes = item(&self.buffers, buffer, "buffer")?;
        let slice = bytes.get(offset..).and_then(|rest| rest.get(..length));
        slice.with_context(|| format!("buffer {buffer} is too short"))
    }
}

/// The two parts of a file. Only a GLB file may have the second.
struct Chunks<'a> {
    json: &'a [u8],
    binary: &'a [u8],
}

impl<'a> Chunks<'a> {
    /// Gives `None` for a GLB file that is cut short.
    fn of(file: &'a [u8]) -> Option<Self> {
        if !file.starts_with(b"glTF") {
            return Some(Self { json: file, binary: &[] });
        }
        let (json, rest) = split_chunk(file.get(GLB_HEADER..)?)?;
        if rest.len() < CHUNK_HEADER {
            return Some(Self { json, binary: &[] });
        }
        let (binary, _) = split_chunk(rest)?;
        Some(Self { json, binary })
    }
}

/// The data of the first chunk, and all that follows it.
fn split_chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = u32::from_le_bytes(*bytes.first_chunk()?);
    bytes.get(CHUNK_HEADER..)?.split_at_checked(length as usize)
}

fn parse_json(json: &[u8]) -> Result<Root> {
    // Some exporters pad the chunk with zeros, where it should have blanks.
    let text = decode(json.to_vec());
    let mut json: Json =
        serde_json::from_str(text.trim_end_matches('\0')).context("it is not glTF 2.0")?;
    drop_zero_fractions(&mut json);
    let root: Root = serde_json::from_value(json).context("it is not glTF 2.0")?;
    let version = root.asset["version"].as_str().unwrap_or_default();
    ensure!(version.starts_with("2."), "it is not glTF 2.0");
    if let Some(unknown) = root.extensions_required.iter().find(|name| !is_supported(name)) {
        bail!("it requires the extension {}, which kf does not read", quoted(unknown));
    }
    Ok(root)
}

/// glTF allows `1.0` wherever it wants a whole number, and serde does not.
fn drop_zero_fractions(json: &mut Json) {
    match json {
        Json::Array(items) => {
            for item in items {
                drop_zero_fractions(item);
            }
        }
        Json::Object(fields) => {
            for field in fields.values_mut() {
                drop_zero_fractions(field);
            }
        }
        Json::Number(number) => {
            if let Some(value) = number.as_f64()
                && value.is_sign_positive()
                && value == f64::from(value as u32)
            {
                *number = (value as u32).into();
            }
        }
        _ => {}
    }
}

fn is_supported(extension: &str) -> bool {
    SUPPORTED_EXTENSIONS.contains(&extension)
}
