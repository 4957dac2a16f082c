//! Serves the notes example on stdio or over HTTP.

use std::path::PathBuf;

use clap::Parser;
use mcp_core::http::{self, Endpoint};

/// An MCP server that keeps notes.
#[derive(Parser)]
struct Flags {
    /// The folder to keep them in.
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Serve /mcp at this port or HOST:PORT, instead of on stdio.
    #[arg(long, value_name = "ADDR")]
    http: Option<String>,
    /// The bearer token that HTTP clients must send. Only a loopback address may go without.
    #[arg(long, env = "NOTES_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// A name by which HTTP clients reach this machine, besides localhost.
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let flags = Flags::parse();
    let server = mcp_examples::notes::server(&flags.data)?;
    let Some(address) = flags.http else { return Ok(server.serve_stdio().await?) };

    let (listener, shutdown) = (http::bind(&address).await?, http::shutdown_signal()?);
    let mut endpoint =
        flags.allow_host.into_iter().fold(Endpoint::new(server), Endpoint::allow_host);
    match flags.token {
        Some(token) => endpoint = endpoint.token(token),
        None if listener.local_addr()?.ip().is_loopback() => {}
        None => return Err("set NOTES_TOKEN to serve beyond this machine".into()),
    }
    eprintln!("Serving http://{}/mcp", listener.local_addr()?);
    Ok(endpoint.serve(listener, shutdown).await?)
}
