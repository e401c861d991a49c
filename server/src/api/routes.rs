//! The one list of routes, from which both the router and the API's description are made.

use std::sync::Arc;

use axum::{Router, handler::Handler, routing::on};
use lab::Lab;
use utoipa::{Path, openapi::OpenApi};
use utoipa_axum::{PathItemExt, router::OpenApiRouter};

use super::{about, description, games, matches, play, reading, settings, steering};

pub const MAIN_TABLE: &str = "/api/game";
pub const ANY_GAME: &str = "/api/games/{id}";

struct Routes {
    router: Router<Arc<Lab>>,
    /// Makes the routes' description on demand. Making the schemas at once would double the time that the server takes
    /// to start.
    describe: fn() -> OpenApiRouter<Arc<Lab>>,
}

macro_rules! routes {
    ($($module:ident::{$($handler:ident),*};)*) => {
        Routes {
            router: Router::new()$($(.merge(pastey::paste!(route::<$module::[<__path_ $handler>], _>($module::$handler))))*)*,
            describe: || OpenApiRouter::new()$($(.routes(utoipa_axum::routes!($module::$handler)))*)*,
        }
    };
}

/// A router for one handler. `P` is what `#[utoipa::path]` says of the handler.
fn route<P: Path, T: 'static>(handler: impl Handler<T, Arc<Lab>>) -> Router<Arc<Lab>> {
    let path = format!("/{}", P::path().trim_start_matches('/'));
    let mut router = Router::new();
    for method in P::methods() {
        router = router.route(&path, on(method.to_method_filter(), handler.clone()));
    }
    router
}

fn of_the_server() -> Routes {
    routes! {
        description::{list_routes, openapi_document, reference_page};
        about::{health, players, engine_levels, eval_qualities, strategies};
        games::{start_main, start_beside, list};
        matches::{start_match, list_matches, start_rating, start_puzzles, start_tournament, match_state, next_game, stop_match, resume_match, match_pgn, match_moves, rungs, leaderboard, profile};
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

pub fn router(lab: Arc<Lab>) -> Router {
    let game = of_a_game().router;
    of_the_server().router.nest(MAIN_TABLE, game.clone()).nest(ANY_GAME, game).with_state(lab)
}

pub fn openapi() -> OpenApi {
    let server = of_the_server().describe;
    let game = of_a_game().describe;
    // Nesting comes first, since it would overwrite the description of `POST /api/game`.
    OpenApiRouter::new().nest(MAIN_TABLE, game()).nest(ANY_GAME, game()).merge(server()).into_openapi()
}
