//! Works out an object's place in the world from its silhouettes.

use glam::DVec3;

use super::report::vector_code;
use super::views::{CUBE_SIDE, Detail, Silhouette, cell_center};
use crate::space::{Bounds, HalfSpace, Hull};

/// No side of a viewed box is shorter than this share of its longest, so a flat object is not
/// stretched without end.
pub const LEAST_SIDE_SHARE: f64 = 0.05;
/// An object may reach this many pixels beyond its silhouette.
const SLACK_PIXELS: f64 = 2.0;
/// A viewed box that is more than this many times the object's size gives too coarse a measure.
const LOOSEST_VIEW: f64 = 1.7;
/// POV-Ray keeps its boxes in single precision, so further digits are noise.
const SIGNIFICANT_DIGITS: i32 = 7;
/// A small thing far from the origin keeps this many digits of its size all the same.
const LEAST_DIGITS_OF_SIZE: i32 = 4;
/// A direction with more than this share along an axis counts as that axis.
const ALONG_AXIS: f64 = 0.999;
/// A silhouette that reaches this far from the middle has met the sphere that clips a search.
const EDGE_OF_SEARCH: f64 = 0.45 * CUBE_SIDE;

/// A search looks at this many boxes, each this many times the size of the last.
const SEARCH_STEPS: i32 = 10;
const SEARCH_FACTOR: f64 = 4.0;
const SMALLEST_SEARCH: f64 = 0.25;

/// The box that is scaled to the cube when an object is looked at.
#[derive(Clone, Copy, Debug)]
pub struct ViewedBox {
    /// All of the object is inside this.
    pub loose: Bounds,
    pub detail: Detail,
}

/// What the silhouettes show.
pub struct Sighting {
    pub hull: Hull,
    /// A smaller box to look at again, if the object was too small in this one.
    pub closer: Option<Bounds>,
}

impl ViewedBox {
    /// The size in the world of one unit of the cube, along each axis.
    fn unit(&self) -> DVec3 {
        let least_side = LEAST_SIDE_SHARE * self.loose.longest_side();
        self.loose.size().max(DVec3::splat(least_side)) / CUBE_SIDE
    }

    /// The code that puts a copy of an object in a cell.
    pub fn placing_code(&self, object: &str, cell: usize) -> String {
        let to_origin = vector_code(-self.loose.center());
        let scale = vector_code(self.unit().recip());
        let to_cell = vector_code(cell_center(cell));
        let mut clipping = String::new();
        if self.detail == Detail::Search {
            clipping = format!("clipped_by {{ sphere {{ 0, {} }} }} ", CUBE_SIDE / 2.0);
        }
        format!(
            "object {{ {object} translate {to_origin} scale {scale} {clipping}translate {to_cell} }}\n"
        )
    }

    /// This is `None` if nothing was seen.
    pub fn sighting(&self, silhouettes: &[Silhouette]) -> Option<Sighting> {
        let seen = self.seen_bounds(silhouettes)?;
        let slack = self.slack();
        let padded = Bounds {
            min: (seen.min - slack).max(self.loose.min),
            max: (seen.max + slack).min(self.loose.max),
        };
        // Where POV-Ray's own bound is within reach of the silhouette, it is the exact one.
        let tight = Bounds {
            min: DVec3::select(padded.min.cmpeq(self.loose.min), self.loose.min, seen.min),
            max: DVec3::select(padded.max.cmpeq(self.loose.max), self.loose.max, seen.max),
        };

        let mut hull = Hull::cut_from(padded, &self.half_spaces(silhouettes));
        hull.bounds = rounded(tight);
        let is_too_small = self.loose.longest_side() > LOOSEST_VIEW * padded.longest_side();
        Some(Sighting { hull, closer: if is_too_small { Some(padded) } else { None } })
    }

    fn slack(&self) -> DVec3 {
        self.unit() * SLACK_PIXELS * self.detail.views()[0].pixel_size()
    }

    /// The box of all that the views along the axes show. Each axis is across two of them.
    fn seen_bounds(&self, silhouettes: &[Silhouette]) -> Option<Bounds> {
        let mut min = DVec3::INFINITY;
        let mut max = DVec3::NEG_INFINITY;
        for (view, silhouette) in self.detail.views().iter().zip(silhouettes) {
            for (direction, reach) in view.directions().into_iter().zip(silhouette.reaches()) {
                let axis = direction.abs().max_position();
                if !view.is_along_axis || direction[axis].abs() < ALONG_AXIS {
                    continue;
                }
                let end = reach * direction[axis].signum();
                min[axis] = min[axis].min(end);
                max[axis] = max[axis].max(end);
            }
        }
        if !min.cmple(max).any() {
            return None;
        }

        let center = self.loose.center();
        let is_seen = min.cmple(max);
        let min = DVec3::select(is_seen, center + min * self.unit(), self.loose.min);
        let max = DVec3::select(is_seen, center + max * self.unit(), self.loose.max);
        Some(Bounds {
            min: min.clamp(self.loose.min, self.loose.max),
            max: max.clamp(self.loose.min, self.loose.max),
        })
    }

    fn half_spaces(&self, silhouettes: &[Silhouette]) -> Vec<HalfSpace> {
        let mut half_spaces = Vec::new();
        if self.detail != Detail::Hull {
            return half_spaces;
        }
        for (view, silhouette) in self.detail.views().iter().zip(silhouettes) {
            for (direction, reach) in view.directions().into_iter().zip(silhouette.reaches()) {
                let normal = direction / self.unit();
                let limit = reach + view.pixel_size() + normal.dot(self.loose.center());
                half_spaces.push(HalfSpace { normal, limit });
            }
        }
        half_spaces
    }
}

fn rounded(bounds: Bounds) -> Bounds {
    let magnitude = bounds.min.abs().max(bounds.max.abs()).max_element();
    let size = bounds.longest_side().max(1e-12 * magnitude);
    let by_magnitude = SIGNIFICANT_DIGITS - 1 - libm::log10(magnitude).floor() as i32;
    let by_size = LEAST_DIGITS_OF_SIZE - 1 - libm::log10(size).floor() as i32;
    let decimals = by_magnitude.max(by_size);
    let factor = libm::exp10(f64::from(decimals));
    // Adding 0 turns a negative zero into a plain one.
    Bounds {
        min: (bounds.min * factor).round() / factor + 0.0,
        max: (bounds.max * factor).round() / factor + 0.0,
    }
}

/// The boxes in which to seek an object that POV-Ray has no box for, from the smallest. All
/// have the middle of `near`, and sizes that are multiples of its size.
pub fn search_boxes(near: Bounds) -> Vec<ViewedBox> {
    let mut boxes = Vec::new();
    for step in 0..SEARCH_STEPS {
        let side = near.longest_side() * SMALLEST_SEARCH * libm::pow(SEARCH_FACTOR, step.into());
        let loose = Bounds::with_center(near.center(), DVec3::splat(side));
        boxes.push(ViewedBox { loose, detail: Detail::Search });
    }
    boxes
}

/// What a search has found.
#[derive(Debug, PartialEq)]
pub enum Found {
    Nothing,
    Endless,
    Within(Bounds),
}

/// Reads the silhouettes of each of the [`search_boxes`].
pub fn read_search(boxes: &[ViewedBox], cells: &[Vec<Silhouette>]) -> Found {
    let mut found = Vec::new();
    let mut reaches_edge = false;
    for (viewed, silhouettes) in boxes.iter().zip(cells) {
        // In a large box, an object that has been found is a speck, which some views miss.
        let is_speck = silhouettes.iter().any(|view| view.reaches().next().is_none());
        if is_speck && !found.is_empty() {
            continue;
        }
        let Some(seen) = viewed.seen_bounds(silhouettes) else { continue };
        found.push(Bounds { min: seen.min - viewed.slack(), max: seen.max + viewed.slack() });
        let mut reaches = silhouettes.iter().flat_map(Silhouette::reaches);
        reaches_edge = reaches.any(|reach| reach > EDGE_OF_SEARCH);
        // A larger box would add nothing but slack, unless it shows some other piece.
        if let [.., smaller, larger] = found[..]
            && is_within_slack(larger, smaller, viewed.slack())
        {
            found.pop();
            reaches_edge = false;
        }
    }
    match Bounds::of_boxes(found) {
        None => Found::Nothing,
        Some(_) if reaches_edge => Found::Endless,
        Some(bounds) => Found::Within(bounds),
    }
}

fn is_within_slack(larger: Bounds, smaller: Bounds, slack: DVec3) -> bool {
    let widened = Bounds { min: smaller.min - slack, max: smaller.max + slack };
    widened.contains(larger.min) && widened.contains(larger.max)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The silhouettes of a convex object with these corners.
    fn silhouettes(viewed: &ViewedBox, corners: &[DVec3]) -> Vec<Silhouette> {
        let in_cube: Vec<DVec3> = corners
            .iter()
            .map(|&corner| (corner - viewed.loose.center()) / viewed.unit())
            .collect();
        viewed.detail.views().iter().map(|view| Silhouette::of_points(&in_cube, view)).collect()
    }

    const LOOSE: Bounds =
        Bounds { min: DVec3::new(100.0, 0.0, -2.0), max: DVec3::new(104.0, 1.0, 2.0) };

    #[test]
    fn a_bound_that_the_object_reaches_is_exact_and_another_is_close() {
        let viewed = ViewedBox { loose: LOOSE, detail: Detail::Bounds };
        let object = Bounds { min: LOOSE.min, max: DVec3::new(103.0, 1.0, 2.0) };
        let sighting = viewed.sighting(&silhouettes(&viewed, &object.corners())).unwrap();
        assert_eq!(sighting.hull.bounds.min, LOOSE.min);
        assert!(sighting.hull.bounds.max.abs_diff_eq(object.max, 0.01));
        assert_eq!(sighting.closer, None);
    }

    #[test]
    fn a_small_object_in_a_loose_box_is_looked_at_again() {
        let viewed = ViewedBox { loose: LOOSE, detail: Detail::Bounds };
        let object = Bounds::with_center(LOOSE.center(), DVec3::splat(0.5));
        let closer = viewed.sighting(&silhouettes(&viewed, &object.corners())).unwrap().closer;
        assert!(closer.unwrap().contains(object.max) && closer.unwrap().longest_side() < 0.6);
        assert!(viewed.sighting(&silhouettes(&viewed, &[])).is_none());
    }

    #[test]
    fn a_hull_leaves_out_the_empty_corners_of_its_box() {
        let loose = Bounds::with_center(DVec3::ZERO, DVec3::splat(2.0));
        let viewed = ViewedBox { loose, detail: Detail::Hull };
        let octahedron = [DVec3::AXES, DVec3::AXES.map(|axis| -axis)].concat();
        let hull = viewed.sighting(&silhouettes(&viewed, &octahedron)).unwrap().hull;
        let farthest = hull.points().iter().map(|point| point.length()).fold(0.0, f64::max);
        assert!((1.0..1.05).contains(&farthest), "{farthest}");
    }
}
