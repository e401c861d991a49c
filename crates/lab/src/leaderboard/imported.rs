//! Adding the games that came as PGN to their pools.

use game::{Both, Text};
use serde::{Deserialize, Serialize};
use shakmaty::Color;
use store::ImportedGame;

use super::{
    Pools,
    pool::{CountedGame, PoolTerms},
    roster::Applicant,
};
use crate::{Outcome, read_json};

/// What the leaderboard needs of an imported game, in which A is White. This JSON is stored, so a released name never
/// changes.
#[derive(Debug, Serialize, Deserialize)]
pub struct ImportedSummary {
    pub players: Both<ImportedPlayer>,
    pub outcome: Outcome,
    /// A key that is the same for two games of these players if one only repeats the other.
    pub likeness: String,
    /// What sets its pool apart, in words.
    pub terms: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ImportedPlayer {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<String>,
}

impl ImportedPlayer {
    pub fn applicant(&self) -> Applicant {
        let identity = self.identity.as_deref().map(printable);
        let traits = identity.iter().flat_map(|identity| identity.split(',')).map(|part| part.trim().into());
        let name = printable(&self.name);
        let whole = format!("imported {}", identity.as_deref().unwrap_or_default());
        Applicant::new(&whole, Some(&name), name.clone(), traits.collect())
    }
}

impl Pools {
    pub(super) fn add_imported(&mut self, game: ImportedGame) -> Result<(), store::Error> {
        let ImportedSummary { players, outcome, likeness, terms } = read_json(&game.summary)?;
        let pool = self.pool_for(PoolTerms::of_imported(&game.pool, &printable(&terms)));
        let pool = &mut self.pools[pool];
        let players = Both::new_with(|side| {
            let row = self.imported_roster.admit(&players[side].applicant());
            pool.field.enter(&row, &row, players[side].identity.as_deref().map(printable), None)
        });
        let game = CountedGame {
            id: game.id,
            players,
            color_of_a: Color::White,
            points: outcome.points,
            ending: outcome.ending.clone(),
        };
        pool.add_game(game, &outcome, players::quick_hash(likeness));
        Ok(())
    }
}

/// Cleans text from an imported file, so that it is safe to print on a terminal.
pub fn printable(text: &str) -> String {
    Text::<1000>::new(text).as_deref().unwrap_or_default().into()
}
