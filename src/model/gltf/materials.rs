//! Reads a glTF material. Whatever is absent or malformed takes its default.

use glam::{DAffine2, DVec2, DVec3, DVec4};
use serde_json::Value as Json;

use super::schema::{Root, number_or, numbers_or, share_or, whole_number};
use crate::model::material::{AlphaMode, Material, Texture, UvMapping, Volume, Wrap};

/// OpenGL's codes, which samplers use.
const CLAMP_TO_EDGE: u64 = 33071;
const MIRRORED_REPEAT: u64 = 33648;
const NEAREST: u64 = 9728;

const TRANSMISSION: &str = "KHR_materials_transmission";
const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

/// The roughness that stands in for a map of it.
const USUAL_ROUGHNESS: f64 = 0.6;

/// Reads a material's JSON. Null gives the default material.
pub fn read(root: &Root, json: &Json) -> Material {
    let extensions = &json["extensions"];
    let base = match extensions.get(SPECULAR_GLOSSINESS) {
        Some(surface) => read_specular_glossiness(surface),
        None => read_metallic_roughness(json),
    };
    let emission_map = &json["emissiveTexture"];
    let emission_strength =
        number_or(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);

    let uv_mapping = read_uv_mapping(base.map).or(read_uv_mapping(emission_map));
    let emission_mapping = read_uv_mapping(emission_map).filter(|&own| Some(own) != uv_mapping);
    let is_unlit = extensions["KHR_materials_unlit"].is_object();
    let clearness = share_or(&extensions[TRANSMISSION]["transmissionFactor"], 0.0);
    // No light passes through a metal.
    let transmission = if is_unlit { 0.0 } else { clearness * (1.0 - base.metallic) };

    Material {
        colour: base.colour,
        texture: read_texture(root, base.map),
        emission: DVec3::from(numbers_or(&json["emissiveFactor"], 0.0)) * emission_strength,
        emission_texture: read_texture(root, emission_map),
        uv_mapping,
        emission_mapping,
        alpha: read_alpha_mode(json),
        metallic: base.metallic,
        roughness: base.roughness,
        is_unlit,
        is_double_sided: json["doubleSided"] == true,
        transmission,
        volume: if transmission > 0.0 { read_volume(extensions) } else { None },
    }
}

/// What either of glTF's two kinds of material says of a surface.
struct BaseSurface<'a> {
    colour: DVec4,
    map: &'a Json,
    metallic: f64,
    roughness: f64,
}

fn read_metallic_roughness(material: &Json) -> BaseSurface<'_> {
    let surface = &material["pbrMetallicRoughness"];
    let mut metallic = share_or(&surface["metallicFactor"], 1.0);
    let mut roughness = share_or(&surface["roughnessFactor"], 1.0);
    // Beside a map the factors are usually 1, as they are by default. Without the map, which kf
    // leaves out, that would make rough metal of everything.
    if material.is_null() || surface["metallicRoughnessTexture"].is_object() {
        metallic = 0.0;
        roughness *= USUAL_ROUGHNESS;
    }
    let colour = numbers_or(&surface["baseColorFactor"], 1.0).into();
    BaseSurface { colour, map: &surface["baseColorTexture"], metallic, roughness }
}

/// A metal is what has a bright specular colour and a dark diffuse one.
fn read_specular_glossiness(surface: &Json) -> BaseSurface<'_> {
    let diffuse = DVec4::from(numbers_or(&surface["diffuseFactor"], 1.0));
    let map = &surface["diffuseTexture"];
    if surface["specularGlossinessTexture"].is_object() {
        return BaseSurface { colour: diffuse, map, metallic: 0.0, roughness: USUAL_ROUGHNESS };
    }

    let specular = DVec3::from(numbers_or(&surface["specularFactor"], 1.0));
    let metallic = (specular.max_element() - diffuse.truncate().max_element()).clamp(0.0, 1.0);
    let colour = diffuse.truncate().lerp(specular, metallic.sqrt()).extend(diffuse.w);
    BaseSurface {
        colour,
        map,
        metallic,
        roughness: 1.0 - share_or(&surface["glossinessFactor"], 1.0),
    }
}

/// The kinds of map that a material has and POV-Ray cannot show, as a message names them.
pub fn ignored_maps(json: &Json) -> impl Iterator<Item = &'static str> {
    let maps = [
        (&json["normalTexture"], "normal maps"),
        (&json["occlusionTexture"], "occlusion maps"),
        (&json["extensions"][TRANSMISSION]["transmissionTexture"], "transmission maps"),
        (&json["extensions"][SPECULAR_GLOSSINESS]["specularGlossinessTexture"], "gloss maps"),
        (&json["pbrMetallicRoughness"]["metallicRoughnessTexture"], "metal and roughness maps"),
    ];
    maps.into_iter().filter(|(map, _)| map.is_object()).map(|(_, name)| name)
}

/// Glass with no thickness is a thin sheet, which has no volume.
fn read_volume(extensions: &Json) -> Option<Volume> {
    let volume = &extensions["KHR_materials_volume"];
    if number_or(&volume["thicknessFactor"], 0.0) <= 0.0 {
        return None;
    }
    let fade_distance = number_or(&volume["attenuationDistance"], 0.0);
    Some(Volume {
        ior: number_or(&extensions["KHR_materials_ior"]["ior"], 1.5).max(1.0),
        fade_colour: numbers_or(&volume["attenuationColor"], 1.0).into(),
        fade_distance: if fade_distance > 0.0 { Some(fade_distance) } else { None },
    })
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

fn read_uv_mapping(map: &Json) -> Option<UvMapping> {
    if !map.is_object() {
        return None;
    }
    let extension = &map["extensions"]["KHR_texture_transform"];
    let scale = DVec2::from(numbers_or(&extension["scale"], 1.0));
    let angle = -number_or(&extension["rotation"], 0.0);
    let offset = DVec2::from(numbers_or(&extension["offset"], 0.0));
    Some(UvMapping {
        set: whole_number(&extension["texCoord"]).or(whole_number(&map["texCoord"])).unwrap_or(0),
        transform: DAffine2::from_scale_angle_translation(scale, angle, offset),
    })
}
