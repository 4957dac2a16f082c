//! Runs an endpoint as a whole HTTP/1.1 server. TLS is left to a proxy, or to an axum app.

use std::convert::Infallible;
use std::io;
use std::net::Ipv4Addr;
use std::pin::pin;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::Endpoint;

/// Further clients wait in the listener's backlog.
const MAX_CONNECTIONS: usize = 8192;
/// For a request's head, and so for an idle connection too. It outlasts the minute for which
/// proxies commonly keep one, so that they never reuse a connection as it closes.
const HEAD_TIMEOUT: Duration = Duration::from_secs(75);

/// Listens on `HOST:PORT`, or on the loopback address if given only a port.
pub async fn bind(address: &str) -> io::Result<TcpListener> {
    let bound = match address.strip_prefix(':').unwrap_or(address).parse::<u16>() {
        Ok(port) => TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await,
        Err(_) => TcpListener::bind(address).await,
    };
    bound.map_err(|error| {
        io::Error::new(error.kind(), format!("cannot listen on {address}: {error}"))
    })
}

/// A future that ends at Ctrl-C or, on Unix, at SIGTERM. The signals are caught from this call on.
pub fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) =
        (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

impl Endpoint {
    /// Serves MCP at `/mcp` until `shutdown` ends. Requests in flight are then answered, up to
    /// [`Limits::drain_timeout`](crate::Limits::drain_timeout).
    pub async fn serve(
        &self,
        listener: TcpListener,
        shutdown: impl Future<Output = ()>,
    ) -> io::Result<()> {
        let mut http = http1::Builder::new();
        // Most responses are small, and one plain write of them costs less than a vectored one.
        http.writev(false).timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT);
        let (graceful, mut connections) = (GracefulShutdown::new(), JoinSet::new());
        let mut shutdown = pin!(shutdown);
        loop {
            let accepted = tokio::select! {
                () = &mut shutdown => break,
                Some(_) = connections.join_next() => continue,
                accepted = listener.accept(), if connections.len() < MAX_CONNECTIONS => accepted,
            };
            let Ok((socket, _)) = accepted else {
                // Out of descriptors, or the client has left already. Neither lasts.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            _ = socket.set_nodelay(true);
            let endpoint = self.clone();
            let service = service_fn(move |request| {
                let endpoint = endpoint.clone();
                async move { Ok::<_, Infallible>(endpoint.respond(request, Some("/mcp")).await) }
            });
            connections.spawn(graceful.watch(http.serve_connection(TokioIo::new(socket), service)));
        }
        drop(listener);
        self.close();
        _ = tokio::time::timeout(self.0.server.0.limits.drain_timeout, graceful.shutdown()).await;
        connections.shutdown().await;
        Ok(())
    }
}
