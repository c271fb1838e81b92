//! Reads an accessor of any layout as floats.

use anyhow::{Context, Result, bail, ensure};

use super::container::Container;
use super::schema::{Accessor, item};

/// Elements of `width` numbers each.
#[derive(Clone, Debug, Default)]
pub struct Numbers {
    pub width: usize,
    pub values: Vec<f64>,
}

impl Numbers {
    pub fn count(&self) -> usize {
        self.values.len() / self.width.max(1)
    }

    pub fn elements(&self) -> impl Iterator<Item = &[f64]> {
        self.values.chunks_exact(self.width.max(1))
    }
}

/// A component's size in bytes, how to read it, and the value that stands for 1 if it is normalised.
type Component = (usize, fn(&[u8]) -> f64, f64);

fn component(code: u32) -> Result<Component> {
    Ok(match code {
        5120 => (1, |b| (b[0] as i8).into(), 127.0),
        5121 => (1, |b| b[0].into(), 255.0),
        5122 => (2, |b| i16::from_le_bytes([b[0], b[1]]).into(), 32767.0),
        5123 => (2, |b| u16::from_le_bytes([b[0], b[1]]).into(), 65535.0),
        5125 => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), u32::MAX.into()),
        5126 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), 1.0),
        _ => bail!("{code} is not a type of component"),
    })
}

impl Accessor {
    pub fn width(&self) -> Result<usize> {
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        widths
            .into_iter()
            .find(|(shape, _)| *shape == self.shape)
            .map(|(_, width)| width)
            .context("its type is unknown")
    }

    /// Scales integers that stand for fractions, and refuses what is not finite.
    pub fn finish(&self, mut values: Vec<f64>) -> Result<Numbers> {
        let (.., unit) = component(self.component_type)?;
        if self.normalized {
            values.iter_mut().for_each(|value| *value = (*value / unit).max(-1.0));
        }
        ensure!(values.iter().all(|value| value.is_finite()), "it has a number that is not finite");
        Ok(Numbers { width: self.width()?, values })
    }
}

impl Container<'_> {
    fn packed(&self, place: &Accessor, code: u32, count: usize, width: usize) -> Result<Vec<f64>> {
        self.spend(count, width)?;
        let Some(view) = place.buffer_view else { return Ok(vec![0.0; count * width]) };
        let (bytes, (size, read, _)) = (self.view(view)?, component(code)?);
        let stride = self.root.buffer_views[view].byte_stride.unwrap_or(0).max(size * width);
        let elements = bytes
            .get(place.byte_offset..)
            .unwrap_or_default()
            .chunks(stride)
            .map_while(|element| element.get(..size * width));
        let values: Vec<f64> =
            elements.take(count).flat_map(|element| element.chunks(size).map(read)).collect();
        ensure!(values.len() == count * width, "it runs past the end of its buffer view");
        Ok(values)
    }

    pub fn numbers(&self, index: usize) -> Result<Numbers> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let read = || {
            let width = accessor.width()?;
            let mut values =
                self.packed(accessor, accessor.component_type, accessor.count, width)?;
            if let Some(sparse) = &accessor.sparse {
                let places =
                    self.packed(&sparse.indices, sparse.indices.component_type, sparse.count, 1)?;
                let changes =
                    self.packed(&sparse.values, accessor.component_type, sparse.count, width)?;
                for (&place, change) in places.iter().zip(changes.chunks(width)) {
                    values
                        .chunks_mut(width)
                        .nth(place as usize)
                        .context("a sparse index is out of range")?
                        .copy_from_slice(change);
                }
            }
            accessor.finish(values)
        };
        read().with_context(|| format!("accessor {index}"))
    }
}
