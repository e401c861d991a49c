//! How formats 2 to 5 spelled machines, before each was a spec. It is only read.

use game::{Amendment, EngineSetting, PlayerSpec, Rung, Usage};
use serde_json::{Map, Value};

use super::DatabaseError;

const WEIGHTS: [&str; 9] = [
    "search",
    "choice",
    "quality",
    "safety",
    "activity",
    "kingPressure",
    "kingSafety",
    "pawnStructure",
    "endgameTechnique",
];

/// The spec of a seat of an older format, or `None` if the seat is no machine's. An outside engine's program
/// was kept only with its match.
pub fn spec(
    kind: &str,
    setting: EngineSetting,
    strategy: Option<Map<String, Value>>,
    rung: Option<Rung>,
) -> Option<PlayerSpec> {
    match kind {
        "engine" => Some(setting.spec(Vec::new())),
        "sparring" => Some(rung.unwrap_or_default().spec()),
        "uci" => Some(PlayerSpec::new(kind, "", Vec::new())),
        "jev" => {
            let mut strategy = strategy?;
            let preset = strategy.remove("preset")?;
            let weights = strategy.remove("weights")?;
            Some(PlayerSpec::new(
                kind,
                preset.as_str()?,
                options(weights.as_object()?).chain(options(&strategy)).collect(),
            ))
        }
        _ => None,
    }
}

/// The amendment that a change of Jev's strategy stands for. A new preset brought its own weights.
pub fn amendment(preset: Option<String>, weights: &Map<String, Value>) -> Amendment {
    let dropped = preset.iter().flat_map(|_| WEIGHTS).map(String::from).collect();
    Amendment { argument: preset, dropped, options: options(weights).collect() }
}

/// What Jev's move cost, and whether a mock had a part in it.
pub fn spending(judgement: &Value) -> Result<(Usage, bool), DatabaseError> {
    let mock = judgement["mock"] == true || judgement["plan"]["mock"] == true;
    Ok((serde_json::from_value(judgement["usage"].clone())?, mock))
}

fn options(fields: &Map<String, Value>) -> impl Iterator<Item = (String, String)> {
    fields.iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.clone(), value.to_string()))
}
