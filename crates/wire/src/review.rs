//! Stockfish's verdict on a finished game.

use game::{
    keywords,
    notation::legal_line,
    pgn::{NodeId, Tree},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Reason, Side};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Review {
    pub plies: Vec<ReviewedPly>,
    /// White's winning chances before the first move, from 0 to 100.
    pub first_white_chances: f64,
    pub white: Marks,
    pub black: Marks,
    /// How many nodes Stockfish searched in each position.
    pub nodes: u64,
    /// How many plies a run imposed as the opening. They count towards neither side's marks.
    pub book_plies: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReviewedPly {
    pub ply: usize,
    pub color: Side,
    pub san: String,
    /// The score after the move, from White's point of view; null if there is a mate.
    pub score_cp: Option<i32>,
    /// Moves to mate, negative for Black; 0 when the mate is on the board.
    pub mate: Option<i64>,
    /// White's winning chances after the move, from 0 to 100.
    pub white_chances: f64,
    /// Stockfish's move, in SAN.
    pub best: String,
    /// The line that begins with `best`, as `21. Nf3 Nc6 22. d4`.
    pub line: String,
    /// `line` in UCI.
    pub line_uci: String,
    /// What the move gave away, with every score capped at 1000.
    pub loss_cp: i32,
    pub verdict: Verdict,
    /// Why a marked move is bad. Null where no reason is certain.
    pub reason: Option<Reason>,
    /// The suggestion that a centaur's person passed over for this move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overridden: Option<Override>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Override {
    pub san: String,
    /// What the move that was played gave away against the suggestion, with every score capped at 1000. Negative is a gain.
    pub cost_cp: i32,
}

keywords! {
    /// How a move that was played compares with one that was passed over.
    pub enum Comparison {
        Better = "better",
        Same = "same",
        Worse = "worse",
    }
}

impl Comparison {
    const SAME_CP: i32 = 20;

    pub fn of(cost_cp: i32) -> Self {
        match cost_cp {
            cost if cost.abs() <= Self::SAME_CP => Self::Same,
            ..0 => Self::Better,
            _ => Self::Worse,
        }
    }
}

/// How well one side played. All fields are null for a side that made no move.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Marks {
    /// The side's accuracy, from 0 to 100, by lichess's formula.
    pub accuracy: Option<f64>,
    pub mean_loss_cp: Option<f64>,
}

keywords! {
    /// How good a move was. The mildest verdict comes first.
    #[derive(PartialOrd, Ord)]
    pub enum Verdict {
        Best = "best",
        Good = "good",
        Inaccuracy = "inaccuracy",
        Mistake = "mistake",
        Blunder = "blunder",
    }
}

impl Verdict {
    /// What annotators write after a move that deserves blame.
    pub fn glyph(self) -> Option<&'static str> {
        match self {
            Self::Best | Self::Good => None,
            Self::Inaccuracy => Some("?!"),
            Self::Mistake => Some("?"),
            Self::Blunder => Some("??"),
        }
    }
}

impl Review {
    /// Gives each marked move of the game's tree its glyph, its reason and the better line.
    pub fn annotate(&self, tree: &mut Tree) {
        let main_line: Vec<_> = tree.onwards(NodeId::default()).collect();
        for (reviewed, &[before, after]) in
            self.plies.iter().zip(main_line.array_windows()).skip(self.book_plies)
        {
            let Some(glyph) = reviewed.verdict.glyph() else { continue };
            let node = tree.node_mut(after);
            node.judge(glyph);
            if let Some(Reason { text, arrows, .. }) = &reviewed.reason {
                let drawn = Vec::from_iter(arrows.iter().map(|arrow| format!("R{arrow}"))).join(",");
                let drawing = if drawn.is_empty() { drawn } else { format!("[%cal {drawn}]") };
                let parts = [text.as_str(), node.comment.trim(), &drawing]
                    .into_iter()
                    .filter(|part| !part.is_empty());
                node.comment = Vec::from_iter(parts).join(" ");
            }

            let better_line =
                legal_line(&tree[before].position, reviewed.line_uci.split(' ').flat_map(str::parse));
            tree.play(before, &better_line);
        }
    }

    /// The review as lines for a model to read. The skill's script prints the same lines.
    pub fn lines(&self) -> Vec<String> {
        let marks =
            [(Side::White, self.white), (Side::Black, self.black)].into_iter().filter_map(|(side, marks)| {
                Some(format!(
                    "{side}: accuracy {:.0}%, mean loss {:.0} cp",
                    marks.accuracy?, marks.mean_loss_cp?
                ))
            });
        let errors = self.plies.iter().skip(self.book_plies).filter(|ply| ply.verdict.glyph().is_some());
        let line = |ReviewedPly { ply, color, san, best, loss_cp, verdict, reason, .. }: &ReviewedPly| {
            let why = reason.as_ref().map(|reason| format!(". {}", reason.text)).unwrap_or_default();
            format!("ply {ply}: {color} {san}, {verdict}, lost {loss_cp} cp; best was {best}{why}")
        };
        ["Stockfish's review:".into()]
            .into_iter()
            .chain(marks)
            .chain(errors.map(line))
            .chain(self.overrides_in_words())
            .collect()
    }

    /// For each centaur whose person passed over a suggestion, how that turned out.
    pub fn overrides_in_words(&self) -> impl Iterator<Item = String> {
        [Side::White, Side::Black].into_iter().filter_map(|side| {
            let own = self.plies.iter().filter(|ply| ply.color == side);
            let costs: Vec<_> = own.filter_map(|ply| Some(ply.overridden.as_ref()?.cost_cp)).collect();
            let count = |wanted| costs.iter().filter(|&&cost| Comparison::of(cost) == wanted).count();
            let [better, same, worse] = [Comparison::Better, Comparison::Same, Comparison::Worse].map(count);
            let name = game::color_name(side.color());
            (!costs.is_empty()).then(|| {
                format!(
                    "{name}'s own moves against the agent's: {better} better, {same} the same, {worse} worse."
                )
            })
        })
    }
}

/// How far a review has come, for the page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum ReviewStage {
    /// This many positions have been searched.
    Working(usize),
    Done(Review),
}
