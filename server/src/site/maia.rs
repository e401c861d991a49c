//! What the pages ask of Maia: a download, and the moves that people would play.

use axum::{Json, body::Bytes, extract::State};
use game::MaiaRating;
use serde::Deserialize;
use wire::{
    ApiError, ErrorCode, read, read_object,
    study::{HumanMove, StudyLine},
};

use super::Site;
use crate::http::{HttpError, Query};

#[derive(Deserialize)]
pub struct ChosenMaia {
    rating: String,
}

impl ChosenMaia {
    fn read(&self) -> Result<MaiaRating, ApiError> {
        self.rating.parse().map_err(|fault| ApiError::field("rating", fault))
    }
}

/// Downloads one of Maia's networks, and answers with all that the server then has.
pub async fn download(State(site): State<Site>, body: Bytes) -> Result<Json<Vec<MaiaRating>>, HttpError> {
    let rating = read::<ChosenMaia>(read_object(&body)?)?.request.read()?;
    let players = site.lab.games.players();
    if !players.requests_may_spend {
        let cause =
            "this server is open to a network with no access token, so it downloads nothing on request";
        let refusal = format!("{cause}; its operator can run `computer-chess maia download`");
        return Err(ErrorCode::TokenRequired.saying(refusal).into());
    }

    players.resources.maia.download(rating).await.map_err(ApiError::from)?;
    Ok(Json(players.resources.maia.present()))
}

pub async fn human_moves(
    State(site): State<Site>,
    Query(line): Query<StudyLine>,
    Query(chosen): Query<ChosenMaia>,
) -> Result<Json<Vec<HumanMove>>, HttpError> {
    Ok(Json(site.lab.human_moves(&line.read()?, chosen.read()?).await?))
}
