//! Measuring another Stockfish's rungs, each when a rating first needs it.

use futures::{FutureExt, future::BoxFuture};
use game::{MatchId, MatchStatus, Rung};
use games::storage_error;
use lab_wire::Measuring;
use players::digest;
use stats::Anchor;
use wire::{ApiError, ErrorCode};

use super::Run;
use crate::{
    Lab, RunConfig,
    identity::Identity,
    ladder::{Scale, Scales},
};

impl Run {
    fn scale(&self) -> Scale {
        let standing = self.standing.borrow();
        standing.scales.of(standing.versions.stockfish(), self.config.course().unwrap_or_default())
    }

    /// The rating of a rung that this run is about to meet, unless the table has it.
    pub(super) async fn measured_rung(&self, lab: &Lab, rung: Rung) -> Result<Option<Anchor>, ApiError> {
        if self.scale().is_in_the_table(rung) {
            return Ok(None);
        }
        if self.scale().anchor(rung).is_none() {
            let _alone = lab.measuring.lock().await;
            loop {
                let mut scale = self.read_scale(lab).await?;
                let Some(next) = scale.first_unmeasured().filter(|&next| next <= rung) else { break };
                scale.add(self.measure(lab, next).await?);
                // Another process may have measured further meanwhile.
                if self.read_scale(lab).await?.anchor(next).is_none() {
                    lab.games.commit(vec![scale.as_material().into()]).await?;
                }
            }
        }
        Ok(self.scale().anchor(rung))
    }

    async fn read_scale(&self, lab: &Lab) -> Result<Scale, ApiError> {
        let scales = lab.games.store().read(Scales::read).await.map_err(storage_error)?;
        self.standing.send_modify(|standing| {
            standing.results.use_scale(&scales, standing.versions.stockfish());
            standing.scales = scales;
        });
        Ok(self.scale())
    }

    /// Plays the run that rates a rung. The future is boxed because a measurement is itself a run.
    fn measure<'a>(&'a self, lab: &'a Lab, rung: Rung) -> BoxFuture<'a, Result<Anchor, ApiError>> {
        async move {
            // With an id that follows from what is measured, one that was cut short goes on.
            let config = RunConfig::calibrating(rung, lab.games.players())?;
            let ladder = Identity::of_rung(&config, &self.versions(), Rung::TOP);
            let id = MatchId::from(digest(&format!("{rung} the ladder, up to {ladder}"))[..10].to_owned());
            let owned = lab.take_up_aside(id, config).await?;

            self.standing.send_modify(|standing| standing.measuring = Some(owned.run.clone()));
            let played = owned.play(lab).await;
            self.standing.send_modify(|standing| standing.measuring = None);
            played?;

            let standing = owned.run.standing.borrow();
            let anchor = standing.results.pairings[0].tally.as_anchor();
            anchor.filter(|_| standing.status == MatchStatus::Finished).ok_or_else(|| {
                let cause = standing.stopped.as_deref().unwrap_or("it has no result");
                ErrorCode::EngineUnavailable.saying(format!("rung {rung} could not be measured: {cause}"))
            })
        }
        .boxed()
    }

    pub(super) fn as_measurement(&self) -> Option<Measuring> {
        let stockfish = self.scale().stockfish;
        let series = &self.standing.borrow().results.pairings[0];
        Some(Measuring {
            rung: self.config.players[0].rung()?.get(),
            stockfish,
            games: series.tally.games(),
            most_games: series.planned_games() as u32,
        })
    }
}
