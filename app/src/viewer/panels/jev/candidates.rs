//! Every move that Jev considered, with its numbers.

use jev::{Candidate, Judgement, Signal};
use leptos::prelude::*;
use shakmaty::uci::UciMove;

use crate::viewer::{browser::bring_into_view, session::Session, words::percent};

/// From this many centipawns on, a search's score stands for a mate.
const LARGEST_LEAD_CP: i32 = 20_000;

pub fn list(session: Session, ply: usize, judgement: &Judgement) -> impl IntoView + use<> {
    let is_scored = |&signal: &Signal| {
        judgement.candidates.iter().any(|candidate| candidate.dimensions[signal].is_some())
    };
    let dimensions: Vec<_> = Signal::ALL.iter().copied().filter(is_scored).collect();
    let mut candidates: Vec<_> = judgement.candidates.iter().collect();
    candidates.sort_unstable_by_key(|candidate| {
        (!candidate.chosen, (candidate.composite.unwrap_or(0.0) * -1e4) as i32, candidate.search_rank)
    });
    let legend =
        dimensions.iter().map(|signal| view! { <span data-signal=signal.as_str()>{signal.label()}</span> });
    view! {
        <p class="legend">{legend.collect_view()}</p>
        <div class="candidate heads" aria-hidden="true">
            <span>"Move"</span> <span>"Search"</span> <span>"Choice"</span> <span>"Scores"</span> <span>"Composite"</span>
        </div>
        <ol aria-label="Candidates">{candidates.into_iter().map(|candidate| row(session, ply, candidate, &dimensions)).collect_view()}</ol>
    }
}

fn row(session: Session, ply: usize, candidate: &Candidate, dimensions: &[Signal]) -> impl IntoView + use<> {
    let uci = candidate.uci.parse().unwrap_or(UciMove::Null);
    let chosen = candidate.chosen;
    let is_tried = move || session.trial() == Some((ply, uci));
    let preview = move |_| {
        if chosen || is_tried() {
            session.look_at(ply)
        } else {
            session.try_out(ply, uci)
        }
        // On a narrow screen this panel lies below the board.
        if let Ok(Some(board)) = document().query_selector(".board-frame") {
            bring_into_view(&board);
        }
    };

    let bar = |&signal: &Signal| {
        let score = candidate.dimensions[signal];
        let label = format!("{}: {}", signal.label(), score.map_or("no answer".into(), percent));
        view! { <span role="img" aria-label=label.clone() title=label data-signal=signal.as_str() style=format!("--score:{}", percent(score.unwrap_or(0.0)))></span> }
    };
    let lead = match candidate.search_cp {
        LARGEST_LEAD_CP.. => "mates".into(),
        lead if lead <= -LARGEST_LEAD_CP => "mated".into(),
        lead => format!("{:+.2}", f64::from(lead) / 100.0),
    };
    let audit = candidate.audit.map(|mark| format!("audit {}", percent(mark)));
    let tags = chosen.then(|| "played".into()).into_iter().chain(candidate.tags.clone()).chain(audit);
    view! {
        <li>
            <button class="candidate" class:chosen=chosen aria-pressed=move || is_tried().to_string() on:click=preview>
                <b>{candidate.san.clone()}</b>
                <span>{format!("#{} {lead}", candidate.search_rank)}</span>
                <span>{candidate.choice_probability.map_or("–".into(), percent)}</span>
                <span class="bars">{dimensions.iter().map(bar).collect_view()}</span>
                <b>{candidate.composite.map_or("–".into(), |composite| format!("{composite:.2}"))}</b>
                <small>{tags.collect::<Vec<_>>().join(" · ")}</small>
            </button>
        </li>
    }
}
