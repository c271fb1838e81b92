//! Cuts a face of any number of corners into triangles.

use anyhow::{Result, ensure};
use earcut::Earcut;
use glam::DVec3;

/// Cutting up a concave face takes time that grows faster than its corners.
const MAX_CORNERS: usize = 10_000;

/// Adds the triangles of a face, which wind as it does. `corners` are indices of `positions`. A
/// face of fewer than three adds none.
pub fn triangulate(
    corners: &[u32],
    positions: &[DVec3],
    triangles: &mut Vec<[u32; 3]>,
) -> Result<()> {
    ensure!(
        corners.len() <= MAX_CORNERS,
        "a face has more than the limit of {MAX_CORNERS} corners"
    );
    if corners.len() <= 3 {
        triangles.extend(corners.first_chunk());
        return Ok(());
    }

    let points: Vec<DVec3> = corners.iter().map(|&corner| positions[corner as usize]).collect();
    let fan: Vec<[usize; 3]> = (2..points.len()).map(|last| [0, last - 1, last]).collect();
    let normal: DVec3 = fan.iter().map(|&triangle| area_vector(&points, triangle)).sum();

    // A fan covers the face exactly, unless one of its triangles is turned over.
    let mut cut = fan;
    if let Some(normal) = normal.try_normalize()
        && cut.iter().any(|&triangle| area_vector(&points, triangle).dot(normal) < 0.0)
    {
        cut = clip_ears(&points, normal);
    }
    triangles.extend(cut.iter().map(|triangle| triangle.map(|corner| corners[corner])));
    Ok(())
}

fn clip_ears(points: &[DVec3], normal: DVec3) -> Vec<[usize; 3]> {
    let (across, up) = normal.any_orthonormal_pair();
    let flattened = points.iter().map(|point| [point.dot(across), point.dot(up)]);
    let mut indices: Vec<usize> = Vec::new();
    Earcut::new().earcut(flattened, &[], &mut indices);

    let mut triangles = indices.as_chunks().0.to_vec();
    for triangle in &mut triangles {
        if area_vector(points, *triangle).dot(normal) < 0.0 {
            triangle.reverse();
        }
    }
    triangles
}

/// A triangle's normal, at the length of twice its area.
pub fn area_vector(points: &[DVec3], triangle: [usize; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|corner| points[corner]);
    (b - a).cross(c - a)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_l_shape_is_covered_exactly_from_any_first_corner() {
        let outline = [[0, 0], [3, 0], [3, 1], [1, 1], [1, 3], [0, 3]];
        let points = outline.map(|[y, z]| DVec3::new(7.0, f64::from(y), f64::from(z)));
        for first in 0..6 {
            let corners: Vec<u32> = (0..6).map(|corner| (first + corner) % 6).collect();
            let mut triangles = Vec::new();
            triangulate(&corners, &points, &mut triangles).unwrap();

            let mut area = 0.0;
            for triangle in triangles {
                let doubled = area_vector(&points, triangle.map(|corner| corner as usize)).x;
                assert!(doubled >= 0.0);
                area += doubled / 2.0;
            }
            assert_eq!(area, 5.0);
        }
    }
}
