//! What a request has cost.

use game::Usage;

use super::{ChatModel, Prompt, format::Heard};
use crate::{BYTES_IN_A_TOKEN, Tokens, bill};

impl ChatModel {
    /// Of a reply that has come to its end. Prices tell nothing where it has counted no tokens, unless they are zero.
    pub(super) fn bill(&self, heard: &Heard) -> Usage {
        let tokens = heard.tokens.unwrap_or_default();
        let priced = self
            .cost_of(tokens, heard)
            .filter(|&cost| heard.tokens.is_some() || cost == 0.0 && self.is_free());
        Usage {
            reasoning_tokens: tokens.reasoning,
            cost_usd: heard.cost.or(priced),
            ..bill(0, tokens.input, tokens.output, None)
        }
    }

    /// Of a request that was lost. The model may have gone on unheard, so it is taken to have said as much as it
    /// usually does, if that is more than came.
    pub(super) fn estimate(&self, prompt: &Prompt, heard: &Heard) -> Usage {
        let answered = self.memory.answered();
        let counted = heard.tokens.unwrap_or_default();
        let usual_output = answered.output_tokens.checked_div(answered.requests).unwrap_or(0);
        let tokens = Tokens {
            input: if counted.input > 0 { counted.input } else { prompt.likely_tokens() },
            output: usual_output.max(counted.output).max((heard.length() / BYTES_IN_A_TOKEN) as u64),
            ..counted
        };
        let usual_cost = answered.cost_usd.map(|cost| cost / answered.requests.max(1) as f64);
        let cost_usd = heard.cost.or(self.cost_of(tokens, heard)).or(usual_cost);
        Usage { lost_requests: 1, estimated_usd: cost_usd.unwrap_or(0.0), cost_usd, ..Usage::default() }
    }

    fn is_free(&self) -> bool {
        self.settings.prices == Some((0.0, 0.0))
    }

    fn cost_of(&self, tokens: Tokens, _: &Heard) -> Option<f64> {
        bill(0, tokens.input, tokens.output, Some(self.settings.prices?)).cost_usd
    }
}
