//! JSON-RPC 2.0: tells requests, notifications and responses apart, and writes them.

use std::borrow::Cow;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use serde_json::{Number, Value, json};

use super::json::{self, Object, clip};

/// Under serde_json's own limit of 128, so that whatever is accepted here can be parsed later.
const MAX_DEPTH: usize = 100;
/// Each member earns a reply, so a long batch of tiny ones would multiply the input's size.
const MAX_BATCH: usize = 256;

/// A request id or a progress token: a string or an integer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub(crate) enum Id {
    Number(Number),
    String(String),
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Number(number) if !number.is_f64() => Ok(Self::Number(number)),
            Value::String(text) => Ok(Self::String(text)),
            _ => Err(D::Error::custom("expected a string or an integer")),
        }
    }
}

pub(crate) mod code {
    pub const PARSE: i32 = -32700;
    pub const INVALID_REQUEST: i32 = -32600;
    pub const UNKNOWN_METHOD: i32 = -32601;
    pub const INVALID_PARAMS: i32 = -32602;
    pub const INTERNAL: i32 = -32603;
    pub const LEGACY_NOT_FOUND: i32 = -32002;
    pub const MISSING_CAPABILITY: i32 = -32021;
    pub const UNSUPPORTED_VERSION: i32 = -32022;
    /// Ours, and so outside the range that JSON-RPC reserves.
    pub const BUSY: i32 = -31000;
}

#[derive(Debug, Serialize)]
pub(crate) struct RpcError {
    pub code: i32,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
}

impl RpcError {
    pub fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None }
    }

    pub fn invalid_request(message: impl Into<String>) -> Self {
        Self::new(code::INVALID_REQUEST, message)
    }

    pub fn invalid_params(message: impl Into<String>) -> Self {
        Self::new(code::INVALID_PARAMS, message)
    }

    pub fn unknown_method(method: &str) -> Self {
        Self::new(code::UNKNOWN_METHOD, format!("Unknown method `{}`", clip(method)))
    }

    pub fn busy(what: &str) -> Self {
        Self::new(code::BUSY, format!("The server has too many {what}; try again shortly"))
    }

    pub fn with(self, data: Value) -> Self {
        Self { data: Some(data), ..self }
    }
}

/// A serialised response.
pub(crate) struct Reply {
    pub json: Vec<u8>,
    /// The code, if it is an error.
    #[cfg_attr(not(feature = "http"), expect(dead_code, reason = "it sets the HTTP status"))]
    pub code: Option<i32>,
}

#[derive(Serialize)]
struct Response<'a, T> {
    jsonrpc: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a RpcError>,
}

impl Reply {
    pub fn result(id: &Id, result: impl Serialize) -> Self {
        let response = Response { jsonrpc: "2.0", id: Some(id), result: Some(result), error: None };
        Self { json: json::to_bytes(&response), code: None }
    }

    /// An id that could not be read is left out: no revision's schema allows null.
    pub fn error(id: Option<&Id>, error: &RpcError) -> Self {
        let response = Response::<()> { jsonrpc: "2.0", id, result: None, error: Some(error) };
        Self { json: json::to_bytes(&response), code: Some(error.code) }
    }

    pub fn batch(replies: Vec<Reply>) -> Option<Self> {
        let members: Vec<_> = replies.into_iter().map(|reply| reply.json).collect();
        let json = [b"[", &*members.join(&b','), b"]"].concat();
        (!members.is_empty()).then_some(Self { json, code: None })
    }
}

pub(crate) fn notification(method: &str, params: &Value) -> Vec<u8> {
    json::to_bytes(&json!({"jsonrpc": "2.0", "method": method, "params": params}))
}

pub(crate) fn request(id: &Id, method: &str, params: &Value) -> Vec<u8> {
    json::to_bytes(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
}

pub(crate) struct Request<'a> {
    pub id: Id,
    pub method: Cow<'a, str>,
    pub params: Object<'a>,
    /// The message's length in bytes.
    pub size: usize,
}

/// The client's answer to one of the server's requests, or the message of its error.
pub(crate) type Answer = Result<Value, String>;

pub(crate) enum Message<'a> {
    Request(Request<'a>),
    Notification {
        method: Cow<'a, str>,
        params: Object<'a>,
    },
    Response {
        id: Id,
        answer: Answer,
    },
    Batch(Vec<&'a RawValue>),
    /// A broken notification or response. Neither is ever answered.
    Ignored,
    Invalid(Reply),
}

impl<'a> Message<'a> {
    pub fn parse(bytes: &'a [u8]) -> Self {
        let refuse = |error| Self::unreadable(bytes, bytes, &error);
        let Ok(text) = std::str::from_utf8(bytes) else {
            return refuse(RpcError::new(code::PARSE, "The message is not UTF-8"));
        };
        if json::nests_deeper(bytes, MAX_DEPTH) {
            let message = format!("The message nests more than {MAX_DEPTH} deep");
            return refuse(RpcError::invalid_request(message));
        }
        // A file saved on Windows and piped in starts with a byte-order mark.
        let text = text.trim_start_matches('\u{feff}').trim_ascii_start();
        let parsed = match text.as_bytes().first() {
            Some(b'{') => {
                let mut envelope = Object::default();
                envelope.read(text).map(|()| Self::classify(&envelope, text.len()))
            }
            Some(b'[') => serde_json::from_str(text).map(Self::batch),
            _ => serde_json::from_str::<&RawValue>(text)
                .map(|_| Self::invalid(None, "A message must be an object")),
        };
        parsed.unwrap_or_else(|error| {
            refuse(RpcError::new(code::PARSE, format!("Bad JSON: {error}")))
        })
    }

    /// A message longer than `limit`, of which only the two ends are known.
    pub fn oversized(head: &[u8], tail: &[u8], limit: usize) -> Self {
        let error = RpcError::invalid_request(format!("The message is longer than {limit} bytes"));
        Self::unreadable(head, tail, &error)
    }

    fn batch(members: Vec<&'a RawValue>) -> Self {
        if members.is_empty() || members.len() > MAX_BATCH {
            return Self::invalid(None, &format!("A batch holds 1 to {MAX_BATCH} messages"));
        }
        Self::Batch(members)
    }

    fn classify(envelope: &Object<'a>, size: usize) -> Self {
        let id = envelope.required::<Id>("id").ok();
        if is_response(envelope) {
            return id.map_or(Self::Ignored, |id| Self::Response { id, answer: answer(envelope) });
        }
        let Ok(method) = envelope.text("method") else {
            return Self::invalid(id.as_ref(), "`method` must be a string");
        };
        let versioned = envelope.text("jsonrpc").is_ok_and(|version| version == "2.0");
        match (id, envelope.object("params")) {
            (None, _) if envelope.member("id").is_some() => {
                Self::invalid(None, "`id` must be a string or an integer")
            }
            (None, Ok(params)) if versioned => Self::Notification { method, params },
            (None, _) => Self::Ignored,
            (Some(id), _) if !versioned => Self::invalid(Some(&id), "`jsonrpc` must be \"2.0\""),
            (Some(id), Ok(params)) => Self::Request(Request { id, method, params, size }),
            (Some(id), Err(error)) => Self::Invalid(Reply::error(Some(&id), &error)),
        }
    }

    fn invalid(id: Option<&Id>, message: &str) -> Self {
        Self::Invalid(Reply::error(id, &RpcError::invalid_request(message)))
    }

    /// Finds the id of a message that cannot be parsed, so that its sender need not wait in vain.
    fn unreadable(head: &[u8], tail: &[u8], error: &RpcError) -> Self {
        let head = String::from_utf8_lossy(head);
        let tail = memchr::memmem::rfind(tail, b"\"id\"").map_or(&[][..], |start| &tail[start..]);
        let tail = format!("{{{}", String::from_utf8_lossy(tail));
        let (mut first, mut last) = (Object::default(), Object::default());
        // Digits at the very end may be half of a number.
        _ = first.read(head.trim_end_matches(|c: char| c.is_ascii_digit()));
        // Only a member of the outermost object is followed by exactly one closing brace.
        let trailing = last.read(&tail).ok().and_then(|()| last.required::<Id>("id").ok());
        match first.required::<Id>("id").ok().or(trailing) {
            Some(id) if is_response(&first) => {
                Self::Response { id, answer: Err(error.message.clone()) }
            }
            id => Self::Invalid(Reply::error(id.as_ref(), error)),
        }
    }
}

fn is_response(envelope: &Object) -> bool {
    let has = |key| envelope.member(key).is_some();
    !has("method") && (has("result") || has("error"))
}

fn answer(envelope: &Object) -> Answer {
    if envelope.raw("error").is_none() {
        return envelope.required("result").map_err(|error| error.message);
    }
    let message = envelope.object("error").and_then(|error| error.required("message"));
    Err(message.unwrap_or_else(|error| error.message))
}
