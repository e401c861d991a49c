//! Answering one `go`.

use std::{future::pending, sync::Arc, time::Duration};

use game::{Dialogue, Dollars, Event, Game, MoveReport, Score, shortened, uci};
use players::{Fault, Player, Turn, consult};
use rand::seq::IndexedRandom;
use shakmaty::{Move, Position};
use tokio::{sync::watch, time::sleep};

use super::{send, tell};

/// After `stop`, a quick player may still give its own move.
const LAST_CHANCE: Duration = Duration::from_millis(100);
/// In bytes.
const LONGEST_TEXT: usize = 4000;

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// Think, and send no move yet.
    Hold,
    Answer,
    Stop,
}

/// `limit` runs from when the order is no longer to hold. Gives the player's own move, if it found one.
pub async fn answer(
    player: Arc<dyn Player>,
    turn: Turn,
    limit: Option<Duration>,
    mut orders: watch::Receiver<Order>,
) -> Option<(Move, MoveReport)> {
    let game = turn.game.clone();
    if game.position().legal_moves().is_empty() {
        send("bestmove 0000");
        return None;
    }
    let choice = tokio::select! {
        biased;
        choice = consult(&*player, turn, Arc::new(tell_of_request)) => Some(choice),
        () = time_is_up(limit, orders.clone()) => None,
    };
    let best = match &choice {
        Some(Ok((played, report))) => {
            wire::remarks(report).iter().for_each(tell);
            send(info(&game, *played, report));
            Some(*played)
        }
        // As in a match, it has lost. Another's move would flatter it.
        Some(Err(fault)) => {
            tell(if let Fault::BadAnswer(_) = fault {
                "no legal move within the tries".into()
            } else {
                fault.to_string()
            });
            None
        }
        None => {
            tell("no answer in time; this move is drawn at random");
            game.position().legal_moves().choose(&mut rand::rng()).copied()
        }
    };
    orders.wait_for(|&order| order != Order::Hold).await.ok();
    send(format!("bestmove {}", best.map_or("0000".into(), |best| uci(game.position(), best))));
    choice?.ok()
}

async fn time_is_up(limit: Option<Duration>, mut orders: watch::Receiver<Order>) {
    orders.wait_for(|&order| order != Order::Hold).await.ok();
    let stopped = async {
        if orders.wait_for(|&order| order == Order::Stop).await.is_err() {
            pending::<()>().await;
        }
        sleep(LAST_CHANCE).await;
    };
    tokio::time::timeout(limit.unwrap_or(Duration::MAX), stopped).await.ok();
}

fn tell_of_request(event: &Event) {
    let Event::Asked(_, exchange, dialogue) = event else { return };
    let (Dialogue { thinking, reply, .. }, usage) = (&**dialogue, exchange.usage);
    tell(format!(
        "{}: {} tokens in, {} out, {}",
        exchange.model,
        usage.input_tokens,
        usage.output_tokens,
        Dollars(usage.cost_usd)
    ));
    if !thinking.is_empty() {
        tell(format!("Thinking: {}", shortened(thinking, LONGEST_TEXT)));
    }
    let label = exchange.refused.map_or("Reply".into(), |fault| format!("Refused ({fault})"));
    tell(format!("{label}: {}", shortened(reply, LONGEST_TEXT)));
}

fn info(game: &Game, played: Move, MoveReport { score, depth, .. }: &MoveReport) -> String {
    let score = score.map(|score| match score {
        Score::Centipawns(_) => format!(" score cp {}", score.lead(game.turn())),
        Score::Mate { winner, moves } => {
            format!(" score mate {}{moves}", if winner == game.turn() { "" } else { "-" })
        }
    });
    format!(
        "info depth {}{} pv {}",
        depth.unwrap_or(1),
        score.unwrap_or_default(),
        uci(game.position(), played)
    )
}
