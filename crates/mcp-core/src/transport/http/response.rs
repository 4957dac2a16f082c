//! Responses: whole bodies, refusals, and streams of server-sent events.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use hyper::StatusCode;
use hyper::body::{Frame, SizeHint};
use hyper::header::{ALLOW, CACHE_CONTROL, CONTENT_TYPE, HeaderValue, RETRY_AFTER};

use crate::BoxFuture;
use crate::wire::jsonrpc::{Id, Reply, RpcError, code};
use crate::wire::outbox::Outbox;

/// Well inside the minute after which proxies commonly drop a silent connection.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

pub(super) type Response = hyper::Response<Body>;

/// The body of an [`Endpoint`](super::Endpoint)'s response.
#[derive(Default)]
pub struct Body {
    ready: Bytes,
    rest: Option<BoxFuture<Body>>,
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        waker: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        while self.ready.is_empty() {
            let Some(rest) = &mut self.rest else { return Poll::Ready(None) };
            *self = ready!(rest.as_mut().poll(waker));
        }
        Poll::Ready(Some(Ok(Frame::data(std::mem::take(&mut self.ready)))))
    }

    fn is_end_stream(&self) -> bool {
        self.ready.is_empty() && self.rest.is_none()
    }

    fn size_hint(&self) -> SizeHint {
        match self.rest {
            None => SizeHint::with_exact(self.ready.len() as u64),
            Some(_) => SizeHint::default(),
        }
    }
}

pub(super) fn empty(status: StatusCode) -> Response {
    let mut response = Response::default();
    *response.status_mut() = status;
    response
}

fn whole(status: StatusCode, content_type: &'static str, ready: Bytes) -> Response {
    let mut response = empty(status).map(|_| Body { ready, rest: None });
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    if status == StatusCode::SERVICE_UNAVAILABLE {
        response.headers_mut().insert(RETRY_AFTER, 1.into());
    }
    response
}

pub(super) fn text(status: StatusCode, text: &'static str) -> Response {
    whole(status, "text/plain", text.into())
}

pub(super) fn json(status: StatusCode, json: impl Into<Bytes>) -> Response {
    whole(status, "application/json", json.into())
}

pub(super) fn method_not_allowed() -> Response {
    let mut response =
        Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "Send MCP messages with POST").into_response();
    response.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
    response
}

fn status(code: Option<i32>, modern: bool) -> StatusCode {
    match code {
        Some(code::PARSE | code::INVALID_REQUEST | code::MISSING_CAPABILITY) => {
            StatusCode::BAD_REQUEST
        }
        // To a legacy client, 404 would mean that its session is gone.
        Some(code::UNKNOWN_METHOD) if modern => StatusCode::NOT_FOUND,
        Some(code::BUSY) => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::OK,
    }
}

/// A request that is turned away before it reaches a connection.
pub(super) struct Refusal(pub StatusCode, pub Reply);

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self(status, Reply::error(None, &RpcError::invalid_request(message)))
    }

    pub fn of(id: Option<&Id>, error: &RpcError) -> Self {
        let status = match error.code {
            code::BUSY | code::INTERNAL => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_REQUEST,
        };
        Self(status, Reply::error(id, error))
    }

    pub fn into_response(self) -> Response {
        json(self.0, self.1.json)
    }
}

/// The response to a request that has been answered: plain JSON, unless something came before.
pub(super) fn finished(outbox: &Outbox, reply: Option<Reply>, modern: bool) -> Response {
    match (outbox.try_take(), reply) {
        (None, Some(reply)) => json(status(reply.code, modern), reply.json),
        (lines, reply) => event_stream(last_events(lines, reply)),
    }
}

/// The lines of an outbox until `end`, which may add a reply.
pub(super) struct Events {
    pub outbox: Arc<Outbox>,
    pub end: BoxFuture<Option<Reply>>,
}

enum Event {
    /// No lines at all means that it is time for a sign of life.
    Lines(Vec<u8>),
    End(Option<Reply>),
}

impl Events {
    /// Waits for the first event, since until then an error could still change the status.
    pub async fn respond(mut self, modern: bool) -> Response {
        if self.outbox.is_closed() {
            return finished(&self.outbox, self.end.await, modern);
        }
        match self.next().await {
            Event::End(reply) => finished(&self.outbox, reply, modern),
            Event::Lines(lines) => self.stream(&lines),
        }
    }

    /// Starts the stream at once, with these lines.
    pub fn stream(self, lines: &[u8]) -> Response {
        event_stream(self.body(lines))
    }

    async fn next(&mut self) -> Event {
        tokio::select! {
            biased;
            reply = &mut self.end => Event::End(reply),
            Some(lines) = self.outbox.take() => Event::Lines(lines),
            () = tokio::time::sleep(KEEP_ALIVE) => Event::Lines(Vec::new()),
        }
    }

    fn body(mut self, lines: &[u8]) -> Body {
        let ready = if lines.is_empty() { Bytes::from_static(b":\n\n") } else { frame(lines) };
        let rest = async move {
            match self.next().await {
                Event::Lines(lines) => self.body(&lines),
                Event::End(reply) => last_events(self.outbox.try_take(), reply),
            }
        };
        Body { ready, rest: Some(Box::pin(rest)) }
    }
}

fn last_events(lines: Option<Vec<u8>>, reply: Option<Reply>) -> Body {
    let mut lines = lines.unwrap_or_default();
    lines.extend(reply.map(|reply| reply.json).unwrap_or_default());
    Body { ready: frame(&lines), rest: None }
}

fn frame(lines: &[u8]) -> Bytes {
    let messages = lines.split(|byte| *byte == b'\n').filter(|line| !line.is_empty());
    messages
        .flat_map(|message| [b"data: ", message, b"\n\n"])
        .collect::<Vec<&[u8]>>()
        .concat()
        .into()
}

fn event_stream(body: Body) -> Response {
    let mut response = whole(StatusCode::OK, "text/event-stream", Bytes::new()).map(|_| body);
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
    response
}
