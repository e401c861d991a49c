//! What every client of a service shares.

use std::{
    error::Error,
    time::{Duration, SystemTime},
};

use reqwest::{Client, ClientBuilder, header::HeaderMap, redirect};

/// For HTTPS it trusts the system's certificates, a company's own among them. Plain HTTP works where there are none.
pub fn client_builder(is_https: bool) -> ClientBuilder {
    #[expect(deprecated, reason = "the other provider is a long build of C")]
    rustls::crypto::ring::default_provider().install_default().ok();
    // A redirect would take the key to wherever it points.
    let builder = Client::builder().redirect(redirect::Policy::none());
    if is_https { builder } else { builder.tls_certs_only([]) }
}

/// How long a refusal asks its caller to wait.
pub fn named_wait(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    let counted = |name, unit: f64| Duration::try_from_secs_f64(text(name)?.parse::<f64>().ok()? * unit).ok();
    let dated =
        || httpdate::parse_http_date(text("retry-after")?).ok()?.duration_since(SystemTime::now()).ok();
    counted("retry-after-ms", 0.001).or(counted("retry-after", 1.0)).or_else(dated)
}

/// Why there was no answer. It names no URL.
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
