//! How a material reflects and passes light, as POV-Ray's `finish` and `interior`.

use crate::model::Material;

/// The share of light that glass reflects when it is seen head on.
const GLASS_REFLECTANCE: f64 = 0.04;

/// POV-Ray fades light exponentially, as glTF does, at any `fade_power` from 1000.
const EXPONENTIAL_FADE: u32 = 1001;

/// The finish that comes nearest to a material, with all the light that it returns times `gain`.
pub fn finish(material: &Material, gain: f64) -> String {
    if material.is_unlit {
        return "finish { emission 1 diffuse 0 ambient 0 specular 0 phong 0 }".into();
    }

    let Material { metallic, roughness, .. } = *material;
    let specular = gain * (0.5 + 0.5 * metallic) * (1.0 - roughness);
    let highlight_size = (roughness * roughness * roughness * roughness / 2.0).max(0.001);
    let highlight = format!("specular {specular:.4} roughness {highlight_size:.5} phong 0");
    let gloss = (1.0 - roughness) * (1.0 - roughness);

    if material.transmission > 0.0 {
        // POV-Ray dims the diffuse light by the filter, but by too little for a dark colour.
        let diffuse = gain * 0.8 * (1.0 - material.transmission).sqrt();
        let head_on = GLASS_REFLECTANCE * gloss;
        return format!(
            "finish {{ diffuse {diffuse:.4} ambient 0 {highlight} \
             reflection {{ {head_on:.4}, {gloss:.4} falloff 5 }} conserve_energy }}"
        );
    }

    // A smooth metal mirrors its surroundings. A rough one scatters, which only `diffuse` can show.
    let mirrored = metallic * (1.0 - roughness) * (1.0 - roughness);
    let diffuse = gain * 0.8 * (1.0 - 0.8 * mirrored);
    let reflection = gain * 0.8 * mirrored;
    format!(
        "finish {{ diffuse {diffuse:.4} {highlight} \
         metallic {metallic:.3} reflection {{ {reflection:.4} metallic }} }}"
    )
}

/// The `interior` of solid glass with a blank before it, or else nothing. `unit` is the scene's
/// units in one of the file's.
pub fn interior(material: &Material, unit: f64) -> String {
    let Some(volume) = material.volume else { return String::new() };
    let mut fading = String::new();
    if let Some(distance) = volume.fade_distance {
        // Over that distance, POV-Ray leaves `exp(fade_color - 1)` of the light.
        let [red, green, blue] =
            volume.fade_colour.to_array().map(|share| 1.0 + libm::log(share.max(1e-6)));
        fading = format!(
            " fade_power {EXPONENTIAL_FADE} fade_distance {:.6e} fade_color rgb <{red:.4},{green:.4},{blue:.4}>",
            distance * unit
        );
    }
    format!(" interior {{ ior {:.4}{fading} }}", volume.ior)
}
