//! JSON-RPC 2.0's ids and errors, and the messages that a server writes.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use serde_json::{Number, Value, json};

use super::json::{self, clip};

/// A request id or a progress token: a string or an integer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub(crate) enum Id {
    Number(Number),
    String(String),
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(deserializer)?.get();
        let id = if json.starts_with('"') {
            serde_json::from_str(json).ok().map(Self::String)
        } else {
            serde_json::from_str(json)
                .ok()
                .filter(|number: &Number| !number.is_f64())
                .map(Self::Number)
        };
        id.ok_or_else(|| D::Error::custom("expected a string or an integer"))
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
