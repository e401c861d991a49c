//! Facts about a game, put into words.

use game::{SeatKind, Status, color_name, notation::role_name};
use jev::{DrawVerdict, presets::Audit};
use shakmaty::{Color, Role};
use wire::{self, ApiError, ErrorCode, LogEntry, ReasonKind, ReviewedPly, Roster, Side, Sides};

pub const PRODUCT: &str = "computer-chess";

/// How a game stands or has ended: "White wins by checkmate".
pub fn outcome(status: Status, winner: Option<Side>) -> String {
    let how = match (status, winner) {
        (Status::NotStarted, _) => return "No game yet".into(),
        (Status::InProgress, _) => return "In progress".into(),
        (Status::Aborted, _) => return "Game aborted".into(),
        (Status::Solved | Status::Missed, _) => return self::status(status).into(),
        (Status::Checkmate, _) => "by checkmate",
        (Status::Resigned, _) => "by resignation",
        (Status::Forfeited, _) => "by forfeit",
        (Status::Timeout, Some(_)) => "on time",
        (Status::Timeout, None) => "on time: no mate was possible",
        (Status::Stalemate, _) => "by stalemate",
        (Status::InsufficientMaterial, _) => "by insufficient material",
        (Status::FiftyMoves, _) => "by the fifty-move rule",
        (Status::Repetition, _) => "by threefold repetition",
        (Status::DrawAgreed, _) => "by agreement",
        (Status::Adjudicated, _) => "by adjudication",
    };
    winner.map_or(format!("Draw {how}"), |winner| format!("{} wins {how}", color_name(winner.color())))
}

/// A status by itself, as in a list to choose from.
pub fn status(status: Status) -> &'static str {
    match status {
        Status::NotStarted => "Not started",
        Status::InProgress => "In progress",
        Status::Checkmate => "Checkmate",
        Status::Stalemate => "Stalemate",
        Status::InsufficientMaterial => "Insufficient material",
        Status::FiftyMoves => "Fifty-move rule",
        Status::Repetition => "Threefold repetition",
        Status::DrawAgreed => "Draw by agreement",
        Status::Adjudicated => "Adjudication",
        Status::Resigned => "Resignation",
        Status::Forfeited => "Forfeit",
        Status::Timeout => "Out of time",
        Status::Aborted => "Aborted",
        Status::Solved => "Puzzle solved",
        Status::Missed => "Puzzle missed",
    }
}

/// An RFC 3339 timestamp, to the minute: "2026-08-08 14:03".
pub fn minute(timestamp: &str) -> String {
    timestamp.get(..16).unwrap_or(timestamp).replace('T', " ")
}

/// A game's result, such as "1–0". It is empty while there is none.
pub fn score(status: Status, winner: Option<Side>) -> &'static str {
    match winner {
        Some(winner) => winner.color().fold_wb("1–0", "0–1"),
        None if status.is_over() && status != Status::Aborted => "½–½",
        None => "",
    }
}

/// What a seat is, without repeating its title: "Stockfish · level 10".
pub fn seat(roster: &Roster, color: Color) -> String {
    let kind = roster.players[color];
    let named = roster.player_names[color].is_some();
    match (kind, strength(roster, color)) {
        (_, Some(strength)) if named => format!("{} · {strength}", kind.title(roster.engine_names[color])),
        (SeatKind::ENGINE, Some(strength)) => format!("Engine · {strength}"),
        (_, Some(strength)) => strength,
        _ if named => kind.label(),
        _ => color_name(color).into(),
    }
}

/// Who holds a role: "White", "White's agent", "Owner".
pub fn holder(role: wire::Role, players: Sides<SeatKind>) -> String {
    let Some(color) = role.color() else { return "Owner".into() };
    let which = if role == wire::Role::person(color) {
        "'s person"
    } else if role.is_agent(players) {
        "'s agent"
    } else {
        ""
    };
    format!("{}{which}", color_name(color))
}

/// How a machine is set: "level 10", "rung 3", or Jev's preset.
pub fn strength(roster: &Roster, color: Color) -> Option<String> {
    let level =
        (roster.players[color] == SeatKind::ENGINE).then(|| format!("level {}", roster.engine_levels[color]));
    let rung = roster.rungs[color].map(|rung| format!("rung {rung}"));
    level.or(rung).or_else(|| Some(roster.strategies[color]?.recipe().label.into()))
}

/// Jev's answer to a draw offer: "Jev declines the draw: it gave accepting 31%."
pub fn draw_answer(verdict: &DrawVerdict) -> String {
    let who = if verdict.mock { "Jev (mock)" } else { "Jev" };
    let answer = if verdict.accepts() { "accepts" } else { "declines" };
    match verdict.probability {
        Some(probability) => format!("{who} {answer} the draw: it gave accepting {}.", percent(probability)),
        None => format!(
            "{who} {answer} the draw, for want of an answer from its {}.",
            verdict.error.as_deref().unwrap_or("judge")
        ),
    }
}

pub fn percent(fraction: f64) -> String {
    format!("{}%", (fraction * 100.0).round() as i32)
}

/// A move for a screen reader: "White: knight takes f3, check".
pub fn spoken(entry: &LogEntry) -> String {
    let san = &entry.san;
    let role = |letter: Option<char>| {
        letter.filter(char::is_ascii_uppercase).and_then(Role::from_char).map(role_name)
    };
    let action = if san.starts_with("O-O") {
        format!("castles {}", if san.starts_with("O-O-O") { "queenside" } else { "kingside" })
    } else {
        let verb = if san.contains('x') { "takes" } else { "to" };
        let from = entry.uci.get(..2).unwrap_or_default();
        let to = entry.uci.get(2..4).unwrap_or_default();
        let promoted = role(san.split_once('=').and_then(|(_, rest)| rest.chars().next()));
        let promotion = promoted.map(|role| format!(", promotes to {role}")).unwrap_or_default();
        format!("{} {from} {verb} {to}{promotion}", role(san.chars().next()).unwrap_or("pawn"))
    };
    let check = if san.ends_with('#') {
        ", checkmate"
    } else if san.ends_with('+') {
        ", check"
    } else {
        ""
    };
    format!("{}: {action}{check} ({san})", color_name(entry.color.color()))
}

/// The time on a clock: "3:07", "1:00:00", or "0:09.4" in the last seconds.
pub fn clock(millis: u64) -> String {
    let seconds = millis / 1000;
    match seconds {
        0..10 => format!("0:{seconds:02}.{}", millis / 100 % 10),
        10..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        _ => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

/// A keyword of the API, as people write it: "draw threefold repetition".
pub fn plain(keyword: &str) -> String {
    keyword.replace("claimable_", "").replace('_', " ")
}

/// A refusal without the routes, fields and tokens that the server names for programs.
pub fn refusal(ApiError { error, code }: &ApiError) -> String {
    let text = match code {
        ErrorCode::Unreachable => "The server did not answer.",
        ErrorCode::GameOver => "The game is over.",
        ErrorCode::NoGame => "There is no such game.",
        ErrorCode::NoMatch => "There is no such match.",
        ErrorCode::NotStarted => "No game has been started.",
        ErrorCode::NotFound => "There is no such page.",
        ErrorCode::WrongTurn | ErrorCode::StalePly => "The game has moved on, so that was not played.",
        ErrorCode::WrongSeat => "That is not yours to play.",
        ErrorCode::NoDrawOffer => "The offer no longer stands.",
        ErrorCode::TokenRequired | ErrorCode::WrongToken => "Your link does not allow that.",
        ErrorCode::AccessTokenRequired | ErrorCode::WrongAccessToken => {
            "Reload the page, and give the access token."
        }
        ErrorCode::UnreadableMove => "That is not a move. Type one such as e4, Nf3 or O-O.",
        _ => return sentence(error),
    };
    text.into()
}

/// Why a pasted FEN or PGN cannot be read, without the advice that is meant for programs.
pub fn paste_fault(message: &str) -> String {
    let cause = message.split("; send one move").next().unwrap_or(message);
    match cause.split_once("; for Chess960") {
        Some((cause, _)) => sentence(&format!("{cause}; if it is a position of Chess960, tick that box")),
        None => sentence(cause),
    }
}

/// A stored reading, `+0.34` or `#-2`, as the eval bar writes it. A mate on the board needs none.
pub fn reading(stored: &str) -> Option<String> {
    match stored.strip_prefix('#') {
        None => Some(stored.into()),
        Some("0" | "-0") => None,
        Some(moves) => {
            Some(moves.strip_prefix('-').map_or(format!("M{moves}"), |moves| format!("-M{moves}")))
        }
    }
}

/// Centipawns in words: "2.35 pawns".
pub fn pawns(centipawns: i32) -> String {
    format!("{:.2} pawns", f64::from(centipawns) / 100.0)
}

/// What a bad move does, where no reason is given. A mate is not told in pawns: that figure would only be the cap on scores.
pub fn harm(ReviewedPly { color, mate, reason, loss_cp, .. }: &ReviewedPly) -> String {
    match mate.map(|moves| color.color().fold_wb(-moves, moves)) {
        Some(moves @ 1..) => format!("runs into mate in {moves}"),
        _ if reason.as_ref().is_some_and(|reason| reason.kind == ReasonKind::MissesMate) => {
            "misses a mate".into()
        }
        _ => format!("gives away {}", pawns(*loss_cp)),
    }
}

/// One of Jev's notes in plain words. As stored, a note names the judge's questions by their ids.
pub fn jev_note(note: &str) -> String {
    let in_words = |note: String, audit: &Audit| {
        let fault = match audit {
            Audit::HangsMaterial => "it hangs material",
            Audit::Regret => "it will be regretted",
            Audit::GivesAwayAdvantage => "it gives away the advantage",
            Audit::OpponentForcing => "it allows a forcing reply",
        };
        note.replace(&format!(" {audit} is"), &format!(" the chance that {fault} is"))
    };
    // The name of a variable, such as TYPESAFE_API_KEY, has to be typed as it is.
    let spaced =
        |word: &str| if word.contains(char::is_uppercase) { word.into() } else { word.replace('_', " ") };
    let note = Audit::ALL.iter().fold(note.to_owned(), in_words);
    sentence(&note.split(' ').map(spaced).collect::<Vec<String>>().join(" "))
}

/// One of the server's messages as a sentence of its own.
pub fn sentence(message: &str) -> String {
    // A move such as "e5" keeps its case.
    let starts_with_word =
        message.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic));
    let (first, rest) = message.split_at_checked(usize::from(starts_with_word)).unwrap_or(("", message));
    first.to_ascii_uppercase() + rest
}
