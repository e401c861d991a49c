//! Examples for the document. The answers come from a real game, so they cannot fall out of date.

use game::{Command, Door, Game, Guard, Moment, Notes, Seat, Setup};
use serde_json::{Value, json};
use shakmaty::{ByColor, Square};
use wire::{Analysis, ApiError, Audience, Detail, LegalMoves, MovesFormat, Quality, Snapshot, State};

const START: Moment = Moment(1_800_000_000_000);

pub fn by_schema() -> impl Iterator<Item = (&'static str, Value)> {
    let requests = [
        ("NewGame", json!({"white": "api-user", "black": "engine", "engine": "stockfish", "level": 3})),
        (
            "MoveRequest",
            json!({"move": "e4", "chat": "Good luck", "tactical_reasoning": "Nothing hangs.", "strategic_reasoning": "Take the centre."}),
        ),
        ("NewMatch", json!({"a": "agent,name=Mine", "b": "sparring:2", "games": 20})),
        ("NewRating", json!({"player": "agent,name=Mine"})),
        ("NewPuzzles", json!({"player": "agent,name=Mine", "count": 20})),
        ("NewTournament", json!({"players": ["agent,name=Mine", "sparring:1", "sparring:2"], "games": 10})),
        ("HintRequest", json!({"level": 10, "engine": "stockfish"})),
        ("PlayerRequest", json!({"player": "white"})),
        ("DrawRequest", json!({"player": "white", "action": "offer"})),
        ("LevelRequest", json!({"level": 5, "color": "black"})),
        ("EngineRequest", json!({"engine": "stockfish"})),
        ("NameRequest", json!({"color": "white", "name": "My agent"})),
        ("QualityRequest", json!({"quality": "fast"})),
        ("StrategyRequest", json!({"color": "black", "strategy": "tactical", "weights": {"search": 0.9}})),
    ];
    requests.into_iter().chain(answers())
}

fn answers() -> [(&'static str, Value); 4] {
    let mut game = Game::new(Setup::new(ByColor::new_with(|_| Seat::agent())), START);
    let play = |text: &str| Command::Play {
        text: text.into(),
        notes: Notes::default(),
        guard: Guard::default(),
        door: Door::Api,
    };
    for text in ["e4", "e5", "Nf3"] {
        let decision = game.decide(play(text), START);
        for event in decision.iter().flatten() {
            game.apply(event);
        }
    }

    let snapshot = Snapshot {
        rematch: None,
        id: "k7mpq2xw9c".to_owned().into(),
        game: game.clone(),
        revision: 0,
        thinking_since: None,
        engine_error: None,
        is_stuck: false,
        quality: Quality::Off,
        eval_error: None,
        eval_source: None,
    };
    [
        (
            "State",
            json!(State::of(&snapshot, Detail::Full, Audience { role: None, now: START, date: START })),
        ),
        ("Analysis", json!(Analysis::of(&game, game.turn()))),
        ("LegalMoves", json!(LegalMoves::of(&game, Some(Square::G8), MovesFormat::Compact))),
        ("ApiError", json!(game.decide(play("Nf5"), START).err().map(ApiError::from))),
    ]
}
