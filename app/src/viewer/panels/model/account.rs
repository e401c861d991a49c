//! A model's tries at one move, and what the game has cost.

use game::{Dollars, Game, Usage, color_name};
use leptos::prelude::*;
use shakmaty::Color;
use wire::Try;

use crate::viewer::{panels::remark, words};

const LEGAL: &str = "legal";

/// The HTML of a model's latest tries and its totals, for a reader who is looking at the first `plies` of the log.
pub fn html(game: &Game, plies: usize) -> String {
    // At the end of the log, the turn in hand counts too.
    let latest = if plies >= game.log().len() { game.log().len() + 1 } else { plies };
    let is_current = |ply: &usize| *ply <= game.log().len() || game.own_refusals().next().is_some();
    let ply =
        game.asked().map(|asked| asked.exchange.ply).filter(|ply| *ply <= latest).filter(is_current).max();
    let tries: Vec<_> =
        ply.into_iter().flat_map(|ply| game.tries_for(ply)).map(|asked| Try::of(game, asked)).collect();

    let heading = tries.first().map_or("Language model".into(), |first| {
        let side = color_name(first.color.color());
        game.log()
            .get(first.ply)
            .map_or(format!("{side} has found no move"), |ply| format!("{side} played {}", ply.san))
    });
    let is_played = tries.first().is_some_and(|first| first.ply <= game.log().len());
    let notice = match (game.is_over(), tries.is_empty()) {
        (false, _) => Some("What it was asked, thought and answered shows once the game is over."),
        (true, true) => Some("The model had not answered by this move."),
        (true, false) => None,
    };
    let models = [Color::White, Color::Black]
        .into_iter()
        .filter(|&color| game.seats()[color].kind().answers_in_text());
    let totals = models.map(|color| total(game, color)).collect_view();

    Owner::new().with(|| {
        let content = view! {
            <h2>{heading}</h2>
            <p class="muted">{tries.last().map(|last| last.model.clone())}</p>
            {tries_with(tries, is_played, &mut |_| None)}
            {totals}
            {notice.map(|notice| view! { <p class="empty">{notice}</p> })}
        };
        content.to_html()
    })
}

/// The tries at one move. `is_played` says whether the last legal one was played; any before it were taken back.
///
/// `set_apart` gives an address for a text that is not to be in the page, from which it loads when it is opened.
pub fn tries_with(
    tries: Vec<Try>,
    is_played: bool,
    set_apart: &mut dyn FnMut(&str) -> Option<String>,
) -> AnyView {
    let played = tries.iter().rposition(|one| one.verdict == LEGAL).filter(|_| is_played);
    let section = |(index, one): (usize, Try)| {
        let outcome = match one.verdict {
            LEGAL if played == Some(index) => "played".into(),
            LEGAL => "legal".into(),
            fault => format!("refused, {}", words::plain(fault)),
        };
        one_try(format!("Try {}: {outcome}", index + 1), one, set_apart)
    };
    tries.into_iter().enumerate().map(section).collect_view().into_any()
}

fn one_try(heading: String, one: Try, set_apart: &mut dyn FnMut(&str) -> Option<String>) -> AnyView {
    let Try { verdict, think_ms, usage, prompt, thinking, reply, .. } = one;
    let mut text = |label: &'static str, is_prose: bool, text: Option<String>| {
        let text = text.filter(|text| !text.trim().is_empty())?;
        Some(match set_apart(&text) {
            Some(address) => view! { <details data-text=address><summary>{label}</summary></details> }.into_any(),
            None => view! {
                <details open=is_prose><summary>{label}</summary><pre class:prose=is_prose dir="auto">{text.trim().to_owned()}</pre></details>
            }
            .into_any(),
        })
    };
    view! {
        <section class="try" class:refused=verdict != LEGAL>
            <h3>{heading}</h3>
            {text("Thought", true, thinking)}
            {text("Answered", true, reply)}
            {text("Asked", false, prompt)}
            <p class="cost">{format!("{:.1} s · {}", think_ms as f64 / 1000.0, spending(usage))}</p>
        </section>
    }
    .into_any()
}

fn total(game: &Game, color: Color) -> impl IntoView + use<> {
    let usage = game.model_use()[color].usage;
    let refused =
        game.asked().filter(|asked| asked.color == color && asked.exchange.refused.is_some()).count();
    let text = format!("{} tries, {refused} refused · {}", usage.requests, spending(usage));
    remark("", &format!("{}'s game", color_name(color)), text)
}

fn spending(usage: Usage) -> String {
    if usage.input_tokens + usage.output_tokens == 0 {
        return Dollars(usage.cost_usd).to_string();
    }
    format!("{} tokens in, {} out · {}", usage.input_tokens, usage.output_tokens, Dollars(usage.cost_usd))
}
