//! The floors, walls and domes around a subject, and whether they hide it.

use glam::DVec3;

use super::{Bounds, HalfSpace};

/// A box is a slab if its thinnest side is less than this share of the next.
const SLAB_SHARE: f64 = 0.15;
/// A surface is a wall if the cosine between its normal and the vertical is less than this.
const WALL_COSINE: f64 = 0.7;

/// A part of a scene that is not its subject.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scenery {
    /// The index of the stretch of the scene's code that places it.
    pub place: usize,
    pub shape: SceneryShape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SceneryShape {
    Box(Bounds),
    Plane(HalfSpace),
}

impl Scenery {
    pub fn is_bounded(&self) -> bool {
        matches!(self.shape, SceneryShape::Box(_))
    }

    /// Whether it is flat and stands upright, as a wall or a backdrop does.
    pub fn is_wall(&self, up_axis: DVec3) -> bool {
        let normal = match self.shape {
            SceneryShape::Plane(plane) => plane.normal.normalize(),
            SceneryShape::Box(bounds) => {
                let size = bounds.size();
                let middle_side = size.element_sum() - size.min_element() - size.max_element();
                if size.min_element() > SLAB_SHARE * middle_side {
                    return false;
                }
                DVec3::AXES[size.min_position()]
            }
        };
        normal.dot(up_axis).abs() < WALL_COSINE
    }

    /// Whether the straight way between two points crosses its surface.
    pub fn separates(&self, start: DVec3, end: DVec3) -> bool {
        match self.shape {
            SceneryShape::Box(bounds) => box_separates(bounds, start, end),
            SceneryShape::Plane(plane) => plane.excess(start) * plane.excess(end) < 0.0,
        }
    }
}

fn box_separates(wall: Bounds, start: DVec3, end: DVec3) -> bool {
    if wall.contains(start) || wall.contains(end) {
        return wall.contains(start) != wall.contains(end);
    }
    // Each pair of faces limits the share of the way that can be inside.
    let at_min = (wall.min - start) / (end - start);
    let at_max = (wall.max - start) / (end - start);
    let entry = at_min.min(at_max).max_element().max(0.0);
    let exit = at_min.max(at_max).min_element().min(1.0);
    entry <= exit
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    #[test]
    fn only_an_upright_slab_or_plane_is_a_wall() {
        let slab = |size| Scenery {
            place: 0,
            shape: SceneryShape::Box(Bounds::with_center(DVec3::ZERO, size)),
        };
        assert!(slab(dvec3(30.0, 12.0, 0.1)).is_wall(DVec3::Y));
        assert!(!slab(dvec3(30.0, 12.0, 0.1)).is_wall(DVec3::Z));
        assert!(!slab(dvec3(30.0, 12.0, 30.0)).is_wall(DVec3::Y));

        let plane = Scenery {
            place: 0,
            shape: SceneryShape::Plane(HalfSpace { normal: DVec3::Z, limit: 2.0 }),
        };
        assert!(plane.is_wall(DVec3::Y));
        assert!(plane.separates(DVec3::ZERO, DVec3::Z * 3.0));
        assert!(!plane.separates(DVec3::ZERO, DVec3::Z * -3.0));
    }
}
