//! Example servers. Each module builds its server in one function, apart from any transport, so
//! that tests can drive it in memory. The programs in `bin/` add flags and serve it.

pub mod conformance;
pub mod explorer;
pub mod linkcheck;
pub mod notes;
pub mod weather;

/// The embedding guide, whose code is compiled and run as this crate's doc tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct EmbeddingGuide;
