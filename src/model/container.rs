//! A glTF file's JSON, and the bytes that it refers to.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::compressed;
use super::schema::{Root, item};
use crate::diagnostic::quoted;
use crate::files::{decode, folder_of, locate, read_limited};
use crate::source::{LARGEST_SOURCE, Sources};

const UNDERSTOOD: [&str; 6] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
];
/// How many numbers a model may unpack to: a fixed allowance, and so many for each of its bytes.
const ALLOWANCE: usize = 4_000_000;
const NUMBERS_PER_BYTE: usize = 64;
const MOST_NUMBERS: usize = 500_000_000;

pub struct Container<'a> {
    pub root: Root,
    folder: &'a Path,
    sources: &'a Sources,
    buffers: Vec<Cow<'a, [u8]>>,
    unpacked_views: Vec<OnceCell<Vec<u8>>>,
    budget: Cell<usize>,
}

/// The JSON and the binary chunk of a GLB file.
fn chunks(bytes: &[u8]) -> Option<[&[u8]; 2]> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        bytes.get(8..)?.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
    }
    let (json, rest) = chunk(bytes.get(12..)?)?;
    Some([json, if rest.len() < 8 { &[] } else { chunk(rest)?.0 }])
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8], path: &'a Path, sources: &'a Sources) -> Result<Self> {
        let [json, binary] = if bytes.starts_with(b"glTF") {
            chunks(bytes).context("it is cut short")?
        } else {
            [bytes, &[]]
        };
        ensure!(
            !bytes.starts_with(b"version https://git-lfs"),
            "it is only a Git LFS pointer; run `git lfs pull`"
        );
        let root: Root = serde_json::from_str(decode(json.to_vec()).trim_end_matches('\0'))
            .context("it is not glTF 2.0")?;
        ensure!(
            root.asset["version"].as_str().is_some_and(|version| version.starts_with("2.")),
            "it is not glTF 2.0"
        );
        if let Some(unknown) =
            root.extensions_required.iter().find(|name| !UNDERSTOOD.contains(&name.as_str()))
        {
            bail!("it requires the extension {}, which kf does not read", quoted(unknown));
        }
        let unpacked_views = vec![OnceCell::new(); root.buffer_views.len()];
        let mut container = Self {
            root,
            folder: folder_of(path),
            sources,
            buffers: Vec::new(),
            unpacked_views,
            budget: Cell::new(0),
        };
        let mut size = bytes.len();
        for (index, buffer) in container.root.buffers.iter().enumerate() {
            let own = buffer.uri.as_deref().map(|uri| container.fetch(uri)).transpose()?;
            size += own.as_ref().map_or(0, Vec::len);
            ensure!(
                size as u64 <= 2 * LARGEST_SOURCE,
                "its buffers are larger than the limit of 2 GiB"
            );
            container
                .buffers
                .push(own.map_or(Cow::Borrowed(if index == 0 { binary } else { &[] }), Cow::Owned));
        }
        container.budget.set((ALLOWANCE + NUMBERS_PER_BYTE * size).min(MOST_NUMBERS));
        Ok(container)
    }

    /// The extensions that the file uses, but that can be done without.
    pub fn ignored_extensions(&self) -> impl Iterator<Item = &String> {
        self.root.extensions_used.iter().filter(|name| !UNDERSTOOD.contains(&name.as_str()))
    }

    pub fn fingerprint(&self, file: &[u8]) -> u128 {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        self.buffers.iter().map(AsRef::as_ref).chain([file]).for_each(|bytes| hasher.update(bytes));
        hasher.digest128()
    }

    /// Must come before any allocation whose size the file states.
    pub fn spend(&self, count: usize, each: usize) -> Result<()> {
        let left = self.budget.get().checked_sub(count.saturating_mul(each));
        self.budget
            .set(left.context("it claims far more data than a file of its size could hold")?);
        Ok(())
    }

    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let lenient = GeneralPurposeConfig::new()
                .with_decode_padding_mode(DecodePaddingMode::Indifferent);
            let (_, encoded) = data.split_once(";base64,").context("a data URI is not base64")?;
            return GeneralPurpose::new(&base64::alphabet::STANDARD, lenient)
                .decode(encoded)
                .context("a data URI is damaged");
        }
        // On Windows, two slashes would name another machine.
        ensure!(
            !uri.contains("://") && !uri.replace('\\', "/").starts_with("//"),
            "{} is not a local file",
            quoted(uri)
        );
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let path = locate(self.folder, &name)
            .or_else(|| locate(self.folder, uri))
            .map_or_else(|| self.folder.join(&*name), |found| found.path);
        self.sources.look_for(&path);
        read_limited(&path, LARGEST_SOURCE)
            .with_context(|| format!("cannot read {}", quoted(&name)))
    }

    pub fn slice(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let bytes = item(&self.buffers, buffer, "buffer")?
            .get(offset..)
            .and_then(|rest| rest.get(..length));
        bytes.with_context(|| format!("buffer {buffer} is too short"))
    }

    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let Some(packed) = view.extensions.get("EXT_meshopt_compression") else {
            return self.slice(view.buffer, view.byte_offset, view.byte_length);
        };
        if let Some(unpacked) = self.unpacked_views[index].get() {
            return Ok(unpacked);
        }
        let unpacked = compressed::meshopt(self, packed)
            .with_context(|| format!("cannot unpack buffer view {index}"))?;
        Ok(self.unpacked_views[index].get_or_init(|| unpacked))
    }
}
