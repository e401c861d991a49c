//! The network worked out slowly, one number at a time, from the text of FENs and of moves.

use maia::file::{Conv, Layer, Residual, Weights};

/// A value for each square, by rank and then by file.
type Plane = [[f64; 8]; 8];

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

fn values(layer: &Layer) -> Vec<f64> {
    let min = f64::from(layer.min);
    let max = f64::from(layer.max);
    let value = |pair: &[u8]| min + (f64::from(pair[0]) + 256.0 * f64::from(pair[1])) / 65535.0 * (max - min);
    layer.values.chunks(2).map(value).collect()
}

fn map(plane: &Plane, change: impl Fn(f64) -> f64) -> Plane {
    plane.map(|rank| rank.map(&change))
}

fn relu(planes: &[Plane]) -> Vec<Plane> {
    planes.iter().map(|plane| map(plane, |value| value.max(0.0))).collect()
}

fn convolve(conv: &Conv, input: &[Plane]) -> Vec<Plane> {
    let [bias, mean, variance, gamma, beta] =
        [&conv.bias, &conv.mean, &conv.variance, &conv.gamma, &conv.beta].map(values);
    let channel = |(out, kernels): (usize, &[f64])| {
        let sum_at = |rank: usize, file: usize| {
            let term = |(index, weight): (usize, &f64)| {
                let row = input[index / 9].get((rank + index % 9 / 3).checked_sub(1)?)?;
                Some(weight * row.get((file + index % 3).checked_sub(1)?)?)
            };
            kernels.iter().enumerate().filter_map(term).sum::<f64>()
        };
        let sums: Plane = std::array::from_fn(|rank| std::array::from_fn(|file| sum_at(rank, file)));
        map(&sums, |sum| match bias.get(out) {
            Some(bias) => sum + bias,
            None => (sum - mean[out]) / (variance[out] + 1e-5).sqrt() * gamma[out] + beta[out],
        })
    };
    values(&conv.weights).chunks(9 * input.len()).enumerate().map(channel).collect()
}

fn dense(weights: &Layer, bias: &Layer, input: &[f64]) -> Vec<f64> {
    let output = |(row, bias): (&[f64], f64)| {
        bias + row.iter().zip(input).map(|(weight, value)| weight * value).sum::<f64>()
    };
    values(weights).chunks(input.len()).zip(values(bias)).map(output).collect()
}

fn block(Residual { first, second, excitation }: &Residual, input: &[Plane]) -> Vec<Plane> {
    let planes = convolve(second, &relu(&convolve(first, input)));
    let means: Vec<_> = planes.iter().map(|plane| plane.as_flattened().iter().sum::<f64>() / 64.0).collect();
    let squeezed = dense(&excitation.first_weights, &excitation.first_bias, &means);
    let squeezed: Vec<_> = squeezed.iter().map(|value| value.max(0.0)).collect();
    let gates = dense(&excitation.second_weights, &excitation.second_bias, &squeezed);
    let value = |channel: usize, rank: usize, file: usize| {
        let gated = planes[channel][rank][file] / (1.0 + (-gates[channel]).exp());
        (gated + gates[planes.len() + channel] + input[channel][rank][file]).max(0.0)
    };
    let plane = |channel| std::array::from_fn(|rank| std::array::from_fn(|file| value(channel, rank, file)));
    (0..planes.len()).map(plane).collect()
}

/// The network's input planes. `fens` are those of the whole game, oldest first.
fn input(fens: &[String]) -> Vec<Plane> {
    let fields: Vec<_> = fens[fens.len() - 1].split(' ').collect();
    let is_black = fields[1] == "b";
    let full_if = |is_so: bool| [[f64::from(is_so); 8]; 8];
    let without_counters = |fen: &str| fen.split(' ').take(4).collect::<Vec<_>>().join(" ");
    let mut planes = Vec::new();
    for plies_ago in 0..8 {
        if plies_ago >= fens.len() && fens[0].starts_with(START) {
            planes.extend([full_if(false); 13]);
            continue;
        }
        let index = (fens.len() - 1).saturating_sub(plies_ago);
        let spread = |symbol: char| symbol.to_digit(10).map_or(vec![symbol], |gap| vec![' '; gap as usize]);
        let board = fens[index].split(' ').next().expect("a board");
        let from_the_top: Vec<Vec<_>> =
            board.split('/').map(|row| row.chars().flat_map(spread).collect()).collect();
        for letter in if is_black { "pnbrqkPNBRQK" } else { "PNBRQKpnbrqk" }.chars() {
            let row = |rank: usize| &from_the_top[if is_black { rank } else { 7 - rank }];
            planes.push(std::array::from_fn(|rank| {
                std::array::from_fn(|file| f64::from(row(rank)[file] == letter))
            }));
        }
        planes.push(full_if(
            fens[..index].iter().any(|fen| without_counters(fen) == without_counters(&fens[index])),
        ));
    }
    planes.extend(
        if is_black { "qkQK" } else { "QKqk" }.chars().map(|right| full_if(fields[2].contains(right))),
    );
    planes.extend([
        full_if(is_black),
        [[fields[4].parse().expect("a counter"); 8]; 8],
        full_if(false),
        full_if(true),
    ]);
    planes
}

/// A move's logit. `uci` has castling as the king's move onto its rook.
fn logit(policy: &[Plane], uci: &str, is_black: bool) -> f64 {
    let letters = uci.as_bytes();
    let file = |index: usize| i32::from(letters[index] - b'a');
    let rank = |index: usize| i32::from(if is_black { b'8' - letters[index] } else { letters[index] - b'1' });
    let step = (file(2) - file(0), rank(3) - rank(1));
    let lines = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
    let slides =
        lines.into_iter().flat_map(|(files, ranks)| (1..8).map(move |far| (files * far, ranks * far)));
    let mut steps = slides.chain([(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]);
    let plane = match letters.get(4).and_then(|letter| b"rbq".iter().position(|other| other == letter)) {
        Some(piece) => 64 + 3 * (step.0 + 1) as usize + piece,
        None => steps.position(|other| other == step).expect("a step"),
    };
    policy[plane][rank(1) as usize][file(0) as usize]
}

/// The chance of each of `moves`, which are all the legal ones.
pub fn chances(weights: &Weights, fens: &[String], moves: &[String]) -> Vec<f64> {
    let mut planes = relu(&convolve(&weights.input, &input(fens)));
    for residual in &weights.residuals {
        planes = block(residual, &planes);
    }
    let policy = convolve(&weights.second_policy, &relu(&convolve(&weights.first_policy, &planes)));
    let is_black = fens[fens.len() - 1].contains(" b ");
    let odds: Vec<_> = moves.iter().map(|uci| logit(&policy, uci, is_black).exp()).collect();
    odds.iter().map(|odd| odd / odds.iter().sum::<f64>()).collect()
}
