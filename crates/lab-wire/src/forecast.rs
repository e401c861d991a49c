//! What a run is likely to cost, found without calling any model.

use std::{
    fmt,
    ops::{Add, Mul},
};

use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Forecast {
    /// The players that call a paid service.
    pub players: Vec<PlayerForecast>,
    /// The cost of all the players, in dollars. Null if a price is unknown.
    pub cost_usd: Option<Span>,
    /// How long the run is likely to take. Null if nobody calls a service.
    pub hours: Option<Span>,
    pub assumptions: Vec<String>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct PlayerForecast {
    #[serde(flatten)]
    pub price: PlayerPrice,
    /// Word for word, what a model is asked in the run's first position.
    pub prompt: Option<String>,
    pub games: Span,
    pub requests: Span,
    /// The player's cost in dollars. Null if its price is unknown.
    pub cost_usd: Option<Span>,
    /// The assumptions that these ranges rest on.
    pub assumes: String,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct PlayerPrice {
    pub player: String,
    /// Dollars for a million tokens.
    pub price_in: Option<f64>,
    pub price_out: Option<f64>,
    /// Where the prices are from and how old they are, or why there are none.
    pub price_source: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, ToSchema)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self::new(change(self.low), change(self.high))
    }

    /// The range as text, with `unit` before each figure. Small figures keep two significant digits.
    fn in_words(self, unit: &str) -> String {
        let word = |figure: f64| {
            let decimals = if figure == 0.0 { 0.0 } else { (1.0 - figure.log10().floor()).clamp(0.0, 6.0) };
            let is_whole = figure.fract() == 0.0;
            format!("{unit}{figure:.*}", if is_whole { 0 } else { decimals as usize })
        };
        if self.low == self.high {
            word(self.low)
        } else {
            format!("{} to {}", word(self.low), word(self.high))
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_words(""))
    }
}

impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }
}

impl Mul for Span {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.low * other.low, self.high * other.high)
    }
}

impl Mul<f64> for Span {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        self.map(|figure| figure * factor)
    }
}

impl PlayerPrice {
    pub fn in_words(&self) -> String {
        match self.price_in.zip(self.price_out) {
            Some((input, output)) => {
                format!("${input} in and ${output} out, for a million tokens ({})", self.price_source)
            }
            None => self.price_source.clone(),
        }
    }
}

impl PlayerForecast {
    /// The forecast as pairs of a label and its text.
    pub fn facts(&self) -> Vec<(String, String)> {
        let facts = [
            ("Price", self.price.in_words()),
            ("Games", self.games.to_string()),
            ("Requests", self.requests.to_string()),
            ("Cost", dollars(self.cost_usd)),
            ("Assumes", self.assumes.clone()),
        ];
        facts.map(|(label, text)| (label.into(), text)).into()
    }
}

impl Forecast {
    pub fn in_all(&self) -> String {
        match self.hours {
            Some(hours) => format!("In all: {}, and {}.", dollars(self.cost_usd), duration(hours)),
            None => "No player calls a paid service, so this run costs nothing.".into(),
        }
    }
}

fn duration(hours: Span) -> String {
    let minutes = hours * 60.0;
    if minutes.high < 1.0 {
        "under a minute".into()
    } else if hours.high < 2.0 {
        format!("{} minutes", minutes.map(f64::ceil))
    } else {
        format!("{hours} hours")
    }
}

fn dollars(cost: Option<Span>) -> String {
    cost.map_or("an unknown sum".into(), |cost| cost.in_words("$"))
}

impl fmt::Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for player in &self.players {
            writeln!(f, "{}", player.price.player)?;
            for line in player.prompt.iter().flat_map(|prompt| prompt.lines()) {
                writeln!(f, "  | {line}")?;
            }
            for (label, text) in player.facts() {
                writeln!(f, "{:<10}{text}", label + ":")?;
            }
            writeln!(f)?;
        }

        writeln!(f, "{}", self.in_all())?;
        for assumption in &self.assumptions {
            writeln!(f, "{assumption}")?;
        }
        write!(f, "This was a dry run: no model was called, and nothing was stored.")
    }
}
