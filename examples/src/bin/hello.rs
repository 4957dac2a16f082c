//! The smallest server: one tool, on stdio.
use mcp_core::{Server, Tool};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Echo {
    /// The text to send back.
    text: String,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::io::Result<()> {
    let echo = Tool::new("echo", "Sends the text back.", async |args: Echo, _| args.text);
    Server::new("hello", "0.1.0").tool(echo.read_only()).serve_stdio().await
}
