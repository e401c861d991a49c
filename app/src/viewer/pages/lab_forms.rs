//! What the browser adds to the forms that the server renders.

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlInputElement, HtmlTextAreaElement};

use crate::viewer::browser::{file_text, listen};

/// A page that is still there after this long was stopped from leaving, and its forms work again.
const SECOND_THOUGHT_MS: f64 = 10_000.0;
/// The most bytes that a text area may send. The server takes a request of up to 1 MiB, and the other inputs
/// need some of that.
const LONGEST_TEXT: u32 = 1_000_000;
const TOO_LONG: &str =
    "This is more than a form can send: about 4,000 puzzles. The puzzles command takes a file of any size.";

pub fn attend() {
    // Sent twice, a form would start two runs, and the first one's keys would be lost.
    let sent_at = StoredValue::new(f64::MIN);
    listen(&document(), "submit", move |event: Event| {
        if js_sys::Date::now() - sent_at.get_value() < SECOND_THOUGHT_MS {
            event.prevent_default();
        } else {
            sent_at.set_value(js_sys::Date::now());
        }
    });
    listen(&document(), "input", move |event: Event| {
        // A form that has been changed asks for another run.
        sent_at.set_value(f64::MIN);
        // An estimate is of the form as it was sent.
        if let Some(forecast) = document().get_element_by_id("forecast") {
            forecast.remove();
        }
        let Some(target) = event.target() else { return };
        target.dyn_ref().map(check_length);
        target.dyn_ref().and_then(load_file);
    });
}

/// Marks a text that is too long as invalid. The browser then refuses to send the form, and says why beside it.
fn check_length(text: &HtmlTextAreaElement) {
    let sent_length = js_sys::encode_uri_component(&text.value()).length();
    text.set_custom_validity(if sent_length > LONGEST_TEXT { TOO_LONG } else { "" });
    text.report_validity();
}

/// Puts a chosen file's text into its form's text area.
fn load_file(chooser: &HtmlInputElement) -> Option<()> {
    let file = chooser.files()?.get(0)?;
    let area: HtmlTextAreaElement = chooser.form()?.query_selector("textarea").ok()??.dyn_into().ok()?;
    // A little more than fits is enough to refuse a file of any size.
    let head = file.slice_with_i32_and_i32(0, LONGEST_TEXT as i32 + 1).ok()?;
    spawn_local(async move {
        area.set_value(&file_text(&head).await);
        check_length(&area);
    });
    Some(())
}
