//! The code of a part's texture, which may differ from vertex to vertex.
//!
//! Every piece here is the body of a `texture` block, since that is what a `texture_map` holds.

use glam::{DAffine2, DVec3, DVec4};

use super::finish::finish;
use crate::model::{AlphaMode, Material};

/// The vector by which a tinted model's colours are multiplied.
pub const TINT_NAME: &str = "Kf_Tint";

/// The texture where there is no surface. A clear pigment alone would still shine and reflect.
pub const NO_SURFACE: &str =
    "pigment { rgbt 1 } finish { diffuse 0 ambient 0 specular 0 phong 0 reflection 0 }";

/// A material, with the identifiers of the pigments that show its images.
pub struct Surface {
    pub material: Material,
    pub base: BaseColour,
    /// The pigment that has the base image's alpha as a grey, if that cuts anything out.
    pub coverage: Option<String>,
    /// The pigment of the emission's image, if it has one.
    pub emission_image: Option<String>,
    pub is_tinted: bool,
}

/// Where a surface's own colour comes from.
pub enum BaseColour {
    Plain,
    Image(String),
    /// The image's red, green and blue apart. POV-Ray cannot multiply an image by a colour, but it
    /// can add these up with a weight for each.
    Channels([String; 3]),
}

impl Surface {
    /// The whole `texture` block for a vertex of this colour. `emission_to_mesh` takes the
    /// coordinates of the emission's image to those of the mesh.
    pub fn texture(&self, vertex_colour: DVec4, emission_to_mesh: DAffine2) -> String {
        let pigment = self.pigment(vertex_colour.truncate());
        let solid = match self.emission(emission_to_mesh) {
            None => format!("{pigment} {}", finish(&self.material, 1.0)),
            // Averaging with the emission halves the rest.
            Some(emission) => {
                let finish = finish(&self.material, 2.0);
                format!("average texture_map {{ [1 {pigment} {finish}] [1 {emission}] }}")
            }
        };
        let alpha = vertex_colour.w * self.material.colour.w;
        format!("texture {{ {} }}", self.with_coverage(solid, alpha))
    }

    fn pigment(&self, vertex_colour: DVec3) -> String {
        let transmission = self.material.transmission;
        match &self.base {
            BaseColour::Plain => {
                let mut colour =
                    colour_code(vertex_colour * self.material.colour.truncate(), transmission);
                if self.is_tinted {
                    colour += &format!(" * <{TINT_NAME}.x, {TINT_NAME}.y, {TINT_NAME}.z, 1>");
                }
                format!("pigment {{ {colour} }}")
            }
            BaseColour::Image(name) => format!("pigment {{ {name} }}"),
            BaseColour::Channels([reds, greens, blues]) => {
                let red = self.weight(vertex_colour.x, 'x');
                let green = self.weight(vertex_colour.y, 'y');
                let blue = self.weight(vertex_colour.z, 'z');
                // An average is divided by the sum of its weights, which the black brings to 1.
                let black = colour_code(DVec3::ZERO, transmission);
                format!(
                    "pigment {{ average pigment_map {{ [{red} {reds}] [{green} {greens}] [{blue} {blues}] \
                     [1 - {red} - {green} - {blue} {black}] }} }}"
                )
            }
        }
    }

    /// The code of one part of a vertex's colour, times that `part` of any tint.
    fn weight(&self, level: f64, part: char) -> String {
        if self.is_tinted {
            format!("({level:.4} * {TINT_NAME}.{part})")
        } else {
            format!("({level:.4})")
        }
    }

    /// The light that the surface gives off, if it gives off any.
    fn emission(&self, emission_to_mesh: DAffine2) -> Option<String> {
        let colour = self.material.emission_colour()?;
        let pigment = match &self.emission_image {
            Some(name) => format!("{name}{}", uv_matrix_code(emission_to_mesh)),
            None => colour_code(colour, 0.0),
        };
        let strength = 2.0 * self.material.emission.max_element();
        Some(format!(
            "pigment {{ {pigment} }} finish {{ emission {strength:.4} diffuse 0 ambient 0 specular 0 phong 0 }}"
        ))
    }

    /// Takes away as much of a `solid` texture as the image's alpha, times `alpha`, says.
    fn with_coverage(&self, solid: String, alpha: f64) -> String {
        let mode = self.material.alpha;
        let opacity = mode.opacity(alpha);
        if opacity == 0.0 {
            return NO_SURFACE.to_owned();
        }
        let mut shown = solid;
        if opacity < 1.0 {
            let clearness = 1.0 - opacity;
            shown = format!(
                "average texture_map {{ [{opacity:.4} {shown}] [{clearness:.4} {NO_SURFACE}] }}"
            );
        }

        let Some(coverage) = &self.coverage else { return shown };
        let [absent_until, whole_from] = match mode {
            AlphaMode::Mask(cutoff) if cutoff <= 0.0 => return shown,
            // The margin lets a texel that is exactly at the cutoff show, in spite of rounding.
            AlphaMode::Mask(cutoff) => [0.999 * cutoff / alpha; 2],
            AlphaMode::Blend | AlphaMode::Opaque => [0.0, 0.999],
        };
        format!(
            "pigment_pattern {{ {coverage} }} \
             texture_map {{ [{absent_until:.4} {NO_SURFACE}] [{whole_from:.4} {shown}] }}"
        )
    }
}

/// A linear colour, through which the share `transmission` of light is filtered.
fn colour_code(DVec3 { x, y, z }: DVec3, transmission: f64) -> String {
    let keyword = if transmission > 0.0 { "rgbf" } else { "rgbt" };
    format!("{keyword} <{x:.4},{y:.4},{z:.4},{transmission:.4}>")
}

/// A transform of texture coordinates with a blank before it, or nothing if it changes none.
fn uv_matrix_code(transform: DAffine2) -> String {
    if transform.abs_diff_eq(DAffine2::IDENTITY, 1e-7) {
        return String::new();
    }
    let [a, b, c, d, u, v] = transform.to_cols_array();
    format!(" matrix <{a:.7},{b:.7},0,{c:.7},{d:.7},0,0,0,1,{u:.7},{v:.7},0>")
}
