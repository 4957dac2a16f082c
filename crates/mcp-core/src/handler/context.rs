//! A handler's line to its client: progress, logs, cancellation, and who is asking.

use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::ask::{Capabilities, Dialogue};
use crate::server::changes::Listener;

use crate::wire::jsonrpc::{Id, notification};
use crate::wire::outbox::Outbox;
use crate::wire::revision::{Feature, Revision};
use crate::{Server, lock};

/// Often enough for a smooth bar, and seldom enough to report from an inner loop.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(40);

/// The severity of a log message, lowest first, as in syslog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names are the definition")]
pub enum Level {
    Debug,
    Info,
    Notice,
    Warning,
    Error,
    Critical,
    Alert,
    Emergency,
}

/// Whom a bearer token stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Caller {
    /// The user or service.
    pub subject: String,
    /// What the token allows.
    pub scopes: Vec<String>,
}

/// The terms on which a request is served.
#[derive(Clone, Copy)]
pub(crate) struct Client {
    pub revision: Revision,
    pub capabilities: Capabilities,
    /// The lowest level that is sent, if any is.
    pub log_level: Option<Level>,
}

/// Where a message came from, and so where whatever it causes goes.
#[derive(Clone)]
pub(crate) struct Origin {
    pub outbox: Arc<Outbox>,
    pub caller: Option<Arc<Caller>>,
    /// The revision that the transport names, or assumes.
    pub revision: Option<Revision>,
}

/// One request's context. It is cheap to clone, and no method but [`Context::cancelled`] waits,
/// so it works as well on a blocking thread as in a task.
///
/// Once the request is answered or cancelled, nothing more is sent through it.
#[derive(Clone)]
pub struct Context(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub server: Server,
    pub client: Client,
    pub origin: Origin,
    pub meta: Vec<(String, Box<RawValue>)>,
    pub progress_token: Option<Id>,
    pub cancellation: CancellationToken,
    pub state: Mutex<State>,
}

#[derive(Default)]
pub(crate) struct State {
    finished: bool,
    progress: Option<(u64, Instant)>,
    pub dialogue: Dialogue,
    /// What a listen request hears through, which must fall silent with the rest.
    pub listener: Option<Arc<Listener>>,
}

impl Context {
    /// Reports that `done` units of `total` are finished, if the client asked for progress.
    ///
    /// Call it as often as is convenient. Reports are thinned to one in 40 ms, though the one that
    /// reaches the total always goes out, and one that does not advance is dropped.
    pub fn progress(&self, done: u64, total: impl Into<Option<u64>>) {
        self.report(done, total.into(), None);
    }

    /// Like [`Context::progress`], with a message that is formatted only if it is sent.
    pub fn progress_with(&self, done: u64, total: impl Into<Option<u64>>, message: impl Display) {
        self.report(done, total.into(), Some(&message));
    }

    fn report(&self, done: u64, total: Option<u64>, message: Option<&dyn Display>) {
        let Some(token) = &self.0.progress_token else { return };
        let mut state = self.state();
        let is_due = |(last, at): (u64, Instant)| {
            done > last && (Some(done) == total || at.elapsed() >= PROGRESS_INTERVAL)
        };
        if state.finished || !state.progress.is_none_or(is_due) {
            return;
        }
        state.progress = Some((done, Instant::now()));
        let mut params = json!({"progressToken": token, "progress": done});
        if let Some(total) = total {
            params["total"] = total.into();
        }
        if let Some(message) = message.filter(|_| self.revision().has(Feature::ProgressMessages)) {
            params["message"] = message.to_string().into();
        }
        // Sent under the lock, so that reports from two threads arrive in rising order.
        self.0.origin.outbox.offer(notification("notifications/progress", &params));
    }

    /// Sends a log message, if the client asked for this level. `data` is text or any JSON.
    pub fn log(&self, level: Level, data: impl Into<Value>) {
        if self.0.client.log_level.is_some_and(|lowest| level >= lowest) {
            let params = json!({"level": level, "data": data.into()});
            let state = self.state();
            if !state.finished {
                self.0.origin.outbox.offer(notification("notifications/message", &params));
            }
        }
    }

    /// Whether the request was cancelled. An async handler need not ask, since its future is
    /// dropped; work on another thread should ask now and then.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancellation.is_cancelled()
    }

    /// Waits until the request is cancelled, which may be never.
    pub async fn cancelled(&self) {
        self.0.cancellation.cancelled().await;
    }

    /// The revision that the client speaks.
    pub fn revision(&self) -> Revision {
        self.0.client.revision
    }

    /// Who is asking, if the request came over HTTP with a verified token.
    pub fn caller(&self) -> Option<&Caller> {
        self.0.origin.caller.as_deref()
    }

    /// A member of the request's `_meta`, such as `traceparent`. For the protocol version and the
    /// capabilities, see [`Context::revision`] and [`Context::can`].
    pub fn meta(&self, key: &str) -> Option<Value> {
        let (_, value) = self.0.meta.iter().rfind(|(name, _)| name == key)?;
        serde_json::from_str(value.get()).ok()
    }

    /// The server, to change what it offers or to announce that a resource changed.
    pub fn server(&self) -> &Server {
        &self.0.server
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }

    /// Silences the context, and tells whether this call was the one to do so.
    pub(crate) fn finish(&self) -> bool {
        let mut state = self.state();
        state.listener = None;
        !std::mem::replace(&mut state.finished, true)
    }

    /// Stops the request, unless it is finished, and sends nothing more for it.
    pub(crate) fn cancel(&self) {
        if self.finish() {
            self.0.cancellation.cancel();
        }
    }
}
