//! The MCP server, on standard input and output or over HTTP.

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use mcp_core::http::{self, Endpoint};
use mcp_core::{Limits, Server};
use mcp_pdf::{Reader, Settings};

use crate::flags::Http;
use crate::logs;

const TERMINAL_HINT: &str = "This is an MCP server, waiting for a client on standard input (Ctrl-D ends it).
To register it, run `mcp-pdf-reader install cursor`; to use it yourself, see `mcp-pdf-reader --help`.";
/// For calls that were cancelled at the end to notice, and end their workers.
const LAST_WAIT: Duration = Duration::from_secs(1);

pub fn stdio(settings: Settings) -> Result<()> {
    if io::stdin().is_terminal() {
        eprintln!("{TERMINAL_HINT}");
    }
    let server = server(settings)?;
    block_on(async move { Ok(server.serve_stdio().await?) })
}

pub fn http(settings: Settings, flags: &Http) -> Result<()> {
    ensure!(
        !settings.allow.is_empty(),
        "`serve` needs --allow DIR, the folder that its clients may read"
    );
    // One person's password must not open files for everybody.
    let server = server(Settings { password: None, ..settings })?;
    block_on(async move {
        let listener = http::bind(&flags.http)
            .await
            .with_context(|| format!("cannot listen on {}", flags.http))?;
        let endpoint = Endpoint::new(server).stateless().health("/health").token(token()?);
        let endpoint = flags.allow_host.iter().fold(endpoint, Endpoint::allow_host);
        let shutdown = http::shutdown_signal()?;
        tracing::info!(url = format!("http://{}/mcp", listener.local_addr()?), "listening");
        endpoint.serve(listener, shutdown).await?;
        Ok(())
    })
}

fn server(settings: Settings) -> Result<Server> {
    // Calls wait in the tools' own queue, where their time runs, and each is answered at the end.
    let drain_timeout = settings.limits.call_time + Duration::from_secs(3);
    let limits = Limits { in_flight: 768, queued: 256, drain_timeout, ..Limits::default() };
    Ok(Server::new("pdf-reader", env!("CARGO_PKG_VERSION"))
        .limits(limits)
        .title("PDF reader")
        .instructions(mcp_pdf::INSTRUCTIONS)
        .around(logs::call)
        .mount(mcp_pdf::catalog(Reader::new(settings)?)))
}

/// The token that was set, or a new one, which goes to standard output and not into the log.
fn token() -> Result<String> {
    let set = std::env::var("MCP_PDF_TOKEN").unwrap_or_default();
    if !set.trim().is_empty() {
        return Ok(set.trim().to_owned());
    }
    let mut random = [0; 32];
    getrandom::fill(&mut random)
        .map_err(|error| anyhow::anyhow!("cannot make a token: {error}"))?;
    let token = URL_SAFE_NO_PAD.encode(random);
    crate::tools::print(&format!("MCP_PDF_TOKEN={token}\n"))?;
    Ok(token)
}

fn block_on(serve: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(serve);
    runtime.shutdown_timeout(LAST_WAIT);
    result
}
