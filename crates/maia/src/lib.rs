//! Maia's networks, by the University of Toronto's CSSLab. Each predicts the moves of lichess players of one rating.

mod encoding;
pub mod file;
mod layers;

use layers::{Convolution, ResidualBlock, relu};
use shakmaty::{Chess, Move, Position};

pub struct Network {
    input: Convolution,
    blocks: Vec<ResidualBlock>,
    first_policy: Convolution,
    second_policy: Convolution,
}

impl Network {
    /// The chance of each legal move after `moves`, the likeliest first. The network knows only standard chess.
    pub fn policy(&self, start: &Chess, moves: &[Move]) -> Vec<(Move, f32)> {
        let history = encoding::History::new(start, moves);
        let mut features = relu(self.input.apply(&history.planes()));
        for block in &self.blocks {
            features = block.apply(&features);
        }
        let logits = self.second_policy.apply(&relu(self.first_policy.apply(&features)));

        let position = history.present();
        let with_logit = |legal: Move| (legal, logits[encoding::entry(legal, position.turn())]);
        let mut policy: Vec<_> = position.legal_moves().into_iter().map(with_logit).collect();
        policy.sort_by(|one, other| other.1.total_cmp(&one.1));
        softmax(&mut policy);
        policy
    }
}

/// Turns logits into chances. The first logit must be the largest.
fn softmax(policy: &mut [(Move, f32)]) {
    let largest = policy.first().map_or(0.0, |&(_, logit)| logit);
    let sum: f32 = policy.iter().map(|(_, logit)| (logit - largest).exp()).sum();
    for (_, value) in policy {
        *value = (*value - largest).exp() / sum;
    }
}
