//! hello over HTTP, with no sessions if given `stateless`. It prints the address that it listens on.

use mcp_core::http::{self, Endpoint};
use mcp_core::{Server, Tool};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Echo {
    /// The text to send back.
    text: String,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::io::Result<()> {
    let echo = Tool::new("echo", "Sends the text back.", async |args: Echo, _| args.text);
    let listener = http::bind("0").await?;
    println!("{}", listener.local_addr()?);
    let mut endpoint = Endpoint::new(Server::new("hello", "0.1.0").tool(echo));
    if std::env::args().any(|argument| argument == "stateless") {
        endpoint = endpoint.stateless();
    }
    endpoint.serve(listener, std::future::pending()).await
}
