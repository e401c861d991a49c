//! The token of a private game, which a link hands to this browser as `#seat=TOKEN`.

use leptos::{prelude::*, task::spawn_local};
use shakmaty::Color;
use wasm_bindgen::JsValue;
use web_sys::Event;

use crate::{
    game::SeatKind,
    viewer::{
        browser::{listen, local_storage, on_mount},
        feed::Feed,
        network::{fetch_text, parse},
    },
    wire::{ErrorCode, GameId, Head, Role, Scene, Suggestion},
};

#[derive(Clone, Copy)]
pub struct Pass {
    pub token: RwSignal<Option<String>>,
    /// Why the token opens nothing.
    pub error: RwSignal<Option<String>>,
    /// The game as the token's holder may see it. The stream is shared, so it carries only the public view.
    view: RwSignal<Option<Head>>,
}

impl Pass {
    pub fn new(feed: Feed, head: Memo<Option<Head>>) -> Self {
        let pass = Self { token: RwSignal::default(), error: RwSignal::default(), view: RwSignal::default() };
        on_mount(move || {
            let take_up = move || pass.token.set(feed.game.read_value().as_ref().and_then(claim_token));
            take_up();
            listen(&window(), "hashchange", move |_: Event| take_up());
        });
        let secrets_may_differ = Memo::new(move |_| {
            let head = head.read();
            let head = head.as_ref()?;
            (head.fixed.roster.players[head.progress.turn.color()] == SeatKind::Centaur)
                .then_some(head.revision)
        });
        Effect::new(move || {
            secrets_may_differ.track();
            pass.token.get().into_iter().for_each(|token| spawn_local(pass.refresh(feed, token)));
        });
        pass
    }

    async fn refresh(self, feed: Feed, token: String) {
        match fetch_text(&feed.url("/state"), Some(&token)).await.map(|json| parse::<Scene>(&json).ok()) {
            Ok(Some(scene)) => {
                self.error.set(None);
                self.view.update(|view| {
                    if view.as_ref().is_none_or(|view| view.revision <= scene.head.revision) {
                        *view = Some(scene.head);
                    }
                });
            }
            Err(refusal) if refusal.code == ErrorCode::WrongToken => {
                self.view.set(None);
                self.error.set(Some("This link's token does not fit the game, so you are watching.".into()));
            }
            _ => {}
        }
    }

    fn role(self) -> Option<Role> {
        self.view.read().as_ref()?.role
    }

    pub fn color(self) -> Option<Color> {
        self.role()?.color()
    }

    pub fn allows(self, head: &Head, role: Role) -> bool {
        !head.fixed.private || self.role() == Some(role)
    }

    pub fn suggestion(self, public: &Head) -> Option<Suggestion> {
        let view = self.view.read();
        let same_turn =
            |view: &&Head| view.progress.last_move == public.progress.last_move && !public.progress.game_over;
        let progress = &view.as_ref().filter(same_turn).unwrap_or(public).progress;
        progress.pending_suggestion[progress.turn.color()].clone()
    }
}

/// Moves the token out of the address, where it would be shared by mistake. This tab's own copy comes first, so
/// that two tabs can hold two seats; the browser's copy outlives the tab.
fn claim_token(game: &GameId) -> Option<String> {
    let key = format!("computer-chess.seat.{game}");
    let stores = [window().session_storage().ok().flatten(), local_storage()];
    let location = window().location();
    let Some(token) = location.hash().ok()?.strip_prefix("#seat=").map(str::to_owned) else {
        return stores.iter().flatten().find_map(|store| store.get_item(&key).ok()?);
    };
    stores.iter().flatten().for_each(|store| drop(store.set_item(&key, &token)));
    window()
        .history()
        .ok()?
        .replace_state_with_url(&JsValue::NULL, "", location.pathname().ok().as_deref())
        .ok();
    Some(token)
}
