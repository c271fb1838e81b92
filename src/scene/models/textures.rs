//! A model's materials as POV-Ray textures.

use std::collections::HashMap;

use glam::{DVec2, DVec4};

use super::names::identifier;
use crate::model::{AlphaMode, Material, Model, Primitive, Texture, Tiling};
use crate::timeline::ModelId;

/// The textures of a model, each declared once.
pub struct ModelTextures<'a> {
    id: ModelId,
    model: &'a Model,
    /// The declarations, which need each image's identifier to hold its path.
    pub text: String,
    /// Each image's identifier and its PNG file.
    pub images: Vec<(String, Vec<u8>)>,
    /// The identifier of each declaration, by a text that tells it from all others.
    declared: HashMap<String, String>,
}

/// How one part of a model is painted.
pub struct PartTexture {
    /// The identifier of its texture.
    pub name: String,
    /// What its image covers, if it has one.
    pub image_area: Option<UvArea>,
    pub surface: Surface,
}

/// The rectangle of texture coordinates that a tiled image covers.
#[derive(Clone, Copy)]
pub struct UvArea {
    pub corner: DVec2,
    pub size: DVec2,
}

/// All of a texture but its pigment.
pub struct Surface {
    finish: String,
    /// The pigment and finish of the light that it gives off.
    glow: Option<String>,
}

impl Surface {
    /// The whole `texture` block.
    pub fn with_pigment(&self, pigment: &str) -> String {
        let lit = format!("{pigment} {}", self.finish);
        match &self.glow {
            None => format!("texture {{ {lit} }}"),
            Some(glow) => format!("texture {{ average texture_map {{ [1 {lit}] [1 {glow}] }} }}"),
        }
    }
}

impl<'a> ModelTextures<'a> {
    pub fn new(id: ModelId, model: &'a Model) -> Self {
        Self { id, model, text: String::new(), images: Vec::new(), declared: HashMap::new() }
    }

    /// Declares a part's texture, unless an earlier part has the same.
    pub fn declare_for(&mut self, part: &Primitive) -> PartTexture {
        let material = &part.material;
        let tilings = tilings_for(part);

        let glow = self.glow(material, tilings);
        // Averaging with a glow halves the rest.
        let gain = if glow.is_some() { 2.0 } else { 1.0 };
        let surface = Surface { finish: finish(material, gain), glow };

        let pigment = self.pigment(material.colour, material.alpha, material.texture, tilings);
        let texture = surface.with_pigment(&pigment);
        let name = match self.declared.get(&texture) {
            Some(name) => name.clone(),
            None => self.declare(texture.clone(), &texture),
        };
        PartTexture { name, image_area: tilings.map(area_of), surface }
    }

    /// The pigment and finish of the light that a material gives off, if it gives off any.
    fn glow(&mut self, material: &Material, tilings: Option<[Tiling; 2]>) -> Option<String> {
        let strength = material.emission.max_element();
        if strength <= 0.0 || material.is_unlit {
            return None;
        }
        let colour = (material.emission / strength).extend(material.colour.w);
        let pigment = self.pigment(colour, material.alpha, material.emission_texture, tilings);
        let emission = 2.0 * strength;
        Some(format!(
            "{pigment} finish {{ emission {emission:.4} diffuse 0 ambient 0 specular 0 phong 0 }}"
        ))
    }

    /// A texture's image multiplied by `colour`, or just the colour if there is no image to show.
    fn pigment(
        &mut self,
        colour: DVec4,
        alpha: AlphaMode,
        texture: Option<Texture>,
        tilings: Option<[Tiling; 2]>,
    ) -> String {
        let Some((texture, tilings)) = texture.zip(tilings) else {
            return plain_pigment(colour, alpha);
        };
        let Some(Some(image)) = self.model.images.get(texture.image) else {
            return plain_pigment(colour, alpha);
        };

        let key = format!("{colour} {alpha:?} {texture:?} {tilings:?}");
        if let Some(name) = self.declared.get(&key) {
            return format!("pigment {{ {name} }}");
        }
        let path = identifier(self.id, "Image", self.images.len());
        let interpolation = if texture.is_smooth { " interpolate 2" } else { "" };
        let pigment = format!("pigment {{ image_map {{ png {path} gamma srgb{interpolation} }} }}");
        self.images.push((path, image.to_png(colour, alpha, tilings)));
        format!("pigment {{ {} }}", self.declare(key, &pigment))
    }

    /// Adds a declaration, and returns its identifier.
    fn declare(&mut self, key: String, value: &str) -> String {
        let name = identifier(self.id, "Look", self.declared.len());
        self.text += &format!("#declare {name} = {value}\n");
        self.declared.insert(key, name.clone());
        name
    }
}

/// The tiles along u and v that cover a part's coordinates, if it is textured.
fn tilings_for(part: &Primitive) -> Option<[Tiling; 2]> {
    let texture = part.material.texture.or(part.material.emission_texture)?;
    if part.uvs.is_empty() {
        return None;
    }
    let low = part.uvs.iter().copied().fold(DVec2::ZERO, DVec2::min);
    let high = part.uvs.iter().copied().fold(DVec2::ONE, DVec2::max);
    Some([0, 1].map(|axis| Tiling::covering(texture.wraps[axis], low[axis], high[axis])))
}

fn area_of([across, down]: [Tiling; 2]) -> UvArea {
    UvArea {
        corner: DVec2::new(across.first.into(), down.first.into()),
        size: DVec2::new(across.count.into(), down.count.into()),
    }
}

/// A pigment of one linear colour.
pub fn plain_pigment(colour: DVec4, alpha: AlphaMode) -> String {
    let transmit = 1.0 - alpha.opacity(colour.w);
    format!("pigment {{ rgbt <{:.4},{:.4},{:.4},{transmit:.4}> }}", colour.x, colour.y, colour.z)
}

/// The finish that comes nearest to a material, with all the light that it returns times `gain`.
fn finish(material: &Material, gain: f64) -> String {
    if material.is_unlit {
        return "finish { emission 1 diffuse 0 ambient 0 specular 0 phong 0 }".into();
    }
    let Material { metallic, roughness, .. } = *material;

    // A smooth metal mirrors its surroundings. A rough one scatters, which only `diffuse` can show.
    let mirrored = metallic * (1.0 - roughness) * (1.0 - roughness);
    let diffuse = gain * 0.8 * (1.0 - 0.8 * mirrored);
    let specular = gain * (0.5 + 0.5 * metallic) * (1.0 - roughness);
    let highlight_size = (roughness * roughness * roughness * roughness / 2.0).max(0.001);
    let reflection = gain * 0.8 * mirrored;
    format!(
        "finish {{ diffuse {diffuse:.4} specular {specular:.4} roughness {highlight_size:.5} \
         phong 0 metallic {metallic:.3} reflection {{ {reflection:.4} metallic }} }}"
    )
}
