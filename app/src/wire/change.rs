//! The page's stream: a whole scene once, then only what differs.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{GameId, Head, Recorded, Scene, Sight, Snapshot};
use crate::game::Log;

/// How long a stream may be silent.
pub const HEARTBEAT: Duration = Duration::from_secs(10);
/// Stands for the main table in a list of game ids.
pub const MAIN_TABLE_KEY: &str = "main";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Change {
    /// `None` is the main table.
    pub game: Option<GameId>,
    /// Nothing that was sent before counts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fresh: bool,
    /// Fields of the scene's head; null removes one.
    set: Map<String, Value>,
    /// How many entries of the log stay, with `moves` to follow them.
    keep: usize,
    moves: Vec<Recorded>,
}

/// The sender's memory of what one reader has.
#[derive(Debug)]
pub struct Tracker {
    game: Option<GameId>,
    sent: Option<(GameId, Map<String, Value>, Log)>,
}

impl Tracker {
    pub fn new(game: Option<GameId>) -> Self {
        Self { game, sent: None }
    }

    pub fn advance(&mut self, snapshot: Option<&Snapshot>, sight: Sight) -> Change {
        let sent = self.sent.take().filter(|(id, ..)| snapshot.is_some_and(|snapshot| snapshot.id == *id));
        let mut change = Change { game: self.game.clone(), fresh: sent.is_none(), ..Change::default() };
        let Some(snapshot) = snapshot else { return change };
        let Ok(Value::Object(mut head)) = serde_json::to_value(Head::of(snapshot, sight)) else {
            return change;
        };
        head.retain(|_, value| !value.is_null());
        change.set = head.clone();
        if let Some((_, before, log)) = sent {
            change.set.retain(|field, value| before.get(field) != Some(value));
            let removed = before.into_iter().filter(|(field, _)| !head.contains_key(field));
            change.set.extend(removed.map(|(field, _)| (field, Value::Null)));
            // The end unveils the reasoning of every move.
            let just_ended = change.set.contains_key("game_over");
            change.keep = if just_ended { 0 } else { snapshot.game.log().shared_with(&log) };
        }
        change.moves = Recorded::after(&snapshot.game, change.keep);
        self.sent = Some((snapshot.id.clone(), head, snapshot.game.log().clone()));
        change
    }
}

/// The reader's side of a [`Tracker`].
#[derive(Debug, Default)]
pub struct Mirror {
    /// `None` until a fresh change arrives: a reader may join a stream midway.
    head: Option<Map<String, Value>>,
}

impl Mirror {
    pub fn can_follow(&self, change: &Change) -> bool {
        change.fresh || self.head.is_some()
    }

    pub fn apply(&mut self, change: Change, scene: &mut Option<Scene>) {
        let mut fields = self.head.take().filter(|_| !change.fresh).unwrap_or_default();
        fields.extend(change.set);
        fields.retain(|_, value| !value.is_null());
        let mut move_log = scene.take().map(|scene| scene.move_log).unwrap_or_default();
        move_log.truncate(change.keep);
        move_log.extend(change.moves);
        *scene =
            serde_json::from_value(Value::Object(fields.clone())).ok().map(|head| Scene { head, move_log });
        self.head = Some(fields);
    }
}
