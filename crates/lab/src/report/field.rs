//! Ranking many players by all their games together.

use std::collections::{BTreeMap, HashMap};

use game::Rung;
use lab_wire::{Both, Ranked, Score};
use stats::{Anchor, Estimate, Meeting, Ranking};

use super::{
    PuzzleTally,
    conduct::{conduct, legal_share},
};
use crate::{
    ladder,
    outcome::{Count, Counts, Outcome, Points},
    puzzles::PuzzleFacts,
};

#[derive(Default)]
pub struct Field {
    entries: Vec<Entry>,
    by_key: HashMap<String, usize>,
    meetings: BTreeMap<(usize, usize), Score>,
}

struct Entry {
    name: String,
    identity: Option<String>,
    rung: Option<(Rung, Anchor)>,
    score: Score,
    counts: Counts,
    /// By the set's name, and then by id: whether each was solved.
    puzzles: BTreeMap<String, BTreeMap<String, (PuzzleFacts, bool)>>,
    has_mock_puzzles: bool,
}

/// A player whose rating is to be `elo`, or else a move of the whole ladder.
#[derive(Debug, Clone, Copy)]
pub enum Origin {
    Ladder,
    Shifted(f64),
    Player { number: usize, elo: f64 },
}

impl Field {
    /// The fit takes time by the cube of this.
    pub const MOST_PLAYERS: usize = 1000;

    pub fn players(&self) -> usize {
        self.entries.len()
    }

    /// The player's number, which is the same for the same `key`. A name that is taken gains a number.
    pub fn enter(
        &mut self,
        key: &str,
        name: &str,
        identity: Option<String>,
        rung: Option<(Rung, Anchor)>,
    ) -> usize {
        if let Some(&number) = self.by_key.get(key) {
            return number;
        }
        self.by_key.insert(key.into(), self.entries.len());
        self.entries.push(Entry {
            name: unused_name(name, |name| self.number_of(name).is_some()),
            identity,
            rung,
            score: Score::default(),
            counts: Counts::default(),
            puzzles: BTreeMap::new(),
            has_mock_puzzles: false,
        });
        self.entries.len() - 1
    }

    pub fn number_of(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.name.eq_ignore_ascii_case(name))
    }

    pub fn name(&self, number: usize) -> &str {
        &self.entries[number].name
    }

    /// `score` is from A's side.
    pub fn add(&mut self, Both { a, b }: Both<usize>, score: Score, counts: &Both<Counts>) {
        for (player, score, counts) in [(a, score, &counts.a), (b, score.reversed(), &counts.b)] {
            self.entries[player].score += score;
            self.entries[player].counts.absorb(counts);
        }
        if score.games > 0 {
            *self.meetings.entry((a, b)).or_default() += score;
        }
    }

    /// A puzzle counts once, by the attempt that is added last.
    pub fn add_puzzles(&mut self, player: usize, set: String, outcomes: impl Iterator<Item = Outcome>) {
        let Entry { puzzles, has_mock_puzzles, .. } = &mut self.entries[player];
        let attempts = puzzles.entry(set).or_default();
        for Outcome { puzzle, points, counts, .. } in outcomes {
            *has_mock_puzzles |= counts.a.get(Count::MockMoves) > 0;
            attempts.extend(puzzle.map(|facts| (facts.id.clone(), (facts, points == Points::Win))));
        }
    }

    /// Group by group, best first. Those who have not played yet come last.
    pub fn rank(&self, origin: Origin) -> Vec<Ranked> {
        let anchors: Vec<_> = self.entries.iter().map(|entry| Some(entry.rung?.1)).collect();
        let meeting = |(&players, score): (_, &Score)| Meeting {
            players,
            games: score.games.into(),
            points: score.points(),
        };
        let ranking = Ranking::new(&anchors, &Vec::from_iter(self.meetings.iter().map(meeting)));
        let mut groups: Vec<_> = [&ranking.anchored].into_iter().chain(&ranking.apart).cloned().collect();
        let has_played = |player: &usize| self.entries[*player].score.games > 0 || anchors[*player].is_some();
        let idle: Vec<_> =
            groups.iter_mut().flat_map(|group| group.extract_if(.., |player| !has_played(player))).collect();
        let (reference, shift) = match origin {
            Origin::Ladder => (None, 0.0),
            Origin::Shifted(shift) => (None, shift),
            Origin::Player { number, elo } => (Some(number), elo),
        };
        let first = groups.iter().position(|group| reference.is_some_and(|player| group.contains(&player)));
        groups.swap(0, first.unwrap_or(0));

        let mut rows = Vec::new();
        for (group, players) in groups.iter().enumerate() {
            let (from, shift) =
                if group == 0 { (reference.as_slice(), shift) } else { (players.as_slice(), 0.0) };
            let mut rated: Vec<_> =
                players.iter().map(|&player| (player, ranking.estimate(player, from))).collect();
            rated.sort_by(|(_, one), (_, other)| other.elo.unwrap_or(0.0).total_cmp(&one.elo.unwrap_or(0.0)));
            for (place, &(player, estimate)) in rated.iter().enumerate() {
                let is_fitted = group == 0 && anchors[player].is_none() && ranking.anchored.contains(&player);
                let on_the_ladder = is_fitted.then(|| ranking.estimate(player, &[]));
                rows.push(Ranked {
                    above_next: rated.get(place + 1).map(|&(next, _)| ranking.chance_above(player, next)),
                    landmarks: on_the_ladder
                        .filter(|_| matches!(origin, Origin::Ladder))
                        .and_then(ladder::place_in_words),
                    ladder_error: on_the_ladder.and_then(|at| ladder::error_at(at.elo?)),
                    ..self.entries[player].row(group, shifted(estimate, shift))
                });
            }
        }
        let last = rows.last().map_or(1, |row| row.group);
        rows.extend(idle.into_iter().map(|player| self.entries[player].row(last, Estimate::default())));
        rows
    }
}

impl Entry {
    fn row(&self, group: usize, estimate: Estimate) -> Ranked {
        let conduct = conduct(&self.counts, BTreeMap::new());
        let cost = conduct.usage.cost_usd.filter(|_| conduct.usage.requests > 0 && self.score.games > 0);
        let mock = self.counts.get(Count::MockMoves) > 0 || self.has_mock_puzzles;
        let score = |attempts: &BTreeMap<_, (PuzzleFacts, bool)>| {
            let mut tally = PuzzleTally::default();
            attempts.values().for_each(|(facts, is_solved)| tally.add(facts, *is_solved));
            tally.score()
        };
        Ranked {
            player: self.name.clone(),
            identity: self.identity.clone(),
            group,
            estimate,
            above_next: None,
            score: self.score,
            legal_share: legal_share(&conduct),
            mean_think_ms: conduct.mean_think_ms,
            cost_per_game: cost.filter(|_| !mock).map(|cost| cost / f64::from(self.score.games)),
            rung: self.rung.map(|(rung, _)| rung.get()),
            landmarks: None,
            ladder_error: None,
            puzzles: self.puzzles.iter().map(|(set, attempts)| (set.clone(), score(attempts))).collect(),
            mock,
        }
    }
}

fn shifted(Estimate { elo, elo_low, elo_high }: Estimate, shift: f64) -> Estimate {
    let [elo, elo_low, elo_high] =
        [elo, elo_low, elo_high].map(|part| part.map(|elo| crate::tenths(elo + shift)));
    Estimate { elo, elo_low, elo_high }
}

/// `name`, or else `name (2)` and so on, cut to fit a seat.
pub fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = |number: usize| {
        let suffix = format!(" ({number})");
        name.chars().take(game::Name::LIMIT - suffix.len()).chain(suffix.chars()).collect::<String>()
    };
    [name.to_owned()].into_iter().chain((2..).map(numbered)).find(|name| !is_taken(name)).unwrap_or_default()
}
