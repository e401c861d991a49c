//! The planner's part: when it is asked, what of its answer is believed, and what a plan changes.

use game::{excerpt, role_name, value};
use serde_json::{Value, json};
use shakmaty::{Chess, Position, Role, Square};
use tokio::time::Instant;

use super::{Turn, facts, judge_session::JudgeSession, questions, rounded, shortlist::Shortlist};
use crate::{
    Judgement, Mode, PerSignal, Phase, Plan, Signal, Tally, Trigger,
    judgement::capped,
    presets::{self, Planning},
    services::{Brief, Planner},
};

const LONGEST_COMMENTARY: usize = 320;

/// Puts the plan in force and its weights into the record, and gives the dimensions to ask the judge about.
pub async fn steer(session: &mut JudgeSession<'_>, planner: &Planner, is_forced: bool) -> Vec<Signal> {
    let shortlist = session.shortlist;
    let record = &mut session.record;
    let planning = shortlist.turn.strategy.preset.recipe().planning;
    let own: Vec<_> = record.weights.weighted().filter(|signal| signal.is_dimension()).collect();
    if planning == Planning::None {
        return own;
    }
    if planner.mode() == Mode::Off {
        record
            .notes
            .push("No planner is configured, so the base preset played; GEMINI_API_KEY turns it on.".into());
        return own;
    }

    record.plan = shortlist.turn.past.last().and_then(|last| last.plan.clone());
    if let Some(trigger) = trigger(shortlist, record.plan.as_ref())
        && !is_forced
    {
        let reviewed = review(session, planner, trigger).await;
        let record = &mut session.record;
        match reviewed {
            Ok(plan) => record.plan = Some(plan),
            Err(fault) => {
                let rest =
                    if record.plan.is_some() { "the last plan stays" } else { "the base preset played" };
                record.notes.push(format!("The planner's review failed, so {rest}."));
                record.errors.push(fault);
            }
        }
    }

    let record = &mut session.record;
    let Some(plan) = &record.plan else { return own };
    if planning == Planning::Full {
        record.weights = shifted(record.weights, plan.weight_deltas);
    }

    let among_own =
        |wanted: &[Signal]| own.iter().copied().filter(|dimension| wanted.contains(dimension)).collect();
    [among_own(&plan.ask_jev), among_own(plan.id.profile().0)]
        .into_iter()
        .find(|asked: &Vec<_>| !asked.is_empty())
        .unwrap_or(own)
}

/// Applies a plan's shifts. They are always added to the seat's own weights, so they never pile up; and what the seat
/// does not weigh stays at nothing.
fn shifted(weights: PerSignal, deltas: PerSignal) -> PerSignal {
    let shift = |signal| {
        (signal, rounded((weights[signal].unwrap_or(0.0) + deltas[signal].unwrap_or(0.0)).clamp(0.0, 1.0)))
    };
    weights.iter().chain(weights.weighted().map(shift)).collect()
}

fn trigger(shortlist: &Shortlist, plan: Option<&Plan>) -> Option<Trigger> {
    let Some(plan) = plan else { return Some(Trigger::NoPlan) };
    let age = shortlist.turn.ply.saturating_sub(plan.made_at_ply);
    let swing = (capped(shortlist.best.score.centipawns()) - plan.made_at_cp).abs();
    let triggers = [
        (Trigger::PlanExpired, age >= plan.review_after_plies),
        (Trigger::PhaseChange, phase(&shortlist.position) != plan.made_in),
        (
            Trigger::PlanBroken,
            shortlist.turn.last_landing.is_some_and(|square| plan.targets.contains(&square.to_string())),
        ),
        (Trigger::EvalSwing, swing >= presets::SWING_CP && age >= presets::SWING_AFTER_PLIES),
    ];
    triggers.into_iter().find_map(|(trigger, fires)| fires.then_some(trigger))
}

/// Tells the game's phase by counting, because the judge's own answer flickers from move to move.
fn phase(position: &Chess) -> Phase {
    let board = position.board();
    let pieces = board.iter().filter(|(_, piece)| piece.role != Role::Pawn);
    let material: u32 = pieces.filter_map(|(_, piece)| value(piece.role)).map(u32::from).sum();
    let is_early = position.fullmoves().get() <= presets::OPENING_MOVES
        && board.occupied().count() >= presets::OPENING_MEN;
    match material {
        ..=presets::ENDGAME_MATERIAL => Phase::Endgame,
        presets::OPENING_MATERIAL.. if is_early => Phase::Opening,
        _ => Phase::Middlegame,
    }
}

async fn review(session: &mut JudgeSession<'_>, planner: &Planner, trigger: Trigger) -> Result<Plan, String> {
    let shortlist = session.shortlist;
    let brief = Brief {
        instructions: questions::planner_instructions(),
        situation: situation(shortlist, trigger, &session.record),
        schema: questions::plan_schema(),
        thinking: trigger.thinking(),
    };
    // Half of the move's time, so that a slow planner leaves the judge some.
    let deadline = shortlist.deadline - shortlist.deadline.saturating_duration_since(Instant::now()) / 2;
    let asked = planner.clone();
    let thinking = brief.thinking;
    let request = async move { asked.ask(&brief, deadline).await };
    let reply = session.request(request, deadline).await.map_err(|failure| failure.to_string())?;

    let record = &mut session.record;
    record.usage += reply.usage;
    let answer = reply.content.map_err(|failure| failure.to_string())?;

    let id = word(&answer["plan"])
        .ok_or_else(|| format!("planner: {} is not a plan", excerpt(&answer["plan"].to_string())))?;
    let life = answer["review_after_plies"].as_f64().map_or(presets::USUAL_PLAN_LIFE, |plies| plies as usize);
    let targets = distinct::<Square>(&answer["targets"]).into_iter().take(presets::MOST_TARGETS);
    let shift = |&signal: &Signal| {
        let most = presets::LARGEST_WEIGHT_SHIFT;
        Some((signal, rounded(answer["weight_deltas"][signal.as_str()].as_f64()?.clamp(-most, most))))
    };
    let plan = Plan {
        id,
        mock: planner.mode() == Mode::Mock,
        model: reply.model,
        risk: word(&answer["risk"]).unwrap_or_default(),
        targets: targets.map(|square| square.to_string()).collect(),
        weight_deltas: Signal::ALL.iter().filter_map(shift).collect(),
        ask_jev: distinct(&answer["ask_jev"]),
        commentary: prose(&answer["commentary"]).unwrap_or_default(),
        opponent_plan: prose(&answer["opponent_plan"]),
        review_after_plies: life.clamp(1, presets::LONGEST_PLAN_LIFE),
        trigger,
        thinking,
        made_at_ply: shortlist.turn.ply,
        made_at_cp: capped(shortlist.best.score.centipawns()),
        made_in: phase(&shortlist.position),
        tally: Tally::default(),
    };
    record.notes.extend(misgivings(&plan, record.weights));
    Ok(plan)
}

fn misgivings(plan: &Plan, weights: PerSignal) -> Vec<String> {
    let is_touched = |signal: &Signal| {
        plan.ask_jev.contains(signal) || plan.weight_deltas[*signal].is_some_and(|shift| shift != 0.0)
    };
    let unweighed =
        Signal::ALL.iter().copied().filter(is_touched).filter(|&signal| weights[signal] <= Some(0.0));
    let unsuited = !plan.id.profile().1.contains(&plan.made_in);
    unweighed
        .map(|signal| format!("The plan's {signal} was dropped: this seat does not weigh it."))
        .chain(unsuited.then(|| format!("The plan {} is unusual in the {}.", plan.id, plan.made_in)))
        .collect()
}

/// What the planner is shown. It has the evaluation, since planning around it is the point, and no list of moves to be
/// tempted by.
fn situation(shortlist: &Shortlist, trigger: Trigger, record: &Judgement) -> Value {
    let position = &shortlist.position;
    let target = |square: Square| {
        let occupant = position
            .board()
            .piece_at(square)
            .map(|piece| format!("{} {}", piece.color, role_name(piece.role)));
        let reaching = position.legal_moves().iter().filter(|played| played.to() == square).count();
        json!({"square": square.to_string(), "occupant": occupant, "own_moves_that_reach_it": reaching})
    };
    let current = record.plan.as_ref().map(|plan| {
        let targets: Vec<_> = plan.targets.iter().filter_map(|name| name.parse().ok()).map(target).collect();
        json!({"plan": plan.id, "commentary": plan.commentary, "targets": targets})
    });
    json!({
        "why_you_are_asked": trigger,
        "position": facts::position(position),
        "phase": phase(position),
        "search_centipawns_for_side_to_move": shortlist.best.score.centipawns(),
        "recent_moves_san": shortlist.history(Turn::HISTORY),
        "judges_last_read": shortlist.turn.past.iter().rev().find_map(|earlier| earlier.read),
        "weights": record.weights,
        "current_plan": current,
    })
}

fn word<T: std::str::FromStr>(text: &Value) -> Option<T> {
    text.as_str()?.trim().to_lowercase().parse().ok()
}

/// The words of a list that mean something, once each.
fn distinct<T: std::str::FromStr + PartialEq>(list: &Value) -> Vec<T> {
    let mut found = Vec::new();
    for next in list.as_array().into_iter().flatten().filter_map(word::<T>) {
        if !found.contains(&next) {
            found.push(next);
        }
    }
    found
}

fn prose(text: &Value) -> Option<String> {
    let words: Vec<_> = text
        .as_str()?
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    (!words.is_empty()).then(|| words.join(" ").chars().take(LONGEST_COMMENTARY).collect())
}

/// Brings the plan's tally up to date, now that the move is chosen.
pub fn count(turn: &Turn, record: &mut Judgement) {
    let earlier =
        turn.past.iter().rev().find_map(|earlier| Some(earlier.plan.as_ref()?.tally)).unwrap_or_default();
    let departure = record.departure_cp();
    if let Some(plan) = &mut record.plan {
        plan.tally = Tally {
            moves: turn.past.len() + 1,
            moves_under_plan: earlier.moves_under_plan + 1,
            departures: earlier.departures + usize::from(departure.is_some()),
            departure_cost_cp: earlier.departure_cost_cp + departure.unwrap_or(0),
            reviews: earlier.reviews + usize::from(plan.made_at_ply == turn.ply),
        };
    }
}
