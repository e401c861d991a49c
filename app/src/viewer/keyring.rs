//! The tokens of private games that this browser holds, and the one that each tab uses.

use shakmaty::Color;
use wire::{GameId, Role, Summary, Tokens};

use super::{
    storage::{Keep, Storage},
    words,
};

const STARTED: &str = "started";
const LISTED_GAMES: usize = 10;

/// Whom a page acts for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stance {
    Watching,
    /// Two people at one screen.
    BothSides,
    As(Role),
}

impl Stance {
    pub fn key(self) -> &'static str {
        match self {
            Self::Watching => "watching",
            Self::BothSides => "both",
            Self::As(role) => role.as_str(),
        }
    }

    pub fn color(self) -> Option<Color> {
        if let Self::As(role) = self { role.color() } else { None }
    }
}

#[derive(Clone, Copy)]
pub struct Keyring(pub Storage);

impl Keyring {
    pub fn token(self, game: &GameId, role: Role) -> Option<String> {
        self.0.get(Keep::ForBrowser, &format!("seat.{game}.{role}"))
    }

    pub fn tokens(self, game: &GameId) -> impl Iterator<Item = (Role, String)> {
        Role::ALL.iter().filter_map(move |&role| Some((role, self.token(game, role)?)))
    }

    pub fn add(self, game: &GameId, role: Role, token: &str) {
        self.0.set(Keep::ForBrowser, &format!("seat.{game}.{role}"), Some(token));
    }

    /// A token whose role the server has yet to tell. Earlier releases kept a game's one token under this name.
    pub fn unchecked(self, game: &GameId) -> Option<(Keep, String)> {
        [Keep::ForTab, Keep::ForBrowser]
            .into_iter()
            .find_map(|keep| Some((keep, self.0.get(keep, &format!("seat.{game}"))?)))
    }

    pub fn set_unchecked(self, keep: Keep, game: &GameId, token: Option<&str>) {
        self.0.set(keep, &format!("seat.{game}"), token);
    }

    /// The one of `offered` that this tab has chosen.
    pub fn chosen(self, game: &GameId, offered: &[Stance]) -> Option<Stance> {
        let key = self.0.get(Keep::ForTab, &format!("role.{game}"))?;
        offered.iter().copied().find(|stance| stance.key() == key)
    }

    pub fn choose(self, game: &GameId, stance: Stance) {
        self.0.set(Keep::ForTab, &format!("role.{game}"), Some(stance.key()));
    }

    /// Copies the tokens and this tab's stance to a rematch. Everyone keeps their own seat, which has changed
    /// colour, or stays a watcher.
    pub fn carry_over(self, old: &GameId, new: &GameId) {
        for (role, token) in self.tokens(old) {
            self.add(new, role.swapped(), &token);
        }

        let all = Vec::from_iter(
            Role::ALL.iter().copied().map(Stance::As).chain([Stance::Watching, Stance::BothSides]),
        );
        match self.chosen(old, &all).filter(|_| self.chosen(new, &all).is_none()) {
            Some(Stance::As(role)) => self.choose(new, Stance::As(role.swapped())),
            Some(other) => self.choose(new, other),
            None => {}
        }
    }

    /// Keeps every token of a game that was started here.
    pub fn add_started(self, game: &Summary, tokens: &Tokens) {
        for (&role, token) in tokens.iter() {
            self.add(&game.id, role, token);
        }

        let [white, black] = [Color::White, Color::Black].map(|color| game.roster.title(color));
        let mut lines = format!("{} {white} – {black}, {} UTC", game.id, words::minute(&game.created));
        for (id, title) in self.started().iter().take(LISTED_GAMES - 1) {
            lines += &format!("\n{id} {title}");
        }
        self.0.set(Keep::ForBrowser, STARTED, Some(&lines));
    }

    /// The latest private games that were started here, newest first, each with a title.
    pub fn started(self) -> Vec<(GameId, String)> {
        let lines = self.0.get(Keep::ForBrowser, STARTED).unwrap_or_default();
        let games = lines.lines().filter_map(|line| line.split_once(' '));
        games.map(|(id, title)| (id.to_owned().into(), title.into())).collect()
    }
}
