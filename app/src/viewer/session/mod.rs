//! One browser's view of one game: what it shows, and what it may do.

mod access;
mod board;
mod draft;
mod time;

use std::{pin::Pin, sync::Arc, time::Duration};

pub use access::{Access, InvitationStatus};
pub use draft::Draft;
use game::{SeatKind, notation::uci};
use leptos::{prelude::*, task::spawn_local};
use shakmaty::{Chess, Color, Move, Position, uci::UciMove};
use wire::{
    ApiError, GameId, GameRef, Head, MoveRequest, ReviewStage, ReviewedPly, Sides, Suggestion, Verdict,
};

use super::{
    actions::{Action, Receipt},
    board::Shown,
    browser::sleep,
    feed::Feed,
    keyring::Stance,
    network::{RETRY_AFTER, may_pass},
    scope::{Scope, Scoped},
    storage::{Keep, Storage},
    words,
};

const MENTION_LIFE: Duration = Duration::from_secs(6);

#[derive(Clone, Copy)]
pub struct Session {
    pub feed: Feed,
    pub access: Access,
    pub head: Memo<Option<Head>>,
    pub id: Memo<Option<GameId>>,
    /// The length of the log.
    pub plies: Memo<usize>,
    /// The scope that lasts while a game is played, and again while it is over.
    pub phase: Scope,
    pub turn_scope: Scope,
    pub shown: Memo<Shown>,
    /// The sides whose pieces this browser moves, in a game in progress or not.
    pub seats: Memo<Sides<bool>>,
    /// The side at the bottom of the board.
    pub bottom: Memo<Color>,
    pub suggestion: Memo<Option<Suggestion>>,
    /// The line that will go out with this turn's move.
    pub chat: Scoped<String>,
    pub notice: Scoped<Option<Notice>>,
    /// The server's time, in milliseconds since the epoch.
    pub now: ReadSignal<u64>,
    pub review: Scoped<Option<Arc<ReviewStage>>>,
    /// A move that is on the board here, ahead of the server's word.
    pub sent: Draft<UciMove>,
    preview: Scoped<Option<EarlierPosition>>,
    storage: Storage,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

/// An earlier position, which the board shows in place of the latest.
#[derive(Debug, Clone, Copy, PartialEq)]
struct EarlierPosition {
    plies: usize,
    /// A move that Jev might have played there.
    tried: Option<UciMove>,
}

impl Session {
    pub fn new(feed: Feed) -> Self {
        let storage = expect_context::<Storage>();
        let head = Memo::new(move |_| feed.scene.read().as_ref().map(|scene| scene.head.clone()));
        let id = Memo::new(move |_| head.read().as_ref().map(|head| head.fixed.id.clone()));
        let plies = Memo::new(move |_| feed.scene.read().as_ref().map_or(0, |scene| scene.move_log.len()));
        let access = Access::new(feed, head);
        let seats = Memo::new(move |_| Sides::new_with(|color| access.plays(color)));

        let phase = Scope::new(move || (id.get(), head.read().as_ref().map(|head| head.progress.game_over)));
        // Until a move is taken back, the log only grows.
        let line = Scope::new(move || (id.get(), head.read().as_ref().map(|head| head.undos)));
        let turn_scope = Scope::new(move || (phase.current(), line.current(), plies.get()));
        let news = Scope::new(move || {
            let offers = head
                .read()
                .as_ref()
                .map(|head| (head.progress.draw_offer, head.progress.undo_request, head.declined));
            (turn_scope.current(), offers, access.stance.get())
        });

        let preview = Scoped::<Option<EarlierPosition>>::new(line);
        let sent = Draft::new(turn_scope, head);
        let shown = Memo::new(move |_| {
            let EarlierPosition { plies, tried } =
                preview.get().unwrap_or(EarlierPosition { plies: plies.get(), tried: sent.get() });
            feed.scene.read().as_ref().map(|scene| Shown::of(scene, plies, tried)).unwrap_or_default()
        });
        let bottom = Memo::new(move |_| {
            let sets_a_puzzle =
                head.read().as_ref().is_some_and(|head| head.fixed.roster.players.white == SeatKind::PUZZLES);
            let is_black = sets_a_puzzle || access.stance.get().color() == Some(Color::Black);
            Color::from_white(is_black == storage.get(Keep::ForTab, &flip_key(id)).is_some())
        });
        Self {
            feed,
            access,
            head,
            id,
            plies,
            phase,
            turn_scope,
            shown,
            seats,
            bottom,
            suggestion: access.suggestion(feed),
            chat: Scoped::new(turn_scope),
            notice: Scoped::new(news),
            now: time::server_time(feed, head),
            review: Scoped::new(phase),
            sent,
            preview,
            storage,
        }
    }

    /// Reads from the game's head. Gives `None` before any game.
    pub fn read<T>(self, field: impl FnOnce(&Head) -> T) -> Option<T> {
        self.head.read().as_ref().map(field)
    }

    pub fn in_progress(self) -> bool {
        self.read(|head| !head.progress.game_over) == Some(true)
    }

    /// Whether the game waits for its run to go on. The wire calls such a game aborted.
    pub fn is_adjourned(self) -> bool {
        self.read(|head| head.fixed.match_id.is_some() && head.progress.status == game::Status::Aborted)
            == Some(true)
    }

    /// The side to move by the server's word, while there is one.
    pub fn turn(self) -> Option<Color> {
        self.read(|head| head.progress.turn.color()).filter(|_| self.in_progress())
    }

    pub fn reviewed(self, ply: usize) -> Option<ReviewedPly> {
        let ReviewStage::Done(review) = &*self.review.get()? else { return None };
        review.plies.get(ply.checked_sub(1)?).cloned()
    }

    /// Shows the next mistake or blunder, or after the last the first. Where there is none, an inaccuracy will do.
    pub fn look_at_next_mistake(self) {
        let Some(ReviewStage::Done(review)) = self.review.get().as_deref().cloned() else { return };
        let blamed = review.plies.iter().skip(review.book_plies).filter(|ply| ply.verdict.glyph().is_some());
        let has_worse = blamed.clone().any(|ply| ply.verdict != Verdict::Inaccuracy);
        let mut plies =
            blamed.filter(|ply| !has_worse || ply.verdict != Verdict::Inaccuracy).map(|ply| ply.ply);
        match plies.clone().find(|&ply| ply > self.looking_at()).or(plies.next()) {
            Some(ply) => self.look_at(ply),
            None => self.mention("The review finds no mistake."),
        }
    }

    pub fn plays_both_sides(self) -> bool {
        self.access.stance.get() == Stance::BothSides
    }

    /// The side that a person here would act for: the one to move if they have it, or else the other.
    pub fn own_side(self) -> Option<Color> {
        let turn = self.turn()? ^ self.sent.get().is_some();
        [turn, !turn].into_iter().find(|&color| self.seats.get()[color])
    }

    /// A scope that lasts from one move of the person here to their next, through the opponent's. An undo ends it.
    pub fn own_move_scope(self) -> Scope {
        Scope::new(move || {
            let side = self.own_side();
            let is_ahead = self.sent.get().is_some();
            let must_wait = self.turn().map(|turn| turn ^ is_ahead) != side;
            let plies_by_then = self.plies.get() + usize::from(is_ahead) + usize::from(must_wait);
            (self.phase.current(), self.read(|head| head.undos), side, plies_by_then)
        })
    }

    /// The position on the board, if a move made in it now would be sent.
    pub fn playable(self) -> Option<Chess> {
        let position = self.shown.read().position.clone();
        let ready = !self.is_looking_back() && self.sent.get().is_none();
        (ready && self.own_side() == Some(position.turn())).then_some(position)
    }

    pub fn flip(self) {
        let key = flip_key(self.id);
        self.storage.set(Keep::ForTab, &key, self.storage.get(Keep::ForTab, &key).is_none().then_some("yes"));
    }

    /// Shows this many plies; the whole log means following the game again.
    pub fn look_at(self, plies: usize) {
        self.preview.set((plies < self.plies.get()).then_some(EarlierPosition { plies, tried: None }));
    }

    pub fn follow(self) {
        self.preview.clear();
    }

    /// Shows the board as it would be, had `instead` been played as move number `ply`.
    pub fn try_out(self, ply: usize, instead: UciMove) {
        self.preview.set(Some(EarlierPosition { plies: ply - 1, tried: Some(instead) }));
    }

    /// The number of the move that is tried out, and that move.
    pub fn trial(self) -> Option<(usize, UciMove)> {
        let EarlierPosition { plies, tried } = self.preview.get()?;
        Some((plies + 1, tried?))
    }

    pub fn is_looking_back(self) -> bool {
        self.preview.get().is_some()
    }

    pub fn looking_at(self) -> usize {
        self.preview.get().map_or(self.plies.get(), |preview| preview.plies)
    }

    /// Sends a move. The piece stays where it was put, and goes back if the server refuses or does not answer.
    pub fn play(self, played: Move) {
        let chat = Some(self.chat.get());
        let ply = Some(self.plies.get() + 1);
        let request =
            MoveRequest { text: uci(&self.shown.read().position, played), chat, ply, ..Default::default() };
        self.sent.submit(UciMove::from_chess960(played), self, Action::Move(request));
    }

    /// Runs an action, and shows why if it fails, unless the game has made that moot. It names the game on show, so
    /// that a late click cannot hit the one that has replaced it.
    pub fn perform(self, action: Action) -> Pin<Box<dyn Future<Output = Option<Receipt>>>> {
        let place = GameRef { game: self.id.get(), token: self.access.token() };
        let scope = if matches!(action, Action::Move(_)) { self.turn_scope } else { self.phase };
        let asked_in = scope.current();
        self.notice.clear();
        Box::pin(async move {
            let outcome = action.send(place).await;
            if let Err(refusal) = &outcome
                && scope.current() == asked_in
            {
                self.complain(refusal);
            }
            outcome.ok()
        })
    }

    pub fn send(self, action: Action) {
        let performing = self.perform(action);
        spawn_local(async move { drop(performing.await) });
    }

    /// Shows a refusal, which stays until the next action or news. The notice that the server did not answer stays
    /// until the server is heard again.
    pub fn complain(self, refusal: &ApiError) {
        let notice = Notice { text: words::refusal(refusal), is_error: true };
        self.notice.set(Some(notice.clone()));
        if may_pass(refusal) {
            spawn_local(self.let_pass(notice));
        }
    }

    pub fn mention(self, text: &str) {
        let notice = Notice { text: text.into(), is_error: false };
        self.notice.set(Some(notice.clone()));
        spawn_local(self.let_pass(notice));
    }

    async fn let_pass(self, notice: Notice) {
        sleep(MENTION_LIFE).await;
        while notice.is_error && !self.feed.link.get_untracked().is_live() {
            sleep(RETRY_AFTER).await;
        }
        if self.notice.get() == Some(notice) {
            self.notice.clear();
        }
    }
}

fn flip_key(game: Memo<Option<GameId>>) -> String {
    format!("flipped.{}", game.read().as_deref().unwrap_or_default())
}
