//! As much of a material as POV-Ray can show.

use glam::{DAffine2, DVec3, DVec4};

/// How a surface looks. Its colours are linear.
#[derive(Clone, Copy, Debug)]
pub struct Material {
    /// The base colour and its alpha, by which the texture is multiplied.
    pub colour: DVec4,
    pub texture: Option<Texture>,
    /// The light that the surface gives off, by which the emission texture is multiplied.
    pub emission: DVec3,
    pub emission_texture: Option<Texture>,
    /// The coordinates of the texture, or of the emission's if that is the only one.
    pub uv_mapping: Option<UvMapping>,
    /// The coordinates of the emission's texture, if they are not those.
    pub emission_mapping: Option<UvMapping>,
    pub alpha: AlphaMode,
    /// How metallic the surface is, from 0 to 1.
    pub metallic: f64,
    /// How rough the surface is, from 0 to 1.
    pub roughness: f64,
    /// Whether the surface shows its colour whatever light falls on it.
    pub is_unlit: bool,
    /// Whether the backs of its triangles are seen too.
    pub is_double_sided: bool,
    /// The share of light that passes through, as through glass.
    pub transmission: f64,
    /// What that light meets inside. A thin sheet has nothing there, and bends no light.
    pub volume: Option<Volume>,
}

/// The inside of a solid that light passes through.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    /// The index of refraction.
    pub ior: f64,
    /// What white light has become after the `fade_distance`.
    pub fade_colour: DVec3,
    /// This is in the file's units, and is `None` if light never fades.
    pub fade_distance: Option<f64>,
}

impl Material {
    /// The emission scaled so that its largest part is 1, if the surface gives off light.
    pub fn emission_colour(&self) -> Option<DVec3> {
        let strength = self.emission.max_element();
        if strength > 0.0 && !self.is_unlit { Some(self.emission / strength) } else { None }
    }
}

/// An image, and how it is laid on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texture {
    /// The image's index in the model.
    pub image: usize,
    /// What lies beyond the image's edges, along u and along v.
    pub wraps: [Wrap; 2],
    /// Whether colours are blended between pixels.
    pub is_smooth: bool,
}

/// What a texture shows beyond the edge of its image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

/// Which of a mesh's sets of texture coordinates to use, and how to move them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvMapping {
    pub set: usize,
    pub transform: DAffine2,
}

/// What a colour's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    Opaque,
    /// The surface is opaque from this alpha up, and absent below it.
    Mask(f64),
    Blend,
}

impl AlphaMode {
    /// The opacity that an alpha gives, from 0 to 1.
    pub fn opacity(self, alpha: f64) -> f64 {
        match self {
            Self::Opaque => 1.0,
            Self::Mask(cutoff) => f64::from(alpha >= cutoff),
            Self::Blend => alpha.clamp(0.0, 1.0),
        }
    }
}
