//! Finds the shapes with which objects collide.
//!
//! One run of povray gives the objects' boxes. A second scans each coarsely, which is enough to know a
//! sphere, a box, a cylinder or a plane. A third scans the others finely.

use glam::DVec3;

use super::contour::{contour, simplified};
use super::objects::{HAS_NO_SURFACE, IS_ENDLESS, IS_LIGHT, NEVER_MADE, Reason, search};
use super::primitives::primitive_of;
use super::questions::Questions;
use super::report::{LooseBox, box_code, read_boxes, read_planes};
use super::scan::{Lattice, Scan, scan_objects};
use super::scene_copy::{MeasureError, SceneCopy};
use super::shape::Found;
use crate::scene::kept_object;
use crate::space::{Bounds, CollisionShape, HalfSpace, MeasuredShape, ShapeKind, ShapeRequest};

/// The cells along each side of a coarse scan. A fixed object gets more, as a hole in it matters.
const COARSE_CELLS: u32 = 14;
const COARSE_CELLS_IF_FIXED: u32 = 32;

/// The lines of a fine scan.
const FINE_LINES: f64 = 30_000.0;

/// The sides of the cubes in which a plane is scanned for anything else.
const SIDES_AROUND_PLANE: [f64; 5] = [1.0, 5.0, 25.0, 125.0, 625.0];

const IS_NOT_ONE_PLANE: Reason =
    "goes on for ever, and is more than one plane; make each part a BODY of its own";

#[derive(Clone, Copy, Debug)]
pub struct WantedShape {
    /// The index of one of the copy's objects.
    pub object: usize,
    pub request: ShapeRequest,
}

/// What POV-Ray's own box says of an object.
#[derive(Clone, Copy)]
enum Extent {
    Within(Bounds),
    Plane(HalfSpace),
}

/// What is known of an object's shape after its coarse scans.
enum Progress {
    Done(Result<CollisionShape, Reason>),
    NeedsScan(Lattice),
}

pub fn measure_shapes(
    copy: &SceneCopy<'_>,
    wanted: &[WantedShape],
) -> Result<Vec<Result<MeasuredShape, Reason>>, MeasureError> {
    let extents = extents_of(copy, wanted)?;
    let progress = scan_coarsely(copy, wanted, &extents)?;

    let mut fine_lattices = Vec::new();
    for (shape, progress) in wanted.iter().zip(&progress) {
        if let Progress::NeedsScan(lattice) = progress {
            fine_lattices.push((shape.object, *lattice));
        }
    }
    let mut fine_scans = scan_objects(copy, &fine_lattices)?.into_iter();

    let mut measured = Vec::new();
    for (index, progress) in progress.into_iter().enumerate() {
        let shape = match progress {
            Progress::Done(shape) => shape,
            Progress::NeedsScan(_) => general_shape(
                &fine_scans.next().expect("each lattice is scanned"),
                wanted[index].request,
            ),
        };
        let middle = match extents[index] {
            Ok(Extent::Within(bounds)) => bounds.center(),
            _ => DVec3::ZERO,
        };
        measured.push(shape.map(|shape| MeasuredShape { shape, middle }));
    }
    Ok(measured)
}

fn extents_of(
    copy: &SceneCopy<'_>,
    wanted: &[WantedShape],
) -> Result<Vec<Result<Extent, Reason>>, MeasureError> {
    let mut at_end = String::new();
    for (index, shape) in wanted.iter().enumerate() {
        let name = kept_object(shape.object);
        at_end += &format!("#ifdef ({name})\n{}#end\n", box_code(&name, &index.to_string()));
    }
    let report = copy.ask(&Questions { at_end, ..Questions::default() })?.report;
    let planes = read_planes(&report);

    let mut extents = Vec::new();
    for (index, loose) in read_boxes(&report, wanted.len()).into_iter().enumerate() {
        extents.push(match loose {
            Some(LooseBox::Known(bounds)) => Ok(Extent::Within(bounds)),
            Some(LooseBox::Unknown) => match search(copy, wanted[index].object)? {
                Found::Within(bounds) => Ok(Extent::Within(bounds)),
                Found::Endless => Err(IS_ENDLESS),
                Found::Nothing => Err(HAS_NO_SURFACE),
            },
            Some(LooseBox::Endless) => {
                planes.get(&index).copied().map(Extent::Plane).ok_or(IS_NOT_ONE_PLANE)
            }
            Some(LooseBox::Light) => Err(IS_LIGHT),
            None => Err(NEVER_MADE),
        });
    }
    Ok(extents)
}

fn scan_coarsely(
    copy: &SceneCopy<'_>,
    wanted: &[WantedShape],
    extents: &[Result<Extent, Reason>],
) -> Result<Vec<Progress>, MeasureError> {
    let mut lattices = Vec::new();
    let mut ranges = Vec::new();
    for (shape, extent) in wanted.iter().zip(extents) {
        let start = lattices.len();
        if let Ok(extent) = extent {
            let own = coarse_lattices(*extent, shape.request);
            lattices.extend(own.into_iter().map(|lattice| (shape.object, lattice)));
        }
        ranges.push(start..lattices.len());
    }
    let scans = scan_objects(copy, &lattices)?;

    let mut progress = Vec::new();
    for (index, range) in ranges.into_iter().enumerate() {
        progress.push(match extents[index] {
            Ok(Extent::Within(loose)) => {
                judge_solid(&scans[range.start], loose, wanted[index].request)
            }
            Ok(Extent::Plane(plane)) => Progress::Done(judge_plane(&scans[range], plane)),
            Err(reason) => Progress::Done(Err(reason)),
        });
    }
    Ok(progress)
}

fn coarse_lattices(extent: Extent, request: ShapeRequest) -> Vec<Lattice> {
    match extent {
        Extent::Within(loose) if request.is_fixed => {
            vec![Lattice::even(loose, COARSE_CELLS_IF_FIXED)]
        }
        Extent::Within(loose) => vec![Lattice::even(loose, COARSE_CELLS)],
        Extent::Plane(plane) => {
            let center = plane.normal * plane.limit;
            let cubes =
                SIDES_AROUND_PLANE.map(|side| Bounds::with_center(center, DVec3::splat(side)));
            cubes.map(|cube| Lattice::even(cube, COARSE_CELLS)).to_vec()
        }
    }
}

fn judge_plane(scans: &[Scan], plane: HalfSpace) -> Result<CollisionShape, Reason> {
    for scan in scans {
        let tolerance = 1e-3 * scan.lattice.cell_size.x;
        if scan.points().any(|point| (point.dot(plane.normal) - plane.limit).abs() > tolerance) {
            return Err(IS_NOT_ONE_PLANE);
        }
    }
    // The plane was measured far away, where the last digits are noise.
    let limit = (plane.limit * 1e8).round() / 1e8;
    Ok(CollisionShape::Plane(HalfSpace { normal: plane.normal.normalize(), limit }))
}

fn judge_solid(scan: &Scan, loose: Bounds, request: ShapeRequest) -> Progress {
    if fills(scan, loose)
        && let Some(shape) = exact_shape(scan, request)
    {
        return Progress::Done(Ok(shape));
    }
    Progress::NeedsScan(Lattice::with_lines(loose, FINE_LINES))
}

/// Whether a scan reaches all sides of its box. If not, it may have missed a thin part, such as a leg.
fn fills(scan: &Scan, loose: Bounds) -> bool {
    let slack = 1.5 * scan.lattice.cell_size;
    Bounds::of_points(scan.points()).is_some_and(|seen| {
        (seen.min - loose.min).cmplt(slack).all() && (loose.max - seen.max).cmplt(slack).all()
    })
}

fn general_shape(scan: &Scan, request: ShapeRequest) -> Result<CollisionShape, Reason> {
    // The coarse scan may have missed the narrow faces of a thin slab.
    if let Some(shape) = exact_shape(scan, request) {
        return Ok(shape);
    }
    let kind = request.general_kind();
    let mut mesh = contour(scan);
    if kind == ShapeKind::Surface {
        mesh = simplified(&mesh);
    }
    CollisionShape::around(mesh, kind).ok_or(HAS_NO_SURFACE)
}

fn exact_shape(scan: &Scan, request: ShapeRequest) -> Option<CollisionShape> {
    primitive_of(scan).filter(|shape| request.choice.is_none() || request.choice == shape.kind())
}
