//! A game that is read can be played, written, and read back.

#![no_main]

use game::{
    Command, Game, Moment, Seat, Setup,
    pgn::{self, Format, Include},
};
use shakmaty::ByColor;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(tree) = pgn::Tree::read(text) {
        // Its tags go out as they came in, however odd.
        if let Ok(again) = pgn::Tree::read(&tree.write()) {
            assert_eq!(again.in_order().count(), tree.in_order().count());
        }
    }
    for line in pgn::Reader::new(text.as_bytes())
        .map_while(Result::ok)
        .filter_map(|entry| entry.sheet.ok()?.play().ok())
    {
        let seats = ByColor::new_with(|color| Seat { name: line.players[color].clone(), ..Seat::agent() });
        let mut game = Game::new(
            Setup { start: line.start, opening: line.moves.clone(), ..Setup::new(seats) },
            Moment(0),
        );
        game.decide(Command::Abort, Moment(0)).iter().flatten().for_each(|event| game.apply(event));
        let written = pgn::write(
            game.finished().expect("an end"),
            Include::All,
            Format::Standard,
            &pgn::Additions::default(),
        );
        assert_eq!(pgn::read(&written).expect("our own PGN").moves, line.moves);
    }
});
