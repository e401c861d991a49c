//! What the form's inputs hold, by their names, and what they hold at first.

use game::{Hint, MaiaRating, SeatKind};
use js_sys::Array;
use leptos::prelude::expect_context;
use shakmaty::Color;
use wasm_bindgen::JsCast;
use web_sys::{FormData, HtmlFormElement};
use wire::{EngineSetting, GameId, Head, Roster, SeatChoice, Sides};

use super::request::{BEGINNING, BY_SPEC, CHESS960, INCREMENT, MINUTES, NAMED, POSITION, SEED, hint_input};
use crate::viewer::{
    NamedPlayers,
    storage::{Keep, Storage},
};

const LAST_STARTED: &str = "start-form";
const GAME: &str = "game";

/// The names and values of the form's inputs. Of two values with one name, the later counts.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct FormValues(pub Vec<(String, String)>);

impl FormValues {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rfind(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    fn set(&mut self, name: &str, value: &dyn ToString) {
        self.0.push((name.into(), value.to_string()));
    }

    /// The inputs that are filled in or ticked.
    pub fn of_form(form: &HtmlFormElement) -> Self {
        let entries = FormData::new_with_form(form).into_iter().flat_map(|data| data.entries()).flatten();
        let filled = entries.filter_map(|entry| {
            let entry: Array = entry.unchecked_into();
            entry.get(0).as_string().zip(entry.get(1).as_string().filter(|text| !text.trim().is_empty()))
        });
        Self(filled.collect())
    }

    /// Stores the values for the next form, without a position or a seed, which is meant for one game only.
    pub fn remember(&self, storage: Storage, started: &GameId) {
        let lasting = self.0.iter().filter(|(name, _)| ![BEGINNING, POSITION, SEED].contains(&name.as_str()));
        let text = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(lasting)
            .append_pair(GAME, started)
            .finish();
        storage.set(Keep::ForBrowser, LAST_STARTED, Some(&text));
    }

    /// The values with which this browser last started a game.
    pub fn remembered(storage: Storage) -> Self {
        let text = storage.get(Keep::ForBrowser, LAST_STARTED).unwrap_or_default();
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    /// The first values of the main table's form: those of its last game if a person played it, however it was
    /// started, or else of this browser's last. Engines and levels carry over from any game.
    pub fn for_main_table(storage: Storage, last: Option<&Head>, sticky: Sides<EngineSetting>) -> Self {
        let mut values = Self::remembered(storage);
        let Some(last) = last else {
            for color in Color::ALL {
                values.set(&format!("{color}_engine"), &sticky[color].engine);
                values.set(&format!("{color}_level"), &sticky[color].level);
            }
            return values;
        };

        let roster = &last.fixed.roster;
        let had_person = Color::ALL.iter().any(|&color| roster.players[color].plays_at_board());
        if had_person && values.get(GAME) != Some(&last.fixed.id) {
            values = Self::of_game(last, &expect_context::<NamedPlayers>().0);
        }
        for color in Color::ALL {
            values.set(&format!("{color}_engine"), &roster.engine_names[color]);
            values.set(&format!("{color}_level"), &roster.engine_levels[color]);
        }
        values
    }

    fn of_game(head: &Head, named: &[String]) -> Self {
        let mut values = Self::default();
        let roster = &head.fixed.roster;
        for color in Color::ALL {
            let name = roster.player_names[color].as_ref().filter(|_| roster.players[color].is_machine());
            let is_listed = SeatChoice::ALL.iter().any(|choice| choice.kind() == roster.players[color]);
            // A machine's name must not stay behind, for the next game to be filed under it.
            match named.iter().find(|own| name.is_some_and(|name| name.eq_ignore_ascii_case(own))) {
                Some(own) => values.set(&color.to_string(), &format!("{NAMED}{own}")),
                // The game does not tell its machine's spec, so the form asks for it.
                None if roster.players[color] == SeatKind::LLM => {
                    values.set(&color.to_string(), &SeatKind::LLM)
                }
                None if let Some(rating) =
                    MaiaRating::ALL.iter().find(|maia| name == Some(&maia.title())) =>
                {
                    values.set(&color.to_string(), &SeatKind::MAIA);
                    values.set(&format!("{color}_rating"), rating);
                }
                None if !is_listed => values.set(&color.to_string(), &BY_SPEC),
                None => values.set_seat(color, roster),
            }
        }
        values.set_terms(head);
        values
    }

    fn set_seat(&mut self, color: Color, roster: &Roster) {
        self.set(&color.to_string(), &roster.players[color]);
        let details = [
            ("name", roster.player_names[color].clone()),
            ("rung", roster.rungs[color].map(|rung| rung.to_string())),
            ("strategy", roster.strategies[color].map(|preset| preset.to_string())),
        ];
        for (detail, value) in details {
            if let Some(value) = value {
                self.set(&format!("{color}_{detail}"), &value);
            }
        }
    }

    fn set_terms(&mut self, head: &Head) {
        for hint in Hint::ALL {
            self.set(&hint_input(hint), &head.phone_a_friend.limit(hint));
        }
        if !head.fixed.variant.is_standard() {
            self.set(CHESS960, &"on");
        }
        if let Some(clock) = head.fixed.time_control {
            self.set(MINUTES, &(clock.initial / 60.0));
            self.set(INCREMENT, &clock.increment);
        }
    }
}
