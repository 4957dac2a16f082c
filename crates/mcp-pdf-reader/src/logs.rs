//! Logs on standard error. No argument and no reply is logged, so no password or document text is.

use std::time::Instant;

use mcp_core::{Call, Output};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

/// Starts logging as `RUST_LOG` says. A `service` logs each call, as JSON, unless told otherwise.
pub fn start(service: bool) {
    let asked = std::env::var("RUST_LOG").ok().and_then(|filter| filter.parse().ok());
    let filter = asked.unwrap_or_else(|| {
        Targets::new().with_default(if service { Level::INFO } else { Level::WARN })
    });
    let lines = fmt::layer().with_writer(std::io::stderr);
    let lines = if service { lines.json().flatten_event(true).boxed() } else { lines.boxed() };
    tracing_subscriber::registry().with(lines.with_filter(filter)).init();
}

/// Runs a call, and logs its name, outcome and duration.
pub async fn call(call: Call) -> mcp_core::Result<Output> {
    let (method, name, start) = (call.method(), call.name().to_owned(), Instant::now());
    let result = call.run().await;
    let outcome =
        result.as_ref().map_or_else(|error| format!("{:?}", error.kind()), |_| "Ok".into());
    tracing::info!(method, name, outcome, ms = start.elapsed().as_millis() as u64, "call");
    result
}
