//! A page that comes from the server as HTML. The part that has a `data-refresh` address is kept up from there.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, Node};

use super::lab_forms;
use crate::viewer::{
    browser::{on_mount, sleep},
    feed::Link,
    network::fetch_text,
};

const REFRESH_INTERVAL: Duration = Duration::from_millis(500);
/// The time between refreshes of a part that has `data-slow`.
const SLOW_INTERVAL: Duration = Duration::from_secs(3);

pub fn page(html: String, link: RwSignal<Link>) -> impl IntoView {
    on_mount(move || {
        lab_forms::attend();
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
            link.set(fresh.as_ref().map_or_else(Link::after, |_| Link::Streaming));
            // A change under a pressed button would swallow the click.
            if let (Ok(fresh), Ok(false)) = (fresh, part.matches(":active")) {
                show(&part, &fresh);
            }
        }
    }
}

fn show(part: &Element, html: &str) -> Option<()> {
    let holder = document().create_element("div").ok()?;
    let focused = document().active_element();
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

    let mut old = shown.first_child();
    let mut new = fresh.first_child();
    loop {
        let next_old = old.as_ref().and_then(Node::next_sibling);
        let next_new = new.as_ref().and_then(Node::next_sibling);
        match (&old, &new) {
            (Some(old), Some(new)) => patch(old, new),
            (Some(old), None) => shown.remove_child(old).ok().map(drop),
            (None, Some(new)) => shown.append_child(new).ok().map(drop),
            (None, None) => return None,
        };
        old = next_old;
        new = next_new;
    }
}
