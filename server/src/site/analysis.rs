//! The analysis board: the tree that it opens with, and its questions.

use std::convert::Infallible;

use app::{
    lab::{html, opinion},
    viewer::{Page, StudyStart},
};
use axum::{
    Json,
    body::Bytes,
    extract::State,
    response::{IntoResponse, Response, Sse, sse::Event},
};
use futures::{FutureExt, StreamExt, stream};
use game::{
    FenError, Finished, Opening, Variant,
    pgn::{Format, Include, NodeId, Tree},
    read_fen_as,
};
use games::storage_error;
use serde::Deserialize;
use tokio::sync::watch;
use wire::{
    ApiError, ErrorCode, GameId, GameRef, Review, ReviewStage, Side, is_on, read, read_object,
    study::{Consultation, Consulted, EngineNews, StudyLine},
    within,
};

use super::{Site, pages::render};
use crate::http::{HttpError, Query, json_text};

/// What the analysis board is to open with, as its query string says.
#[derive(Deserialize)]
pub struct AnalysisSubject {
    game: Option<GameId>,
    /// A game that came as PGN.
    imported: Option<GameId>,
    /// The ply of the game to show. Default: its end.
    #[serde(default, deserialize_with = "within::<_, _, 0, 1_000_000>")]
    ply: Option<usize>,
    fen: Option<String>,
    #[serde(default)]
    variant: Variant,
    bottom: Option<Side>,
    /// If this is on, the person is to find a better move than the one that followed.
    r#try: Option<String>,
}

pub async fn page(State(site): State<Site>, subject: Result<Query<AnalysisSubject>, HttpError>) -> Response {
    let page = async {
        let Query(AnalysisSubject { game, imported, ply, fen, variant, bottom, r#try }) =
            subject.map_err(|failure| failure.0)?;
        let mut next_exercise = None;
        let tree = match (&game, &imported, &fen) {
            (Some(id), ..) => {
                let (tree, review) = of_a_game(&site, id).await?;
                next_exercise = review.zip(ply).and_then(|(review, ply)| exercise_after(id, &review, ply));
                tree
            }
            (None, Some(id), _) => of_an_imported_game(&site, id.clone()).await?,
            (None, None, Some(fen)) => of_a_position(fen, variant)?,
            (None, None, None) => Tree::new(variant.usual_start()),
        };

        Ok(Page::Analysis(StudyStart {
            pgn: tree.write(),
            ply: ply.unwrap_or(tree.onwards(NodeId::default()).count()),
            is_flipped: bottom == Some(Side::Black),
            is_exercise: is_on(r#try.as_deref()),
            has_subject: game.is_some() || imported.is_some() || fen.is_some(),
            next_exercise,
            game,
        }))
    };
    render(&site, page.await)
}

/// A tree that starts from `fen`. As on lichess, underscores may stand for its spaces.
fn of_a_position(fen: &str, variant: Variant) -> Result<Tree, ApiError> {
    let start = match read_fen_as(&fen.replace('_', " "), variant) {
        Err(FenError::Chess960) => return of_a_position(fen, Variant::Chess960),
        start => start.map_err(|error| ErrorCode::InvalidFen.saying(error))?,
    };
    Ok(Tree::new(start))
}

async fn of_an_imported_game(site: &Site, id: GameId) -> Result<Tree, ApiError> {
    site.lab.games.check_confinement(None)?;
    let pgn =
        site.lab.games.store().read(move |reader| reader.imported_pgn(&id)).await.map_err(storage_error)?;
    let pgn = pgn.ok_or_else(|| ErrorCode::NoGame.saying("no game has this id"))?;
    Tree::read(&pgn)
        .map_err(|error| ErrorCode::TooLarge.saying(format!("the game cannot be analysed: {error}")))
}

/// The address of the next marked move of the side that is to move after `plies`.
fn exercise_after(id: &GameId, review: &Review, plies: usize) -> Option<String> {
    let color = review.plies.get(plies)?.color;
    let later = review.plies.iter().skip(review.book_plies.max(plies + 1));
    let next = later.filter(|ply| ply.color == color).find(|ply| ply.verdict.glyph().is_some())?;
    Some(format!("/analysis?game={id}&ply={}&bottom={}&try=1", next.ply - 1, color.color()))
}

async fn of_a_game(site: &Site, id: &GameId) -> Result<(Tree, Option<Review>), ApiError> {
    site.lab.games.check_confinement(None)?;
    let snapshot = site.lab.games.cache.find(id).await?.snapshot();
    let too_early =
        || ErrorCode::GameInProgress.saying("the game is in progress; it can be analysed once it is over");
    let finished = snapshot.game.finished().ok_or_else(too_early)?;

    let mut tree = wire::game_tree(finished, Include::All, Format::Readable)?;
    let review = if let Some(ReviewStage::Done(review)) = site.lab.review_so_far(&snapshot).await? {
        Some(review)
    } else {
        None
    };
    add_solution(&mut tree, finished);
    if let Some(review) = &review {
        review.annotate(&mut tree);
    }
    Ok((tree, review))
}

fn add_solution(tree: &mut Tree, finished: Finished) {
    let setup = finished.game().setup();
    let puzzle = tree.onwards(NodeId::default()).nth(setup.opening.len());
    if let Some((solution, from)) = setup.solution.as_ref().zip(puzzle) {
        tree.play(from, &solution.line(&tree[from].position));
    }
}

/// Streams an engine's best lines. The search lives in the stream, so it stops when its reader leaves. A page cannot
/// read the body of a stream that is refused, so a refusal is an event too.
pub async fn lines(State(site): State<Site>, Query(line): Query<StudyLine>) -> Result<Response, HttpError> {
    let permit = site.lab.games.streams.admit()?;
    let line = line.read()?;

    let (sender, receiver) = watch::channel(EngineNews::default());
    let search = async move {
        let refusal = site.lab.best_lines(&line, |news| drop(sender.send_replace(news))).await.err();
        sender.send_modify(|news| {
            news.is_last = true;
            news.refusal = refusal.map(|refusal| refusal.error);
        });
    };

    let news = stream::unfold(receiver, async |mut receiver| {
        receiver.changed().await.ok()?;
        let event = Event::default().data(json_text(&*receiver.borrow_and_update()));
        Some((Ok::<_, Infallible>(event), receiver))
    });
    let events = stream::select(news, search.into_stream().filter_map(|()| async { None }));
    Ok(([("x-accel-buffering", "no")], Sse::new(permit.carry(events))).into_response())
}

pub async fn opening(Query(line): Query<StudyLine>) -> Result<String, HttpError> {
    let line = line.read()?;
    Ok(Opening::after(&line.start, line.moves.into_iter())
        .map(|opening| opening.to_string())
        .unwrap_or_default())
}

/// Asks a player what it would play at the line's end. If no player is named, judges the line's last move.
pub async fn ask(
    State(site): State<Site>,
    Query(line): Query<StudyLine>,
    Query(GameRef { game, .. }): Query<GameRef>,
    body: Bytes,
) -> Result<Json<Consultation>, HttpError> {
    let Consulted { player } = read(read_object(&body)?)?.request;
    let line = line.read()?;

    let answer = async {
        let Some(player) = player else {
            let verdict = site.lab.judge_last_move(&line, game.as_ref()).await?;
            return Ok(Consultation {
                html: html(|| opinion::of_a_try(&verdict)),
                uci: None,
                is_good: verdict.verdict.glyph().is_none(),
            });
        };
        let opinion = site.lab.opinion(&player, &line, game.as_ref()).await?;
        let uci = opinion.played.clone().map(|(_, uci)| uci);
        let is_good = opinion.verdict.as_ref().is_some_and(|ply| ply.verdict.glyph().is_none());
        Ok::<_, ApiError>(Consultation { html: html(|| opinion::of_a_player(opinion)), uci, is_good })
    };

    let stopping = || ErrorCode::EngineUnavailable.saying("the server is stopping; ask again later");
    Ok(Json(site.lab.games.streams.admit()?.wait_for(answer).await.ok_or_else(stopping)??))
}
