//! A labelled line of text, in whichever direction it is written.

use leptos::prelude::*;

pub fn remark(class: &str, label: &str, text: String) -> impl IntoView + use<> {
    view! { <p class=format!("remark {class}")><bdi class="label">{label.to_owned()}</bdi> " " <bdi>{text}</bdi></p> }
}
