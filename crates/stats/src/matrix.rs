//! Symmetric, positive definite matrices, by Cholesky's method.

pub type Matrix = Vec<Vec<f64>>;

/// The lower triangle that, multiplied by its transpose, gives a matrix.
pub struct Factor(Matrix);

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

impl Factor {
    /// Factors `matrix`, or gives `None` if it has no inverse.
    pub fn of(matrix: &Matrix) -> Option<Self> {
        let mut factor = Self(Vec::new());
        for (index, entries) in matrix.iter().enumerate() {
            let mut row = factor.forwards(&entries[..index]);
            let pivot = Some(entries[index] - dot(&row, &row)).filter(|&pivot| pivot > 1e-12)?;
            row.push(pivot.sqrt());
            factor.0.push(row);
        }
        Some(factor)
    }

    /// The matrix's inverse, multiplied by `vector`.
    pub fn solve(&self, vector: &[f64]) -> Vec<f64> {
        let mut solution = self.forwards(vector);
        for (index, row) in self.0.iter().enumerate().rev() {
            solution[index] /= row[index];
            let known = solution[index];
            for (entry, along) in solution[..index].iter_mut().zip(row) {
                *entry -= along * known;
            }
        }
        solution
    }

    /// The first `size` rows and columns of the matrix's inverse.
    pub fn inverse(&self, size: usize) -> Matrix {
        let column = |index: usize| {
            let unit: Vec<_> = (0..self.0.len()).map(|other| f64::from(other == index)).collect();
            self.solve(&unit)[..size].to_vec()
        };
        (0..size).map(column).collect()
    }

    /// Solves the lower triangle for `vector`, by forward substitution.
    fn forwards(&self, vector: &[f64]) -> Vec<f64> {
        let mut solution = Vec::with_capacity(vector.len() + 1);
        for (index, (row, entry)) in self.0.iter().zip(vector).enumerate() {
            solution.push((entry - dot(row, &solution)) / row[index]);
        }
        solution
    }
}
