//! A run's games, a row for each move.

use game::{Finished, GameId, PlayerSpec, Rung, Usage, pgn::Format, write_fen};
use serde::{Deserialize, Serialize};
use shakmaty::Position;
use utoipa::{IntoParams, ToSchema};

use wire::{Explained, MoveList, Reason, Review, Side, Try, Verdict};

/// One move of a run's game. Every row has every field, so that a table can be made of them.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct MoveRow {
    /// The id of the match, the rating or the pairing.
    pub run: String,
    pub game: GameId,
    /// The game's round, as `3.2`.
    pub round: String,
    /// The game's result, as `1-0`.
    pub result: &'static str,
    pub ply: usize,
    /// The position before the move.
    pub fen: String,
    pub color: Side,
    pub player: String,
    /// The rung of the ladder that plays in this game, on either side. Null if none does, or if both sides are rungs.
    pub rung: Option<u8>,
    /// `uci` and `san` are null in the one further row of a model whose tries found no move.
    pub uci: Option<String>,
    pub san: Option<String>,
    /// The run imposed the move, as part of the opening.
    pub book: bool,
    pub think_ms: Option<u64>,
    pub tries: Vec<Try>,
    /// What a model's tries, or Jev's judgement, used.
    pub usage: Option<Usage>,
    pub tactical_reasoning: Option<String>,
    pub strategic_reasoning: Option<String>,
    pub mock: bool,
    /// What the move gave away, by a review. Without one, this, `best`, `verdict` and `reason` are null.
    pub loss_cp: Option<i32>,
    /// Stockfish's move, in SAN.
    pub best: Option<String>,
    /// The review's verdict. It is also null for a book move.
    pub verdict: Option<Verdict>,
    pub reason: Option<Reason>,
}

#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ExportQuery {
    /// `1` has Stockfish review each game, for `loss_cp`, `best`, `verdict` and `reason`. That takes seconds for each.
    pub review: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PgnQuery {
    /// Default `standard`.
    #[param(inline)]
    pub format: Option<Format>,
}

impl MoveRow {
    pub fn all(id: &GameId, finished: Finished, review: Option<&Review>) -> Vec<Self> {
        let game = finished.game();
        let pairing = game.setup().pairing.as_ref();
        let mut position = game.log().start().clone();
        let rungs = game.seats().as_ref().map(|seat| seat.spec().and_then(PlayerSpec::rung));
        let rung = rungs.white.xor(rungs.black).map(Rung::get);
        let mut rows = Vec::new();
        let row = |number: usize, fen, tries: Vec<Try>| {
            let color = game.log().color_of(number);
            let reviewed = review.and_then(|review| review.plies.get(number - 1));
            // A move of the opening book is not the player's own, so it gets no blame.
            let judged = reviewed.filter(|_| review.is_some_and(|review| number > review.book_plies));
            let total = |mut sum: Usage, more| {
                sum += more;
                sum
            };
            Self {
                run: pairing.map(|pairing| pairing.match_id.clone()).unwrap_or_default(),
                game: id.clone(),
                round: pairing.map(|pairing| pairing.round.to_string()).unwrap_or_default(),
                result: finished.ending().result(),
                ply: number,
                fen,
                color: color.into(),
                player: wire::Roster::of(game.seats()).title(color),
                rung,
                uci: None,
                san: None,
                book: number <= game.setup().opening.len(),
                think_ms: tries.iter().map(|one| one.think_ms).reduce(|sum, more| sum + more),
                usage: tries.iter().map(|one| one.usage).reduce(total),
                tries,
                tactical_reasoning: None,
                strategic_reasoning: None,
                mock: false,
                loss_cp: reviewed.map(|ply| ply.loss_cp),
                best: reviewed.map(|ply| ply.best.clone()),
                verdict: judged.map(|ply| ply.verdict),
                reason: judged.and_then(|ply| ply.reason.clone()),
            }
        };

        let MoveList { moves, other_tries } = MoveList::after(game, 0);
        for (ply, Explained { recorded, judgement, tries }) in game.log().after(0).zip(moves) {
            let row = row(ply.number, write_fen(&position), tries);
            rows.push(Self {
                uci: Some(recorded.entry.uci),
                san: Some(recorded.entry.san),
                think_ms: ply.thought.filter(|_| !row.book).map(|span| span.as_millis() as u64),
                usage: row.usage.or(judgement.map(|judgement| judgement.usage)),
                tactical_reasoning: recorded.hindsight.tactical_reasoning,
                strategic_reasoning: recorded.hindsight.strategic_reasoning,
                mock: recorded.entry.mock,
                ..row
            });
            position.play_unchecked(ply.played);
        }

        if !other_tries.is_empty() {
            rows.push(row(game.log().len() + 1, write_fen(&position), other_tries));
        }
        rows
    }

    /// Writes the rows as JSON Lines.
    pub fn lines(rows: &[Self]) -> String {
        rows.iter().map(|row| serde_json::to_string(row).unwrap_or_default() + "\n").collect()
    }
}
