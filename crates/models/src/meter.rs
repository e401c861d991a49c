//! Counting what is paid for, whether or not its answer is still wanted.

use std::{fmt, sync::Arc};

use game::Usage;

use crate::{Failure, Reply};

#[derive(Clone)]
pub struct Meter(Arc<dyn Fn(Usage) + Send + Sync>);

impl Meter {
    pub fn new(record: impl Fn(Usage) + Send + Sync + 'static) -> Self {
        Self(Arc::new(record))
    }

    /// The request has a task of its own: a service bills it even if the caller gives up.
    pub async fn count<T: Send + 'static>(
        &self,
        request: impl Future<Output = Result<Reply<T>, Failure>> + Send + 'static,
    ) -> Result<Reply<T>, Failure> {
        let record = self.0.clone();
        let counted = tokio::spawn(async move { request.await.inspect(|reply| record(reply.usage)) });
        counted.await.map_err(|error| Failure::Passing(error.to_string()))?
    }
}

/// It records nothing.
impl Default for Meter {
    fn default() -> Self {
        Self::new(drop)
    }
}

impl fmt::Debug for Meter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Meter")
    }
}
