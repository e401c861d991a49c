//! The forms that start a run.

use lab_wire::{Forecast, Input, PlayerForecast, RunKind, Term, Terms};
use leptos::prelude::*;
use wire::{ApiError, KindInfo, PlayerList};

use super::{
    each, facts,
    field::{self, FormError},
    person,
    typed::{DRY_RUN, KIND, MISTAKES_OF, MODEL, MORE_PLAYERS, OPTIONS, PLAYERS, PUZZLE_TEXT, Typed},
};

/// A form of a run's page that the server refused, as it was typed.
pub struct RefusedForm {
    pub typed: Typed,
    pub refusal: ApiError,
}

/// A form that has started no run. It is shown again as it was typed, with the reason.
pub struct Returned {
    pub typed: Typed,
    /// What a dry run has found, or else why the form was refused.
    pub outcome: Result<Forecast, String>,
}

/// The players that the forms let the user choose.
pub struct PlayerChoices {
    pub players: PlayerList,
    /// The usable providers, each as the start of a spec to which a model's name is added.
    pub providers: Vec<String>,
}

struct NewRunForm<'a> {
    /// The specs to choose from, grouped under headings.
    choices: &'a [(&'static str, Vec<String>)],
    providers: &'a [String],
    returned: Option<&'a Returned>,
    fault: Option<FormError>,
}

pub(super) fn all(offer: &PlayerChoices, mut returned: Option<Returned>) -> AnyView {
    let choices = choices(&offer.players);
    let of_a_person = returned.take_if(|returned| returned.typed.is_of_a_person());
    let form = |kind| {
        let returned = returned.as_ref().filter(|returned| returned.typed.kind() == kind);
        let fault = returned.and_then(|returned| Some(fault(kind, returned.outcome.as_ref().err()?)));
        NewRunForm { choices: &choices, providers: &offer.providers, returned, fault }
    };

    let open = returned.as_ref().map_or(RunKind::Rating, |returned| returned.typed.kind());
    let forms = each([RunKind::Rating, RunKind::Puzzles, RunKind::Match, RunKind::Tournament], |kind| {
        form(kind).view(kind, kind == open && of_a_person.is_none())
    });
    view! { {person::form(of_a_person.as_ref())} {forms} }.into_any()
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

fn fault(kind: RunKind, message: &str) -> FormError {
    let terms = Terms::declared(kind);
    let typed_terms =
        terms.iter().flat_map(Term::leaves).filter(|term| !matches!(term.input, Input::Switch(_)));
    let others = [kind.player_field(0), kind.player_field(1), PUZZLE_TEXT, MISTAKES_OF];
    let inputs: Vec<_> = typed_terms.map(|term| term.name).chain(others).collect();
    FormError::read(message, &inputs, &terms)
}

fn forecast(forecast: &Forecast) -> AnyView {
    let player = |player: &PlayerForecast| {
        let prompt =
            |prompt: String| view! { <details><summary>"Prompt"</summary><pre>{prompt}</pre></details> };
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

impl NewRunForm<'_> {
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
        let is_at_fault = |term: &Term| self.fault.as_ref().is_some_and(|fault| fault.is_at(term.name));
        let is_filled = |term: &Term| !self.value(term.name, "").is_empty();
        let is_unfolded = more.iter().flat_map(Term::leaves).any(|term| is_at_fault(term) || is_filled(term));

        view! {
            <details class="card new-run" name="new-run" open=is_open>
                <summary><h2>{title}</h2></summary>
                <form class="start" method="post" action="/matches" aria-label=title>
                    <input type="hidden" name=KIND value=kind.as_str() />
                    <div class="fields">
                        {players}
                        {self.inputs(&main)}
                        <details open=is_unfolded>
                            <summary>{if kind == RunKind::Puzzles { "Seed and limits" } else { "Openings, limits and more" }}</summary>
                            {self.inputs(&more)}
                        </details>
                    </div>
                    {self.returned.and_then(|returned| returned.outcome.as_ref().ok()).map(forecast)}
                    {field::general_fault(self.fault.as_ref())}
                    <button class="primary">{action}</button>
                    <button name=DRY_RUN value="true" formaction="/matches#forecast">"Estimate the cost"</button>
                </form>
            </details>
        }
        .into_any()
    }

    /// What the input `name` shows: what was typed if the form has come back, or else `first`.
    fn value(&self, name: &str, first: &str) -> String {
        self.returned.map_or(first.into(), |returned| returned.typed.get(name).unwrap_or_default())
    }

    /// The inputs of `terms`: text boxes and lists in two columns, and checkboxes below them.
    fn inputs(&self, terms: &[Term]) -> AnyView {
        let leaves = terms.iter().flat_map(Term::leaves);
        let (switches, others): (Vec<_>, _) = leaves.partition(|term| matches!(term.input, Input::Switch(_)));
        let filled = |term: &Term| field::of_term(term, self.value(term.name, ""), self.fault.as_ref());
        view! { <div class="pairs">{each(others, filled)}</div> {each(switches, filled)} }.into_any()
    }

    fn labelled(&self, label: &str, name: &str, control: impl IntoView + 'static) -> AnyView {
        field::labelled(label, name, control.into_any(), self.fault.as_ref())
    }

    fn puzzle_text(&self) -> AnyView {
        let text = view! { <textarea name=PUZZLE_TEXT rows="2" spellcheck="false" placeholder="None: fresh puzzles">{self.value(PUZZLE_TEXT, "")}</textarea> };
        view! {
            {self.labelled("Rows of Lichess's CSV, or an EPD suite", PUZZLE_TEXT, text)}
            <label>"Or from a file" <input type="file" accept=".csv,.epd,.txt" /></label>
            {self.labelled("Or from the mistakes of", MISTAKES_OF, view! { <input name=MISTAKES_OF value=self.value(MISTAKES_OF, "") placeholder="A player's name" autocomplete="off" /> })}
        }
        .into_any()
    }

    /// The inputs that choose one player, with `first` chosen at the start. The style sheet shows the model's name only
    /// while a provider is chosen.
    fn player(&self, label: &'static str, name: &'static str, first: &str) -> AnyView {
        let chosen = self.value(name, first);
        let option = |spec: &String| view! { <option value=spec.clone() selected={*spec == chosen}>{spec.clone()}</option> };
        let group = |(heading, specs): &(&'static str, Vec<String>)| view! { <optgroup label=*heading>{each(specs, option)}</optgroup> };
        let provider = |start: &String| {
            let provider = start.trim_start_matches("llm:").trim_end_matches('/');
            view! { <option value=start.clone() selected={*start == chosen}>{format!("A model at {provider}")}</option> }
        };

        let select = view! {
            <select name=name>
                <optgroup label="Language models">
                    {each(self.providers, provider)}
                    {self.providers.is_empty().then(|| view! { <option disabled>"None can be used: no provider has a key"</option> })}
                </optgroup>
                {each(self.choices, group)}
                <option value="" selected=chosen.is_empty()>"Other: type its spec"</option>
            </select>
        };
        let text = |suffix: &str, example: &'static str| {
            let name = format!("{name}{suffix}");
            view! { <input value=self.value(&name, "") name=name placeholder=example autocomplete="off" autocapitalize="off" /> }
        };
        view! {
            <div class="pairs entrant">
                {self.labelled(label, name, select)}
                <label class="model-name">"Model name" {text(MODEL, "As gpt-5")}</label>
                <label class="options">"Options" {text(OPTIONS, "As name=Mine")}</label>
            </div>
        }
        .into_any()
    }

    fn players(&self) -> AnyView {
        let is_ticked = |name, value: &str| {
            self.returned.is_some_and(|returned| returned.typed.all(name).any(|typed| typed == value))
        };
        let player = |spec: &String| {
            view! { <label class="check"><input type="checkbox" name=PLAYERS value=spec.clone() checked=is_ticked(PLAYERS, spec) /> {spec.clone()}</label> }
        };
        let group = |(heading, specs): &(&'static str, Vec<String>)| view! { <fieldset><legend>{*heading}</legend> {each(specs, player)}</fieldset> };
        let more = view! { <textarea name=MORE_PLAYERS rows="2" placeholder="None, or as stockfish:3">{self.value(MORE_PLAYERS, "")}</textarea> };
        view! {
            <div class="choices">{each(self.choices, group)}</div>
            {self.labelled("More players, one per line", PLAYERS, more)}
        }
        .into_any()
    }
}
