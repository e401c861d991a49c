//! The one list of routes, from which both the router and the API's description are made.

use std::sync::Arc;

use axum::{
    Router,
    handler::Handler,
    routing::{MethodRouter, on},
};
use utoipa::openapi::OpenApi;
use utoipa_axum::{
    PathItemExt,
    router::{OpenApiRouter, UtoipaMethodRouter},
};

use super::{about, description, games, matches, play, reading, settings, steering};
use crate::hall::Hall;

pub const MAIN_TABLE: &str = "/api/game";
pub const ANY_GAME: &str = "/api/games/{id}";

type Describe = fn() -> UtoipaMethodRouter<Arc<Hall>>;

struct Route {
    path: String,
    handler: MethodRouter<Arc<Hall>>,
    /// Not called at start-up, where the schemas would cost megabytes.
    describe: Describe,
}

impl Route {
    fn new<Entry: utoipa::Path, T: 'static>(
        _: Entry,
        handler: impl Handler<T, Arc<Hall>>,
        describe: Describe,
    ) -> Self {
        Self { path: Entry::path(), handler: on(Entry::methods()[0].to_method_filter(), handler), describe }
    }
}

/// `#[utoipa::path]` keeps a handler's method and path in a type named `__path_HANDLER`.
macro_rules! routes {
    ($($module:ident::{$($handler:ident),*};)*) => {
        vec![$($(Route::new(
            pastey::paste!($module::[<__path_ $handler>]),
            $module::$handler,
            || utoipa_axum::routes!($module::$handler),
        ),)*)*]
    };
}

fn of_the_server() -> Vec<Route> {
    routes! {
        description::{list_routes, openapi_document, reference_page};
        about::{health, engine_levels, eval_qualities, strategies};
        games::{start_main, start_beside, list};
        matches::{start_match, list_matches, start_rating, match_state, next_game, stop_match, match_pgn, rungs};
    }
}

fn of_a_game() -> Vec<Route> {
    routes! {
        reading::{state, analysis, legal_moves, moves, wait, transcript, review};
        play::{make_move, suggest, phone_a_friend, resign, draw, undo};
        steering::{abort, pause, resume, step, strategy};
        settings::{level, engine, name, eval_quality};
    }
}

pub fn router(hall: Arc<Hall>) -> Router {
    let mut router = Router::new();
    for (prefix, routes) in [("", of_the_server()), (MAIN_TABLE, of_a_game()), (ANY_GAME, of_a_game())] {
        for Route { path, handler, .. } in routes {
            router = router.route(&format!("{prefix}{path}"), handler);
        }
    }
    router.with_state(hall)
}

pub fn openapi() -> OpenApi {
    let add = |described, routes: Vec<Route>| {
        routes.iter().map(|route| (route.describe)()).fold(described, OpenApiRouter::routes)
    };
    let game = add(OpenApiRouter::new(), of_a_game());
    // Nesting comes first, since it would overwrite the description of `POST /api/game`.
    add(OpenApiRouter::new().nest(MAIN_TABLE, game.clone()).nest(ANY_GAME, game), of_the_server())
        .into_openapi()
}
