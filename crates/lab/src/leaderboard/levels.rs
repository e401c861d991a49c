//! What earlier games say of the players of a run.

use game::SeatKind;
use lab_wire::{Basis, Neighbours, Ranked, RunView};
use wire::ApiError;

use super::{Pools, apart, pool::PoolTerms};
use crate::{
    Lab, RunConfig, RunPart,
    identity::{Identity, Versions},
    outcome::{Count, Counts},
    report::{PlayerField, RatingOrigin},
};

impl Lab {
    /// The players whose ratings are nearest to that of the person being rated. Any other run has none.
    pub async fn neighbours(&self, part: &RunPart) -> Neighbours {
        self.find_neighbours(part).await.unwrap_or_default()
    }

    async fn find_neighbours(&self, part: &RunPart) -> Option<Neighbours> {
        let config = Some(&part.run.config).filter(|config| config.has(SeatKind::plays_at_board))?;
        let RunView::Match(view) = part.view() else { return None };
        let report = Some(view.report).filter(|report| report.basis == Basis::Ladder)?;
        let query = lab_wire::LeaderboardQuery { pool: Some(PoolTerms::of(config).id), anchor: None };
        let board = self.leaderboard(query).await.ok()?;
        let own = report.identities.map(|identities| identities.a);
        let is_other = |row: &&Ranked| row.group == 0 && row.rung.is_none() && row.identity != own;
        Some(Neighbours::of(report.estimate, board.players.iter().filter(is_other)))
    }

    /// Each player's rating from earlier games, where it has one. No model has answered yet, so any version of it will
    /// do.
    pub(crate) async fn known_levels(
        &self,
        config: RunConfig,
        versions: Versions,
    ) -> Result<Vec<Option<u32>>, ApiError> {
        let pools = self.pools().await?;
        apart(move || {
            let pool = pools.pool(Some(&PoolTerms::of(&config).id)).ok();
            let field =
                pool.map(|pool| &pool.field).filter(|field| field.players() <= PlayerField::MOST_PLAYERS);
            let Some(field) = field else { return Ok(vec![None; config.players.len()]) };
            let rows = field.rank(RatingOrigin::Ladder);
            let level = |player| {
                let identity = Identity::of(&config, &versions, player, None).to_string();
                let is_same = |known: &String| known.split(", answering as ").next() == Some(&identity);
                let same = rows.iter().filter(|row| {
                    let identities = field.number_of(&row.player).map(|number| field.identities(number));
                    row.group == 0 && row.rung.is_none() && identities.unwrap_or_default().iter().any(is_same)
                });
                let estimate = same.max_by_key(|row| row.score.games)?.estimate;
                estimate.elo.map(|elo| elo.max(0.0) as u32)
            };
            Ok((0..config.players.len()).map(level).collect())
        })
        .await
    }
}

impl Pools {
    /// How many games a paid player has played on the run's terms, and what they took. Its versions are not asked
    /// for, since that would need its key.
    pub(crate) fn earlier_counts(&self, config: &RunConfig, player: usize) -> Option<(u32, Counts)> {
        let field = &self.pool(Some(&PoolTerms::of(config).id)).ok()?.field;
        let spec = format!("{} (", players::shown(&config.seat(player)));
        let is_same =
            |&number: &usize| field.identities(number).iter().any(|identity| identity.starts_with(&spec));
        let mut games = 0;
        let mut counts = Counts::default();
        for (more_games, more) in (0..field.players()).filter(is_same).map(|number| field.counts(number)) {
            games += more_games;
            counts.absorb(more);
        }
        (games > 0 && counts.get(Count::Requests) > 0).then_some((games, counts))
    }
}
