//! The forms that start a run. An input named `clock.initial` fills that field of `clock`.

use lab_wire::BuiltInBook;
use leptos::prelude::*;
use serde_json::{Map, Value, json};
use wire::{KindInfo, PlayerList};

use super::each;
use crate::viewer::words::sentence;

/// Added to a player's field for the one beside it, which takes options, or a spec that no list has.
const OPTIONS: &str = "_options";
const MORE_PLAYERS: &str = "more_players";

/// A form as it was sent.
#[derive(Debug, Clone, Default)]
pub struct Typed(pub Vec<(String, String)>);

pub struct Refused {
    pub typed: Typed,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Match,
    Rating,
    Tournament,
    Puzzles,
}

impl Typed {
    fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(field, _)| field == name).map(|(_, value)| value.trim())
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.all(name).next().map(String::from)
    }

    pub fn kind(&self) -> Kind {
        match (self.get("player"), self.get(MORE_PLAYERS)) {
            (Some(_), _) if self.get("text").is_some() => Kind::Puzzles,
            (Some(_), _) => Kind::Rating,
            (_, Some(_)) => Kind::Tournament,
            _ => Kind::Match,
        }
    }

    /// As the API takes them.
    pub fn fields(&self) -> Map<String, Value> {
        let mut fields = Map::new();
        for (name, value) in self.0.iter().filter(|(_, value)| !value.trim().is_empty()) {
            match name
                .split_once('.')
                .map(|(group, member)| (fields.entry(group).or_insert(json!({})), member))
            {
                Some((Value::Object(group), member)) => drop(group.insert(member.into(), json!(value))),
                _ => drop(fields.insert(name.clone(), json!(value))),
            }
        }
        for name in ["a", "b", "player"] {
            let parts = [self.get(name), self.get(&format!("{name}{OPTIONS}"))].into_iter().flatten();
            let spec =
                parts.filter(|part| !part.is_empty()).reduce(|spec, options| format!("{spec},{options}"));
            fields.extend(spec.map(|spec| (name.into(), spec.into())));
        }
        let more = self.all(MORE_PLAYERS).flat_map(str::lines).filter(|line| !line.trim().is_empty());
        fields.insert("players".into(), self.all("players").chain(more).collect());
        fields
    }
}

/// A label, a field, its first value, and what it means when it is empty.
type Input = (&'static str, &'static str, &'static str, &'static str);

const BUDGET: Input = ("Budget, dollars", "budget", "", "No limit");
const FOR_ANY_RUN: [Input; 4] = [
    ("Seed", "seed", "", "Random"),
    ("Games at a time", "concurrency", "", "As suits the players"),
    ("Agent's seconds a move", "deadline", "", "120"),
    ("Tries a move", "tries", "", "3"),
];
const LIMITS: [Input; 8] = [
    ("Search depth", "limit.depth", "", "The level's"),
    ("Search nodes", "limit.nodes", "", "No limit"),
    ("Clock, seconds", "clock.initial", "", "No clock"),
    ("Increment, seconds", "clock.increment", "", "0"),
    ("Clock again after moves", "clock.moves", "", "Never"),
    ("Time margin, ms", "time_margin_ms", "", "0"),
    ("Draw after plies", "max_plies", "", "300"),
    ("Agent's hints", "hints", "", "0"),
];
const SPRT: [Input; 2] =
    [("SPRT: H0, Elo", "sprt.elo0", "", "No test"), ("SPRT: H1, Elo", "sprt.elo1", "", "No test")];

struct Form<'a> {
    /// Each heading with its specs.
    choices: &'a [(&'static str, Vec<String>)],
    /// A refused form comes back as it was typed.
    refused: Option<&'a Refused>,
}

pub(super) fn all(players: &PlayerList, refused: Option<Refused>) -> AnyView {
    let choices = choices(players);
    let form = |kind| Form {
        choices: &choices,
        refused: refused.as_ref().filter(|refused| refused.typed.kind() == kind),
    };
    let open = refused.as_ref().map_or(Kind::Rating, |refused| refused.typed.kind());
    each([Kind::Rating, Kind::Puzzles, Kind::Match, Kind::Tournament], |kind| {
        form(kind).view(kind, kind == open)
    })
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

impl Form<'_> {
    fn view(&self, kind: Kind, is_open: bool) -> AnyView {
        let (title, action, main, more): (_, _, _, &[&[Input]]) = match kind {
            Kind::Rating => {
                let extent = [
                    ("Until within ± Elo", "margin", "100", "Play every game"),
                    ("At most this many games", "games", "200", ""),
                ];
                let fields = vec![self.player("Player", "player", "agent"), self.inputs(&extent)];
                ("Rate a player", "Rate", fields, &[&FOR_ANY_RUN])
            }
            Kind::Puzzles => {
                let text = view! {
                    <label>"Rows of Lichess's CSV, or an EPD suite" <textarea name="text" rows="2" spellcheck="false" placeholder="None: fresh puzzles">{self.value("text", "")}</textarea></label>
                };
                let fields = vec![
                    self.player("Solver", "player", "agent"),
                    self.inputs(&[("Puzzles", "count", "", "100, or all of a suite")]),
                    text.into_any(),
                ];
                ("Solve puzzles", "Start puzzles", fields, &[&FOR_ANY_RUN, &LIMITS[..2]])
            }
            Kind::Match => {
                let players =
                    [self.player("Player A", "a", "agent"), self.player("Player B", "b", "sparring:2")];
                let fields =
                    players.into_iter().chain([self.inputs(&[("Games", "games", "20", "")])]).collect();
                ("New match", "Start match", fields, &[&FOR_ANY_RUN, &LIMITS, &SPRT])
            }
            Kind::Tournament => {
                let fields =
                    vec![self.players(), self.inputs(&[("Games for each pairing", "games", "20", "")])];
                ("New tournament", "Start tournament", fields, &[&FOR_ANY_RUN, &LIMITS])
            }
        };
        let book = |book: &BuiltInBook| {
            view! { <option value=book.as_str() selected={self.value("book", "") == book.as_str()}>{book.in_words()}</option> }
        };
        view! {
            <details class="card new-run" name="new-run" open=is_open>
                <summary><h2>{title}</h2></summary>
                <form class="start" method="post" action="/matches" aria-label=title>
                    <div class="fields">
                        {main}
                        {self.inputs(&[BUDGET])}
                        <details open=self.refused.is_some()>
                            <summary>{if kind == Kind::Puzzles { "Seed and limits" } else { "Openings, limits and more" }}</summary>
                            {(kind != Kind::Puzzles).then(|| view! { <label>"Openings" <select name="book">{each(BuiltInBook::ALL, book)}</select></label>
                            <label class="check"><input type="checkbox" name="variant" value="chess960" checked={self.value("variant", "") == "chess960"} /> "Chess960"</label> })}
                            {self.inputs(&more.concat())}
                        </details>
                    </div>
                    {self.refused.map(|refused| view! { <p class="form-error" role="alert">{sentence(&refused.reason)}</p> })}
                    <button class="primary">{action}</button>
                </form>
            </details>
        }
        .into_any()
    }

    fn value(&self, name: &str, first: &str) -> String {
        self.refused.and_then(|refused| refused.typed.get(name)).unwrap_or(first.into())
    }

    fn inputs(&self, inputs: &[Input]) -> AnyView {
        let input = |&(label, name, first, when_empty): &Input| {
            view! { <label>{label} <input name=name value=self.value(name, first) placeholder=when_empty required=when_empty.is_empty() inputmode="decimal" autocomplete="off" /></label> }
        };
        view! { <div class:pairs={inputs.len() > 1}>{each(inputs, input)}</div> }.into_any()
    }

    fn player(&self, label: &'static str, name: &'static str, first: &str) -> AnyView {
        let (chosen, options) = (self.value(name, first), format!("{name}{OPTIONS}"));
        let option = |spec: &String| view! { <option value=spec.clone() selected={*spec == chosen}>{spec.clone()}</option> };
        let group = |(heading, specs): &(&'static str, Vec<String>)| view! { <optgroup label=*heading>{each(specs, option)}</optgroup> };
        view! {
            <div class="pairs">
                <label>{label} <select name=name>{each(self.choices, group)} <option value="" selected=chosen.is_empty()>"Another, typed beside"</option></select></label>
                <label>"Its options, as name=Mine" <input value=self.value(&options, "") name=options placeholder="None" autocomplete="off" /></label>
            </div>
        }
        .into_any()
    }

    fn players(&self) -> AnyView {
        let is_ticked = |name, value: &str| {
            self.refused.is_some_and(|refused| refused.typed.all(name).any(|typed| typed == value))
        };
        let player = |spec: &String| {
            view! { <label class="check"><input type="checkbox" name="players" value=spec.clone() checked=is_ticked("players", spec) /> {spec.clone()}</label> }
        };
        let group = |(heading, specs): &(&'static str, Vec<String>)| view! { <fieldset><legend>{*heading}</legend> {each(specs, player)}</fieldset> };
        view! {
            <div class="choices">{each(self.choices, group)}</div>
            <label>"More players, one a line" <textarea name=MORE_PLAYERS rows="2" placeholder="None, or as stockfish:3">{self.value(MORE_PLAYERS, "")}</textarea></label>
            <label class="check"><input type="checkbox" name="gauntlet" value="true" checked=is_ticked("gauntlet", "true") /> "Gauntlet: only the topmost player meets the others"</label>
        }
        .into_any()
    }
}
