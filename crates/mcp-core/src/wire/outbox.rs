//! The bounded queue of lines on their way to a client.
//!
//! Any thread can add to it without waiting, and the writer takes all of it at once, so a burst of
//! replies costs one write. The bound is kept by not starting work while the queue is full.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use tokio::sync::Notify;

use crate::lock;

/// Lines that wait for company are written anyway once they fill this much.
const BURST: usize = 16 * 1024;

pub(crate) struct Outbox {
    limit: usize,
    queue: Mutex<Queue>,
    filled: Notify,
    emptied: Notify,
}

#[derive(Default)]
struct Queue {
    lines: Vec<u8>,
    /// Announcements made while the queue was full, each kept once.
    deferred: BTreeSet<Vec<u8>>,
    closed: bool,
}

impl Queue {
    fn append(&mut self, message: Vec<u8>) {
        if self.closed {
            return;
        }
        if self.lines.is_empty() {
            self.lines = message;
        } else {
            self.lines.extend_from_slice(&message);
        }
        self.lines.push(b'\n');
    }
}

impl Outbox {
    pub fn new(limit: usize) -> Arc<Self> {
        let (filled, emptied) = Default::default();
        Arc::new(Self { limit: limit.max(1), queue: Mutex::default(), filled, emptied })
    }

    /// Queues a message that must arrive.
    pub fn send(&self, message: Vec<u8>) {
        lock(&self.queue).append(message);
        self.flush();
    }

    /// Queues a message that must arrive, where more may follow before [`Self::flush`].
    pub fn feed(&self, message: Vec<u8>) {
        let mut queue = lock(&self.queue);
        queue.append(message);
        if queue.lines.len() >= BURST.min(self.limit) {
            drop(queue);
            self.flush();
        }
    }

    /// Wakes the writer.
    pub fn flush(&self) {
        self.filled.notify_one();
    }

    /// Queues a message that a client which has fallen behind can do without.
    pub fn offer(&self, message: Vec<u8>) {
        if !self.is_full() {
            self.send(message);
        }
    }

    /// Queues a message that must arrive, but says nothing new when repeated.
    pub fn announce(&self, message: Vec<u8>) {
        let mut queue = lock(&self.queue);
        if queue.lines.len() >= self.limit {
            queue.deferred.insert(message);
        } else {
            queue.append(message);
        }
        drop(queue);
        self.flush();
    }

    fn is_full(&self) -> bool {
        let queue = lock(&self.queue);
        !queue.closed && queue.lines.len() >= self.limit
    }

    /// Waits until the queue is below its limit.
    pub async fn room(&self) {
        while self.is_full() {
            let emptied = self.emptied.notified();
            if self.is_full() {
                emptied.await;
            }
        }
    }

    /// Takes every queued line, if there is one.
    pub fn try_take(&self) -> Option<Vec<u8>> {
        let mut queue = lock(&self.queue);
        if queue.lines.is_empty() {
            return None;
        }
        let mut lines = std::mem::take(&mut queue.lines);
        for message in std::mem::take(&mut queue.deferred) {
            lines.extend(message);
            lines.push(b'\n');
        }
        drop(queue);
        self.emptied.notify_waiters();
        Some(lines)
    }

    /// Waits for lines and takes them all. Gives `None` once the outbox is closed and empty.
    pub async fn take(&self) -> Option<Vec<u8>> {
        loop {
            let filled = self.filled.notified();
            let closed = self.is_closed();
            match self.try_take() {
                None if !closed => filled.await,
                lines => return lines,
            }
        }
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.queue).closed
    }

    /// Drops whatever is sent from now on. What is queued can still be taken.
    pub fn close(&self) {
        lock(&self.queue).closed = true;
        self.filled.notify_waiters();
        self.emptied.notify_waiters();
    }
}
