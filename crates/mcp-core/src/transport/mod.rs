//! The ways in which messages reach a connection.

pub(crate) mod stdio;
pub(crate) mod stream;
