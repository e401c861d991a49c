//! Tables of many players.

use lab_wire::{HumanAnchor, Line, PairingReport, Ranked, Score, Section, TournamentReport};
use leptos::prelude::*;

use super::{axis::Axis, each, scrolling};
use crate::viewer::mock_label;

/// Where a player's name leads, if anywhere.
pub type RowLink<'a> = &'a dyn Fn(&Ranked) -> Option<String>;

pub fn tables(sections: &[Section], links: RowLink) -> AnyView {
    each(sections, |section| {
        let ends = section
            .rows
            .iter()
            .flat_map(|(_, row)| [row.estimate.elo, row.estimate.elo_low, row.estimate.elo_high]);
        let axis = Axis::of(ends.flatten());
        let mut columns = section.columns().into_iter();
        let column = |name: &'static str| view! { <th>{name}</th> };
        let line = |line: Line| match line {
            Line::Row(number, ranked) => row(number, ranked, section.cells(ranked), axis, links(ranked)),
            Line::Anchor(anchor) => landmark(anchor, section.columns().len()),
        };

        let table = view! {
            <table class="standings">
                <thead><tr>
                    <th>"#"</th> <th>"Player"</th>
                    {each(columns.by_ref().take(2), column)}
                    <td class="drawn"></td>
                    {each(columns, column)}
                </tr></thead>
                <tbody>{each(section.lines(), line)}</tbody>
            </table>
        };
        view! {
            <div class="group">
                {section.title.map(|title| view! { <h3>{title}</h3> })}
                <p class="muted">{section.scale.clone()}</p>
                {scrolling(section.title.unwrap_or("Standings"), table)}
            </div>
        }
    })
}

fn row(
    place: Option<usize>,
    ranked: &Ranked,
    cells: Vec<String>,
    axis: Option<Axis>,
    link: Option<String>,
) -> AnyView {
    let mut cells = cells.into_iter();
    let cell = |text: String| view! { <td>{text}</td> };
    let games = link.as_ref().map(|link| format!("{link}#games"));
    let score = ranked.score.to_string();
    let cell_or_score = |text: String| match games.clone().filter(|_| text == score) {
        Some(games) => view! { <td><a href=games>{text}</a></td> }.into_any(),
        None => cell(text).into_any(),
    };

    let name = view! { <bdi title=ranked.identity.clone()>{ranked.player.clone()}</bdi> };
    let name = match link {
        Some(link) => view! { <a href=link>{name}</a> }.into_any(),
        None => name.into_any(),
    };
    view! {
        <tr class:rung=ranked.rung.is_some()>
            <td>{place}</td>
            <th scope="row">{name} " " {ranked.mock.then(mock_label)} {ranked.rung.map(|_| view! { <small>"ladder"</small> })}</th>
            {each(cells.by_ref().take(2), cell)}
            <td class="drawn">{axis.and_then(|axis| interval(ranked, axis))}</td>
            {each(cells, cell_or_score)}
        </tr>
    }
    .into_any()
}

fn landmark(anchor: &HumanAnchor, columns: usize) -> AnyView {
    view! {
        <tr class="rung landmark">
            <td></td>
            <th scope="row">{anchor.player} " " <small>"landmark"</small></th>
            <td>{anchor.elo}</td>
            <td colspan=columns>{format!("Its bot has {}", anchor.among_people())}</td>
        </tr>
    }
    .into_any()
}

/// Draws a row's rating and its interval. An end that no game bounds runs off the edge.
fn interval(Ranked { estimate, provisional, group, .. }: &Ranked, axis: Axis) -> Option<AnyView> {
    let x = |elo: f64| format!("{:.1}%", 100.0 * axis.share(elo));
    let low = estimate.elo_low.unwrap_or(axis.least);
    let high = estimate.elo_high.unwrap_or(axis.most);
    let class = (*provisional && *group == 0 || estimate.margin().is_none()).then_some("open");
    let middle = x(estimate.elo.or(estimate.elo_low).or(estimate.elo_high)?);
    Some(view! { <svg aria-hidden="true"><line class=class x1=x(low) x2=x(high) y1="50%" y2="50%"></line><circle class=class cx=middle cy="50%" r="4"></circle></svg> }.into_any())
}

pub fn legend() -> AnyView {
    view! {
        <p class="muted">
            "“Above next” is the chance that a player is stronger than the one below it; two intervals can overlap and that still be high. "
            "“Score” counts wins, draws and losses, “Legal moves” the answers that held a legal move, and “Forfeits” the games lost by bad answers, a crash or the clock. Puzzles have no part in Elo."
        </p>
    }
    .into_any()
}

pub fn crosstable(report: &TournamentReport) -> AnyView {
    let cell = |met: Option<(Score, &PairingReport)>| match met {
        Some((score, pairing)) => {
            let won = score.wins > score.losses;
            let lost = score.wins < score.losses;
            let link = pairing.id.as_ref().map(|id| format!("/matches/{id}"));
            view! { <td class:won=won class:lost=lost><a href=link title=score.to_string()>{score.out_of()}</a></td> }.into_any()
        }
        None => view! { <td class="unmet"></td> }.into_any(),
    };
    let row = |((place, ranked), cells): ((usize, &Ranked), Vec<_>)| {
        view! { <tr><td>{place}</td> <th scope="row"><bdi>{ranked.player.clone()}</bdi></th> {each(cells, cell)}</tr> }
    };
    let table = view! {
        <table class="crosstable">
            <thead><tr><th>"#"</th> <th>"Points against"</th> {each(1..=report.standings.len(), |place| view! { <th>{place}</th> })}</tr></thead>
            <tbody>{each((1..).zip(&report.standings).zip(report.crosstable()), row)}</tbody>
        </table>
    };
    scrolling("Crosstable", table)
}
