//! Where the leaderboard's pages lead: on a running server, or within a published site.

use game::{GameId, MatchId};
use lab_wire::{Leaderboard, LeaderboardQuery, slug};

pub enum Links {
    Live {
        /// The query string that keeps a link in the same pool and on the same scale.
        query: String,
        is_imported: bool,
    },
    /// Links within a published site. `root` leads from the page to the site's top. Addresses are relative, so they
    /// work from a file or any web host.
    Site { root: &'static str },
}

impl Links {
    pub fn live(board: &Leaderboard, asked: &LeaderboardQuery) -> Self {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair("pool", &board.pool);
        if board.anchor.is_some()
            && let Some(anchor) = &asked.anchor
        {
            query.append_pair("anchor", anchor);
        }
        Self::Live { query: query.finish(), is_imported: board.imported }
    }

    /// The links for a player who has no row in any table.
    pub fn outside_pools() -> Self {
        Self::Live { query: String::new(), is_imported: false }
    }

    pub fn table(&self) -> String {
        match self {
            Self::Live { query, .. } => format!("/leaderboard?{query}"),
            Self::Site { root } => format!("{root}index.html"),
        }
    }

    /// The address that the table polls to stay up to date. A published site has none.
    pub fn fresh_table(&self) -> Option<String> {
        match self {
            Self::Live { query, .. } => Some(format!("/leaderboard/table?{query}")),
            Self::Site { .. } => None,
        }
    }

    /// The address of a pool's table. A published site has only one pool, so it gives none.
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

    /// The address of a game, shown after so many plies.
    pub fn game_at(&self, id: &GameId, plies: usize) -> String {
        let separator = if matches!(self, Self::Live { is_imported: true, .. }) { '&' } else { '#' };
        format!("{}{separator}ply={plies}", self.game(id))
    }

    /// The address that a profile polls to stay up to date, and posts to for a review of its games. A published site
    /// has none.
    pub fn profile(&self, name: &str) -> Option<String> {
        let Self::Live { query, .. } = self else { return None };
        Some(format!(
            "/profile?{}",
            form_urlencoded::Serializer::for_suffix(query.clone(), 0).append_pair("name", name).finish()
        ))
    }

    /// The address of a run's page. A published site has no such pages.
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
