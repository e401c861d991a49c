//! Counting what is paid for, whether or not its answer is still wanted.

use std::{fmt, sync::Arc};

use futures::{FutureExt, future::BoxFuture};
use game::{Dialogue, Event, Exchange, Usage};
use shakmaty::Color;

use crate::{Failure, Reply};

pub enum Expense {
    Usage(Usage),
    Exchange(Exchange, Dialogue),
}

/// The recording of an expense. It fails if the answer, though recorded, must not be used.
type Recording = BoxFuture<'static, Result<(), Failure>>;

#[derive(Clone)]
pub struct Meter(Arc<dyn Fn(Expense) -> Recording + Send + Sync>);

impl Expense {
    pub fn into_event(self, payer: Color) -> Event {
        match self {
            Self::Usage(usage) => Event::Spent(payer, usage),
            Self::Exchange(exchange, dialogue) => {
                Event::Asked(payer, exchange, dialogue.within_limit().into())
            }
        }
    }
}

impl Meter {
    pub fn new(record: impl Fn(Expense) -> Recording + Send + Sync + 'static) -> Self {
        Self(Arc::new(record))
    }

    /// Runs a request, and returns its outcome once its expense is on record. The request has a task of its own, since
    /// a service bills it even if the caller gives up.
    pub async fn keep<T: Send + 'static>(
        &self,
        request: impl Future<Output = (Option<Expense>, Result<T, Failure>)> + Send + 'static,
    ) -> Result<T, Failure> {
        let record = self.0.clone();
        let kept = tokio::spawn(async move {
            let (expense, outcome) = request.await;
            if let Some(expense) = expense {
                record(expense).await?;
            }
            outcome
        });
        kept.await.map_err(|error| Failure::Passing(error.to_string()))?
    }

    /// Records an expense that is known already, even if the caller gives up.
    pub async fn record(&self, expense: Expense) -> Result<(), Failure> {
        self.keep(std::future::ready((Some(expense), Ok(())))).await
    }

    /// Like [`Self::keep`], where only the usage is kept.
    pub async fn count<T: Send + 'static>(
        &self,
        request: impl Future<Output = Result<Reply<T>, Failure>> + Send + 'static,
    ) -> Result<Reply<T>, Failure> {
        self.keep(
            request.map(|outcome| (outcome.as_ref().ok().map(|reply| Expense::Usage(reply.usage)), outcome)),
        )
        .await
    }
}

/// The default meter records nothing.
impl Default for Meter {
    fn default() -> Self {
        Self::new(|_| std::future::ready(Ok(())).boxed())
    }
}

impl fmt::Debug for Meter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Meter")
    }
}
