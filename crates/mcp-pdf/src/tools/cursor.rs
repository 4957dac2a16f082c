//! Where a partial reply goes on, in a form that needs no state on any server.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};

use crate::encode;
use crate::error::{Error, Result};

/// A short hash of something that a cursor is bound to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Seal([u8; 4]);

impl Seal {
    pub fn of(value: &impl Serialize) -> Self {
        Self((xxhash_rust::xxh3::xxh3_64(&encode(value)) as u32).to_le_bytes())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Cursor {
    /// How many pages or hits are done.
    pub place: usize,
    /// How many bytes of the next page are done.
    pub offset: usize,
    /// The arguments that decide what the places mean.
    pub query: Seal,
    /// The content of the file.
    pub content: Seal,
    /// The text or the list of hits that it points into.
    pub result: Seal,
}

impl Cursor {
    /// Reads a cursor that was made for the same query.
    pub fn parse(text: &str, query: Seal) -> Result<Self> {
        let bytes = URL_SAFE_NO_PAD.decode(text.trim_matches(['"', '\''])).unwrap_or_default();
        let cause = match postcard::from_bytes::<(Self, Seal)>(&bytes) {
            Ok((cursor, seal)) if seal == Seal::of(&cursor) && cursor.query == query => {
                return Ok(cursor);
            }
            Ok((cursor, seal)) if seal == Seal::of(&cursor) => {
                "The cursor belongs to a call with other arguments. Repeat that call unchanged but \
                 for `cursor`, or leave the cursor out."
            }
            _ => "The cursor is not one that this server gave. Copy it exactly, or leave it out.",
        };
        Err(Error::Argument(cause.into()))
    }

    /// Fails unless what a seal was made from is still the same.
    pub fn check(was: Seal, is: Seal, what: &str) -> Result<()> {
        let changed = || {
            Error::Argument(format!(
                "The cursor is out of date: {what} changed. Start again without it."
            ))
        };
        (was == is).then_some(()).ok_or_else(changed)
    }

    /// The words that tell how to go on.
    pub fn advice(&self) -> String {
        let text = URL_SAFE_NO_PAD.encode(encode(&(self, Seal::of(self))));
        format!("repeat the call with cursor=\"{text}\"")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_cursor_comes_back_whole_or_not_at_all(place: usize, offset: usize, at in 0..20_usize, typo in "[ -~]") {
            let cursor = Cursor { place, offset, query: Seal::of(&"query"), ..Cursor::default() };
            let mut text = cursor.advice().split('"').nth(1).unwrap().to_owned();
            prop_assert_eq!(Cursor::parse(&text, cursor.query), Ok(cursor));
            prop_assert!(Cursor::parse(&text, Seal::of(&"other")).is_err());
            text.replace_range(at..=at, &typo);
            prop_assert!(Cursor::parse(&text, cursor.query).ok().is_none_or(|parsed| parsed == cursor));
        }
    }
}
