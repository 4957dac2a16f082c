//! Serves the explorer example on stdio.

use std::path::PathBuf;

use clap::Parser;

/// An MCP server that lists and reads the files under one folder.
#[derive(Parser)]
struct Flags {
    /// The folder. Nothing outside it can be reached.
    root: PathBuf,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Flags { root } = Flags::parse();
    let server = mcp_examples::explorer::server(&root)
        .map_err(|error| format!("cannot open {}: {error}", root.display()))?;
    Ok(server.serve_stdio().await?)
}
