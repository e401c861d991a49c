//! Accepting connections.

use std::{convert::Infallible, net::SocketAddr, sync::Arc};

use axum::{
    Router,
    body::Body,
    extract::ConnectInfo,
    http::{HeaderValue, header},
    response::{IntoResponse, Response},
    serve::Listener,
};
use futures::{FutureExt, future::BoxFuture};
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
};
use tokio::net::TcpListener;
use tokio_io_timeout::TimeoutStream;
use tower::ServiceExt;
use wire::ErrorCode;

use super::{Door, HttpError, guard::PATIENCE};

/// Pages set their colours and sizes in `style` attributes; no script runs that is not one of our files.
const PAGE_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; base-uri 'none'; form-action 'self'";

/// The size of the answers that a port mostly sends. Copying an answer behind its head makes for a cheaper system call,
/// but the connection then keeps a buffer of that size.
#[derive(Clone, Copy, PartialEq)]
pub enum AnswerSize {
    Small,
    Large,
}

/// Accepts and serves connections for ever. Unlike `axum::serve`, this gives a request that changes something its own
/// task the moment that it is read. The request is then carried out even if its sender has already hung up. The future
/// is boxed so that it is compiled here, optimised, and not in the crate that awaits it.
pub fn serve(
    mut listener: TcpListener,
    door: Arc<Door>,
    router: Router,
    answers: AnswerSize,
    connections: &GracefulShutdown,
) -> BoxFuture<'_, Infallible> {
    let mut protocol = http1::Builder::new();
    protocol.timer(TokioTimer::new()).header_read_timeout(PATIENCE).writev(answers == AnswerSize::Large);
    Box::pin(async move {
        loop {
            let (connection, peer) = Listener::accept(&mut listener).await;
            connection.set_nodelay(true).ok();
            let mut connection = TimeoutStream::new(connection);
            connection.set_write_timeout(Some(PATIENCE));

            let door = door.clone();
            let router = router.clone();
            let handle = service_fn(move |request: Request<Incoming>| {
                let is_safe = request.method().is_safe();
                let answer = answer(door.clone(), router.clone(), peer, request.map(Body::new));
                if is_safe {
                    return answer.left_future();
                }
                let failed = |_| {
                    Ok(HttpError(ErrorCode::Internal.saying("the server failed; see its log"))
                        .into_response())
                };
                tokio::spawn(answer).map(move |joined| joined.unwrap_or_else(failed)).right_future()
            });

            let connection = protocol.serve_connection(TokioIo::new(Box::pin(connection)), handle);
            tokio::spawn(connections.watch(connection));
        }
    })
}

async fn answer(
    door: Arc<Door>,
    router: Router,
    peer: SocketAddr,
    mut request: Request<Body>,
) -> Result<Response, Infallible> {
    request.extensions_mut().insert(ConnectInfo(peer));
    let mut response = match door.admit(request).await {
        Ok(request) => router.oneshot(request).await?,
        Err(answer) => answer,
    };

    let headers = response.headers_mut();
    if headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html")) {
        headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(PAGE_POLICY));
    }
    Ok(response)
}
