//! The routes that carry a game to a watcher: once, whole at each change, or as differences.

use std::{collections::BTreeSet, convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Json,
    extract::State,
    response::{
        IntoResponse, Response, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures::{Stream, StreamExt, stream};
use games::{Follower, GameAccess, SnapshotKey, StreamPermit, Table, date, now};
use serde::Deserialize;
use wire::{Audience, Change, ErrorCode, FullScene, GameId, HEARTBEAT, MAIN_TABLE_KEY, Snapshot};

use super::{ChosenGame, Site, audit::Audit};
use crate::http::{HttpError, Query, json_text};

const MOST_GAMES_IN_A_STREAM: usize = 100;
const PROGRAMS_HEARTBEAT: Duration = Duration::from_secs(10);
/// A poll counts as watching for this long, which keeps the eval bar going until the next.
const POLL_ATTENTION: Duration = Duration::from_secs(3);

/// A followed game's table and its latest snapshot, or `None` before the main table has had a game.
type Seen = Option<(Arc<Table>, Arc<Snapshot>)>;

pub async fn state(
    State(site): State<Site>,
    ChosenGame(place): ChosenGame,
    audit: Audit,
) -> Result<Json<FullScene>, HttpError> {
    let access = site.lab.games.find(&place).await?;
    if let Some(access) = &access {
        audit.note_read(&access.table).await;
        let watcher = access.table.watch();
        tokio::spawn(async move {
            tokio::time::sleep(POLL_ATTENTION).await;
            drop(watcher);
        });
    }
    let snapshot = access.as_ref().map(|access| access.table.snapshot());
    Ok(Json(FullScene::of(snapshot.as_deref(), access.as_ref().map_or_else(spectator, GameAccess::audience))))
}

pub async fn events(
    State(site): State<Site>,
    ChosenGame(place): ChosenGame,
    audit: Audit,
) -> Result<Response, HttpError> {
    let permit = site.lab.games.streams.admit()?;
    let role = site.lab.games.find(&place).await?.and_then(|access| access.audience().role);
    let scenes = snapshots(site.lab.games.follow(place.game.as_ref()).await?, audit)
        .map(move |seen| FullScene::of(seen.unzip().1.as_deref(), Audience { role, ..spectator() }))
        .map(|scene| Event::default().data(json_text(scene)));
    Ok(respond(scenes, KeepAlive::new().interval(PROGRAMS_HEARTBEAT).text("alive"), permit))
}

#[derive(Deserialize)]
pub struct Wanted {
    /// The games to follow, separated by commas. Each is an id, or the main table's key.
    games: String,
}

/// The page's own stream. One connection follows the games of all the tabs of a browser.
pub async fn changes(
    State(site): State<Site>,
    Query(wanted): Query<Wanted>,
    audit: Audit,
) -> Result<Response, HttpError> {
    let permit = site.lab.games.streams.admit()?;
    let keys: BTreeSet<_> = wanted.games.split(',').collect();
    if keys.len() > MOST_GAMES_IN_A_STREAM {
        return Err(ErrorCode::TooManyStreams
            .saying(format!("one stream follows at most {MOST_GAMES_IN_A_STREAM} games"))
            .into());
    }

    let mut games = Vec::new();
    for key in keys {
        let game = (key != MAIN_TABLE_KEY).then(|| GameId::from(key.to_owned()));
        // One tab's game that cannot be found must not cost the others their stream.
        if let Ok(follower) = site.lab.games.follow(game.as_ref()).await {
            games.push(snapshots(follower, audit.clone()).map(differences(game)).boxed());
        }
    }

    let hello = Event::default().event("hello").data(&site.assets.prefix);
    let events = stream::iter([hello]).chain(stream::select_all(games)).chain(stream::pending());
    // A script cannot see a comment, so this heartbeat is an event.
    Ok(respond(
        events,
        KeepAlive::new().interval(HEARTBEAT).event(Event::default().event("ping").data(".")),
        permit,
    ))
}

/// Turns each snapshot into an event that says what has changed since the last. Readers who keep up all need the same
/// change, which is therefore written once.
fn differences(game: Option<GameId>) -> impl FnMut(Seen) -> Event {
    let mut sent: Option<Arc<Snapshot>> = None;
    move |seen| {
        let (table, after) = seen.unzip();
        let before = std::mem::replace(&mut sent, after.clone());
        let write =
            || json_text(Change::between(game.clone(), before.as_deref(), after.as_deref(), spectator()));
        Event::default().data(match (table, &before, &after) {
            (Some(table), Some(before), Some(after)) => {
                table.change_json.text((SnapshotKey::of(before), SnapshotKey::of(after), game.clone()), write)
            }
            _ => write(),
        })
    }
}

fn spectator() -> Audience {
    Audience { role: None, now: now(), date: date() }
}

/// The snapshots of a followed game. A slow reader skips some, so nothing piles up for it. Each game counts as one read
/// of its eval bar.
fn snapshots(follower: Follower, audit: Audit) -> impl Stream<Item = Seen> {
    stream::unfold((follower, audit, None), async |(mut follower, audit, audited)| {
        let seen = follower.next().await;
        let id = seen.as_ref().map(|(_, snapshot)| snapshot.id.clone());
        if let Some((table, _)) = &seen
            && id != audited
        {
            audit.note_read(table).await;
            follower.catch_up();
            return Some((Some((table.clone(), table.snapshot())), (follower, audit, id)));
        }
        Some((seen, (follower, audit, id)))
    })
}

fn respond(
    events: impl Stream<Item = Event> + Send + 'static,
    heartbeat: KeepAlive,
    permit: StreamPermit,
) -> Response {
    let events = permit.carry(events).map(Ok::<_, Infallible>);
    let stream = Sse::new(events).keep_alive(heartbeat);
    // Asks a proxy in front not to hold events back.
    ([("x-accel-buffering", "no")], stream).into_response()
}
