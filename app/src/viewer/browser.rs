//! Small helpers over the browser's own API. Only effects and event handlers may call them.

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen::{convert::FromWasmAbi, prelude::*};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, Element, EventTarget, FocusOptions, HtmlElement, MouseEvent, ResizeObserver, ScrollIntoViewOptions,
    ScrollLogicalPosition,
};

/// Runs `work` once the page is alive in the browser, and never on the server.
pub fn on_mount(work: impl Fn() + 'static) {
    Effect::new(move || untrack(&work));
}

/// A JavaScript function that lives as long as something refers to it.
pub fn callback<E: FromWasmAbi + 'static>(handler: impl FnMut(E) + 'static) -> js_sys::Function {
    Closure::<dyn FnMut(E)>::new(handler).into_js_value().unchecked_into()
}

pub fn listen<E: FromWasmAbi + 'static>(target: &EventTarget, event: &str, handler: impl FnMut(E) + 'static) {
    target.add_event_listener_with_callback(event, &callback(handler)).ok();
}

/// Runs `work` whenever `element` changes size, and once at the start.
pub fn on_resize(element: &Element, work: impl Fn() + 'static) {
    if let Ok(observer) = ResizeObserver::new(&callback(move |_: JsValue| work())) {
        observer.observe(element);
    }
}

/// Scrolls `element` into view, and no further than that takes.
pub fn bring_into_view(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Wraps `handler` to ignore the second click of a double click, which lands on whatever the first has put there.
pub fn single_click(handler: impl Fn()) -> impl Fn(MouseEvent) {
    move |event| {
        if event.detail() < 2 {
            handler();
        }
    }
}

/// Makes a double click one press: its second click is dropped if the first has put another control under the pointer.
pub fn guard_double_clicks() {
    let mut first = None;
    let guard = callback(move |click: MouseEvent| {
        let control = event_target::<Element>(&click).closest("button, a, summary, select").ok().flatten();
        if click.detail() < 2 {
            first = control;
        } else if first.is_some() && control != first {
            click.prevent_default();
            click.stop_propagation();
        }
    });
    window().add_event_listener_with_callback_and_bool("click", &guard, true).ok();
}

/// Gives the focus to the first element that fits `selector`, and scrolls nothing.
pub fn focus(selector: &str) -> Option<()> {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    let element: HtmlElement = document().query_selector(selector).ok()??.dyn_into().ok()?;
    element.focus_with_options(&options).ok()
}

/// Takes the part after `#` out of the address, if it begins with `prefix`, and gives the rest.
pub fn take_fragment(prefix: &str) -> Option<String> {
    let location = window().location();
    let rest = location.hash().ok()?.strip_prefix(prefix)?.to_owned();
    window()
        .history()
        .ok()?
        .replace_state_with_url(&JsValue::NULL, "", location.pathname().ok().as_deref())
        .ok();
    Some(rest)
}

/// A file's text, which is empty if the file cannot be read.
pub async fn file_text(file: &Blob) -> String {
    JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string()).unwrap_or_default()
}

pub async fn sleep(span: Duration) {
    let timer =
        js_sys::Promise::new(&mut |wake, _| set_timeout(move || drop(wake.call0(&JsValue::NULL)), span));
    JsFuture::from(timer).await.ok();
}

#[wasm_bindgen]
extern "C" {
    /// Puts `text` on the clipboard. It throws outside a secure context, where there is no clipboard.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    async fn write_clipboard(text: &str) -> Result<JsValue, JsValue>;
}

/// Puts `text` on the clipboard, or else shows it to be copied by hand. Tells whether it is on the clipboard.
pub async fn copy(text: &str) -> bool {
    let copied = write_clipboard(text).await.is_ok();
    if !copied {
        window().prompt_with_message_and_default("Copy this:", text).ok();
    }
    copied
}
