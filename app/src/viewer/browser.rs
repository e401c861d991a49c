//! Small helpers over the browser's own API. Only effects and event handlers may call them.

use gloo_net::http::Request;
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use wasm_bindgen::{convert::FromWasmAbi, prelude::*};
use web_sys::{EventTarget, Storage};

use crate::wire::{ApiError, ErrorCode};

/// Runs once the page is alive in the browser, and never on the server.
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

/// `None` where the browser forbids it.
pub fn local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn unreachable<E>(_cause: E) -> ApiError {
    ErrorCode::Unreachable.saying("the server cannot be reached")
}

pub async fn fetch_text(url: &str, token: Option<&str>) -> Result<String, ApiError> {
    let request = token.into_iter().fold(Request::get(url), |request, token| {
        request.header("Authorization", &format!("Bearer {token}"))
    });
    let response = request.send().await.map_err(unreachable)?;
    let body = response.text().await.map_err(unreachable)?;
    if response.ok() { Ok(body) } else { Err(parse(&body)?) }
}

pub async fn fetch<T: DeserializeOwned>(url: &str) -> Result<T, ApiError> {
    parse(&fetch_text(url, None).await?)
}

pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T, ApiError> {
    serde_json::from_str(json)
        .map_err(|_| ErrorCode::Unreachable.saying("the server's answer cannot be read"))
}

#[wasm_bindgen]
extern "C" {
    /// Throws outside a secure context, where there is no clipboard.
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
