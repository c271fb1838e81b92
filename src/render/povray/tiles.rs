//! Lays many views out in one image for a `mesh_camera`, and cuts that image apart.
//!
//! Each view is a quad, on which a pixel's ray starts. The ray follows the normal that is blended
//! there from the corners' rays. A pixel that no quad covers traces nothing.

use std::fmt::Write;

use anyhow::{Result, ensure};
use glam::DVec3;
use rayon::prelude::*;

use crate::picture::Picture;
use crate::render::blocks::{BLOCK, BlockMask};
use crate::render::view::View;
use crate::space::Projection;

/// Anti-aliasing looks beyond an image's edges, so each quad reaches this many pixels further.
const GUTTER: usize = 2;
/// POV-Ray keeps this many bytes for each pixel.
const BYTES_A_PIXEL: u64 = 20;
/// A larger image would save little more, and an interrupt would lose much.
const MOST_PIXELS: u64 = 16_000_000;
/// POV-Ray refuses an image with more rows.
const TALLEST_IMAGE: usize = 65_535;

/// Views of one size, one below another. Each starts where a block does, as it would alone.
pub struct Tiles {
    views: Vec<View>,
}

impl Tiles {
    /// There must be a view.
    pub fn new(views: Vec<View>) -> Self {
        Self { views }
    }

    /// How many views like this one may share an image, in this many bytes of memory.
    pub fn most_like(view: &View, memory: u64) -> usize {
        let [width, height] = view.image_size.map(padded);
        let pixels = MOST_PIXELS.min(memory / BYTES_A_PIXEL);
        let by_memory = pixels as usize / ((BLOCK + width) * height);
        by_memory.min((TALLEST_IMAGE - BLOCK) / height).max(1)
    }

    fn top_of(&self, index: usize) -> usize {
        BLOCK + index * padded(self.views[0].image_size[1])
    }

    fn size(&self) -> [usize; 2] {
        [BLOCK + self.views[0].image_size[0] + GUTTER, self.top_of(self.views.len())]
    }

    /// The options that give the image its size, and keep all of it in memory.
    pub fn arguments(&self) -> Vec<String> {
        let [width, height] = self.size();
        let megabytes = (width * height) as u64 * BYTES_A_PIXEL / 1_000_000 + 1;
        vec![
            format!("+W{width}"),
            format!("+H{height}"),
            format!("Max_Image_Buffer_Memory={megabytes}"),
        ]
    }

    /// The blocks that hold any of a view. The gutters are only sampled from those.
    pub fn blocks(&self) -> BlockMask {
        let [width, height] = self.views[0].image_size;
        BlockMask::with(self.size(), |left, top| {
            let is_beside = (BLOCK..BLOCK + width).contains(&left);
            is_beside && top >= BLOCK && (top - BLOCK) % padded(height) < height
        })
    }

    /// The code that ends the scene, with the camera of all the views.
    pub fn camera_code(&self) -> String {
        // Only an early version lacks this camera. A `#version` would change a scene that has none.
        let mut code = String::from("\n#declare Kf_Version = version;\n");
        code += "#if (Kf_Version < 3.5) #version 3.5; #end\n";
        code += "camera { mesh_camera { 1 3 mesh {\n";
        for (index, view) in self.views.iter().enumerate() {
            let near = -(GUTTER as f64);
            let [right, bottom] = view.image_size.map(|pixels| (pixels + GUTTER) as f64);
            let mut corners = [[near, near], [near, bottom], [right, bottom], [right, near]];
            // An orthographic view's triangles are flat, so the order of their corners aims the rays.
            if !view.camera.is_right_handed() {
                corners.reverse();
            }
            let [a, b, c, d] = corners;
            self.write_triangle(index, [a, b, c], &mut code);
            self.write_triangle(index, [a, c, d], &mut code);
        }
        // POV-Ray keeps no normals for a triangle whose three are the same, yet `smooth` would read them.
        let is_flat = self.views[0].camera.projection == Projection::Orthographic;
        code += if is_flat { "} }" } else { "} smooth }" };
        code + " location 0 direction z }\n#if (Kf_Version < 3.5) #version Kf_Version; #end\n"
    }

    /// The corners are in pixels from the top left of the view.
    fn write_triangle(&self, index: usize, corners: [[f64; 2]; 3], code: &mut String) {
        code.push_str("smooth_triangle { ");
        for [x, y] in corners {
            let ray = self.views[index].ray(x, y);
            // POV-Ray blends the normals rightly only if it need not round the points itself.
            write_vector(ray.start.as_vec3().as_dvec3(), code);
            write_vector(ray.direction, code);
        }

        code.push_str("uv_vectors ");
        let [width, height] = self.size().map(|pixels| pixels as f64);
        for [x, y] in corners {
            // A `mesh_camera` takes a pixel's middle to be at whole numbers.
            let u = (BLOCK as f64 + x - 0.5) / width;
            let v = 1.0 - (self.top_of(index) as f64 + y - 0.5) / height;
            let _ = write!(code, "<{u:e}, {v:e}> ");
        }
        code.push_str("}\n");
    }

    /// The file of each view's own image.
    pub fn cut(&self, image: &[u8]) -> Result<Vec<Vec<u8>>> {
        let picture = Picture::decode(image)?;
        ensure!(
            [picture.layout.width, picture.layout.height] == self.size(),
            "povray wrote an image of another size than kf asked for"
        );
        let views = self.views.par_iter().enumerate();
        views
            .map(|(index, view)| {
                picture.cropped(BLOCK, self.top_of(index), view.image_size).encode_like(image)
            })
            .collect()
    }
}

/// The pixels that a side takes, with its gutters, in whole blocks.
fn padded(pixels: usize) -> usize {
    (pixels + 2 * GUTTER).next_multiple_of(BLOCK)
}

fn write_vector(vector: DVec3, code: &mut String) {
    let _ = write!(code, "<{:e}, {:e}, {:e}> ", vector.x, vector.y, vector.z);
}
