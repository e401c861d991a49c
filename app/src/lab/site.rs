//! The pages of the published site.

use lab_wire::{Career, Leaderboard, Profile};
use leptos::prelude::*;

use super::{Links, career, html, leaderboard, profile};
use crate::viewer::words::PRODUCT;

/// A whole page of the site around `content`. `root` leads from the page to the site's top.
pub(super) fn document(root: &'static str, title: String, content: impl FnOnce() -> AnyView) -> String {
    html(|| {
        view! {
            <!DOCTYPE html>
            <html lang="en">
                <head>
                    <meta charset="utf-8" />
                    <meta name="viewport" content="width=device-width, initial-scale=1" />
                    <meta name="color-scheme" content="light dark" />
                    <title>{title.clone()}</title>
                    <link rel="icon" href=format!("{root}icon.svg") type="image/svg+xml" />
                    <link rel="stylesheet" href=format!("{root}style.css") />
                </head>
                <body>
                    <header><h1><a href=format!("{root}index.html")><img src=format!("{root}icon.svg") alt="" width="28" height="28" /> {PRODUCT} " leaderboard"</a></h1></header>
                    <main class="matches"><div class="match"><div class="title"><h2><bdi>{title}</bdi></h2></div> {content()}</div></main>
                </body>
            </html>
        }
    })
}

pub fn index(board: &Leaderboard) -> String {
    document("", "Leaderboard".into(), || leaderboard::content(board, &Links::Site { root: "" }))
}

pub fn player(board: &Leaderboard, career: &Career, profile: Option<&Profile>) -> String {
    const ROOT: &str = "../../";
    let links = Links::Site { root: ROOT };
    document(ROOT, career.row.player.clone(), || {
        let profile = profile.map(|profile| profile::section(profile, false, &links));
        career::content(board, career, profile.into_any(), &links)
    })
}

/// The page at the address of a player's former name, which redirects to the player's present page.
pub fn former_name(former: &str, player: &str) -> String {
    const ROOT: &str = "../../";
    let address = Links::Site { root: ROOT }.player(player);
    document(ROOT, former.into(), || {
        view! {
            <p>"This player now stands as " <a href=address.clone()><bdi>{player.to_owned()}</bdi></a> "."</p>
            <meta http-equiv="refresh" content=format!("0; url={address}") />
        }
        .into_any()
    })
}
