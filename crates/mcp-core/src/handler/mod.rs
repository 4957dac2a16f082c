//! What a handler takes and gives: arguments, a context, content and errors.

pub(crate) mod arguments;
pub(crate) mod ask;
pub(crate) mod content;
pub(crate) mod context;
pub(crate) mod error;
pub(crate) mod output;
pub(crate) mod schema;
