//! The browser's entry point.

#![cfg(target_arch = "wasm32")]

#[wasm_bindgen::prelude::wasm_bindgen(start)]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    app::viewer::hydrate();
    // cargo-leptos builds one program for all pages.
    if option_env!("LEPTOS_OUTPUT_NAME").is_some() {
        app::viewer::hydrate_analysis();
    }
}
