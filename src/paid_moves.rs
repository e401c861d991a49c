//! Before a process ends, letting the moves that its runs are paying for be made.

use std::{
    future::pending,
    io::{self, IsTerminal},
    pin::pin,
    time::Duration,
};

use futures::future::join_all;
use games::Games;
use tokio::time::{sleep, timeout};

use crate::{output::say, process};

/// A wait as short as this is not worth a word.
const MOMENT: Duration = Duration::from_millis(500);
/// The longest wait when nobody is at a terminal to give up. Kubernetes and Slurm kill a process 30 s after they ask it
/// to end.
const LONGEST_UNATTENDED: Duration = Duration::from_secs(25);
/// How long it may take to store the estimated cost of the requests that are given up.
const LAST_ENTRIES: Duration = Duration::from_secs(2);

/// Waits for the paid moves that are under way, and lets no further one begin.
pub async fn finish(games: &Games) {
    let accounts = games.custodies().freeze();
    let again = process::stop_signals();
    let mut settled = pin!(join_all(accounts.iter().map(|account| account.until_settled())));
    if timeout(MOMENT, &mut settled).await.is_ok() {
        return;
    }

    let moves: usize = accounts.iter().map(|account| account.moves_under_way()).sum();
    say(format!("Waiting for the answers that are being paid for ({moves}). Ctrl-C gives them up."));
    let asked_again = async {
        match again {
            Ok(signal) => signal.await,
            Err(_) => pending().await,
        }
    };
    tokio::select! {
        _ = &mut settled => return,
        () = asked_again => {}
        () = sleep(LONGEST_UNATTENDED), if !io::stderr().is_terminal() => {}
    }

    games.players().resources.giving_up.cancel();
    timeout(LAST_ENTRIES, settled).await.ok();
}
