//! The lines that a scene writes about its boxes, and the code that writes them.

use std::collections::BTreeMap;

use glam::DVec3;

use crate::space::{Bounds, HalfSpace};

/// POV-Ray gives a box of 2e10 to what it cannot bound, and no ray goes farther than this.
const LONGEST_SIDE: f64 = 1e7;

/// POV-Ray's own box of an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LooseBox {
    Known(Bounds),
    /// The object has a plane in it, or some other surface that goes on for ever.
    Endless,
    /// POV-Ray has no box for the object, which may yet be small, or empty.
    Unknown,
    /// The object is a light.
    Light,
}

/// A vector in POV-Ray's syntax, with every digit.
pub fn vector_code(vector: DVec3) -> String {
    format!("<{:e}, {:e}, {:e}>", vector.x, vector.y, vector.z)
}

/// The code that writes a `box` line for an object, and sets `Kf_Min`, `Kf_Max` and `Kf_Has_Box`.
///
/// Any plane crosses one of three long lines that pass far from the origin.
pub fn box_code(object: &str, number: &str) -> String {
    format!(
        "#declare Kf_Min = min_extent({object});
#declare Kf_Max = max_extent({object});
#declare Kf_Size = Kf_Max - Kf_Min;
#declare Kf_Longest = max(Kf_Size.x, Kf_Size.y, Kf_Size.z);
#declare Kf_Has_Box = (Kf_Longest > 0 & Kf_Longest < {LONGEST_SIDE:e});
#declare Kf_Crossings = 0;
#if (Kf_Longest >= {LONGEST_SIDE:e})
  #for (Kf_Turn, 0, 2)
    #declare Kf_Normal = <0, 0, 0>;
    #declare Kf_Hit = trace({object}, vaxis_rotate(<-1e6, 1.1e5, 1.3e5>, 1, 120 * Kf_Turn),
      vaxis_rotate(x, 1, 120 * Kf_Turn), Kf_Normal);
    #declare Kf_Crossings = Kf_Crossings + (vlength(Kf_Normal) > 0);
    #write (Kf_Report, \"crossing \", str({number}, 0, 0), \" \", vstr(3, Kf_Normal, \" \", 0, 20),
      \" \", str(vdot(Kf_Hit, Kf_Normal), 0, 20), \"\\n\")
  #end
#end
#write (Kf_Report, \"box \", str({number}, 0, 0), \" \", vstr(3, Kf_Min, \" \", 0, 20), \" \",
  vstr(3, Kf_Max, \" \", 0, 20), \" \", Kf_Crossings, \"\\n\")
"
    )
}

/// The numbers on each line of a report that starts with a word.
pub fn numbers_after<'a>(word: &'a str, report: &'a str) -> impl Iterator<Item = Vec<f64>> {
    let lines = report.lines().filter_map(move |line| line.strip_prefix(word)?.strip_prefix(' '));
    lines.map(|line| line.split_whitespace().map(|text| text.parse().unwrap_or(f64::NAN)).collect())
}

/// The boxes of the objects that are numbered from 0 up to `count`. One that the scene never made
/// has none.
pub fn read_boxes(report: &str, count: usize) -> Vec<Option<LooseBox>> {
    let mut boxes = vec![None; count];
    for numbers in numbers_after("box", report) {
        if numbers.len() == 8
            && let Some(slot) = boxes.get_mut(numbers[0] as usize)
        {
            let min = DVec3::from_slice(&numbers[1..4]);
            let max = DVec3::from_slice(&numbers[4..7]);
            *slot = Some(classify(Bounds { min, max }, numbers[7] > 0.0));
        }
    }
    boxes
}

/// The plane that each endless object is, by the object's number. One that the long lines of
/// [`box_code`] meet in different planes is left out.
pub fn read_planes(report: &str) -> BTreeMap<usize, HalfSpace> {
    let mut planes: BTreeMap<usize, Option<HalfSpace>> = BTreeMap::new();
    for numbers in numbers_after("crossing", report) {
        let [number, x, y, z, limit] = numbers[..] else { continue };
        let crossed = HalfSpace { normal: DVec3::new(x, y, z), limit };
        if crossed.normal == DVec3::ZERO {
            continue;
        }
        let plane = planes.entry(number as usize).or_insert(Some(crossed));
        if plane.is_some_and(|first| !first.normal.abs_diff_eq(crossed.normal, 1e-6)) {
            *plane = None;
        }
    }
    planes.into_iter().filter_map(|(number, plane)| Some((number, plane?))).collect()
}

fn classify(bounds: Bounds, has_far_surface: bool) -> LooseBox {
    let longest = bounds.longest_side();
    if longest < -LONGEST_SIDE {
        LooseBox::Light
    } else if longest > 0.0 && longest < LONGEST_SIDE && bounds.size().min_element() >= 0.0 {
        LooseBox::Known(bounds)
    } else if has_far_surface {
        LooseBox::Endless
    } else {
        LooseBox::Unknown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_box_is_told_apart() {
        let report = "camera end\nbox 0 0 0 0 1 2 3 0\nbox 1 -1e10 -1e10 -1e10 1e10 1e10 1e10 1
box 2 -1e10 0 0 1e10 1 1 0\nbox 4 1e9 1e9 1e9 -1e9 -1e9 -1e9 0\nbox 9 0 0 0 1 1 1 0\nbox 3 0";
        let known = Bounds { min: DVec3::ZERO, max: DVec3::new(1.0, 2.0, 3.0) };
        let expected = [
            Some(LooseBox::Known(known)),
            Some(LooseBox::Endless),
            Some(LooseBox::Unknown),
            None,
            Some(LooseBox::Light),
        ];
        assert_eq!(read_boxes(report, 5), expected);
    }
}
