//! Reading a network from lc0's gzipped protobuf. The fields that play does not need are left out.

use std::io::Read;

use flate2::read::GzDecoder;
use ndarray::{Array1, Array2, Axis};
use prost::Message;

use crate::{
    Network,
    encoding::{INPUT_PLANES, POLICY_PLANES},
    layers::{Convolution, Dense, ResidualBlock, TAPS},
};

pub const MAGIC: u32 = 0x1c0;
/// The most bytes of a file that are unpacked. A Maia has under 2 MiB.
const LARGEST_BYTES: u64 = 256 << 20;
/// Keeps a normalisation from dividing by zero.
const EPSILON: f32 = 1e-5;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("it cannot be unpacked: {0}")]
    Gzip(#[from] std::io::Error),
    #[error("it holds no network: {0}")]
    Protobuf(#[from] prost::DecodeError),
    #[error("its layers are not of Maia's kind")]
    Shape,
}

#[derive(Clone, PartialEq, Message)]
pub struct Net {
    #[prost(fixed32, tag = "1")]
    pub magic: u32,
    #[prost(message, required, tag = "10")]
    pub weights: Weights,
}

#[derive(Clone, PartialEq, Message)]
pub struct Weights {
    #[prost(message, required, tag = "1")]
    pub input: Conv,
    #[prost(message, repeated, tag = "2")]
    pub residuals: Vec<Residual>,
    #[prost(message, required, tag = "11")]
    pub first_policy: Conv,
    #[prost(message, required, tag = "3")]
    pub second_policy: Conv,
}

#[derive(Clone, PartialEq, Message)]
pub struct Residual {
    #[prost(message, required, tag = "1")]
    pub first: Conv,
    #[prost(message, required, tag = "2")]
    pub second: Conv,
    #[prost(message, required, tag = "3")]
    pub excitation: Excitation,
}

/// A convolution as the file holds it, with either a bias or the four layers of a normalisation.
#[derive(Clone, PartialEq, Message)]
pub struct Conv {
    #[prost(message, required, tag = "1")]
    pub weights: Layer,
    #[prost(message, required, tag = "2")]
    pub bias: Layer,
    #[prost(message, required, tag = "3")]
    pub mean: Layer,
    #[prost(message, required, tag = "4")]
    pub variance: Layer,
    #[prost(message, required, tag = "5")]
    pub gamma: Layer,
    #[prost(message, required, tag = "6")]
    pub beta: Layer,
}

#[derive(Clone, PartialEq, Message)]
pub struct Excitation {
    #[prost(message, required, tag = "1")]
    pub first_weights: Layer,
    #[prost(message, required, tag = "2")]
    pub first_bias: Layer,
    #[prost(message, required, tag = "3")]
    pub second_weights: Layer,
    #[prost(message, required, tag = "4")]
    pub second_bias: Layer,
}

/// A list of numbers. Each is stored as a little-endian `u16`, which says where it lies from `min` to `max`.
#[derive(Clone, PartialEq, Message)]
pub struct Layer {
    #[prost(float, tag = "1")]
    pub min: f32,
    #[prost(float, tag = "2")]
    pub max: f32,
    #[prost(bytes = "vec", tag = "3")]
    pub values: Vec<u8>,
}

impl Network {
    /// Reads a network from a file's bytes. Every size is checked here, so that no file can make the arithmetic fail.
    pub fn read(file: &[u8]) -> Result<Self, FileError> {
        let mut bytes = Vec::new();
        GzDecoder::new(file).take(LARGEST_BYTES).read_to_end(&mut bytes)?;
        let Net { magic, weights } = Net::decode(&*bytes)?;
        if magic != MAGIC {
            return Err(FileError::Shape);
        }
        weights.network().ok_or(FileError::Shape)
    }
}

impl Weights {
    fn network(&self) -> Option<Network> {
        let channels = self.input.mean.len();
        Some(Network {
            input: self.input.convolution(INPUT_PLANES, channels)?,
            blocks: self.residuals.iter().map(|residual| residual.block(channels)).collect::<Option<_>>()?,
            first_policy: self.first_policy.convolution(channels, channels)?,
            second_policy: self.second_policy.convolution(channels, POLICY_PLANES)?,
        })
    }
}

impl Residual {
    fn block(&self, channels: usize) -> Option<ResidualBlock> {
        let Excitation { first_weights, first_bias, second_weights, second_bias } = &self.excitation;
        let squeezed = first_bias.len();
        let dense = |weights: &Layer, bias: &Layer, inputs, outputs| {
            Some(Dense { weights: weights.matrix(outputs, inputs)?, bias: bias.vector(outputs)? })
        };
        Some(ResidualBlock {
            first: self.first.convolution(channels, channels)?,
            second: self.second.convolution(channels, channels)?,
            squeeze: dense(first_weights, first_bias, channels, squeezed)?,
            excite: dense(second_weights, second_bias, squeezed, 2 * channels)?,
        })
    }
}

impl Conv {
    fn convolution(&self, inputs: usize, outputs: usize) -> Option<Convolution> {
        let weights = self.weights.matrix(outputs, inputs * TAPS)?;
        if self.mean.len() == 0 {
            return Some(Convolution { weights, bias: self.bias.vector(outputs)? });
        }
        let deviation = self.variance.vector(outputs)?.mapv_into(|variance| (variance + EPSILON).sqrt());
        let scale = self.gamma.vector(outputs)? / deviation;
        let bias = self.beta.vector(outputs)? - self.mean.vector(outputs)? * &scale;
        Some(Convolution { weights: weights * scale.insert_axis(Axis(1)), bias })
    }
}

impl Layer {
    fn len(&self) -> usize {
        self.values.len() / 2
    }

    fn vector(&self, length: usize) -> Option<Array1<f32>> {
        let share = |pair: &[u8; 2]| f32::from(u16::from_le_bytes(*pair)) / f32::from(u16::MAX);
        let values =
            self.values.as_chunks().0.iter().map(|pair| self.min + share(pair) * (self.max - self.min));
        (length > 0 && self.len() == length).then(|| values.collect())
    }

    fn matrix(&self, rows: usize, columns: usize) -> Option<Array2<f32>> {
        self.vector(rows * columns)?.into_shape_with_order((rows, columns)).ok()
    }
}
