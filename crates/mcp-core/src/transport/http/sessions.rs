//! The bounded set of sessions, which only clients older than 2026-07-28 have.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use tokio_util::sync::CancellationToken;

use crate::connection::Connection;
use crate::wire::jsonrpc::{RpcError, code};
use crate::wire::outbox::Outbox;
use crate::{Caller, Server, lock};

/// Announcements wait here for a GET that may never come. Past this, repeats are merged.
const BACKLOG_BYTES: usize = 4096;

pub(super) struct Session {
    pub id: String,
    pub connection: Arc<Connection>,
    pub announcements: Arc<Outbox>,
    /// A session id is no credential: only the caller who opened a session may use it.
    owner: Option<String>,
    /// Ends the current GET stream.
    stream: Mutex<CancellationToken>,
}

impl Session {
    pub fn new(
        server: Server,
        closing: CancellationToken,
        caller: Option<&Caller>,
    ) -> Result<Arc<Self>, RpcError> {
        let mut random = [0; 24];
        getrandom::fill(&mut random)
            .map_err(|error| RpcError::new(code::INTERNAL, error.to_string()))?;
        let announcements = Outbox::new(BACKLOG_BYTES);
        Ok(Arc::new(Self {
            id: BASE64_URL_SAFE_NO_PAD.encode(random),
            connection: Connection::new(server, Some(announcements.clone()), closing),
            announcements,
            owner: caller.map(|caller| caller.subject.clone()),
            stream: Mutex::default(),
        }))
    }

    /// Ends the previous GET stream, which may be dead without our knowing, and gives the signal
    /// that will end the new one.
    pub fn replace_stream(&self) -> CancellationToken {
        let ended = self.connection.closing.child_token();
        std::mem::replace(&mut *lock(&self.stream), ended.clone()).cancel();
        ended
    }

    /// Whether no stream and no request holds on to it.
    fn is_idle(self: &Arc<Self>) -> bool {
        Arc::strong_count(self) == 1 && Arc::strong_count(&self.connection) == 1
    }
}

pub(super) struct Sessions {
    limit: usize,
    /// Each with the time it was last used.
    by_id: Mutex<HashMap<String, (Arc<Session>, Instant)>>,
}

impl Sessions {
    pub fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, by_id: Mutex::default() })
    }

    /// Most clients leave without a word, so a full set makes room rather than refuse. The client
    /// of an evicted session gets a 404, upon which it must start another.
    pub fn insert(&self, session: Arc<Session>) -> Result<(), RpcError> {
        let mut by_id = lock(&self.by_id);
        if by_id.len() >= self.limit {
            let idle = by_id.values().filter(|(session, _)| session.is_idle());
            let oldest = idle.min_by_key(|(_, used)| *used).map(|(session, _)| session.id.clone());
            by_id.remove(&oldest.ok_or_else(|| RpcError::busy("sessions"))?);
        }
        by_id.insert(session.id.clone(), (session, Instant::now()));
        Ok(())
    }

    pub fn get(&self, id: &str, caller: Option<&Caller>) -> Option<Arc<Session>> {
        let mut by_id = lock(&self.by_id);
        let subject = caller.map(|caller| &caller.subject);
        let (session, used) =
            by_id.get_mut(id).filter(|(session, _)| session.owner.as_ref() == subject)?;
        *used = Instant::now();
        Some(session.clone())
    }

    pub fn end(&self, session: &Session) {
        lock(&self.by_id).remove(&session.id);
        session.connection.closing.cancel();
        session.connection.stop_requests();
    }
}
