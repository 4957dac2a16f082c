//! Reads a JSON object one level deep, borrowing its members from the input.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::jsonrpc::RpcError;

/// A string that is copied only if it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// The members of an object, each still unparsed.
#[derive(Default)]
pub(crate) struct Object<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'a> Object<'a> {
    /// Adds the members of `json`. Those that come before an error are kept.
    pub fn read(&mut self, json: &'a str) -> serde_json::Result<()> {
        let mut reader = serde_json::Deserializer::from_str(json);
        reader.deserialize_map(self)?;
        reader.end()
    }

    /// The member, even if it is null. Of two with one name the last counts, as in JavaScript.
    pub fn member(&self, key: &str) -> Option<&'a RawValue> {
        self.0.iter().rev().find(|(name, _)| name == key).map(|(_, value)| *value)
    }

    /// The member, unless it is null.
    pub fn raw(&self, key: &str) -> Option<&'a RawValue> {
        self.member(key).filter(|value| value.get() != "null")
    }

    pub fn optional<T: Deserialize<'a>>(&self, key: &str) -> Result<Option<T>, RpcError> {
        let parsed = self.raw(key).map(|value| serde_json::from_str(value.get()));
        parsed.transpose().map_err(|error| invalid(key, &error))
    }

    pub fn required<T: Deserialize<'a>>(&self, key: &str) -> Result<T, RpcError> {
        self.optional(key)?.ok_or_else(|| RpcError::invalid_params(format!("`{key}` is missing")))
    }

    pub fn text(&self, key: &str) -> Result<Cow<'a, str>, RpcError> {
        self.required(key).map(|Text(text)| text)
    }

    /// The member as an object, which is empty if the member is absent.
    pub fn object(&self, key: &str) -> Result<Object<'a>, RpcError> {
        self.optional(key).map(Option::unwrap_or_default)
    }
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        let mut object = Self::default();
        deserializer.deserialize_map(&mut object).map(|()| object)
    }
}

impl<'a> Visitor<'a> for &mut Object<'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some((Text(key), value)) = map.next_entry()? {
            self.0.push((key, value));
        }
        Ok(())
    }
}

fn invalid(key: &str, error: &serde_json::Error) -> RpcError {
    // The position counts from the member's start, which would only mislead.
    let reason = error.to_string();
    let reason = reason.rsplit_once(" at line ").map_or(&*reason, |(reason, _)| reason);
    RpcError::invalid_params(format!("`{key}` is invalid: {}", clip(reason)))
}

/// Shortens a client's text before it is quoted in an error.
pub(crate) fn clip(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(300) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Whether arrays and objects in `json` nest more than `limit` deep.
pub(crate) fn nests_deeper(json: &[u8], limit: usize) -> bool {
    if memchr::memchr2_iter(b'[', b'{', json).nth(limit).is_none() {
        return false;
    }
    let (mut depth, mut quoted, mut bytes) = (0_usize, false, json.iter());
    while let Some(byte) = bytes.next() {
        match (byte, quoted) {
            (b'"', _) => quoted = !quoted,
            (b'\\', true) => _ = bytes.next(),
            (b'[' | b'{', false) if depth == limit => return true,
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

/// Serialises one of this crate's own types.
pub(crate) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    let mut json = Vec::with_capacity(256);
    serde_json::to_writer(&mut json, value).expect("protocol types have only string keys");
    json
}
