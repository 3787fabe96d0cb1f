//! The arithmetic of matrices.

use language::limits;

use crate::step::{Cause, Step, fault};

/// The numbers of an array, row by row. A list is one column.
pub struct Matrix {
    /// The one or two upper bounds.
    pub bounds: Vec<usize>,
    pub values: Vec<f64>,
}

impl Matrix {
    pub fn shape(&self) -> (usize, usize) {
        (self.bounds[0], self.bounds.get(1).copied().unwrap_or(1))
    }

    pub fn at(&self, row: usize, column: usize) -> f64 {
        self.values[row * self.shape().1 + column]
    }

    pub fn from_fn(bounds: Vec<usize>, value: impl Fn(usize, usize) -> f64) -> Self {
        let mut matrix = Self {
            bounds,
            values: Vec::new(),
        };
        let (rows, columns) = matrix.shape();
        matrix.values = (0..rows * columns)
            .map(|at| value(at / columns, at % columns))
            .collect();
        matrix
    }

    fn check_side(&self) -> Step {
        let limit = limits::MATRIX_SIDE;
        if self.bounds.iter().all(|&bound| bound <= limit) {
            return Ok(());
        }
        fault(
            Cause::Limit,
            format!("a product or an inverse is limited to {limit} rows and columns"),
        )
    }

    pub fn product(&self, other: &Self) -> Step<Self> {
        self.check_side().and(other.check_side())?;
        // A list on the left is a row.
        let is_row = self.bounds.len() == 1 && other.bounds.len() == 2;
        let (rows, inner) = if is_row {
            (1, self.bounds[0])
        } else {
            self.shape()
        };
        if inner != other.shape().0 {
            return mismatch(self, other);
        }
        let columns = other.shape().1;
        let value = |at: usize| {
            (0..inner)
                .map(|k| self.values[at / columns * inner + k] * other.at(k, at % columns))
                .sum()
        };
        let bounds = if is_row || other.bounds.len() == 1 {
            vec![rows * columns]
        } else {
            vec![rows, columns]
        };
        Ok(Self {
            bounds,
            values: (0..rows * columns).map(value).collect(),
        })
    }

    /// The inverse and the determinant, by Gauss-Jordan elimination.
    pub fn inverse(&self) -> Step<(Self, f64)> {
        self.check_side()?;
        let (size, columns) = self.shape();
        if size != columns {
            return fault(
                Cause::Matrix,
                format!("a matrix of {size} by {columns} has no inverse"),
            );
        }
        let widened = |r: usize| {
            (0..2 * size).map(move |c| {
                if c < size {
                    self.at(r, c)
                } else {
                    f64::from(c - size == r)
                }
            })
        };
        let mut rows: Vec<Vec<f64>> = (0..size).map(|r| widened(r).collect()).collect();
        let mut determinant = 1.0;
        for k in 0..size {
            let largest = (k..size)
                .max_by(|&a, &b| rows[a][k].abs().total_cmp(&rows[b][k].abs()))
                .unwrap_or(k);
            rows.swap(k, largest);
            let pivot = rows[k][k];
            if pivot == 0.0 {
                return fault(
                    Cause::Matrix,
                    "the matrix is singular, so it has no inverse",
                );
            }
            determinant *= if largest == k { pivot } else { -pivot };
            let unit: Vec<f64> = rows[k].iter().map(|value| value / pivot).collect();
            for row in &mut rows {
                let factor = row[k];
                row.iter_mut()
                    .zip(&unit)
                    .for_each(|(value, part)| *value -= factor * part);
            }
            rows[k] = unit;
        }
        Ok((
            Self::from_fn(self.bounds.clone(), |r, c| rows[r][size + c]),
            determinant,
        ))
    }
}

pub fn mismatch<T>(a: &Matrix, b: &Matrix) -> Step<T> {
    let ((a_rows, a_columns), (b_rows, b_columns)) = (a.shape(), b.shape());
    fault(
        Cause::Matrix,
        format!("matrices of {a_rows} by {a_columns} and {b_rows} by {b_columns} do not fit"),
    )
}
