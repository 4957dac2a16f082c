//! hello on rmcp, over HTTP and without Nagle's delay, with no sessions and plain JSON responses if
//! given `stateless`. It prints the address that it listens on.

mod hello;

use std::sync::Arc;

use axum::serve::ListenerExt;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::io::Result<()> {
    let mut config = StreamableHttpServerConfig::default();
    if std::env::args().any(|argument| argument == "stateless") {
        config = config.with_json_response(true).with_legacy_session_mode(false);
    }
    let service = StreamableHttpService::new(
        || Ok(hello::Hello),
        Arc::new(LocalSessionManager::default()),
        config,
    );
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    println!("{}", listener.local_addr()?);
    let listener = listener.tap_io(|socket| _ = socket.set_nodelay(true));
    axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await
}
