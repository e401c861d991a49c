//! What the analysis board shows of a player's answer, or of a person's try.

use game::Dollars;
use jev::Judgement;
use leptos::prelude::*;
use wire::{ReviewedPly, Verdict, study::Opinion};

use super::each;
use crate::viewer::{
    mock_label, model_tries, remark,
    words::{harm, sentence},
};

const LISTED_CANDIDATES: usize = 5;

pub fn of_a_player(
    Opinion { player, played, fault, search, tries, judgement, usage, verdict }: Opinion,
) -> AnyView {
    let heading = played.map_or(format!("{player} has no move"), |(san, _)| format!("{player} plays {san}"));
    let is_mock = judgement.as_ref().is_some_and(Judgement::involves_mock);
    let cost = format!(
        "{}, for {} tokens in and {} out",
        Dollars(usage.cost_usd),
        usage.input_tokens,
        usage.output_tokens
    );

    let facts = [
        ("Stockfish", verdict.as_ref().map(verdict_in_words)),
        ("Own score", search.map(|(score, depth)| format!("{score} at depth {depth}"))),
        (
            "Judge",
            judgement.as_ref().and_then(|judgement| {
                wire::judgement_in_words(judgement).reduce(|all, more| format!("{all}. {more}"))
            }),
        ),
        ("Candidates", judgement.as_ref().map(candidates)),
        ("Cost", (usage.requests > 0 && !is_mock).then_some(cost)),
    ];
    view! {
        <h3><bdi>{heading}</bdi> {is_mock.then(mock_label)}</h3>
        {fault.map(|fault| remark("fault", "Error", sentence(&fault)))}
        {each(facts, |(label, text)| text.map(|text| remark("", label, text)))}
        {model_tries(tries, false, &mut |_| None)}
    }
    .into_any()
}

fn verdict_in_words(ply @ ReviewedPly { verdict, line, .. }: &ReviewedPly) -> String {
    match verdict {
        Verdict::Best => format!("The best move: {line}"),
        Verdict::Good => format!("A good move. It prefers {line}"),
        _ if let Some(reason) = &ply.reason => {
            format!("{}. {} Better is {line}", sentence(verdict.as_str()), reason.text)
        }
        _ => format!("{}: it {}. Better is {line}", sentence(verdict.as_str()), harm(ply)),
    }
}

fn candidates(judgement: &Judgement) -> String {
    let mut candidates: Vec<_> = judgement.candidates.iter().collect();
    candidates.sort_by(|one, other| other.composite.unwrap_or(0.0).total_cmp(&one.composite.unwrap_or(0.0)));
    let named = candidates.iter().take(LISTED_CANDIDATES).map(|candidate| {
        let composite = candidate.composite.map(|composite| format!(" ({composite:.2})"));
        format!("{}{}", candidate.san, composite.unwrap_or_default())
    });
    named.collect::<Vec<_>>().join(", ")
}

/// The verdict on a person's try. It does not give the better move away.
pub fn of_a_try(ply @ ReviewedPly { san, verdict, .. }: &ReviewedPly) -> AnyView {
    let text = match verdict {
        Verdict::Best => format!("Yes: {san} is the best move."),
        Verdict::Good => format!("Yes: {san} is good enough."),
        _ => {
            let reason = ply.reason.as_ref().filter(|reason| !reason.kind.is_a_miss());
            format!(
                "{san} {}. {}",
                harm(ply),
                reason.map_or("There is a better move.", |reason| &reason.text)
            )
        }
    };
    view! { <b>{text}</b> }.into_any()
}
