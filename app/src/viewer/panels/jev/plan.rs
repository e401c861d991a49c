//! The strategist's plan, and whether planning has changed anything.

use jev::{Plan, Tally, Trigger};
use leptos::prelude::*;

use super::{mock_label, remark};
use crate::viewer::words;

pub fn block(plan: &Plan, depth: u8) -> impl IntoView + use<> {
    let name = words::sentence(&words::plain(plan.id.as_str()));
    let why = match plan.trigger {
        Trigger::NoPlan => "there was no plan",
        Trigger::PlanExpired => "the last plan had run its time",
        Trigger::PhaseChange => "the game entered a new phase",
        Trigger::PlanBroken => "the opponent broke the last plan",
        Trigger::EvalSwing => "the evaluation swung",
    };
    let made = format!(
        "at half-move {}, because {why}, with {} thinking; risk: {}",
        plan.made_at_ply, plan.thinking, plan.risk
    );
    let targets = Some(plan.targets.join(", ")).filter(|targets| !targets.is_empty());
    let facts = [
        ("Targets", targets),
        ("The opponent", plan.opponent_plan.clone()),
        ("Made", Some(made)),
        ("So far", Some(tally(plan.tally, depth))),
    ];
    view! {
        <section class="plan" aria-label="Plan">
            <h3>{format!("Plan: {name}")} {plan.mock.then(mock_label)}</h3>
            <p dir="auto">{plan.commentary.clone()}</p>
            {facts.into_iter().filter_map(|(label, text)| Some(remark("", label, text?))).collect_view()}
        </section>
    }
}

fn tally(
    Tally { moves, moves_under_plan, departures, departure_cost_cp, reviews }: Tally,
    depth: u8,
) -> String {
    let effect = match departure_cost_cp.checked_div(departures as i32) {
        Some(cost) => format!(
            "{departures} departed from the search's first choice, costing {} each by its depth-{depth} scores",
            words::pawns(cost)
        ),
        None => "none departed from the search's first choice".into(),
    };
    format!("{moves_under_plan} of {moves} moves under a plan · {effect} · reviews: {reviews}")
}
