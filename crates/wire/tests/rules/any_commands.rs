//! Whatever is asked of a game, in whatever order, it stays a legal game.

use std::time::Duration;

use game::{
    Adjustment, Command, Door, DrawAction, EngineSetting, Game, Guard, Hint, Limit, Moment, MoveReport, Name,
    Notes, Occupant, Seat, SeatKind, Setup, Status, TimeControl,
    notation::{read_move, san, uci},
    pgn::{self, Format, Include},
    read_fen, write_fen,
};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use shakmaty::{ByColor, Color, Position};
use wire::{Audience, Change, GameId, Mirror, Quality, Scene, SeatChoice, Snapshot};

const STARTS: [&str; 4] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/1P4P1/8/2pP4/8/8/1p4p1/R3K2R w KQkq c6 0 30",
    "7k/8/5K2/8/8/8/8/6Q1 b - - 80 70",
    "k7/8/1b6/8/8/6B1/5B2/K1n5 w - - 0 1",
];

/// Raw choices, which become a command once the game is known.
#[derive(Debug, Clone)]
struct RawCommand {
    kind: u8,
    pick: Index,
    white: bool,
    text: String,
    millis: u64,
}

fn steps() -> impl Strategy<Value = Vec<RawCommand>> {
    let step = (0..100_u8, any::<Index>(), any::<bool>(), "[a-h1-8NBO{}%\\[\" \n♞-]{0,6}", 0..400_u64);
    prop::collection::vec(
        step.prop_map(|(kind, pick, white, text, millis)| RawCommand { kind, pick, white, text, millis }),
        0..150,
    )
}

fn setups() -> impl Strategy<Value = Setup> {
    let machine = || Occupant::Machine(EngineSetting::default().spec(Vec::new()));
    let kind = || {
        prop::sample::select(SeatChoice::ALL)
            .prop_map(move |choice| Occupant::of_kind(choice.kind()).unwrap_or_else(machine))
    };
    (kind(), kind(), prop::sample::select(&STARTS[..]), any::<bool>(), 20..200_usize).prop_map(
        |(white, black, fen, timed, max_plies)| Setup {
            start: read_fen(fen).expect("a legal start"),
            timing: game::Timing::of_both(timed.then_some(TimeControl {
                initial: Duration::from_secs(5),
                increment: Duration::from_millis(50),
                moves: std::num::NonZeroU32::new(7),
            })),
            max_plies,
            ..Setup::new(ByColor { white: Seat::new(white), black: Seat::new(black) })
        },
    )
}

fn command(game: &Game, step: &RawCommand, now: Moment) -> Command {
    let color = Color::from_white(step.white);
    let kind = game.seats()[game.turn()].kind();
    let legal = game.position().legal_moves();
    let Some(&chosen) = legal.get(step.pick.index(legal.len().max(1))) else { return Command::Abort };
    let notes = Notes::new(Some(&step.text), Some("secret tactics"), Some("secret plan"));
    let door = if kind == SeatKind::Centaur { Door::Board } else { Door::Api };
    let guard = Guard::default();
    let text = san(game.position(), chosen);

    match step.kind {
        0..55 if kind.is_machine() => Command::Reply(chosen, MoveReport::default()),
        0..55 => Command::Play { text, notes, guard, door },
        55..62 => Command::Play { text: step.text.clone(), notes, guard, door },
        62..65 => Command::Play {
            text,
            notes,
            guard: Guard { color: Some(color), ply: Some(step.pick.index(9)) },
            door,
        },
        65..70 => Command::Suggest { text, notes, guard },
        70..78 => Command::SpendHint { hint: *step.pick.get(&Hint::ALL), guard },
        78..83 => Command::Undo(color),
        83..86 => Command::Draw(color, *step.pick.get(DrawAction::ALL)),
        86..88 => Command::Adjust(color, Adjustment::Name(Name::new(&step.text))),
        88..99 => {
            let chores = [
                Command::Pause,
                Command::Resume,
                Command::Step,
                Command::StartClock,
                Command::StopClock { until: now },
                Command::CallFlag,
            ];
            step.pick.get(&chores).clone()
        }
        _ => Command::Resign(color),
    }
}

/// Every state that the game passes through.
fn play(setup: Setup, steps: &[RawCommand]) -> Vec<Game> {
    let mut now = Moment(1_000_000);
    let mut states = vec![Game::new(setup, now)];
    for step in steps {
        now = now + Duration::from_millis(step.millis);
        let mut game = states[states.len() - 1].clone();
        if let Ok(events) = game.decide(command(&game, step, now), now) {
            assert!(events.is_empty() || !game.is_over(), "a finished game is frozen");
            for event in &events {
                game.apply(event);
            }
            states.push(game);
        }
    }
    states
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1851), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_game_stays_legal(setup in setups(), steps in steps()) {
        for game in play(setup, &steps) {
            let mut position = game.log().start().clone();
            let placement = |fen: String| fen.split(' ').take(4).collect::<String>();
            let mut seen = vec![placement(write_fen(&position))];
            for (number, ply) in (1..).zip(game.log().after(0)) {
                prop_assert_eq!((ply.number, ply.color), (number, position.turn()));
                prop_assert!(position.is_legal(ply.played));
                position.play_unchecked(ply.played);
                seen.push(placement(write_fen(&position)));
            }
            prop_assert_eq!(write_fen(&position), write_fen(game.position()));
            let occurrences = seen.iter().filter(|earlier| Some(*earlier) == seen.last()).count();
            let must_end = position.is_game_over() || position.halfmoves() >= 100 || occurrences >= 3;
            let by_the_board = [Status::Checkmate, Status::Stalemate, Status::InsufficientMaterial, Status::FiftyMoves, Status::Repetition];
            prop_assert_eq!(must_end, by_the_board.contains(&game.status()));
            prop_assert!(game.log().len() <= game.setup().max_plies);
            prop_assert!(!(game.is_over() && game.runs_by_itself()));
            for (color, hint) in Color::ALL.into_iter().flat_map(|color| Hint::ALL.map(|hint| (color, hint))) {
                let budget = game.budget(color, hint);
                prop_assert!(matches!(budget.limit, Limit::AtMost(limit) if budget.used <= limit));
            }
        }
    }

    #[test]
    fn a_transcript_reads_back(setup in setups(), steps in steps(), format in prop::sample::select(Format::ALL)) {
        let mut game = play(setup, &steps).pop().expect("the first state at least");
        for event in game.decide(Command::Abort, Moment(0)).unwrap_or_default() {
            game.apply(&event);
        }
        let text = pgn::write(game.finished().expect("aborted"), Include::All, format, &pgn::Additions::default());
        let read = pgn::read(&text).map_err(|error| TestCaseError::fail(format!("{error}\n{text}")))?;
        prop_assert_eq!(read.moves, game.log().after(0).map(|ply| ply.played).collect::<Vec<_>>());
        prop_assert_eq!(write_fen(&read.start), write_fen(game.log().start()));
    }

    #[test]
    fn every_legal_move_reads_as_itself(setup in setups(), steps in steps()) {
        for position in play(setup, &steps).iter().step_by(6).map(Game::position) {
            for legal in position.legal_moves() {
                prop_assert_eq!(read_move(position, &uci(position, legal)), Ok(legal));
                prop_assert_eq!(read_move(position, &san(position, legal)), Ok(legal));
            }
        }
    }

    #[test]
    fn a_stream_of_changes_rebuilds_the_scene(setup in setups(), steps in steps(), stride in 1..5_usize) {
        let mut seen = None;
        let mut mirror = Mirror::default();
        let mut scene = None;
        for (revision, game) in (0..).zip(play(setup, &steps)).step_by(stride) {
            let audience = Audience { role: None, now: Moment(1_000_000 + 700 * revision), date: Moment(0) };
            let keeps_secrets = !game.is_over();
            let id = GameId::from_random_bits(7);
            let snapshot = Snapshot { id, game, revision, rematch: None, thinking_since: None, engine_error: None, is_stuck: false, quality: Quality::Off, eval_error: None, eval_source: None };
            mirror.apply(Change::between(None, seen.as_ref(), Some(&snapshot), audience), &mut scene);
            let expected = Scene::of(&snapshot, audience);
            let log = format!("{:?}", expected.move_log);
            prop_assert!(!keeps_secrets || !log.contains("secret"));
            prop_assert_eq!(scene.as_ref(), Some(&expected));
            seen = Some(snapshot);
        }
    }

    #[test]
    fn any_text_is_answered_without_a_panic(text in "(\\PC|[a-h1-8KQRBN.(){}\\[\\]\"$;% \n/-]){0,40}") {
        let position = shakmaty::Chess::default();
        if let Ok(played) = read_move(&position, &text) {
            prop_assert!(position.is_legal(played));
        }
        prop_assert!(pgn::read(&text).map_or_else(|error| error.to_string(), |game| write_fen(&game.start)).len() < 600);
        prop_assert!(read_fen(&text).map_or(true, |position| position.board().kings().count() == 2));
    }
}
