//! The server's time, as well as this page knows it.

use std::time::Duration;

use js_sys::Date;
use leptos::prelude::*;
use wire::Head;

use crate::viewer::{browser::on_mount, feed::Feed};

const TICK: Duration = Duration::from_millis(100);

/// The server's time in milliseconds since the epoch, so that a reload or a second tab shows the same clocks. It
/// stands still while the server is not heard from, as the clocks of a stopped server do.
pub fn server_time(feed: Feed, head: Memo<Option<Head>>) -> ReadSignal<u64> {
    let told = move || head.read().as_ref().map_or(0, |head| head.server_time);
    let now = RwSignal::new(untrack(told));
    let skew = StoredValue::new(0.0);
    Effect::new(move || {
        skew.set_value(Date::now() - told() as f64);
        now.set(told());
    });

    let tick = move || {
        if feed.link.get_untracked().is_live() {
            now.set((Date::now() - skew.get_value()) as u64);
        }
    };
    on_mount(move || set_interval(tick, TICK));
    now.read_only()
}
