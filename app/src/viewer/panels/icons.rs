//! Line icons on a grid of 24.

use leptos::prelude::*;

pub const FIRST: &str = "M6 5v14M18 6l-7 6 7 6";
pub const BACK: &str = "M15 6l-7 6 7 6";
pub const FORWARD: &str = "M9 6l7 6-7 6";
pub const LAST: &str = "M18 5v14M6 6l7 6-7 6";
pub const FLIP: &str = "M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4";
pub const THREATS: &str = "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14M12 2v6M12 16v6M2 12h6M16 12h6";
pub const COPY: &str = "M9 9h11v11H9zM5 15H4V4h11v1";
pub const SETTINGS: &str =
    "M4 7h8M18 7h2M4 17h2M12 17h8M15 4a3 3 0 1 0 0 6 3 3 0 0 0 0-6M9 14a3 3 0 1 0 0 6 3 3 0 0 0 0-6";
pub const UNDO: &str = "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-2";
pub const REDO: &str = "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h2";
pub const CLOSE: &str = "M6 6l12 12M18 6L6 18";

#[component]
pub fn IconButton(icon: &'static str, label: &'static str) -> impl IntoView {
    view! {
        <button type="button" class="icon" aria-label=label title=label>
            <svg viewBox="0 0 24 24" aria-hidden="true"><path d=icon /></svg>
        </button>
    }
}
