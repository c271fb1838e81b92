//! Reads a glTF material. Whatever is absent or malformed takes its default.

use glam::{DAffine2, DVec2, DVec3};
use serde_json::Value as Json;

use super::schema::{Root, whole_number};
use crate::model::material::{AlphaMode, Material, Texture, UvMapping, Wrap};

/// OpenGL's codes, which samplers use.
const CLAMP_TO_EDGE: u64 = 33071;
const MIRRORED_REPEAT: u64 = 33648;
const NEAREST: u64 = 9728;

/// Reads a material's JSON. Null gives the default material.
pub fn read(root: &Root, json: &Json) -> Material {
    let surface = &json["pbrMetallicRoughness"];
    let extensions = &json["extensions"];
    let colour_map = &surface["baseColorTexture"];
    let emission_map = &json["emissiveTexture"];
    let emission_strength =
        number_or(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);

    // Beside a map the factors are usually 1, as they are by default. Without the map, which kf
    // leaves out, that would make rough metal of everything.
    let mut metallic = number_or(&surface["metallicFactor"], 1.0).clamp(0.0, 1.0);
    let mut roughness = number_or(&surface["roughnessFactor"], 1.0).clamp(0.0, 1.0);
    if json.is_null() || surface["metallicRoughnessTexture"].is_object() {
        metallic = 0.0;
        roughness *= 0.6;
    }

    Material {
        colour: numbers_or(&surface["baseColorFactor"], 1.0).into(),
        texture: read_texture(root, colour_map),
        emission: DVec3::from(numbers_or(&json["emissiveFactor"], 0.0)) * emission_strength,
        emission_texture: read_texture(root, emission_map),
        uv_mapping: [colour_map, emission_map]
            .into_iter()
            .find(|map| map.is_object())
            .map(read_uv_mapping),
        alpha: read_alpha_mode(json),
        metallic,
        roughness,
        is_unlit: extensions["KHR_materials_unlit"].is_object(),
    }
}

/// The kinds of map that a material has and POV-Ray cannot show, as a message names them.
pub fn ignored_maps(json: &Json) -> impl Iterator<Item = &'static str> {
    let maps = [
        (&json["normalTexture"], "normal maps"),
        (&json["occlusionTexture"], "occlusion maps"),
        (&json["pbrMetallicRoughness"]["metallicRoughnessTexture"], "metal and roughness maps"),
    ];
    maps.into_iter().filter(|(map, _)| map.is_object()).map(|(_, name)| name)
}

fn read_alpha_mode(material: &Json) -> AlphaMode {
    match material["alphaMode"].as_str() {
        Some("MASK") => AlphaMode::Mask(number_or(&material["alphaCutoff"], 0.5)),
        Some("BLEND") => AlphaMode::Blend,
        _ => AlphaMode::Opaque,
    }
}

fn read_texture(root: &Root, map: &Json) -> Option<Texture> {
    let texture = root.textures.get(whole_number(&map["index"])?)?;
    let sampler = whole_number(&texture["sampler"])
        .and_then(|index| root.samplers.get(index))
        .unwrap_or(&Json::Null);
    let webp = &texture["extensions"]["EXT_texture_webp"];
    Some(Texture {
        image: whole_number(&texture["source"]).or(whole_number(&webp["source"]))?,
        wraps: [read_wrap(&sampler["wrapS"]), read_wrap(&sampler["wrapT"])],
        is_smooth: sampler["magFilter"] != NEAREST,
    })
}

fn read_wrap(code: &Json) -> Wrap {
    match code.as_u64() {
        Some(CLAMP_TO_EDGE) => Wrap::Clamp,
        Some(MIRRORED_REPEAT) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn read_uv_mapping(map: &Json) -> UvMapping {
    let extension = &map["extensions"]["KHR_texture_transform"];
    let scale = DVec2::from(numbers_or(&extension["scale"], 1.0));
    let angle = -number_or(&extension["rotation"], 0.0);
    let offset = DVec2::from(numbers_or(&extension["offset"], 0.0));
    UvMapping {
        set: whole_number(&extension["texCoord"]).or(whole_number(&map["texCoord"])).unwrap_or(0),
        transform: DAffine2::from_scale_angle_translation(scale, angle, offset),
    }
}

/// A number, kept within a range that is safe to multiply and to write.
fn number_or(json: &Json, default: f64) -> f64 {
    json.as_f64().unwrap_or(default).clamp(-1e6, 1e6)
}

fn numbers_or<const N: usize>(json: &Json, default: f64) -> [f64; N] {
    std::array::from_fn(|index| number_or(&json[index], default))
}
