//! `computer-chess uci`: any machine player as a UCI engine.

mod commands;
mod search;

use std::{
    collections::HashMap,
    fmt::Display,
    io::{self, Write},
    time::Duration,
};

use anyhow::ensure;
use commands::{Go, SHORTEST_MOVETIME_MS, UciPosition};
use game::{Event, Game, GameId, Moment, MoveReport, PlayerSpec, Seat, Setup, Timing, Variant};
use players::{Origin, Priority, Registry, Turn};
use search::SearchOrder;
use shakmaty::{ByColor, Move};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    sync::watch,
    task::JoinHandle,
};
use wire::Limits;

use crate::{lab::player_help, process, serve};

const USUAL_OVERHEAD_MS: u64 = 30;
const MOST_OVERHEAD_MS: u64 = 10_000;
/// Each option's name and declaration. lichess-bot sets these by default, and stops if an engine lacks one. They
/// change nothing, since the spec alone says who plays.
const IDLE_OPTIONS: [(&str, &str); 4] = [
    ("Threads", "spin default 1 min 1 max 1024"),
    ("Hash", "spin default 16 min 1 max 33554432"),
    ("SyzygyPath", "string default <empty>"),
    ("UCI_ShowWDL", "check default false"),
];

#[derive(clap::Args)]
pub struct Flags {
    #[arg(help = player_help())]
    player: PlayerSpec,
    #[command(flatten)]
    players: serve::PlayerFlags,
}

struct UciEngine {
    registry: Registry,
    spec: PlayerSpec,
    plays_chess960: bool,
    variant: Variant,
    overhead: Duration,
    game: GameId,
    /// The position to search, or `None` after one that could not be read.
    line: Option<UciPosition>,
    /// The player's own moves in this game, by the number of plies before them. Jev's planner goes by its earlier
    /// judgements.
    own_moves: HashMap<usize, (Move, MoveReport)>,
    search: Option<RunningSearch>,
}

struct RunningSearch {
    plies: usize,
    orders: watch::Sender<SearchOrder>,
    task: JoinHandle<Option<(Move, MoveReport)>>,
}

pub fn run(Flags { player, players }: Flags) -> anyhow::Result<()> {
    let registry = players.registry()?;
    let spec = registry.resolve(&player, Origin::Operator)?;
    ensure!(
        spec.seat_kind().is_machine(),
        "an agent or a person plays through the server, and cannot be made an engine"
    );
    process::run(async |stop| {
        let resources = registry.resources.clone();
        let served = tokio::select! {
            served = async { UciEngine::new(registry, spec).await?.serve().await } => served,
            () = stop => Ok(()),
        };
        resources.dismiss_all().await;
        served
    })
}

fn send(line: impl Display) {
    writeln!(io::stdout(), "{line}").ok();
}

/// Sends `text` as an `info string`. It is put on one line, so that no part of a model's text can pass for a command.
fn tell(text: impl ToString) {
    let text = text.to_string();
    let words: Vec<_> = text
        .split(|symbol: char| symbol.is_whitespace() || symbol.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    send(format!("info string {}", words.join(" ")));
}

impl UciEngine {
    /// Fails at once if the player cannot play, and leaves the player's program started.
    async fn new(registry: Registry, spec: PlayerSpec) -> anyhow::Result<Self> {
        let player = registry.machine(&spec)?;
        player.vet(Variant::Standard).await?;
        player.version().await?;
        Ok(Self {
            plays_chess960: player.vet(Variant::Chess960).await.is_ok(),
            registry,
            spec,
            variant: Variant::Standard,
            overhead: Duration::from_millis(USUAL_OVERHEAD_MS),
            game: GameId::from_random_bits(rand::random()),
            line: Some(UciPosition::default()),
            own_moves: HashMap::new(),
            search: None,
        })
    }

    async fn serve(mut self) -> anyhow::Result<()> {
        let mut lines = BufReader::new(tokio::io::stdin()).split(b'\n');
        while let Some(line) = lines.next_segment().await? {
            match String::from_utf8_lossy(&line).split_whitespace().collect::<Vec<_>>().as_slice() {
                ["uci"] => self.introduce(),
                ["isready"] => send("readyok"),
                ["setoption", "name", setting @ ..] => self.set(&setting.join(" ")),
                ["ucinewgame"] => {
                    self.finish_search().await;
                    self.game = GameId::from_random_bits(rand::random());
                    self.own_moves = HashMap::new();
                }
                ["position", words @ ..] => {
                    self.line = UciPosition::read(words, self.variant)
                        .inspect_err(|fault| tell(format!("position: {fault:#}")))
                        .ok();
                }
                ["go", words @ ..] => {
                    self.finish_search().await;
                    self.begin_search(Go::read(words))?;
                }
                ["ponderhit"] => self.order(SearchOrder::Answer),
                ["stop"] => self.order(SearchOrder::Stop),
                ["quit"] => return Ok(()),
                _ => {}
            }
        }
        self.finish_search().await;
        Ok(())
    }

    fn introduce(&self) {
        send(format!(
            "id name {}\nid author computer-chess {}",
            players::label(&self.spec),
            env!("CARGO_PKG_VERSION")
        ));
        send(format!(
            "option name Move Overhead type spin default {USUAL_OVERHEAD_MS} min 0 max {MOST_OVERHEAD_MS}"
        ));
        for (name, declaration) in IDLE_OPTIONS {
            send(format!("option name {name} type {declaration}"));
        }
        if self.plays_chess960 {
            send("option name UCI_Chess960 type check default false");
        }
        send("uciok");
    }

    fn set(&mut self, setting: &str) {
        let first_word = setting.split(' ').next().unwrap_or_default();
        if IDLE_OPTIONS.iter().any(|(name, _)| name.eq_ignore_ascii_case(first_word)) {
            return tell(format!("{first_word} has no effect: the player's spec decides how it plays"));
        }
        match setting.to_ascii_lowercase().split_once(" value ") {
            Some(("uci_chess960", "true")) if self.plays_chess960 => self.variant = Variant::Chess960,
            Some(("uci_chess960", "false")) => self.variant = Variant::Standard,
            Some(("move overhead", typed)) if let Ok(millis @ 0..=MOST_OVERHEAD_MS) = typed.parse() => {
                self.overhead = Duration::from_millis(millis)
            }
            _ => tell(format!("this setting is ignored: {setting}")),
        }
    }

    fn order(&self, order: SearchOrder) {
        if let Some(search) = &self.search {
            search.orders.send_replace(order);
        }
    }

    async fn finish_search(&mut self) {
        if let Some(RunningSearch { plies, orders, task }) = self.search.take() {
            orders.send_modify(|order| {
                if *order == SearchOrder::Hold {
                    *order = SearchOrder::Stop;
                }
            });
            if let Ok(Some(own)) = task.await {
                self.own_moves.insert(plies, own);
            }
        }
    }

    fn begin_search(&mut self, go: Go) -> anyhow::Result<()> {
        let game = self.line.as_ref().map(|line| self.replay(line, &go));
        let movetime = go.limits.movetime().map(|time| time.saturating_sub(self.overhead.min(time / 2)));
        let by_the_clock = game.as_ref().and_then(|game| go.time_by_the_clock(game.turn(), self.overhead));
        let limit = movetime.into_iter().chain(by_the_clock).min();

        // A quarter of the time is left for starting the search, and for Jev's judge.
        let movetime_ms =
            movetime.map(|time| (time.as_millis() as u64 * 3 / 4).clamp(SHORTEST_MOVETIME_MS, 60_000));
        let player = self.registry.machine(&self.limited(Limits { movetime_ms, ..go.limits }))?;

        let plies = game.as_ref().map_or(0, |game| game.log().len());
        let turn = game.map(|game| Turn::new(self.game.clone(), game, Moment::default(), Priority::Lab));
        let (orders, ordered) =
            watch::channel(if go.is_open_ended { SearchOrder::Hold } else { SearchOrder::Answer });
        let task = tokio::spawn(search::answer(player, turn, limit, ordered));
        self.search = Some(RunningSearch { plies, orders, task });
        Ok(())
    }

    /// The player under the limits of a `go`, if it can keep to them.
    fn limited(&self, limits: Limits) -> PlayerSpec {
        match self.registry.check_limits(&self.spec, limits) {
            Ok(()) => players::limited(&self.spec, limits),
            Err(fault) => {
                tell(fault);
                self.spec.clone()
            }
        }
    }

    fn replay(&self, UciPosition { start, moves }: &UciPosition, go: &Go) -> Game {
        let timing = Timing { controls: go.controls(moves.len() / 2, self.overhead), ..Timing::default() };
        let setup =
            Setup { start: start.clone(), timing, ..Setup::new(ByColor::new_with(|_| Seat::agent())) };
        let mut game = Game::new(setup, Moment::default());

        for (plies, &played) in moves.iter().enumerate() {
            let report = self
                .own_moves
                .get(&plies)
                .filter(|(own, _)| *own == played)
                .map(|(_, report)| report.clone());
            game.apply(&Event::Moved {
                played,
                notes: Default::default(),
                at: Moment::default(),
                time_left: None,
                thought: None,
                report,
            });
        }
        game
    }
}
