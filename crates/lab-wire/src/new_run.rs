//! A run as it is asked for, by a request, a tool, a form or a command.

use game::PlayerSpec;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use wire::{ApiError, Read, read};

use crate::{RunKind, Term, Terms};

const ANY_PLAYER: &str = "A spec such as `stockfish:5`, `agent,name=Mine` or `jev:balanced,search=0.6`, or a name; \
    `GET /api/players` lists both.";

#[derive(Debug, Clone)]
pub struct NewRun {
    pub kind: RunKind,
    pub players: Vec<PlayerSpec>,
    pub terms: Terms,
    /// The text of a file of puzzles, if a request brings one.
    pub puzzle_text: Option<String>,
    /// The player whose mistakes are to be the puzzles.
    pub mistakes_of: Option<String>,
    /// Only a forecast is wanted.
    pub is_dry_run: bool,
}

#[derive(Deserialize)]
struct TwoPlayers {
    a: PlayerSpec,
    b: PlayerSpec,
}

#[derive(Deserialize)]
struct PlayersToRate {
    player: Option<PlayerSpec>,
    #[serde(default)]
    players: Vec<PlayerSpec>,
}

#[derive(Deserialize)]
struct ManyPlayers {
    players: Vec<PlayerSpec>,
}

#[derive(Deserialize)]
struct DryRun {
    dry_run: Option<bool>,
}

#[derive(Deserialize)]
struct Solver {
    player: PlayerSpec,
    text: Option<String>,
    mistakes_of: Option<String>,
}

impl NewRun {
    pub fn new(kind: RunKind, players: Vec<PlayerSpec>, terms: Terms) -> Self {
        Self { kind, players, terms, puzzle_text: None, mistakes_of: None, is_dry_run: false }
    }

    pub fn read(kind: RunKind, mut fields: Map<String, Value>) -> Result<Read<Self>, ApiError> {
        let Read { request: terms, mut warnings } = Terms::take(kind, &mut fields)?;
        let DryRun { dry_run } = read(Map::from_iter(fields.remove_entry("dry_run")))?.request;

        let of = |players| Self { is_dry_run: dry_run == Some(true), ..Self::new(kind, players, terms) };
        let rest = match kind {
            RunKind::Match => read(fields)?.map(|TwoPlayers { a, b }| of(vec![a, b])),
            RunKind::Rating => read(fields)?
                .map(|PlayersToRate { player, players }| of(player.into_iter().chain(players).collect())),
            RunKind::Tournament => read(fields)?.map(|ManyPlayers { players }| of(players)),
            RunKind::Puzzles => read(fields)?.map(|Solver { player, text, mistakes_of }| Self {
                puzzle_text: text,
                mistakes_of,
                ..of(vec![player])
            }),
        };

        if kind == RunKind::Rating && rest.request.players.is_empty() {
            return Err(ApiError::field("player", "it is required, or else `players`"));
        }
        if rest.request.puzzle_text.is_some() && rest.request.mistakes_of.is_some() {
            return Err(ApiError::field("mistakes_of", "give a player or the text of puzzles, not both"));
        }

        warnings.extend(rest.warnings);
        Ok(Read { request: rest.request, warnings })
    }
}

impl RunKind {
    /// The field of a request that names the player at this place, from 0.
    pub fn player_field(self, place: usize) -> &'static str {
        match self {
            Self::Match if place == 0 => "a",
            Self::Match => "b",
            Self::Rating | Self::Puzzles => "player",
            Self::Tournament => "players",
        }
    }

    /// The JSON Schema of a request for this kind of run.
    pub fn request_schema(self) -> Value {
        let text = |description: &str| json!({"type": "string", "description": description});
        let mut properties = match self {
            Self::Match => {
                json!({"a": text(ANY_PLAYER), "b": text("The other player. The score is from a's side.")})
            }
            Self::Rating | Self::Puzzles => json!({"player": text(ANY_PLAYER)}),
            Self::Tournament => {
                let description = "From 2 to 32, each as `a` of a match.";
                json!({"players": {"type": "array", "items": {"type": "string"}, "description": description}})
            }
        };

        let mut required: Vec<_> = properties.as_object().into_iter().flat_map(Map::keys).cloned().collect();
        if self == Self::Rating {
            required.clear();
            let description = "In place of `player`, up to 32 that are rated under one budget.";
            properties["players"] =
                json!({"type": "array", "items": {"type": "string"}, "description": description});
        }
        if self == Self::Puzzles {
            properties["text"] = text(
                "Rows of the Lichess database's CSV, or an EPD suite with `bm` or `am`. Default: fresh puzzles.",
            );
            properties["mistakes_of"] =
                text("In place of `text`, the name of a player whose own mistakes are the puzzles.");
        }

        let description = "Start nothing, and give each model's prompt, price and likely cost.";
        properties["dry_run"] = json!({"type": "boolean", "description": description});
        for term in Terms::declared(self) {
            properties[term.name] = term.schema(Term::help);
        }
        json!({"type": "object", "required": required, "properties": properties})
    }
}
