//! The analysis board's questions: Stockfish's best lines, and any player's move.

use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

use game::{
    Command, Event, Game, GameId, MaiaRating, PlayerSpec,
    notation::{numbered_line, san, uci},
    pgn::Imported,
};
use games::{now, storage_error};
use players::{Fault, Origin, Priority, Question, Turn, Variation, consult, label};
use shakmaty::{Chess, Move, Position};
use wire::{
    ApiError, ErrorCode, ReviewedPly, Try,
    study::{EngineLine, EngineNews, HumanMove, Opinion},
};

use crate::{
    Lab,
    openings::unplayed,
    positions::after,
    review::{Reading, Reviewable, judge_a_move},
};

const LINES: usize = 3;
const LINE_PLIES: usize = 10;
/// The longest search of one position. After it the engine goes to whoever is waiting.
const LONGEST_LOOK: Duration = Duration::from_secs(15);
const DEEPEST: u8 = 30;
const MOST_NOTED_GAMES: u32 = 50;

impl Lab {
    /// Searches for the best lines after `line`. `deepened` hears the lines at each depth. Dropping the future stops
    /// the search.
    pub async fn best_lines(
        &self,
        line: &Imported,
        mut deepened: impl FnMut(EngineNews),
    ) -> Result<(), ApiError> {
        let game = unplayed(line);
        self.admit(game.position()).await?;
        let question = Question::for_time_or_depth(&game, LONGEST_LOOK, DEEPEST);
        let tell = |variations: &[Variation]| deepened(news(game.position(), variations));
        self.games.players().resources.best_lines(question, LINES, Priority::Analysis, tell).await?;
        Ok(())
    }

    /// The likeliest moves of a lichess player with this rating.
    pub async fn human_moves(&self, line: &Imported, rating: MaiaRating) -> Result<Vec<HumanMove>, ApiError> {
        let game = unplayed(line);
        let position = game.position().clone();
        self.admit(&position).await?;
        let policy = self.games.players().resources.human_moves(rating, game).await?;
        let described = |(played, chance): (Move, f32)| HumanMove {
            san: san(&position, played),
            uci: uci(&position, played),
            percent: (100.0 * chance).round() as u8,
        };
        Ok(policy.into_iter().take(LINES).map(described).filter(|likely| likely.percent > 0).collect())
    }

    /// Asks a player for its move after `line`. What was paid for is told even if no move came of it.
    pub async fn opinion(
        &self,
        typed: &PlayerSpec,
        line: &Imported,
        of: Option<&GameId>,
    ) -> Result<Opinion, ApiError> {
        self.games.check_is_server()?;
        let registry = self.games.players();
        let game = unplayed(line);
        let spec = registry.resolve(typed, Origin::Request)?;
        let position = game.position().clone();
        let player = registry.machine(&spec)?;
        player.check()?;
        player.vet(game.variant()).await?;
        self.admit(&position).await?;
        if position.legal_moves().is_empty() {
            return Err(ErrorCode::GameOver.saying("there is no move to find here"));
        }

        let turn = turn(game);
        let (record, events) = mpsc::channel();
        let choice =
            consult(&*player, turn, Arc::new(move |event: &Event| drop(record.send(event.clone())))).await;

        let mut opinion = Opinion { player: label(&spec), ..Opinion::default() };
        for event in events.try_iter() {
            opinion.usage += event.spending().map(|(_, usage)| usage).unwrap_or_default();
            if let Event::Asked(color, exchange, dialogue) = &event {
                opinion.tries.push(Try::new(*color, exchange, Some(dialogue)));
            }
        }
        match choice {
            Ok((played, report)) => {
                opinion.played = Some((san(&position, played), uci(&position, played)));
                opinion.search = report.score.map(|score| score.to_string()).zip(report.depth);
                opinion.judgement = wire::read_judgement(&report);
                match self.verdict(line, played, of).await {
                    Ok(verdict) => opinion.verdict = Some(verdict),
                    Err(fault) => opinion.fault = Some(fault.to_string()),
                }
            }
            Err(Fault::BadAnswer(_)) => opinion.fault = Some("it gave no legal move within its tries".into()),
            Err(fault) => opinion.fault = Some(fault.to_string()),
        }
        Ok(opinion)
    }

    /// The verdict on the last move of `line`, which may be a line of the game `of`.
    pub async fn judge_last_move(
        &self,
        line: &Imported,
        of: Option<&GameId>,
    ) -> Result<ReviewedPly, ApiError> {
        let (&played, earlier) =
            line.moves.split_last().ok_or_else(|| ApiError::field("moves", "there is none to judge"))?;
        self.verdict(&Imported { moves: earlier.into(), ..line.clone() }, played, of).await
    }

    /// The verdict on `played` after `line`. Where the review of the game `of` has spoken of that position, it holds.
    async fn verdict(
        &self,
        line: &Imported,
        played: Move,
        of: Option<&GameId>,
    ) -> Result<ReviewedPly, ApiError> {
        let game = unplayed(line);
        self.admit(game.position()).await?;
        let known = self.reviewed_at(game.position(), of, line.moves.len()).await;
        if let Some((reviewed, _)) =
            known.as_ref().filter(|(reviewed, _)| reviewed.san == san(game.position(), played))
        {
            return Ok(reviewed.clone());
        }
        self.admit(&after(game.position(), played)).await?;
        judge_a_move(&self.games.players().resources, game.log(), played, known.map(|(_, reading)| reading))
            .await
    }

    /// If a reviewed game has this position after so many plies: the verdict on its move there, and its reading.
    async fn reviewed_at(
        &self,
        position: &Chess,
        game: Option<&GameId>,
        plies: usize,
    ) -> Option<(ReviewedPly, Reading)> {
        let subject = Reviewable::from(&*self.games.cache.find(game?).await.ok()?.snapshot());
        let readings = self.kept_readings(&subject).await.ok()??;
        let reviewed = subject.judge(&readings).plies.into_iter().nth(plies)?;
        let reading = readings.positions.into_iter().nth(plies)?;
        (subject.game.log().position_after(plies) == *position).then_some((reviewed, reading))
    }

    /// Checks that a position may be analysed, and notes that in the games that stand at it. The board must be no way
    /// round a game's own rules on engines.
    async fn admit(&self, position: &Chess) -> Result<(), ApiError> {
        self.games.check_is_server()?;
        // Every game that has not begun stands here, and everyone knows what an engine says of it.
        if *position == Chess::default() {
            return Ok(());
        }
        let games =
            self.games.store().games_standing_at(position, MOST_NOTED_GAMES).await.map_err(storage_error)?;
        for (id, is_private) in games {
            if is_private {
                return Err(ErrorCode::GameInProgress.saying(
                    "a private game stands at this position, so it is not analysed until that has moved on",
                ));
            }
            self.games.cache.find(&id).await?.run(vec![Command::NoteEvalRead]).await.ok();
        }
        Ok(())
    }
}

fn turn(game: Game) -> Turn {
    Turn::new(GameId::from_random_bits(rand::random()), game, now(), Priority::Analysis)
}

fn news(position: &Chess, variations: &[Variation]) -> EngineNews {
    let line = |Variation { score, moves, .. }: &Variation| {
        let moves = moves.iter().copied().take(LINE_PLIES);
        let uci = moves.clone().map(|played| uci(position, played)).collect::<Vec<_>>().join(" ");
        EngineLine { score: score.to_string(), text: numbered_line(position, moves), uci }
    };
    let depth = variations.iter().map(|variation| variation.depth).min().unwrap_or(0);
    EngineNews { depth, lines: variations.iter().map(line).collect(), ..EngineNews::default() }
}
