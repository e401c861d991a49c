//! `computer-chess match`

use anyhow::{Context, ensure};
use game::PlayerSpec;
use lab::{Book, Shard};
use lab_wire::{NewRun, Report, RunKind};
use serde_json::{Value, json};

use super::{
    book,
    host::{self, Host, Wish},
    played::Played,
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
    /// Play a match for each value of this option of A, and print a table; repeat it for a grid
    #[arg(long, value_name = "KEY=VALUE,VALUE,...")]
    sweep: Vec<String>,
    #[command(flatten)]
    terms: terms::Flags<{ RunKind::Match as usize }>,
    #[command(flatten)]
    book: book::Flags,
    /// Play only the Kth of N slices; `import` or `report` joins them
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    start: host::StartFlags,
}

pub fn run(flags: Flags) -> anyhow::Result<()> {
    let book = flags.book.open(flags.terms.book_file.as_deref(), &flags.terms.read()?)?;
    let settings = settings(&flags.sweep)?;
    process::run(async |stop| {
        let mut host = Host::new(flags.start.host.clone(), stop)?;
        let wishes = settings.iter().map(|setting| flags.wish(setting, &host, book.clone()));
        let wishes: Vec<_> = wishes.collect::<anyhow::Result<_>>()?;
        if let Some(first) = wishes.first() {
            book::warn_of_repeats(first);
        }
        let mut rows = Vec::new();
        for (setting, wish) in settings.into_iter().zip(wishes) {
            if !host.has_failed() {
                rows.push((setting, host.play(wish, flags.start.resume).await?));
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
    fn wish(&self, setting: &str, host: &Host, book: Option<Book>) -> anyhow::Result<Wish> {
        let a = if setting.is_empty() { self.a.clone() } else { format!("{},{setting}", self.a).parse()? };
        let terms = self.terms.read()?;
        ensure!(
            terms.extent.sprt.is_none() || self.shard.is_none_or(|shard| shard == Shard::WHOLE),
            "a shard sees too few of the games to stop the test; give --sprt to `report` instead"
        );
        let mut wish = host.wish(NewRun::new(RunKind::Match, vec![a, self.b.clone()], terms), book)?;
        wish.config.shard = self.shard.unwrap_or(Shard::WHOLE);
        Ok(wish)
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
    let reports: Vec<_> =
        rows.iter().filter_map(|(setting, played)| Some((setting, played.report.of_a_match()?))).collect();
    let row = |&(setting, report): &(&String, &Report)| {
        let cost = report.conduct.a.impact.as_ref().and_then(|impact| impact.mean_cost()).unwrap_or_default();
        line([
            setting,
            &report.score.to_string(),
            &report.elo(),
            &(cost + if report.mock { "  (mock)" } else { "" }),
        ])
    };
    let against = format!("Elo against {}", reports.first().map_or("", |(_, report)| &report.players.b));
    [line(["Setting", "Score", &against, "A departure's mean cost"])]
        .into_iter()
        .chain(reports.iter().map(row))
        .collect::<Vec<_>>()
        .join("\n")
}
