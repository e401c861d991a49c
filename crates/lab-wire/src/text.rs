//! A report in words, for the terminal, the page and an agent alike.

use std::{collections::BTreeMap, fmt};

use game::{Dollars, Usage, counted};
use stats::Estimate;

use crate::{
    Basis, Conduct, EngineFault, Entrant, Report, Score, SprtStanding, TournamentReport, conduct::Impact,
    terms::EloScale,
};

/// An estimate as text: "+35 (95% interval: -20 to +91)". A difference is `signed`, and a rating is not.
pub fn elo_in_words(Estimate { elo, elo_low, elo_high }: Estimate, signed: bool) -> String {
    let number = |elo: f64| {
        if signed { format!("{:+}", elo.round() as i64) } else { (elo.round() as i64).to_string() }
    };
    let end = |end: Option<f64>| end.map_or("unbounded".into(), number);
    match (elo, elo_low, elo_high) {
        (None, None, None) => "not known yet".into(),
        (None, Some(low), _) => format!("at least {}", number(low)),
        (None, _, Some(high)) => format!("at most {}", number(high)),
        (Some(elo), None, None) => format!("{} (no interval yet)", number(elo)),
        (Some(elo), low, high) => format!("{} (95% interval: {} to {})", number(elo), end(low), end(high)),
    }
}

impl Report {
    pub fn elo(&self) -> String {
        let caution = if self.provisional == Some(true) { ", provisional" } else { "" };
        elo_in_words(self.estimate, self.basis != Basis::Ladder) + caution
    }

    /// The report as pairs of a label and its text. `ending` puts the keyword of a game's end into words.
    pub fn facts(&self, ending: fn(&str) -> String) -> Vec<(String, String)> {
        let is_rating = self.basis == Basis::Ladder;
        let has_games = self.score.games > 0;
        let against =
            |rung: &crate::RungScore| format!("rung {} ({:.0}) {}", rung.rung, rung.elo, rung.score);
        let pairs = self.pentanomial.map(|count| count.to_string()).join(", ");
        let of_games = [
            ("Score", Some(format!("{} in {}", self.score, counted(self.score.games, "game")))),
            (if is_rating { "Rating" } else { "Elo" }, Some(self.elo())),
            ("Level", self.landmarks.clone()),
            ("Human", self.human.map(|human| human.to_string())),
            (
                "Scale",
                self.ladder_error.map(|error| {
                    let scale = "random moves are 0; this is not a human rating";
                    // The first rung is 0 by definition.
                    if error == 0.0 {
                        scale.into()
                    } else {
                        format!("{scale}. The ladder itself is good to ±{error} here")
                    }
                }),
            ),
            (
                "LOS",
                (has_games && !is_rating)
                    .then(|| self.los.map_or("undefined".into(), |los| format!("{:.1}%", los * 100.0))),
            ),
            ("Pairs", (has_games && self.basis == Basis::Pairs).then(|| format!("{pairs} (0 to 2 points)"))),
            (
                "Pairs",
                (has_games && self.basis == Basis::Games)
                    .then(|| "too few can be told, so single games are counted".into()),
            ),
            (
                "Opponents",
                (has_games && is_rating)
                    .then(|| self.rungs.iter().map(against).collect::<Vec<_>>().join("; ")),
            ),
            ("SPRT", self.sprt.as_ref().map(ToString::to_string)),
            ("Scale", self.sprt.as_ref().map(SprtStanding::scale_in_words)),
            ("Endings", listed(&self.endings, ending)),
            (
                "Without forfeits",
                self.without_forfeits.as_ref().map(|skill| {
                    format!("{}, from {} games", elo_in_words(skill.estimate, !is_rating), skill.games)
                }),
            ),
        ];
        let common = [
            (
                "Aids",
                self.aids.map(|aids| if aids { "the analysis and the legal moves" } else { "none" }.into()),
            ),
            (
                "Mock",
                self.mock
                    .then(|| "a mock stood in for Jev's model, so this says nothing of the real one".into()),
            ),
        ];

        let results = match &self.puzzles {
            Some(puzzles) => puzzles.facts().to_vec(),
            None => of_games.to_vec(),
        };
        let mut facts: Vec<_> =
            results.into_iter().chain(common).map(|(label, text)| (label.to_owned(), text)).collect();

        let players =
            Entrant::BOTH.into_iter().filter(|&entrant| entrant == Entrant::A || self.puzzles.is_none());
        for entrant in players {
            let name = &self.players[entrant];
            let conduct = &self.conduct[entrant];
            facts.push((name.clone(), conduct.in_words(ending)));
            match &conduct.impact {
                None => facts.push((format!("Cost of {name}"), bill(conduct.usage))),
                Some(impact) => facts.push((format!("Judge of {name}"), Some(impact.to_string()))),
            }
        }

        let given = facts.into_iter().filter_map(|(label, text)| Some((label, text?)));
        given.chain(self.incidents.iter().map(|fault| fault.fact(ending))).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} vs {}", self.players.a, self.players.b)?;
        for (label, text) in self.facts(str::to_owned) {
            write!(f, "\n{:<9} {text}", format!("{label}:"))?;
        }
        Ok(())
    }
}

/// Writes the score as `+9 =6 -5`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{} ={} -{}", self.wins, self.draws, self.losses)
    }
}

impl fmt::Display for SprtStanding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { terms, llr, lower, upper, accepted, .. } = self;
        let verdict = accepted.map_or("undecided".into(), |accepted| format!("{accepted} accepted"));
        write!(
            f,
            "{verdict}; LLR {llr:.2} in ({lower:.2}, {upper:.2}), H0 {} and H1 {} {} Elo",
            terms.elo0, terms.elo1, terms.model
        )
    }
}

impl SprtStanding {
    fn scale_in_words(&self) -> String {
        if self.terms.model == EloScale::Normalized {
            return "these bounds are in normalized Elo, as fastchess's are by default; the Elo above is logistic".into();
        }
        let here = self.normalized_per_elo.map(|ratio| {
            format!(
                ", in which they are about {:.1} and {:.1} here",
                self.terms.elo0 * ratio,
                self.terms.elo1 * ratio
            )
        });
        format!(
            "these bounds are in logistic Elo; fastchess's default is model=normalized{}",
            here.unwrap_or_default()
        )
    }
}

impl Conduct {
    fn in_words(&self, ending: fn(&str) -> String) -> Option<String> {
        let Self {
            moves,
            mean_think_ms,
            unreadable,
            illegal,
            ambiguous,
            cut_off,
            declined,
            empty,
            hints,
            forfeits,
            ..
        } = self;
        let parts = [
            mean_think_ms.map(|think| format!("{}, {think} ms each", counted(moves, "move"))),
            [unreadable, illegal, ambiguous].iter().any(|&&tries| tries > 0).then(|| {
                format!("bad tries: {unreadable} unreadable, {illegal} illegal, {ambiguous} ambiguous")
            }),
            [cut_off, declined, empty]
                .iter()
                .any(|&&tries| tries > 0)
                .then(|| format!("no answer: {cut_off} cut off, {declined} declined, {empty} empty")),
            (*hints > 0).then(|| format!("hints: {hints}")),
            listed(forfeits, ending).map(|forfeits| format!("lost by: {forfeits}")),
        ];
        parts.into_iter().flatten().reduce(|text, part| format!("{text}; {part}"))
    }
}

impl TournamentReport {
    /// The engines' faults as pairs of a label and its text. Every pairing has the same rounds, so a label
    /// names its pairing.
    pub fn incident_facts(&self, ending: fn(&str) -> String) -> Vec<(String, String)> {
        let mut facts = Vec::new();
        for Report { players, incidents, .. } in self.pairings.iter().map(|pairing| &pairing.report) {
            for (game, text) in incidents.iter().map(|fault| fault.fact(ending)) {
                facts.push((format!("{game} of {} vs {}", players.a, players.b), text));
            }
        }
        facts
    }
}

impl EngineFault {
    fn fact(&self, ending: fn(&str) -> String) -> (String, String) {
        let Self { round, player, reason, incident } = self;
        (format!("Game {round}"), format!("{player} lost ({}): {incident}", ending(reason)))
    }
}

impl Impact {
    pub fn mean_cost(&self) -> Option<String> {
        let interval = self
            .mean_cost_low
            .zip(self.mean_cost_high)
            .map(|(low, high)| format!(" ({low:+.0} to {high:+.0})"));
        self.mean_cost_cp.map(|cost| format!("{cost:+.0} cp{}", interval.unwrap_or_default()))
    }
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            departures, better, same, worse, fallbacks, input_tokens, output_tokens, cost_usd, ..
        } = self;
        write!(f, "{departures} departures from the search")?;
        if let Some(cost) = self.mean_cost() {
            write!(
                f,
                ": by Stockfish {better} better, {same} within 20 cp, {worse} worse, mean cost {cost}"
            )?;
        }
        write!(
            f,
            "; {fallbacks} fallbacks; {input_tokens} tokens in, {output_tokens} out; {}",
            Dollars(*cost_usd)
        )
    }
}

pub(super) fn bill(usage: Usage) -> Option<String> {
    let Usage { requests, input_tokens, output_tokens, reasoning_tokens, lost_requests, .. } = usage;
    if requests + lost_requests == 0 {
        return None;
    }

    let thought =
        if reasoning_tokens > 0 { format!(" ({reasoning_tokens} of thought)") } else { String::new() };
    let lost = if lost_requests > 0 { format!("; {lost_requests} more were lost") } else { String::new() };
    let estimate = match usage.cost_usd {
        Some(_) if usage.estimated_usd > 0.0 => {
            format!("; {} of the cost is an estimate", Dollars(Some(usage.estimated_usd)))
        }
        _ => String::new(),
    };
    let tokens = match input_tokens + output_tokens {
        0 => String::new(),
        _ => format!(", {input_tokens} tokens in, {output_tokens} out{thought}"),
    };
    Some(format!("{}; {}{tokens}{lost}{estimate}", Dollars(usage.cost_usd), counted(requests, "request")))
}

/// The counts as one line, the commonest first, or `None` if there are none.
fn listed(counts: &BTreeMap<String, u32>, in_words: fn(&str) -> String) -> Option<String> {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
        .iter()
        .map(|(name, count)| format!("{} {count}", in_words(name)))
        .reduce(|text, part| format!("{text}, {part}"))
}

/// A share as a percentage. It is rounded down, so as not to claim a clean record that is not there.
pub fn share_in_words(share: f64) -> String {
    format!("{}%", (share * 1000.0).floor() / 10.0)
}
