//! The lines of an engine that matter to us.

use shakmaty::uci::UciMove;

use crate::Score;

#[derive(Debug, PartialEq, Eq)]
pub enum Output {
    Name(String),
    UciOk,
    ReadyOk,
    /// The score of the best line; `exact` unless it is only a bound.
    Score {
        score: Score,
        exact: bool,
        depth: Option<u8>,
    },
    /// `None` if what follows `bestmove` is no move.
    BestMove(Option<UciMove>),
}

impl Output {
    /// Banners, options and the like give `None`.
    pub fn parse(line: &str) -> Option<Self> {
        let words: Vec<_> = line.split_whitespace().take_while(|&word| word != "string").collect();
        let after = |keyword| words.iter().position(|&word| word == keyword).map(|at| &words[at + 1..]);
        match *words.first()? {
            "id" => Some(Self::Name(after("name")?.join(" "))),
            "uciok" => Some(Self::UciOk),
            "readyok" => Some(Self::ReadyOk),
            "bestmove" => Some(Self::BestMove(words.get(1).and_then(|best| best.parse().ok()))),
            "info" if after("multipv").is_none_or(|rest| rest.first() == Some(&"1")) => {
                let score = match after("score")? {
                    ["cp", value, ..] => Score::Centipawns(value.parse().ok()?),
                    ["mate", value, ..] => Score::Mate(value.parse().ok()?),
                    _ => return None,
                };
                let depth = after("depth").and_then(|rest| rest.first()?.parse().ok());
                Some(Self::Score {
                    score,
                    exact: after("lowerbound").or(after("upperbound")).is_none(),
                    depth,
                })
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_scores_of_the_best_line_only() {
        let score = |score, exact| Some(Output::Score { score, exact, depth: Some(9) });
        let cases = [
            ("info depth 9 multipv 1 score cp -31 nodes 5 pv e2e4", score(Score::Centipawns(-31), true)),
            ("info depth 9 score mate -2 pv e2e4\r", score(Score::Mate(-2), true)),
            ("info depth 9 multipv 1 score cp 40 upperbound nodes 5", score(Score::Centipawns(40), false)),
            ("info depth 9 multipv 3 score cp -400 pv a2a3", None),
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
