//! Writing a finished game.

use shakmaty::{Color, Position};
use unicode_segmentation::UnicodeSegmentation;

use super::comments::comment;
use crate::{Finished, Game, Incident, MoveReport, Opening, Status, color_name, keywords};

const LINE_BYTES: usize = 79;
const LISTED_EVAL_READS: usize = 20;

keywords! {
    #[derive(Default)]
    pub enum Include {
        /// Chat, reasoning and evaluations as comments.
        #[default]
        All = "all",
        /// The bare moves.
        Moves = "moves",
    }
}

keywords! {
    #[derive(Default)]
    pub enum Format {
        /// Evaluations and the termination in words.
        #[default]
        Readable = "readable",
        /// `[%eval]`, `[%clk]` and the PGN standard's Termination values, for other tools.
        Standard = "standard",
        /// The standard tags, and a machine's score, depth and time as `{+0.31/12 0.52s}`.
        Cutechess = "cutechess",
    }
}

/// What only those who know a machine's kind, or the game's run, can add.
pub struct Additions {
    /// Tags, as names and values, that follow the tags about the seats.
    pub seat_tags: Vec<(String, String)>,
    /// Tags that follow all others.
    pub closing_tags: Vec<(String, String)>,
    /// Gives the parts of a comment on a machine's move.
    pub remarks: fn(&MoveReport) -> Vec<String>,
}

impl Default for Additions {
    fn default() -> Self {
        Self { seat_tags: Vec::new(), closing_tags: Vec::new(), remarks: |_| Vec::new() }
    }
}

pub fn write(finished: Finished, include: Include, format: Format, more: &Additions) -> String {
    let tags = [tags(finished, format, more), more.closing_tags.clone()].concat();
    tag_section(&tags) + &wrap(&movetext(finished, include, format, more))
}

pub(super) fn tag_section(tags: &[(String, String)]) -> String {
    let line = |(name, value): &(String, String)| {
        format!("[{name} \"{}\"]\n", value.replace('\\', "\\\\").replace('"', "\\\""))
    };
    tags.iter().map(line).collect::<String>() + "\n"
}

fn tags(finished: Finished, format: Format, more: &Additions) -> Vec<(String, String)> {
    let game = finished.game();
    let ending = finished.ending();
    let seats = [Color::White, Color::Black].map(|color| (color_name(color), &game.seats()[color]));
    let mut tags = Vec::new();
    let mut tag = |name: &str, value: &str| tags.push((name.to_owned(), value.to_owned()));

    tag("Event", "computer-chess");
    tag("Site", "?");
    tag("Date", &game.created().timestamp().strftime("%Y.%m.%d").to_string());
    tag("Round", &game.setup().pairing.as_ref().map_or("-".into(), |pairing| pairing.round.to_string()));
    for (side, seat) in seats {
        tag(side, &seat.title());
    }
    tag("Result", ending.result());

    for (side, seat) in seats {
        tag(&format!("{side}Type"), seat.kind().as_str());
    }
    for (side, seat) in seats.into_iter().filter(|(_, seat)| seat.playing_engine().is_some()) {
        tag(&format!("{side}Engine"), seat.setting.engine.as_str());
        tag(&format!("{side}EngineLevel"), &seat.setting.level.to_string());
    }
    for (name, value) in &more.seat_tags {
        tag(name, value);
    }

    if !game.variant().is_standard() {
        tag("Variant", "Chess960");
    }
    if let Some(start) = game.setup().unusual_start() {
        tag("SetUp", "1");
        tag("FEN", &start);
    }
    if format != Format::Readable
        && let Some(Opening { eco, name }) = Opening::of(game.log())
    {
        tag("ECO", &eco);
        // A run gives the name of the line that it imposed.
        if more.closing_tags.iter().all(|(given, _)| given != "Opening") {
            tag("Opening", &name);
        }
    }

    let timing = game.setup().timing;
    if let Some(control) = timing.shared() {
        tag("TimeControl", &control.to_string());
    } else if game.clock().is_some() {
        for color in [Color::White, Color::Black] {
            let control: String = timing.controls[color].map_or("-".into(), |control| control.to_string());
            tag(&format!("{}TimeControl", color_name(color)), &control);
        }
    }

    if let Some(solution) = finished.solution() {
        tag("Solution", &solution);
    }
    tag("Termination", termination(ending.status, format));
    for (name, value) in finished.incident().into_iter().flat_map(Incident::tags) {
        tag(name, &value);
    }

    let reads = finished.eval_reads().len();
    if reads > 0 {
        let plies: Vec<_> =
            finished.eval_reads().take(LISTED_EVAL_READS).map(|ply| ply.to_string()).collect();
        let more = if reads > plies.len() { ", ..." } else { "" };
        let or_more = if reads >= Game::MOST_EVAL_READS { " or more" } else { "" };
        tag("EvalBarReads", &format!("{reads}{or_more} (after ply {}{more})", plies.join(", ")));
    }
    tags
}

fn termination(status: Status, format: Format) -> &'static str {
    let (readable, standard) = match status {
        Status::Checkmate => ("checkmate", "normal"),
        Status::Stalemate => ("stalemate", "normal"),
        Status::InsufficientMaterial => ("draw by insufficient material", "normal"),
        Status::FiftyMoves => ("draw (50-move rule claimable)", "normal"),
        Status::Repetition => ("draw (threefold repetition claimable)", "normal"),
        Status::DrawAgreed => ("draw by agreement", "normal"),
        Status::Resigned => ("resignation", "normal"),
        Status::Adjudicated => ("adjudication", "adjudication"),
        Status::Solved => ("puzzle solved", "adjudication"),
        Status::Missed => ("puzzle missed", "adjudication"),
        Status::Forfeited => ("forfeit", "rules infraction"),
        Status::Timeout => ("timeout", "time forfeit"),
        Status::Aborted => ("aborted", "abandoned"),
        Status::NotStarted | Status::InProgress => ("unterminated", "unterminated"),
    };
    if format == Format::Readable { readable } else { standard }
}

/// The pieces of the movetext; a line may break between any two.
fn movetext(finished: Finished, include: Include, format: Format, more: &Additions) -> Vec<String> {
    let log = finished.game().log();
    let mut fullmove = u64::from(log.start().fullmoves().get());
    let mut black_needs_number = true;
    let mut words = Vec::new();
    for ply in log.after(0) {
        match ply.color {
            Color::White => words.push(format!("{fullmove}.")),
            Color::Black if black_needs_number => words.push(format!("{fullmove}...")),
            Color::Black => {}
        }
        fullmove += u64::from(ply.color.is_black());
        words.push(ply.san.to_string());

        let mut comment =
            if include == Include::All { comment(finished, ply, format, more) } else { Vec::new() };
        black_needs_number = format != Format::Readable && !comment.is_empty();
        if let Some(first) = comment.first_mut() {
            first.insert(0, '{');
        }
        if let Some(last) = comment.last_mut() {
            last.push('}');
        }
        words.append(&mut comment);
    }
    words.push(finished.ending().result().into());
    words
}

/// Cuts a word that would not fit on a line with a brace and an indent.
pub(super) fn break_word(word: &str) -> Vec<String> {
    const ROOM: usize = LINE_BYTES - 2;
    let mut pieces: Vec<String> = Vec::new();
    let whole_if_it_fits = |symbol| str::split_inclusive(symbol, move |_| str::len(symbol) > ROOM);
    for symbol in word.graphemes(true).flat_map(whole_if_it_fits) {
        match pieces.last_mut() {
            Some(piece) if piece.len() + symbol.len() <= ROOM => piece.push_str(symbol),
            _ => pieces.push(symbol.into()),
        }
    }
    pieces
}

pub(super) fn wrap(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= LINE_BYTES => *line += &format!(" {word}"),
            // In the first column, `%` tells a reader to skip the line and `[` looks like the next game.
            _ if word.starts_with(['%', '[']) => lines.push(format!(" {word}")),
            _ => lines.push(word.clone()),
        }
    }
    lines.join("\n") + "\n"
}
