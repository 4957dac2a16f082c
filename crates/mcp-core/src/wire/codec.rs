//! Splits a byte stream into lines of bounded length.

use std::io;

use bytes::{Buf, BytesMut};
use tokio_util::codec::Decoder;

/// How much of each end of an oversized line is kept. Clients write the id first or last.
const KEPT: usize = 512;

/// One line of input that is not blank.
#[derive(Debug, PartialEq)]
pub(crate) enum Line {
    Whole(BytesMut),
    /// The two ends of a line that was longer than the limit.
    Oversized {
        head: Vec<u8>,
        tail: Vec<u8>,
    },
}

/// Newline-delimited framing that never fails: a bad line is an item like any other.
pub(crate) struct LineCodec {
    limit: usize,
    /// The buffer has no newline before this offset, so no byte is searched twice.
    searched: usize,
    /// The start of the oversized line that is being discarded.
    head: Option<Vec<u8>>,
}

impl LineCodec {
    pub fn new(limit: usize) -> Self {
        Self { limit, searched: 0, head: None }
    }

    /// Notes the start of `line` if it is too long. The CR of a CRLF does not count.
    fn measure(&mut self, line: &[u8]) {
        if self.head.is_none() && line.strip_suffix(b"\r").unwrap_or(line).len() > self.limit {
            self.head = Some(line[..KEPT.min(self.limit)].to_vec());
        }
    }
}

impl Decoder for LineCodec {
    type Item = Line;
    type Error = io::Error;

    fn decode(&mut self, input: &mut BytesMut) -> io::Result<Option<Line>> {
        while let Some(offset) = memchr::memchr(b'\n', &input[self.searched..]) {
            let line = input.split_to(std::mem::take(&mut self.searched) + offset);
            input.advance(1);
            self.measure(&line);
            if let Some(head) = self.head.take() {
                let tail = line[line.len().saturating_sub(KEPT)..].to_vec();
                return Ok(Some(Line::Oversized { head, tail }));
            }
            if !line.trim_ascii().is_empty() {
                return Ok(Some(Line::Whole(line)));
            }
        }
        self.measure(input);
        if self.head.is_some() {
            input.advance(input.len().saturating_sub(KEPT));
        }
        self.searched = input.len();
        Ok(None)
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> io::Result<Option<Line>> {
        if !input.is_empty() && !input.ends_with(b"\n") {
            input.extend_from_slice(b"\n");
        }
        self.decode(input)
    }
}
