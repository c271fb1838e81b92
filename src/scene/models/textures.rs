//! Declares the images and the texture that each part of a model needs.

use glam::{DAffine2, DVec2, DVec3, DVec4};

use super::declarations::LookDeclarations;
use super::finish::interior;
use super::surface::{BaseColour, NO_SURFACE, Surface};
use crate::model::{AlphaMode, BackFaces, ImageLayout, Primitive, Texture, TextureImage};
use crate::timeline::{ModelId, ModelInstance};

/// The textures of a model.
pub struct ModelTextures<'a> {
    instance: &'a ModelInstance,
    pub declarations: LookDeclarations,
}

/// How one part of a model is painted.
pub struct PartTexture {
    /// The identifier of its texture.
    pub name: String,
    /// Its `texture`, with any `interior_texture` and `interior`.
    pub material_code: String,
    pub surface: Surface,
    /// The layout in which the mesh's texture coordinates are written, if it has any image.
    pub layout: Option<ImageLayout>,
    /// The layout of the emission's image, if it has one.
    pub emission_layout: Option<ImageLayout>,
}

/// An image as one part shows it.
#[derive(Clone, Copy)]
struct ShownImage<'a> {
    image: &'a TextureImage,
    texture: Texture,
    layout: ImageLayout,
}

impl<'a> ModelTextures<'a> {
    pub fn new(id: ModelId, instance: &'a ModelInstance) -> Self {
        Self { instance, declarations: LookDeclarations::new(id) }
    }

    /// Declares a part's texture, unless an earlier part has the same.
    pub fn declare_for(&mut self, part: &Primitive) -> PartTexture {
        let material = part.material;
        let base_image = self.shown_image(material.texture, &part.uvs);
        let emission_uvs =
            if part.emission_uvs.is_empty() { &part.uvs } else { &part.emission_uvs };
        let emission_image = self.shown_image(material.emission_texture, emission_uvs);

        let mut surface = Surface {
            material,
            base: BaseColour::Plain,
            coverage: None,
            emission_image: None,
            is_tinted: self.instance.tint.is_some(),
        };
        let mut emission_layout = None;
        if let Some(shown) = emission_image
            && let Some(colour) = material.emission_colour()
        {
            surface.emission_image = Some(self.colour_pigment(shown, colour, 0.0));
            emission_layout = Some(shown.layout);
        }
        if let Some(shown) = base_image {
            surface.base = self.base_colour(part, shown);
            if material.alpha != AlphaMode::Opaque && !shown.image.is_opaque {
                surface.coverage = Some(self.alpha_pigment(shown));
            }
        }

        let layout = base_image.map(|shown| shown.layout).or(emission_layout);
        let mut texture = PartTexture {
            name: String::new(),
            material_code: String::new(),
            surface,
            layout,
            emission_layout,
        };
        let code = texture.code(DVec4::ONE, DAffine2::IDENTITY);
        texture.name = self.declarations.texture(&code);

        texture.material_code = format!("texture {{ {} }}", texture.name);
        if part.back_faces != BackFaces::Drawn {
            texture.material_code += &format!(" interior_texture {{ {NO_SURFACE} }}");
        }
        texture.material_code += &interior(&material, self.instance.unit);
        texture
    }

    /// There is none if the image could not be read, or if the mesh has no coordinates for it.
    fn shown_image(&self, texture: Option<Texture>, uvs: &[DVec2]) -> Option<ShownImage<'a>> {
        let texture = texture?;
        let image = self.instance.model.images.get(texture.image)?.as_ref()?;
        if uvs.is_empty() {
            return None;
        }
        Some(ShownImage { image, texture, layout: image.layout(texture, uvs) })
    }

    fn base_colour(&mut self, part: &Primitive, shown: ShownImage<'_>) -> BaseColour {
        let colour = part.material.colour.truncate();
        let transmission = part.material.transmission;
        if self.instance.tint.is_some() || part.has_vertex_colours() {
            let channels = DVec3::AXES
                .map(|channel| self.colour_pigment(shown, colour * channel, transmission));
            return BaseColour::Channels(channels);
        }
        BaseColour::Image(self.colour_pigment(shown, colour, transmission))
    }

    /// The identifier of an image times `colour`, through which `transmission` of the light passes.
    fn colour_pigment(
        &mut self,
        shown: ShownImage<'_>,
        colour: DVec3,
        transmission: f64,
    ) -> String {
        let ShownImage { image, texture, layout } = shown;
        let mut options = format!("gamma srgb{}", interpolation(texture));
        if transmission > 0.0 {
            options += &format!(" filter all {transmission:.4}");
        }
        let content = format!("{colour} {texture:?} {layout:?}");
        self.declarations.image_pigment(&content, &options, || image.colour_png(colour, layout))
    }

    fn alpha_pigment(&mut self, ShownImage { image, texture, layout }: ShownImage<'_>) -> String {
        let options = format!("gamma 1{}", interpolation(texture));
        let content = format!("alpha {texture:?} {layout:?}");
        self.declarations.image_pigment(&content, &options, || image.alpha_png(layout))
    }
}

fn interpolation(texture: Texture) -> &'static str {
    if texture.is_smooth { " interpolate 2" } else { "" }
}

impl PartTexture {
    /// The `texture` block for a vertex of this colour. `emission_to_base` takes the emission's
    /// texture coordinates to those of the base colour.
    pub fn code(&self, vertex_colour: DVec4, emission_to_base: DAffine2) -> String {
        let mut emission_to_mesh = DAffine2::IDENTITY;
        if let Some(layout) = self.layout
            && let Some(emission_layout) = self.emission_layout
        {
            emission_to_mesh =
                layout.transform() * emission_to_base * emission_layout.transform().inverse();
        }
        self.surface.texture(vertex_colour, emission_to_mesh)
    }

    /// The modifier that makes an object's textures follow its coordinates, if they must.
    pub fn mapping_code(&self) -> &'static str {
        if self.layout.is_some() { "uv_mapping " } else { "" }
    }
}
