//! One authenticated HTTP request: finds its connection, and hands it the message.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::body::Body;
use hyper::header::HeaderValue;
use hyper::{HeaderMap, StatusCode};
use tokio::sync::Semaphore;

use super::Settings;
use super::headers::{self, SESSION, VERSION};
use super::response::{self, Events, Refusal, Response};
use super::sessions::{Session, Sessions};
use crate::connection::{Connection, Step};
use crate::handler::context::Origin;
use crate::wire::jsonrpc::{Id, Reply, RpcError};
use crate::wire::message::Message;
use crate::wire::outbox::Outbox;
use crate::{Caller, Revision};

const BODY_TIMEOUT: Duration = Duration::from_secs(60);
/// Bodies are counted in these units, rounded down, so that small ones are never refused.
const UPLOAD_UNIT: usize = 64 * 1024;

/// Room for sixteen bodies of the greatest size to be arriving at once.
pub(super) fn upload_budget(message_bytes: usize) -> Semaphore {
    Semaphore::new(16 * (message_bytes / UPLOAD_UNIT))
}

pub(super) struct Exchange<'a> {
    pub settings: &'a Settings,
    pub headers: &'a HeaderMap,
    pub caller: Option<Arc<Caller>>,
}

impl Exchange<'_> {
    pub async fn post(&self, body: impl Body<Data = Bytes>) -> Result<Response, Refusal> {
        if !headers::is_json(self.headers) {
            return Err(Refusal::new(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "The content type must be application/json",
            ));
        }
        let too_slow = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "The body came too slowly");
        let bytes =
            tokio::time::timeout(BODY_TIMEOUT, self.read(body)).await.map_err(too_slow)??;
        let message = Message::parse(&bytes);
        let (id, modern) = match message {
            Message::Invalid(reply) => return Err(Refusal(StatusCode::BAD_REQUEST, reply)),
            Message::Ignored => {
                return Err(Refusal::new(
                    StatusCode::BAD_REQUEST,
                    "The message is not JSON-RPC 2.0",
                ));
            }
            Message::Request(ref request) if request.is_handshake() => {
                let id = request.id.clone();
                return self.initialize(message).map_err(|error| Refusal::of(Some(&id), &error));
            }
            Message::Request(ref request) => {
                let refuse = |error| Refusal::of(Some(&request.id), &error);

                let modern = request.is_modern(self.named_revision());
                if modern {
                    headers::check_mirrors(self.headers, request, &self.settings.server)
                        .map_err(refuse)?;
                }
                (Some(request.id.clone()), modern)
            }
            _ => (None, self.named_revision().is_some_and(Revision::is_modern)),
        };
        let origin = self.origin(Some(self.revision(id.as_ref())?));
        let connection = match &self.settings.sessions {
            Some(sessions) if !modern => self.session(sessions, id.as_ref())?.connection.clone(),
            _ => self.lone_connection(),
        };
        let outbox = origin.outbox.clone();
        Ok(match connection.receive(message, &origin) {
            Step::Done(None) => response::empty(StatusCode::ACCEPTED),
            Step::Done(reply) => response::finished(&outbox, reply, modern),
            Step::Pending(work) => {
                drop(bytes);
                let departure =
                    Departure { outbox: outbox.clone(), cancels: modern.then_some(connection) };
                let task = tokio::spawn(work);
                let end = Box::pin(async move {
                    let _departure = departure;
                    task.await.ok().flatten()
                });
                Events { outbox, end }.respond(modern).await
            }
        })
    }

    /// The stream on which a session hears of changes.
    pub fn get(&self) -> Result<Response, Refusal> {
        let Some(sessions) = &self.settings.sessions else {
            return Ok(response::method_not_allowed());
        };
        let session = self.session(sessions, None)?;
        let (outbox, ended) = (session.announcements.clone(), session.replace_stream());
        let end = Box::pin(async move {
            let _in_use = session;
            ended.cancelled().await;
            None
        });
        Ok(Events { outbox, end }.stream(b""))
    }

    pub fn delete(&self) -> Result<Response, Refusal> {
        let Some(sessions) = &self.settings.sessions else {
            return Ok(response::method_not_allowed());
        };
        sessions.end(&*self.session(sessions, None)?);
        Ok(response::empty(StatusCode::NO_CONTENT))
    }

    /// Whether this is a legacy request with a session id.
    pub fn names_session(&self) -> bool {
        self.headers.contains_key(&SESSION)
            && !self.named_revision().is_some_and(Revision::is_modern)
    }

    fn initialize(&self, message: Message) -> Result<Response, RpcError> {
        let Settings { server, closing, sessions, .. } = self.settings;
        let session = sessions
            .as_ref()
            .map(|_| Session::new(server.clone(), closing.child_token(), self.caller.as_deref()))
            .transpose()?;
        let connection = session
            .as_ref()
            .map_or_else(|| self.lone_connection(), |session| session.connection.clone());
        let origin = self.origin(None);
        let Step::Done(reply) = connection.receive(message, &origin) else {
            unreachable!("a handshake runs no handler")
        };
        let accepted = matches!(reply, Some(Reply { code: None, .. }));
        let mut response = response::finished(&origin.outbox, reply, false);
        if let (Some(sessions), Some(session), true) = (sessions, session, accepted) {
            let id = HeaderValue::try_from(&session.id).expect("base64 is a valid header value");
            response.headers_mut().insert(&SESSION, id);
            sessions.insert(session)?;
        }
        Ok(response)
    }

    /// A connection that lasts for this request alone.
    fn lone_connection(&self) -> Arc<Connection> {
        Connection::new(self.settings.server.clone(), None, self.settings.closing.clone())
    }

    fn session(&self, sessions: &Sessions, request: Option<&Id>) -> Result<Arc<Session>, Refusal> {
        let refuse = |status, message| {
            Refusal(status, Reply::error(request, &RpcError::invalid_request(message)))
        };
        let id = headers::text(self.headers, &SESSION).ok_or_else(|| {
            refuse(StatusCode::BAD_REQUEST, "Send `initialize` first, and then its Mcp-Session-Id")
        })?;
        let session = sessions.get(id, self.caller.as_deref());
        session.ok_or_else(|| {
            refuse(StatusCode::NOT_FOUND, "The session has ended; send `initialize` again")
        })
    }

    fn origin(&self, revision: Option<Revision>) -> Origin {
        let outbox = Outbox::new(self.settings.server.0.limits.output_bytes);
        if !headers::accepts_events(self.headers) {
            outbox.close();
        }
        Origin { outbox, caller: self.caller.clone(), revision }
    }

    fn named_revision(&self) -> Option<Revision> {
        Revision::parse(headers::text(self.headers, &VERSION)?)
    }

    /// The header dates from 2025-06-18, so a client without it speaks the revision before.
    fn revision(&self, request: Option<&Id>) -> Result<Revision, Refusal> {
        let Some(name) = self.headers.get(&VERSION) else { return Ok(Revision::V2025_03_26) };
        let unsupported =
            || RpcError::unsupported_version(&String::from_utf8_lossy(name.as_bytes()));
        self.named_revision().ok_or_else(|| Refusal::of(request, &unsupported()))
    }

    async fn read(&self, body: impl Body<Data = Bytes>) -> Result<Vec<u8>, Refusal> {
        let limit = self.settings.server.0.limits.message_bytes;
        let (mut body, mut bytes, mut held) = (pin!(body), Vec::new(), Vec::new());
        loop {
            if body.size_hint().lower().saturating_add(bytes.len() as u64) > limit as u64 {
                return Err(Refusal::new(
                    StatusCode::PAYLOAD_TOO_LARGE,
                    format!("The message is longer than {limit} bytes"),
                ));
            }
            while held.len() < bytes.len() / UPLOAD_UNIT {
                let unit = self.settings.uploads.try_acquire();
                held.push(unit.map_err(|_| Refusal::of(None, &RpcError::busy("large requests")))?);
            }
            let Some(frame) = body.frame().await else { return Ok(bytes) };
            let frame = frame
                .map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "The body was cut short"))?;
            bytes.extend_from_slice(frame.data_ref().map_or(&[], |data| data));
        }
    }
}

/// Dropped with the response. A modern client cancels by hanging up; a legacy one does not.
struct Departure {
    outbox: Arc<Outbox>,
    cancels: Option<Arc<Connection>>,
}

impl Drop for Departure {
    fn drop(&mut self) {
        self.outbox.close();
        if let Some(connection) = &self.cancels {
            connection.stop_requests();
        }
    }
}
