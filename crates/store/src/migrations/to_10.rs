//! Turning the matches of formats 3 to 9 into runs. The defaults and names here are those of format 10, for good.
//!
//! Every run was a match of two: a rating against `ladder`, puzzles against `puzzles`, and a tournament a group of
//! matches. A player's identity was one line of prose.

use std::collections::BTreeMap;

use game::{Amendment, PlayerSpec};
use rusqlite::{Connection, Row, params};
use serde_json::{Value, json};

use crate::{DatabaseError, Hashes, format::word};

const SIDES: [&str; 2] = ["a", "b"];

struct Match {
    id: String,
    run: String,
    created_ms: i64,
    status: String,
    stopped: Option<String>,
    terms: Value,
    identities: Value,
    key_hashes: Hashes,
}

/// The players of a run, each by its place from 1.
#[derive(Default)]
struct Players {
    specs: BTreeMap<u64, String>,
    versions: BTreeMap<u64, Value>,
    key_hashes: Hashes,
}

pub fn convert_runs(database: &Connection) -> Result<(), DatabaseError> {
    let mut select = database.prepare("SELECT * FROM pairings ORDER BY seq")?;
    let matches: Vec<_> = select.query_and_then([], Match::read)?.collect::<Result<_, _>>()?;
    for group in matches.chunk_by(|one, next| one.run == next.run) {
        insert_run(database, group)?;
    }
    database.execute_batch(
        "UPDATE pairings SET run = coalesce(tournament, id);
         UPDATE runs SET played_games =
             (SELECT count(outcome) FROM pairings JOIN match_games ON match = pairings.id WHERE run = runs.id);",
    )?;
    for column in ["created_ms", "status", "terms", "key_hashes", "identities", "stopped", "tournament"] {
        database.execute_batch(&format!("ALTER TABLE pairings DROP COLUMN {column}"))?;
    }
    Ok(())
}

fn insert_run(database: &Connection, matches: &[Match]) -> Result<(), DatabaseError> {
    let first = &matches[0];
    let mut players = Players::default();
    for one in matches {
        one.add_players(&mut players)?;
    }

    let is_rating = first.kind() == "rating";
    let versions = json!({
        "players": Vec::from_iter(players.versions.into_values()),
        "ladder": is_rating.then(|| version(&first.identities["b"], "")),
    });
    let config = json!({
        "kind": first.kind(),
        "players": Vec::from_iter(players.specs.into_values()),
        "terms": first.terms(),
        "shard": first.terms["shard"],
        "book": first.terms["book"],
        "puzzles": first.terms["puzzles"],
        "calibrates": !first.terms["measures"].is_null(),
    });

    let status =
        ["running", "stopped"].into_iter().find(|status| matches.iter().any(|one| one.status == *status));
    database.execute(
        "INSERT INTO runs (id, created_ms, status, stopped, config, versions, key_hashes, keeper, listing)
         VALUES (?, ?, ?, ?, ?, ?, ?, 'server', ?)",
        params![
            first.run,
            first.created_ms,
            status.unwrap_or("finished"),
            matches.iter().find_map(|one| one.stopped.as_ref()),
            config.to_string(),
            versions.to_string(),
            json!(players.key_hashes).to_string(),
            if config["calibrates"] == true { "aside" } else { "shown" },
        ],
    )?;
    Ok(())
}

impl Match {
    fn read(row: &Row) -> Result<Self, DatabaseError> {
        let json = |column| -> Result<Value, DatabaseError> {
            Ok(serde_json::from_str(row.get::<_, Option<String>>(column)?.as_deref().unwrap_or("null"))?)
        };
        Ok(Self {
            id: row.get("id")?,
            run: row.get::<_, Option<String>>("tournament")?.unwrap_or(row.get("id")?),
            created_ms: row.get("created_ms")?,
            status: row.get("status")?,
            stopped: row.get("stopped")?,
            terms: json("terms")?,
            identities: json("identities")?,
            key_hashes: serde_json::from_value(json("key_hashes")?)?,
        }
        .with_plain_identities())
    }

    /// `{"players": {"a", "b"}, "is_older"}` becomes `{"a", "b", "is_older"}`. Before format 6 there were none.
    fn with_plain_identities(self) -> Self {
        let Self { identities: stored, .. } = &self;
        let identities = json!({
            "a": stored["players"]["a"],
            "b": stored["players"]["b"],
            "is_older": stored["is_older"] != false,
        });
        Self { identities, ..self }
    }

    fn kind(&self) -> &'static str {
        if self.id != self.run {
            "tournament"
        } else if !self.terms["puzzles"].is_null() {
            "puzzles"
        } else if self.terms["players"]["b"] == "ladder" {
            "rating"
        } else {
            "match"
        }
    }

    fn add_players(&self, players: &mut Players) -> Result<(), DatabaseError> {
        let real_sides = if matches!(self.kind(), "rating" | "puzzles") { 1 } else { 2 };
        for (usual_place, side) in (1..).zip(SIDES).take(real_sides) {
            let place = self.terms["pairing"]["places"][side].as_u64().unwrap_or(usual_place);
            let mut spec: PlayerSpec = word(self.terms["players"][side].as_str().unwrap_or_default())?;
            let found = if spec.kind() == "agent" {
                json!("plain")
            } else {
                version(&self.identities[side], &as_it_was_shown(&spec))
            };
            if self.identities["is_older"] == true && spec.kind() == "jev" {
                spec = jev_of_format_5(spec, &self.terms["limit"]);
            }

            players.specs.insert(place, spec.to_string());
            players.versions.insert(place, found);
            if let Some(hash) = self.key_hashes.get(side) {
                players.key_hashes.insert(place.to_string(), hash.clone());
            }
        }

        if let Some(hash) = self.key_hashes.get("stop") {
            players.key_hashes.insert("stop".into(), hash.clone());
        }
        Ok(())
    }

    /// The match's terms in the groups of format 10. A term that has its default is left out.
    fn terms(&self) -> Value {
        let old = &self.terms;
        let unless =
            |name: &str, default: Value| if old[name] == default { Value::Null } else { old[name].clone() };
        let is_puzzles = self.kind() == "puzzles";
        let openings = old["openings"].as_str().unwrap_or("generated");
        let has_openings = !is_puzzles && old["book"].is_null() && openings != "named";
        let has_limit =
            old["limit"].as_object().is_some_and(|limits| limits.values().any(|limit| !limit.is_null()));
        let deadline =
            unless("deadline", if old["models_have_deadline"] == true { Value::Null } else { 120.into() });
        without_nulls(json!({
            "game": {
                "book": has_openings.then_some(openings),
                "variant": unless("variant", "standard".into()),
                "position": old["position"],
                "max_plies": unless("max_plies", 300.into()),
                "win_score": old["win_score"],
                "draw_score": old["draw_score"],
            },
            "task": {
                "limit": has_limit.then_some(&old["limit"]),
                "clock": old["clock"],
                "time_margin_ms": unless("time_margin_ms", 0.into()),
                "deadline": deadline,
                "tries": unless("tries", 3.into()),
                "hints": unless("hints", 0.into()),
                "aids": (old["unaided"] == true).then_some(false),
            },
            "schedule": {"seed": old["seed"], "gauntlet": (old["pairing"]["gauntlet"] == true).then_some(true)},
            "extent": {
                "games": (!is_puzzles).then_some(&old["games"]),
                "count": is_puzzles.then_some(&old["games"]),
                "margin": old["margin"],
                "sprt": old["sprt"],
                "budget": old["budget"],
                "concurrency": old["concurrency"],
            },
        }))
    }
}

fn without_nulls(mut groups: Value) -> Value {
    let all = groups.as_object_mut().into_iter().flat_map(|groups| groups.values_mut());
    for group in all.filter_map(Value::as_object_mut) {
        group.retain(|_, value| !value.is_null());
    }
    groups
}

/// The parts of a spec that an identity began with: its program's file name, and each option that is no path.
fn as_it_was_shown(spec: &PlayerSpec) -> String {
    let file = spec.argument().rsplit(['/', '\\']).next().unwrap_or_default();
    let options =
        spec.settings().map(|(_, value)| value.as_str()).filter(|value| !value.contains(['/', '\\']));
    [file].into_iter().chain(options).collect()
}

/// The version that an old identity names. An identity was `SPEC (VERSION), TERMS`, where the spec and the
/// version may have brackets of their own.
fn version(identity: &Value, spec: &str) -> Value {
    let Some(identity) = identity.as_str() else { return json!("unknown") };
    let opening = identity.match_indices(" (").nth(spec.matches(" (").count());
    let inside = opening.and_then(|(at, bracket)| identity.get(at + bracket.len()..identity.rfind(')')?));
    match inside.map(|text| (text, text.rsplit_once("sha256 "))) {
        None => json!("plain"),
        Some((_, Some((name, hash)))) => {
            json!({"program": {"name": name.trim_end_matches([',', ' ']), "sha256": hash}})
        }
        Some((text, None)) => json!({"described": text}),
    }
}

/// The spec that plays as this Jev did before format 6. A time for each move then left the preset's depth in
/// force, which is now the meaning of `budget_ms`.
fn jev_of_format_5(spec: PlayerSpec, shared_limit: &Value) -> PlayerSpec {
    let has_own_limit = spec.option("depth").or(spec.option("movetime_ms")).is_some();
    let shared =
        |name: &str| shared_limit[name].as_u64().filter(|_| !has_own_limit).map(|limit| limit.to_string());
    let Some(time) = spec.option("movetime_ms").map(String::from).or_else(|| shared("movetime_ms")) else {
        return spec;
    };
    // With a depth of its own, the player takes none of the run's limits.
    let depth = spec.option("depth").map(String::from).or_else(|| shared("depth"));
    let depth = depth.or_else(|| shared("movetime_ms").map(|_| depth_of_preset(spec.argument()).to_string()));
    let mut options = vec![("budget_ms".to_owned(), spec.option("budget_ms").map_or(time, String::from))];
    if let Some(depth) = depth {
        options.push(("depth".into(), depth));
    }
    spec.amended(&Amendment { argument: None, dropped: vec!["movetime_ms".into()], options })
}

fn depth_of_preset(preset: &str) -> u8 {
    match preset.to_ascii_lowercase().as_str() {
        "tactical" => 4,
        "pure-jev" | "jev-verify" => 2,
        _ => 3,
    }
}
