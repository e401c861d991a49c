//! What a written game says beside each move.

use std::time::Duration;

use super::{Additions, Format, export::break_word};
use crate::{Asked, Dialogue, Finished, Notes, Ply, Reasoning, Score, shortened};

/// The comment on `ply`, in pieces. A line may break between any two.
pub fn comment(finished: Finished, ply: &Ply, format: Format, more: &Additions) -> Vec<String> {
    let setup = finished.game().setup();
    let in_a_run = setup.pairing.is_some() && format == Format::Standard;
    if ply.number <= setup.opening.len() && (in_a_run || format == Format::Cutechess) {
        return vec!["book".into()];
    }
    if format == Format::Cutechess {
        return Vec::from_iter(cutechess_comment(finished, ply));
    }

    let mut commands = Vec::new();
    let mut parts = labelled(finished.notes(ply), ["Chat", "Tactical", "Strategic"]);
    if let Some(chat) = &ply.agent_chat {
        parts.push(format!("Agent's chat: {chat}"));
    }
    if let Some(proposal) = finished.overridden(ply) {
        parts.push(format!("Overridden suggestion: {}", proposal.san));
        parts.extend(labelled(&proposal.notes, ["Its chat", "Its tactics", "Its strategy"]));
    }
    parts.extend(finished.game().tries_for(ply.number).flat_map(|asked| account(finished, asked)));
    if let Some(report) = finished.game().report(ply) {
        parts.extend((more.remarks)(report));
    }

    if format == Format::Readable {
        parts.extend(finished.eval(ply).map(|score| format!("Eval: {score}")));
    } else if in_a_run {
        let report = finished.game().report(ply);
        commands.extend(report.and_then(|report| eval_command(report.score?, report.depth)));
        // Without a clock the times are left out, so that a deterministic match always writes the same moves.
        if let Some(left) = ply.time_left {
            if let Some(span) = ply.thought {
                commands.push(format!("[%emt {}]", to_the_millisecond(span)));
            }
            commands.push(format!("[%clk {}]", to_the_millisecond(left)));
        }
    } else {
        commands.extend(finished.eval(ply).and_then(|score| eval_command(score, None)));
        commands.extend(ply.time_left.map(|left| format!("[%clk {}]", to_the_second(left))));
    }

    // Players' words must neither close the comment nor pass for a command.
    let prose = parts.join(" / ").replace('{', "(").replace('}', ")").replace("[%", "[ %");
    commands.into_iter().chain(prose.split_whitespace().flat_map(break_word)).collect()
}

/// The parts of a comment that tell of one request to a model. Its words are cut to the length of an agent's.
fn account(finished: Finished, asked: &Asked) -> Vec<String> {
    let Dialogue { thinking, reply, .. } = finished.dialogue(asked);
    let cut = |text| shortened(text, Reasoning::LIMIT).replace(char::is_control, " ");
    match asked.exchange.refused {
        Some(fault) => vec![format!("Refused ({fault}): {}", cut(reply))],
        None => {
            let mut parts = Vec::new();
            if !thinking.is_empty() {
                parts.push(format!("Thinking: {}", cut(thinking)));
            }
            parts.push(format!("Reply: {}", cut(reply)));
            parts
        }
    }
}

fn labelled(notes: &Notes, labels: [&str; 3]) -> Vec<String> {
    let texts = [notes.chat.as_deref(), notes.tactical.as_deref(), notes.strategic.as_deref()];
    labels.into_iter().zip(texts).filter_map(|(label, text)| Some(format!("{label}: {}", text?))).collect()
}

fn eval_command(score: Score, depth: Option<u8>) -> Option<String> {
    let depth = depth.map(|depth| format!(",{depth}")).unwrap_or_default();
    (score.mate() != Some(0)).then(|| format!("[%eval {}{depth}]", score.to_string().trim_start_matches('+')))
}

/// A comment such as `+0.31/12 0.52s`, as cutechess writes it. The score is the mover's, and a mate is counted in
/// plies.
fn cutechess_comment(finished: Finished, ply: &Ply) -> Option<String> {
    let in_words = |score| match score {
        Score::Centipawns(_) => Score::Centipawns(score.lead(ply.color)).to_string(),
        Score::Mate { winner, moves } if winner == ply.color => {
            format!("+M{}", (2 * u64::from(moves)).saturating_sub(1))
        }
        Score::Mate { moves, .. } => format!("-M{}", 2 * u64::from(moves)),
    };
    let report = finished.game().report(ply);
    let search =
        report.and_then(|report| Some(format!("{}/{} ", in_words(report.score?), report.depth.unwrap_or(0))));
    Some(format!("{}{}s", search.unwrap_or_default(), ply.thought?.as_millis() as f64 / 1000.0))
}

fn to_the_second(span: Duration) -> String {
    let seconds = span.as_secs();
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn to_the_millisecond(span: Duration) -> String {
    format!("{}.{:03}", to_the_second(span), span.subsec_millis())
}
