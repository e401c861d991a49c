//! The leaderboard, as the viewer and the static site show it.

use lab_wire::{HumanAnchor, Leaderboard, PoolSummary, Ranked, groups};
use leptos::prelude::*;

use super::{
    Links,
    axis::Axis,
    each, facts,
    field::{self, FormError},
    scrolling,
    standings::{legend, tables},
};
use crate::viewer::words::sentence;

const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 340.0;
const LEFT: f64 = 52.0;
const RIGHT: f64 = WIDTH - 36.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = HEIGHT - 42.0;
/// The height of a label.
const LINE: f64 = 16.0;
const LANDMARK_LENGTH: f64 = 32.0;

pub fn page(
    board: &Leaderboard,
    typed_anchor: Option<String>,
    refusal: Option<&str>,
    links: &Links,
) -> AnyView {
    const ANCHOR: &str = "anchor";
    let anchor =
        view! { <input name=ANCHOR value=typed_anchor placeholder="gnuchess:2=1500" autocomplete="off" /> };
    let fault = refusal.map(|text| FormError::at(ANCHOR, text.trim_start_matches("anchor: ")));
    view! {
        <div class="match">
            <div class="title">
                <h2>"Leaderboard"</h2>
                <form method="get" action="/leaderboard">
                    <input type="hidden" name="pool" value=board.pool.clone() />
                    {field::labelled("Anchor, as NAME=RATING", ANCHOR, anchor.into_any(), fault.as_ref())}
                    <button>"Move the scale"</button>
                </form>
            </div>
            {content(board, links)}
        </div>
    }
    .into_any()
}

pub fn content(board: &Leaderboard, links: &Links) -> AnyView {
    let tables = match board.players.is_empty() {
        true => view! { <p class="muted empty">"No game has been finished on these terms yet. Every finished game of a match, a rating or a tournament counts."</p> }.into_any(),
        false => ranking(board, links),
    };
    view! { <div class="ranking" data-refresh=links.fresh_table() data-slow>{pools(board, links)} {tables}</div> }.into_any()
}

/// Links to the pools, which are the sets of games that can be compared, if there are several.
fn pools(board: &Leaderboard, links: &Links) -> Option<AnyView> {
    let item = |PoolSummary { id, terms, games }: &PoolSummary| {
        let current = (*id == board.pool).then_some("page");
        Some(
            view! { <a href=links.pool(id)? title=terms.clone() aria-current=current>{format!("{id} · {}", game::counted(games, "game"))}</a> },
        )
    };
    let items: Vec<_> = board.pools.iter().filter_map(item).collect();
    (items.len() > 1).then(|| view! { <nav class="pools" aria-label="Pools">{items}</nav> }.into_any())
}

fn ranking(board: &Leaderboard, links: &Links) -> AnyView {
    let section = |title: &'static str, describe: &dyn Fn(&Ranked) -> Option<AnyView>| {
        let entry =
            |row: &Ranked| Some(view! { <dt><bdi>{row.player.clone()}</bdi></dt> <dd>{describe(row)?}</dd> });
        let entries: Vec<_> =
            board.players.iter().filter(|row| row.rung.is_none()).filter_map(entry).collect();
        (!entries.is_empty())
            .then(|| view! { <section class="card"><h3>{title}</h3> <dl>{entries}</dl></section> })
    };
    view! {
        {tables(&board.sections(), &|row| Some(links.player(&row.player)))}
        {section("What would establish the provisional rows", &|row| advice(row, links))}
        {legend()}
        {each(groups(&board.players), |group| against_cost(group, &board.human_anchors))}
        {section("Where they stand", &|row| Some(sentence(&row.place_in_words()?).into_any()))}
        {section("Identities, and how to repeat the run", &|row| Some(with_command(row.identity.clone()?, &row.repeat_command)))}
        {about(board, links)}
    }
    .into_any()
}

/// Why a row is provisional. The command that would establish it is left off a site, whose readers cannot run it.
pub(super) fn advice(row: &Ranked, links: &Links) -> Option<AnyView> {
    let command = match links {
        Links::Live { .. } => &row.command,
        Links::Site { .. } => &None,
    };
    Some(with_command(row.advice.clone()?, command))
}

fn with_command(text: String, command: &Option<String>) -> AnyView {
    view! { {text} {command.clone().map(|command| view! { <br /> <code>{command}</code> })} }.into_any()
}

/// What a reader needs to cite the table, or to check it.
pub(super) fn about(board: &Leaderboard, links: &Links) -> AnyView {
    let lines = vec![
        ("Made".into(), format!("On {}, by computer-chess {}", board.date, board.version)),
        ("Terms".into(), format!("{}. The pool's id is {}.", sentence(board.terms()), board.pool)),
        ("Games".into(), board.basis()),
        ("Method".into(), board.method.clone()),
    ];
    let files = [
        ("table.csv", "The table as CSV"),
        ("table.json", "The table as JSON"),
        ("games.pgn", "All games as PGN"),
    ];
    let download = |(file, label): (&'static str, &'static str)| view! { <a href=links.download(file) download=file>{label}</a> };
    view! {
        <section class="card"><h3>"About this table"</h3> {facts(lines)} <p class="downloads">{each(files, download)}</p></section>
    }
    .into_any()
}

/// The chart of rating against cost per game, with the costs on a scale of powers of ten.
fn against_cost(group: &[Ranked], anchors: &[HumanAnchor]) -> Option<AnyView> {
    let anchors = if group[0].group == 0 { anchors } else { &[] };
    let priced = group.iter().filter_map(|row| {
        Some((row, row.cost_per_game.filter(|&cost| cost > 0.0)?.log10(), row.quotable_elo()?))
    });

    let ratings =
        priced.clone().flat_map(|(row, ..)| [row.estimate.elo, row.estimate.elo_low, row.estimate.elo_high]);
    let axis = Axis::of(ratings.flatten().chain(anchors.iter().map(|anchor| anchor.elo)))?;
    let powers = priced.clone().map(|(_, power, _)| power);
    let least = powers.clone().reduce(f64::min)?.floor();
    let most = powers.reduce(f64::max)?.floor() + 1.0;
    let x = move |power: f64| LEFT + (RIGHT - LEFT) * (power - least) / (most - least);
    let y = move |elo: f64| BOTTOM - (BOTTOM - TOP) * axis.share(elo);

    let rating_tick = |elo: f64| {
        view! { <line class="grid" x1=LEFT x2=RIGHT y1=y(elo) y2=y(elo)></line> <text x={LEFT - 6.0} y={y(elo) + 4.0} text-anchor="end">{elo as i64}</text> }
    };
    let cost_tick = |power: i32| {
        let at = x(power.into());
        let label = format!("${:.*}", (-power).max(0) as usize, 10_f64.powi(power));
        view! { <line class="grid" x1=at x2=at y1=TOP y2=BOTTOM></line> <text x=at y={BOTTOM + 16.0} text-anchor="middle">{label}</text> }
    };

    let mut priced: Vec<_> = priced.collect();
    priced.sort_by(|(.., one), (.., other)| other.total_cmp(one));
    let label_heights = spread(priced.iter().map(|&(.., elo)| y(elo)).collect());
    let point = |((row, power, elo), label_y): ((&Ranked, f64, f64), f64)| {
        let low = row.estimate.elo_low.unwrap_or(axis.least);
        let high = row.estimate.elo_high.unwrap_or(axis.most);
        let (offset, side) = if x(power) > LEFT.midpoint(RIGHT) { (-16.0, "end") } else { (16.0, "start") };
        view! {
            <line class="interval" class:open=row.estimate.margin().is_none() x1=x(power) x2=x(power) y1=y(low) y2=y(high)></line>
            <line class="zero" x1=x(power) x2={x(power) + offset * 0.85} y1=y(elo) y2=label_y></line>
            <circle class:open=row.estimate.margin().is_none() cx=x(power) cy=y(elo) r="4.5"></circle>
            <text class="label" x={x(power) + offset} y={label_y + 4.0} text-anchor=side>{row.player.clone()}</text>
        }
    };

    let anchor_heights = spread(anchors.iter().rev().map(|anchor| y(anchor.elo)).collect());
    let landmark = |(anchor, label_y): (&HumanAnchor, f64)| {
        view! {
            <line class="human" x1=LEFT x2={LEFT + LANDMARK_LENGTH} y1=y(anchor.elo) y2=y(anchor.elo)></line>
            <text x={LEFT + LANDMARK_LENGTH + 4.0} y={label_y + 4.0}>{format!("{}: {}", anchor.player, anchor.among_people())}</text>
        }
    };

    let title = if group[0].group == 0 {
        "Rating against cost"
    } else {
        "Rating against cost, among players who stand apart"
    };
    let chart = view! {
        <section class="cost-chart">
            <h3>{title}</h3>
            <svg class="plot" viewBox=format!("0 0 {WIDTH} {HEIGHT}") role="img" aria-label="Each player's rating and interval, against the cost of a game">
                {each(axis.ticks(), rating_tick)}
                {each(least as i32..=most as i32, cost_tick)}
                {each(anchors.iter().rev().zip(anchor_heights), landmark)}
                {each(priced.into_iter().zip(label_heights), point)}
                <text x={LEFT.midpoint(RIGHT)} y={HEIGHT - 6.0} text-anchor="middle">"Cost per game"</text>
            </svg>
        </section>
    };
    Some(scrolling(title, chart))
}

/// Moves labels apart until each has a line of its own. `heights` run from the top of the chart down.
fn spread(mut heights: Vec<f64>) -> Vec<f64> {
    let line = LINE.min((BOTTOM - TOP) / heights.len() as f64);
    let mut highest = TOP;
    for height in &mut heights {
        *height = height.max(highest);
        highest = *height + line;
    }

    let mut lowest = BOTTOM - line / 2.0;
    for height in heights.iter_mut().rev() {
        *height = height.min(lowest);
        lowest = *height - line;
    }
    heights
}
