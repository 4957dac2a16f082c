//! From bytes to messages and back: lines, JSON, JSON-RPC, and what each revision allows.

pub(crate) mod codec;
pub(crate) mod json;
pub(crate) mod jsonrpc;
pub(crate) mod message;
pub(crate) mod outbox;
pub(crate) mod revision;
