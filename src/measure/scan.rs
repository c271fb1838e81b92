//! Finds every point at which the lines of a lattice cross an object's surface.

use glam::{DVec3, UVec3};

use super::questions::Questions;
use super::report::{numbers_after, vector_code};
use super::scene_copy::{MeasureError, SceneCopy};
use crate::scene::kept_object;
use crate::space::Bounds;

/// How many cells the lattice starts before the object. These are no round numbers, so that no line
/// runs along a face or an edge.
const LEAD: DVec3 = DVec3::new(0.413, 0.547, 0.479);

/// No side of a lattice is shorter than this share of its longest, so a flat object has one too.
const LEAST_SIDE_SHARE: f64 = 1e-3;

const LEAST_CELLS: f64 = 12.0;
const MOST_CELLS: f64 = 400.0;

/// A ray goes on from this share of a cell beyond each crossing.
const SKIP: f64 = 1e-3;

/// Lines along each axis through a box. In lattice space, their crossings are at whole numbers.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    origin: DVec3,
    pub cell_size: DVec3,
    pub cells: UVec3,
}

#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// The axis that the line runs along.
    pub axis: usize,
    /// Where it is, in lattice space.
    pub place: DVec3,
    /// The unit normal of the surface, in world space.
    pub normal: DVec3,
}

/// The crossings of one object. Those of one line follow each other.
pub struct Scan {
    pub lattice: Lattice,
    pub crossings: Vec<Crossing>,
}

impl Lattice {
    /// A lattice with the same number of cells along each side.
    pub fn even(bounds: Bounds, cells: u32) -> Self {
        Self::new(bounds, UVec3::splat(cells))
    }

    /// A lattice with about this many lines, whose cells are near to cubes.
    pub fn with_lines(bounds: Bounds, lines: f64) -> Self {
        let size = size_of(bounds);
        let area = size.x * size.y + size.y * size.z + size.z * size.x;
        let cells = size * (lines / area).sqrt();
        Self::new(
            bounds,
            cells.clamp(DVec3::splat(LEAST_CELLS), DVec3::splat(MOST_CELLS)).as_uvec3(),
        )
    }

    fn new(bounds: Bounds, cells: UVec3) -> Self {
        let size = size_of(bounds);
        let cell_size = size / (cells - 1).as_dvec3();
        Self { origin: bounds.center() - size / 2.0 - LEAD * cell_size, cell_size, cells }
    }

    pub fn to_world(self, place: DVec3) -> DVec3 {
        self.origin + place * self.cell_size
    }

    /// POV-Ray's tolerances are fixed lengths, so it is given the object at this scale, with cells of about 1.
    fn zoom(&self) -> f64 {
        self.cell_size.max_element().recip()
    }

    /// The code for the vector along one side of a cell, at the scale that POV-Ray is given.
    fn step_code(&self, axis: usize) -> String {
        vector_code(DVec3::AXES[axis] * self.cell_size * self.zoom())
    }

    /// The code that writes a `hit` line for each crossing.
    fn code(&self, object: &str, scan: usize) -> String {
        let to_origin = vector_code(-self.origin);
        let zoom = self.zoom();
        let mut code = format!(
            "#declare Kf_Normal = <0, 0, 0>;\n#declare Kf_S = object {{ {object} translate {to_origin} scale {zoom:e} }}\n"
        );
        for axis in 0..3 {
            let first = (axis + 1) % 3;
            let second = (axis + 2) % 3;
            let along = self.step_code(axis);
            let first_step = self.step_code(first);
            let second_step = self.step_code(second);
            code += &format!(
                "#declare Kf_A = {along}; #declare Kf_U = {first_step}; #declare Kf_V = {second_step};
#for (Kf_I, 1, {}) #for (Kf_J, 1, {})
#declare Kf_P = trace(Kf_S, Kf_I * Kf_U + Kf_J * Kf_V, Kf_A, Kf_Normal);
#while (vlength(Kf_Normal) > 0)
#write (Kf_Report, \"hit {scan} {axis} \", vstr(3, Kf_P, \" \", 0, 10), \" \", vstr(3, Kf_Normal, \" \", 0, 10), \"\\n\")
#declare Kf_P = trace(Kf_S, Kf_P + {SKIP} * Kf_A, Kf_A, Kf_Normal);
#end #end #end
",
                self.cells[first] - 1,
                self.cells[second] - 1,
            );
        }
        code
    }
}

fn size_of(bounds: Bounds) -> DVec3 {
    bounds.size().max(DVec3::splat(LEAST_SIDE_SHARE * bounds.longest_side()))
}

impl Scan {
    pub fn point_of(&self, crossing: &Crossing) -> DVec3 {
        self.lattice.to_world(crossing.place)
    }

    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.crossings.iter().map(|crossing| self.point_of(crossing))
    }
}

/// Scans some of the copy's objects, each given by its index, in one run of povray.
pub fn scan_objects(
    copy: &SceneCopy<'_>,
    wanted: &[(usize, Lattice)],
) -> Result<Vec<Scan>, MeasureError> {
    let mut scans = Vec::new();
    let mut at_end = String::new();
    for &(object, lattice) in wanted {
        at_end += &lattice.code(&kept_object(object), scans.len());
        scans.push(Scan { lattice, crossings: Vec::new() });
    }
    if scans.is_empty() {
        return Ok(scans);
    }

    let answer = copy.ask(&Questions { at_end, ..Questions::default() })?;
    for numbers in numbers_after("hit", &answer.report) {
        if let [index, axis, x, y, z, normal_x, normal_y, normal_z] = numbers[..]
            && let Some(scan) = scans.get_mut(index as usize)
            && let Some(normal) = DVec3::new(normal_x, normal_y, normal_z).try_normalize()
        {
            let place = DVec3::new(x, y, z) / (scan.lattice.cell_size * scan.lattice.zoom());
            // An endless object goes on beyond the lattice.
            if place.cmpge(DVec3::ZERO).all() && place.cmplt(scan.lattice.cells.as_dvec3()).all() {
                scan.crossings.push(Crossing { axis: axis as usize % 3, place, normal });
            }
        }
    }
    Ok(scans)
}
