//! What a model is told about the tools. It pays for every word on every turn, so they are few.

use game::{DrawAction, Engine, Rung, Variant, keywords, pgn::Include};
use jev::Preset;
use lab_wire::{Input, RunKind, Term, Terms};
use players::{Origin, patterns};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde::Serialize;
use serde_json::{Value, json};
use wire::{ErrorCode, HintKind, SeatChoice, Side};

pub const INSTRUCTIONS: &str = "Play chess: start_game or join_game, then make_move until the game is over, then \
    transcript. Each answer shows the position that you must reply to. When it says \"waiting on\", call wait. A \
    refused call changes nothing.";

keywords! {
    pub enum ToolName {
        StartGame = "start_game",
        JoinGame = "join_game",
        Look = "look",
        MakeMove = "make_move",
        Wait = "wait",
        SuggestMove = "suggest_move",
        Hint = "hint",
        Draw = "draw",
        Resign = "resign",
        Transcript = "transcript",
        Review = "review",
        StartMatch = "start_match",
        StartPuzzles = "start_puzzles",
        StartTournament = "start_tournament",
        NextMatchGame = "next_match_game",
    }
}

/// An argument's name and its JSON schema.
type ToolArgument = (&'static str, Value);

impl ToolName {
    pub fn describe(self) -> Tool {
        let color = || one_of("color", &[Side::White, Side::Black], "The side that you play");
        let timeout = || field("timeout", "number", "Seconds to wait for your turn, up to 55. Default 25");
        let a_move = || vec![color(), field("move", "string", "SAN or UCI: Nf3, O-O, e7e8q")];
        let notes = || {
            vec![
                field("chat", "string", "A public line"),
                field("tactical_reasoning", "string", "Checks, captures and threats. Private until the end"),
                field("strategic_reasoning", "string", "Your plan. Private until the end"),
                field("ply", "integer", "The number that this move would get, from 1. It makes a retry safe"),
                timeout(),
            ]
        };

        let (description, required, mut optional) = match self {
            Self::StartGame => (
                "Start a game on the main table, in place of the one there. By default you play White against an engine.",
                Vec::new(),
                new_game_fields(),
            ),
            Self::JoinGame => (
                "Take an agent's seat in a game that has started, and see the position.",
                vec![color()],
                vec![field("name", "string", "Your name")],
            ),
            Self::Look => (
                "See the position, its tactics and your hint budget. It costs nothing.",
                Vec::new(),
                vec![
                    color(),
                    field("legal", "boolean", "List every legal move"),
                    field("brief", "boolean", "Leave out the board"),
                ],
            ),
            Self::MakeMove => (
                "Play a move, wait for the reply, and see the new position. A trainee must send both reasonings.",
                a_move(),
                notes(),
            ),
            Self::Wait => {
                ("Wait for your turn or the end, and see the position.", vec![color()], vec![timeout()])
            }
            Self::SuggestMove => (
                "As a centaur, suggest a move with both reasonings, and wait while the person decides and the opponent replies.",
                a_move(),
                notes(),
            ),
            Self::Hint => (
                "Spend a hint on your turn: an engine's move, or who is winning. You still make your own move.",
                vec![color()],
                vec![
                    one_of("kind", HintKind::ALL, "Default move"),
                    field("level", "integer", "10 or 20. Required for a move hint"),
                    one_of("engine", Engine::ALL, "Default gnuchess"),
                ],
            ),
            Self::Draw => (
                "Offer, accept or decline a draw.",
                vec![color(), one_of("action", DrawAction::ALL, "What to do")],
                Vec::new(),
            ),
            Self::Resign => ("Resign: the other side wins.", vec![color()], Vec::new()),
            Self::Transcript => (
                "A finished game as PGN, with chat, reasoning and evaluations.",
                Vec::new(),
                vec![one_of("include", Include::ALL, "moves leaves out the comments")],
            ),
            Self::Review => (
                "Stockfish's verdict on a finished game: accuracy, and each mistake with the better move.",
                Vec::new(),
                Vec::new(),
            ),
            Self::StartMatch => (
                "Start a match of many games, or with no opponent get a rating. Then call next_match_game.",
                vec![field("a", "string", "agent,name=NAME is you")],
                [
                    vec![field("b", "string", &patterns(Origin::Request))],
                    terms(RunKind::Rating),
                    terms(RunKind::Match),
                ]
                .concat(),
            ),
            Self::StartPuzzles => (
                "Start a match of puzzles. Each is a short game, which a wrong move ends. Then call next_match_game.",
                vec![field("player", "string", "agent,name=NAME is you")],
                terms(RunKind::Puzzles),
            ),
            Self::StartTournament => (
                "Start a round robin. An agent's key is named by its place, from 1. Then call next_match_game.",
                vec![(
                    "players",
                    json!({"type": "array", "items": {"type": "string"}, "description": "Each as in start_match"}),
                )],
                terms(RunKind::Tournament),
            ),
            Self::NextMatchGame => (
                "Get your next game of a match, or its report. Play that game to its end, then call this again.",
                vec![field("match", "string", "The match's id"), field("token", "string", "Your key")],
                vec![
                    timeout(),
                    field("slot", "integer", "To play several games at once, each has a number from 0"),
                ],
            ),
        };

        let starts =
            matches!(self, Self::StartGame | Self::StartMatch | Self::StartPuzzles | Self::StartTournament);
        if !starts && self != Self::NextMatchGame {
            optional.push(field("game", "string", "A game's id. Default: the main table"));
            optional.push(field("token", "string", "Your seat's token in a private game"));
        }
        let reads_only = matches!(self, Self::Look | Self::Wait | Self::Transcript | Self::Review);
        Tool::new(self.as_str(), description, schema(required, optional))
            .with_annotations(ToolAnnotations::new().read_only(reads_only).open_world(false))
    }
}

/// The fields of a new game that the model is told of. Any other field of a new game is read too.
fn new_game_fields() -> Vec<ToolArgument> {
    let seconds = json!({"type": "number"});
    vec![
        one_of("white", SeatChoice::ALL, "Default api-user, which is you. web-user is a person at the board"),
        one_of("black", SeatChoice::ALL, "Default engine"),
        field("white_player", "string", "In place of white: a spec such as stockfish:5, or a name"),
        field("black_player", "string", "Likewise"),
        field("white_name", "string", "Shown on the board"),
        field("black_name", "string", "Shown on the board"),
        one_of("engine", Engine::ALL, "For an engine seat"),
        field("level", "integer", "For an engine seat: 0 to 20"),
        one_of("strategy", Preset::ALL, "For a jev seat"),
        field("rung", "integer", &format!("For a sparring seat: 0 (random) to {}", Rung::TOP)),
        one_of("variant", Variant::ALL, "GNU Chess plays only standard"),
        field("fen", "string", "Start from this position"),
        field("pgn", "string", "Start after these moves"),
        (
            "clock",
            json!({"type": "object", "properties": {"initial": seconds, "increment": seconds}, "description": "In seconds"}),
        ),
        field("beside", "boolean", "Leave the main table alone; then pass the game's id to every call"),
        field("private", "boolean", "Beside the main table, with a token for each seat"),
    ]
}

/// The terms of a kind of run, as arguments. A term's label stands in for its help, and its shorthand for its object.
fn terms(kind: RunKind) -> Vec<ToolArgument> {
    let in_brief = |term: &Term| match term.input {
        Input::Switch(value) => format!("{value}: {}", term.label),
        _ => term.label.to_owned(),
    };
    let as_field = |term: Term| match term.input {
        Input::Shorthand { pattern, .. } => field(term.name, "string", pattern),
        _ => (term.name, term.schema(in_brief)),
    };
    Terms::declared(kind).into_iter().map(as_field).collect()
}

fn field(name: &'static str, kind: &str, description: &str) -> ToolArgument {
    (name, json!({"type": kind, "description": description}))
}

fn one_of(name: &'static str, words: &[impl Serialize], description: &str) -> ToolArgument {
    (name, json!({"type": "string", "enum": words, "description": description}))
}

fn schema(required: Vec<ToolArgument>, optional: Vec<ToolArgument>) -> JsonObject {
    let names: Vec<_> = required.iter().map(|&(name, _)| name).collect();
    let properties: JsonObject =
        required.into_iter().chain(optional).map(|(name, field)| (name.into(), field)).collect();
    [("type", json!("object")), ("properties", properties.into()), ("required", names.into())]
        .into_iter()
        .map(|(name, value)| (name.into(), value))
        .collect()
}

/// Rewords a refusal for a model. The API's refusals name routes and headers as the way out; here it is a tool or an
/// argument.
pub fn in_tool_terms(code: ErrorCode, error: String) -> String {
    let way_out = match code {
        ErrorCode::NotStarted | ErrorCode::NoGame => "call start_game, or pass the id of a game as game",
        ErrorCode::TokenRequired => "pass your seat's token as token",
        ErrorCode::AccessTokenRequired => "start computer-chess mcp with --access-token",
        ErrorCode::WrongTurn => "call wait",
        ErrorCode::StalePly => "call look",
        ErrorCode::GameOver => "call transcript, or start_game; in a match, next_match_game",
        ErrorCode::NoMatch => "check the id",
        ErrorCode::NoHintsLeft => "look shows your budget",
        _ => return error.replace("/suggest", ToolName::SuggestMove.as_str()),
    };
    let first_clause = error.split(';').next().unwrap_or_default();
    format!("{}; {way_out}", first_clause.split(": send the").next().unwrap_or_default())
}
