//! Follows the URIs in a glTF file, to data within it or to files beside it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;
use serde_json::Value as Json;

use super::schema::Root;
use crate::diagnostic::quoted;
use crate::files::{is_local, locate, read_limited};
use crate::source::{LARGEST_SOURCE, Sources};

/// Notes every file that a model refers to, whether or not kf has a use for it, so that nothing
/// overwrites one. `folder` holds the model.
pub fn note_files(root: &Root, folder: &Path, sources: &Sources) {
    let resources = root.buffers.iter().chain(&root.images);
    let mut uris: Vec<&str> = resources.filter_map(|resource| resource.uri.as_deref()).collect();
    collect_uris(&root.extensions, &mut uris);

    for uri in uris {
        if !uri.starts_with("data:") && is_local(uri) {
            sources.look_for(&path_of(uri, folder));
        }
    }
}

/// Extensions keep their own files, such as sounds and lamps' profiles, under keys of this name.
fn collect_uris<'a>(json: &'a Json, uris: &mut Vec<&'a str>) {
    match json {
        Json::Array(items) => {
            for item in items {
                collect_uris(item, uris);
            }
        }
        Json::Object(fields) => {
            for (key, value) in fields {
                match value {
                    Json::String(uri) if key == "uri" || key.ends_with("Uri") => uris.push(uri),
                    _ => collect_uris(value, uris),
                }
            }
        }
        _ => {}
    }
}

/// The bytes that a URI stands for. `folder` holds the model.
pub fn read(uri: &str, folder: &Path) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        return decode_data(data);
    }
    ensure!(is_local(uri), "{} is not a local file", quoted(uri));
    read_limited(&path_of(uri, folder), LARGEST_SOURCE).with_context(|| {
        format!("cannot read {}", quoted(&percent_decode_str(uri).decode_utf8_lossy()))
    })
}

fn decode_data(data: &str) -> Result<Vec<u8>> {
    let (_media_type, encoded) = data.split_once(";base64,").context("a data URI is not base64")?;
    let any_padding =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, any_padding);
    engine.decode(encoded).context("a data URI is damaged")
}

/// The file that a local URI names. Some exporters leave a `%` in a name unescaped.
fn path_of(uri: &str, folder: &Path) -> PathBuf {
    let name = percent_decode_str(uri).decode_utf8_lossy();
    match locate(folder, &name).or_else(|| locate(folder, uri)) {
        Some(found) => found.path,
        None => folder.join(&*name),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_file_that_is_named_is_noted_though_none_is_used() {
        let root: Root = serde_json::from_value(json!({
            "buffers": [{ "uri": "shapes.bin" }, { "uri": "data:;base64,AAAA" }, {}],
            "images": [{ "uri": "normal%20map.png" }, { "uri": "scheme://elsewhere/a.png" }],
            "extensions": { "KHR_audio": { "audio": [{ "uri": "hum.mp3", "name": "hum" }] } },
        }))
        .unwrap();
        let folder = tempfile::tempdir().unwrap();
        let sources = Sources::default();
        note_files(&root, folder.path(), &sources);

        let mut noted: Vec<PathBuf> = sources.revisions().paths().map(Path::to_owned).collect();
        noted.sort();
        let expected = ["hum.mp3", "normal map.png", "shapes.bin"];
        assert_eq!(noted, expected.map(|name| folder.path().join(name)));
    }
}
