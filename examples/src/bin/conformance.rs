//! Serves the conformance fixtures on stdio or over HTTP.

use clap::Parser;
use mcp_core::http::{self, Endpoint};

/// The MCP server that the official conformance suite expects.
#[derive(Parser)]
struct Flags {
    /// Serve /mcp at this port or HOST:PORT, instead of on stdio.
    #[arg(long, value_name = "ADDR")]
    http: Option<String>,
}

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let server = mcp_examples::conformance::server();
    let Some(address) = Flags::parse().http else { return server.serve_stdio().await };
    let (listener, shutdown) = (http::bind(&address).await?, http::shutdown_signal()?);
    eprintln!("Serving http://{}/mcp", listener.local_addr()?);
    Endpoint::new(server).serve(listener, shutdown).await
}
