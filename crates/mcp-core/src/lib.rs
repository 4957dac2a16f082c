//! A [Model Context Protocol](https://modelcontextprotocol.io) server library. It speaks all five
//! revisions, 2024-11-05 to 2026-07-28, over stdio, any byte stream, and Streamable HTTP. It is
//! not a client, and it does not implement tasks or the old two-endpoint SSE transport.
//!
//! ```no_run
//! use mcp_core::{Server, Tool};
//!
//! #[derive(serde::Deserialize, schemars::JsonSchema)]
//! struct Echo {
//!     /// The text to send back.
//!     text: String,
//! }
//!
//! #[tokio::main(flavor = "current_thread")]
//! async fn main() -> std::io::Result<()> {
//!     let echo = Tool::new("echo", "Sends the text back.", async |args: Echo, _| args.text);
//!     Server::new("hello", "1.0.0").tool(echo).serve_stdio().await
//! }
//! ```
//!
//! # Handlers
//!
//! A handler is an async function or closure of its arguments and a [`Context`]. It returns a
//! `String` or another [`IntoOutput`] type, in a [`Result`] if it can fail. A closure is cloned for
//! each call, so shared state is whatever it captures, usually an `Arc`. A library offers its
//! tools, prompts and resources as a [`Catalog`], which a server mounts.
//!
//! ```
//! use std::{path::PathBuf, sync::Arc};
//! use mcp_core::{Catalog, Content, Prompt, Server, Tool};
//!
//! #[derive(serde::Deserialize, schemars::JsonSchema)]
//! struct Chart {
//!     /// Which chart, counted from 1.
//!     #[schemars(range(min = 1))]
//!     number: u32,
//! }
//!
//! fn charts(folder: Arc<PathBuf>) -> Catalog {
//!     let view = Tool::blocking("view", "Shows a chart.", move |args: Chart, cx| {
//!         cx.progress(0, 1);
//!         let png = std::fs::read(folder.join(format!("{}.png", args.number)))?;
//!         Ok(vec![Content::text("Here it is."), Content::image(png, "image/png")])
//!     });
//!     let explain = Prompt::new("explain", "Explains a chart.", async |args: Chart, _| {
//!         format!("View chart {} and explain it.", args.number)
//!     });
//!     Catalog::new()
//!         .tool(view.title("View a chart").read_only())
//!         .prompt(explain.complete("number", async |_typed, _| vec!["1".to_owned()]))
//! }
//!
//! let server = Server::new("charts", "1.0.0")
//!     .instructions("View a chart before you describe it.")
//!     .mount(charts(Arc::new("charts".into())));
//! ```
//!
//! A handler runs on the connection's reader until it first waits, which makes quick ones very
//! cheap. One that computes for long or blocks belongs in [`Tool::blocking`].
//!
//! # Features
//!
//! - `http`: the `http` module, a tower service for Streamable HTTP.
//! - `testing`: the `testing` module, a client that records transcripts for snapshot tests.

mod connection;
mod handler;
mod server;
#[cfg(feature = "testing")]
pub mod testing;
mod transport;
mod wire;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use handler::arguments::NoArgs;
pub use handler::ask::{Capability, Elicited, Root, Sampled, Sampling};
pub use handler::content::{Annotations, Content, Message, ResourceContents, Role};
pub use handler::context::{Caller, Context, Level};
pub use handler::error::{Error, ErrorKind, Result};
pub use handler::output::{IntoOutput, Json, Output, ToolResult};
pub use server::Server;
pub use server::call::Call;
pub use server::catalog::Catalog;
pub use server::entry::Completion;
pub use server::limits::Limits;
pub use server::prompt::Prompt;
pub use server::resource::Resource;
pub use server::tool::Tool;
#[cfg(feature = "http")]
pub use transport::http;
pub use transport::stdio::guard_stdio;
pub use wire::revision::Revision;

type BoxFuture<T> = std::pin::Pin<Box<dyn Future<Output = T> + Send>>;

/// Locks without minding poison: a panic costs one request, not every later one.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
