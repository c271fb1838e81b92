//! The views from which an object's silhouette is rendered, all in one image.
//!
//! Each object is first scaled so that a box around it becomes a cube, which stands in a cell of
//! its own. All lengths here are in that space, measured from the middle of the cube. One
//! `mesh_camera` then has a square of parallel rays for each view.

use std::f64::consts::TAU;
use std::fmt::Write;

use glam::{DVec2, DVec3};

use crate::picture::Picture;

pub const CUBE_SIDE: f64 = 10.0;
/// The rays start this far before the middle of the cube, and end as far behind it.
const RAY_START: f64 = 10.0;
const CELL_SPACING: f64 = 64.0;
/// The cells stand well above anything that the scene may have left in the world.
const CELL_HEIGHT: f64 = 1000.0;
const IMAGE_WIDTH: usize = 2048;

/// A view along an axis leans by this many radians, so that no wall or floor is seen edge on.
const LEAN: f64 = 0.003;
/// The rows of pixels are turned by this many radians, so that no wire runs between two of them.
const ROW_ANGLE: f64 = 0.3217;
/// The sides of the two kinds of view. Each holds the cube's outline, though its rows are turned.
const SIDE_ALONG_AXIS: f64 = 1.32 * CUBE_SIDE;
const SIDE_ALONG_DIAGONAL: f64 = 1.76 * CUBE_SIDE;
/// How many directions in a view's plane the silhouette is measured along.
const DIRECTIONS: usize = 24;
/// A reach is stored as a whole number of these.
const REACH_UNIT: f64 = 1e-4;

/// How closely an object is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Enough to tell roughly where it is.
    Search,
    Bounds,
    /// Its bounds, and the outline of its diagonals too.
    Hull,
}

/// One square picture of the cube.
#[derive(Clone, Copy, Debug)]
pub struct View {
    forward: DVec3,
    /// The first of the directions in the view's plane. In a view along an axis, it is another axis.
    across: DVec3,
    /// The length of the picture's side.
    side: f64,
    pixels: usize,
    pub is_along_axis: bool,
}

impl View {
    pub fn pixel_size(&self) -> f64 {
        self.side / self.pixels as f64
    }

    /// The directions along which the silhouette is measured.
    pub fn directions(&self) -> Vec<DVec3> {
        (0..DIRECTIONS).map(|index| self.in_plane(TAU * index as f64 / DIRECTIONS as f64)).collect()
    }

    fn in_plane(&self, angle: f64) -> DVec3 {
        self.across * libm::cos(angle) + self.forward.cross(self.across) * libm::sin(angle)
    }

    /// The point of the view's plane that a pixel shows.
    fn point_at(&self, column: usize, row: usize) -> DVec3 {
        let pixel = DVec2::new(column as f64, row as f64);
        let offset = (pixel - self.pixels as f64 / 2.0) * self.pixel_size();
        self.in_plane(ROW_ANGLE) * offset.x + self.in_plane(ROW_ANGLE + TAU / 4.0) * offset.y
    }
}

impl Detail {
    pub fn views(self) -> Vec<View> {
        let pixels = if self == Self::Search { 128 } else { 512 };
        let mut views = Vec::new();
        for (index, axis) in DVec3::AXES.into_iter().enumerate() {
            let next_axis = DVec3::AXES[(index + 1) % 3];
            let forward = (axis + LEAN * (DVec3::ONE - axis)).normalize();
            let across = next_axis.reject_from_normalized(forward).normalize();
            let side = SIDE_ALONG_AXIS;
            views.push(View { forward, across, side, pixels, is_along_axis: true });
        }
        if self == Self::Hull {
            for (index, axis) in DVec3::AXES.into_iter().enumerate() {
                for sign in [1.0, -1.0] {
                    let forward = (axis + sign * DVec3::AXES[(index + 1) % 3]).normalize();
                    let across = DVec3::AXES[(index + 2) % 3];
                    let side = SIDE_ALONG_DIAGONAL;
                    views.push(View { forward, across, side, pixels: 160, is_along_axis: false });
                }
            }
        }
        views
    }
}

/// How far a silhouette reaches along each of its view's directions. It is empty if the view shows
/// nothing.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Silhouette(Vec<i32>);

impl Silhouette {
    pub fn reaches(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|&reach| f64::from(reach) * REACH_UNIT)
    }

    /// The silhouette of some points.
    pub fn of_points(points: &[DVec3], view: &View) -> Self {
        let mut reaches = Vec::new();
        for direction in view.directions() {
            let farthest = points.iter().map(|point| point.dot(direction)).reduce(f64::max);
            reaches.extend(farthest.map(|reach| (reach / REACH_UNIT).round() as i32));
        }
        Self(reaches)
    }
}

/// The middle of a cell, in the world.
pub fn cell_center(cell: usize) -> DVec3 {
    DVec3::new(cell as f64 * CELL_SPACING, CELL_HEIGHT, 0.0)
}

/// Where one view of one cell is in the image.
struct Tile {
    cell: usize,
    view: View,
    left: usize,
    top: usize,
}

/// The image that holds every view of every cell.
pub struct ViewLayout {
    tiles: Vec<Tile>,
    cell_count: usize,
    pub width: usize,
    pub height: usize,
}

impl ViewLayout {
    /// `cells` has the detail of each cell, and must not be empty.
    pub fn new(cells: &[Detail]) -> Self {
        let mut tiles = Vec::new();
        for (cell, detail) in cells.iter().enumerate() {
            tiles.extend(detail.views().into_iter().map(|view| Tile {
                cell,
                view,
                left: 0,
                top: 0,
            }));
        }

        let mut layout = Self { tiles: Vec::new(), cell_count: cells.len(), width: 0, height: 0 };
        let mut left = 0;
        let mut top = 0;
        for mut tile in tiles {
            if left + tile.view.pixels > IMAGE_WIDTH {
                left = 0;
                top = layout.height;
            }
            tile.left = left;
            tile.top = top;
            left += tile.view.pixels;
            layout.width = layout.width.max(left);
            layout.height = layout.height.max(top + tile.view.pixels);
            layout.tiles.push(tile);
        }
        layout
    }

    /// The code for the camera, and for a background that leaves the image's alpha at 0.
    pub fn camera_code(&self) -> String {
        let mut code = format!("camera {{ mesh_camera {{ 1 3 {} mesh {{\n", 2.0 * RAY_START);
        for tile in &self.tiles {
            let last = tile.view.pixels;
            // POV-Ray sends a triangle's rays to the side from which its corners run clockwise.
            self.write_triangle(tile, [[0, 0], [0, last], [last, last]], &mut code);
            self.write_triangle(tile, [[0, 0], [last, last], [last, 0]], &mut code);
        }
        code + "} } location 0 direction z }\nbackground { rgbt 1 }\nsky_sphere { pigment { rgbt 1 } }\n"
    }

    fn write_triangle(&self, tile: &Tile, corners: [[usize; 2]; 3], code: &mut String) {
        let origin = cell_center(tile.cell) - tile.view.forward * RAY_START;
        code.push_str("triangle { ");
        for [column, row] in corners {
            let DVec3 { x, y, z } = origin + tile.view.point_at(column, row);
            let _ = write!(code, "<{x:.6}, {y:.6}, {z:.6}> ");
        }
        code.push_str("uv_vectors ");
        for [column, row] in corners {
            let u = (tile.left + column) as f64 / self.width as f64;
            let v = 1.0 - (tile.top + row) as f64 / self.height as f64;
            let _ = write!(code, "<{u:.9}, {v:.9}> ");
        }
        code.push_str("}\n");
    }

    /// The silhouettes of each cell, in the order of its views. The picture must have this layout's
    /// size, and four bytes to a pixel.
    pub fn read(&self, picture: &Picture) -> Vec<Vec<Silhouette>> {
        let mut cells = vec![Vec::new(); self.cell_count];
        for tile in &self.tiles {
            cells[tile.cell].push(self.read_tile(tile, picture));
        }
        cells
    }

    fn read_tile(&self, tile: &Tile, picture: &Picture) -> Silhouette {
        let (pixels, _) = picture.bytes.as_chunks::<4>();
        let mut row_ends = Vec::new();
        // The first row and column lie on the tile's edge, where a neighbour's ray may be used.
        for row in 1..tile.view.pixels {
            let start = (tile.top + row) * self.width + tile.left;
            let line = &pixels[start + 1..start + tile.view.pixels];
            let first = line.iter().position(is_covered);
            let Some(first) = first else { continue };
            let last = line.iter().rposition(is_covered).unwrap_or(first);
            row_ends.push(tile.view.point_at(first + 1, row));
            row_ends.push(tile.view.point_at(last + 1, row));
        }
        Silhouette::of_points(&row_ends, &tile.view)
    }
}

fn is_covered(pixel: &[u8; 4]) -> bool {
    pixel[3] > 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::space::Bounds;

    #[test]
    fn every_view_shows_all_of_the_cube() {
        let cube = Bounds::with_center(DVec3::ZERO, DVec3::splat(CUBE_SIDE));
        for view in Detail::Hull.views() {
            for corner in cube.corners() {
                for angle in [ROW_ANGLE, ROW_ANGLE + TAU / 4.0] {
                    let reach = corner.dot(view.in_plane(angle)).abs();
                    assert!(reach < view.side / 2.0 - view.pixel_size(), "{view:?}");
                }
                assert!(corner.dot(view.forward).abs() < RAY_START);
            }
        }
    }

    #[test]
    fn no_two_tiles_share_a_pixel() {
        let layout = ViewLayout::new(&[Detail::Hull, Detail::Search, Detail::Bounds]);
        let mut is_used = vec![false; layout.width * layout.height];
        for tile in &layout.tiles {
            for row in tile.top..tile.top + tile.view.pixels {
                let line = &mut is_used[row * layout.width + tile.left..][..tile.view.pixels];
                assert!(!line.contains(&true));
                line.fill(true);
            }
        }
    }
}
