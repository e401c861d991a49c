//! A small network of Maia's kind, with weights drawn by lot.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use maia::file::{Conv, Excitation, Layer, MAGIC, Net, Residual, Weights};
use prost::Message;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const CHANNELS: usize = 6;
const SQUEEZED: usize = 3;

fn layer(rng: &mut ChaCha8Rng, length: usize, min: f32, max: f32) -> Layer {
    Layer { min, max, values: (0..2 * length).map(|_| rng.random()).collect() }
}

fn normalised(rng: &mut ChaCha8Rng, inputs: usize) -> Conv {
    Conv {
        weights: layer(rng, CHANNELS * inputs * 9, -0.2, 0.2),
        bias: Layer::default(),
        mean: layer(rng, CHANNELS, -0.3, 0.3),
        variance: layer(rng, CHANNELS, 0.5, 2.0),
        gamma: layer(rng, CHANNELS, 0.5, 1.5),
        beta: layer(rng, CHANNELS, 0.0, 0.5),
    }
}

fn residual(rng: &mut ChaCha8Rng) -> Residual {
    let excitation = Excitation {
        first_weights: layer(rng, SQUEEZED * CHANNELS, -0.5, 1.0),
        first_bias: layer(rng, SQUEEZED, -0.5, 0.5),
        second_weights: layer(rng, 2 * CHANNELS * SQUEEZED, -0.5, 0.5),
        second_bias: layer(rng, 2 * CHANNELS, -0.5, 0.5),
    };
    Residual { first: normalised(rng, CHANNELS), second: normalised(rng, CHANNELS), excitation }
}

pub fn net() -> Net {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let weights = Weights {
        input: normalised(rng, 112),
        residuals: vec![residual(rng), residual(rng)],
        first_policy: normalised(rng, CHANNELS),
        second_policy: Conv {
            weights: layer(rng, 80 * CHANNELS * 9, -0.2, 0.2),
            bias: layer(rng, 80, -0.5, 0.5),
            ..Conv::default()
        },
    };
    Net { magic: MAGIC, weights }
}

pub fn file(net: &Net) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(&net.encode_to_vec()).expect("memory");
    packer.finish().expect("memory")
}
