//! A tournament: a match for each two players who are to meet.

use game::Name;
use lab_wire::{Both, NewTournament};
use players::{Origin, Registry, label};
use wire::ApiError;

use crate::{
    RunConfig,
    config::{TournamentPairing, resolve, usual_concurrency},
    report::unused_name,
};

const MOST_PLAYERS: usize = 32;
const MOST_GAMES: usize = 1_000_000;

pub fn pairings(
    request: NewTournament,
    registry: &Registry,
    origin: Origin,
) -> Result<Vec<RunConfig>, ApiError> {
    if !(2..=MOST_PLAYERS).contains(&request.players.len()) {
        return Err(ApiError::field("players", format!("a tournament has 2 to {MOST_PLAYERS} players")));
    }
    let (mut players, mut names) = (Vec::new(), Vec::<String>::new());
    for typed in &request.players {
        let spec = resolve("players", typed, registry, origin)?;
        let name = Name::new(&label(&spec)).as_deref().unwrap_or_default().to_owned();
        names.push(unused_name(&name, |name| names.iter().any(|taken| taken.eq_ignore_ascii_case(name))));
        players.push(spec);
    }
    let (gauntlet, mut request, mut configs) = (request.gauntlet == Some(true), request, Vec::new());
    for (number, (a, b)) in (0..).zip(meetings(players.len(), gauntlet)) {
        let config = RunConfig::settle(request.pairing(players[a].clone(), players[b].clone()), registry)?;
        request.seed = Some(config.seed);
        let (places, names) =
            (Both { a: a + 1, b: b + 1 }, Both { a: names[a].clone(), b: names[b].clone() });
        configs.push(RunConfig {
            pairing: Some(TournamentPairing { number, places, names, gauntlet }),
            ..config
        });
    }
    if configs.iter().map(|config| config.games as usize).sum::<usize>() > MOST_GAMES {
        return Err(ApiError::field("games", format!("a tournament has at most {MOST_GAMES} games in all")));
    }
    let concurrency = request
        .concurrency
        .or(configs.iter().map(|config| usual_concurrency(&config.players, registry)).max())
        .unwrap_or(1);
    Ok(configs.into_iter().map(|config| RunConfig { concurrency, ..config }).collect())
}

fn meetings(players: usize, gauntlet: bool) -> impl Iterator<Item = (usize, usize)> {
    (0..if gauntlet { 1 } else { players }).flat_map(move |a| (a + 1..players).map(move |b| (a, b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_two_meet_once_and_in_a_gauntlet_only_the_first_meets_all() {
        assert_eq!(Vec::from_iter(meetings(3, false)), [(0, 1), (0, 2), (1, 2)]);
        assert_eq!(Vec::from_iter(meetings(4, true)), [(0, 1), (0, 2), (0, 3)]);
    }
}
