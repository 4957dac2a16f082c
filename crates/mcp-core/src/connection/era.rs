//! Decides, for each request anew, which revision it is served under.
//!
//! A connection is never tied to the era of its first message: a client whose `server/discover`
//! timed out may send `initialize` down the same pipe.

use serde_json::json;

use super::{Connection, Incoming};
use crate::handler::ask::Capabilities;
use crate::handler::context::{Client, Origin};
use crate::wire::json::{Object, clip};
use crate::wire::jsonrpc::{RpcError, code};
use crate::wire::message::Request;
use crate::wire::revision::meta;
use crate::{Level, Revision};

impl Request<'_> {
    /// Whether this opens a legacy session, rather than being a modern request for a method that
    /// no longer exists.
    pub fn is_handshake(&self) -> bool {
        self.method == "initialize" && self.params.raw("protocolVersion").is_some()
    }

    /// Whether this stands alone, given the revision that its transport names.
    pub fn is_modern(&self, named: Option<Revision>) -> bool {
        let declared =
            self.meta.raw(meta::VERSION).is_some() || named.is_some_and(Revision::is_modern);
        !self.is_handshake() && (declared || self.method == "server/discover")
    }
}

impl RpcError {
    pub fn unsupported_version(requested: &str) -> Self {
        // Naming a legacy revision in a modern request is the one way to fail with a known one.
        let known = Revision::parse(requested).is_some();
        let supported =
            Revision::ALL.into_iter().rev().filter(|revision| revision.is_modern() || !known);
        let supported: Vec<_> = supported.map(Revision::as_str).collect();
        Self::new(code::UNSUPPORTED_VERSION, "Unsupported protocol version")
            .with(json!({"supported": supported, "requested": clip(requested)}))
    }
}

impl Connection {
    pub(super) fn settle<'a>(
        &self,
        request: &'a Request<'a>,
        origin: &'a Origin,
    ) -> Result<Incoming<'a>, RpcError> {
        let client = if request.is_modern(origin.revision) {
            modern(&request.meta)?
        } else if request.method == "initialize" {
            let revision = Revision::negotiate(&request.params.text("protocolVersion")?);
            legacy(revision, Capabilities::read(&request.params.object("capabilities")?, revision)?)
        } else if let Some(client) = self.state().handshake {
            client
        } else {
            let before_handshake = (request.method == "ping").then_some(Revision::V2025_11_25);
            let revision = origin.revision.or(before_handshake).ok_or_else(|| {
                RpcError::invalid_params(format!(
                    "Send `initialize` first, or put `{}` in `_meta`",
                    meta::VERSION
                ))
            })?;
            legacy(revision, Capabilities::default())
        };
        Ok(Incoming { request, client, origin })
    }
}

fn legacy(revision: Revision, capabilities: Capabilities) -> Client {
    Client { revision, capabilities, log_level: Some(Level::Info) }
}

/// The terms that a modern request sets for itself.
pub(crate) fn modern(meta: &Object) -> Result<Client, RpcError> {
    let requested = meta.text(meta::VERSION)?;
    let revision = Revision::parse(&requested).filter(|revision| revision.is_modern());
    let revision = revision.ok_or_else(|| RpcError::unsupported_version(&requested))?;
    let capabilities = Capabilities::read(&meta.required(meta::CAPABILITIES)?, revision)?;
    Ok(Client { revision, capabilities, log_level: meta.optional(meta::LOG_LEVEL)? })
}
