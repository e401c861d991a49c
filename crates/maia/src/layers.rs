//! The network's arithmetic.

use ndarray::{Array1, Array2, Axis, s};

/// The values between two layers, with a row for each channel and a column for each square from a1 to h8.
pub type Planes = Array2<f32>;

pub const SQUARES: usize = 64;
/// The squares that a 3×3 kernel covers.
pub const TAPS: usize = 9;

/// A 3×3 convolution, with its normalisation folded in.
pub struct Convolution {
    /// The kernels, with a row for each channel of the output and [`TAPS`] columns for each of the input.
    pub weights: Array2<f32>,
    pub bias: Array1<f32>,
}

pub struct Dense {
    /// The weights have a row for each output.
    pub weights: Array2<f32>,
    pub bias: Array1<f32>,
}

/// A residual block with squeeze and excitation.
pub struct ResidualBlock {
    pub first: Convolution,
    pub second: Convolution,
    pub squeeze: Dense,
    /// The layer that gives a gate for each channel, and then a shift for each.
    pub excite: Dense,
}

pub fn relu(planes: Planes) -> Planes {
    planes.mapv_into(|value| value.max(0.0))
}

impl Convolution {
    pub fn apply(&self, input: &Planes) -> Planes {
        self.weights.dot(&neighbourhoods(input)) + self.bias.view().insert_axis(Axis(1))
    }
}

/// Each plane as each tap of the kernel sees it, which turns a convolution into one product of matrices.
fn neighbourhoods(input: &Planes) -> Array2<f32> {
    let mut rows = Vec::with_capacity(input.len() * TAPS);
    for plane in input.rows() {
        let mut padded = [[0.0; 10]; 10];
        for (square, &value) in plane.iter().enumerate() {
            padded[square / 8 + 1][square % 8 + 1] = value;
        }
        for tap in 0..TAPS {
            for rank in &padded[tap / 3..][..8] {
                rows.extend_from_slice(&rank[tap % 3..][..8]);
            }
        }
    }
    Array2::from_shape_vec((input.nrows() * TAPS, SQUARES), rows).expect("each tap has added a whole plane")
}

impl Dense {
    fn apply(&self, input: &Array1<f32>) -> Array1<f32> {
        self.weights.dot(input) + &self.bias
    }
}

impl ResidualBlock {
    pub fn apply(&self, input: &Planes) -> Planes {
        let planes = self.second.apply(&relu(self.first.apply(input)));
        let means = planes.sum_axis(Axis(1)) / SQUARES as f32;
        let squeezed = self.squeeze.apply(&means).mapv_into(|value| value.max(0.0));
        let excited = self.excite.apply(&squeezed).insert_axis(Axis(1));

        let channels = planes.nrows();
        let gates = excited.slice(s![..channels, ..]).mapv(|value| 1.0 / (1.0 + (-value).exp()));
        let shifts = excited.slice(s![channels.., ..]);
        relu(planes * gates + shifts + input)
    }
}
