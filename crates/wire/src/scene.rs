//! A game as the viewer sees it: the state, the whole log and the eval bar.

use game::{Offer, Opening, read_fen_as};
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};

use super::{
    Audience, EvalBar, Fixed, Ledger, Progress, Recorded, Rematch, Role, Sides, Snapshot,
    state::{Cell, grid},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    #[serde(flatten)]
    pub head: Head,
    pub move_log: Vec<Recorded>,
}

/// The part of a scene whose size does not grow with the game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Head {
    #[serde(flatten)]
    pub fixed: Fixed,
    #[serde(flatten)]
    pub progress: Progress,
    pub phone_a_friend: Ledger,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Opening>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub eval: Option<EvalBar>,
    /// When the machine on move began to think, on the scale of `server_time`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thinking_since: Option<u64>,
    /// When the clocks were read, in milliseconds since the Unix epoch.
    pub server_time: u64,
    pub revision: u64,
    /// How often moves have been taken back. With the length of the log it tells each turn from every other.
    pub undos: u32,
    /// The offer of each side that has been declined since that side last moved.
    #[serde(default, skip_serializing_if = "Sides::is_empty")]
    pub declined: Sides<Option<Offer>>,
    /// What the token of the request stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rematch: Option<Rematch>,
    /// The game is over, and could be played again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub can_rematch: bool,
}

impl Head {
    pub fn of(snapshot: &Snapshot, audience: Audience) -> Self {
        Self {
            fixed: Fixed::of(snapshot),
            progress: Progress::of(&snapshot.game, snapshot.engine_error.clone(), audience),
            phone_a_friend: Ledger::of(&snapshot.game),
            opening: Opening::of(snapshot.game.log()),
            eval: EvalBar::of(snapshot),
            thinking_since: snapshot.thinking_since.map(|since| since.0),
            server_time: audience.date.0,
            revision: snapshot.revision,
            undos: snapshot.game.undos(),
            declined: Sides::new_with(|asker| snapshot.game.declined(asker)),
            role: audience.role,
            rematch: snapshot.rematch.clone(),
            can_rematch: snapshot.game.is_over()
                && snapshot.game.setup().pairing.is_none()
                && !snapshot.game.setup().is_over_at_once(),
        }
    }
}

impl Scene {
    /// The position before the first move of the log.
    pub fn start(&self) -> Chess {
        self.head
            .fixed
            .start_fen
            .as_deref()
            .and_then(|fen| read_fen_as(fen, self.head.fixed.variant).ok())
            .unwrap_or_default()
    }

    pub fn of(snapshot: &Snapshot, audience: Audience) -> Self {
        Self { head: Head::of(snapshot, audience), move_log: Recorded::after(&snapshot.game, 0) }
    }
}

/// The answer of `/state`, and each event of `/events`.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum FullScene {
    Started {
        #[serde(flatten)]
        scene: Box<Scene>,
        board: Vec<Vec<Option<Cell>>>,
    },
    NotStarted {
        started: bool,
    },
}

impl FullScene {
    pub fn of(snapshot: Option<&Snapshot>, audience: Audience) -> Self {
        let Some(snapshot) = snapshot else { return Self::NotStarted { started: false } };
        Self::Started {
            scene: Scene::of(snapshot, audience).into(),
            board: grid(snapshot.game.position().board()),
        }
    }
}
