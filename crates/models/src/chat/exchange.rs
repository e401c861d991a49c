//! One request, and as much of its reply as comes.

use std::time::Duration;

use reqwest::{Client, RequestBuilder, Response, Url, header::CONTENT_TYPE};
use serde_json::Value;
use tokio::time::{Instant, timeout};

use super::{
    Provider,
    events::{Events, head_of},
    format::{Format, Heard},
    provider::address,
    trouble::Trouble,
};
use crate::{Key, http};

/// The most bytes that an answer and its thought may have together. That is about a million tokens.
const LONGEST_TEXT: usize = 4 << 20;
/// For how many times the allowed silence a reply may send only pings. A service pings while its model thinks unseen,
/// but a proxy may go on pinging for good.
const SILENCES_OF_PINGS: u32 = 4;
/// The timeout of a question about a model or a key, which takes no thought.
const PATIENCE_WITH_A_LOOKUP: Duration = Duration::from_secs(20);

/// The HTTP statuses of a gateway that has timed out. It leaves the model behind it running.
pub const GATEWAY_TIMEOUTS: [u16; 2] = [504, 524];

pub struct Connection<'a> {
    pub client: Client,
    pub provider: Provider,
    pub base: &'a Url,
    pub key: Option<Key>,
    pub silence: Duration,
}

/// How far a request has got, which tells whether the service may have billed it.
#[derive(Debug, Default)]
pub struct Attempt {
    pub heard: Heard,
    /// Whether the service has taken the request up, or at least has not refused it.
    pub may_be_billed: bool,
}

impl Connection<'_> {
    /// Posts `body`, and reads the reply into `attempt`. `on_life` is called whenever the model has said or thought
    /// more.
    pub async fn converse(
        &self,
        (format, route, body): (Format, &str, &Value),
        attempt: &mut Attempt,
        on_life: impl Fn(),
    ) -> Result<(), Trouble> {
        let request = self.client.post(address(self.base, route)).header(CONTENT_TYPE, "application/json");
        let response = self.send(request.body(body.to_string()), self.silence).await.map_err(
            |(trouble, was_taken)| {
                attempt.may_be_billed = was_taken;
                trouble
            },
        )?;
        let mut events = Events::of(response, self.silence)?;
        attempt.may_be_billed = true;

        let heard = &mut attempt.heard;
        let mut last_word = Instant::now();
        while let Some(events) = events.next().await? {
            let length_before = heard.length();
            events.iter().try_for_each(|event| format.hear(heard, event))?;
            match heard.length() {
                length if length > LONGEST_TEXT => return Err(Trouble::endless()),
                length if length > length_before => {
                    last_word = Instant::now();
                    on_life();
                }
                _ if last_word.elapsed() > SILENCES_OF_PINGS * self.silence => {
                    return Err(Trouble::passing("it kept the connection open, and never answered"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Gets the JSON at `route`. Returns null if the reply is not JSON.
    pub async fn look_up(&self, route: &str) -> Result<Value, Trouble> {
        let request = self.client.get(address(self.base, route));
        let response = self.send(request, PATIENCE_WITH_A_LOOKUP).await.map_err(|(trouble, _)| trouble)?;
        Ok(serde_json::from_str(&head_of(response, PATIENCE_WITH_A_LOOKUP).await).unwrap_or_default())
    }

    /// Sends a request with the key. An error also tells whether the service may have taken the request up all the
    /// same.
    async fn send(&self, request: RequestBuilder, patience: Duration) -> Result<Response, (Trouble, bool)> {
        let request = self.provider.authorize(request, self.base, self.key.as_ref());
        let response = match timeout(patience, request.send()).await {
            Ok(Ok(response)) => response,
            Ok(Err(error)) => {
                let was_sent = !error.is_connect() && !error.is_builder();
                return Err((Trouble::passing(http::describe(error)), was_sent));
            }
            Err(_) => return Err((Trouble::silence(patience), true)),
        };
        if response.status().is_success() {
            return Ok(response);
        }

        let status = response.status().as_u16();
        let headers = response.headers().clone();
        let text = head_of(response, PATIENCE_WITH_A_LOOKUP).await;
        let has_timed_out = GATEWAY_TIMEOUTS.contains(&status);
        Err((Trouble::of_status(status, &headers, &text), has_timed_out))
    }
}
