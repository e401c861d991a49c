//! How events change a game.

use std::sync::Arc;

use shakmaty::{ByColor, Color, Move, san::SanPlus};

use super::{Game, Pace};
use crate::{Asked, Event, Offer, Proposal, SpentTry, log::Circumstances};

impl Game {
    /// Changes the game by `event`, which must be one that [`Game::decide`] gave for this very state.
    pub fn apply(&mut self, event: &Event) {
        let turn = self.turn();
        match event.clone() {
            Event::Moved { played, notes, at, time_left, thought, report } => {
                let proposal = self.proposal.take();
                self.record_move(played, Circumstances { at, time_left, notes, thought, report, proposal })
            }
            Event::Suggested { suggested, notes, at } => {
                let san = SanPlus::from_move(self.position().clone(), suggested);
                self.proposal = Some(Proposal {
                    suggested,
                    san,
                    uci: suggested.to_uci(self.variant().mode()),
                    name: self.seats[turn].signature(),
                    notes,
                    at,
                });
            }
            Event::HintSpent(hint) => {
                self.hints_used[turn][hint] += 1;
                self.hinted = true;
            }
            Event::HintWaived => self.hinted = true,
            Event::Adjusted(color, adjustment) => self.seats[color].adjust(adjustment),
            Event::UndoRequested(color) => {
                self.undo_request = Some(color);
                self.declined[color] = None;
            }
            Event::Undone { plies } => self.take_back(plies),
            Event::DrawOffered(color) => {
                self.draw_offer = Some(color);
                self.declined[color] = None;
                self.offered_since_moving[color] = true;
            }
            Event::DrawWeighed(color, verdict) => {
                self.model_use[color].mock |= verdict.mock;
                self.draw_verdict = Some((color, verdict));
            }
            Event::Spent(color, usage) => self.model_use[color].usage += usage,
            Event::Asked(color, exchange, dialogue) => {
                self.model_use[color].usage += exchange.usage;
                let asked = Arc::new(Asked { color, exchange, dialogue });
                if asked.exchange.turn == self.position_changes {
                    self.unused_answer = Some(asked.clone());
                }
                self.asked.push_back(asked);
            }
            Event::DrawDeclined => {
                if let Some(offerer) = self.draw_offer.take() {
                    self.declined[offerer] = Some(Offer::Draw);
                }
            }
            Event::Paused => self.pace = Pace::Paused,
            Event::Resumed => self.pace = Pace::Running,
            Event::StepOrdered => self.pace = Pace::Stepping,
            Event::ClockStarted(at) => {
                if let Some(clock) = &mut self.clock {
                    clock.start(turn, at);
                }
            }
            Event::ClockStopped(at) => {
                if let Some(clock) = &mut self.clock {
                    clock.stop(at);
                }
            }
            Event::Evaluated(score) => {
                self.evals.insert(self.log.len(), score);
            }
            Event::EvalRead => self.eval_reads.push_back(self.log.len()),
            Event::TrySpent(kind, flaw) => {
                self.spent_tries.push_back(SpentTry { ply: self.log.len() + 1, color: turn, kind, flaw });
                self.tries_spent += 1;
                self.unused_answer = None;
            }
            Event::Explained(incident) => self.incident = Some(incident),
            Event::Forfeited(reason) => self.forfeit_reasons.push(reason),
            Event::Ended(ending) => {
                self.ending = Some(ending);
                self.proposal = None;
                self.undo_request = None;
                self.draw_offer = None;
                self.declined = ByColor::default();
                self.pace = Pace::Running;
            }
            Event::Adjourned => self.is_adjourned = true,
            Event::Reopened => {
                self.ending = None;
                self.is_adjourned = false;
            }
        }
    }

    fn record_move(&mut self, played: Move, circumstances: Circumstances) {
        let mover = self.turn();
        if let Some((clock, left)) = self.clock.as_mut().zip(circumstances.time_left) {
            clock.set(mover, Some(left));
        }
        self.model_use[mover].mock |= circumstances.report.as_ref().is_some_and(|report| report.mock);
        self.log.push(played, &self.seats[mover], circumstances);

        self.draw_verdict.take_if(|(answerer, _)| *answerer != mover);
        // Moving is the usual way to decline an offer.
        if self.undo_request == Some(!mover) {
            self.declined[!mover] = Some(Offer::Undo);
        }
        if self.draw_offer.take_if(|offerer| *offerer != mover).is_some() {
            self.declined[!mover] = Some(Offer::Draw);
        }
        self.declined[mover] = None;
        self.offered_since_moving[mover] = false;

        if self.pace == Pace::Stepping {
            self.pace = Pace::Paused;
        }
        self.begin_turn();
    }

    fn take_back(&mut self, plies: usize) {
        self.log.truncate(plies);
        self.undos += 1;
        self.declined = ByColor::default();
        self.given_plies = self.given_plies.min(plies);
        self.evals = self.evals.split(&(plies + 1)).0;
        self.draw_offer = None;
        self.draw_verdict = None;

        if let Some(clock) = &mut self.clock {
            for color in Color::ALL {
                let left = self.log.last_by(color).and_then(|ply| ply.time_left);
                clock.set(color, left.or(self.setup.timing.controls[color].map(|control| control.initial)));
            }
        }
        self.begin_turn();
    }

    fn begin_turn(&mut self) {
        self.position_changes += 1;
        self.tries_spent = 0;
        self.unused_answer = None;
        self.hinted = false;
        self.proposal = None;
        self.undo_request = None;
    }
}
