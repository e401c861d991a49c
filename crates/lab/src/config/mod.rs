//! What a run is: who plays, in which format, and on what terms.

mod command;
mod request;
mod resumption;
mod shard;

use std::{path::Path, time::Duration};

pub(crate) use command::Typist;
use game::{Adjudication, Amendment, MatchStatus, Name, PlayerSpec, SeatKind};
use lab_wire::{RunKind, Terms};
use players::{Registry, digest, essence, label};
pub use resumption::Unstated;
use serde::{Deserialize, Serialize};
use serde_json::json;
pub use shard::Shard;
use wire::ClockRequest;

use crate::{ladder::Course, puzzles::PuzzleSet, report::unused_name};

/// The seconds that an agent has for a move, unless the run sets a deadline.
pub const USUAL_DEADLINE: u64 = 120;

/// All that defines a run. This JSON is stored, so a released name never changes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunConfig {
    pub kind: RunKind,
    pub players: Vec<PlayerSpec>,
    /// The run's terms, in which the seed and the concurrency are always set.
    pub terms: Terms,
    pub shard: Shard,
    /// The digest of a file's openings, which take the place of the built-in ones.
    pub book: Option<String>,
    /// The puzzles to solve, if this is a puzzle run.
    pub puzzles: Option<PuzzleSet>,
    /// Set if this run only rates a rung for the installed Stockfish.
    pub calibrates: bool,
    /// In a rating, where earlier games put each player when it began.
    #[serde(default)]
    pub known_levels: Vec<Option<u32>>,
    /// The working folder in which the players' relative paths were typed.
    pub folder: Option<String>,
}

impl RunConfig {
    pub fn seed(&self) -> u64 {
        self.terms.schedule.seed.unwrap_or_default()
    }

    pub fn concurrency(&self) -> u32 {
        self.terms.extent.concurrency.unwrap_or(1)
    }

    /// The most games that one pairing may have, over all shards.
    pub fn games_of_a_pairing(&self) -> usize {
        crate::format::of(self).rounds().len()
    }

    /// The most games that the run may have, over all pairings and all shards.
    pub fn most_games(&self) -> usize {
        let format = crate::format::of(self);
        format.lineups().len() * format.rounds().len()
    }

    /// The margin in Elo that a rating plays for, unless it plays a fixed number of games.
    pub fn margin(&self) -> Option<u32> {
        crate::format::of(self).margin()
    }

    /// The course on which the run is rated, or `None` if the ladder's figures do not hold for the run's games.
    pub fn course(&self) -> Option<Course> {
        Course::of(&self.terms.game)
    }

    /// The most that the run may spend, in dollars.
    pub fn budget(&self) -> Option<f64> {
        self.terms.extent.budget.map(|budget| budget.0)
    }

    /// The deadline for a move, in seconds.
    pub fn deadline(&self) -> u64 {
        self.terms.task.deadline.unwrap_or(USUAL_DEADLINE)
    }

    /// The seed, if it may be shown. With it an agent could predict a rung's moves, so it stays secret while an agent's
    /// run may yet go on.
    pub fn shown_seed(&self, status: MatchStatus) -> Option<u64> {
        let is_secret = match status {
            MatchStatus::Running => true,
            MatchStatus::Stopped => self.has_outsider(),
            MatchStatus::Finished => false,
        };
        (!is_secret).then(|| self.seed())
    }

    pub fn kind_of(&self, player: usize) -> SeatKind {
        self.players[player].seat_kind()
    }

    /// Whether the player is a person, an agent or both, and so has a key and comes for its games.
    pub fn is_outsider(&self, player: usize) -> bool {
        !self.kind_of(player).is_machine()
    }

    /// Whether the player is an agent with no `name=`, so that nothing tells it from another agent.
    pub fn is_nameless_agent(&self, player: usize) -> bool {
        self.is_outsider(player) && self.players[player].name().is_none()
    }

    pub fn has_outsider(&self) -> bool {
        self.has(|kind| !kind.is_machine())
    }

    /// Whether a Python function plays, so that only a call from Python can go on with the run.
    pub fn has_function(&self) -> bool {
        self.has(|kind| kind == SeatKind::FUNCTION)
    }

    pub fn has(&self, test: impl Fn(SeatKind) -> bool) -> bool {
        self.players.iter().any(|spec| test(spec.seat_kind()))
    }

    pub(crate) fn clock_of(&self, player: usize) -> Option<ClockRequest> {
        ClockRequest::of(&self.players[player]).ok().flatten().or(self.terms.task.clock)
    }

    pub(crate) fn time_margin(&self) -> Duration {
        Duration::from_millis(self.terms.task.time_margin_ms())
    }

    pub(crate) fn adjudication(&self) -> Adjudication {
        Adjudication { win_score: self.terms.game.win_score, draw_score: self.terms.game.draw_score }
    }

    /// A player's spec under the run's limits. It has no clock, which is the game's to keep.
    pub(crate) fn seat(&self, player: usize) -> PlayerSpec {
        let spec = players::limited(&self.players[player], self.terms.task.limit.unwrap_or_default());
        if spec.option(ClockRequest::OPTION).is_none() {
            return spec;
        }
        spec.amended(&Amendment { dropped: vec![ClockRequest::OPTION.into()], ..Amendment::default() })
    }

    /// The player's seat as this process must start it, which may work in another folder than the one that began the run.
    pub(crate) fn machine(&self, player: usize, registry: &Registry) -> PlayerSpec {
        let here = std::env::current_dir().ok();
        let folder = self.folder.as_deref().map(Path::new);
        match folder.filter(|&folder| Some(folder) != here.as_deref() && folder.is_dir()) {
            Some(folder) => registry.typed_in(self.seat(player), folder),
            None => self.seat(player),
        }
    }

    /// A name for each player. The names fit a seat's name, and always differ.
    pub fn names(&self) -> Vec<String> {
        let cut = |text: &str| Name::new(text).as_deref().unwrap_or_default().to_owned();
        let labels: Vec<_> = self.players.iter().map(|spec| cut(&fitted(label(spec)))).collect();
        if let (RunKind::Match, [a, b]) = (self.kind, labels.as_slice())
            && a == b
        {
            let stem: String = a.chars().take(Name::LIMIT - " (A)".len()).collect();
            return ["A", "B"].map(|side| cut(&format!("{stem} ({side})"))).into();
        }

        let mut names = Vec::<String>::new();
        for label in labels {
            let name = unused_name(&label, |name| names.iter().any(|taken| taken.eq_ignore_ascii_case(name)));
            names.push(name);
        }
        names
    }

    /// A digest of all that decides the games. Shards of one run share it, and so does the same run made longer.
    pub fn fingerprint(&self) -> String {
        let Terms { game, task, schedule, extent: _ } = &self.terms;
        let players: Vec<_> = self.players.iter().map(essence).collect();
        let design = json!([self.kind, players, game, task, schedule, self.book, self.puzzles]);
        digest(&design.to_string())[..12].into()
    }
}

/// Shortens a label that is too long for a seat. The label loses its provider first, since the model's version and
/// options tell more. A cut is marked, or "sonnet-4.5" could read as "sonnet-4".
fn fitted(label: String) -> String {
    let is_too_long = |text: &str| text.chars().count() > Name::LIMIT;
    let head = label.split(',').next().unwrap_or_default();
    let start = match head.rfind('/') {
        Some(slash) if is_too_long(&label) => slash + 1,
        _ => 0,
    };
    match &label[start..] {
        rest if is_too_long(rest) => rest.chars().take(Name::LIMIT - 1).chain(['…']).collect(),
        rest => rest.into(),
    }
}
