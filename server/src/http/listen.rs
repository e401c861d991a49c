//! Accepting connections.

use std::convert::Infallible;

use app::wire::ErrorCode;
use axum::{Router, extract::ConnectInfo, response::IntoResponse, serve::Listener};
use futures::FutureExt;
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tower::ServiceExt;

use super::Failure;

/// Unlike `axum::serve`, this gives a request that changes something its own task the moment that it is read. It
/// is then carried out even if its sender has already hung up.
pub async fn serve(mut listener: TcpListener, router: Router) -> Infallible {
    loop {
        let (connection, peer) = Listener::accept(&mut listener).await;
        connection.set_nodelay(true).ok();
        let router = router.clone();
        let handle = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            if request.method().is_safe() {
                return router.clone().oneshot(request).left_future();
            }
            let failed =
                |_| Ok(Failure(ErrorCode::Internal.saying("the server failed; see its log")).into_response());
            tokio::spawn(router.clone().oneshot(request))
                .map(move |joined| joined.unwrap_or_else(failed))
                .right_future()
        });
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(connection), handle));
    }
}
