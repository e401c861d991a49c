//! What a run is likely to cost: from its players' earlier games where the folder has any, and else from what is usual.

use game::{Game, Log, Moment, Seat, Setup, pgn::Imported};
use lab_wire::{Forecast, NewRun, PlayerForecast, PlayerPrice, Span};
use players::{BYTES_IN_A_TOKEN, Preview, Registry};
use shakmaty::{ByColor, Chess};
use wire::ApiError;

use crate::{
    Book, Lab, Pools, RunConfig,
    format::{self, Results},
    leaderboard::apart,
    openings::Openings,
    outcome::{Count, Counts},
    puzzles::PuzzleSet,
};

/// A model that forfeits is out early, and one that plays a game out is asked for some moves twice.
const REQUESTS_IN_A_GAME: Span = Span::new(10.0, 80.0);
const REQUESTS_IN_A_PUZZLE: Span = Span::new(1.0, 3.0);
/// What the moves so far and the refused answers add to the first question, in tokens.
const GROWTH_OF_A_QUESTION: Span = Span::new(0.0, 500.0);
/// The output tokens of one of Jev's requests, from a judge of its own up to a chat model that thinks.
const JEVS_OUTPUT: (u64, u64) = (50, 4000);
const TOKENS_IN_A_SECOND: f64 = 60.0;
/// The share of its likely games after which a rating may end. With many lapses it takes all that it may have.
const EARLY_END_OF_A_RATING: f64 = 0.8;

/// The requests, tokens, money and time that one player uses in one game.
struct Appetite {
    requests: Span,
    /// The input and output tokens, summed over the requests.
    tokens: Option<(Span, Span)>,
    /// The cost as it was billed, where that is known.
    dollars: Option<Span>,
    seconds: Span,
    basis: String,
}

impl Lab {
    pub async fn forecast(self: &std::sync::Arc<Self>, request: NewRun) -> Result<Forecast, ApiError> {
        let pools = self.pools().await?;
        let games = self.games.clone();
        let config = self.config_of(request).await?;
        apart(move || Ok(config.forecast(None, games.players(), &pools))).await
    }
}

impl RunConfig {
    /// The prices of each language model that plays.
    pub fn prices(&self, registry: &Registry) -> Vec<PlayerPrice> {
        let log = Log::new(Chess::default());
        let price = |(player, name)| Some(price_of(name, Some(&self.preview(player, registry, &log)?)));
        self.names().into_iter().enumerate().filter_map(price).collect()
    }

    pub fn forecast(&self, book: Option<Book>, registry: &Registry, pools: &Pools) -> Forecast {
        let none_yet = Results::new(&*format::of(self), self.shard, self.course().unwrap_or_default());
        self.forecast_after(&none_yet, book, registry, pools)
    }

    /// The forecast of the games that are left, once those that are `done` have been played.
    pub(crate) fn forecast_after(
        &self,
        done: &Results,
        book: Option<Book>,
        registry: &Registry,
        pools: &Pools,
    ) -> Forecast {
        let first_game = self.first_game(book);
        let mut players = Vec::new();
        let mut seconds = Span::default();
        let paid = self
            .names()
            .into_iter()
            .enumerate()
            .filter(|&(player, _)| registry.cost(&self.players[player]).is_paid());
        for (player, name) in paid {
            let preview = self.preview(player, registry, first_game.log());
            let earlier = pools.earlier_counts(self, player).filter(|_| self.puzzles.is_none());
            let appetite = match earlier {
                Some(earlier) => measured_appetite(earlier),
                None => self.usual_appetite(preview.as_ref()),
            };
            let price = price_of(name, preview.as_ref());
            let at_its_prices = || {
                let (input, output) = appetite.tokens?;
                Some((input * price.price_in? + output * price.price_out?) * 1e-6)
            };
            let games = self.likely_games_of(player, done);
            seconds = seconds + appetite.seconds * games;
            players.push(PlayerForecast {
                prompt: preview.map(|preview| preview.prompt),
                games,
                requests: (appetite.requests * games).map(f64::round),
                cost_usd: at_its_prices().or(appetite.dollars).map(|cost| (cost * games).map(to_the_micro)),
                assumes: appetite.basis,
                price,
            });
        }

        let at_once = (self.concurrency() as usize).min(self.most_games()).max(1);
        let hours =
            (!players.is_empty()).then(|| (seconds * (1.0 / 3600.0 / at_once as f64)).map(to_the_micro));
        let assumptions = [
            hours.map(|_| format!("The time is for {at_once} requests at once. A rate limit, a local server or a tight budget allows fewer.")),
            self.budget().map(|budget| format!("Its budget stops it at ${budget}, and it can go on from there.")),
            matches!(self.puzzles, Some(PuzzleSet::Fresh)).then(|| "Fresh puzzles are made as they are needed, so the prompt shows the starting position.".into()),
        ];
        Forecast {
            cost_usd: players.iter().try_fold(Span::default(), |sum, player| Some(sum + player.cost_usd?)),
            hours,
            assumptions: assumptions.into_iter().flatten().filter(|_| hours.is_some()).collect(),
            players,
        }
    }

    fn preview(&self, player: usize, registry: &Registry, log: &Log) -> Option<Preview> {
        registry.machine(&self.machine(player, registry)).ok()?.preview(log)
    }

    fn first_game(&self, book: Option<Book>) -> Game {
        let first_puzzle = match &self.puzzles {
            Some(PuzzleSet::Given(puzzles)) => puzzles.first(),
            _ => None,
        };
        let (start, opening) = match first_puzzle {
            Some(puzzle) => (puzzle.start.clone(), Vec::from_iter(puzzle.lead)),
            None => {
                let Imported { start, moves, .. } =
                    Openings::new(self, book).of_pair(1, &|| false).unwrap_or_default();
                (start, moves)
            }
        };
        Game::new(Setup { start, opening, ..Setup::new(ByColor::new_with(|_| Seat::agent())) }, Moment(0))
    }

    fn likely_games_of(&self, player: usize, done: &Results) -> Span {
        let format = format::of(self);
        let rounds = format.rounds();
        let mut games = Span::default();
        for (pairing, lineup) in format.lineups().into_iter().enumerate() {
            let planned = rounds.iter().filter(|&&round| self.shard.has(pairing, round)).count() as f64;
            let played = f64::from(done.games_in(pairing));
            let left = (planned - played).max(0.0);
            let likely = match format.likely_games(pairing, done) {
                Some(in_all) => {
                    let fewest = (EARLY_END_OF_A_RATING * (in_all - played)).round();
                    Span::new(fewest.clamp(left.min(2.0), left), left)
                }
                None if self.terms.extent.sprt.is_some() => Span::new(left.min(20.0), left),
                None => Span::new(left, left),
            };
            games = games + likely * lineup.players().filter(|&one| one == player).count() as f64;
        }
        games
    }

    fn usual_appetite(&self, preview: Option<&Preview>) -> Appetite {
        let own_moves = (self.terms.game.max_plies() / 2) as f64;
        let (requests, unit) = match self.puzzles {
            Some(_) => (REQUESTS_IN_A_PUZZLE, "puzzle"),
            None => (REQUESTS_IN_A_GAME.map(|requests| requests.min(own_moves)), "game"),
        };
        let (short, long) = preview.map_or(JEVS_OUTPUT, |preview| preview.usual_output);
        let output = Span::new(short as f64, long as f64);
        let input = preview.map(|preview| {
            GROWTH_OF_A_QUESTION.map(|more| more + (preview.prompt.len() / BYTES_IN_A_TOKEN) as f64)
        });
        let advice = if self.puzzles.is_none() {
            "; a few real games (--games 4) make the next dry run much narrower"
        } else {
            ""
        };
        Appetite {
            requests,
            tokens: input.map(|input| (input * requests, output * requests)),
            dollars: None,
            seconds: output.map(|tokens| 1.0 + tokens / TOKENS_IN_A_SECOND) * requests,
            basis: format!(
                "{requests} requests a {unit}, each with {output} tokens out at {TOKENS_IN_A_SECOND} a second. \
                 This is a guess{advice}"
            ),
        }
    }
}

/// Estimates a game's usage from earlier games. The fewer the games, the less their mean says of the next.
fn measured_appetite((games, counts): (u32, Counts)) -> Appetite {
    let doubt = 1.15 + 1.5 / f64::from(games).sqrt();
    let mean = |count| counts.get(count) as f64 / f64::from(games);
    let span = |count| Span::new(1.0 / doubt, doubt) * mean(count);
    let has_tokens = counts.get(Count::InputTokens) > 0;
    Appetite {
        requests: span(Count::Requests),
        tokens: has_tokens.then(|| (span(Count::InputTokens), span(Count::OutputTokens))),
        dollars: (counts.get(Count::Unpriced) == 0).then(|| span(Count::NanoDollars) * 1e-9),
        seconds: span(Count::ThinkMs) * 1e-3,
        basis: format!(
            "that it plays as in its {games} earlier games here: {:.0} requests and {:.0} tokens out in a game",
            mean(Count::Requests),
            mean(Count::OutputTokens)
        ),
    }
}

fn price_of(player: String, preview: Option<&Preview>) -> PlayerPrice {
    let quote = preview.map(|preview| &preview.quote);
    let (price_in, price_out) = quote.and_then(|quote| quote.prices).unzip();
    let price_source =
        quote.map_or("those of its judge and its planner".into(), |quote| quote.source.clone());
    PlayerPrice { player, price_in, price_out, price_source }
}

fn to_the_micro(figure: f64) -> f64 {
    (figure * 1e6).round() / 1e6
}
