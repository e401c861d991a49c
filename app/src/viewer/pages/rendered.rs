//! A page that comes from the server as HTML. The part that has a `data-refresh` address is kept up from there.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};

use crate::viewer::{browser::on_mount, network::fetch_text};

const REFRESH_INTERVAL: Duration = Duration::from_millis(500);

pub fn page(html: String) -> impl IntoView {
    on_mount(|| refresh_later(String::new()));
    view! { <main class="matches" inner_html=html></main> }
}

fn refresh_later(shown: String) {
    set_timeout(|| spawn_local(refresh(shown)), REFRESH_INTERVAL);
}

async fn refresh(mut shown: String) {
    let Ok(Some(part)) = document().query_selector("[data-refresh]") else { return };
    if !document().hidden()
        && let Ok(fresh) = fetch_text(&part.get_attribute("data-refresh").unwrap_or_default(), None).await
        && fresh != shown
        // Replacing it would take a link from under the keyboard, or from under a click.
        && part.matches(":active, :has(:focus-visible)") != Ok(true)
    {
        part.set_outer_html(&fresh);
        shown = fresh;
    }
    refresh_later(shown);
}
