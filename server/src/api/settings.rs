//! Levels, engines, names and the eval bar. On the main table these need no game.

use game::{Adjustment, Name};
use shakmaty::Color;
use wire::{
    EngineRequest, EnginesReply, LevelRequest, LevelsReply, NameRequest, NamesReply, QualityReply,
    QualityRequest, Roster, Side,
};

use super::ApiCall;
use crate::http::{ApiResult, Body, HttpError};

/// Set an engine's difficulty, from its next move on.
#[utoipa::path(post, path = "/level", request_body = LevelRequest, responses((status = OK, body = LevelsReply)))]
pub async fn level(call: ApiCall, Body(request, warnings): Body<LevelRequest>) -> ApiResult<LevelsReply> {
    let roster = adjust(&call, request.color, Adjustment::Level(request.level)).await?;
    Ok(warnings.on(LevelsReply { levels: roster.engine_levels }))
}

/// Choose which engine plays an engine seat, from its next move on.
#[utoipa::path(post, path = "/engine", request_body = EngineRequest, responses((status = OK, body = EnginesReply)))]
pub async fn engine(call: ApiCall, Body(request, warnings): Body<EngineRequest>) -> ApiResult<EnginesReply> {
    let roster = adjust(&call, request.color, Adjustment::Engine(request.engine)).await?;
    Ok(warnings.on(EnginesReply { engines: roster.engine_names }))
}

/// Set or clear a side's name, for this game.
#[utoipa::path(post, path = "/name", request_body = NameRequest, responses((status = OK, body = NamesReply)))]
pub async fn name(call: ApiCall, Body(request, warnings): Body<NameRequest>) -> ApiResult<NamesReply> {
    let roster = adjust(&call, Some(request.color), Adjustment::Name(Name::new(&request.name))).await?;
    Ok(warnings.on(NamesReply { player_names: roster.player_names }))
}

/// Set how long the viewer's eval bar thinks, for all games.
#[utoipa::path(
    post, path = "/eval-quality", request_body = QualityRequest,
    responses((status = OK, body = QualityReply)),
)]
pub async fn eval_quality(
    call: ApiCall,
    Body(request, warnings): Body<QualityRequest>,
) -> ApiResult<QualityReply> {
    call.lab.games.find(&call.place).await?;
    call.lab.games.set_quality(request.quality).await?;
    Ok(warnings.on(QualityReply { eval_quality: request.quality }))
}

/// Applies `adjustment` to one side, or to both if no side is named.
async fn adjust(call: &ApiCall, side: Option<Side>, adjustment: Adjustment) -> Result<Roster, HttpError> {
    let colors = side.map_or(Color::ALL.to_vec(), |side| vec![side.color()]);
    let changes = colors.into_iter().map(|color| (color, adjustment.clone())).collect();
    Ok(Roster::of(&call.lab.games.adjust(&call.place, changes).await?))
}
