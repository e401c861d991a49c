//! A run's progress, at the terminal.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use lab_wire::RunView;

use crate::{
    caller::Message,
    output::{Output, progress_bar, say},
};

const NEWS_INTERVAL: Duration = Duration::from_secs(10);

pub struct RunProgress {
    bar: ProgressBar,
    last_line: Instant,
    measured_rung: Option<u8>,
    output: Output,
    /// What the Python module was last told.
    last_sent: String,
}

impl RunProgress {
    pub fn new(output: Output) -> Self {
        Self {
            bar: progress_bar(0),
            last_line: Instant::now(),
            measured_rung: None,
            output,
            last_sent: String::new(),
        }
    }

    /// Updates the bar. Where the output is piped, a line now and then takes the place of the bar.
    pub fn show(&mut self, view: &RunView) {
        let state = view.state();
        let spending = view.state().spending();
        let (done, all, message) = match &state.measuring {
            Some(measuring) => (measuring.games, measuring.most_games as usize, measuring.to_string()),
            None => (state.played_games, state.planned_games, standing(view, spending.as_deref())),
        };
        if self.output.stdio {
            return self.send(format!("{done}/{all}  {message}"));
        }

        self.bar.set_length(all as u64);
        self.bar.set_position(done.into());
        self.bar.set_message(message);

        let rung = state.measuring.as_ref().map(|measuring| measuring.rung);
        let has_news = rung > self.measured_rung || self.last_line.elapsed() >= NEWS_INTERVAL;
        if self.bar.is_hidden() && has_news {
            say(format!("{done}/{all}  {}", self.bar.message()));
            self.last_line = Instant::now();
            self.measured_rung = rung.max(self.measured_rung);
        }
    }

    /// Tells the Python module of the progress. Only news is sent, since the module reads nothing while a function
    /// thinks.
    fn send(&mut self, text: String) {
        if text != self.last_sent {
            self.last_sent.clone_from(&text);
            Message::Progress { text }.send().ok();
        }
    }
}

fn standing(view: &RunView, spending: Option<&str>) -> String {
    let cost = spending.map(|spending| format!("  {spending}")).unwrap_or_default();
    match view {
        RunView::Match(view) if let Some(puzzles) = &view.report.puzzles => {
            format!("{} solved{cost}", puzzles.score.count)
        }
        RunView::Match(view) => {
            let llr =
                view.report.sprt.as_ref().map(|sprt| format!("  LLR {:.2}", sprt.llr)).unwrap_or_default();
            format!("{}{cost}  Elo {}{llr}", view.report.score, view.report.elo())
        }
        RunView::Tournament(view) => {
            let leader = view.report.standings.first().filter(|first| first.score.games > 0);
            match leader {
                Some(first) => format!("{} leads{cost}", first.player),
                None => cost,
            }
        }
    }
}
