//! `computer-chess match`

use anyhow::{Context, ensure};
use game::PlayerSpec;
use lab::{RunConfig, Shard};
use lab_wire::{NewMatch, SprtTerms};
use players::{Origin, Registry};
use serde_json::{Value, json};

use super::{
    host::{self, Host, Played},
    player_help, terms,
};
use crate::{output::Output, process};

const MOST_SETTINGS: usize = 256;

#[derive(clap::Args)]
pub struct Flags {
    #[arg(help = player_help())]
    a: PlayerSpec,
    /// The other player; the score is from A's side
    b: PlayerSpec,
    /// An even number: each opening is played with both colours [default: 20, or 20000 with --sprt]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Stop once the games tell which is nearer to A's lead; it also takes alpha=, beta= and model=normalized
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, num_args = 0..=1, default_missing_value = "0,10")]
    sprt: Option<SprtTerms>,
    /// Play a match for each value of this option of A, and print a table; repeat it for a grid
    #[arg(long, value_name = "KEY=VALUE,VALUE,...")]
    sweep: Vec<String>,
    #[command(flatten)]
    terms: terms::Flags,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    host: host::Flags,
}

pub fn run(flags: Flags) -> anyhow::Result<()> {
    let book = flags.terms.open_book()?;
    let settings = settings(&flags.sweep)?;
    process::run(async |stop| {
        let (mut host, mut rows) = (Host::new(flags.host.clone(), stop)?, Vec::new());
        let configs = settings.iter().map(|setting| flags.config(setting, &host.players));
        let configs: Vec<_> = configs.collect::<anyhow::Result<_>>()?;
        book.warn_of_repeats(configs.first().map_or(0, |config| config.games));
        for (setting, config) in settings.into_iter().zip(configs) {
            if host.check().is_ok() {
                rows.push((setting, host.play_match(config, &book).await?));
            }
        }
        match rows.as_slice() {
            [(_, played)] if flags.sweep.is_empty() => flags.output.print(played, played)?,
            _ => flags.output.print(table(&rows), &sweep_json(&rows))?,
        }
        host.check()
    })
}

impl Flags {
    fn config(&self, setting: &str, players: &Registry) -> anyhow::Result<RunConfig> {
        let a = if setting.is_empty() { self.a.clone() } else { format!("{},{setting}", self.a).parse()? };
        let asked: NewMatch =
            self.terms.request(json!({"a": a, "b": self.b, "games": self.games, "sprt": self.sprt}))?;
        let shard = self.terms.shard();
        ensure!(
            self.sprt.is_none() || shard == Shard::WHOLE,
            "a shard sees too few of the games to stop the test; give --sprt to `report` instead"
        );
        Ok(RunConfig { shard, ..RunConfig::of_match(asked, players, Origin::Operator)? })
    }
}

/// Every combination of the swept values, each as options for a player. With no sweep, one that is empty.
fn settings(sweeps: &[String]) -> anyhow::Result<Vec<String>> {
    sweeps.iter().try_fold(vec![String::new()], |settings, sweep| {
        let (key, values) = sweep.split_once('=').context("a sweep is KEY=VALUE,VALUE, as search=0.2,0.6")?;
        let grow = |setting: &String| {
            let before = if setting.is_empty() { String::new() } else { format!("{setting},") };
            values.split(',').map(move |value| format!("{before}{}={}", key.trim(), value.trim()))
        };
        let grown: Vec<_> = settings.iter().flat_map(grow).collect();
        ensure!(grown.len() <= MOST_SETTINGS, "a sweep has at most {MOST_SETTINGS} settings");
        Ok(grown)
    })
}

fn sweep_json(rows: &[(String, Played)]) -> Value {
    let row = |(setting, played): &(String, Played)| {
        let mut row = json!(played);
        row["setting"] = setting.as_str().into();
        row
    };
    json!({"sweep": rows.iter().map(row).collect::<Vec<_>>()})
}

fn table(rows: &[(String, Played)]) -> String {
    let width = rows.iter().map(|(setting, _)| setting.len()).fold("Setting".len(), usize::max);
    let line = |[setting, score, elo, cost]: [&str; 4]| {
        format!("{setting:<width$}  {score:<16}{elo:<42}{cost}").trim_end().to_owned()
    };
    let row = |(setting, Played { report, .. }): &(String, Played)| {
        let cost = report.conduct.a.impact.as_ref().and_then(|impact| impact.mean_cost()).unwrap_or_default();
        line([
            setting,
            &report.score.to_string(),
            &report.elo(),
            &(cost + if report.mock { "  (mock)" } else { "" }),
        ])
    };
    let against = format!("Elo against {}", rows.first().map_or("", |(_, played)| &played.report.players.b));
    [line(["Setting", "Score", &against, "A departure's mean cost"])]
        .into_iter()
        .chain(rows.iter().map(row))
        .collect::<Vec<_>>()
        .join("\n")
}
