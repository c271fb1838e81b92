//! A primitive's triangles, and how a pose moves them.

use glam::{BVec3, DAffine3, DMat3, DVec2, DVec3, DVec4};

use super::material::Material;
use super::sides::BackFaces;
use crate::math::bounds;

/// The triangles of a mesh that share one material. Each list of vertex data is empty, or has an
/// entry for every position.
#[derive(Debug)]
pub struct Primitive {
    pub positions: Vec<DVec3>,
    pub normals: Vec<DVec3>,
    /// The texture coordinates that the material uses, with its transform applied.
    pub uvs: Vec<DVec2>,
    /// The coordinates of the emission's texture, if it has a set of its own.
    pub emission_uvs: Vec<DVec2>,
    pub colours: Vec<DVec4>,
    pub triangles: Vec<[u32; 3]>,
    pub material: Material,
    pub back_faces: BackFaces,
    pub morphs: Vec<MorphTarget>,
    pub(super) skin_weights: SkinWeights,
}

/// What a morph target adds to each vertex at full weight. Either list may be empty.
#[derive(Debug)]
pub struct MorphTarget {
    pub(super) positions: Vec<DVec3>,
    pub(super) normals: Vec<DVec3>,
}

/// The joints that move each vertex. It is empty for a primitive that has no skin.
#[derive(Debug, Default)]
pub struct SkinWeights {
    /// The influences on each vertex in turn.
    influences: Vec<Influence>,
    /// Where each vertex's influences end in that list.
    ends: Vec<u32>,
}

/// One joint's share in moving a vertex.
#[derive(Clone, Copy, Debug)]
pub struct Influence {
    /// The joint's index in its skin.
    pub joint: u32,
    pub weight: f64,
}

impl SkinWeights {
    /// The joints that move any vertex, by their indices in the skin, with many repeats.
    pub fn weighted_joints(&self) -> impl Iterator<Item = usize> {
        let weighted = self.influences.iter().filter(|influence| influence.weight > 0.0);
        weighted.map(|influence| influence.joint as usize)
    }

    /// Adds the next vertex, with its weights scaled to add up to 1.
    pub fn add_vertex(&mut self, influences: &[Influence]) {
        let total: f64 = influences.iter().map(|influence| influence.weight).sum();
        for influence in influences {
            self.influences.push(Influence { weight: influence.weight / total, ..*influence });
        }
        self.ends.push(self.influences.len() as u32);
    }

    /// How many joints the skin must have.
    pub fn joints_needed(&self) -> usize {
        self.influences.iter().map(|influence| influence.joint as usize + 1).max().unwrap_or(0)
    }

    fn of_vertex(&self, vertex: usize) -> &[Influence] {
        let Some(&end) = self.ends.get(vertex) else {
            return &[];
        };
        let start = if vertex == 0 { 0 } else { self.ends[vertex - 1] };
        &self.influences[start as usize..end as usize]
    }
}

impl Primitive {
    /// Whether its look is given vertex by vertex, so that no one texture serves all of it.
    pub fn has_varying_look(&self) -> bool {
        let is_painted = self.uvs.is_empty() && !self.colours.is_empty();
        is_painted || self.has_vertex_colours() || !self.emission_uvs.is_empty()
    }

    /// Whether any vertex has a colour but opaque white.
    pub fn has_vertex_colours(&self) -> bool {
        self.colours.iter().any(|&colour| colour != DVec4::ONE)
    }

    /// The corners of the box around its vertices, in the mesh's space.
    pub(super) fn box_corners(&self) -> [DVec3; 8] {
        let [low, high] = bounds(self.positions.iter().copied());
        std::array::from_fn(|corner| {
            let is_high = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            DVec3::select(is_high, high, low)
        })
    }

    /// Calls `visit` with each vertex's position and normal in the world.
    ///
    /// `mesh_to_world_by_joint` has a transform for each joint of the skin, and is empty if there
    /// is no skin. `mesh_to_world` places any vertex that no joint moves.
    pub fn deform(
        &self,
        morph_weights: &[f64],
        mesh_to_world_by_joint: &[DAffine3],
        mesh_to_world: &DAffine3,
        mut visit: impl FnMut(DVec3, DVec3),
    ) {
        let morphs = self.morphs.iter().zip(morph_weights.iter().copied());
        let active_morphs: Vec<_> = morphs.filter(|&(_, weight)| weight != 0.0).collect();

        for (vertex, &rest_position) in self.positions.iter().enumerate() {
            let mut position = rest_position;
            let mut normal = entry_or_zero(&self.normals, vertex);
            for &(morph, weight) in &active_morphs {
                position += entry_or_zero(&morph.positions, vertex) * weight;
                normal += entry_or_zero(&morph.normals, vertex) * weight;
            }

            let influences = self.skin_weights.of_vertex(vertex);
            let to_world = if influences.is_empty() || mesh_to_world_by_joint.is_empty() {
                *mesh_to_world
            } else {
                blend(influences, mesh_to_world_by_joint)
            };
            visit(to_world.transform_point3(position), cofactors(to_world.matrix3) * normal);
        }
    }
}

#[inline]
fn entry_or_zero(vectors: &[DVec3], vertex: usize) -> DVec3 {
    vectors.get(vertex).copied().unwrap_or_default()
}

#[inline]
fn blend(influences: &[Influence], transforms: &[DAffine3]) -> DAffine3 {
    let mut blended = DAffine3::ZERO;
    for influence in influences {
        let transform = &transforms[influence.joint as usize];
        blended.matrix3 += transform.matrix3 * influence.weight;
        blended.translation += transform.translation * influence.weight;
    }
    blended
}

/// The cofactors carry a normal as the inverse transpose does, and they always exist.
#[inline]
fn cofactors(matrix: DMat3) -> DMat3 {
    let DMat3 { x_axis, y_axis, z_axis } = matrix;
    DMat3::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis))
}

/// Gives a little thickness to a transform that flattens space into a plane, so that it has an
/// inverse. Any other transform is returned as it is.
pub fn with_thickness(mut transform: DAffine3) -> DAffine3 {
    /// The thickness, as a share of the scale within the plane.
    const THICKNESS: f64 = 1e-4;

    // The cofactors of such a matrix take the direction that it loses to the plane's normal.
    let to_normal = cofactors(transform.matrix3);
    let area_scale = to_normal.abs().to_cols_array().into_iter().fold(0.0, f64::max);
    let length_scale = area_scale.sqrt();
    let is_flat = transform.matrix3.determinant().abs() <= 1e-12 * area_scale * length_scale;
    if is_flat && area_scale > 0.0 {
        transform.matrix3 += to_normal * (THICKNESS / length_scale);
    }
    transform
}
