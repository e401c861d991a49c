//! Where the leaderboard's pages lead: on a running server, or within a published site.

use game::{GameId, MatchId};
use lab_wire::{Leaderboard, LeaderboardQuery, slug};

pub enum Links {
    Live {
        /// What keeps a link in the same pool and on the same scale.
        query: String,
        is_imported: bool,
    },
    /// `root` leads from the page to the site's top. Addresses are relative, so they work from a file or any web host.
    Site { root: &'static str },
}

impl Links {
    pub fn live(board: &Leaderboard, asked: &LeaderboardQuery) -> Self {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair("pool", &board.pool);
        if let Some(anchor) = asked.anchor.as_ref().filter(|_| board.anchor.is_some()) {
            query.append_pair("anchor", anchor);
        }
        Self::Live { query: query.finish(), is_imported: board.imported }
    }

    /// For a player who stands in no table.
    pub fn outside_pools() -> Self {
        Self::Live { query: String::new(), is_imported: false }
    }

    pub fn table(&self) -> String {
        match self {
            Self::Live { query, .. } => format!("/leaderboard?{query}"),
            Self::Site { root } => format!("{root}index.html"),
        }
    }

    /// Where the table keeps itself up to date from.
    pub fn fresh_table(&self) -> Option<String> {
        match self {
            Self::Live { query, .. } => Some(format!("/leaderboard/table?{query}")),
            Self::Site { .. } => None,
        }
    }

    /// A site has one pool.
    pub fn pool(&self, id: &str) -> Option<String> {
        matches!(self, Self::Live { .. }).then(|| format!("/leaderboard?pool={id}"))
    }

    pub fn player(&self, name: &str) -> String {
        match self {
            Self::Live { query, .. } => format!("/players/{}?{query}", slug(name)),
            Self::Site { root } => format!("{root}players/{}/index.html", slug(name)),
        }
    }

    pub fn game(&self, id: &GameId) -> String {
        match self {
            Self::Live { is_imported: true, .. } => format!("/analysis?imported={id}"),
            Self::Live { .. } => format!("/games/{id}"),
            Self::Site { root } => format!("{root}games/{id}.html"),
        }
    }

    /// The game after so many plies.
    pub fn game_at(&self, id: &GameId, plies: usize) -> String {
        let separator = if matches!(self, Self::Live { is_imported: true, .. }) { '&' } else { '#' };
        format!("{}{separator}ply={plies}", self.game(id))
    }

    /// Where a profile keeps itself up to date from, and has its games reviewed.
    pub fn profile(&self, name: &str) -> Option<String> {
        let Self::Live { query, .. } = self else { return None };
        Some(format!(
            "/profile?{}",
            form_urlencoded::Serializer::for_suffix(query.clone(), 0).append_pair("name", name).finish()
        ))
    }

    /// A site has no pages of runs.
    pub fn run(&self, id: &MatchId) -> Option<String> {
        matches!(self, Self::Live { .. }).then(|| format!("/matches/{id}"))
    }

    pub fn download(&self, file: &str) -> String {
        match self {
            Self::Live { query, .. } => format!("/leaderboard/{file}?{query}"),
            Self::Site { root } => format!("{root}downloads/{file}"),
        }
    }
}
