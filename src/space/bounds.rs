//! A box whose faces are square to the axes.

use glam::DVec3;

use crate::math;

/// The lowest and the highest corner of a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    /// The least box that holds some points, or `None` if there are none.
    pub fn of_points(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        let [min, max] = math::bounds(points);
        if min.cmple(max).all() { Some(Self { min, max }) } else { None }
    }

    /// The least box that holds some others, or `None` if there are none.
    pub fn of_boxes(boxes: impl IntoIterator<Item = Self>) -> Option<Self> {
        Self::of_points(boxes.into_iter().flat_map(|each| [each.min, each.max]))
    }

    pub fn with_center(center: DVec3, size: DVec3) -> Self {
        Self { min: center - size / 2.0, max: center + size / 2.0 }
    }

    pub fn center(self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    /// Its length along each axis.
    pub fn size(self) -> DVec3 {
        self.max - self.min
    }

    pub fn longest_side(self) -> f64 {
        self.size().max_element()
    }

    pub fn contains(self, point: DVec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// The distance between the nearest points of two boxes, which is 0 if they overlap.
    pub fn distance_to(self, other: Self) -> f64 {
        let gaps = (self.min - other.max).max(other.min - self.max);
        gaps.max(DVec3::ZERO).length()
    }

    pub fn corners(self) -> Vec<DVec3> {
        let mut corners = Vec::new();
        for x in [self.min.x, self.max.x] {
            for y in [self.min.y, self.max.y] {
                for z in [self.min.z, self.max.z] {
                    corners.push(DVec3::new(x, y, z));
                }
            }
        }
        corners
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_distance_between_boxes_is_that_of_their_nearest_points() {
        let unit = Bounds { min: DVec3::ZERO, max: DVec3::ONE };
        let apart = Bounds { min: DVec3::new(4.0, 5.0, 0.5), max: DVec3::splat(9.0) };
        assert_eq!(unit.distance_to(apart), 5.0);
        assert_eq!(apart.distance_to(unit), 5.0);
        assert_eq!(unit.distance_to(unit), 0.0);
    }

    #[test]
    fn no_points_have_no_box() {
        assert_eq!(Bounds::of_points([]), None);
        assert_eq!(Bounds::of_points([DVec3::X]).unwrap().size(), DVec3::ZERO);
    }
}
