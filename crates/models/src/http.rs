//! What every client of a service shares.

use std::{
    error::Error,
    time::{Duration, SystemTime},
};

use reqwest::{Client, ClientBuilder, header::HeaderMap, redirect};

use crate::Failure;

/// Starts an HTTP client. For HTTPS it trusts the system's certificates, a company's own among them. Plain HTTP works
/// where there are none.
pub fn client_builder(is_https: bool) -> ClientBuilder {
    #[expect(deprecated, reason = "the other provider is a long build of C")]
    rustls::crypto::ring::default_provider().install_default().ok();
    // A redirect would take the key to wherever it points.
    let builder = Client::builder().redirect(redirect::Policy::none());
    if is_https { builder } else { builder.tls_certs_only([]) }
}

/// Downloads a public file of a few megabytes at most.
pub async fn download(url: &str) -> Result<Vec<u8>, Failure> {
    const LARGEST: usize = 32 << 20;
    let failure = |error| Failure::Passing(describe(error));
    // No key goes with it, so it may follow a redirect.
    let builder = client_builder(url.starts_with("https")).redirect(redirect::Policy::default());
    let client = builder.timeout(Duration::from_secs(60)).build().map_err(failure)?;
    let mut response = client.get(url).send().await.map_err(failure)?;
    if !response.status().is_success() {
        return Err(Failure::Passing(format!("the server answered {}", response.status())));
    }

    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failure)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > LARGEST {
            return Err(Failure::Lasting("the file is larger than 32 MiB".into()));
        }
    }
    Ok(bytes)
}

/// How long a refusal asks its caller to wait.
pub fn named_wait(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    let counted = |name, unit: f64| Duration::try_from_secs_f64(text(name)?.parse::<f64>().ok()? * unit).ok();
    let dated =
        || httpdate::parse_http_date(text("retry-after")?).ok()?.duration_since(SystemTime::now()).ok();
    counted("retry-after-ms", 0.001).or(counted("retry-after", 1.0)).or_else(dated)
}

/// Says why there was no answer, without naming the URL.
pub(crate) fn describe(error: reqwest::Error) -> String {
    let error = error.without_url();
    let cause =
        std::iter::successors(Some(&error as &dyn Error), |&error| error.source()).last().unwrap_or(&error);
    if error.is_timeout() {
        "the request timed out".into()
    } else {
        format!("the connection failed: {cause}")
    }
}
