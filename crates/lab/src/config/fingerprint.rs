//! What a run is found again by.

use players::{digest, essence};
use serde::Serialize;

use super::{RunConfig, before_format_8};

impl RunConfig {
    /// Names all that decides the games. Shards of one match share it, and so does the same match made longer. Runs on
    /// disk are found by it, so its text never changes; a new field joins it only where it differs from its default.
    pub fn fingerprint(&self) -> String {
        fn json(value: impl Serialize) -> String {
            serde_json::to_string(&value).unwrap_or_default()
        }
        let Self { seed, max_plies, deadline, tries, hints, .. } = self;
        let [a, b, book] = [json(essence(&self.players.a)), json(essence(&self.players.b)), json(&self.book)];
        let [depth, nodes, movetime] = self.limit.options().map(|(_, limit)| json(limit));
        let clock = self.clock.map_or("null".into(), |clock| {
            format!(r#"{{"initial":{},"increment":{}}}"#, json(clock.initial), json(clock.increment))
        });
        let [win, draw] = [self.win_score, self.draw_score].map(json);
        let text = [
            format!(r#"{{"players":{{"a":{a},"b":{b}}},"games":0,"seed":{seed},"concurrency":0,"#),
            format!(
                r#""limit":{{"depth":{depth},"nodes":{nodes},"movetime_ms":{movetime}}},"clock":{clock},"#
            ),
            format!(r#""max_plies":{max_plies},"deadline":{deadline},"tries":{tries},"hints":{hints},"#),
            format!(r#""win_score":{win},"draw_score":{draw},"sprt":null,"margin":null,"book":{book},"#),
            r#""shard":{"index":0,"count":1}}"#.into(),
            if self.unaided { "unaided" } else { "" }.into(),
            if self.models_have_deadline { "models have the deadline" } else { "" }.into(),
            if self.book.is_none() && self.openings != before_format_8() {
                self.openings.as_str()
            } else {
                ""
            }
            .into(),
            self.pairing.as_ref().map(|pairing| json(pairing.places)).unwrap_or_default(),
            self.clock
                .and_then(|clock| clock.moves)
                .map(|moves| format!("{moves} moves"))
                .unwrap_or_default(),
            if self.time_margin_ms > 0 { format!("margin {}", self.time_margin_ms) } else { String::new() },
            if self.variant.is_standard() { String::new() } else { json((self.variant, self.position)) },
            self.puzzles.as_ref().map(json).unwrap_or_default(),
        ];
        digest(&text.concat())[..12].into()
    }
}
