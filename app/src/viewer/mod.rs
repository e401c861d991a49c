//! The pages of port 5004: rendered on the server, then brought to life in the browser.

pub mod actions;
mod appearance;
mod board;
mod browser;
mod feed;
mod keyring;
mod network;
mod pages;
mod panels;
mod scope;
mod session;
mod sound;
mod storage;
pub mod words;

use leptos::prelude::*;
pub use pages::listed_board;
pub use panels::mock_label;
#[cfg(feature = "ssr")]
pub use panels::model::account::{html as model_account, one_try as model_try};
use serde::{Deserialize, Serialize};
use wire::{Catalogue, EngineSetting, GameId, Lists, ModelModes, Quality, Scene, Search, Sides};

const BOOT_ELEMENT: &str = "boot";

/// All that a page is rendered from. It travels inside the page, so the browser starts from the same facts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Boot {
    /// Where this build's files are served. It changes with every upgrade.
    pub assets: String,
    pub catalogue: Catalogue,
    pub models: ModelModes,
    /// The operator's own players.
    pub named: Vec<String>,
    pub page: Page,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Page {
    /// `game` is `None` on the main table.
    Play {
        game: Option<GameId>,
        scene: Option<Box<Scene>>,
        sticky: Sides<EngineSetting>,
        quality: Quality,
    },
    Games {
        lists: Lists,
        search: Search,
    },
    /// The server has rendered it whole.
    Lab {
        is_leaderboard: bool,
        #[serde(skip)]
        html: String,
    },
    Trouble {
        message: String,
    },
}

#[derive(Clone)]
struct NamedPlayers(Vec<String>);

/// The whole HTML document.
pub fn render(boot: Boot) -> String {
    // With every "<" escaped, nothing that a player wrote can end the script element.
    let json = serde_json::to_string(&boot).unwrap_or_default().replace('<', "\\u003c");
    let file = |name: &str| format!("{}/{name}", boot.assets);
    let (style, icon, loader) = (file("style.css"), file("icon.svg"), file("boot.js"));
    let script = file("viewer.js");
    Owner::new().with(|| {
        let document = view! {
            <!DOCTYPE html>
            <html lang="en">
                <head>
                    <meta charset="utf-8" />
                    <meta name="viewport" content="width=device-width, initial-scale=1" />
                    <meta name="color-scheme" content="light dark" />
                    <title>{words::PRODUCT}</title>
                    <link rel="icon" href=icon type="image/svg+xml" />
                    <link rel="stylesheet" href=style />
                    <link rel="modulepreload" href=script />
                    <script type="application/json" id=BOOT_ELEMENT inner_html=json></script>
                    <script type="module" src=loader></script>
                </head>
                <body>
                    <pages::App boot />
                </body>
            </html>
        };
        document.to_html()
    })
}

/// Takes over the document that [`render`] made.
#[cfg(feature = "hydrate")]
pub fn hydrate() {
    let json = document().get_element_by_id(BOOT_ELEMENT).and_then(|element| element.text_content());
    match network::parse::<Boot>(&json.unwrap_or_default()) {
        Ok(boot) => leptos::mount::hydrate_body(move || view! { <pages::App boot /> }),
        Err(error) => leptos::logging::error!("the page's data cannot be read: {error}"),
    }
}
