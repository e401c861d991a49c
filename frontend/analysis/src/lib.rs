//! The browser's entry point on the analysis board, whose code a player's page need not load.

#![cfg(target_arch = "wasm32")]

#[wasm_bindgen::prelude::wasm_bindgen(start)]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    app::viewer::hydrate_analysis();
}
