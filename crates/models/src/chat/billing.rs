//! What a request costs. A cost that the service reports wins, then the user's prices, and then the list's.

use game::Usage;

use super::{ChatModel, Prompt, Provider, format::Heard};
use crate::{BYTES_IN_A_TOKEN, Prices, Tokens, bill, prices::Seller};

/// The length in tokens of the longest question, with its refused answers.
const LONGEST_QUESTION: u64 = 8192;
/// The length in tokens of the longest answer that any model gives.
const LONGEST_ANSWER: u64 = 128_000;

/// What is known of a model's price before it is asked.
#[derive(Debug, Clone)]
pub struct Quote {
    pub prices: Option<Prices>,
    /// Where the prices are from, or why there are none.
    pub source: String,
}

impl ChatModel {
    pub fn quote(&self) -> Quote {
        const SAMPLE: u64 = 1000;
        let price =
            |tokens| Some((self.cost_of(tokens, &Heard::default())? * 1e12 / SAMPLE as f64).round() / 1e6);
        let input = price(Tokens { input: SAMPLE, ..Tokens::default() });
        let prices = input.zip(price(Tokens { output: SAMPLE, ..Tokens::default() }));

        let list = || self.services.price_list().in_words();
        let source = match (self.settings.prices, prices) {
            (Some(_), _) => "its price_in and price_out".into(),
            (None, Some(_)) if let Some(tier) = self.settings.asked_tier() => {
                format!("{}, at the {tier} tier", list())
            }
            (None, Some(_)) => list(),
            (None, None) if self.settings.provider == Provider::Ollama => {
                "unknown; give price_in and price_out".into()
            }
            (None, None) => format!("not in {}; give price_in and price_out", list()),
        };

        match self.settings.provider {
            Provider::OpenRouter => {
                Quote { prices, source: format!("as OpenRouter reports it; beforehand, {source}") }
            }
            _ => Quote { prices, source },
        }
    }

    /// Whether the cost of the model's requests may turn out to be known. Another server than the provider's may report
    /// it, and an alias is priced as the version that answers.
    pub fn may_be_priced(&self) -> bool {
        let settings = &self.settings;
        let may_be_told = settings.base_url.is_some() || settings.provider == Provider::OpenRouter;
        let is_alias = settings.provider != Provider::Ollama && settings.model.ends_with("-latest");
        may_be_told || is_alias || self.quote().prices.is_some()
    }

    /// The most that one request can cost, if its prices are known.
    pub fn highest_cost(&self) -> Option<f64> {
        let output = self.settings.max_tokens.map_or(LONGEST_ANSWER, u64::from);
        let tokens = Tokens { input: LONGEST_QUESTION, output, ..Tokens::default() };
        // A flex request may be served, and billed, at the standard tier.
        let standard = self.cost_of(tokens, &Heard { tier: Some("default".into()), ..Heard::default() })?;
        Some(self.cost_of(tokens, &Heard::default())?.max(standard))
    }

    /// The usage of a reply that has come to its end. If the reply counted no tokens, its cost is estimated from the
    /// model's earlier answers. With none of those, prices give it a cost only if they are zero.
    pub(super) fn bill(&self, prompt: &Prompt, heard: &Heard) -> Usage {
        let has_counts = heard.tokens.is_some() || heard.cost.is_some();
        if !has_counts && self.memory.answered().output_tokens > 0 {
            return Usage { requests: 1, lost_requests: 0, ..self.estimate(prompt, heard) };
        }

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

    /// Estimates the usage of a request that was lost. The model may have gone on unheard, so it is taken to have said
    /// as much as it usually does, if that is more than came.
    pub(super) fn estimate(&self, prompt: &Prompt, heard: &Heard) -> Usage {
        let answered = self.memory.answered();
        let counted = heard.tokens.unwrap_or_default();
        let (short, long) = self.settings.usual_output();
        let usual_output =
            answered.output_tokens.checked_div(answered.requests).unwrap_or(short.midpoint(long));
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

    fn cost_of(&self, tokens: Tokens, heard: &Heard) -> Option<f64> {
        let settings = &self.settings;
        if settings.prices.is_some() {
            return bill(0, tokens.input, tokens.output, settings.prices).cost_usd;
        }

        // A server of one's own may serve anything under a listed name.
        let seller = match (&settings.base_url, settings.provider) {
            (_, Provider::Ollama) => return None,
            (Some(_), _) => Seller::At(self.base.as_str()),
            (None, Provider::Gemini) => Seller::Named("google"),
            (None, provider) => Seller::Named(provider.as_str()),
        };

        let tier = heard.tier.as_deref().or(settings.asked_tier());
        let mut names = heard.model.iter().chain([&settings.model]);
        names.find_map(|model| self.services.price_list().cost(seller, model, tokens, tier))
    }
}
