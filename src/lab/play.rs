//! `computer-chess match`

use anyhow::{Context, ensure};
use game::{Dollars, PlayerSpec};
use lab::{Book, Shard};
use lab_wire::{NewRun, Report, RunKind, aligned, share_in_words};
use serde_json::{Value, json};

use super::{
    book, dry_run,
    host::{self, Host, Wish},
    played::PlayedRun,
    player_help, terms,
};
use crate::{output::Output, process};

const MOST_SETTINGS: usize = 256;

type CellOfReport = fn(&Report) -> Option<String>;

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
    forecast: dry_run::Flags,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    start: host::StartFlags,
}

pub fn run(flags: Flags) -> anyhow::Result<()> {
    let book = flags.book.open(flags.terms.book_file.as_deref(), &flags.terms.read()?)?;
    let settings = settings(&flags.sweep)?;
    process::run(async |stop| {
        let mut host = Host::new(flags.start.host.clone(), flags.output, stop)?;
        let wishes = settings.iter().map(|setting| flags.wish(setting, &host, book.clone()));
        let wishes: Vec<_> = wishes.collect::<anyhow::Result<_>>()?;
        if let Some(first) = wishes.first() {
            book::warn_of_repeats(first);
        }
        if flags.forecast.dry_run {
            return dry_run::print(&host, wishes, flags.output);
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

/// Every combination of the swept values, each as options for a player. With no sweep, there is one empty setting.
fn settings(sweeps: &[String]) -> anyhow::Result<Vec<String>> {
    let mut settings = vec![String::new()];
    for sweep in sweeps {
        let (key, values) = sweep.split_once('=').context("a sweep is KEY=VALUE,VALUE, as search=0.2,0.6")?;
        let grow = |setting: &String| {
            let before = if setting.is_empty() { String::new() } else { format!("{setting},") };
            values.split(',').map(move |value| format!("{before}{}={}", key.trim(), value.trim()))
        };
        let grown: Vec<_> = settings.iter().flat_map(grow).collect();
        ensure!(grown.len() <= MOST_SETTINGS, "a sweep has at most {MOST_SETTINGS} settings");
        settings = grown;
    }
    Ok(settings)
}

fn sweep_json(rows: &[(String, PlayedRun)]) -> Value {
    let row = |(setting, played): &(String, PlayedRun)| {
        let mut row = json!(played);
        row["setting"] = setting.as_str().into();
        row
    };
    json!({"sweep": rows.iter().map(row).collect::<Vec<_>>()})
}

/// The table of a sweep, with a row for each setting. A column that no setting has a figure for is left out.
fn table(rows: &[(String, PlayedRun)]) -> String {
    let reports: Vec<_> =
        rows.iter().filter_map(|(setting, played)| Some((setting, played.report.of_a_match()?))).collect();
    let against = format!("Elo against {}", reports.first().map_or("", |(_, report)| &report.players.b));
    let columns: [(&str, CellOfReport); 6] = [
        ("Score", |report| Some(report.score.to_string())),
        (&against, |report| Some(report.elo() + if report.mock { " (mock)" } else { "" })),
        ("Legal moves", |report| {
            report.conduct.a.legal_share().filter(|_| is_chat_model(report)).map(share_in_words)
        }),
        ("Forfeits", |report| {
            is_chat_model(report).then(|| report.conduct.a.forfeits.values().sum::<u32>().to_string())
        }),
        ("Cost", |report| {
            let usage = report.conduct.a.usage;
            (usage.requests > 0 && !report.mock).then(|| Dollars(usage.cost_usd).to_string())
        }),
        ("A departure's mean cost", |report| report.conduct.a.impact.as_ref()?.mean_cost()),
    ];

    let filled = columns.iter().filter(|(_, cell)| reports.iter().any(|(_, report)| cell(report).is_some()));
    let mut lines = vec![
        ["Setting".into()].into_iter().chain(filled.clone().map(|(title, _)| title.to_string())).collect(),
    ];
    for &(setting, report) in &reports {
        let cells = filled.clone().map(|(_, cell)| cell(report).unwrap_or("–".into()));
        lines.push([setting.clone()].into_iter().chain(cells).collect());
    }
    aligned(lines)
}

fn is_chat_model(report: &Report) -> bool {
    report.conduct.a.usage.requests > 0 && report.conduct.a.impact.is_none()
}
