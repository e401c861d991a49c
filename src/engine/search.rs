//! Answering one `go`.

use std::{sync::Arc, time::Duration};

use game::{Dialogue, Dollars, Event, Game, MoveReport, Score, shortened, uci};
use players::{Fault, Player, Turn, consult};
use shakmaty::{Move, Position};
use tokio::{sync::watch, time::timeout};

use super::{send, tell};

/// What UCI sends when there is no move.
const NULL_MOVE: &str = "0000";
/// The most bytes of a model's thinking or reply that are passed on.
const LONGEST_TEXT: usize = 4000;

#[derive(Clone, Copy, PartialEq)]
pub enum SearchOrder {
    /// Think, and send no move yet.
    Hold,
    Answer,
    Stop,
}

/// Sends `bestmove`, and gives the player's move if it found one. There is no `turn` if the position could not be read.
///
/// `limit` runs from when the order is no longer to hold. After it a search is hurried, and a model is still waited for.
pub async fn answer(
    player: Arc<dyn Player>,
    turn: Option<Turn>,
    limit: Option<Duration>,
    mut orders: watch::Receiver<SearchOrder>,
) -> Option<(Move, MoveReport)> {
    let mut best = NULL_MOVE.to_owned();
    let mut choice = None;
    if let Some(turn) = turn.filter(|turn| !turn.game.position().legal_moves().is_empty()) {
        let position = turn.game.position().clone();
        choice = choose(&*player, turn, limit, orders.clone()).await;
        if let Some((played, _)) = choice {
            best = uci(&position, played);
        }
    }
    orders.wait_for(|&order| order != SearchOrder::Hold).await.ok();
    send(format!("bestmove {best}"));
    choice
}

/// Asks the player for its move. A player that fails has lost, as in a match: another's move would flatter it.
async fn choose(
    player: &dyn Player,
    turn: Turn,
    limit: Option<Duration>,
    orders: watch::Receiver<SearchOrder>,
) -> Option<(Move, MoveReport)> {
    let game = turn.game.clone();
    let hurry = turn.hurry.clone();
    let hurrying = async {
        time_is_up(limit, orders).await;
        hurry.cancel();
        std::future::pending().await
    };
    let choice = tokio::select! {
        choice = consult(player, turn, Arc::new(tell_of_request)) => choice,
        never = hurrying => never,
    };

    match &choice {
        Ok((played, report)) => {
            for remark in wire::remarks(report) {
                tell(remark);
            }
            send(info(&game, *played, report));
        }
        Err(Fault::BadAnswer(_)) => tell("no legal move within the tries"),
        Err(fault) => tell(fault),
    }
    choice.ok()
}

async fn time_is_up(limit: Option<Duration>, mut orders: watch::Receiver<SearchOrder>) {
    orders.wait_for(|&order| order != SearchOrder::Hold).await.ok();
    let stopped = orders.wait_for(|&order| order == SearchOrder::Stop);
    timeout(limit.unwrap_or(Duration::MAX), stopped).await.ok();
}

fn tell_of_request(event: &Event) {
    let Event::Asked(_, exchange, dialogue) = event else { return };
    let Dialogue { thinking, reply, .. } = &**dialogue;
    let usage = exchange.usage;
    if !exchange.model.is_empty() {
        let tokens = format!("{} tokens in, {} out", usage.input_tokens, usage.output_tokens);
        tell(format!("{}: {tokens}, {}", exchange.model, Dollars(usage.cost_usd)));
    }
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
