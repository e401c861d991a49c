//! The buttons that end or steer a game.

use game::{DrawAction, SeatKind, color_name};
use leptos::{html::Button, prelude::*, task::spawn_local};
use shakmaty::Color;
use web_sys::MouseEvent;
use wire::{DrawRequest, PlayerRequest};

use crate::viewer::{
    actions::Action,
    board::Hand,
    browser::{focus, single_click},
    scope::{Scope, Scoped},
    session::Session,
};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Control {
    /// Takes back this side's last move. The side is `None` until it has made one.
    Undo(Option<Color>),
    OfferDraw(Color),
    Pause,
    Resume,
    Step,
    End(WayToEnd),
}

/// A way to end the game. Each asks for confirmation first.
#[derive(Debug, Clone, Copy, PartialEq)]
enum WayToEnd {
    Resign(Color),
    Abort,
}

/// The server takes one step at a time, so the presses that come during a step wait here.
#[derive(Clone, Copy)]
struct Steps {
    session: Session,
    /// The length that the log is to reach.
    wanted: Scoped<usize>,
}

impl Steps {
    fn new(session: Session) -> Self {
        let wanted = Scoped::new(session.phase);
        let go_on = move |&plies: &usize, _: Option<&_>, _| {
            untrack(|| {
                if plies < wanted.get() {
                    run(session, Control::Step);
                }
            })
        };
        Effect::watch(move || session.plies.get(), go_on, false);
        Self { session, wanted }
    }

    fn order(self) {
        self.wanted.set(self.wanted.get().max(self.session.plies.get()) + 1);
        if self.wanted.get() == self.session.plies.get() + 1 {
            let stepping = self.session.perform(Action::Step);
            spawn_local(async move {
                if stepping.await.is_none() {
                    self.wanted.clear();
                }
            });
        }
    }
}

#[component]
pub fn Controls(session: Session, hand: Hand) -> impl IntoView {
    let asking = Scoped::new(Scope::new(move || (session.phase.current(), session.access.stance.get())));
    let question = Memo::new(move |_| asking.get());
    let controls = Memo::new(move |_| available(session));
    let steps = Steps::new(session);

    // The buttons are keyed by place, so that a button keeps the focus when its meaning moves on.
    let button = move |place: usize| {
        let control = move || controls.read().get(place).copied();
        let is_spent = move || match control() {
            Some(Control::Undo(side)) => side.is_none(),
            Some(Control::OfferDraw(color)) => {
                session.read(|head| head.progress.draw_offer) == Some(Some(color.into()))
            }
            _ => false,
        };
        let press = move |click: MouseEvent| {
            // Each of several quick presses on Step is meant.
            if click.detail() > 1 && control() != Some(Control::Step) {
                return;
            }
            // A waiting premove must not get in ahead of this.
            hand.let_go();
            match control() {
                Some(Control::End(ending)) => asking.set(Some(ending)),
                Some(Control::Step) => steps.order(),
                Some(control) => {
                    steps.wanted.clear();
                    run(session, control);
                }
                None => {}
            }
        };
        view! {
            <button class:danger=move || matches!(control(), Some(Control::End(_))) disabled=is_spent on:click=press>
                {Signal::derive(move || control().map(|control| label(session, control)).unwrap_or_default())}
            </button>
        }
    };

    view! {
        <div class="controls" class:both=move || session.plays_both_sides() && session.in_progress()>
            <div class="buttons" class:covered=move || question.get().is_some()>
                <For each=move || 0..controls.read().len() key=|place| *place children=button />
            </div>
            {move || question.get().map(|ending| confirmation(session, ending, asking))}
        </div>
    }
}

fn available(session: Session) -> Vec<Control> {
    let Some(head) = session.head.get().filter(|head| !head.progress.game_over) else { return Vec::new() };
    let players = head.fixed.roster.players;
    let sides = [Color::White, Color::Black].into_iter().filter(|&color| session.seats.get()[color]);
    // A game of a run has no undo, and no draw by agreement.
    if head.fixed.match_id.is_some() {
        return sides.map(|color| Control::End(WayToEnd::Resign(color))).collect();
    }

    let mut controls = Vec::new();
    if let Some(own) = sides.clone().next() {
        let last_mover = head.progress.last_move.as_ref().map(|entry| entry.color.color());
        let last_own = last_mover.filter(|&color| session.seats.get()[color]);
        controls.push(Control::Undo(last_own.or((session.plies.get() > 1).then_some(own))));
    }
    for color in sides.clone() {
        controls.push(Control::OfferDraw(color));
        controls.push(Control::End(WayToEnd::Resign(color)));
    }
    if session.access.is_owner() {
        if players.white.is_machine() && players.black.is_machine() {
            controls.push(if head.progress.paused { Control::Resume } else { Control::Pause });
            controls.push(Control::Step);
        }
        if sides.map(|color| players[color]).all(|kind| kind != SeatKind::WebUser) {
            controls.push(Control::End(WayToEnd::Abort));
        }
    }
    controls
}

fn label(session: Session, control: Control) -> String {
    let names_sides = session.plays_both_sides();
    match control {
        Control::Undo(Some(color)) if names_sides => format!("Undo {}'s move", color_name(color)),
        Control::OfferDraw(color) if names_sides => format!("{} offers a draw", color_name(color)),
        Control::End(WayToEnd::Resign(color)) if names_sides => format!("{} resigns", color_name(color)),
        Control::Undo(_) => "Undo".into(),
        Control::OfferDraw(_) => "Offer draw".into(),
        Control::End(WayToEnd::Resign(_)) => "Resign".into(),
        Control::End(WayToEnd::Abort) if session.feed.game.read_value().is_none() => "Restart".into(),
        Control::End(WayToEnd::Abort) => "Abort".into(),
        Control::Pause => "Pause".into(),
        Control::Resume => "Resume".into(),
        Control::Step => "Step".into(),
    }
}

fn run(session: Session, control: Control) {
    let by = |color: Color| PlayerRequest { player: color.into() };
    session.send(match control {
        Control::Undo(None) => return,
        Control::Undo(Some(color)) if session.plays_both_sides() => {
            let asking = session.perform(Action::Undo(by(color)));
            return spawn_local(async move {
                if asking.await.is_some() {
                    session.send(Action::Undo(by(!color)));
                }
            });
        }
        Control::Undo(Some(color)) => Action::Undo(by(color)),
        Control::OfferDraw(color) => {
            Action::Draw(DrawRequest { player: color.into(), action: DrawAction::Offer })
        }
        Control::End(WayToEnd::Resign(color)) => Action::Resign(by(color)),
        Control::End(WayToEnd::Abort) => Action::Abort,
        Control::Pause => Action::Pause,
        Control::Resume => Action::Resume,
        Control::Step => Action::Step,
    });
}

fn confirmation(session: Session, ending: WayToEnd, asking: Scoped<Option<WayToEnd>>) -> impl IntoView {
    let (question, yes) = match ending {
        WayToEnd::Resign(color) => (format!("Resign as {}?", color_name(color)), "Yes, resign"),
        WayToEnd::Abort => ("Abort this game?".into(), "Yes, abort"),
    };
    let confirm = move || {
        asking.clear();
        run(session, Control::End(ending));
    };
    let back_out = move || {
        asking.clear();
        request_animation_frame(|| _ = focus(".controls button.danger"));
    };
    let no = NodeRef::<Button>::new();
    no.on_load(|no| drop(no.focus()));
    view! {
        <div class="buttons" role="alertdialog" aria-label=question.clone() on:keydown=move |event| if event.key() == "Escape" { back_out() }>
            <p>{question.clone()}</p>
            <button class="danger sure" on:click=single_click(confirm)>{yes}</button>
            <button node_ref=no on:click=single_click(back_out)>"No"</button>
        </div>
    }
}
