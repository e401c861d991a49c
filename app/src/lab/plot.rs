//! Elo with its interval, and a sequential test, game by game.

use lab_wire::{Estimate, SprtStanding, elo_in_words};
use leptos::{either::Either, prelude::*};

use super::axis::Axis;

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 240.0;
/// The edges of the plotted area, which leave room for the labels.
const LEFT: f64 = 48.0;
const RIGHT: f64 = WIDTH - 10.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 26.0;

pub fn plot(history: &[(u32, Estimate)], is_rating: bool) -> impl IntoView + use<> {
    // The first intervals are vast, and would flatten all that follows.
    let settled =
        history[history.len() / 4..].iter().flat_map(|(_, at)| [at.elo, at.elo_low, at.elo_high]).flatten();
    let range =
        settled.map(|elo| (elo, elo)).reduce(|(least, most), (elo, _)| (least.min(elo), most.max(elo)));
    let (Some((least, most)), [(first, _), .., (last, latest)]) = (range, history) else {
        return Either::Left(
            view! { <p class="muted empty">"The plot of Elo begins once the games bound it."</p> },
        );
    };

    let (least, most) = if is_rating { (least, most) } else { (least.min(0.0), most.max(0.0)) };
    let axis = Axis::around(least, most);
    let Axis { least, most, .. } = axis;
    let x = |games: u32| LEFT + (RIGHT - LEFT) * f64::from(games - first) / f64::from(last - first);
    let y = |elo: f64| BOTTOM - (BOTTOM - TOP) * axis.share(elo);
    let point = |games: u32, elo: f64| format!("{:.1},{:.1} ", x(games), y(elo));

    let line: String = history.iter().filter_map(|&(games, at)| Some(point(games, at.elo?))).collect();
    let highs = history.iter().map(|&(games, at)| point(games, at.elo_high.unwrap_or(most)));
    let band: String = highs
        .chain(history.iter().rev().map(|&(games, at)| point(games, at.elo_low.unwrap_or(least))))
        .collect();

    let tick = |elo: f64| {
        view! {
            <line class=if elo == 0.0 { "zero" } else { "grid" } x1=LEFT x2=RIGHT y1=y(elo) y2=y(elo)></line>
            <text x={LEFT - 6.0} y={y(elo) + 4.0} text-anchor="end">{(elo as i64).to_string()}</text>
        }
    };
    let label =
        format!("Elo with its 95% interval; after {last} games it is {}", elo_in_words(*latest, !is_rating));
    Either::Right(view! {
        <svg class="plot" viewBox=format!("0 0 {WIDTH} {HEIGHT}") role="img" aria-label=label>
            <polygon class="band" points=band></polygon>
            {axis.ticks().map(tick).collect_view()}
            <polyline points=line></polyline>
            <text x=LEFT y={HEIGHT - 6.0}>{first.to_string()}</text>
            <text x={LEFT.midpoint(RIGHT)} y={HEIGHT - 6.0} text-anchor="middle">"Elo and its 95% interval, by games played"</text>
            <text x=RIGHT y={HEIGHT - 6.0} text-anchor="end">{last.to_string()}</text>
        </svg>
    })
}

/// Plots a sequential test's log-likelihood ratio by games played. The test ends where the path leaves the two bounds.
pub fn llr_plot(
    path: &[(u32, f64)],
    &SprtStanding { llr, lower, upper, .. }: &SprtStanding,
) -> Option<AnyView> {
    let last = path.last()?.0;
    let ratios = path.iter().map(|&(_, llr)| llr);
    let least = ratios.clone().fold(lower, f64::min);
    let most = ratios.fold(upper, f64::max);
    let y = |llr: f64| BOTTOM - (BOTTOM - TOP) * (llr - least) / (most - least);
    let point = |&(games, llr): &(u32, f64)| {
        format!("{:.1},{:.1} ", LEFT + (RIGHT - LEFT) * f64::from(games) / f64::from(last), y(llr))
    };
    let line: String = [(0, 0.0)].iter().chain(path).map(point).collect();

    let level = |(llr, class, meaning, offset): (f64, &'static str, &'static str, f64)| {
        view! {
            <line class=class x1=LEFT x2=RIGHT y1=y(llr) y2=y(llr)></line>
            <text x={LEFT - 6.0} y={y(llr) + 4.0} text-anchor="end">{format!("{llr:.2}")}</text>
            <text x={LEFT + 4.0} y={y(llr) + offset}>{meaning}</text>
        }
    };
    let levels = [
        (upper, "zero", "H1 is accepted", 14.0),
        (0.0, "grid", "", 0.0),
        (lower, "zero", "H0 is accepted", -5.0),
    ];

    let plot = view! {
        <svg class="plot" viewBox=format!("0 0 {WIDTH} {HEIGHT}") role="img" aria-label=format!("The log-likelihood ratio; after {last} games it is {llr:.2}")>
            {levels.into_iter().map(level).collect_view()}
            <polyline points=line></polyline>
            <text x={LEFT.midpoint(RIGHT)} y={HEIGHT - 6.0} text-anchor="middle">"The log-likelihood ratio, by games played"</text>
            <text x=RIGHT y={HEIGHT - 6.0} text-anchor="end">{last}</text>
        </svg>
    };
    Some(plot.into_any())
}
