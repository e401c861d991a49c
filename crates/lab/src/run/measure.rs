//! Measuring another Stockfish's rungs, each when a rating first needs it.

use std::sync::Arc;

use game::{MatchId, Rung};
use lab_wire::Measuring;
use players::digest;
use stats::Anchor;
use wire::{ApiError, ErrorCode};

use super::Run;
use crate::{Lab, RunConfig, ladder::Scale};

impl Run {
    pub(super) fn scale(&self, lab: &Lab) -> Scale {
        Scale::of(&self.opponents_identity(), Some(&lab.settings.home_dir))
    }

    fn opponents_identity(&self) -> String {
        self.standing.borrow().identities.as_ref().map(|known| known.players.b.clone()).unwrap_or_default()
    }

    /// The rating of a rung that this run is about to meet, unless the table has it.
    pub(super) async fn measured_rung(&self, lab: &Lab, rung: Rung) -> Result<Option<Anchor>, ApiError> {
        let mut scale = self.scale(lab);
        if !self.config.is_rating() || scale.is_in_the_table(rung) {
            return Ok(None);
        }
        if scale.anchor(rung).is_none() {
            let _alone = lab.measuring.lock().await;
            scale = self.scale(lab);
            while let Some(next) = scale.first_unmeasured().filter(|&next| next <= rung) {
                let anchor = self.measure(lab, next).await?;
                scale.add_and_keep(anchor, &lab.settings.home_dir).map_err(|error| {
                    ErrorCode::EngineUnavailable
                        .saying(format!("the ladder's measurement cannot be kept: {error}"))
                })?;
            }
        }
        self.standing.send_modify(|standing| standing.results.use_scale(&scale));
        Ok(scale.anchor(rung))
    }

    async fn measure(&self, lab: &Lab, rung: Rung) -> Result<Anchor, ApiError> {
        // With an id that follows from what is measured, one that was cut short goes on.
        let id = MatchId::from(digest(&format!("{rung} {}", self.opponents_identity()))[..10].to_owned());
        let group = lab.enter_aside(id, RunConfig::of_rung(rung, lab.games.players())?).await?;
        let run = &group.runs[0];
        self.standing.send_modify(|standing| standing.measuring = Some(Arc::clone(run)));
        let played = run.play(lab).await;
        self.standing.send_modify(|standing| standing.measuring = None);
        played?;
        let failed = || ErrorCode::EngineUnavailable.saying(format!("rung {rung} could not be measured"));
        run.standing.borrow().results.tally.as_anchor().ok_or_else(failed)
    }

    pub(super) fn as_measurement(&self) -> Option<Measuring> {
        Some(Measuring {
            rung: self.config.measures?.get(),
            stockfish: Scale::of(&self.opponents_identity(), None).stockfish,
            games: self.standing.borrow().results.tally.games(),
            most_games: self.config.games,
        })
    }
}
