//! The tools for playing in a match.

use std::sync::Arc;

use lab::Lab;
use lab_wire::{NewKeys, NewRun, Next, RunKind};
use serde::Deserialize;
use wire::{GameRef, MatchId};

use super::{
    arguments::Arguments,
    output::{ToolOutput, digest},
};

/// Starts a match, or a rating if no opponent is named.
pub async fn start_match(lab: &Arc<Lab>, arguments: &mut Arguments) -> ToolOutput {
    if arguments.has("b") {
        return start(lab, RunKind::Match, arguments).await;
    }
    arguments.rename("a", "player");
    start(lab, RunKind::Rating, arguments).await
}

pub async fn start(lab: &Arc<Lab>, kind: RunKind, arguments: &mut Arguments) -> ToolOutput {
    let request = arguments.read_with(|fields| NewRun::read(kind, fields))?;
    if request.is_dry_run {
        return Ok(vec![lab.forecast(request).await?.to_string()]);
    }
    let NewKeys { keys, view } = lab.start_run(request).await?;
    let keys = keys.into_iter().map(|(holder, key)| format!("{holder} key: {key}"));
    Ok([format!("match: {}", view.state().id)].into_iter().chain(keys).collect())
}

pub async fn next_game(lab: &Lab, arguments: &mut Arguments) -> ToolOutput {
    #[derive(Deserialize)]
    struct Ticket {
        r#match: MatchId,
        token: String,
    }
    let Ticket { r#match, token } = arguments.read()?;
    let run = lab.find_run(&r#match).await?;
    let slot = arguments.read()?;
    let patience = arguments.read()?;
    let next = run.next(lab, Some(token.trim()), slot, patience).await?;

    Ok(match next {
        Next::Seat { game, color, token, deadline, tries } => {
            let seat =
                format!("game: {game}  you play {color}  {deadline} s and {tries} tries for each move");
            let access = lab.games.access(&GameRef { game: Some(game), token: Some(token) }).await?;
            let snapshot = access.await_opening().await;
            let position = digest(&access, &snapshot, Some(color.color())).to_string();
            vec![seat, "Pass this game, and your key as token, to every call.".into(), position]
        }
        Next::Done { tournament: Some(report), .. } => {
            vec!["You have played all your games.".into(), report.to_string()]
        }
        Next::Done { report, .. } => vec!["The match is over.".into(), report.to_string()],
        Next::NotYet { .. } => vec!["No game yet: call next_match_game again.".into()],
    })
}
