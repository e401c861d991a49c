//! The two commands of UCI that have arguments worth reading.

use std::{num::NonZeroU32, time::Duration};

use anyhow::{Context, bail};
use game::{TimeControl, Variant, notation::read_move, read_fen_as};
use shakmaty::{ByColor, Chess, Color, Move, Position};
use wire::Limits;

/// The least time that a player is told of, on its clock and for one move. Told less, Stockfish may stop before it has
/// searched at all, and name any move. Within a shorter time we hurry it ourselves, once it has a line.
const SHORTEST_CLOCK: Duration = Duration::from_secs(15);
pub const SHORTEST_MOVETIME_MS: u64 = 500;

#[derive(Clone, Default)]
pub struct UciPosition {
    pub start: Chess,
    pub moves: Vec<Move>,
}

impl UciPosition {
    /// Reads the words that follow `position`.
    pub fn read(words: &[&str], variant: Variant) -> anyhow::Result<Self> {
        let (head, moves) =
            words.split_at(words.iter().position(|&word| word == "moves").unwrap_or(words.len()));
        let start = match head {
            ["startpos"] => variant.usual_start(),
            ["fen", fields @ ..] => read_fen_as(&fields.join(" "), variant)?,
            _ => bail!("it is position startpos or position fen"),
        };

        let mut position = start.clone();
        let play =
            |typed: &&str| read_move(&position, typed).inspect(|&played| position.play_unchecked(played));
        let moves = moves.iter().skip(1).map(play).collect::<Result<_, _>>().context("in its moves")?;
        Ok(Self { start, moves })
    }
}

pub struct Go {
    pub limits: Limits,
    pub left: ByColor<Option<Duration>>,
    increment: ByColor<Duration>,
    moves_to_go: Option<u32>,
    /// Set if no move may be sent before `stop` or `ponderhit`.
    pub is_open_ended: bool,
}

impl Go {
    /// Reads the words that follow `go`. A clock that has run below zero counts as empty.
    pub fn read(words: &[&str]) -> Self {
        let number = |name: &str| {
            let typed: i64 = words.iter().skip_while(|&&word| word != name).nth(1)?.parse().ok()?;
            Some(u32::try_from(typed.max(0)).unwrap_or(u32::MAX))
        };
        let span = |name: &str| number(name).map(|millis| Duration::from_millis(millis.into()));
        Self {
            limits: Limits {
                depth: number("depth").map(|depth| depth.clamp(1, 64) as u8),
                nodes: number("nodes").map(|nodes| nodes.clamp(1, 1_000_000_000).into()),
                movetime_ms: number("movetime").map(Into::into),
            },
            left: ByColor { white: span("wtime"), black: span("btime") },
            increment: ByColor { white: span("winc"), black: span("binc") }.map(Option::unwrap_or_default),
            moves_to_go: number("movestogo").filter(|&moves| moves > 0),
            is_open_ended: words.contains(&"infinite") || words.contains(&"ponder"),
        }
    }

    /// How long the side to move may search before it is hurried, if it has a clock.
    pub fn time_by_the_clock(&self, turn: Color, overhead: Duration) -> Option<Duration> {
        const SLICES_OF_A_SHORT_CLOCK: u32 = 20;
        let left = self.left[turn]?.saturating_sub(overhead);
        if left >= SHORTEST_CLOCK {
            return Some(left / 2);
        }
        Some((left / SLICES_OF_A_SHORT_CLOCK + self.increment[turn] / 2).min(left / 2))
    }

    /// The time controls under which a player who has made `played` moves stands as the command says, though with
    /// no less than [`SHORTEST_CLOCK`].
    pub fn controls(&self, played: usize, overhead: Duration) -> ByColor<Option<TimeControl>> {
        let moves = self.moves_to_go.and_then(|more| NonZeroU32::new(more.saturating_add(played as u32)));
        ByColor::new_with(|color| {
            Some(TimeControl {
                initial: self.left[color]?.saturating_sub(overhead).max(SHORTEST_CLOCK),
                increment: self.increment[color],
                moves,
            })
        })
    }
}
