//! A set of games that can be compared.

use std::collections::{HashMap, HashSet};

use game::{Both, Entrant, GameId};
use lab_wire::{BuiltInBook, GameTerms};
use players::digest;
use serde_json::json;
use shakmaty::Color;

use super::source::SourceRun;
use crate::{Outcome, Points, RunConfig, ladder::Course, report::PlayerField};

pub const STANDARD: &str = "standard";
/// The id of every pool of imported games begins with this.
pub const IMPORTED: &str = "imported";

#[derive(Debug, Clone)]
pub struct PoolTerms {
    pub id: String,
    pub words: String,
    pub course: Option<Course>,
}

pub struct Pool {
    pub(super) terms: PoolTerms,
    pub(super) field: PlayerField,
    /// The games that count, oldest first.
    pub games: Vec<CountedGame>,
    /// For each player of the field, the runs in which it has games that count, oldest first.
    pub(super) runs: HashMap<usize, Vec<SourceRun>>,
    seen: HashSet<u64>,
    pub(super) uncounted: Uncounted,
    /// The games that do not count, since they repeat another or have one player on both sides.
    pub set_aside: Vec<GameId>,
}

#[derive(Debug, Default)]
pub struct Uncounted {
    pub repeated: usize,
    pub against_itself: usize,
    pub unfinished: usize,
    pub removed: usize,
}

pub struct CountedGame {
    pub id: GameId,
    /// The two players' numbers in the pool's field.
    pub(super) players: Both<usize>,
    pub color_of_a: Color,
    /// The result, from A's side.
    pub points: Points,
    pub ending: String,
}

impl PoolTerms {
    pub fn standard() -> Self {
        Self::of_terms(&GameTerms::default(), None)
    }

    pub fn of(config: &RunConfig) -> Self {
        Self::of_terms(&config.terms.game, config.book.as_deref())
    }

    /// The terms of a pool of imported games. Nothing says how such games were played, so the ladder's figures do not
    /// hold for them.
    pub fn of_imported(id: &str, words: &str) -> Self {
        let plain = id.chars().filter(|symbol| symbol.is_ascii_alphanumeric() || "-_.".contains(*symbol));
        let id: String = plain.collect();
        Self {
            id: if id.starts_with(IMPORTED) { id } else { Self::imported_id(&id) },
            words: format!("imported from PGN; {words}"),
            course: None,
        }
    }

    /// The id of the imported pool that the operator has given this name.
    pub fn imported_id(name: &str) -> String {
        format!("{IMPORTED}-{name}")
    }

    /// The pool terms for games on these terms. `book` is the digest of a file of openings. The id is made of whatever
    /// differs from the standard terms.
    fn of_terms(terms: &GameTerms, book: Option<&str>) -> Self {
        let is_standard = terms.variant().is_standard();
        let openings = match (book, terms.book()) {
            (Some(book), _) => Some((format!("book-{book:.6}"), format!("openings from a file ({book:.6})"))),
            (None, BuiltInBook::Generated) => Some(("generated".into(), "generated openings".into())),
            (None, BuiltInBook::Start) if is_standard => Some(("start".into(), "no openings".into())),
            (None, _) => None,
        };
        let mut parts = Vec::new();
        if !is_standard {
            parts.push(("chess960".to_owned(), String::new()));
        }
        if let Some(openings) = openings {
            parts.push(openings);
        }

        // The other terms are taken as they are declared, so that a new one makes new pools by itself.
        let given = json!(GameTerms { book: None, variant: None, ..terms.clone() }.without_defaults());
        for term in GameTerms::declared() {
            if let Some(value) = given.get(term.name) {
                let plain = match value.as_u64() {
                    Some(number) => number.to_string(),
                    None => digest(&value.to_string())[..6].to_owned(),
                };
                parts.push((
                    format!("{}-{plain}", term.flag()),
                    format!("{}: {}", term.label.to_lowercase(), term.in_words(value)),
                ));
            }
        }

        let course = Course::of(terms);
        let (ids, differences): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let mut words = vec![if is_standard { "standard chess" } else { "Chess960" }.to_owned()];
        if is_standard && book.is_none() && terms.book() == BuiltInBook::Named {
            words.push("named openings".into());
        }
        words.extend(differences.into_iter().filter(|words| !words.is_empty()));
        if course.is_some() {
            words.push(format!("played out, up to {} plies", terms.max_plies()));
        }
        Self {
            id: if ids.is_empty() { STANDARD.into() } else { ids.join("-") },
            words: words.join("; "),
            course,
        }
    }
}

impl Pool {
    pub(super) fn new(terms: PoolTerms) -> Self {
        Self {
            field: PlayerField::on(terms.course),
            terms,
            games: Vec::new(),
            runs: HashMap::new(),
            seen: HashSet::new(),
            uncounted: Uncounted::default(),
            set_aside: Vec::new(),
        }
    }

    /// Counts a game, or sets it aside. `likeness` is the same for two games of these players and colours if one only
    /// repeats the other, which is no new evidence.
    pub(super) fn add_game(&mut self, game: CountedGame, outcome: &Outcome, likeness: u64) {
        let Both { a, b } = game.players;
        if a == b {
            self.uncounted.against_itself += 1;
            self.set_aside.push(game.id);
            return;
        }
        let by_color = game.color_of_a.fold_wb((a, b), (b, a));
        if !self.seen.insert(players::quick_hash((by_color, likeness))) {
            self.uncounted.repeated += 1;
            self.set_aside.push(game.id);
            return;
        }
        self.field.add_game(game.players, outcome);
        self.games.push(game);
    }

    /// The player's largest rating, or else its largest run.
    pub(super) fn main_source(&self, player: usize) -> Option<&SourceRun> {
        self.runs.get(&player)?.iter().max_by_key(|source| (source.is_rating(), source.games))
    }

    pub fn id(&self) -> &str {
        &self.terms.id
    }

    pub fn is_imported(&self) -> bool {
        self.terms.id.starts_with(IMPORTED)
    }

    pub fn name_of(&self, game: &CountedGame, side: Entrant) -> &str {
        self.field.name(game.players[side])
    }
}
