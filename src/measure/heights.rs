//! Measures the top surface of objects, by tracing rays straight down onto them.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::questions::Questions;
use super::report::numbers_after;
use super::scene_copy::{MeasureError, SceneCopy};
use crate::scene::kept_object;
use crate::space::{Bounds, COARSE_CELLS, GridArea, HeightGrid, SurfaceSample};

/// How high the rays start over an object that has no box.
const HIGHEST_GROUND: f64 = 1e5;
/// A grid's outer rays are moved in by these shares of its sides, so that they meet an object that
/// just fills it. The two differ, so that no ray runs down the seam of two triangles.
const INSET: DVec2 = DVec2::new(1.3e-6, 2.1e-6);

/// The code that samples the whole of an object, after [`box_code`](super::report::box_code).
pub fn coarse_grid_code(object: usize) -> String {
    let grid = grid_code(object, object, "Kf_Min", "Kf_Max", COARSE_CELLS);
    format!("#if (Kf_Has_Box)\n{grid}#end\n")
}

/// The grid that [`coarse_grid_code`] has reported.
pub fn read_coarse_grid(report: &str, object: usize, loose: Bounds) -> Option<HeightGrid> {
    let area = GridArea { min: loose.min.xz(), max: loose.max.xz(), cells: COARSE_CELLS };
    let samples = read_samples(report, object + 1).pop()?;
    grid_of(area, samples)
}

/// Samples more grids. `wanted` has the areas on each of the copy's objects.
pub fn measure_grids(
    copy: &SceneCopy<'_>,
    wanted: &[Vec<GridArea>],
) -> Result<Vec<Vec<HeightGrid>>, MeasureError> {
    let mut at_end = String::new();
    let mut count = 0;
    for (object, areas) in wanted.iter().enumerate() {
        for area in areas {
            let min = format!("<{:e}, 0, {:e}>", area.min.x, area.min.y);
            let max = format!("<{:e}, 0, {:e}>", area.max.x, area.max.y);
            at_end += &grid_code(object, count, &min, &max, area.cells);
            count += 1;
        }
    }
    let answer = copy.ask(&Questions { at_end, ..Questions::default() })?;

    let mut all_samples = read_samples(&answer.report, count).into_iter();
    let mut grids = Vec::new();
    for areas in wanted {
        let pairs = areas.iter().zip(all_samples.by_ref());
        grids.push(pairs.filter_map(|(&area, samples)| grid_of(area, samples)).collect());
    }
    Ok(grids)
}

/// The code that writes a `height` line for each corner of a grid. `min` and `max` are vectors.
fn grid_code(object: usize, grid: usize, min: &str, max: &str, cells: u32) -> String {
    let object = kept_object(object);
    let inset = format!("<{:e}, 0, {:e}>", INSET.x, INSET.y);
    format!(
        "#declare Kf_Span = ({max} - {min}) * <1, 0, 1>;
#declare Kf_Top = max_extent({object}).y + 0.01 * vlength(max_extent({object}) - min_extent({object}));
#declare Kf_First = ({min} + Kf_Span * {inset}) * <1, 0, 1> + y * min(Kf_Top, {HIGHEST_GROUND:e} + max(0, min_extent({object}).y));
#declare Kf_Step = Kf_Span * (1 - 2 * {inset}) / {cells};
#declare Kf_Normal = <0, 0, 0>;
#for (Kf_Row, 0, {cells}) #for (Kf_Column, 0, {cells})
#write (Kf_Report, \"height {grid} \", str(trace({object}, Kf_First + Kf_Step * <Kf_Column, 0, Kf_Row>, -y, Kf_Normal).y, 0, 10), \" \", vstr(3, Kf_Normal, \" \", 0, 7), \"\\n\")
#end #end
"
    )
}

/// The samples of each of the first `count` grids.
fn read_samples(report: &str, count: usize) -> Vec<Vec<Option<SurfaceSample>>> {
    let mut grids = vec![Vec::new(); count];
    for numbers in numbers_after("height", report) {
        if let [grid, height, x, y, z] = numbers[..]
            && let Some(samples) = grids.get_mut(grid as usize)
        {
            samples.push(surface_sample(height, DVec3::new(x, y, z)));
        }
    }
    grids
}

/// `trace` gives a normal of zero for a ray that meets nothing.
fn surface_sample(height: f64, normal: DVec3) -> Option<SurfaceSample> {
    let normal = normal.try_normalize()?;
    let upward = normal.y.abs().max(1e-6).copysign(normal.y);
    Some(SurfaceSample { height, slope: -normal.xz() / upward })
}

fn grid_of(area: GridArea, samples: Vec<Option<SurfaceSample>>) -> Option<HeightGrid> {
    let is_whole = samples.len() == area.sample_count() && area.cell_size().min_element() > 0.0;
    if is_whole { Some(HeightGrid { area, samples }) } else { None }
}
