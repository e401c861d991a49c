//! Sharing one stream among the tabs of a browser. The tab that holds a Web Lock leads.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
    time::Duration,
};

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{BroadcastChannel, Event, MessageEvent};
use wire::GameId;

use super::source::{News, StreamConnection};
use crate::viewer::{
    browser::{callback, listen},
    network::parse,
};

const CHECK_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
enum TabMessage {
    /// A new leader asks every tab what it shows.
    RollCall,
    Want {
        tab: u32,
        game: Option<GameId>,
    },
    Leave {
        tab: u32,
    },
    News(News),
}

pub struct Relay {
    tab: u32,
    game: Option<GameId>,
    build: String,
    deliver: Box<dyn Fn(News)>,
    channel: RefCell<Option<BroadcastChannel>>,
    leading: Cell<bool>,
    wanted: RefCell<BTreeMap<u32, Option<GameId>>>,
    source: RefCell<Option<StreamConnection>>,
}

#[wasm_bindgen]
extern "C" {
    /// Asks for a Web Lock, and calls `granted` once this tab holds it. It throws where there are no Web Locks.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"], js_name = request)]
    fn request_lock(name: &str, granted: &JsValue) -> Result<js_sys::Promise, JsValue>;
}

impl Relay {
    pub fn join(game: Option<GameId>, build: String, deliver: impl Fn(News) + 'static) {
        let relay = Rc::new(Self {
            tab: (js_sys::Math::random() * f64::from(u32::MAX)) as u32,
            game,
            build,
            deliver: Box::new(deliver),
            channel: RefCell::default(),
            leading: Cell::new(false),
            wanted: RefCell::default(),
            source: RefCell::default(),
        });
        if relay.share().is_err() {
            relay.go_alone();
        }
        let this = relay.clone();
        listen(&window(), "pagehide", move |_: Event| this.say(TabMessage::Leave { tab: this.tab }));
        set_interval(move || relay.revive(), CHECK_INTERVAL);
    }

    fn share(self: &Rc<Self>) -> Result<(), JsValue> {
        let channel = BroadcastChannel::new(&self.build)?;
        let this = self.clone();
        let lead = Closure::once_into_js(move || {
            this.lead();
            // The lock is held until this promise settles: that is, until the tab closes.
            js_sys::Promise::new(&mut |_, _| {})
        });
        let this = self.clone();
        let refused = Closure::<dyn FnMut(JsValue)>::new(move |_| this.go_alone());
        drop(request_lock(&self.build, &lead)?.catch(&refused));
        refused.forget();

        let this = self.clone();
        channel.set_onmessage(Some(&callback(move |event: MessageEvent| {
            if let Some(message) = event.data().as_string().and_then(|json| parse(&json).ok()) {
                this.hear(message);
            }
        })));
        self.channel.replace(Some(channel));
        self.announce();
        Ok(())
    }

    /// Gives this tab its own stream, where there is no way to share one. The tab lets go of it while hidden.
    fn go_alone(self: &Rc<Self>) {
        if let Some(channel) = self.channel.take() {
            channel.close();
        }
        self.lead();

        let this = self.clone();
        let follow_visibility = move || {
            if document().hidden() { this.say(TabMessage::Leave { tab: this.tab }) } else { this.announce() }
        };
        follow_visibility();
        listen(&document(), "visibilitychange", move |_: Event| follow_visibility());
    }

    fn lead(self: &Rc<Self>) {
        self.leading.set(true);
        self.say(TabMessage::RollCall);
    }

    fn announce(self: &Rc<Self>) {
        self.say(TabMessage::Want { tab: self.tab, game: self.game.clone() });
    }

    /// Tells every tab, this one included.
    fn say(self: &Rc<Self>, message: TabMessage) {
        if let (Some(channel), Ok(json)) = (&*self.channel.borrow(), serde_json::to_string(&message)) {
            channel.post_message(&json.into()).ok();
        }
        self.hear(message);
    }

    fn hear(self: &Rc<Self>, message: TabMessage) {
        match message {
            TabMessage::RollCall => self.announce(),
            TabMessage::News(news) => (self.deliver)(news),
            _ if !self.leading.get() => {}
            // A new stream opens with whole scenes, which is just what a newcomer needs.
            TabMessage::Want { tab, game } => {
                self.wanted.borrow_mut().insert(tab, game);
                self.connect();
            }
            TabMessage::Leave { tab } => {
                let left = self.wanted.borrow_mut().remove(&tab);
                if left.is_some_and(|left| self.wanted.borrow().values().all(|game| *game != left)) {
                    self.connect();
                }
            }
        }
    }

    fn connect(self: &Rc<Self>) {
        let games: BTreeSet<_> = self.wanted.borrow().values().cloned().collect();
        self.source.take();
        let this = self.clone();
        self.source.replace(StreamConnection::open(games, self.build.clone(), move |news| {
            this.say(TabMessage::News(news))
        }));
    }

    fn revive(self: &Rc<Self>) {
        if self.source.borrow().as_ref().is_some_and(StreamConnection::is_dead) {
            self.say(TabMessage::News(News::Lost));
            self.connect();
        }
    }
}
