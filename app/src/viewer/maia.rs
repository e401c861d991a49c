//! Which of Maia's networks the server has, and the button that fetches another.

use game::MaiaRating;
use leptos::{prelude::*, task::spawn_local};

use super::{browser::single_click, network::post_and_wait, words};

#[derive(Clone, Copy)]
pub struct Maias(pub RwSignal<Vec<MaiaRating>>);

impl Maias {
    pub fn has(self, rating: MaiaRating) -> bool {
        self.0.read().contains(&rating)
    }
}

/// The button that downloads a network, shown only while the server lacks it. `fault` is told why a download
/// has failed.
#[component]
pub fn MaiaDownload(rating: Signal<MaiaRating>, fault: RwSignal<String>) -> impl IntoView {
    let maias = expect_context::<Maias>();
    let is_busy = RwSignal::new(false);
    let download = move || {
        let body = format!(r#"{{"rating": "{}"}}"#, rating.get());
        is_busy.set(true);
        fault.set(String::new());
        spawn_local(async move {
            match post_and_wait("/maia/download", body).await {
                Ok(present) => maias.0.set(present),
                Err(refusal) => drop(fault.try_set(words::refusal(&refusal))),
            }
            is_busy.try_set(false);
        });
    };
    let label = move || match is_busy.get() {
        true => "Downloading…".into(),
        false => format!("Download {}, 1.3 MB", rating.get().title()),
    };
    view! {
        <button
            type="button"
            class="download"
            title="The server fetches it once from its makers, the University of Toronto's CSSLab"
            hidden=move || maias.has(rating.get())
            disabled=move || is_busy.get()
            on:click=single_click(download)
        >
            {Signal::derive(label)}
        </button>
    }
}
