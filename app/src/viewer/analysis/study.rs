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

use crate::viewer::{
    appearance::Appearance,
    board::Shown,
    browser::on_mount,
    panels::looks_like_fen,
    scope::{Scope, Scoped},
    session::Notice,
    sound::Sound,
    storage::{Keep, Storage},
    words,
};

const MOST_UNDOS: usize = 50;
const KEPT_TREE: &str = "analysis";
const KEPT_PLACE: &str = "analysis.place";
/// Which entry of the tab's history the kept tree belongs to.
const KEPT_VISIT: &str = "analysis.visit";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StudyStart {
    pub pgn: String,
    pub ply: usize,
    pub is_flipped: bool,
    pub is_exercise: bool,
    /// The address names a game or a position.
    pub has_subject: bool,
    /// The game that it names, whose review has the last word on its moves.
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
    /// Lasts until another tree is loaded.
    pub subject: Scope,
    /// Lasts while the board shows one node.
    pub place: Scope,
    pub notice: Scoped<Option<Notice>>,
    /// The trees that were replaced or cut, the latest last, each with its place.
    pub earlier: RwSignal<Vec<(Tree, NodeId)>>,
    game: StoredValue<Option<GameId>>,
    loads: RwSignal<u32>,
    appearance: Appearance,
}

impl Study {
    pub fn new(StudyStart { pgn, ply, is_flipped, is_exercise, has_subject, game, .. }: StudyStart) -> Self {
        let tree = Tree::read(&pgn).unwrap_or_else(|_| Tree::new(Chess::default()));
        let first = tree.onwards(NodeId::default()).take(ply + 1).last().unwrap_or_default();
        let (tree, at, loads) = (RwSignal::new(tree), RwSignal::new(first), RwSignal::new(0));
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
            game: StoredValue::new(game),
            loads,
            appearance: expect_context(),
        };
        study.keep(has_subject);
        study
    }

    /// A reload brings the tree back. So does an address that names nothing, and a new visit to one that does begins
    /// afresh, with the old tree one undo away.
    fn keep(self, has_subject: bool) {
        let (storage, is_restored) = (expect_context::<Storage>(), RwSignal::new(false));
        on_mount(move || {
            let (history, kept) = (window().history().ok(), |key| storage.get(Keep::ForTab, key));
            let visit = history.as_ref().and_then(|history| history.state().ok()?.as_string());
            if !has_subject || visit.is_some() && visit == kept(KEPT_VISIT) {
                kept(KEPT_TREE).zip(kept(KEPT_PLACE)).and_then(|(pgn, place)| self.restore(&pgn, &place));
            } else if let Some(tree) = kept(KEPT_TREE).and_then(|pgn| Tree::read(&pgn).ok()) {
                self.earlier.set(vec![(tree, NodeId::default())]);
            }
            let visit = js_sys::Date::now().to_bits().to_string();
            history.map(|history| history.replace_state(&visit.as_str().into(), ""));
            storage.set(Keep::ForTab, KEPT_VISIT, Some(&visit));
            is_restored.set(true);
        });
        let save = move |key, text: &dyn Fn() -> String| {
            if is_restored.get() {
                let text = text();
                untrack(|| storage.set(Keep::ForTab, key, Some(&text)));
            }
        };
        Effect::new(move || save(KEPT_TREE, &|| self.tree.read().write()));
        Effect::new(move || {
            let number = |node| self.tree.read().in_order().position(|other| other == node).unwrap_or(0);
            let exercise = self.exercise.get();
            save(KEPT_PLACE, &|| {
                format!(
                    "{} {} {}",
                    number(exercise.unwrap_or(self.at.get())),
                    self.is_flipped.get(),
                    exercise.is_some()
                )
            });
        });
    }

    fn restore(self, pgn: &str, place: &str) -> Option<()> {
        let (tree, mut words) = (Tree::read(pgn).ok()?, place.split(' '));
        let at = tree.in_order().nth(words.next()?.parse().ok()?)?;
        self.replace(tree);
        self.at.set(at);
        self.is_flipped.set(words.next() == Some("true"));
        self.exercise.set((words.next() == Some("true")).then_some(at));
        Some(())
    }

    /// Call it before anything that replaces or deletes a part of the tree.
    pub fn keep_for_undo(self) {
        let mut earlier = self.earlier.write();
        if earlier.len() == MOST_UNDOS {
            earlier.remove(0);
        }
        earlier.push((self.tree.get_untracked(), self.at.get_untracked()));
    }

    pub fn undo(self) {
        let last = self.earlier.write().pop();
        if let Some((tree, at)) = last {
            self.replace(tree);
            self.at.set(at);
        }
    }

    pub fn load(self, tree: Tree) {
        self.keep_for_undo();
        self.replace(tree);
    }

    fn replace(self, tree: Tree) {
        // First, since the new tree may have no such node.
        self.at.set(NodeId::default());
        self.exercise.set(None);
        self.tree.set(tree);
        *self.loads.write() += 1;
    }

    /// A FEN or a PGN. What cannot be read changes nothing.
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

    /// `find` gives the node to show, from the one on the board.
    pub fn go(self, find: impl FnOnce(&Tree, NodeId) -> Option<NodeId>) {
        let Some(node) = find(&self.tree.read(), self.at.get()) else { return };
        let is_forward = self.tree.read().parent(node) == Some(self.at.get());
        self.at.set(node);
        let shown = self.shown.get();
        if let Some(played) = shown.played.filter(|_| is_forward) {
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

    pub fn complain(self, text: &str) {
        self.notice.set(Some(Notice { text: words::sentence(text), is_error: true }));
    }

    /// Where to ask for a player's move here, or for a verdict on the move that led here.
    pub fn asking_url(self) -> String {
        let game = self.game.read_value().as_ref().map(|id| format!("&game={id}"));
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
