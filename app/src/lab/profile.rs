//! A player's profile: its sentences, its charts and its worst moves.

use lab_wire::{Chart, ChartRow, Profile, Share, WorstMove};
use leptos::prelude::*;

use super::{Links, each};
use crate::viewer::{diagram, mock_label, remark, words::sentence};

/// The section of a page that shows a profile. `is_reviewing` says whether the player's games are being reviewed now.
pub fn section(profile: &Profile, is_reviewing: bool, links: &Links) -> AnyView {
    let address = links.profile(&profile.player);
    let reviews = address.clone().filter(|_| !profile.complete).map(|address| match is_reviewing {
        true => view! {
            <progress aria-label="Games reviewed" value=profile.reviewed_games max=profile.examined_games></progress>
        }
        .into_any(),
        false => view! {
            <form method="post" action=address><button class="primary">"Review the games with Stockfish"</button></form>
        }
        .into_any(),
    });
    let rung = profile.rung.as_ref().map_or("", |rung| &rung.player);
    view! {
        <div class="profile" data-refresh=address.filter(|_| is_reviewing) data-slow>
            <section class="card" aria-label="Profile">
                {each(&profile.summary, |text| view! { <p class="finding"><bdi>{text.clone()}</bdi></p> })}
                {profile.mock.then(mock_label)}
                {each(profile.remarks(), |text| view! { <p><bdi>{text}</bdi></p> })}
                <p class="muted">{profile.basis()}</p>
                {reviews}
            </section>
            <div class="charts">{each(profile.charts(), |one| chart(one, rung))}</div>
            {(!profile.worst_moves.is_empty()).then(|| view! {
                <section class="card"><h3>"Worst moves"</h3> <div class="worst-moves">{each(&profile.worst_moves, |worst| worst_move(worst, links))}</div></section>
            })}
        </div>
    }
    .into_any()
}

/// The page of a player who has no row on the leaderboard.
pub fn page(profile: &Profile, is_reviewing: bool, links: &Links) -> AnyView {
    view! {
        <div class="match">
            <div class="title"><h2><bdi>{profile.player.clone()}</bdi></h2></div>
            {section(profile, is_reviewing, links)}
        </div>
    }
    .into_any()
}

fn chart(Chart { title, rows }: Chart, rung: &str) -> AnyView {
    let line = |ChartRow { label, own, peer }| {
        view! {
            <dt>{sentence(&label)}</dt>
            <dd>{bar(own, "own", String::new())} {peer.map(|peer| bar(peer, "peer", format!("{rung}: ")))}</dd>
        }
    };
    view! { <section class="card"><h3>{title}</h3> <dl>{each(rows, line)}</dl></section> }.into_any()
}

/// A bar for one share. The line across its end is the interval.
fn bar(figure: Share, class: &'static str, label: String) -> AnyView {
    let [share, low, high] =
        [figure.share, figure.low, figure.high].map(|part| format!("{:.1}%", 100.0 * part.unwrap_or(0.0)));
    view! {
        <div class=format!("share {class}")>
            <svg aria-hidden="true"><rect width=share height="100%"></rect><line x1=low x2=high y1="50%" y2="50%"></line></svg>
            <small>{format!("{label}{figure}")}</small>
        </div>
    }
    .into_any()
}

fn worst_move(worst: &WorstMove, links: &Links) -> AnyView {
    let refutation =
        worst.reason.iter().flat_map(|reason| &reason.arrows).map(|arrow| (arrow.as_str(), "red"));
    let arrows = refutation.chain([(worst.best_uci.as_str(), "better")]).collect();
    view! {
        <article>
            {diagram(&worst.fen, &worst.uci, arrows)}
            <div>
                <h4><a href=links.game_at(&worst.game, worst.ply)><bdi>{worst.title()}</bdi></a></h4>
                <p>{worst.explanation()}</p>
                {worst.reasoning.clone().map(|text| remark("thought", "Reasoning", text))}
            </div>
        </article>
    }
    .into_any()
}
