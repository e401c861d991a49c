//! The list of models' prices. It is pydantic's `genai-prices`, as bundled or as `prices update` has fetched it.

use std::{
    fs,
    path::Path,
    sync::LazyLock,
    time::{Duration, SystemTime},
};

use game::Moment;
pub use genai_prices::REMOTE_DATA_URL as LIST_URL;
use genai_prices::{Calculator, PriceRequest, Usage, UsageKey};

use crate::Tokens;

/// 30 October 2026, when the bundled list was published. It goes with the version in `Cargo.toml`.
const BUNDLED_DATE: Duration = Duration::from_secs(1_793_318_400);
const DAY: u64 = 86_400;

pub struct PriceList {
    /// The fetched list, or `None` for the bundled one.
    fetched: Option<Calculator>,
    date: SystemTime,
}

/// Whose prices are meant.
#[derive(Debug, Clone, Copy)]
pub enum Seller<'a> {
    /// A provider, by its id in the list.
    Named(&'a str),
    /// A provider, by the URL of its API.
    At(&'a str),
}

impl PriceList {
    pub fn bundled() -> &'static Self {
        static BUNDLED: LazyLock<PriceList> =
            LazyLock::new(|| PriceList { fetched: None, date: SystemTime::UNIX_EPOCH + BUNDLED_DATE });
        &BUNDLED
    }

    pub fn of_json(json: &[u8], date: SystemTime) -> Result<Self, String> {
        let list =
            Self { fetched: Some(Calculator::from_json(json).map_err(|error| error.to_string())?), date };
        if list.models() == 0 { Err("it lists no model".into()) } else { Ok(list) }
    }

    /// Reads a fetched list. Returns `None` if there is no such file, or it is older than the bundled list.
    pub fn read(path: &Path) -> Result<Option<Self>, String> {
        let date = fs::metadata(path).and_then(|file| file.modified()).ok();
        let Some(date) = date.filter(|&date| date > Self::bundled().date) else { return Ok(None) };
        Self::of_json(&fs::read(path).map_err(|error| error.to_string())?, date).map(Some)
    }

    pub fn models(&self) -> usize {
        self.calculator().providers().map(|provider| provider.models().count()).sum()
    }

    /// Describes the list, as in `the bundled list of 2026-10-30, 61 days old`.
    pub fn in_words(&self) -> String {
        let since_1970 = self.date.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let day = Moment(since_1970.as_millis() as u64).to_string();
        let days = self.date.elapsed().unwrap_or_default().as_secs() / DAY;
        let kind = if self.fetched.is_some() { "fetched" } else { "bundled" };
        format!("the {kind} list of {day:.10}, {days} days old")
    }

    /// What `tokens` cost in dollars, at today's prices. Returns `None` unless the list has this very model.
    pub fn cost(&self, seller: Seller, model: &str, tokens: Tokens, tier: Option<&str>) -> Option<f64> {
        let cached = tokens.cached.min(tokens.input);
        let counts = [
            (UsageKey::INPUT_TOKENS, tokens.input),
            (UsageKey::CACHE_READ_TOKENS, cached),
            (UsageKey::CACHE_WRITE_TOKENS, tokens.cache_written.min(tokens.input - cached)),
            (UsageKey::OUTPUT_TOKENS, tokens.output),
        ];
        let usage = Usage::from(counts.map(|(key, count)| (key, count as f64)));

        let request = || match seller {
            Seller::Named(id) => PriceRequest::new(model, &usage).with_provider_id(id),
            Seller::At(url) => PriceRequest::new(model, &usage).with_provider_api_url(url),
        };
        let listed = self.calculator().calculate(&request()).ok();
        let standard = listed.filter(|price| is_one_model(model, &price.model_id))?.total_price;

        let Some(tier) = tier.filter(|tier| ["flex", "priority", "fast"].contains(tier)) else {
            return Some(standard);
        };
        let tiered = self.calculator().calculate(&request().with_price_context("service_tier", tier)).ok()?;
        // Where the list has no price for a tier it gives the standard one. Flex is half of that, and the others unknown.
        match tiered.total_price != standard || standard == 0.0 {
            true => Some(tiered.total_price),
            false => (tier == "flex").then_some(standard / 2.0),
        }
    }

    fn calculator(&self) -> &Calculator {
        self.fetched.as_ref().unwrap_or_else(|| Calculator::bundled())
    }
}

/// The list matches names by pattern, so a new model can match an older one. Two names are one model only if they differ
/// in no more than punctuation, the order of words, and a date or a stage at the end.
fn is_one_model(name: &str, listed: &str) -> bool {
    essence(name) == essence(listed)
}

/// A name's words in the order of the alphabet, and its numbers as they stand.
fn essence(name: &str) -> (Vec<String>, Vec<String>) {
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let ends_it = |part: &str| is_number(part) && part.len() >= 3 || ["latest", "preview"].contains(&part);
    let name = name.to_lowercase();
    let parts = name.split(|symbol: char| !symbol.is_alphanumeric()).take_while(|part| !ends_it(part));
    let (mut numbers, mut words): (Vec<_>, Vec<_>) =
        parts.map(String::from).partition(|part| is_number(part));
    numbers.pop_if(|last| last == "0");
    words.sort();
    (words, numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(seller: &str, model: &str) -> Option<f64> {
        let tokens = Tokens { input: 1000, output: 1000, ..Tokens::default() };
        PriceList::bundled().cost(Seller::Named(seller), model, tokens, None)
    }

    #[test]
    fn no_listed_model_lends_its_price_to_a_successor_or_a_variant() {
        let mut tried = 0;
        let sellers = Calculator::bundled()
            .providers()
            .filter(|seller| ["openai", "anthropic", "google"].contains(&seller.id()));
        for seller in sellers {
            for id in seller
                .models()
                .map(|model| model.id())
                .filter(|id| !id.contains("latest") && !id.contains("preview"))
            {
                let is_dated = id.split('-').any(|part| part.len() >= 3 && part.parse::<u32>().is_ok());
                for ending in ["-77", ".77", "-ultra"].into_iter().filter(|_| !is_dated) {
                    assert_eq!(cost(seller.id(), &format!("{id}{ending}")), None, "{id}{ending}");
                    tried += 1;
                }
            }
        }
        assert!(tried > 200);
    }

    #[test]
    fn a_dated_version_has_its_models_price() {
        for model in ["claude-opus-4-7", "claude-opus-4-5-20251101"] {
            assert!(cost("anthropic", model).is_some_and(|cost| (cost - 0.03).abs() < 1e-12), "{model}");
        }
        assert_eq!(cost("openai", "gpt-5.4-2026-03-05"), cost("openai", "gpt-5.4"));
        assert!(cost("anthropic", "claude-opus-4-20250514").is_some());
    }
}
