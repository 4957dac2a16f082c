//! How much a client may ask of a server at once.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::wire::jsonrpc::RpcError;

/// A request takes one place in the queue for each 64 KiB, which bounds the queue's bytes too.
const PLACE_BYTES: usize = 64 * 1024;

/// The bounds on a server's memory and time. Counts are for all its connections together.
///
/// ```
/// # use mcp_core::{Limits, Server};
/// let server = Server::new("small", "1.0.0").limits(Limits { in_flight: 4, ..Limits::default() });
/// ```
#[derive(Clone, Debug)]
pub struct Limits {
    /// The longest line or HTTP body. 16 MiB.
    pub message_bytes: usize,
    /// How many handlers run at once. 64.
    pub in_flight: usize,
    /// How many more requests wait their turn before the rest are refused. A request counts once
    /// for each 64 KiB of memory that it takes. 1,024.
    pub queued: usize,
    /// How much unread output makes a connection stop reading and starting work. 1 MiB.
    pub output_bytes: usize,
    /// How many `subscriptions/listen` requests may be open. 1,024.
    pub listeners: usize,
    /// How many items make one page of a list. 200.
    pub page_size: usize,
    /// How long a client with a handshake has to answer a handler's question. 10 minutes.
    pub answer_timeout: Duration,
    /// How long requests in flight get at the end of input, or at shutdown. 10 seconds.
    pub drain_timeout: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            message_bytes: 16 << 20,
            in_flight: 64,
            queued: 1024,
            output_bytes: 1 << 20,
            listeners: 1024,
            page_size: 200,
            answer_timeout: Duration::from_secs(600),
            drain_timeout: Duration::from_secs(10),
        }
    }
}

/// What is left of the limits.
pub(crate) struct Slots {
    places: usize,
    admitted: Arc<Semaphore>,
    listening: Arc<Semaphore>,
    pub running: Semaphore,
    /// Counted apart from `running`, since a thread outlives its request's cancellation.
    pub threads: Arc<Semaphore>,
}

impl Slots {
    pub fn new(limits: &Limits) -> Arc<Self> {
        let bounded = |count: usize| count.min(1 << 28);
        let running = bounded(limits.in_flight).max(1);
        let places = running + bounded(limits.queued);
        Arc::new(Self {
            places,
            admitted: Semaphore::new(places).into(),
            listening: Semaphore::new(bounded(limits.listeners)).into(),
            running: Semaphore::new(running),
            threads: Semaphore::new(running).into(),
        })
    }

    /// Takes a request of `size` bytes, to run now or later.
    pub fn admit(&self, size: usize) -> Result<OwnedSemaphorePermit, RpcError> {
        let places = size.div_ceil(PLACE_BYTES).min(self.places) as u32;
        self.admitted.clone().try_acquire_many_owned(places).map_err(|_| RpcError::busy("requests"))
    }

    /// Takes a request that stays open but does no work.
    pub fn admit_listener(&self, size: usize) -> Result<OwnedSemaphorePermit, RpcError> {
        let places = size.div_ceil(PLACE_BYTES).try_into().unwrap_or(u32::MAX);
        self.listening
            .clone()
            .try_acquire_many_owned(places)
            .map_err(|_| RpcError::busy("listeners"))
    }
}
