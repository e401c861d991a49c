//! Scoring PGN files, ours or another tool's, a game at a time.

use std::collections::{BTreeMap, HashMap, HashSet};

use game::{Incident, Reasoning, Round, color_name, excerpt, pgn::Imported};
use lab_wire::{Both, Entrant, Report, SprtTerms};
use players::quick_hash;
use shakmaty::Color;
use stats::Anchor;

use super::{ScoreSheet, Scorer, Tally, sheet::ENDING, tally::HalfPair};
use crate::{
    Outcome,
    identity::Identity,
    ladder::Course,
    outcome::{Count, Counts, Points},
};

const COLORS: [Color; 2] = [Color::White, Color::Black];
const PUZZLE: &str = "Puzzle";
const MATCH: &str = "Match";
pub(super) const LADDER_RUNG: &str = "LadderRung";
/// The tag for a rung's rating and margin, where they are not the table's.
const RUNG_RATING: &str = "LadderRungRating";
/// The tag for the course, where that is not the usual one.
const COURSE: &str = "LadderCourse";
/// The tag on a shard's games that says how many games the whole match has.
const MATCH_GAMES: &str = "MatchGames";

fn counts_tag(color: Color) -> String {
    format!("{}Counts", color_name(color))
}

/// What a run knows of one of its games.
pub struct GameFacts<'a> {
    /// The pairing's fingerprint, which is the same in each of its shards.
    pub pairing: String,
    pub games_of_all_shards: Option<usize>,
    pub course: Option<Course>,
    pub round: Round,
    pub outcome: &'a Outcome,
    pub identities: Both<String>,
    /// The sides that are players of the run.
    pub players: Vec<(Entrant, Identity)>,
}

/// What a game's PGN must say for its outcome to be read back.
pub fn tags(facts: &GameFacts) -> Vec<(String, String)> {
    let GameFacts { pairing, games_of_all_shards, course, round, outcome, identities, players } = facts;
    let side = |color| Entrant::playing(color, *round);
    let mut tags = vec![(MATCH.into(), pairing.clone()), (ENDING.into(), outcome.ending.clone())];
    if let Some(rung) = outcome.rung {
        tags.push((LADDER_RUNG.into(), rung.to_string()));
    }
    if let Some(Anchor { elo, margin }) = outcome.measured_rung {
        tags.push((RUNG_RATING.into(), format!("{elo} {margin}")));
    }
    if *course != Some(Course::default()) && outcome.puzzle.is_none() {
        tags.push((COURSE.into(), course.map_or("none", Course::as_str).into()));
    }
    if let Some(puzzle) = &outcome.puzzle {
        tags.push((PUZZLE.into(), puzzle.id.clone()));
    }
    tags.extend(COLORS.map(|color| (counts_tag(color), outcome.counts[side(color)].to_tag())));
    if let Some(games) = games_of_all_shards {
        tags.push((MATCH_GAMES.into(), games.to_string()));
    }

    tags.extend(COLORS.map(|color| (identity_tag(color), identities[side(color)].clone())));
    for color in COLORS {
        if let Some((_, identity)) = players.iter().find(|(own, _)| *own == side(color)) {
            tags.extend(engine_tags(color, identity));
        }
    }
    tags
}

fn engine_tags(color: Color, Identity { spec, version, .. }: &Identity) -> Vec<(String, String)> {
    let options =
        spec.settings().filter_map(|(key, value)| Some(format!("{}={value}", key.split_once('.')?.1)));
    let facts = [
        ("EngineName", version.program().unwrap_or_default().to_owned()),
        ("EngineOptions", Vec::from_iter(options).join(", ")),
    ];
    let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
    known.map(|(tag, value)| (format!("{}{tag}", color_name(color)), value)).collect()
}

/// The course of a game, or `None` if the game was cut short, so that the ladder says nothing of it.
pub(super) fn course_of(sheet: &ScoreSheet) -> Option<Course> {
    sheet.tag(COURSE).map_or(Some(Course::default()), |course| course.parse().ok())
}

impl ScoreSheet {
    pub(crate) fn check_is_a_game(&self) -> Result<(), String> {
        match self.tag(PUZZLE).and(self.tag(ENDING)) {
            Some(_) => Err("it is a puzzle, and no game".into()),
            None => Ok(()),
        }
    }

    /// The identity of the player with this colour. Only our own PGN states it.
    pub(crate) fn identity(&self, color: Color) -> Option<String> {
        self.tag(&identity_tag(color)).map(String::from)
    }

    /// The counts of the player with this colour. Another tool's game has none.
    pub(crate) fn counts(&self, color: Color) -> Counts {
        Counts::from_tag(self.tag(&counts_tag(color)).unwrap_or_default())
    }
}

fn identity_tag(color: Color) -> String {
    format!("{}Identity", color_name(color))
}

/// How many of a game's plies one of our runs imposed: those that its players' counts leave over.
pub fn book_plies(game: &Imported) -> usize {
    let moves = |color| {
        let (_, counts) = game.tags.iter().find(|(name, _)| *name == counts_tag(color))?;
        usize::try_from(Counts::from_tag(counts).get(Count::Moves)).ok()
    };
    let is_ours = game.tags.iter().any(|(name, _)| name == ENDING);
    let played = moves(Color::White).zip(moves(Color::Black)).filter(|_| is_ours);
    played.map_or(0, |(white, black)| game.moves.len().saturating_sub(white.saturating_add(black)))
}

/// Reads the value of a `RUNG_RATING` tag: a rating and its margin, with a space between them.
fn read_rung_rating(tag: &str) -> Option<Anchor> {
    let (elo, margin) = tag.split_once(' ')?;
    Some(Anchor { elo: elo.parse::<i16>().ok()?.into(), margin: margin.parse::<u16>().ok()?.into() })
}

/// What the two games of a pair have in common of their round: `3.1` goes with `3.2`, and `3.3` with `3.4`.
fn shared_round(round: &str) -> (&str, Option<u32>) {
    match round.rsplit_once('.') {
        Some((whole, game)) if let Ok(game) = game.parse::<u32>() => (whole, Some(game.div_ceil(2))),
        _ => (round, None),
    }
}

/// A game that waits for its partner: its place in the order of play, and where its opening is not stated, which two
/// rounds it belongs to.
type Waiting = (u32, HalfPair, Option<u32>);

#[derive(Default)]
pub struct PgnScorer {
    /// The name of A, if the reader chose it.
    wanted: Option<String>,
    players: Option<Both<String>>,
    pub(super) tally: Tally,
    /// Games without a partner yet, by a hash of their round, a hash of what a partner must share, and A's colour.
    waiting: HashMap<(u64, u64, Color), Vec<Waiting>>,
    counted: HashSet<u64>,
    identities: Option<Both<String>>,
    /// For each sharded match of ours, how many games it has and how many have been counted.
    shards: HashMap<String, (u32, u32)>,
}

impl PgnScorer {
    pub fn new(player: Option<String>) -> Self {
        Self { wanted: player, ..Self::default() }
    }

    /// The match's report, or `None` if no game counted.
    pub fn report(&self, sprt: Option<SprtTerms>) -> Option<Report> {
        // Some tools number every game. Those pair up in the order of play, among games with the same opening.
        let mut leftovers: BTreeMap<u64, [BTreeMap<u32, HalfPair>; 2]> = BTreeMap::new();
        for (&(_, start, color), halves) in &self.waiting {
            for &(order, half, couple) in halves {
                leftovers.entry(quick_hash((start, couple))).or_default()[color as usize].insert(order, half);
            }
        }
        let mut tally = self.tally.clone();
        for [black, white] in leftovers.into_values() {
            for (first, second) in white.into_values().zip(black.into_values()) {
                tally.add_pair(first, second);
            }
        }
        Some(Report { identities: self.identities.clone(), ..tally.report(self.players.clone()?, sprt) })
    }
}

impl Scorer for PgnScorer {
    fn missing_games(&self) -> u32 {
        self.shards.values().map(|&(planned, counted)| planned.saturating_sub(counted)).sum()
    }

    fn count(&mut self, sheet: &ScoreSheet) -> Result<(), String> {
        sheet.check_is_a_game()?;
        let winner = sheet.winner()?;
        let color = self.color_of_a(sheet)?;
        let round = sheet.tag("Round").unwrap_or_default();
        let ours = sheet.tag(MATCH).filter(|_| sheet.tag(ENDING).is_some());

        if let Some((a, b)) = sheet.identity(color).zip(sheet.identity(!color))
            && *self.identities.get_or_insert_with(|| Both { a: a.clone(), b: b.clone() }) != (Both { a, b })
        {
            return Err(
                "its players have the same names as those before it, but other programs or limits".into()
            );
        }
        if ours.is_some_and(|fingerprint| !self.counted.insert(quick_hash((fingerprint, round)))) {
            return Err(format!("round {} of this match has been counted already", excerpt(round)));
        }

        if let Some(fingerprint) = ours
            && let Some(planned) = sheet.tag(MATCH_GAMES).and_then(|games| games.parse::<u32>().ok())
        {
            let shard = self.shards.entry(fingerprint.into()).or_default();
            *shard = (shard.0.max(planned), shard.1 + 1);
        }

        let own_tag = |name: &str| if ours.is_some() { sheet.tag(name) } else { None };
        let rung = own_tag(LADDER_RUNG).and_then(|rung| serde_json::from_str(rung).ok());
        let measured_rung = own_tag(RUNG_RATING).and_then(read_rung_rating);
        let incident = Incident::from_tags(|name| Some(Reasoning::new(sheet.tag(name)?)?.to_string()));
        self.tally.course = course_of(sheet).unwrap_or_default();
        let half = self.tally.add_game(&Outcome {
            points: Points::of(color, winner),
            ending: sheet.ending(),
            counts: Both { a: sheet.counts(color), b: sheet.counts(!color) },
            rung,
            puzzle: None,
            incident: incident.map(|incident| (excerpt(round), incident).into()),
            measured_rung,
        });

        // A game of ours pairs with its own partner or with none.
        let pair = ours.map(|fingerprint| (fingerprint, round.split('.').next()));
        let (opening, is_stated) = if ours.is_some() { (0, true) } else { sheet.opening() };
        if !is_stated && round.is_empty() {
            return Ok(());
        }
        let couple = round.parse::<u32>().map_or(u32::MAX - self.tally.games(), |round| round.div_ceil(2));
        let start = quick_hash((pair, opening));
        let round = quick_hash(pair.is_none().then(|| shared_round(round)));
        match self.waiting.get_mut(&(round, start, !color)).and_then(Vec::pop) {
            Some((_, first, _)) => {
                self.tally.add_pair(first, half);
                if self.waiting.get(&(round, start, !color)).is_some_and(Vec::is_empty) {
                    self.waiting.remove(&(round, start, !color));
                }
            }
            None => {
                let waiting = (self.tally.games(), half, (!is_stated).then_some(couple));
                self.waiting.entry((round, start, color)).or_default().push(waiting);
            }
        }
        Ok(())
    }
}

impl PgnScorer {
    /// A's colour in this game. The first game that counts says who the two players are.
    fn color_of_a(&mut self, sheet: &ScoreSheet) -> Result<Color, String> {
        let (white, black) = sheet.names()?;
        let between = || format!("it is between {:?} and {:?}", excerpt(white), excerpt(black));
        if white == black {
            return Err(format!("{}, who cannot be told apart", between()));
        }
        let is_return =
            sheet.tag(ENDING).is_some() && sheet.tag("Round").is_some_and(|round| round.ends_with(".2"));
        let first = match &self.wanted {
            Some(wanted) => [white, black].into_iter().find(|name| name.eq_ignore_ascii_case(wanted.trim())),
            None => Some(if is_return { black } else { white }),
        };
        let first = first.ok_or_else(|| format!("{}, and --player names neither", between()))?;
        let players = self.players.get_or_insert_with(|| Both {
            a: first.into(),
            b: if first == white { black } else { white }.into(),
        });
        match (players.a.as_str(), players.b.as_str()) {
            names if names == (white, black) => Ok(Color::White),
            names if names == (black, white) => Ok(Color::Black),
            _ => Err(format!("{}, who are not this match's two players", between())),
        }
    }
}
