//! The smooth shape through the particles of a rope or a cloth.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// Points in rows, with the column changing fastest.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Grid {
    pub columns: usize,
    pub rows: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum SoftForm {
    Rope { radius: f64 },
    Cloth(Grid),
}

/// A rope or a cloth at one moment.
#[derive(Clone, Debug)]
pub struct SoftShape {
    pub form: SoftForm,
    pub points: Vec<DVec3>,
}

impl Grid {
    pub fn count(self) -> usize {
        self.columns * self.rows
    }

    /// How far a point is across the columns and across the rows, each from 0 to 1.
    pub fn uv_of(self, index: usize) -> DVec2 {
        let u = (index % self.columns) as f64 / (self.columns - 1) as f64;
        let v = (index / self.columns) as f64 / (self.rows - 1) as f64;
        DVec2::new(u, v)
    }

    /// The unit normal at a point, or zero where the cloth is crushed to a line.
    pub fn normal_at(self, index: usize, points: &[DVec3]) -> DVec3 {
        let column = index % self.columns;
        let row = index / self.columns;
        let at = |column: usize, row: usize| {
            points[row.min(self.rows - 1) * self.columns + column.min(self.columns - 1)]
        };
        let across = at(column + 1, row) - at(column.saturating_sub(1), row);
        let along = at(column, row + 1) - at(column, row.saturating_sub(1));
        across.cross(along).normalize_or_zero()
    }

    pub fn triangles(self) -> Vec<[usize; 3]> {
        let mut triangles = Vec::new();
        for row in 0..self.rows - 1 {
            for column in 0..self.columns - 1 {
                let first = row * self.columns + column;
                let above = first + self.columns;
                triangles.extend([[first, first + 1, above + 1], [first, above + 1, above]]);
            }
        }
        triangles
    }
}

impl SoftShape {
    /// The same shape with a further point between each two, on a curve through them all.
    pub fn refined(&self) -> Self {
        let SoftForm::Cloth(grid) = self.form else {
            return Self { form: self.form, points: refine(&self.points) };
        };
        let rows: Vec<Vec<DVec3>> = self.points.chunks(grid.columns).map(refine).collect();
        let fine = Grid { columns: 2 * grid.columns - 1, rows: 2 * grid.rows - 1 };
        let mut points = vec![DVec3::ZERO; fine.count()];
        for column in 0..fine.columns {
            let line: Vec<DVec3> = rows.iter().map(|row| row[column]).collect();
            for (row, point) in refine(&line).into_iter().enumerate() {
                points[row * fine.columns + column] = point;
            }
        }
        Self { form: SoftForm::Cloth(fine), points }
    }
}

/// Adds the middle of each stretch of a Catmull-Rom curve.
fn refine(points: &[DVec3]) -> Vec<DVec3> {
    let mut refined = vec![points[0]];
    for (index, &[start, end]) in points.array_windows().enumerate() {
        let before = if index > 0 { points[index - 1] } else { 2.0 * start - end };
        let after = points.get(index + 2).copied().unwrap_or(2.0 * end - start);
        refined.extend([(9.0 * (start + end) - before - after) / 16.0, end]);
    }
    refined
}
