//! Asking a machine for one move, in a game that has no table.

use std::sync::{Arc, mpsc};

use futures::FutureExt;
use game::{Event, Pairing};

use crate::{Choice, Failure, Fault, Meter, Player, Turn};

/// Asks `player` for a move, and gives a model its usual tries. `hear` is told of each answered request at once, even
/// if the future has been dropped.
pub async fn consult(player: &dyn Player, mut turn: Turn, hear: Arc<dyn Fn(&Event) + Send + Sync>) -> Choice {
    let (record, recorded) = mpsc::channel();
    let color = turn.game.turn();
    let meter = Meter::new(move |expense| {
        let event = expense.into_event(color);
        hear(&event);
        record.send(event).ok();
        std::future::ready(Ok(())).boxed()
    });

    let mut tries = Pairing::USUAL_TRIES;
    loop {
        match player.prepare(turn.clone()).await?.choose(meter.clone()).await {
            Err(Fault::BadAnswer(_)) if tries > 1 => tries -= 1,
            // The service does its own waiting, and knows when to give up.
            Err(Fault::Service(Failure::Passing(_))) => {}
            choice => return choice,
        }
        for event in recorded.try_iter() {
            turn.game.apply(&event);
        }
    }
}
