//! A primitive's triangles, and how a pose moves them.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DMat3, DVec2, DVec3, DVec4};

use super::accessor::Numbers;
use super::container::Container;
use super::material::Material;
use super::{compressed, schema};

/// What a morph target adds at full weight. Either may be empty.
#[derive(Debug)]
pub struct Morph {
    positions: Vec<DVec3>,
    normals: Vec<DVec3>,
}

/// Each list of vertex data is empty, or has an entry for every position.
#[derive(Debug)]
pub struct Primitive {
    pub positions: Vec<DVec3>,
    pub normals: Vec<DVec3>,
    /// Those of the material's set, with its transform applied.
    pub uvs: Vec<DVec2>,
    pub colours: Vec<DVec4>,
    pub triangles: Vec<[u32; 3]>,
    pub material: Material,
    pub morphs: Vec<Morph>,
    /// Joints with their weights, which add up to 1, and where each vertex's end in that list.
    influences: Vec<(u32, f64)>,
    influence_ends: Vec<u32>,
}

fn triangles(mode: u32, indices: &[u32]) -> Vec<[u32; 3]> {
    match mode {
        4 => indices.as_chunks().0.to_vec(),
        5 => indices.array_windows().copied().collect(),
        6 => indices.array_windows().skip(1).map(|&[b, c]| [indices[0], b, c]).collect(),
        _ => Vec::new(),
    }
}

impl Primitive {
    /// `mirror` takes the file's axes to the scene's.
    pub(super) fn read(
        container: &Container<'_>,
        written: &schema::Primitive,
        material: Material,
        mirror: DVec3,
    ) -> Result<Self> {
        let packed = written
            .extensions
            .get("KHR_draco_mesh_compression")
            .map(|packed| compressed::draco(container, written, packed));
        let (unpacked, indices) = packed.transpose()?.unzip();
        let mut unpacked: BTreeMap<String, Numbers> = unpacked.unwrap_or_default();
        let mut attribute = |name: &str| match unpacked.remove(name) {
            Some(numbers) => Ok(numbers),
            None => written
                .attributes
                .get(name)
                .map_or(Ok(Numbers::default()), |&index| container.numbers(index)),
        };
        let positions = attribute("POSITION")?;
        let count = positions.count();
        let checked = |numbers: Numbers, least: usize| {
            ensure!(
                numbers.values.is_empty() || (numbers.count() == count && numbers.width >= least),
                "its attributes differ in size"
            );
            Ok(numbers)
        };
        let vectors = |numbers: Numbers| {
            anyhow::Ok(
                checked(numbers, 3)?
                    .elements()
                    .map(|parts| DVec3::from_slice(parts) * mirror)
                    .collect::<Vec<_>>(),
            )
        };
        let indices = match (indices, written.indices) {
            (Some(indices), _) => indices,
            (None, Some(index)) => {
                container.numbers(index)?.values.into_iter().map(|index| index as u32).collect()
            }
            (None, None) => (0..count as u32).collect(),
        };
        ensure!(
            count == 0 || indices.iter().all(|&index| (index as usize) < count),
            "an index is out of range"
        );
        let mut triangles = triangles(written.mode.unwrap_or(4), &indices);
        triangles.retain(|[a, b, c]| count > 0 && a != b && b != c && a != c);

        let mut sets = Vec::new();
        for set in (0..).take_while(|set| written.attributes.contains_key(&format!("JOINTS_{set}")))
        {
            sets.push([
                checked(attribute(&format!("JOINTS_{set}"))?, 4)?,
                checked(attribute(&format!("WEIGHTS_{set}"))?, 4)?,
            ]);
        }
        let (influences, influence_ends) = influences(&sets, count);
        let morph = |target: &schema::Attributes| {
            let read = |name: &str| {
                target.get(name).map_or(Ok(Vec::new()), |&index| vectors(container.numbers(index)?))
            };
            anyhow::Ok(Morph { positions: read("POSITION")?, normals: read("NORMAL")? })
        };
        let uvs = material
            .uv
            .map(|(set, _)| checked(attribute(&format!("TEXCOORD_{set}"))?, 2))
            .transpose()?
            .unwrap_or_default();
        let colours = checked(attribute("COLOR_0")?, 3)?;
        Ok(Self {
            positions: vectors(positions)?,
            normals: vectors(attribute("NORMAL")?)?,
            uvs: uvs
                .elements()
                .filter_map(|uv| Some(material.uv?.1.transform_point2(DVec2::from_slice(uv))))
                .collect(),
            colours: colours
                .elements()
                .map(|parts| DVec3::from_slice(parts).extend(parts.get(3).copied().unwrap_or(1.0)))
                .collect(),
            morphs: written
                .targets
                .iter()
                .map(morph)
                .collect::<Result<_>>()
                .context("a morph target")?,
            triangles,
            material,
            influences,
            influence_ends,
        })
    }

    /// How many joints its skin must have.
    pub(super) fn joints_needed(&self) -> usize {
        self.influences.iter().map(|&(joint, _)| joint as usize + 1).max().unwrap_or(0)
    }

    /// Gives `take` each vertex's position and normal in the world. `joints` go from the mesh to the
    /// world, as does `whole`, which places any vertex that has no joint.
    pub fn deform(
        &self,
        weights: &[f64],
        joints: &[DAffine3],
        whole: &DAffine3,
        mut take: impl FnMut(DVec3, DVec3),
    ) {
        let morphs: Vec<(&Morph, f64)> = self
            .morphs
            .iter()
            .zip(weights.iter().copied())
            .filter(|(_, weight)| *weight != 0.0)
            .collect();
        let or_zero =
            |vectors: &[DVec3], vertex: usize| vectors.get(vertex).copied().unwrap_or_default();
        let mut start = 0;
        for (vertex, &rest) in self.positions.iter().enumerate() {
            let (mut position, mut normal) = (rest, or_zero(&self.normals, vertex));
            for (morph, weight) in &morphs {
                position += or_zero(&morph.positions, vertex) * *weight;
                normal += or_zero(&morph.normals, vertex) * *weight;
            }
            let end = self
                .influence_ends
                .get(vertex)
                .filter(|_| !joints.is_empty())
                .map_or(0, |&end| end as usize);
            let mut blended = if start == end { *whole } else { DAffine3::ZERO };
            for &(joint, weight) in &self.influences[start..end] {
                blended.matrix3 += joints[joint as usize].matrix3 * weight;
                blended.translation += joints[joint as usize].translation * weight;
            }
            start = end;
            // The cofactors carry a normal as the inverse transpose does, and always exist.
            let DMat3 { x_axis: x, y_axis: y, z_axis: z } = blended.matrix3;
            take(
                blended.transform_point3(position),
                DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * normal,
            );
        }
    }
}

fn influences(sets: &[[Numbers; 2]], count: usize) -> (Vec<(u32, f64)>, Vec<u32>) {
    let (mut influences, mut ends) = (Vec::new(), Vec::new());
    for vertex in (0..count).take_while(|_| !sets.is_empty()) {
        let of_vertex = sets.iter().flat_map(|[joints, weights]| {
            joints
                .values
                .iter()
                .skip(vertex * joints.width)
                .zip(weights.values.iter().skip(vertex * weights.width))
                .take(4)
        });
        let weighted = of_vertex.filter(|(_, weight)| **weight > 0.0);
        let total: f64 = weighted.clone().map(|(_, weight)| weight).sum();
        influences.extend(weighted.map(|(&joint, weight)| (joint as u32, weight / total)));
        ends.push(influences.len() as u32);
    }
    (influences, ends)
}
