//! The POV-Ray macro that carries out one object's MOVE lines.

use super::overrides::OptionTracks;
use crate::rig::BoneId;
use crate::scene::fill::{Fill, value_of};
use crate::timeline::Query;

/// The code that puts the pivot in the middle of the object's bounding box. POV-Ray gives an object
/// with no bounds a box of 2e10, and that one pivots about the origin.
const DEFAULT_PIVOT: &str = "#local Kf_Size = max_extent(Kf_Thing) - min_extent(Kf_Thing); \
    #local Kf_Pivot = (max(Kf_Size.x, Kf_Size.y, Kf_Size.z) < 1e9 ? \
    (min_extent(Kf_Thing) + max_extent(Kf_Thing)) / 2 : <0, 0, 0>); ";

/// The code that takes the pivot from the copy without lights, where the object has no bounds.
const PIVOT_OF_SOLID: &str = "#local Kf_Solid_Size = max_extent(Kf_Solid) - min_extent(Kf_Solid); \
    #if (vlength(Kf_Size) >= 1e9 & vlength(Kf_Solid_Size) < 1e9) \
    #local Kf_Pivot = (min_extent(Kf_Solid) + max_extent(Kf_Solid)) / 2; #end ";

/// The code that hides an object whose scale is 0, which POV-Ray would read as 1.
const HIDE_AT_ZERO_SCALE: &str =
    "; #if (Kf_Scale.x = 0 | Kf_Scale.y = 0 | Kf_Scale.z = 0) #local Kf_Hidden = 1; #end ";

/// The macro that takes one object, and gives it back moved.
pub struct MoveMacro {
    pub name: String,
    pub options: OptionTracks,
    pub bone: Option<BoneId>,
    pub is_light: bool,
    /// Whether a copy of the object without its lights comes first among the arguments.
    pub takes_solid: bool,
    pub after_translation: &'static str,
}

impl MoveMacro {
    pub fn definition(&self) -> Vec<Fill> {
        let mut heading = if self.takes_solid {
            format!("#macro {}(Kf_Solid, Kf_Thing) {DEFAULT_PIVOT}{PIVOT_OF_SOLID}", self.name)
        } else {
            format!("#macro {}(Kf_Thing) {DEFAULT_PIVOT}", self.name)
        };
        heading += "#local Kf_Hidden = 0; ";
        let mut fills = vec![Fill::Text(heading)];
        fills.extend(self.option_code("pivot", "#local Kf_Pivot = ", "; "));
        fills.extend(self.option_code("visible", "#local Kf_Hidden = (", " <= 0); "));
        fills.extend(self.option_code(
            "scale",
            "#local Kf_Scale = <1, 1, 1> * ",
            HIDE_AT_ZERO_SCALE,
        ));

        // The macro must give something of the same kind even when the object is hidden.
        let invisible = if self.is_light {
            "light_source { Kf_Pivot, rgb 0 }"
        } else {
            "sphere { Kf_Pivot, 1e-9 no_image no_shadow no_reflection }"
        };
        fills.push(Fill::Text(format!(
            "#if (Kf_Hidden) #local Kf_Moved = {invisible} #else #local Kf_Moved = object {{ Kf_Thing "
        )));
        fills.extend(self.transforms());
        fills.push(Fill::text(" } #end object { Kf_Moved } #end "));
        fills
    }

    fn transforms(&self) -> Vec<Fill> {
        let mut fills = Vec::new();
        if uses_pivot(&self.options) {
            fills.push(Fill::text("translate -Kf_Pivot "));
            fills.extend(self.option_code("scale", "scale ", " "));
            fills.extend(self.option_code("rotate", "rotate ", " "));
            fills.push(Fill::text("translate Kf_Pivot "));
        }
        fills.extend(self.option_code(
            "translate",
            "translate ",
            &format!(" {}", self.after_translation),
        ));
        if let Some(bone) = self.bone {
            fills.push(Fill::unguarded(Query::Deform(bone)));
        }
        fills
    }

    /// An option's value between two pieces of code, or nothing if the option is not given.
    fn option_code(&self, option: &str, before: &str, after: &str) -> Vec<Fill> {
        match self.options.get(option) {
            Some(&track) => {
                vec![Fill::text(before), Fill::guarded(value_of(track)), Fill::text(after)]
            }
            None => Vec::new(),
        }
    }
}

pub fn uses_pivot(options: &OptionTracks) -> bool {
    options.contains_key("scale") || options.contains_key("rotate")
}
