//! Whom this page acts for, and what that lets it see.

use game::SeatKind;
use leptos::prelude::*;
use shakmaty::Color;
use web_sys::Event;
use wire::{Head, Role, Scene, Suggestion};

use crate::viewer::{
    browser::{listen, on_mount, take_fragment},
    feed::Feed,
    keyring::{Keyring, Stance},
    network::{ServerQuestion, keep_asking, may_pass, parse},
    scope::{Scope, Scoped},
    storage::Keep,
};

#[derive(Clone, Copy)]
pub struct Access {
    /// The stances that the person may switch between.
    pub offered: Memo<Vec<Stance>>,
    pub stance: Memo<Stance>,
    pub invitation: Memo<Option<InvitationStatus>>,
    pub keyring: Keyring,
    head: Memo<Option<Head>>,
}

/// The status of a link, `#seat=TOKEN`, that has not given this page a role.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InvitationStatus {
    Checking,
    Unanswered,
    Refused,
}

impl Access {
    pub fn new(feed: Feed, head: Memo<Option<Head>>) -> Self {
        let keyring = Keyring(expect_context());
        let offered =
            Memo::new(move |_| head.read().as_ref().map(|head| stances(head, keyring)).unwrap_or_default());
        let stance = Memo::new(move |_| {
            let head = head.read();
            let offered = offered.read();
            let Some(fixed) = head.as_ref().map(|head| &head.fixed) else { return Stance::Watching };
            match (keyring.chosen(&fixed.id, &offered), offered.as_slice()) {
                _ if fixed.private && keyring.unchecked(&fixed.id).is_some() => Stance::Watching,
                (Some(chosen), _) => chosen,
                (None, [first, ..]) if !fixed.private => *first,
                (None, [only, Stance::Watching]) => *only,
                _ => Stance::Watching,
            }
        });
        // A tab keeps its seat when another tab brings the browser a second one.
        Effect::new(move || {
            if let (Some(game), held @ Stance::As(_)) = (feed.game.get_value(), stance.get()) {
                untrack(|| keyring.choose(&game, held));
            }
        });
        Self { offered, stance, invitation: take_up_links(feed, keyring, stance), keyring, head }
    }

    pub fn switch_to(self, stance: Stance) {
        if let Some(head) = self.head.get() {
            self.keyring.choose(&head.fixed.id, stance);
        }
    }

    pub fn token(self) -> Option<String> {
        let Stance::As(role) = self.stance.get() else { return None };
        self.keyring.token(&self.head.read().as_ref()?.fixed.id, role)
    }

    pub fn plays(self, color: Color) -> bool {
        self.head.read().as_ref().is_some_and(|head| {
            let kind = head.fixed.roster.players[color];
            kind.plays_at_board()
                && [Stance::BothSides, Stance::As(Role::mover(color, kind))].contains(&self.stance.get())
        })
    }

    /// Whether this page has the owner's rights. An open game is in the hands of all who take part in it.
    pub fn is_owner(self) -> bool {
        let is_open = self.head.read().as_ref().is_some_and(|head| !head.fixed.private);
        self.stance.get() == Stance::As(Role::Owner) || (is_open && self.stance.get() != Stance::Watching)
    }

    /// The agent's suggestion for the centaur that this page plays.
    ///
    /// The stream is shared, so it carries only what all may see. A private suggestion is fetched at each change, and
    /// is shown only while it is known to stand.
    pub fn suggestion(self, feed: Feed) -> Memo<Option<Suggestion>> {
        let question = Memo::new(move |_| {
            let head = self.head.get().filter(|head| head.fixed.private && !head.progress.game_over)?;
            let turn = head.progress.turn.color();
            let is_ours = self.stance.get().color() == Some(turn)
                && head.fixed.roster.players[turn] == SeatKind::Centaur;
            is_ours.then(|| ServerQuestion {
                url: feed.url("/state"),
                token: self.token(),
                version: head.revision,
            })
        });
        let answer = keep_asking(question);
        Memo::new(move |_| {
            let mut progress = self.head.get()?.progress;
            if let Some(question) = question.get() {
                let body = answer.get().filter(|answer| answer.question == question)?.body.ok()?;
                let private = parse::<Scene>(&body).ok()?.head.progress;
                progress = (private.last_move == progress.last_move).then_some(private)?;
            }
            // An open game tells everyone, but it is for the centaur's own person.
            let turn = progress.turn.color();
            progress.pending_suggestion[turn]
                .take()
                .filter(|_| self.stance.get() == Stance::BothSides || self.stance.get().color() == Some(turn))
        })
    }
}

/// The stances that this browser may take in a game. In an open game, the first is the default.
fn stances(head: &Head, keyring: Keyring) -> Vec<Stance> {
    let mut stances: Vec<_> = if head.fixed.private {
        keyring.tokens(&head.fixed.id).map(|(role, _)| Stance::As(role)).collect()
    } else {
        let players = head.fixed.roster.players;
        let people =
            [Color::White, Color::Black].into_iter().filter(|&color| players[color].plays_at_board());
        match people.map(|color| Stance::As(Role::mover(color, players[color]))).collect::<Vec<_>>()[..] {
            [white, black] => vec![Stance::BothSides, white, black],
            [only] => vec![only],
            _ => return vec![Stance::As(Role::Owner)],
        }
    };
    stances.push(Stance::Watching);
    stances
}

/// Moves a link's token out of the address, where it would be shared by mistake. It joins the keyring only once the
/// server has named its role, so a bad link costs no seat.
fn take_up_links(feed: Feed, keyring: Keyring, stance: Memo<Stance>) -> Memo<Option<InvitationStatus>> {
    let take_up = move || {
        if let Some((game, token)) = feed.game.get_value().zip(take_fragment("#seat=")) {
            // A link in a sentence often takes the full stop along.
            keyring.set_unchecked(
                Keep::ForTab,
                &game,
                Some(token.trim_end_matches(|c: char| c.is_ascii_punctuation())),
            );
        }
    };
    on_mount(move || {
        take_up();
        listen(&window(), "hashchange", move |_: Event| take_up());
    });

    let unchecked = move || keyring.unchecked(feed.game.read_value().as_ref()?);
    let question = Memo::new(move |_| {
        Some(ServerQuestion { url: feed.url("/state"), token: Some(unchecked()?.1), version: 0 })
    });
    let answer = keep_asking(question);
    let body =
        move || Some(answer.get().filter(|answer| Some(&answer.question) == question.read().as_ref())?.body);

    let refused = Scoped::<bool>::new(Scope::new(move || stance.get()));
    Effect::new(move || {
        let Some(body) = body().filter(|body| !body.as_ref().is_err_and(may_pass)) else { return };
        let Some((game, (keep, token))) = feed.game.get_value().zip(unchecked()) else { return };
        let head = body.and_then(|json| parse::<Scene>(&json)).map(|scene| scene.head);
        if let Ok(Head { role: Some(role), .. }) = head {
            keyring.add(&game, role, &token);
            keyring.choose(&game, Stance::As(role));
        }
        keyring.set_unchecked(keep, &game, None);
        refused.set(head.is_err());
    });

    Memo::new(move |_| match (unchecked(), body()) {
        (None, _) => refused.get().then_some(InvitationStatus::Refused),
        (_, Some(Err(error))) if may_pass(&error) => Some(InvitationStatus::Unanswered),
        _ => Some(InvitationStatus::Checking),
    })
}
