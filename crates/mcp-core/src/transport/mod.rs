//! The ways in which messages reach a connection.

#[cfg(feature = "http")]
pub mod http;
pub(crate) mod stdio;
pub(crate) mod stream;
