//! The lab's pages. The server renders them whole, which keeps their code out of the WASM, and the browser keeps the
//! part with a `data-refresh` address up to date.

mod axis;
pub mod career;
mod field;
pub mod forms;
pub mod leaderboard;
mod links;
pub mod list;
pub mod opinion;
mod person;
mod plot;
pub mod profile;
pub mod replay;
pub mod run;
pub mod site;
mod standings;
pub mod typed;
mod words;

use leptos::prelude::*;
pub use links::Links;

pub fn html<V: IntoView>(view: impl FnOnce() -> V) -> String {
    Owner::new().with(|| view().into_view().to_html())
}

/// A view of each item. The result's type is erased, so that a page's type stays small and quick to compile.
fn each<T, V: IntoView + 'static>(items: impl IntoIterator<Item = T>, view: impl FnMut(T) -> V) -> AnyView {
    items.into_iter().map(view).collect_view().into_any()
}

fn facts(facts: Vec<(String, String)>) -> AnyView {
    let fact = |(label, text): (String, String)| view! { <dt><bdi>{label}</bdi></dt> <dd>{text}</dd> };
    view! { <dl>{each(facts, fact)}</dl> }.into_any()
}

/// Wraps a wide table in a box that scrolls by itself, so that the page does not.
fn scrolling(label: &'static str, table: impl IntoView + 'static) -> AnyView {
    view! { <div class="card scrolling" role="group" aria-label=label tabindex="0">{table}</div> }.into_any()
}
