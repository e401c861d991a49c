//! Between specs and the fields that name particular machines: `white_level`, `strategies`, `judgement` and their like.
//! A new kind of player needs none of this.

use std::time::Duration;

use game::{
    Adjustment, Amendment, Finished, Game, MoveReport, Occupant, PlayerSpec, Ply, Seat, SeatKind, SpecError,
    color_name, keywords,
    pgn::{self, Additions, Format, Include},
};
use jev::{Judgement, Mode, PerSignal, Preset, SearchOptions, Signal, Strategy};
use serde_json::{Value, json};
use shakmaty::Color;

use super::{
    ApiError, EngineSetting, ErrorCode, JudgeSettings, Limits, NewGame, SearchSettings, StrategyRequest,
    Weights, read_options,
};

/// With a time for each move and no depth, only the time ends the search.
const ANY_DEPTH: u8 = 64;

keywords! {
    #[schema(as = SeatKind)]
    pub enum SeatChoice {
        /// Moves through the REST API.
        ApiUser = "api-user",
        /// Like `api-user`, but forfeits unless each move comes with reasoning and follows a hint.
        ApiTrainee = "api-trainee",
        /// A person at the board.
        WebUser = "web-user",
        /// GNU Chess or Stockfish.
        Engine = "engine",
        /// An agent suggests, and a person at the board decides.
        Centaur = "centaur",
        /// A search proposes moves, and a model judges them.
        Jev = "jev",
        /// A rung of the ladder.
        Sparring = "sparring",
    }
}

impl SeatChoice {
    pub fn kind(self) -> SeatKind {
        SeatKind::named(self.as_str())
    }
}

impl NewGame {
    pub(super) fn setting(&self, color: Color, last: EngineSetting) -> EngineSetting {
        EngineSetting {
            engine: color
                .fold_wb(self.white_engine, self.black_engine)
                .or(self.engine)
                .unwrap_or(last.engine),
            level: color.fold_wb(self.white_level, self.black_level).or(self.level).unwrap_or(last.level),
        }
    }

    /// By `white` or `black`, and the fields that go with it.
    pub(super) fn occupant(&self, color: Color, setting: EngineSetting) -> Occupant {
        let choice = color
            .fold_wb(self.white.unwrap_or(SeatChoice::ApiUser), self.black.unwrap_or(SeatChoice::Engine));
        Occupant::of_kind(choice.kind()).unwrap_or_else(|| {
            Occupant::Machine(match choice {
                SeatChoice::Jev => self.jev_spec(color),
                SeatChoice::Sparring => {
                    color.fold_wb(self.white_rung, self.black_rung).or(self.rung).unwrap_or_default().spec()
                }
                _ => setting.spec(Vec::new()),
            })
        })
    }

    fn jev_spec(&self, color: Color) -> PlayerSpec {
        let preset =
            color.fold_wb(self.white_strategy, self.black_strategy).or(self.strategy).unwrap_or_default();
        let groups = [
            json!(color.fold_wb(self.white_weights, self.black_weights)),
            json!(color.fold_wb(self.white_search, self.black_search)),
            json!(color.fold_wb(self.white_judge, self.black_judge)),
        ];
        PlayerSpec::new(
            SeatChoice::Jev.as_str(),
            preset.as_str(),
            groups.iter().flat_map(as_options).collect(),
        )
    }
}

fn as_options(fields: &Value) -> impl Iterator<Item = (String, String)> {
    let given =
        fields.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null() && **value != false);
    given.map(|(key, value)| (key.clone(), value.to_string()))
}

impl StrategyRequest {
    /// For each seat that it means: with no side named, every Jev. A new preset brings its own weights.
    pub fn adjustments(&self, game: &Game) -> Result<Vec<(Color, Adjustment)>, ApiError> {
        let kind = |color| game.seats()[color].kind();
        let meant: Vec<_> = match self.color {
            Some(side) => vec![side.color()],
            None => [Color::White, Color::Black]
                .into_iter()
                .filter(|&color| kind(color) == SeatKind::JEV)
                .collect(),
        };
        let first = meant.first().copied().unwrap_or(Color::White);
        if kind(first) != SeatKind::JEV {
            return Err(ErrorCode::WrongSeat
                .saying(format!("only a jev seat has a strategy, and {first} is of type {}", kind(first))));
        }
        let amendment = Amendment {
            argument: self.strategy.map(|preset| preset.to_string()),
            dropped: self.strategy.iter().flat_map(|_| Signal::ALL).map(ToString::to_string).collect(),
            options: as_options(&json!(self.weights)).collect(),
        };
        Ok(meant.into_iter().map(|color| (color, Adjustment::Machine(amendment.clone()))).collect())
    }
}

/// How a `jev:` spec plays.
pub fn strategy_of(spec: &PlayerSpec) -> Result<Strategy, SpecError> {
    let preset = match spec.argument() {
        "" => Preset::default(),
        name => name.parse().map_err(|fault| spec.error(fault))?,
    };
    let weights: PerSignal = read_options::<Weights>(spec, |key| key.parse::<Signal>().is_ok())?.into();
    let search: SearchOptions =
        read_options::<SearchSettings>(spec, |key| ["budget_ms", "band"].contains(&key))?.into();
    let switches = ["search_hints", "capture_evidence", "audit_signals", "min_confidence"];
    let Limits { depth, movetime_ms, .. } = Limits::of(spec)?;
    Ok(Strategy {
        preset,
        weights,
        search: SearchOptions {
            depth: depth.or(movetime_ms.map(|_| ANY_DEPTH)),
            budget: search.budget.or(movetime_ms.map(Duration::from_millis)),
            ..search
        },
        judge: read_options::<JudgeSettings>(spec, |key| switches.contains(&key))?.into(),
    })
}

pub(super) fn jev_strategy(seat: &Seat) -> Option<Strategy> {
    strategy_of(seat.spec().filter(|_| seat.kind() == SeatKind::JEV)?).ok()
}

/// Jev's account of a move, if it made the move and the game shows it.
pub fn judgement(game: &Game, ply: &Ply) -> Option<Judgement> {
    read_judgement(game.report(ply)?)
}

pub fn read_judgement(report: &MoveReport) -> Option<Judgement> {
    serde_json::from_str(report.detail.as_ref()?).ok()
}

/// `closing_tags` are names and values, which follow the usual tags.
pub fn transcript(
    finished: Finished,
    include: Include,
    format: Format,
    closing_tags: Vec<(String, String)>,
) -> String {
    let seat_tags = Color::ALL.into_iter().flat_map(|color| seat_tags(finished.game(), color)).collect();
    pgn::write(finished, include, format, &Additions { seat_tags, closing_tags, remarks })
}

/// What a machine says of its move, beyond its score.
pub fn remarks(report: &MoveReport) -> Vec<String> {
    read_judgement(report).iter().flat_map(judgement_in_words).collect()
}

fn seat_tags(game: &Game, color: Color) -> impl Iterator<Item = (String, String)> + use<> {
    let seat = &game.seats()[color];
    let judgements: Vec<_> = game.log().own_reports(color).filter_map(read_judgement).collect();
    // Once a mock has had a part, the tag says so.
    let mode = |was_mock: fn(&Judgement) -> Option<bool>| {
        judgements
            .iter()
            .filter_map(was_mock)
            .max()
            .map(|mock| if mock { Mode::Mock } else { Mode::Live }.to_string())
    };
    let facts = [
        ("Rung", seat.spec().and_then(PlayerSpec::rung).map(|rung| rung.to_string())),
        ("Strategy", jev_strategy(seat).map(|strategy| strategy.preset.to_string())),
        ("Judge", mode(|judgement| judgement.model.as_ref().map(|_| judgement.mock))),
        ("Planner", mode(|judgement| Some(judgement.plan.as_ref()?.mock))),
    ];
    facts.into_iter().filter_map(move |(name, value)| Some((format!("{}{name}", color_name(color)), value?)))
}

/// "Jev (mock): search rank 3 of 12, composite 0.61, safe", then the plan.
pub fn judgement_in_words(judgement: &Judgement) -> impl Iterator<Item = String> {
    let label = |name: &str, mock: bool| format!("{name}{}", if mock { " (mock)" } else { "" });
    let choice = judgement.chosen().filter(|_| judgement.model.is_some()).map(|chosen| {
        let mut facts = vec![format!("search rank {} of {}", chosen.search_rank, judgement.candidates.len())];
        facts.extend(chosen.composite.map(|composite| format!("composite {composite:.2}")));
        facts.extend(judgement.fallback.then(|| "fallback".into()));
        facts.extend(chosen.tags.iter().cloned());
        format!("{}: {}", label("Jev", judgement.mock), facts.join(", "))
    });
    choice
        .into_iter()
        .chain(judgement.plan.iter().map(move |plan| format!("{}: {}", label("Plan", plan.mock), plan.id)))
}
