//! A finished game as PGN, with what its machines add to it.

use game::{
    Finished, Game, MoveReport, PlayerSpec, color_name,
    pgn::{self, Additions, Format, Include, Tree},
};
use jev::{Judgement, Mode};
use shakmaty::Color;

use super::{ApiError, ErrorCode, jev_seat::jev_strategy, judgement_in_words, read_judgement};

/// Writes a finished game as PGN. `closing_tags` are names and values, which follow the usual tags.
pub fn transcript(
    finished: Finished,
    include: Include,
    format: Format,
    closing_tags: Vec<(String, String)>,
) -> String {
    let seat_tags = Color::ALL.into_iter().flat_map(|color| seat_tags(finished.game(), color)).collect();
    pgn::write(finished, include, format, &Additions { seat_tags, closing_tags, remarks })
}

/// The game as a tree. With all its reasoning a very long game is more than a tree takes, and then has its moves alone.
pub fn game_tree(finished: Finished, include: Include, format: Format) -> Result<Tree, ApiError> {
    let written = |include| Tree::read(&transcript(finished, include, format, Vec::new()));
    let tree = written(include).or_else(|_| written(Include::Moves));
    tree.map_err(|error| ErrorCode::TooLarge.saying(format!("the game cannot be analysed: {error}")))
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
