//! Materials as textures.

use std::collections::HashMap;

use glam::{DVec2, DVec4};

use super::identifier;
use crate::model::{AlphaMode, Material, Model, Primitive, Texture, Tiling};
use crate::timeline::ModelId;

/// How one part is painted.
pub struct Look {
    /// The identifier of its texture.
    pub name: String,
    /// If it has an image: the coordinates of that image's corner, and its size in them.
    pub tiles: Option<[DVec2; 2]>,
    finish: String,
    /// The pigment of the light that it gives off.
    glow: Option<String>,
}

/// The textures of a model, each declared once.
pub struct Looks<'a> {
    id: ModelId,
    model: &'a Model,
    /// Declarations, which need each image's identifier to hold its path.
    pub text: String,
    /// Each image's identifier and PNG.
    pub images: Vec<(String, Vec<u8>)>,
    declared: HashMap<String, String>,
}

pub(super) fn pigment_of(colour: DVec4, alpha: AlphaMode) -> String {
    format!(
        "pigment {{ rgbt <{:.4},{:.4},{:.4},{:.4}> }}",
        colour.x,
        colour.y,
        colour.z,
        1.0 - alpha.opacity(colour.w)
    )
}

/// `gain` makes up for being averaged with a glow.
fn finish(material: &Material, gain: f64) -> String {
    let Material { metallic: metal, roughness, .. } = *material;
    if material.is_unlit {
        return "finish { emission 1 diffuse 0 ambient 0 specular 0 phong 0 }".into();
    }
    // A smooth metal mirrors its surroundings. A rough one scatters, which only `diffuse` can show.
    let mirror = metal * (1.0 - roughness) * (1.0 - roughness);
    format!(
        "finish {{ diffuse {:.4} specular {:.4} roughness {:.5} phong 0 metallic {metal:.3} reflection {{ {:.4} metallic }} }}",
        gain * 0.8 * (1.0 - 0.8 * mirror),
        gain * (0.5 + 0.5 * metal) * (1.0 - roughness),
        (roughness * roughness * roughness * roughness / 2.0).max(0.001),
        gain * 0.8 * mirror,
    )
}

impl Look {
    pub(super) fn with_pigment(&self, pigment: &str) -> String {
        let lit = format!("{pigment} {}", self.finish);
        match &self.glow {
            None => format!("texture {{ {lit} }}"),
            Some(glow) => format!("texture {{ average texture_map {{ [1 {lit}] [1 {glow}] }} }}"),
        }
    }
}

impl<'a> Looks<'a> {
    pub fn new(id: ModelId, model: &'a Model) -> Self {
        Self { id, model, text: String::new(), images: Vec::new(), declared: HashMap::new() }
    }

    fn declare(&mut self, key: String, value: impl FnOnce(&mut Self) -> String) -> String {
        if let Some(name) = self.declared.get(&key) {
            return name.clone();
        }
        let value = value(self);
        let name = identifier(self.id, "Look", self.declared.len());
        self.text += &format!("#declare {name} = {value}\n");
        self.declared.insert(key, name.clone());
        name
    }

    fn pigment(
        &mut self,
        colour: DVec4,
        alpha: AlphaMode,
        mapped: Option<(Texture, [Tiling; 2])>,
    ) -> String {
        let image = mapped.and_then(|(texture, _)| self.model.images.get(texture.image)?.as_ref());
        let Some((image, (texture, tilings))) = image.zip(mapped) else {
            return pigment_of(colour, alpha);
        };
        let name = self.declare(format!("{colour} {alpha:?} {mapped:?}"), |looks| {
            let path = identifier(looks.id, "Image", looks.images.len());
            looks.images.push((path.clone(), image.to_png(colour, alpha, tilings)));
            format!(
                "pigment {{ image_map {{ png {path} gamma srgb{} }} }}",
                if texture.is_smooth { " interpolate 2" } else { "" }
            )
        });
        format!("pigment {{ {name} }}")
    }

    pub fn of(&mut self, part: &Primitive) -> Look {
        let material = &part.material;
        let (low, high) = part
            .uvs
            .iter()
            .fold((DVec2::ZERO, DVec2::ONE), |(low, high), uv| (low.min(*uv), high.max(*uv)));
        let first = material.texture.or(material.emission_texture).filter(|_| !part.uvs.is_empty());
        let tilings = first.map(|texture| {
            [0, 1].map(|axis| Tiling::covering(texture.wraps[axis], low[axis], high[axis]))
        });
        let glows = material.emission.max_element() > 0.0 && !material.is_unlit;
        let glow = glows.then(|| {
            let strength = material.emission.max_element();
            let pigment = self.pigment(
                (material.emission / strength).extend(material.colour.w),
                material.alpha,
                material.emission_texture.zip(tilings),
            );
            format!(
                "{pigment} finish {{ emission {:.4} diffuse 0 ambient 0 specular 0 phong 0 }}",
                2.0 * strength
            )
        });
        let tiles = tilings.map(|tilings| {
            [tilings.map(|tiling| tiling.first), tilings.map(|tiling| tiling.count)]
                .map(|pair| DVec2::from(pair.map(f64::from)))
        });
        let look = Look {
            name: String::new(),
            tiles,
            finish: finish(material, if glows { 2.0 } else { 1.0 }),
            glow,
        };
        let texture = look.with_pigment(&self.pigment(
            material.colour,
            material.alpha,
            material.texture.zip(tilings),
        ));
        Look { name: self.declare(texture.clone(), |_| texture), ..look }
    }
}
