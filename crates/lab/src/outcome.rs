//! What one finished game adds to a match. This JSON is stored, so a released name never changes.

use std::collections::BTreeMap;

use game::{BadMove, Finished, ForfeitReason, Hint, Incident, Round, Rung, far_ahead, keywords};
use lab_wire::{Both, Entrant, Score};
use serde::{Deserialize, Serialize};
use shakmaty::{Color, Position};
use stats::{Anchor, Lapses};

use crate::{ladder::Course, puzzles::PuzzleFacts};

keywords! {
    /// A game's result from A's side, worst first.
    pub enum Points {
        Loss = "loss",
        Draw = "draw",
        Win = "win",
    }
}

impl Points {
    pub fn of(color: Color, winner: Option<Color>) -> Self {
        match winner {
            None => Self::Draw,
            Some(winner) if winner == color => Self::Win,
            Some(_) => Self::Loss,
        }
    }

    /// The winner's colour, if A played `color`. A draw has none.
    pub fn winner(self, color: Color) -> Option<Color> {
        self.loser().map(|loser| if loser == Entrant::A { !color } else { color })
    }

    pub fn halves(self) -> usize {
        self as usize
    }

    pub fn score(self) -> Score {
        let [losses, draws, wins] =
            [Self::Loss, Self::Draw, Self::Win].map(|points| u32::from(points == self));
        Score { games: 1, wins, draws, losses }
    }

    fn loser(self) -> Option<Entrant> {
        match self {
            Self::Loss => Some(Entrant::A),
            Self::Draw => None,
            Self::Win => Some(Entrant::B),
        }
    }
}

keywords! {
    /// What is summed for each player over its games.
    #[derive(PartialOrd, Ord)]
    pub enum Count {
        Moves = "moves",
        ThinkMs = "think_ms",
        Unreadable = "unreadable",
        Illegal = "illegal",
        Ambiguous = "ambiguous",
        CutOff = "cut_off",
        Declined = "declined",
        Empty = "empty",
        /// The requests to a model that is itself the player.
        Tries = "tries",
        Hints = "hints",
        /// Draws in which the player was far ahead.
        SpoiledWins = "spoiled_wins",
        MockMoves = "mock_moves",
        Fallbacks = "fallbacks",
        Requests = "requests",
        InputTokens = "input_tokens",
        OutputTokens = "output_tokens",
        ReasoningTokens = "reasoning_tokens",
        NanoDollars = "nano_usd",
        LostRequests = "lost_requests",
        EstimatedNanoDollars = "estimated_nano_usd",
        /// Games in which a model of unknown price had a part.
        Unpriced = "unpriced",
        Departures = "departures",
        Better = "better",
        Same = "same",
        Worse = "worse",
        CostCp = "cost_cp",
        CostSquared = "cost_squared",
    }
}

/// One player's totals. A count of zero is left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts(BTreeMap<Count, i64>);

impl Counts {
    pub fn get(&self, count: Count) -> i64 {
        self.0.get(&count).copied().unwrap_or(0)
    }

    pub fn add(&mut self, count: Count, more: impl TryInto<i64>) {
        if let Some(more) = more.try_into().ok().filter(|&more| more != 0) {
            self.0.insert(count, self.get(count).saturating_add(more));
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        for (&count, &more) in &other.0 {
            self.add(count, more);
        }
    }

    /// The counts as the value of a PGN tag, such as `moves=40 illegal=2`.
    pub fn to_tag(&self) -> String {
        self.0.iter().map(|(count, number)| format!("{count}={number}")).collect::<Vec<_>>().join(" ")
    }

    pub fn from_tag(tag: &str) -> Self {
        let read = |(count, number): (&str, &str)| Some((count.parse().ok()?, number.parse().ok()?));
        Self(tag.split(' ').filter_map(|part| read(part.split_once('=')?)).collect())
    }

    fn of(finished: Finished, color: Color) -> Self {
        let game = finished.game();
        let mut counts = Self::default();
        for ply in game.log().after(game.setup().opening.len()).filter(|ply| ply.color == color) {
            // Before format 6, all that is known is the time between two moves.
            let began = game.log().get(ply.number - 1).map_or(game.created(), |before| before.at);
            counts.add(Count::Moves, 1);
            counts.add(Count::ThinkMs, ply.thought.unwrap_or(ply.at.since(began)).as_millis());
            counts.add(Count::MockMoves, ply.is_mock());
            if let Some(judgement) = wire::judgement(game, ply) {
                counts.add(Count::Fallbacks, judgement.fallback);
                counts.add(Count::Departures, judgement.departure_cp().is_some());
            }
        }

        let bad_moves = [
            (Count::Unreadable, BadMove::Unreadable),
            (Count::Illegal, BadMove::Illegal),
            (Count::Ambiguous, BadMove::Ambiguous),
            (Count::CutOff, BadMove::CutOff),
            (Count::Declined, BadMove::Declined),
            (Count::Empty, BadMove::Empty),
        ];
        for (count, kind) in bad_moves {
            counts.add(count, game.spent_tries(color).filter(|spent| spent.kind == kind).count());
        }
        for hint in Hint::ALL {
            counts.add(Count::Hints, game.budget(color, hint).used);
        }
        let is_drawn = finished.ending().winner.is_none();
        counts.add(Count::SpoiledWins, is_drawn && far_ahead(game.position().board()) == Some(color));

        let usage = game.model_use()[color].usage;
        counts.add(Count::Requests, usage.requests);
        counts.add(Count::InputTokens, usage.input_tokens);
        counts.add(Count::OutputTokens, usage.output_tokens);
        counts.add(Count::ReasoningTokens, usage.reasoning_tokens);
        counts.add(Count::Tries, game.asked().filter(|asked| asked.color == color).count());
        counts.add(Count::NanoDollars, (usage.cost_usd.unwrap_or(0.0) * 1e9).round() as i64);
        counts.add(Count::LostRequests, usage.lost_requests);
        counts.add(Count::EstimatedNanoDollars, (usage.estimated_usd * 1e9).round() as i64);
        counts.add(Count::Unpriced, usage.cost_usd.is_none());
        counts
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub points: Points,
    /// How the game ended: one of our causes, or what another tool's PGN says.
    pub ending: String,
    pub counts: Both<Counts>,
    /// The rung that B played as, in a rating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rung: Option<Rung>,
    /// The rating of `rung`, where it is not the table's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured_rung: Option<Anchor>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub puzzle: Option<PuzzleFacts>,
    /// The engine failure that ended the game, if any, with the game's round, as `3.2`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incident: Option<Box<(String, Incident)>>,
}

impl Outcome {
    pub fn of(finished: Finished, round: Round, rung: Option<Rung>) -> Self {
        Self {
            points: Points::of(Entrant::A.color(round), finished.ending().winner),
            ending: finished.cause().into(),
            counts: Both::new_with(|entrant| Counts::of(finished, entrant.color(round))),
            rung,
            measured_rung: None,
            puzzle: None,
            incident: finished.incident().map(|incident| (round.to_string(), incident.clone()).into()),
        }
    }

    /// The rating of the rung that B played as, if this game is part of a rating.
    pub fn rung_rating(&self, course: Course) -> Option<Anchor> {
        self.measured_rung.or(self.rung.map(|rung| Anchor { elo: course.rating(rung), margin: 0.0 }))
    }

    pub fn lapses(&self, side: Entrant) -> Lapses {
        Lapses {
            games: 1,
            wins: self.points.loser().is_some_and(|loser| loser != side).into(),
            forfeits: (self.forfeiter() == Some(side)).into(),
            spoiled_wins: (self.counts[side].get(Count::SpoiledWins) > 0).into(),
        }
    }

    /// Who lost by something other than chess.
    pub fn forfeiter(&self) -> Option<Entrant> {
        self.points.loser().filter(|_| is_forfeit(&self.ending))
    }
}

/// Whether a game that was lost with this ending was lost by something other than chess.
pub fn is_forfeit(ending: &str) -> bool {
    const BY_THE_CLOCK_OR_THE_RULES: [&str; 5] =
        ["timeout", "time forfeit", "rules infraction", "abandoned", "illegal move"];
    ForfeitReason::ALL.iter().any(|reason| reason.as_str().eq_ignore_ascii_case(ending))
        || BY_THE_CLOCK_OR_THE_RULES.contains(&ending)
}
