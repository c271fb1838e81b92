//! As much of a glTF material as POV-Ray can show.

use std::collections::BTreeSet;

use glam::{DAffine2, DVec2, DVec3, DVec4};
use serde_json::Value as Json;

use super::schema::{Root, whole_number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Whole from this value up, and absent below.
    Mask(f64),
    Blend,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texture {
    pub image: usize,
    pub wraps: [Wrap; 2],
    pub is_smooth: bool,
}

/// Colours are linear.
#[derive(Clone, Copy, Debug)]
pub struct Material {
    pub colour: DVec4,
    pub texture: Option<Texture>,
    pub emission: DVec3,
    pub emission_texture: Option<Texture>,
    /// The set of coordinates that both textures use, and its transform.
    pub uv: Option<(usize, DAffine2)>,
    pub alpha: Alpha,
    pub metal: f64,
    pub roughness: f64,
    pub is_unlit: bool,
}

impl Alpha {
    pub fn apply(self, alpha: f64) -> f64 {
        match self {
            Self::Opaque => 1.0,
            Self::Mask(cutoff) => f64::from(alpha >= cutoff),
            Self::Blend => alpha.clamp(0.0, 1.0),
        }
    }
}

fn number(json: &Json, default: f64) -> f64 {
    json.as_f64().unwrap_or(default).clamp(-1e6, 1e6)
}

fn numbers<const N: usize>(json: &Json, default: f64) -> [f64; N] {
    std::array::from_fn(|index| number(&json[index], default))
}

fn texture(root: &Root, info: &Json) -> Option<Texture> {
    let texture = root.textures.get(whole_number(&info["index"])?)?;
    let sampler = whole_number(&texture["sampler"])
        .and_then(|index| root.samplers.get(index))
        .unwrap_or(&Json::Null);
    let wrap = |key: &str| match sampler[key].as_u64() {
        Some(33071) => Wrap::Clamp,
        Some(33648) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Some(Texture {
        image: whole_number(&texture["source"])?,
        wraps: ["wrapS", "wrapT"].map(wrap),
        is_smooth: sampler["magFilter"] != 9728,
    })
}

fn coordinates(info: &Json) -> (usize, DAffine2) {
    let moved = &info["extensions"]["KHR_texture_transform"];
    let (scale, offset) =
        (DVec2::from(numbers(&moved["scale"], 1.0)), DVec2::from(numbers(&moved["offset"], 0.0)));
    let set = whole_number(&moved["texCoord"]).or(whole_number(&info["texCoord"])).unwrap_or(0);
    (set, DAffine2::from_scale_angle_translation(scale, -number(&moved["rotation"], 0.0), offset))
}

impl Material {
    /// Null gives the default one.
    pub(super) fn read(root: &Root, json: &Json, left_out: &mut BTreeSet<String>) -> Self {
        let (surface, extensions) = (&json["pbrMetallicRoughness"], &json["extensions"]);
        let maps = [
            (&json["normalTexture"], "normal maps"),
            (&json["occlusionTexture"], "occlusion maps"),
            (&surface["metallicRoughnessTexture"], "metal and roughness maps"),
        ];
        left_out.extend(
            maps.into_iter().filter(|(map, _)| map.is_object()).map(|(_, name)| name.to_owned()),
        );
        // Beside a map, the factors are usually 1, which alone would make rough metal of everything.
        let [metal, roughness] =
            if maps[2].0.is_object() || json.is_null() { [0.0, 0.6] } else { [1.0, 1.0] };
        let infos = [&surface["baseColorTexture"], &json["emissiveTexture"]];
        Self {
            colour: numbers(&surface["baseColorFactor"], 1.0).into(),
            texture: texture(root, infos[0]),
            emission: DVec3::from(numbers(&json["emissiveFactor"], 0.0))
                * number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0),
            emission_texture: texture(root, infos[1]),
            uv: infos.into_iter().find(|info| info.is_object()).map(coordinates),
            alpha: match json["alphaMode"].as_str() {
                Some("MASK") => Alpha::Mask(number(&json["alphaCutoff"], 0.5)),
                Some("BLEND") => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            metal: metal * number(&surface["metallicFactor"], 1.0).clamp(0.0, 1.0),
            roughness: roughness * number(&surface["roughnessFactor"], 1.0).clamp(0.0, 1.0),
            is_unlit: extensions["KHR_materials_unlit"].is_object(),
        }
    }
}
