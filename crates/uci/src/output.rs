//! The lines of an engine that matter to us.

use shakmaty::uci::UciMove;

use crate::Declared;

#[derive(Debug, PartialEq, Eq)]
pub enum Output {
    Name(String),
    Option(Declared),
    UciOk,
    ReadyOk,
    Line(InfoLine),
    /// The engine's move, or `None` if what follows `bestmove` is not a move.
    BestMove(Option<UciMove>),
}

/// One of the engine's best lines so far.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InfoLine {
    /// The line's place among the best, from 1.
    pub rank: usize,
    pub score: Score,
    /// Whether the score is exact, and not only a bound.
    pub exact: bool,
    pub depth: Option<u8>,
    pub moves: Vec<UciMove>,
}

/// An engine's score, from the view of the side to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Score {
    Centipawns(i32),
    /// Mate in this many moves; negative when being mated.
    Mate(i32),
}

impl Output {
    /// Parses one line of an engine's output. Returns `None` for banners and the like.
    pub fn parse(line: &str) -> Option<Self> {
        let words: Vec<_> = line.split_whitespace().take_while(|&word| word != "string").collect();
        let after = |keyword| words.iter().position(|&word| word == keyword).map(|at| &words[at + 1..]);
        match *words.first()? {
            "id" => Some(Self::Name(after("name")?.join(" "))),
            "option" => Declared::parse(line).map(Self::Option),
            "uciok" => Some(Self::UciOk),
            "readyok" => Some(Self::ReadyOk),
            "bestmove" => Some(Self::BestMove(words.get(1).and_then(|best| best.parse().ok()))),
            "info" => {
                let score = match after("score")? {
                    ["cp", value, ..] => Score::Centipawns(value.parse().ok()?),
                    ["mate", value, ..] => Score::Mate(value.parse().ok()?),
                    _ => return None,
                };
                Some(Self::Line(InfoLine {
                    rank: after("multipv").map_or(Some(1), |rest| rest.first()?.parse().ok())?,
                    score,
                    exact: after("lowerbound").or(after("upperbound")).is_none(),
                    depth: after("depth").and_then(|rest| rest.first()?.parse().ok()),
                    moves: after("pv")
                        .unwrap_or_default()
                        .iter()
                        .map_while(|word| word.parse().ok())
                        .collect(),
                }))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_lines_and_moves() {
        let line = |rank, score, exact, moves: &str| {
            Some(Output::Line(InfoLine {
                rank,
                score,
                exact,
                depth: Some(9),
                moves: moves.parse().into_iter().collect(),
            }))
        };
        let cases = [
            (
                "info depth 9 multipv 1 score cp -31 nodes 5 pv e2e4",
                line(1, Score::Centipawns(-31), true, "e2e4"),
            ),
            ("info depth 9 score mate -2 pv e2e4\r", line(1, Score::Mate(-2), true, "e2e4")),
            (
                "info depth 9 multipv 1 score cp 40 upperbound nodes 5",
                line(1, Score::Centipawns(40), false, ""),
            ),
            (
                "info depth 9 multipv 3 score cp -400 pv a2a3 time 4",
                line(3, Score::Centipawns(-400), true, "a2a3"),
            ),
            ("info string score cp 7", None),
            ("info score cp many", None),
            ("bestmove (none)", Some(Output::BestMove(None))),
            ("bestmove e7e8q ponder a1a2", Some(Output::BestMove("e7e8q".parse().ok()))),
            ("", None),
        ];
        for (line, expected) in cases {
            assert_eq!(Output::parse(line), expected, "{line}");
        }
    }
}
