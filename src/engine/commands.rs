//! The two commands of UCI that have arguments worth reading.

use std::{num::NonZeroU32, time::Duration};

use anyhow::{Context, bail};
use game::{TimeControl, Variant, notation::read_move, read_fen_as};
use shakmaty::{ByColor, Chess, Move, Position};
use wire::Limits;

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

    /// The time controls under which a player who has made `played` moves stands as the command says.
    pub fn controls(&self, played: usize, overhead: Duration) -> ByColor<Option<TimeControl>> {
        let moves = self.moves_to_go.and_then(|more| NonZeroU32::new(more.saturating_add(played as u32)));
        ByColor::new_with(|color| {
            Some(TimeControl {
                initial: self.left[color]?.saturating_sub(overhead),
                increment: self.increment[color],
                moves,
            })
        })
    }
}
