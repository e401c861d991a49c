//! One browser's view of one game: what it shows, and what it may do.

mod pass;
mod shown;
mod time;

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use pass::Pass;
use shakmaty::{Chess, Color, Move, Position, uci::UciMove};
pub use shown::Shown;

use super::{
    actions::{Action, Receipt},
    feed::Feed,
    words,
};
use crate::{
    game::notation::uci,
    wire::{GameId, Head, MoveRequest, Place, ReviewStage, ReviewedPly, Role, Sides, Suggestion},
};

const NOTICE_LIFE: Duration = Duration::from_secs(6);

#[derive(Clone, Copy)]
pub struct Session {
    pub feed: Feed,
    pub head: Memo<Option<Head>>,
    pub id: Memo<Option<GameId>>,
    /// The length of the log.
    pub plies: Memo<usize>,
    /// How many plies are shown while looking back; `None` follows the game.
    pub preview: RwSignal<Option<usize>>,
    /// A move that Jev might have played instead of the one that follows the preview, and that move's number.
    trial: RwSignal<Option<(usize, UciMove)>>,
    pub shown: Memo<Shown>,
    /// The sides whose pieces this browser moves, in a game in progress or not.
    pub seats: Memo<Sides<bool>>,
    /// The side at the bottom of the board.
    pub bottom: Memo<Color>,
    pub flipped: RwSignal<bool>,
    pub suggestion: Memo<Option<Suggestion>>,
    /// The line that will go out with the next move.
    pub chat: RwSignal<String>,
    pub notice: RwSignal<Option<Notice>>,
    /// The server's time, in milliseconds since the epoch.
    pub now: ReadSignal<u64>,
    /// `None` until someone here asks for it.
    pub review: RwSignal<Option<ReviewStage>>,
    sent: RwSignal<Option<SentMove>>,
    pass: Pass,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

/// A move that is on the board here, ahead of the server's word.
#[derive(Debug, Clone, Copy, PartialEq)]
struct SentMove {
    ply: usize,
    played: Move,
    /// The revision that holds it, once the server has accepted it.
    revision: Option<u64>,
}

impl Session {
    pub fn new(feed: Feed) -> Self {
        let head = Memo::new(move |_| feed.scene.read().as_ref().map(|scene| scene.head.clone()));
        let id = Memo::new(move |_| head.read().as_ref().map(|head| head.fixed.id.clone()));
        let plies = Memo::new(move |_| feed.scene.read().as_ref().map_or(0, |scene| scene.move_log.len()));
        let (preview, flipped) = (RwSignal::new(None), RwSignal::new(false));
        let sent = RwSignal::new(None::<SentMove>);
        let trial = RwSignal::new(None);
        let pass = Pass::new(feed, head);
        let shown = Memo::new(move |_| {
            let ahead = sent.get().filter(|sent| sent.ply == plies.get() + 1).map(|sent| sent.played);
            let tried = trial.get().map(|(_, tried)| tried);
            feed.scene
                .read()
                .as_ref()
                .map(|scene| Shown::of(scene, preview.get(), ahead, tried))
                .unwrap_or_default()
        });
        let seats = Memo::new(move |_| {
            Sides::new_with(|color| {
                head.read().as_ref().is_some_and(|head| {
                    let kind = head.fixed.roster.players[color];
                    kind.plays_at_board() && pass.allows(head, Role::mover(color, kind))
                })
            })
        });
        let lone_black =
            move || seats.get() == Sides { white: false, black: true } || pass.color() == Some(Color::Black);
        let session = Self {
            feed,
            head,
            id,
            plies,
            preview,
            trial,
            shown,
            seats,
            bottom: Memo::new(move |_| Color::from_white(lone_black() == flipped.get())),
            flipped,
            suggestion: Memo::new(move |_| pass.suggestion(head.read().as_ref()?)),
            chat: RwSignal::default(),
            notice: RwSignal::default(),
            review: RwSignal::default(),
            now: time::server_time(feed, head),
            sent,
            pass,
        };
        session.keep_tidy();
        session
    }

    /// Drops what belonged to an earlier game or turn.
    fn keep_tidy(self) {
        let start_afresh = move |_: &_, _: Option<&_>, _| {
            self.preview.set(None);
            self.flipped.set(false);
            self.sent.set(None);
            self.notice.set(None);
            self.review.set(None);
        };
        Effect::watch(move || self.id.get(), start_afresh, false);
        Effect::new(move || {
            let caught_up = |revision| self.read(|head| head.revision >= revision) == Some(true);
            let settled =
                |sent: SentMove| sent.ply != self.plies.get() + 1 || sent.revision.is_some_and(caught_up);
            if self.sent.get().is_some_and(settled) {
                self.sent.set(None);
            }
            if self.preview.get().is_some_and(|shown| shown >= self.plies.get()) {
                self.preview.set(None);
            }
        });
    }

    /// `None` before any game.
    pub fn read<T>(self, field: impl FnOnce(&Head) -> T) -> Option<T> {
        self.head.read().as_ref().map(field)
    }

    pub fn in_progress(self) -> bool {
        self.read(|head| !head.progress.game_over) == Some(true)
    }

    /// The side to move by the server's word, while there is one.
    pub fn turn(self) -> Option<Color> {
        self.read(|head| head.progress.turn.color()).filter(|_| self.in_progress())
    }

    pub fn reviewed(self, ply: usize) -> Option<ReviewedPly> {
        let Some(ReviewStage::Done(review)) = &*self.review.read() else { return None };
        review.plies.get(ply.checked_sub(1)?).cloned()
    }

    pub fn allows(self, role: Role) -> bool {
        self.read(|head| self.pass.allows(head, role)) == Some(true)
    }

    /// The side that a person here would act for: the one to move if they have it, or else the other.
    pub fn own_side(self) -> Option<Color> {
        let turn = self.turn()? ^ self.sent.get().is_some_and(|sent| sent.ply > self.plies.get());
        [turn, !turn].into_iter().find(|&color| self.seats.get()[color])
    }

    /// The position on the board, if a move made in it now would be sent.
    pub fn playable(self) -> Option<Chess> {
        let position = self.shown.read().position.clone();
        let ready = self.preview.get().is_none() && self.sent.get().is_none();
        (ready && self.own_side() == Some(position.turn())).then_some(position)
    }

    /// Shows this many plies; the whole log means following the game again.
    pub fn look_at(self, plies: usize) {
        self.trial.set(None);
        self.preview.set((plies < self.plies.get()).then_some(plies));
    }

    /// Shows the board as it would be, had `instead` been played as move number `ply`.
    pub fn try_out(self, ply: usize, instead: UciMove) {
        self.look_at(ply - 1);
        self.trial.set(Some((ply, instead)));
    }

    pub fn trial(self) -> Option<(usize, UciMove)> {
        self.preview.get().and(self.trial.get())
    }

    pub fn looking_at(self) -> usize {
        self.preview.get().unwrap_or(self.plies.get())
    }

    /// The piece stays where it was put, and goes back if the server refuses.
    pub fn play(self, played: Move) {
        let ply = self.plies.get_untracked() + 1;
        let chat = self.chat.try_update(std::mem::take).unwrap_or_default();
        let request =
            MoveRequest { text: uci(played), chat: Some(chat.clone()), ply: Some(ply), ..Default::default() };
        self.sent.set(Some(SentMove { ply, played, revision: None }));
        self.notice.set(None);
        spawn_local(async move {
            let accepted = self.perform(Action::Move(request)).await.map(|receipt| receipt.revision);
            if self.sent.get_untracked().is_some_and(|sent| sent.ply == ply) {
                self.sent.set(accepted.map(|revision| SentMove { ply, played, revision: Some(revision) }));
            }
            if accepted.is_none() {
                self.chat.update(|typed_since| typed_since.insert_str(0, &chat));
            }
        });
    }

    /// Runs an action, and shows why if it fails. It names the game on show, so that a late click cannot hit the one
    /// that has replaced it.
    pub async fn perform(self, action: Action) -> Option<Receipt> {
        let place = Place { game: self.id.get_untracked(), token: self.pass.token.get_untracked() };
        action.send(place).await.inspect_err(|refusal| self.complain(&refusal.error)).ok()
    }

    pub fn send(self, action: Action) {
        spawn_local(async move { drop(self.perform(action).await) });
    }

    pub fn complain(self, reason: &str) {
        self.post(Notice { text: words::sentence(reason), is_error: true });
    }

    pub fn mention(self, text: &str) {
        self.post(Notice { text: text.into(), is_error: false });
    }

    fn post(self, notice: Notice) {
        self.notice.set(Some(notice.clone()));
        set_timeout(move || drop(self.notice.write().take_if(|shown| *shown == notice)), NOTICE_LIFE);
    }

    pub fn pass_error(self) -> Option<String> {
        self.pass.error.get()
    }
}
