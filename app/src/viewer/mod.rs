//! The pages of port 5004: rendered on the server, then brought to life in the browser.

pub mod actions;
mod analysis;
mod appearance;
mod board;
mod browser;
mod feed;
mod keyring;
mod maia;
mod network;
mod pages;
mod panels;
mod scope;
mod session;
mod sound;
mod storage;
pub mod words;

pub use analysis::StudyStart;
#[cfg(feature = "ssr")]
pub use board::diagram;
use game::MaiaRating;
use leptos::{either::Either, prelude::*};
pub use pages::listed_board;
#[cfg(feature = "ssr")]
pub use panels::model::account::{html as model_account, tries_with as model_tries};
pub use panels::{mock_label, remark};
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
    /// The networks of Maia's that the server has.
    pub maias: Vec<MaiaRating>,
    pub page: Page,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Page {
    /// One game's page. `game` is `None` on the main table.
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
    Analysis(StudyStart),
    /// A page of the lab, which the server has rendered whole.
    Lab {
        is_leaderboard: bool,
        #[serde(skip)]
        html: String,
    },
    Trouble {
        message: String,
    },
}

impl Boot {
    /// Whether the page is the analysis board, which has a WASM of its own.
    fn is_analysis(&self) -> bool {
        matches!(self.page, Page::Analysis(_))
    }
}

#[derive(Clone)]
struct NamedPlayers(Vec<String>);

/// Renders a page as a whole HTML document.
pub fn render(boot: Boot) -> String {
    // With every "<" escaped, nothing that a player wrote can end the script element.
    let json = serde_json::to_string(&boot).unwrap_or_default().replace('<', "\\u003c");
    let file = |name: &str| format!("{}/{name}", boot.assets);
    let style = file("style.css");
    let icon = file("icon.svg");
    let loader = file("boot.js");
    let is_analysis = boot.is_analysis();
    let script = file(if is_analysis { "analysis.js" } else { "viewer.js" });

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
                    {if is_analysis { Either::Left(pages::analysis_app(boot)) } else { Either::Right(pages::app(boot)) }}
                </body>
            </html>
        };
        document.to_html()
    })
}

/// Takes over a document that [`render`] made, unless it is the analysis board.
#[cfg(feature = "hydrate")]
pub fn hydrate() {
    if let Some(boot) = embedded_boot().filter(|boot| !boot.is_analysis()) {
        leptos::mount::hydrate_body(move || pages::app(boot));
    }
}

#[cfg(feature = "hydrate")]
pub fn hydrate_analysis() {
    if let Some(boot) = embedded_boot().filter(Boot::is_analysis) {
        leptos::mount::hydrate_body(move || pages::analysis_app(boot));
    }
}

#[cfg(feature = "hydrate")]
fn embedded_boot() -> Option<Boot> {
    let json = document().get_element_by_id(BOOT_ELEMENT).and_then(|element| element.text_content());
    network::parse(&json.unwrap_or_default())
        .inspect_err(|error| leptos::logging::error!("the page's data cannot be read: {error}"))
        .ok()
}
