//! Jev's spec and its judgements, which the player, the API and the page all read.

use std::time::Duration;

use game::{Game, MoveReport, PlayerSpec, Ply, Seat, SeatKind, SpecError};
use jev::{Judgement, PerSignal, Preset, SearchOptions, Signal, Strategy};

use super::{JudgeSettings, Limits, SearchSettings, Weights, read_options};

/// Jev's depth if it has a time for each move and no depth: so great that only the time ends the search.
const ANY_DEPTH: u8 = 64;

/// The strategy by which a `jev:` spec plays.
pub fn strategy_of(spec: &PlayerSpec) -> Result<Strategy, SpecError> {
    let preset = match spec.argument() {
        "" => Preset::default(),
        name => name.parse().map_err(|fault| spec.error(fault))?,
    };
    let weights: PerSignal = read_options::<Weights>(spec, |key| key.parse::<Signal>().is_ok())?.into();
    let search: SearchOptions =
        read_options::<SearchSettings>(spec, |key| ["budget_ms", "band"].contains(&key))?.into();
    let switches = ["search_hints", "capture_evidence", "audit_signals", "min_confidence"];
    let Limits { depth, movetime_ms, .. } = Limits::of(spec)?;
    Ok(Strategy {
        preset,
        weights,
        search: SearchOptions {
            depth: depth.or(movetime_ms.map(|_| ANY_DEPTH)),
            budget: search.budget.or(movetime_ms.map(Duration::from_millis)),
            ..search
        },
        judge: read_options::<JudgeSettings>(spec, |key| switches.contains(&key))?.into(),
    })
}

pub(super) fn jev_strategy(seat: &Seat) -> Option<Strategy> {
    if seat.kind() != SeatKind::JEV {
        return None;
    }
    strategy_of(seat.spec()?).ok()
}

/// Jev's account of a move, if it made the move and the game shows it.
pub fn judgement(game: &Game, ply: &Ply) -> Option<Judgement> {
    read_judgement(game.report(ply)?)
}

pub fn read_judgement(report: &MoveReport) -> Option<Judgement> {
    serde_json::from_str(report.detail.as_ref()?).ok()
}

/// A judgement as lines of text: "Jev (mock): search rank 3 of 12, composite 0.61, safe", then the plan.
pub fn judgement_in_words(judgement: &Judgement) -> impl Iterator<Item = String> {
    let label = |name: &str, mock: bool| format!("{name}{}", if mock { " (mock)" } else { "" });
    let mut lines = Vec::new();
    if let Some(chosen) = judgement.chosen()
        && judgement.model.is_some()
    {
        let mut facts = vec![format!("search rank {} of {}", chosen.search_rank, judgement.candidates.len())];
        if let Some(composite) = chosen.composite {
            facts.push(format!("composite {composite:.2}"));
        }
        if judgement.fallback {
            facts.push("fallback".into());
        }
        facts.extend(chosen.tags.iter().cloned());
        lines.push(format!("{}: {}", label("Jev", judgement.mock), facts.join(", ")));
    }

    if let Some(plan) = &judgement.plan {
        lines.push(format!("{}: {}", label("Plan", plan.mock), plan.id));
    }
    lines.into_iter()
}
