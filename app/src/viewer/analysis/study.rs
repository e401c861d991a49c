//! The tree on the analysis board, and the place in it.

use game::{
    FenError, Variant, endpoints,
    notation::legal_line,
    pgn::{NodeId, Tree},
    read_fen, read_fen_as, uci, write_fen,
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move};
use wire::GameId;

use super::keeping::{Saved, keep};
use crate::viewer::{
    appearance::Appearance,
    board::Shown,
    panels::looks_like_fen,
    scope::{Scope, Scoped},
    session::Notice,
    sound::Sound,
    words,
};

const MOST_UNDOS: usize = 50;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StudyStart {
    pub pgn: String,
    pub ply: usize,
    pub is_flipped: bool,
    pub is_exercise: bool,
    /// Whether the page's address names a game or a position.
    pub has_subject: bool,
    /// The game that the address names, whose review has the last word on its moves.
    pub game: Option<GameId>,
    /// The address of the next mistake to try again.
    pub next_exercise: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Study {
    pub tree: RwSignal<Tree>,
    pub at: RwSignal<NodeId>,
    pub is_flipped: RwSignal<bool>,
    /// Where the person is to find the better move. All that would give it away is hidden meanwhile.
    pub exercise: RwSignal<Option<NodeId>>,
    pub shown: Memo<Shown>,
    /// The scope that lasts until another tree is loaded.
    pub subject: Scope,
    /// The scope that lasts while the board shows one node.
    pub place: Scope,
    pub notice: Scoped<Option<Notice>>,
    /// The trees that were replaced or cut, the latest last, each with its place.
    pub earlier: RwSignal<Vec<Saved>>,
    /// The trees that an undo has replaced, the latest last.
    pub undone: RwSignal<Vec<Saved>>,
    /// The game that the tree came from.
    pub game: RwSignal<Option<GameId>>,
    loads: RwSignal<u32>,
    appearance: Appearance,
}

impl Study {
    pub fn new(StudyStart { pgn, ply, is_flipped, is_exercise, has_subject, game, .. }: StudyStart) -> Self {
        let tree = Tree::read(&pgn).unwrap_or_else(|_| Tree::new(Chess::default()));
        let first = tree.onwards(NodeId::default()).take(ply + 1).last().unwrap_or_default();
        let tree = RwSignal::new(tree);
        let at = RwSignal::new(first);
        let loads = RwSignal::new(0);
        let shown = Memo::new(move |_| {
            let node = &tree.read()[at.get()];
            let played = node.played;
            Shown {
                position: node.position.clone(),
                played,
                last_move: played.map(endpoints),
                ..Shown::default()
            }
        });
        let place = Scope::new(move || (loads.get(), at.get()));
        let study = Self {
            tree,
            at,
            is_flipped: RwSignal::new(is_flipped),
            exercise: RwSignal::new(is_exercise.then_some(first)),
            shown,
            subject: Scope::new(move || loads.get()),
            place,
            notice: Scoped::new(place),
            earlier: RwSignal::default(),
            undone: RwSignal::default(),
            game: RwSignal::new(game),
            loads,
            appearance: expect_context(),
        };
        keep(study, has_subject);
        study
    }

    /// Saves the tree for an undo. Use this before anything that replaces or deletes a part of the tree.
    pub fn keep_for_undo(self) {
        self.put_by(Saved::of(&self.tree.read_untracked(), self.at.get_untracked()));
    }

    pub fn put_by(self, saved: Saved) {
        let mut earlier = self.earlier.write();
        if earlier.len() == MOST_UNDOS {
            earlier.remove(0);
        }
        earlier.push(saved);
    }

    pub fn undo(self) {
        let last = self.earlier.write().pop();
        if let Some((tree, at)) = last.and_then(|saved| saved.open()) {
            self.undone.write().push(Saved::of(&self.tree.read(), self.at.get()));
            self.replace(tree, at);
        }
    }

    pub fn redo(self) {
        let last = self.undone.write().pop();
        if let Some((tree, at)) = last.and_then(|saved| saved.open()) {
            self.keep_for_undo();
            self.replace(tree, at);
        }
    }

    pub fn load(self, tree: Tree) {
        self.keep_for_undo();
        self.game.set(None);
        self.replace(tree, NodeId::default());
    }

    pub fn replace(self, tree: Tree, at: NodeId) {
        // Go to the root first, since the new tree may lack the current node.
        self.at.set(NodeId::default());
        self.exercise.set(None);
        self.tree.set(tree);
        self.at.set(at);
        *self.loads.write() += 1;
    }

    /// Loads a FEN or a PGN. Text that cannot be read changes nothing.
    pub fn load_text(self, text: &str) -> Result<(), String> {
        let tree = match read_fen(text) {
            _ if !looks_like_fen(text) => {
                Tree::read(text).map_err(|error| format!("this PGN cannot be read: {error}"))
            }
            Err(FenError::Chess960) => {
                read_fen_as(text, Variant::Chess960).map(Tree::new).map_err(|error| error.to_string())
            }
            start => start.map(Tree::new).map_err(|error| error.to_string()),
        };
        tree.map(|tree| self.load(tree))
    }

    /// Shows the node that `find` gives, from the one on the board. A step forward plays the move's sound.
    pub fn go(self, find: impl FnOnce(&Tree, NodeId) -> Option<NodeId>) {
        let Some(node) = find(&self.tree.read(), self.at.get()) else { return };
        let is_forward = self.tree.read().parent(node) == Some(self.at.get());
        self.at.set(node);
        let shown = self.shown.get();
        if is_forward && let Some(played) = shown.played {
            Sound::of(played, &shown).play(self.appearance);
        }
    }

    /// Adds a line, and shows its first move.
    pub fn play(self, line: &[Move]) {
        let first = self.tree.write().play(self.at.get(), line);
        self.go(|_, _| Some(first));
    }

    pub fn play_uci(self, moves: &str) {
        self.play(&legal_line(&self.shown.get().position, moves.split(' ').flat_map(str::parse)));
    }

    pub fn mention(self, text: &str) {
        self.notice.set(Some(Notice { text: text.into(), is_error: false }));
    }

    pub fn complain(self, text: &str) {
        self.notice.set(Some(Notice { text: words::sentence(text), is_error: true }));
    }

    /// Where to ask for a player's move here, or for a verdict on the move that led here.
    pub fn asking_url(self) -> String {
        let game = self.game.read().as_ref().map(|id| format!("&game={id}"));
        self.url("/analysis/ask", usize::MAX) + &game.unwrap_or_default()
    }

    /// `path`, with the query that names the position on the board by its first `plies` moves.
    pub fn url(self, path: &str, plies: usize) -> String {
        let tree = self.tree.read();
        let (start, moves) = tree.line_to(self.at.get());
        let moves: Vec<_> = moves.into_iter().take(plies).map(|played| uci(start, played)).collect();
        format!(
            "{path}?fen={}&variant={}&moves={}",
            write_fen(start).replace(' ', "+"),
            Variant::of(start),
            moves.join("+")
        )
    }
}
