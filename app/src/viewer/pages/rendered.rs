//! A page that comes from the server as HTML. The part that has a `data-refresh` address is kept up from there.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, Node};

use crate::viewer::{
    browser::{listen, on_mount, sleep},
    feed::Link,
    network::fetch_text,
};

const REFRESH_INTERVAL: Duration = Duration::from_millis(500);
/// For a part that has `data-slow`.
const SLOW_INTERVAL: Duration = Duration::from_secs(3);

/// A page that is still there after this long was stopped from leaving, and its forms work again.
const SECOND_THOUGHT_MS: f64 = 10_000.0;

pub fn page(html: String, link: RwSignal<Link>) -> impl IntoView {
    on_mount(move || {
        // Sent twice, a form would start two runs, and the first one's keys would be lost.
        let mut sent_at = f64::MIN;
        listen(&document(), "submit", move |event: Event| {
            if js_sys::Date::now() - sent_at < SECOND_THOUGHT_MS {
                event.prevent_default();
            } else {
                sent_at = js_sys::Date::now();
            }
        });
        // An estimate is of the form as it was sent.
        listen(&document(), "input", |_: Event| {
            if let Some(forecast) = document().get_element_by_id("forecast") {
                forecast.remove();
            }
        });
        link.set(Link::Streaming);
        spawn_local(keep_up(link));
    });
    view! { <main class="matches" inner_html=html></main> }
}

async fn keep_up(link: RwSignal<Link>) {
    while let Ok(Some(part)) = document().query_selector("[data-refresh]") {
        sleep(if part.has_attribute("data-slow") { SLOW_INTERVAL } else { REFRESH_INTERVAL }).await;
        if !document().hidden() {
            let fresh = fetch_text(&part.get_attribute("data-refresh").unwrap_or_default(), None).await;
            link.set(if fresh.is_ok() { Link::Streaming } else { Link::Offline });
            // A change under a pressed button would swallow the click.
            if let (Ok(fresh), Ok(false)) = (fresh, part.matches(":active")) {
                show(&part, &fresh);
            }
        }
    }
}

fn show(part: &Element, html: &str) -> Option<()> {
    let (holder, focused) = (document().create_element("div").ok()?, document().active_element());
    holder.set_inner_html(html);
    patch(part, &holder.first_element_child()?.into());
    let lost = focused.filter(|focused| !focused.is_connected())?.get_attribute("href")?;
    document()
        .query_selector(&format!("main a[href='{lost}']"))
        .ok()??
        .unchecked_into::<HtmlElement>()
        .focus()
        .ok()
}

/// Replaces only what differs, so that focus, selections and scrolling stay.
fn patch(shown: &Node, fresh: &Node) -> Option<()> {
    if shown.is_equal_node(Some(fresh)) {
        return None;
    }
    if !shown.clone_node().ok()?.is_equal_node(fresh.clone_node().ok().as_ref()) {
        return shown.parent_node()?.replace_child(fresh, shown).ok().map(drop);
    }
    let (mut old, mut new) = (shown.first_child(), fresh.first_child());
    loop {
        let next = (old.as_ref().and_then(Node::next_sibling), new.as_ref().and_then(Node::next_sibling));
        match (&old, &new) {
            (Some(old), Some(new)) => patch(old, new),
            (Some(old), None) => shown.remove_child(old).ok().map(drop),
            (None, Some(new)) => shown.append_child(new).ok().map(drop),
            (None, None) => return None,
        };
        (old, new) = next;
    }
}
