//! mcp-core's behaviour, seen through its public API.

mod arguments;
mod asking;
mod catalog;
mod concurrency;
mod fixture;
mod framing;
mod http;
mod properties;
mod revisions;
