//! What the server and a worker say to each other, in length-prefixed frames.

use std::io::{self, Read, Write};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::engine::Bookmark;
use crate::error::Error;
use crate::extract::{Picture, Tesseract};
use crate::geometry::Rect;
use crate::page::PageNumber;
use crate::source::Source;

/// Set in a worker's environment.
pub(super) const WORKER: &str = "MCP_PDF_WORKER";
/// A worker's first bytes, which differ between builds that could disagree.
pub(super) const GREETING: &str = concat!("mcp-pdf worker ", env!("MCP_PDF_BUILD"), "\n");
pub(super) const EXIT_MEMORY: i32 = 70;
pub(super) const EXIT_TIME: i32 = 71;
/// How many times its CPU time a step may take on the clock.
pub(super) const BUSY_MACHINE: u32 = 2;
/// Far more than any page's text or picture.
const LARGEST_FRAME: u32 = 256 << 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Request {
    pub target: Target,
    pub job: Job,
    /// Pages on which a worker has died, to be left out of the document's sample.
    pub avoid: Vec<PageNumber>,
    pub page_time: Duration,
    pub memory: u64,
}

/// A document and the way into it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Target {
    pub source: Source,
    pub password: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Job {
    /// Nothing but loading PDFium.
    Check,
    Info,
    /// Nothing but making the profile that pages will need.
    Study,
    Pages(Vec<PageJob>),
    Ocr(PageJob, Option<Tesseract>),
    View(ViewJob),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct PageJob {
    pub number: PageNumber,
    /// Those that lead to the page.
    pub bookmarks: Vec<Bookmark>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ViewJob {
    pub page: PageJob,
    /// In fractions of the page.
    pub region: Rect,
    pub highlight: Option<String>,
    pub tesseract: Option<Tesseract>,
    pub most_bytes: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    /// What happens next happens on this page.
    Starting(PageNumber),
    /// Tesseract is running, which takes as long as it takes.
    Recognising,
    /// An encoded `Info`, or the encoded `Page` last started, as the cache keeps them.
    Encoded(#[serde(with = "serde_bytes")] Vec<u8>),
    Picture(Picture),
    Done(Result<(), Error>),
}

pub(super) fn send(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let bytes = crate::encode(message);
    to.write_all(&(bytes.len() as u32).to_le_bytes())?;
    to.write_all(&bytes)
}

/// The next message, unless the stream has ended or holds something else.
pub(super) fn receive<T: DeserializeOwned>(from: &mut impl Read) -> Option<T> {
    let mut length = [0; 4];
    from.read_exact(&mut length).ok()?;
    let length = Some(u32::from_le_bytes(length)).filter(|&length| length <= LARGEST_FRAME)?;
    let mut bytes = vec![0; length as usize];
    from.read_exact(&mut bytes).ok()?;
    postcard::from_bytes(&bytes).ok()
}
