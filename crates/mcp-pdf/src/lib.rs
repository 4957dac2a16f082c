//! Four read-only MCP tools over PDFs: `get_pdf_info`, `read_pdf`, `search_in_pdf` and
//! `view_pdf_page`, with two prompts. Mount them in an [`mcp_core`] server, or call them on a
//! [`Reader`]. They do not write, sign or validate PDFs.
//!
//! PDFium runs only in worker processes, which are the program itself started again. So `main`
//! begins with [`worker_main`].
//!
//! ```no_run
//! use mcp_pdf::{Reader, Settings};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     mcp_pdf::worker_main();
//!     let server = mcp_core::Server::new("papers", "1.0.0")
//!         .instructions(mcp_pdf::INSTRUCTIONS)
//!         .mount(mcp_pdf::catalog(Reader::new(Settings::default())?));
//!     let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
//!     Ok(runtime.block_on(server.serve_stdio())?)
//! }
//! ```

mod call;
mod catalog;
mod error;
mod extract;
mod folders;
mod info;
mod search;
mod settings;
mod source;
mod store;
mod tools;
mod wording;
mod worker;
mod xml;

// The stages are open to this crate's own examples and tests, and are no part of its interface.
#[doc(hidden)]
pub mod content;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod graphics;
#[doc(hidden)]
pub mod layout;
#[doc(hidden)]
pub mod page;
#[doc(hidden)]
pub mod render;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use call::Call;
pub use catalog::{INSTRUCTIONS, catalog};
pub use engine::LICENCES;
pub use error::{Error, Fault, Result};
pub use extract::Picture;
pub use settings::{Audience, Limits, Settings};
pub use store::clear_cache;
pub use tools::{
    Converted, Format, InfoArgs, Mode, Pages, ReadArgs, Reader, Region, Reply, SearchArgs, ViewArgs,
};
pub use worker::worker_main;

/// Locks without minding poison: a panic costs one call, not every later one.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value as the cache and the workers' pipes hold it.
fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    let size = postcard::serialize_with_flavor(value, postcard::ser_flavors::Size::default());
    size.and_then(|size| postcard::to_extend(value, Vec::with_capacity(size)))
        .expect("every sequence that is encoded has a known length")
}

/// The value that some bytes start with.
fn decode<'a, T: serde::Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    let cure = "Run `mcp-pdf-reader cache clear`.";
    postcard::from_bytes(bytes)
        .map_err(|error| Error::Setup(format!("The cache is damaged: {error}. {cure}")))
}

/// Property tests that give the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
