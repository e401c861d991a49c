//! Sending a question to a model, and turning the outcome into an answer or a failure.

use game::Usage;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use super::{
    Answer, ChatModel, Finish, Prompt, Provider, RequestPermit, Unanswered,
    exchange::{Attempt, Connection, GATEWAY_TIMEOUTS},
    format::{Heard, RequestParts, StopReason, anthropic::Abilities},
    gate::{Outlook, Setback},
    trouble::{Remedy, Trouble, quote},
};
use crate::{Failure, Key};

/// The most characters that are kept of the model's and the host's name in a reply.
const LONGEST_VERSION: usize = 200;
/// Gemini breaks a long answer into replies of 32,768 tokens.
const MOST_CONTINUATIONS: u32 = 32;

impl ChatModel {
    /// Sends one request. After a passing failure, every caller waits longer for its turn.
    pub async fn ask(&self, _turn: RequestPermit, prompt: &Prompt) -> Result<Answer, Unanswered> {
        let connection = self.connection().map_err(|failure| Unanswered(failure, None))?;
        let body = self.body(prompt).map_err(|failure| Unanswered(failure, None))?;
        let key = connection.key.as_ref();
        let sent = Instant::now();

        let mut usage = Usage::default();
        let (heard, finish) = match self.hear_out(&connection, body, prompt, &mut usage).await {
            Ok(outcome) => outcome,
            Err(Trouble { said, remedy: Remedy::Filtered, .. }) => {
                usage.requests = 1;
                (Heard { text: said, ..Heard::default() }, Finish::Declined)
            }
            Err(trouble) => {
                let billed = (usage != Usage::default()).then_some(usage);
                let failure = self.failure_of(prompt, trouble, billed.is_some(), (key, sent));
                return Err(Unanswered(failure, billed));
            }
        };

        self.memory.gate.note_answer();
        self.memory.note_answer(prompt.occasion.as_deref(), usage);
        if heard.has_thought && self.settings.effort.is_none() && self.settings.params.is_empty() {
            self.memory.note_unasked_thought();
        }

        let unnamed = if finish == Finish::Declined { String::new() } else { self.settings.model.clone() };
        let name = |text: String| quote(&without(key, text)).chars().take(LONGEST_VERSION).collect();
        Ok(Answer {
            model: name(heard.model.unwrap_or(unnamed)),
            host: heard.host.map(name),
            text: without(key, heard.text),
            thinking: without(key, heard.thinking),
            finish,
            usage,
        })
    }

    /// What to count for a request whose answer is no longer waited for. The service is likely to bill it all the same.
    pub fn give_up(&self, prompt: &Prompt) -> Unanswered {
        let failure = Failure::Passing(format!("{}: the request was given up", self.settings.name()));
        Unanswered(failure, Some(self.estimate(prompt, &Heard::default())))
    }

    /// Waits and asks until there is an answer or no hope of one. Nothing is sent after `deadline`.
    pub async fn ask_patiently(&self, prompt: &Prompt, deadline: Instant) -> Result<Answer, Failure> {
        let mut billed = Usage::default();
        let mut failure = Failure::Passing("its rate limit left no time".into());
        while let Ok(turn) = timeout_at(deadline, self.wait_for_turn()).await
            && Instant::now() < deadline
        {
            match self.ask(turn?, prompt).await {
                Ok(answer) => {
                    billed += answer.usage;
                    return Ok(Answer { usage: billed, ..answer });
                }
                Err(Unanswered(lasting @ Failure::Lasting(_), _)) => return Err(lasting),
                Err(Unanswered(passing, usage)) => {
                    billed += usage.unwrap_or_default();
                    failure = passing;
                }
            }
        }
        Err(failure)
    }

    /// Checks that the provider accepts the key, by a request that costs nothing.
    pub async fn try_key(&self) -> Result<(), Failure> {
        let connection = self.connection()?;
        // OpenRouter lists its models to anyone.
        let route = if self.settings.provider == Provider::OpenRouter { "key" } else { "models" };
        let listed = connection.look_up(route).await;
        listed.map(drop).map_err(|trouble| self.failure(trouble, connection.key.as_ref(), Instant::now()))
    }

    fn body(&self, prompt: &Prompt) -> Result<Value, Failure> {
        let claude = Abilities {
            listing: self.memory.listing.get().cloned().unwrap_or_default(),
            thinks_unasked: self.memory.thinks_unasked(),
        };
        let body =
            self.format.body(&RequestParts { settings: &self.settings, base: &self.base, prompt, claude });
        body.map_err(|fault| Failure::Lasting(format!("{} cannot be asked: {fault}", self.settings.name())))
    }

    /// Sends the request and any continuations of it, and reads the reply to its end. Whatever the outcome, `usage`
    /// gains all that the service may have billed.
    async fn hear_out(
        &self,
        connection: &Connection<'_>,
        mut body: Value,
        prompt: &Prompt,
        usage: &mut Usage,
    ) -> Result<(Heard, Finish), Trouble> {
        let route = self.format.route(&self.base, &self.settings.model);
        let mut attempt = Attempt::default();
        for _ in 0..=MOST_CONTINUATIONS {
            let request = (self.format, route.as_str(), &body);
            let outcome = connection.converse(request, &mut attempt, || self.memory.gate.note_answer()).await;
            let Attempt { mut heard, may_be_billed } = attempt;

            let has_counts = heard.tokens.is_some() || heard.cost.is_some();
            let status = outcome.as_ref().err().and_then(|trouble| trouble.status);
            let has_failed_at_once = status.is_some_and(|status| !GATEWAY_TIMEOUTS.contains(&status))
                && heard.length() == 0
                && !has_counts;
            match &heard.ending {
                Some(_) if outcome.is_ok() || has_counts => *usage += self.bill(prompt, &heard),
                // A service that says at once that it has failed has no model running.
                _ if has_failed_at_once => {}
                _ if may_be_billed => *usage += self.estimate(prompt, &heard),
                _ => {}
            }
            usage.requests = usage.requests.min(1);

            // Once the ending and the counts are in, nothing that befalls the connection can change the answer.
            let is_complete = heard.ending.is_some() && has_counts;
            if let Err(trouble) = outcome
                && (!is_complete || trouble.is_stated())
            {
                return Err(trouble);
            }

            let goes_on = heard
                .ending
                .as_ref()
                .is_none_or(|ending| *ending == StopReason::Unknown("CONTINUATION".into()));
            let Some(token) = heard.continuation.take().filter(|_| goes_on) else {
                return finish_of(&heard).map(|finish| (heard, finish));
            };
            body["continuationToken"] = token.into();
            attempt = Attempt { heard: Heard { ending: None, tokens: None, ..heard }, may_be_billed: false };
        }
        Err(Trouble::endless())
    }

    /// Like [`Self::failure`], but a passing failure becomes a lasting one if the same question has failed too often.
    fn failure_of(
        &self,
        prompt: &Prompt,
        trouble: Trouble,
        was_billed: bool,
        (key, sent): (Option<&Key>, Instant),
    ) -> Failure {
        let is_a_repeat =
            matches!(trouble.remedy, Remedy::Wait(Setback { is_rate_limit: false, named_wait: None }));
        match (self.failure(trouble, key, sent), &prompt.occasion) {
            (Failure::Passing(cause), Some(occasion))
                if is_a_repeat && !self.memory.note_failure(occasion, was_billed) =>
            {
                Failure::Lasting(format!(
                    "the same move keeps failing, so it is not asked for again; try later ({cause})"
                ))
            }
            (failure, _) => failure,
        }
    }

    /// Turns trouble into a failure whose message holds no key. Trouble that may pass also pauses every caller.
    pub(super) fn failure(
        &self,
        Trouble { said, remedy, .. }: Trouble,
        key: Option<&Key>,
        sent: Instant,
    ) -> Failure {
        let name = self.settings.name();
        let said = quote(&without(key, said));

        let advice = match remedy {
            Remedy::Wait(setback) => match self.memory.gate.note_setback(sent, setback) {
                Outlook::Hopeless => match setback.named_wait {
                    Some(wait) => format!("keeps refusing, and asks for a wait of {} s", wait.as_secs()),
                    None => "keeps failing; check that it is up, or try later".into(),
                },
                outlook => {
                    if let Outlook::Pause(wait) = outlook {
                        tracing::warn!("{name}: {said}; trying again in {:.1} s", wait.as_secs_f64());
                    }
                    return Failure::Passing(format!("{name}: {said}"));
                }
            },
            Remedy::CheckKey => {
                self.services.forget_keys();
                format!("refused the key; {}", self.how_to_give_a_key())
            }
            Remedy::CheckModel => {
                "was not found; check the model's name, and the base URL if there is one".into()
            }
            Remedy::AddCredit => {
                "has no credit or quota left; add some to the account, or raise its limit".into()
            }
            Remedy::LimitTheLength => {
                "does not stop; check the server, or give the player a max_tokens".into()
            }
            Remedy::CheckOptions | Remedy::Filtered => {
                "refused the request; check the model's name and the player's options".into()
            }
            Remedy::CheckUrl => "did not answer as a chat service does; check the base URL".into(),
        };
        Failure::Lasting(format!("{name} {advice} ({said})"))
    }
}

/// Tells how the model finished its answer. Any ending that is not known to be the model's doing is trouble instead, so
/// that it spends none of the model's tries.
fn finish_of(heard: &Heard) -> Result<Finish, Trouble> {
    let is_void = heard.length() == 0 && heard.tokens.is_none_or(|tokens| tokens.input + tokens.output == 0);
    match &heard.ending {
        Some(StopReason::Own(Finish::Declined)) => Ok(Finish::Declined),
        _ if is_void => Err(Trouble::passing("its reply holds no answer, and counts no tokens")),
        Some(StopReason::Own(Finish::CutOff))
            if heard.length() == 0 && heard.tokens.is_some_and(|tokens| tokens.output == 0) =>
        {
            Err(Trouble::passing("it had no room for an answer, and cut it off before its first token"))
        }
        Some(StopReason::Own(_)) if heard.is_refusal => Ok(Finish::Declined),
        Some(StopReason::Own(finish)) => Ok(*finish),
        Some(StopReason::Unknown(reason)) => {
            Err(Trouble::passing(format!("it broke off its answer, saying {reason:?}")))
        }
        None => Err(Trouble::passing("its reply ended before the answer did")),
    }
}

/// Removes the key from `text`.
fn without(key: Option<&Key>, text: String) -> String {
    key.map(|key| key.removed_from(&text)).unwrap_or(text)
}
