//! What a Jev seat has asked of the models in one game.

use jev::{DrawVerdict, Judgement, Mode, Usage};

/// Moves that were taken back count too: they were paid for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ModelUse {
    pub usage: Usage,
    /// `None` until it has had a part. Once a mock has, it stays `Mock`.
    pub judge: Option<Mode>,
    pub planner: Option<Mode>,
}

impl ModelUse {
    pub fn involves_mock(self) -> bool {
        [self.judge, self.planner].contains(&Some(Mode::Mock))
    }

    pub(super) fn count_move(&mut self, judgement: &Judgement) {
        self.usage += judgement.usage;
        if judgement.model.is_some() {
            note(&mut self.judge, judgement.mock);
        }
        if let Some(plan) = &judgement.plan {
            note(&mut self.planner, plan.mock);
        }
    }

    pub(super) fn count_verdict(&mut self, verdict: &DrawVerdict) {
        self.usage += verdict.usage;
        if verdict.usage.requests > 0 {
            note(&mut self.judge, verdict.mock);
        }
    }
}

fn note(mode: &mut Option<Mode>, mock: bool) {
    *mode = if mock { Some(Mode::Mock) } else { mode.or(Some(Mode::Live)) };
}
