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
    /// The coordinates that both textures use.
    pub uv_mapping: Option<UvMapping>,
    pub alpha: AlphaMode,
    /// How metallic the surface is, from 0 to 1.
    pub metallic: f64,
    /// How rough the surface is, from 0 to 1.
    pub roughness: f64,
    /// Whether the surface shows its colour whatever light falls on it.
    pub is_unlit: bool,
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
#[derive(Clone, Copy, Debug)]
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
