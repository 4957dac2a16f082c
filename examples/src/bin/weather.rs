//! Serves the weather example on stdio.

use std::time::Duration;

use clap::Parser;

/// An MCP server that reports the weather.
#[derive(Parser)]
struct Flags {
    /// The address of a wttr.in service.
    #[arg(long, env = "WEATHER_BASE_URL", default_value = "https://wttr.in")]
    base_url: url::Url,
    /// Milliseconds to wait for it.
    #[arg(long, default_value_t = 10_000)]
    timeout: u64,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let flags = Flags::parse();
    let server =
        mcp_examples::weather::server(flags.base_url, Duration::from_millis(flags.timeout))?;
    Ok(server.serve_stdio().await?)
}
