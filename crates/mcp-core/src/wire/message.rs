//! Reads a client's message, and tells requests, notifications and responses apart.

use std::borrow::Cow;

use serde::de::MapAccess;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::json::{self, Fill, Members, Object};
use super::jsonrpc::{Id, Reply, RpcError, code};

/// Under serde_json's own limit of 128, so that whatever is accepted here can be parsed later.
const MAX_DEPTH: usize = 100;
/// Each member earns a reply, so a long batch of tiny ones would multiply the input's size.
const MAX_BATCH: usize = 256;

pub(crate) struct Request<'a> {
    pub id: Id,
    pub method: Cow<'a, str>,
    pub params: Object<'a>,
    pub meta: Object<'a>,
    pub arguments: Value,
    /// The message's length in bytes.
    pub size: usize,
}

/// A message as it is read in one pass. Whatever is not named here stays unparsed until needed.
#[derive(Default)]
struct Envelope<'a> {
    members: Object<'a>,
    params: Params<'a>,
}

#[derive(Default)]
struct Params<'a> {
    members: Object<'a>,
    meta: Object<'a>,
    arguments: Option<Map<String, Value>>,
}

impl<'a> Members<'a> for Envelope<'a> {
    fn take<M: MapAccess<'a>>(&mut self, key: Cow<'a, str>, map: &mut M) -> Result<(), M::Error> {
        match &*key {
            "params" => map.next_value_seed(Fill(&mut self.params)),
            _ => self.members.take(key, map),
        }
    }
}

impl<'a> Members<'a> for Params<'a> {
    fn take<M: MapAccess<'a>>(&mut self, key: Cow<'a, str>, map: &mut M) -> Result<(), M::Error> {
        match &*key {
            "_meta" => map.next_value_seed(Fill(&mut self.meta)),
            "arguments" => map.next_value().map(|arguments| self.arguments = arguments),
            _ => self.members.take(key, map),
        }
    }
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
            Some(b'{') => Self::single(text),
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

    fn single(text: &'a str) -> serde_json::Result<Self> {
        let mut envelope = Envelope::default();
        Ok(match envelope.read(text) {
            Ok(()) => Self::classify(&envelope.members, Ok(envelope.params), text.len()),
            // If it can be read without looking into `params`, the fault is there.
            Err(error) => Self::classify(
                &serde_json::from_str(text)?,
                Err(json::invalid("params", &error)),
                0,
            ),
        })
    }

    fn classify(envelope: &Object<'a>, params: Result<Params<'a>, RpcError>, size: usize) -> Self {
        let id = envelope.required::<Id>("id").ok();
        if is_response(envelope) {
            return id.map_or(Self::Ignored, |id| Self::Response { id, answer: answer(envelope) });
        }
        let Ok(method) = envelope.text("method") else {
            return Self::invalid(id.as_ref(), "`method` must be a string");
        };
        let versioned = envelope.text("jsonrpc").is_ok_and(|version| version == "2.0");
        match (id, params) {
            (None, _) if envelope.member("id").is_some() => {
                Self::invalid(None, "`id` must be a string or an integer")
            }
            (None, Ok(params)) if versioned => {
                Self::Notification { method, params: params.members }
            }
            (None, _) => Self::Ignored,
            (Some(id), _) if !versioned => Self::invalid(Some(&id), "`jsonrpc` must be \"2.0\""),
            (Some(id), Ok(Params { members: params, meta, arguments })) => {
                let arguments = arguments.unwrap_or_default().into();

                Self::Request(Request { id, method, params, meta, arguments, size })
            }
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
