//! One client's conversation with a server. Every transport hands its messages to this.

pub(crate) mod era;
mod job;
mod listen;
mod methods;
mod rounds;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{self, Poll, Waker};

use serde_json::value::RawValue;
use tokio::sync::{SetOnce, oneshot};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::handler::context::{Client, Origin, Shared};
use crate::server::changes::Listener;
use crate::wire::json::Object;
use crate::wire::jsonrpc::{Id, Reply, RpcError};
use crate::wire::message::{Answer, Message, Request};
use crate::wire::outbox::Outbox;
use crate::wire::revision::{Feature, meta};
use crate::{BoxFuture, Context, Server, lock};

pub(crate) struct Connection {
    pub server: Server,
    /// Where changes are announced to a client with a handshake, if the transport has a way.
    announcements: Option<Arc<Outbox>>,
    /// Fires when nothing more will come from the client.
    pub closing: CancellationToken,
    initialized: SetOnce<()>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    handshake: Option<Client>,
    listener: Option<Arc<Listener>>,
    /// The client's requests that are in flight.
    open: HashMap<Id, Context>,
    /// The server's requests that are in flight.
    asked: HashMap<Id, oneshot::Sender<Answer>>,
    questions_sent: u64,
}

/// What a message is owed.
pub(crate) enum Step {
    Done(Option<Reply>),
    /// The transport must run this, and send the reply unless the request was cancelled.
    Pending(BoxFuture<Option<Reply>>),
}

impl Step {
    /// Polls once before handing over. Most handlers never wait, and so never cost a task.
    fn start(work: impl Future<Output = Option<Reply>> + Send + 'static) -> Self {
        let mut work = Box::pin(work);
        match work.as_mut().poll(&mut task::Context::from_waker(Waker::noop())) {
            Poll::Ready(reply) => Self::Done(reply),
            Poll::Pending => Self::Pending(work),
        }
    }
}

/// A request whose terms are settled.
struct Incoming<'a> {
    request: &'a Request<'a>,

    client: Client,
    origin: &'a Origin,
}

/// A request's place among those in flight. Dropping it unfinished cancels the request.
struct Ticket {
    connection: Arc<Connection>,
    id: Id,
    context: Context,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.context.cancel();
        let open = &mut self.connection.state().open;
        // After a cancellation, the id may already belong to a newer request.
        if open.get(&self.id).is_some_and(|context| Arc::ptr_eq(&context.0, &self.context.0)) {
            open.remove(&self.id);
        }
    }
}

impl Connection {
    pub fn new(
        server: Server,
        announcements: Option<Arc<Outbox>>,
        closing: CancellationToken,
    ) -> Arc<Self> {
        Arc::new(Self {
            server,
            announcements,
            closing,
            initialized: SetOnce::new(),
            state: Mutex::default(),
        })
    }

    pub fn receive(self: &Arc<Self>, message: Message, origin: &Origin) -> Step {
        match message {
            Message::Request(mut request) => {
                let arguments = request.arguments.take();
                let refuse = |error| Step::Done(Some(Reply::error(Some(&request.id), &error)));
                return self.request(&request, arguments, origin).unwrap_or_else(refuse);
            }
            Message::Batch(members) => return self.batch(&members, origin),
            Message::Invalid(reply) => return Step::Done(Some(reply)),
            Message::Notification { method, params } => self.notified(&method, &params),
            Message::Response { id, answer } => {
                if let Some(asker) = self.state().asked.remove(&id) {
                    _ = asker.send(answer);
                }
            }
            Message::Ignored => {}
        }
        Step::Done(None)
    }

    /// Stops every request in flight. Each is answered with an error.
    pub fn stop_requests(&self) {
        let open: Vec<_> = self.state().open.values().cloned().collect();
        open.iter().for_each(|context| context.0.cancellation.cancel());
    }

    fn notified(&self, method: &str, params: &Object) {
        match method {
            "notifications/initialized" if self.state().handshake.is_some() => {
                _ = self.initialized.set(());
                _ = self.listener();
            }
            "notifications/cancelled" => {
                let id = params.required("requestId").ok();
                if let Some(context) = id.and_then(|id: Id| self.state().open.remove(&id)) {
                    context.cancel();
                }
            }
            _ => {}
        }
    }

    fn batch(self: &Arc<Self>, members: &[&RawValue], origin: &Origin) -> Step {
        let refusal = |id, message| Reply::error(id, &RpcError::invalid_request(message));
        let revision = self.state().handshake.map(|client| client.revision).or(origin.revision);
        if !revision.is_some_and(|revision| revision.has(Feature::Batches)) {
            return Step::Done(Some(refusal(None, "Only MCP 2025-03-26 has batches")));
        }
        let (mut replies, mut pending) = (Vec::new(), JoinSet::new());
        for member in members {
            let message = match Message::parse(member.get().as_bytes()) {
                Message::Batch(_) => Message::Invalid(refusal(None, "A batch cannot hold a batch")),
                Message::Request(Request { id, method, .. }) if method == "initialize" => {
                    let error = RpcError::invalid_request("A batch cannot hold `initialize`");
                    Message::Invalid(Reply::error(Some(&id), &error))
                }
                message => message,
            };
            match self.receive(message, origin) {
                Step::Done(reply) => replies.extend(reply),
                Step::Pending(work) => _ = pending.spawn(work),
            }
        }
        Step::start(async move {
            while let Some(reply) = pending.join_next().await {
                replies.extend(reply.ok().flatten());
            }
            Reply::batch(replies)
        })
    }

    /// Puts a request among those in flight, where a cancellation can find it.
    fn open(self: &Arc<Self>, incoming: &Incoming) -> Result<Ticket, RpcError> {
        let Incoming { request: Request { id, meta, .. }, client, origin } = incoming;
        let kept =
            meta.iter().filter(|(key, _)| ![meta::VERSION, meta::CAPABILITIES].contains(key));
        let context = Context(Arc::new(Shared {
            server: self.server.clone(),
            client: *client,
            origin: (*origin).clone(),
            meta: kept.map(|(key, value)| (key.into(), value.to_owned())).collect(),
            progress_token: meta.optional("progressToken")?,
            cancellation: CancellationToken::new(),
            state: Mutex::default(),
        }));
        self.state().open.insert(id.clone(), context.clone());
        Ok(Ticket { connection: self.clone(), id: id.clone(), context })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}
