//! Reads an accessor of any layout as floats.

use anyhow::{Context, Result, bail, ensure};

use super::container::Container;
use super::schema::{Accessor, Sparse, item};

/// The contents of an accessor: elements of `width` finite numbers each.
#[derive(Clone, Debug, Default)]
pub struct Elements {
    pub width: usize,
    pub values: Vec<f64>,
}

impl Elements {
    /// Reads the accessor with this index.
    pub fn read(container: &Container<'_>, index: usize) -> Result<Self> {
        let accessor = item(&container.root.accessors, index, "accessor")?;
        Self::read_accessor(container, accessor).with_context(|| format!("accessor {index}"))
    }

    fn read_accessor(container: &Container<'_>, accessor: &Accessor) -> Result<Self> {
        let width = element_width(accessor)?;
        let mut values =
            read_values(container, accessor, accessor.component_type, accessor.count, width)?;
        if let Some(sparse) = &accessor.sparse {
            apply_sparse(container, accessor, sparse, &mut values)?;
        }
        Self::from_stored(accessor, values)
    }

    /// Scales the integers that stand for fractions, and refuses what is not finite.
    pub fn from_stored(accessor: &Accessor, mut values: Vec<f64>) -> Result<Self> {
        let component = ComponentType::with_code(accessor.component_type)?;
        if accessor.normalized {
            for value in &mut values {
                *value = (*value / component.full_scale).max(-1.0);
            }
        }
        ensure!(values.iter().all(|value| value.is_finite()), "it has a number that is not finite");
        Ok(Self { width: element_width(accessor)?, values })
    }

    pub fn count(&self) -> usize {
        self.values.len() / self.width.max(1)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[f64]> {
        self.values.chunks_exact(self.width.max(1))
    }

    /// One element, which is empty if there are not so many.
    pub fn get(&self, index: usize) -> &[f64] {
        self.values.get(index * self.width..(index + 1) * self.width).unwrap_or_default()
    }
}

/// How many numbers each of an accessor's elements has.
pub fn element_width(accessor: &Accessor) -> Result<usize> {
    Ok(match accessor.shape.as_str() {
        "SCALAR" => 1,
        "VEC2" => 2,
        "VEC3" => 3,
        "VEC4" => 4,
        "MAT4" => 16,
        _ => bail!("its type is unknown"),
    })
}

/// How one number is stored.
struct ComponentType {
    byte_count: usize,
    decode: fn(&[u8]) -> f64,
    /// The value that stands for 1, in an accessor that is normalised.
    full_scale: f64,
}

impl ComponentType {
    fn with_code(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::new(1, i8::MAX, |bytes| bytes[0].cast_signed().into()),
            5121 => Self::new(1, u8::MAX, |bytes| bytes[0].into()),
            5122 => Self::new(2, i16::MAX, |bytes| i16::from_le_bytes(as_array(bytes)).into()),
            5123 => Self::new(2, u16::MAX, |bytes| u16::from_le_bytes(as_array(bytes)).into()),
            5125 => Self::new(4, u32::MAX, |bytes| u32::from_le_bytes(as_array(bytes)).into()),
            5126 => Self::new(4, 1.0, |bytes| f32::from_le_bytes(as_array(bytes)).into()),
            _ => bail!("{code} is not a type of component"),
        })
    }

    fn new(byte_count: usize, full_scale: impl Into<f64>, decode: fn(&[u8]) -> f64) -> Self {
        Self { byte_count, decode, full_scale: full_scale.into() }
    }
}

fn as_array<const N: usize>(bytes: &[u8]) -> [u8; N] {
    std::array::from_fn(|index| bytes[index])
}

/// Reads `count` elements of `width` numbers, from the view and the offset that `location` gives.
/// Without a view they are all zero.
fn read_values(
    container: &Container<'_>,
    location: &Accessor,
    component_code: u32,
    count: usize,
    width: usize,
) -> Result<Vec<f64>> {
    container.budget.spend(count, width)?;
    let Some(view) = location.buffer_view else {
        return Ok(vec![0.0; count * width]);
    };
    let bytes = container.view(view)?.get(location.byte_offset..).unwrap_or_default();
    let component = ComponentType::with_code(component_code)?;
    let element_size = component.byte_count * width;
    let stride = container.root.buffer_views[view].byte_stride.unwrap_or(0).max(element_size);

    let mut values = Vec::new();
    for element in bytes.chunks(stride).take(count) {
        let Some(element) = element.get(..element_size) else { break };
        values.extend(element.chunks(component.byte_count).map(component.decode));
    }
    ensure!(values.len() == count * width, "it runs past the end of its buffer view");
    Ok(values)
}

/// Replaces the elements that a sparse accessor lists.
fn apply_sparse(
    container: &Container<'_>,
    accessor: &Accessor,
    sparse: &Sparse,
    values: &mut [f64],
) -> Result<()> {
    let width = element_width(accessor)?;
    let indices =
        read_values(container, &sparse.indices, sparse.indices.component_type, sparse.count, 1)?;
    let replacements =
        read_values(container, &sparse.values, accessor.component_type, sparse.count, width)?;

    for (&index, replacement) in indices.iter().zip(replacements.chunks(width)) {
        let element = values.chunks_mut(width).nth(index as usize);
        element.context("a sparse index is out of range")?.copy_from_slice(replacement);
    }
    Ok(())
}
