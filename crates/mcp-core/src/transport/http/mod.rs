//! Streamable HTTP: both eras on one endpoint, as a tower service or as a whole server.
//!
//! ```no_run
//! use mcp_core::Server;
//! use mcp_core::http::{self, Endpoint};
//!
//! # async fn example(server: Server) -> std::io::Result<()> {
//! let endpoint = Endpoint::new(server).token("a long random secret").health("/health");
//! endpoint.serve(http::bind("8080").await?, http::shutdown_signal()?).await
//! # }
//! ```
//!
//! In an axum app, it is `Router::new().route_service("/mcp", endpoint)`.

mod auth;
mod exchange;
mod headers;
mod response;
mod serve;
mod sessions;

use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use hyper::http::request::Parts;
use hyper::{Method, Request, StatusCode};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

pub use self::auth::Denied;
use self::auth::{Issuer, Verifier};
pub use self::response::Body;
use self::response::Response;
pub use self::serve::{bind, shutdown_signal};
use self::sessions::Sessions;
use crate::{BoxFuture, Caller, Server};

/// A server's HTTP face. Clones share their sessions.
///
/// At first it asks for no token, and takes only requests addressed to `localhost`, `127.0.0.1`
/// or `[::1]`. That stops a web page from reaching it by DNS rebinding, but it is no access
/// control: set a [`token`](Endpoint::token) before listening on a public address.
#[derive(Clone)]
#[must_use]
pub struct Endpoint(Arc<Settings>);

#[derive(Clone)]
struct Settings {
    server: Server,
    hosts: Vec<String>,
    origins: Vec<String>,
    verifier: Option<Verifier>,
    issuer: Option<Issuer>,
    health: Option<String>,
    sessions: Option<Arc<Sessions>>,
    /// What is left of the memory for bodies that are still arriving.
    uploads: Arc<Semaphore>,
    closing: CancellationToken,
}

impl Endpoint {
    /// An endpoint that keeps up to 1,024 sessions for clients older than 2026-07-28.
    pub fn new(server: Server) -> Self {
        Self(Arc::new(Settings {
            uploads: exchange::upload_budget(server.0.limits.message_bytes).into(),
            server,
            hosts: ["localhost", "127.0.0.1", "[::1]"].map(String::from).into(),
            origins: Vec::new(),
            verifier: None,
            issuer: None,
            health: None,
            sessions: Some(Sessions::new(1024)),
            closing: CancellationToken::new(),
        }))
    }

    fn set(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Also takes requests addressed to this host: on any port, or on the one that it names.
    pub fn allow_host(self, host: impl Into<String>) -> Self {
        self.set(|settings| settings.hosts.push(host.into()))
    }

    /// Also takes requests from pages at this origin, such as `https://app.example.com`. Pages on
    /// an allowed host are taken already. CORS headers are left to a tower layer.
    pub fn allow_origin(self, origin: impl Into<String>) -> Self {
        self.set(|settings| settings.origins.push(origin.into()))
    }

    /// Requires this bearer token, which is compared in constant time.
    pub fn token(self, token: impl AsRef<str>) -> Self {
        self.set(|settings| settings.verifier = Some(auth::fixed(token.as_ref())))
    }

    /// Requires a bearer token that `verifier` accepts. It is asked on every request, and must
    /// check the token's audience and expiry as well as its signature.
    pub fn verifier<F, Fut>(self, verifier: F) -> Self
    where
        F: FnOnce(String) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Result<Caller, Denied>> + Send + 'static,
    {
        let verifier: Verifier = Arc::new(move |token| Box::pin(verifier.clone()(token.into())));
        self.set(|settings| settings.verifier = Some(verifier))
    }

    /// Publishes RFC 9728 metadata that sends clients to `issuer` for a token with `scopes`.
    /// `resource` is this endpoint's public URL; it panics if that is not an absolute URL.
    ///
    /// In an axum app, also route `/.well-known/oauth-protected-resource/{*path}` to the endpoint.
    #[track_caller]
    pub fn issuer(self, resource: &str, issuer: &str, scopes: &[&str]) -> Self {
        let issuer = Issuer::new(resource, issuer, scopes);
        self.set(|settings| settings.issuer = Some(issuer))
    }

    /// Issues no session ids, so that any replica can serve any request of either era. Clients
    /// older than 2026-07-28 then cannot cancel, be asked questions, or hear of changes.
    pub fn stateless(self) -> Self {
        self.set(|settings| settings.sessions = None)
    }

    /// Keeps this many sessions. One more ends the session that has been idle longest.
    pub fn max_sessions(self, count: usize) -> Self {
        self.set(|settings| settings.sessions = Some(Sessions::new(count)))
    }

    /// Answers `path` with 200, or with 503 once closing, whatever the host and with no token.
    pub fn health(self, path: impl Into<String>) -> Self {
        self.set(|settings| settings.health = Some(path.into()))
    }

    /// Ends the streams that would otherwise stay open for ever, so that a graceful shutdown can
    /// finish. [`Endpoint::serve`] does this itself.
    pub fn close(&self) {
        self.0.closing.cancel();
    }

    /// Answers a request. MCP is served at `path`, or at any path if that is left to a router.
    async fn respond<B>(&self, request: Request<B>, path: Option<&str>) -> Response
    where
        B: hyper::body::Body<Data = Bytes>,
    {
        let (head, body) = request.into_parts();
        if let Some(response) = self.0.intercept(&head, path) {
            return response;
        }
        let caller = match auth::authenticate(&self.0, &head.headers).await {
            Ok(caller) => caller,
            Err(challenge) => return *challenge,
        };
        let exchange = exchange::Exchange { settings: &self.0, headers: &head.headers, caller };
        let response = match (&head.method, exchange.names_session()) {
            (&Method::POST, _) => exchange.post(body).await,
            (&Method::GET, true) => exchange.get(),
            (&Method::DELETE, true) => exchange.delete(),
            _ => Ok(response::method_not_allowed()),
        };
        response.unwrap_or_else(|refusal| refusal.into_response())
    }
}

impl Settings {
    /// The responses that come before authentication.
    fn intercept(&self, head: &Parts, mcp_path: Option<&str>) -> Option<Response> {
        let path = head.uri.path();
        if self.health.as_deref() == Some(path) {
            return Some(match self.closing.is_cancelled() {
                false => response::text(StatusCode::OK, "ok\n"),
                true => response::text(StatusCode::SERVICE_UNAVAILABLE, "closing\n"),
            });
        }
        if let Err(refusal) = headers::check_source(head, &self.hosts, &self.origins) {
            return Some(refusal.into_response());
        }
        if let Some(metadata) = self.issuer.as_ref().and_then(|issuer| issuer.metadata_at(path)) {
            return Some(response::json(StatusCode::OK, metadata));
        }
        let is_elsewhere = mcp_path.is_some_and(|mcp_path| path.trim_end_matches('/') != mcp_path);
        is_elsewhere.then(|| response::text(StatusCode::NOT_FOUND, "MCP is served at /mcp\n"))
    }
}

impl<B> tower_service::Service<Request<B>> for Endpoint
where
    B: hyper::body::Body<Data = Bytes, Error: Send> + Send + 'static,
{
    type Response = hyper::Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<Result<Self::Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let endpoint = self.clone();
        Box::pin(async move { Ok(endpoint.respond(request, None).await) })
    }
}
