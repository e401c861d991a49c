//! The one list of routes, from which both the router and the API's description are made.

use std::sync::Arc;

use axum::Router;
use lab::Lab;
use utoipa::openapi::OpenApi;
use utoipa_axum::router::OpenApiRouter;

use super::{about, description, games, matches, play, reading, settings, steering};

pub const MAIN_TABLE: &str = "/api/game";
pub const ANY_GAME: &str = "/api/games/{id}";

type Routes = OpenApiRouter<Arc<Lab>>;

macro_rules! routes {
    ($($module:ident::{$($handler:ident),*};)*) => {
        OpenApiRouter::new()$($(.routes(utoipa_axum::routes!($module::$handler)))*)*
    };
}

fn of_the_server() -> Routes {
    routes! {
        description::{list_routes, openapi_document, reference_page};
        about::{health, players, engine_levels, eval_qualities, strategies};
        games::{start_main, start_beside, list};
        matches::{start_match, list_matches, start_rating, match_state, next_game, stop_match, match_pgn, rungs};
    }
}

fn of_a_game() -> Routes {
    routes! {
        reading::{state, analysis, legal_moves, moves, wait, transcript, review};
        play::{make_move, suggest, phone_a_friend, resign, draw, undo};
        steering::{abort, pause, resume, step, strategy};
        settings::{level, engine, name, eval_quality};
    }
}

fn all() -> Routes {
    // Nesting comes first, since it would overwrite the description of `POST /api/game`.
    OpenApiRouter::new().nest(MAIN_TABLE, of_a_game()).nest(ANY_GAME, of_a_game()).merge(of_the_server())
}

pub fn router(lab: Arc<Lab>) -> Router {
    all().with_state(lab).into()
}

pub fn openapi() -> OpenApi {
    all().into_openapi()
}
