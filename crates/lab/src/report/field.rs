//! Ranking many players by all their games together.

use std::{
    collections::{BTreeMap, HashMap},
    sync::OnceLock,
};

use game::Rung;
use lab_wire::{Both, Entrant, Ranked, Score};
use stats::{Anchor, Contender, Estimate, Lapses, Meeting, Ranking};

use super::{PuzzleTally, Tally, conduct::conduct};
use crate::{
    ladder::Course,
    outcome::{Count, Counts, Outcome, Points},
    puzzles::PuzzleFacts,
};

#[derive(Default)]
pub struct PlayerField {
    /// The course of the games, or `None` if the ladder's figures do not hold for these games.
    course: Option<Course>,
    entries: Vec<FieldPlayer>,
    by_key: HashMap<String, usize>,
    meetings: BTreeMap<(usize, usize), Score>,
    /// The ranking of all players. It is fitted when it is first asked for, after the last game has been added.
    ranking: OnceLock<Ranking>,
}

#[derive(Default)]
struct FieldPlayer {
    name: String,
    /// The player's identities: several, if the operator has said that they are one player.
    identities: Vec<String>,
    rung: Option<Rung>,
    contender: Contender,
    score: Score,
    counts: Counts,
    /// Each puzzle that was tried and whether it was solved, by the set's name and then by id.
    puzzles: BTreeMap<String, BTreeMap<String, (PuzzleFacts, bool)>>,
    has_mock_puzzles: bool,
}

/// What the ratings are counted from: the ladder, a player whose rating is to be `elo`, or else a move of the whole
/// ladder.
#[derive(Debug, Clone, Copy)]
pub enum RatingOrigin {
    Ladder,
    Shifted(f64),
    Player { number: usize, elo: f64 },
}

impl PlayerField {
    /// The most players in a field. The time of a fit grows with the cube of their number.
    pub const MOST_PLAYERS: usize = 1000;

    pub fn on(course: Option<Course>) -> Self {
        Self { course, ..Self::default() }
    }

    pub fn players(&self) -> usize {
        self.entries.len()
    }

    /// Enters a player and gives its number, which is the same for the same `key`. A name that is taken gains a number.
    pub fn enter(
        &mut self,
        key: &str,
        name: &str,
        identity: Option<String>,
        rung: Option<(Rung, Anchor)>,
    ) -> usize {
        if let Some(&number) = self.by_key.get(key) {
            let known = &mut self.entries[number].identities;
            if let Some(identity) = identity
                && !known.contains(&identity)
            {
                known.push(identity);
            }
            return number;
        }

        self.by_key.insert(key.into(), self.entries.len());
        self.entries.push(FieldPlayer {
            name: unused_name(name, |name| self.number_of(name).is_some()),
            identities: Vec::from_iter(identity),
            rung: rung.map(|(rung, _)| rung),
            contender: Contender { anchor: rung.map(|(_, anchor)| anchor), ..Contender::default() },
            ..FieldPlayer::default()
        });
        self.entries.len() - 1
    }

    /// Renames the players. `name_of` gets each player's key, and gives `None` to leave its name as it is.
    pub fn rename<'a>(&mut self, name_of: impl Fn(&str) -> Option<&'a str>) {
        for (key, &number) in &self.by_key {
            if let Some(name) = name_of(key) {
                self.entries[number].name = name.into();
            }
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.by_key.keys()
    }

    pub fn number_with_key(&self, key: &str) -> Option<usize> {
        self.by_key.get(key).copied()
    }

    /// A player's games, and what is summed over them.
    pub fn counts(&self, number: usize) -> (u32, &Counts) {
        let entry = &self.entries[number];
        (entry.score.games, &entry.counts)
    }

    pub fn identities(&self, number: usize) -> &[String] {
        &self.entries[number].identities
    }

    pub fn number_of(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.name.eq_ignore_ascii_case(name))
    }

    pub fn name(&self, number: usize) -> &str {
        &self.entries[number].name
    }

    pub fn add_game(&mut self, players: Both<usize>, outcome: &Outcome) {
        self.add(
            players,
            outcome.points.score(),
            &outcome.counts,
            Both::new_with(|side| outcome.lapses(side)),
        );
    }

    pub fn add_tally(&mut self, players: Both<usize>, tally: &Tally) {
        self.add(players, tally.score(), tally.counts(), tally.lapses());
    }

    /// Adds games between two players. `score` is from A's side.
    fn add(&mut self, players: Both<usize>, score: Score, counts: &Both<Counts>, lapses: Both<Lapses>) {
        for (side, score) in [(Entrant::A, score), (Entrant::B, score.reversed())] {
            let entry = &mut self.entries[players[side]];
            entry.score += score;
            entry.counts.absorb(&counts[side]);
            entry.contender.lapses += lapses[side];
        }
        if score.games > 0 {
            *self.meetings.entry((players.a, players.b)).or_default() += score;
        }
    }

    /// Counts games of this player that were begun and have not ended.
    pub fn add_unfinished(&mut self, player: usize, games: u32) {
        self.entries[player].contender.unfinished += games;
    }

    /// Adds a player's attempts at a set. A puzzle counts once, by the attempt that is added first, so that trying it
    /// again gains nothing.
    pub fn add_puzzles(&mut self, player: usize, set: String, outcomes: impl Iterator<Item = Outcome>) {
        let FieldPlayer { puzzles, has_mock_puzzles, .. } = &mut self.entries[player];
        let attempts = puzzles.entry(set).or_default();
        for Outcome { puzzle, points, counts, .. } in outcomes {
            *has_mock_puzzles |= counts.a.get(Count::MockMoves) > 0;
            if let Some(facts) = puzzle {
                attempts.entry(facts.id.clone()).or_insert((facts, points == Points::Win));
            }
        }
    }

    fn ranking(&self) -> &Ranking {
        let meeting = |(&players, score): (_, &Score)| Meeting {
            players,
            games: score.games.into(),
            points: score.points(),
        };
        self.ranking.get_or_init(|| {
            let contenders: Vec<_> = self.entries.iter().map(|entry| entry.contender).collect();
            Ranking::new(&contenders, &Vec::from_iter(self.meetings.iter().map(meeting)))
        })
    }

    /// Whether others can be measured from this player.
    pub fn has_rating(&self, player: usize) -> bool {
        self.ranking().rating(player).estimate.elo.is_some()
    }

    /// The table's rows, group by group and best first. Those who have not played yet come last.
    pub fn rank(&self, origin: RatingOrigin) -> Vec<Ranked> {
        let ranking = self.ranking();
        let mut groups: Vec<_> = [&ranking.anchored].into_iter().chain(&ranking.apart).cloned().collect();
        let is_idle = |player: &mut usize| {
            self.entries[*player].score.games == 0 && self.entries[*player].rung.is_none()
        };
        let idle: Vec<_> = groups.iter_mut().flat_map(|group| group.extract_if(.., is_idle)).collect();
        if let RatingOrigin::Player { number, .. } = origin {
            let first = groups.iter().position(|group| group.contains(&number));
            groups.swap(0, first.unwrap_or(0));
        }

        let mut rows = Vec::new();
        for (group, mut players) in groups.into_iter().enumerate() {
            players.sort_by(|&one, &other| ranking.rating(other).guess.total_cmp(&ranking.rating(one).guess));
            rows.extend(self.rank_group(group, &players, origin));
        }
        let last = rows.last().map_or(1, |row| row.group);
        rows.extend(idle.into_iter().map(|player| self.entries[player].row(last)));
        rows
    }

    /// The rows of one group. Rungs take no rank, and each other player is compared with the next that is as
    /// established as itself.
    fn rank_group(&self, group: usize, players: &[usize], origin: RatingOrigin) -> Vec<Ranked> {
        let mut rows: Vec<_> = players.iter().map(|&player| self.rated_row(player, group, origin)).collect();
        let mut ranks = 1..;
        for place in 0..rows.len() {
            let Ranked { rung: None, provisional, .. } = rows[place] else { continue };
            let is_peer =
                |&below: &usize| rows[below].rung.is_none() && rows[below].provisional == provisional;
            let next = (place + 1..rows.len()).find(is_peer);
            rows[place].above_next = next.and_then(|next| self.chance_above(players[place], players[next]));
            rows[place].rank = if provisional { None } else { ranks.next() };
        }
        rows
    }

    /// The chance that `player` is the stronger, if the games can show that. Two players that never met and have only
    /// a floor each, or only a ceiling, could stand in either order.
    fn chance_above(&self, player: usize, other: usize) -> Option<f64> {
        let ranking = self.ranking();
        let have_met = [(player, other), (other, player)].iter().any(|pair| self.meetings.contains_key(pair));
        let lead_has_a_floor = ranking.lead_over(player, other).elo_low.is_some();
        (have_met || lead_has_a_floor).then(|| ranking.chance_above(player, other))
    }

    fn rated_row(&self, player: usize, group: usize, origin: RatingOrigin) -> Ranked {
        let ranking = self.ranking();
        let entry = &self.entries[player];
        let rating = ranking.rating(player);
        let estimate = match origin {
            RatingOrigin::Shifted(shift) if group == 0 => shifted(rating.estimate, shift),
            RatingOrigin::Player { number, elo } if group == 0 => {
                shifted(ranking.lead_over(player, number), elo)
            }
            _ => shifted(rating.estimate, 0.0),
        };
        let fitted_on = self.course.filter(|_| entry.rung.is_none() && ranking.anchored.contains(&player));
        let has_no_scale = group > 0 && self.course.is_some();
        Ranked {
            estimate,
            provisional: !rating.is_established || has_no_scale && entry.rung.is_none(),
            landmarks: fitted_on
                .filter(|_| matches!(origin, RatingOrigin::Ladder))
                .and_then(|course| course.place_in_words(rating.estimate)),
            human: fitted_on.and_then(|course| course.human_rating(rating.estimate)),
            ladder_error: fitted_on.and_then(|course| course.error_at(rating.estimate)),
            ..entry.row(group)
        }
    }
}

impl FieldPlayer {
    /// The player's row, without its rating or rank.
    fn row(&self, group: usize) -> Ranked {
        let conduct = conduct(&self.counts, BTreeMap::new());
        let cost = conduct.usage.cost_usd.filter(|_| conduct.usage.requests > 0 && self.score.games > 0);
        let mock = self.counts.get(Count::MockMoves) > 0 || self.has_mock_puzzles;
        let score = |attempts: &BTreeMap<_, (PuzzleFacts, bool)>| {
            let mut tally = PuzzleTally::default();
            for (facts, is_solved) in attempts.values() {
                tally.add(facts, *is_solved);
            }
            tally.score()
        };
        Ranked {
            player: self.name.clone(),
            identity: (!self.identities.is_empty()).then(|| self.identities.join("; joined with ")),
            group,
            rank: None,
            provisional: true,
            estimate: Estimate::default(),
            above_next: None,
            advice: None,
            command: None,
            repeat_command: None,
            score: self.score,
            legal_share: conduct.legal_share(),
            forfeit_share: (self.score.games > 0)
                .then(|| f64::from(self.contender.lapses.forfeits) / f64::from(self.score.games)),
            mean_think_ms: conduct.mean_think_ms,
            cost_per_game: cost.filter(|_| !mock).map(|cost| cost / f64::from(self.score.games)),
            rung: self.rung.map(Rung::get),
            landmarks: None,
            human: None,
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
