//! Serves the link checker on stdio.

use clap::Parser;
use mcp_examples::linkcheck;

/// An MCP server that finds broken links.
#[derive(Parser)]
struct Flags {
    /// Also check links to this machine and to private networks.
    #[arg(long)]
    allow_private: bool,
    /// The User-Agent header to send.
    #[arg(long, env = "USER_AGENT", default_value = "mcp-linkcheck/0.1")]
    user_agent: String,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let flags = Flags::parse();
    let allowed = if flags.allow_private { |_| true } else { linkcheck::is_public };
    Ok(linkcheck::server(&flags.user_agent, allowed)?.serve_stdio().await?)
}
