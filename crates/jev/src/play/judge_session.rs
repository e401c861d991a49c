//! One move's dealings with the models, and the record that they leave.

use std::time::Duration;

use game::uci;
use serde_json::Value;
use shakmaty::Color;
use tokio::time::{Instant, timeout_at};

use super::{
    JevDecision,
    answers::JudgeAnswers,
    questions,
    shortlist::{Nominee, Shortlist},
    strategist, tags,
};
use crate::{
    Candidate, DrawVerdict, Judgement, Mode, PerSignal, Pipeline, Usage,
    services::{Failure, Inquiry, Judge, JudgeQuestion, Models, Reply},
};

const HANDOVER: Duration = Duration::from_millis(50);
const LISTED_BAD_ANSWERS: usize = 3;

pub struct JudgeSession<'a> {
    pub shortlist: &'a Shortlist,
    judge: &'a Judge,
    /// The record so far. Its candidates are indexed by a nominee's rank.
    pub record: Judgement,
    obstacle: Option<Failure>,
}

impl Shortlist {
    /// Chooses the move. Whatever the models answer, or fail to, it is legal and the record says how it came about.
    pub async fn decide(self, models: &Models) -> JevDecision {
        let mut session = JudgeSession::new(&self, &models.judge);
        let is_forced = self.nominees.len() == 1;
        let dimensions = strategist::steer(&mut session, &models.planner, is_forced).await;
        let chosen = match self.turn.strategy.pipeline() {
            Pipeline::CodeOnly => self.favourite(),
            _ if is_forced => {
                let kind = if self.left_off > 0 { "sound" } else { "legal" };
                session.note(format!("There was only one {kind} move, so nothing was asked."));
                self.favourite()
            }
            Pipeline::Composite => session.weigh(&dimensions).await,
            Pipeline::PureChoice => session.pick().await,
            Pipeline::NominateVerify => session.pick_and_verify().await,
        };

        let mut record = session.record;
        record.candidates[chosen.rank].chosen = true;
        tags::attach(&self, &mut record.candidates);
        strategist::count(&self.turn, &mut record);
        record.elapsed_ms = self.began.elapsed().as_millis() as u64;
        JevDecision { played: chosen.played, judgement: record, obstacle: session.obstacle }
    }

    pub async fn answer_draw(self, offered_to: Color, judge: &Judge) -> DrawVerdict {
        let mut session = JudgeSession::new(&self, judge);
        let read = |answers: &mut JudgeAnswers| answers.noul(questions::ACCEPT_DRAW);
        let probability =
            session.ask(self.draw_state(offered_to), vec![questions::accept_draw()], read).await.flatten();
        let Judgement { mock, mut errors, usage, .. } = session.record;
        DrawVerdict { probability, mock, error: errors.pop(), usage }
    }

    /// The search's first choice.
    pub(super) fn favourite(&self) -> &Nominee {
        self.nominees.iter().find(|nominee| nominee.rank == 0).unwrap_or(&self.nominees[0])
    }
}

impl<'a> JudgeSession<'a> {
    fn new(shortlist: &'a Shortlist, judge: &'a Judge) -> Self {
        let strategy = shortlist.turn.strategy;
        let has_judge = strategy.pipeline() != Pipeline::CodeOnly;
        let unjudged = |nominee: &Nominee| Candidate {
            uci: uci(&shortlist.position, nominee.played),
            san: nominee.san.clone(),
            chosen: false,
            search_cp: nominee.score.centipawns(),
            search_rank: nominee.rank + 1,
            choice_probability: None,
            dimensions: PerSignal::default(),
            audit: None,
            composite: None,
            tags: Vec::new(),
        };
        let mut candidates: Vec<_> = shortlist.nominees.iter().map(unjudged).collect();
        candidates.sort_by_key(|candidate| candidate.search_rank);

        let left_off = (shortlist.left_off > 0).then(|| {
            format!(
                "Left off the shortlist for losing by force: {} of the search's moves.",
                shortlist.left_off
            )
        });
        let record = Judgement {
            strategy: strategy.preset,
            pipeline: strategy.pipeline(),
            mock: has_judge && judge.mode() == Mode::Mock,
            model: has_judge.then(|| judge.model().into()),
            weights: strategy.weights_in_force(),
            audit_weight: None,
            candidates,
            depth: shortlist.depth,
            read: None,
            plan: None,
            notes: left_off.into_iter().collect(),
            errors: Vec::new(),
            fallback: false,
            usage: Usage::default(),
            elapsed_ms: 0,
        };
        Self { shortlist, judge, record, obstacle: None }
    }

    pub fn note(&mut self, note: String) {
        self.record.notes.push(note);
    }

    /// Sends a request through the meter, and waits for it until `deadline`. A chat model's request outlives that, to
    /// be counted. The others end by then, and say why.
    pub async fn request<T: Send + 'static>(
        &mut self,
        request: impl Future<Output = Result<Reply<T>, Failure>> + Send + 'static,
        deadline: Instant,
    ) -> Result<Reply<T>, Failure> {
        let counted = timeout_at(deadline + HANDOVER, self.shortlist.turn.meter.count(request)).await;
        let reply = counted
            .unwrap_or_else(|_| Err(Failure::Passing("no answer came before the move's deadline".into())));
        if let Err(failure @ Failure::Lasting(_)) = &reply {
            self.obstacle = Some(failure.clone());
        }
        reply
    }

    /// Makes one request, and records all that went wrong with it or with what `read` looked at.
    pub async fn ask<T>(
        &mut self,
        state: Value,
        questions: Vec<(String, JudgeQuestion)>,
        read: impl FnOnce(&mut JudgeAnswers) -> T,
    ) -> Option<T> {
        let judge = self.judge.clone();
        let deadline = self.shortlist.deadline;
        let request = async move { judge.ask(&Inquiry { state, questions }, deadline).await };
        let reply = self
            .request(request, deadline)
            .await
            .inspect_err(|failure| self.record.errors.push(failure.to_string()))
            .ok()?;
        self.record.usage += reply.usage;
        self.record.model = Some(reply.model);

        let gate = self.shortlist.turn.strategy.judge.min_confidence;
        let mut answers = JudgeAnswers::new(reply.content, gate);
        let found = read(&mut answers);

        let JudgeAnswers { unusable, unsure, mut faults, .. } = answers;
        if !unusable.is_empty() {
            let count = unusable.len();
            let listed = &unusable[..count.min(LISTED_BAD_ANSWERS)];
            let more = if count > listed.len() { ", ..." } else { "" };
            faults.push(format!(
                "{count} of its answers were missing or out of range, and are left out ({}{more})",
                listed.join(", ")
            ));
        }
        self.record.errors.extend(faults.into_iter().map(|fault| format!("judge: {fault}")));
        if unsure > 0 {
            self.note(format!("Left out for a confidence below {gate}: {unsure} of the judge's answers."));
        }
        Some(found)
    }

    /// Falls back on the search's best move in `pool`, for want of a judgement, and notes why.
    pub fn fall_back(&mut self, pool: &[&'a Nominee], why: &str) -> &'a Nominee {
        let best =
            pool.iter().copied().min_by_key(|nominee| nominee.rank).unwrap_or(self.shortlist.favourite());
        self.record.fallback = true;
        self.note(format!("Fallback: {why}, so the search's {} was played.", best.san));
        best
    }
}
