//! The tools for playing in a match.

use std::sync::Arc;

use app::wire::{MatchId, Place};
use serde::Deserialize;

use super::{
    arguments::Arguments,
    tools::{Lines, digest},
};
use crate::{
    hall::Hall,
    lab::{NewKeys, NewMatch, NewRating, Next},
};

pub async fn start(hall: &Arc<Hall>, arguments: &mut Arguments) -> Lines {
    let terms = if arguments.has("b") {
        arguments.read::<NewMatch>()?.into_terms()
    } else {
        arguments.rename("a", "player");
        arguments.read::<NewRating>()?.into_terms()
    };
    let NewKeys { keys, view } = hall.start_match(terms?).await?;
    let keys = keys.into_iter().map(|(holder, key)| format!("{holder} key: {key}"));
    Ok([format!("match: {}", view.id)].into_iter().chain(keys).collect())
}

pub async fn next_game(hall: &Hall, arguments: &mut Arguments) -> Lines {
    #[derive(Deserialize)]
    struct Ticket {
        r#match: MatchId,
        token: String,
    }
    let Ticket { r#match, token } = arguments.read()?;
    Ok(match hall.find_match(&r#match).await?.next(hall, Some(token.trim()), arguments.read()?).await? {
        Next::Seat { game, color, token, deadline, tries } => {
            let seat =
                format!("game: {game}  you play {color}  {deadline} s and {tries} tries for each move");
            let visit = hall.visit(&Place { game: Some(game), token: Some(token) }).await?;
            let snapshot = visit.await_opening().await;
            let position = digest(&visit, &snapshot, Some(color.color())).to_string();
            vec![seat, "Pass this game, and your key as token, to every call.".into(), position]
        }
        Next::Done { report, .. } => vec!["The match is over.".into(), report.to_string()],
        Next::NotYet { .. } => vec!["No game yet: call next_match_game again.".into()],
    })
}
