//! Keeping the analysis board's work over a reload, and over a visit to another page.

use game::pgn::{NodeId, Tree};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::Study;
use crate::viewer::{
    browser::on_mount,
    storage::{Keep, Storage},
};

const TREE: &str = "analysis";
const VISIT: &str = "analysis.last-visit";
const EARLIER: &str = "analysis.earlier";
const UNDONE: &str = "analysis.undone";
const GAMES: &str = "analysis.games";

/// A browser stores a few megabytes for a site, so only the latest studied games keep their trees.
const MOST_GAMES: usize = 20;

/// The id and the PGN of each studied game, the latest last.
type StudiedGames = Vec<(String, String)>;

/// A tree and a place in it, in a form that can be stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pgn: String,
    /// The number of the node on the board, in the order of the PGN.
    place: usize,
}

/// How the board stood when the tab last showed it.
#[derive(Default, Serialize, Deserialize)]
struct Visit {
    /// Tells one entry of the tab's history from the others.
    mark: String,
    game: Option<String>,
    place: usize,
    is_flipped: bool,
    is_exercise: bool,
}

impl Saved {
    pub fn of(tree: &Tree, at: NodeId) -> Self {
        Self { pgn: tree.write(), place: number_of(tree, at) }
    }

    pub fn open(&self) -> Option<(Tree, NodeId)> {
        let tree = Tree::read(&self.pgn).ok()?;
        let at = tree.in_order().nth(self.place).unwrap_or_default();
        Some((tree, at))
    }
}

fn number_of(tree: &Tree, node: NodeId) -> usize {
    tree.in_order().position(|other| other == node).unwrap_or(0)
}

/// Restores the earlier work once the page is alive, and from then on stores every change to `study`.
///
/// `has_subject` says whether the address names a game or a position.
pub fn keep(study: Study, has_subject: bool) {
    let storage = expect_context::<Storage>();
    let mark = RwSignal::new(None::<String>);
    let unstudied = study.tree.read_untracked().write();
    on_mount(move || {
        let history = window().history().ok();
        let earlier_mark = history.as_ref().and_then(|history| history.state().ok()?.as_string());
        take_up(study, storage, earlier_mark, has_subject);
        let fresh = js_sys::Date::now().to_bits().to_string();
        if let Some(history) = history {
            history.replace_state(&fresh.as_str().into(), "").ok();
        }
        mark.set(Some(fresh));
    });

    // Nothing is written before the earlier work has been read.
    Effect::new(move |_| {
        mark.get()?;
        let tree = study.tree.read();
        let pgn = tree.write();
        storage.set(Keep::ForTab, TREE, Some(&pgn));
        if tree.onwards(NodeId::default()).nth(1).is_some() {
            storage.set(Keep::ForBrowser, TREE, Some(&pgn));
        }
        let game = study.game.get_untracked()?;
        untrack(|| keep_with_its_game(storage, game.to_string(), (pgn != unstudied).then_some(pgn)));
        Some(())
    });
    for (key, trees) in [(EARLIER, study.earlier), (UNDONE, study.undone)] {
        Effect::new(move |_| mark.get().map(|_| storage.save(Keep::ForTab, key, &*trees.read())));
    }
    Effect::new(move |_| {
        let exercise = study.exercise.get();
        let visit = Visit {
            mark: mark.get()?,
            game: study.game.get().map(|id| id.to_string()),
            place: number_of(&study.tree.read(), exercise.unwrap_or(study.at.get())),
            is_flipped: study.is_flipped.get(),
            is_exercise: exercise.is_some(),
        };
        storage.save(Keep::ForTab, VISIT, &visit);
        Some(())
    });
}

fn keep_with_its_game(storage: Storage, id: String, pgn: Option<String>) {
    let mut games: StudiedGames = storage.load(Keep::ForBrowser, GAMES).unwrap_or_default();
    games.retain(|(other, _)| *other != id);
    if let Some(pgn) = pgn {
        games.push((id, pgn));
    }
    storage.save(Keep::ForBrowser, GAMES, &&games[games.len().saturating_sub(MOST_GAMES)..]);
}

/// Adds what was found in an earlier study of the game that is on the board.
fn add_earlier_study(study: Study, storage: Storage) -> Option<()> {
    let id = study.game.get()?;
    let games: StudiedGames = storage.load(Keep::ForBrowser, GAMES)?;
    let (_, pgn) = games.iter().find(|(other, _)| *other == *id)?;
    let earlier = Tree::read(pgn).ok()?;
    let root = NodeId::default();
    if earlier[root].position == study.tree.read()[root].position {
        study.tree.write().absorb(&earlier);
    }
    Some(())
}

/// Restores the stored work.
///
/// A reload brings the board back as it was, and so does an address that names nothing. Another visit to a game keeps
/// its variations. Any other last tree is one undo away, even that of a closed tab.
fn take_up(study: Study, storage: Storage, mark: Option<String>, has_subject: bool) -> Option<()> {
    study.earlier.set(storage.load(Keep::ForTab, EARLIER).unwrap_or_default());
    study.undone.set(storage.load(Keep::ForTab, UNDONE).unwrap_or_default());
    add_earlier_study(study, storage);
    let Some(pgn) = storage.get(Keep::ForTab, TREE) else {
        study.put_by(Saved { pgn: storage.get(Keep::ForBrowser, TREE)?, place: 0 });
        return None;
    };
    let visit: Visit = storage.load(Keep::ForTab, VISIT).unwrap_or_default();
    let saved = Saved { pgn, place: visit.place };
    let is_same_game = study.game.get().is_some_and(|id| visit.game.as_deref() == Some(&id));

    if !has_subject || mark == Some(visit.mark) {
        let (tree, at) = saved.open()?;
        study.replace(tree, at);
        study.game.set(visit.game.map(Into::into));
        study.is_flipped.set(visit.is_flipped);
        study.exercise.set(visit.is_exercise.then_some(at));
    } else if !is_same_game {
        study.put_by(saved);
    }
    Some(())
}
