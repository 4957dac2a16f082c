//! Reads a JSON object one level deep, borrowing its members from the input.

use std::borrow::Cow;
use std::{fmt, io};

use serde::de::{DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::jsonrpc::RpcError;

/// A string that is copied only if it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// The members of an object, each still unparsed.
#[derive(Default)]
pub(crate) struct Object<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'a> Object<'a> {
    pub fn iter(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        self.0.iter().map(|(name, value)| (&**name, *value))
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
        // A raw value is known to be valid, so a string without escapes is its own contents.
        let quoted =
            self.raw(key).and_then(|value| value.get().strip_prefix('"')?.strip_suffix('"'));
        match quoted.filter(|text| !text.as_bytes().contains(&b'\\')) {
            Some(text) => Ok(text.into()),
            None => self.required(key).map(Cow::Owned),
        }
    }

    /// The member as an object, which is empty if the member is absent.
    pub fn object(&self, key: &str) -> Result<Object<'a>, RpcError> {
        self.optional(key).map(Option::unwrap_or_default)
    }
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        let mut object = Self::default();
        Fill(&mut object).deserialize(deserializer).map(|()| object)
    }
}

/// Something that takes an object's members one by one, and so can read some of them deeper
/// without a second pass over their text.
pub(crate) trait Members<'a>: Sized {
    fn take<M: MapAccess<'a>>(&mut self, key: Cow<'a, str>, map: &mut M) -> Result<(), M::Error>;

    /// Takes the members of `json`. Those that come before an error are kept.
    fn read(&mut self, json: &'a str) -> serde_json::Result<()> {
        let mut reader = serde_json::Deserializer::from_str(json);
        Fill(self).deserialize(&mut reader)?;
        reader.end()
    }
}

impl<'a> Members<'a> for Object<'a> {
    fn take<M: MapAccess<'a>>(&mut self, key: Cow<'a, str>, map: &mut M) -> Result<(), M::Error> {
        map.next_value().map(|value| self.0.push((key, value)))
    }
}

/// Hands an object's members to `T`. Null counts as an empty object.
pub(crate) struct Fill<'t, T>(pub &'t mut T);

impl<'a, T: Members<'a>> DeserializeSeed<'a> for Fill<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a, T: Members<'a>> Visitor<'a> for Fill<'_, T> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some(Text(key)) = map.next_key()? {
            self.0.take(key, &mut map)?;
        }
        Ok(())
    }
}

pub(super) fn invalid(key: &str, error: &serde_json::Error) -> RpcError {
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

/// About how much more memory a parsed value takes than its text.
pub(crate) fn overhead(value: &Value) -> usize {
    /// The first node of a `BTreeMap`, which has room for eleven members.
    const MAP_BYTES: usize = 11 * (size_of::<String>() + size_of::<Value>());
    size_of::<Value>()
        + match value {
            Value::Array(items) => items.iter().map(overhead).sum(),
            Value::Object(members) => MAP_BYTES + members.values().map(overhead).sum::<usize>(),
            _ => 0,
        }
}

/// Serialises one of this crate's own types.
pub(crate) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    let mut json = Buffer(Vec::with_capacity(256));
    serde_json::to_writer(&mut json, value).expect("protocol types have only string keys");
    json.0
}

/// Grows eightfold at first, where a `Vec` doubles. Room that is never written costs nothing, and
/// each move of a large reply touches fresh pages, which takes longer than serialising it.
struct Buffer(Vec<u8>);

impl io::Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        const MOST_SPARE: usize = 4 << 20;
        if self.0.spare_capacity_mut().len() < bytes.len() {
            self.0.reserve(bytes.len() + (7 * (self.0.len() + bytes.len())).min(MOST_SPARE));
        }
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
