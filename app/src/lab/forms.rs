//! The forms that start a run.

use lab_wire::{Forecast, Input, PlayerForecast, RunKind, Term, Terms};
use leptos::prelude::*;
use wire::{KindInfo, PlayerList};

use super::{
    each, facts,
    typed::{DRY_RUN, KIND, MORE_PLAYERS, OPTIONS, Typed},
};
use crate::viewer::words::sentence;

pub struct Refused {
    pub typed: Typed,
    pub reason: String,
}

/// A form that has started no run comes back as it was typed, with why.
pub struct Returned {
    pub typed: Typed,
    /// What a dry run has found, or else why the form was refused.
    pub outcome: Result<Forecast, String>,
}

/// Who can be chosen.
pub struct Offer {
    pub players: PlayerList,
    /// Each is the start of a spec, to which a model's name is added.
    pub providers: Vec<String>,
}

struct Form<'a> {
    /// Each heading with its specs.
    choices: &'a [(&'static str, Vec<String>)],
    providers: &'a [String],
    returned: Option<&'a Returned>,
}

pub(super) fn all(offer: &Offer, returned: Option<Returned>) -> AnyView {
    let choices = choices(&offer.players);
    let form = |kind| Form {
        choices: &choices,
        providers: &offer.providers,
        returned: returned.as_ref().filter(|returned| returned.typed.kind() == kind),
    };
    let open = returned.as_ref().map_or(RunKind::Rating, |returned| returned.typed.kind());
    each([RunKind::Rating, RunKind::Puzzles, RunKind::Match, RunKind::Tournament], |kind| {
        form(kind).view(kind, kind == open)
    })
}

/// The input of a term that has no parts.
pub(super) fn input(term: &Term, value: String) -> AnyView {
    let Term { name, label, .. } = *term;
    match &term.input {
        Input::Switch(_) => {
            view! { <label class="check" title=term.help()><input type="checkbox" name=name checked=!value.is_empty() /> " " {label}</label> }.into_any()
        }
        Input::Choice(choices) => {
            // The default is sent as no value, since it may depend on another term.
            let option = |&(word, label): &(&'static str, &'static str)| {
                view! { <option value={if word == term.usual { "" } else { word }} selected={word == value}>{label}</option> }
            };
            view! { <label title=term.help()>{label} <select name=name>{each(choices, option)}</select></label> }.into_any()
        }
        other => {
            let (mode, placeholder) = match other {
                Input::Shorthand { pattern, .. } => ("text", sentence(&pattern.to_lowercase())),
                _ => ("decimal", sentence(&term.usual)),
            };
            view! { <label title=term.help()>{label} <input name=name value=value placeholder=placeholder inputmode=mode autocomplete="off" /></label> }.into_any()
        }
    }
}

fn choices(PlayerList { kinds, named }: &PlayerList) -> Vec<(&'static str, Vec<String>)> {
    let of_kind = |KindInfo { id, label, argument, .. }: &KindInfo| match argument {
        Some(argument) => {
            (*label, argument.examples.iter().map(|example| format!("{id}:{example}")).collect())
        }
        None => (*label, vec![id.to_string()]),
    };
    let own =
        ("This server's own players", named.iter().map(|player| player.name.clone()).collect::<Vec<_>>());
    let all = [own].into_iter().chain(kinds.iter().filter(|kind| !kind.names_a_path()).map(of_kind));
    all.filter(|(_, specs)| !specs.is_empty()).collect()
}

fn outcome(returned: &Returned) -> AnyView {
    let forecast = match &returned.outcome {
        Ok(forecast) => forecast,
        Err(reason) => return view! { <p class="form-error" role="alert">{sentence(reason)}</p> }.into_any(),
    };
    let player = |player: &PlayerForecast| {
        let prompt =
            |prompt: String| view! { <details><summary>"Its prompt"</summary><pre>{prompt}</pre></details> };
        view! { <h3><bdi>{player.price.player.clone()}</bdi></h3> {facts(player.facts())} {player.prompt.clone().map(prompt)} }
    };
    view! {
        <section class="forecast" id="forecast" aria-label="Likely cost">
            {each(&forecast.players, player)}
            <p><b>{forecast.in_all()}</b> " " {forecast.assumptions.join(" ")}</p>
        </section>
    }
    .into_any()
}

impl Form<'_> {
    fn view(&self, kind: RunKind, is_open: bool) -> AnyView {
        let (title, action, players) = match kind {
            RunKind::Rating => ("Rate a player", "Rate", vec![self.player("Player", "player", "agent")]),
            RunKind::Puzzles => (
                "Solve puzzles",
                "Start puzzles",
                vec![self.player("Solver", "player", "agent"), self.puzzle_text()],
            ),
            RunKind::Match => {
                let players =
                    vec![self.player("Player A", "a", "agent"), self.player("Player B", "b", "sparring:2")];
                ("New match", "Start match", players)
            }
            RunKind::Tournament => ("New tournament", "Start tournament", vec![self.players()]),
        };
        let (main, more): (Vec<_>, _) = Terms::declared(kind).into_iter().partition(|term| term.is_main);
        view! {
            <details class="card new-run" name="new-run" open=is_open>
                <summary><h2>{title}</h2></summary>
                <form class="start" method="post" action="/matches" aria-label=title>
                    <input type="hidden" name=KIND value=kind.as_str() />
                    <div class="fields">
                        {players}
                        {self.inputs(&main)}
                        <details open=self.returned.is_some_and(|returned| returned.outcome.is_err())>
                            <summary>{if kind == RunKind::Puzzles { "Seed and limits" } else { "Openings, limits and more" }}</summary>
                            {self.inputs(&more)}
                        </details>
                    </div>
                    {self.returned.map(outcome)}
                    <button class="primary">{action}</button>
                    <button name=DRY_RUN value="true" formaction="/matches#forecast">"Estimate the cost"</button>
                </form>
            </details>
        }
        .into_any()
    }

    fn value(&self, name: &str, first: &str) -> String {
        self.returned.map_or(first.into(), |returned| returned.typed.get(name).unwrap_or_default())
    }

    /// Boxes to type in stand two abreast, and checkboxes below them.
    fn inputs(&self, terms: &[Term]) -> AnyView {
        let leaves = terms.iter().flat_map(Term::leaves);
        let (switches, others): (Vec<_>, _) = leaves.partition(|term| matches!(term.input, Input::Switch(_)));
        let filled = |term: &Term| input(term, self.value(term.name, ""));
        view! { <div class="pairs">{each(others, filled)}</div> {each(switches, filled)} }.into_any()
    }

    fn puzzle_text(&self) -> AnyView {
        view! {
            <label>"Rows of Lichess's CSV, or an EPD suite" <textarea name="text" rows="2" spellcheck="false" placeholder="None: fresh puzzles">{self.value("text", "")}</textarea></label>
        }
        .into_any()
    }

    fn player(&self, label: &'static str, name: &'static str, first: &str) -> AnyView {
        let (chosen, options) = (self.value(name, first), format!("{name}{OPTIONS}"));
        let option = |spec: &String| view! { <option value=spec.clone() selected={*spec == chosen}>{spec.clone()}</option> };
        let group = |(heading, specs): &(&'static str, Vec<String>)| view! { <optgroup label=*heading>{each(specs, option)}</optgroup> };
        let provider = |start: &String| view! { <option value=start.clone() selected={*start == chosen}>{format!("{start}…")}</option> };
        let models = view! { <optgroup label="A language model, named beside this">{each(self.providers, provider)}</optgroup> };
        view! {
            <div class="pairs">
                <label>{label} <select name=name>{(!self.providers.is_empty()).then_some(models)} {each(self.choices, group)} <option value="" selected=chosen.is_empty()>"Other"</option></select></label>
                <label>"Its options, as name=Mine, after any model's name" <input value=self.value(&options, "") name=options placeholder="None" autocomplete="off" /></label>
            </div>
        }
        .into_any()
    }

    fn players(&self) -> AnyView {
        let is_ticked = |name, value: &str| {
            self.returned.is_some_and(|returned| returned.typed.all(name).any(|typed| typed == value))
        };
        let player = |spec: &String| {
            view! { <label class="check"><input type="checkbox" name="players" value=spec.clone() checked=is_ticked("players", spec) /> {spec.clone()}</label> }
        };
        let group = |(heading, specs): &(&'static str, Vec<String>)| view! { <fieldset><legend>{*heading}</legend> {each(specs, player)}</fieldset> };
        view! {
            <div class="choices">{each(self.choices, group)}</div>
            <label>"More players, one a line" <textarea name=MORE_PLAYERS rows="2" placeholder="None, or as stockfish:3">{self.value(MORE_PLAYERS, "")}</textarea></label>
        }
        .into_any()
    }
}
