//! The page's stream: a whole scene once, then only what differs.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Audience, GameId, Head, Recorded, Scene, Snapshot};

/// How long the page's stream may be silent.
pub const HEARTBEAT: Duration = Duration::from_secs(3);
/// Stands for the main table in a list of game ids.
pub const MAIN_TABLE_KEY: &str = "main";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Change {
    /// The game's id, or `None` for the main table.
    pub game: Option<GameId>,
    /// The change holds a whole scene, so nothing that was sent before counts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fresh: bool,
    /// The fields of the scene's head that have changed; null removes one.
    set: Map<String, Value>,
    /// How many entries of the log stay, with `moves` to follow them.
    keep: usize,
    moves: Vec<Recorded>,
}

/// These fields change with the time alone, so every change carries them.
const TIMED_FIELDS: [&str; 2] = ["server_time", "clock"];

impl Change {
    /// The change that takes a reader of `game` from `before`, which it has seen, to `after`.
    pub fn between(
        game: Option<GameId>,
        before: Option<&Snapshot>,
        after: Option<&Snapshot>,
        audience: Audience,
    ) -> Self {
        let before = before.filter(|before| after.is_some_and(|after| after.id == before.id));
        let mut change = Self { game, fresh: before.is_none(), ..Self::default() };
        let Some(after) = after else { return change };

        change.set = head_fields(after, audience);
        if let Some(before) = before {
            for (field, old) in head_fields(before, audience) {
                let new = change.set.entry(&field).or_insert(Value::Null);
                if *new == old && !TIMED_FIELDS.contains(&field.as_str()) {
                    change.set.remove(&field);
                }
            }
            // The end unveils the reasoning of every move.
            let just_ended = before.game.is_over() != after.game.is_over();
            change.keep = if just_ended { 0 } else { after.game.log().shared_with(before.game.log()) };
        }
        change.moves = Recorded::after(&after.game, change.keep);
        change
    }
}

fn head_fields(snapshot: &Snapshot, audience: Audience) -> Map<String, Value> {
    let Ok(Value::Object(mut fields)) = serde_json::to_value(Head::of(snapshot, audience)) else {
        return Map::new();
    };
    fields.retain(|_, value| !value.is_null());
    fields
}

/// Rebuilds a scene from its changes.
#[derive(Debug, Default)]
pub struct Mirror {
    /// The fields of the scene's head. `None` until a fresh change arrives: a reader may join a stream midway.
    head: Option<Map<String, Value>>,
}

impl Mirror {
    pub fn can_follow(&self, change: &Change) -> bool {
        change.fresh || self.is_following()
    }

    pub fn is_following(&self) -> bool {
        self.head.is_some()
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
