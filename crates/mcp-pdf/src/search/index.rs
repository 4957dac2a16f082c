//! A document's folded text in one piece, with where its pages, passages and headings lie.
//!
//! Scanning this is so quick that no table of words is needed, even for a library.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::flow;
use super::fold::{Folder, Folding};
use crate::decode;
use crate::error::Result;
use crate::page::{Block, Body, Origin, Page, PageNumber};

/// A passage ends at the first block boundary past this many bytes: about two paragraphs.
const PASSAGE: usize = 900;
/// A picture on this share of a page may be a whole document, scanned.
const PICTURE: f32 = 0.25;
/// Enough bytes to tell a language by.
const LANGUAGE_SAMPLE: usize = 1500;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Index<'a> {
    /// The pages whose text is not all here. Encoded first, so it can be decoded alone.
    pub gaps: Vec<(PageNumber, Gap)>,
    /// Every page's main flow, so that a phrase runs over a page break, and then what is aside.
    #[serde(borrow, with = "serde_bytes")]
    pub(super) text: Cow<'a, [u8]>,
    pub(super) segments: Vec<Segment>,
    pub(super) passages: Vec<Passage>,
    #[serde(borrow)]
    pub headings: Vec<Heading<'a>>,
    /// The page numbers that running heads show.
    #[serde(borrow)]
    pub folios: Vec<(PageNumber, Cow<'a, str>)>,
    /// The pages that have little text beside a large picture, which may hold more.
    pub pictured: Vec<PageNumber>,
    /// How many files are pinned to its pages.
    pub attachments: usize,
    /// The ISO 639-3 code of the text's language.
    pub(super) language: String,
}

/// Why a page's text may be missing from an index.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Gap {
    NotReached,
    /// It needs OCR, and has had none.
    Unread,
    /// It needs OCR, which lacks something.
    Missing(String),
    /// OCR was unsure of it.
    Doubtful,
    Failed(String),
}

/// A page's main flow or its asides.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Segment {
    pub start: usize,
    pub page: PageNumber,
    pub aside: bool,
}

/// A stretch of one page that is ranked as a whole.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Passage {
    pub start: usize,
    /// How many of its first bytes are headings.
    pub heading: usize,
    /// How many passages back the heading is under which it stands; 0 if there is none.
    pub under: usize,
}

/// A heading, and where it is.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Heading<'a> {
    #[serde(borrow)]
    pub title: Cow<'a, str>,
    pub depth: u8,
    pub page: PageNumber,
    pub block: usize,
}

/// A stretch of a page's folded text.
#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub page: PageNumber,
    pub aside: bool,
    pub(super) range: Range<usize>,
    /// The page that it runs on to.
    pub onto: Option<PageNumber>,
}

impl Index<'_> {
    pub fn gaps_of(encoded: &[u8]) -> Result<Vec<(PageNumber, Gap)>> {
        decode(encoded)
    }

    /// The hit for a stretch of the text.
    pub(super) fn hit(&self, range: Range<usize>) -> Option<Hit> {
        let after = self.segments.partition_point(|segment| segment.start <= range.start).max(1);
        let Segment { start, page, aside } = *self.segments.get(after - 1)?;
        let next = self.segments.get(after).filter(|next| next.start < range.end && !next.aside);
        let range = range.start.saturating_sub(start)..range.end.saturating_sub(start);
        Some(Hit { page, aside, range, onto: next.map(|next| next.page) })
    }

    /// The passages whose headings one stands under, from the innermost.
    pub(super) fn above(&self, index: usize) -> impl Iterator<Item = usize> {
        let outer = |&inner: &usize| {
            inner.checked_sub(self.passages[inner].under).filter(|&outer| outer < inner)
        };
        std::iter::successors(Some(index), outer).skip(1)
    }

    pub(super) fn passage(&self, index: usize) -> Range<usize> {
        self.passages[index].start
            ..self.passages.get(index + 1).map_or(self.text.len(), |next| next.start)
    }
}

/// Makes an index from pages given in order.
pub(crate) struct Builder {
    index: Index<'static>,
    main: Stream,
    asides: Stream,
    last: Option<PageNumber>,
}

struct Stream {
    folder: Folder,
    segments: Vec<Segment>,
    passages: Vec<Passage>,
    /// The depth and the passage of each heading whose section has not ended.
    sections: Vec<(u8, usize)>,
}

impl Builder {
    pub fn new(folding: Folding) -> Self {
        let stream = || {
            let (segments, passages, sections) = Default::default();
            Stream { folder: Folder::new(folding), segments, passages, sections }
        };
        Self { index: Index::default(), main: stream(), asides: stream(), last: None }
    }

    /// Adds a page, or notes that there was no time for it.
    pub fn add(&mut self, number: PageNumber, page: Option<&Page>) {
        let gap = match page.map(|page| &page.origin) {
            None => Some(Gap::NotReached),
            Some(Origin::Unread(_, None)) => Some(Gap::Unread),
            Some(Origin::Unread(_, Some(why))) => Some(Gap::Missing(why.to_string())),
            Some(Origin::Ocr { doubtful: true, .. }) => Some(Gap::Doubtful),
            Some(Origin::Failed(why)) => Some(Gap::Failed(why.clone())),
            Some(_) => None,
        };
        if self.last.is_none_or(|last| last.index() + 1 != number.index()) {
            self.main.folder.interrupt();
        }
        self.last = gap.is_none().then_some(number);
        self.index.gaps.extend(gap.map(|gap| (number, gap)));
        let Some(page) = page else { return };
        self.index.pictured.extend(is_pictured(page).then_some(number));
        self.index.attachments += page.attachments.len();
        self.main.add(number, page, false);
        self.asides.folder.interrupt();
        self.asides.add(number, page, true);
        self.index.headings.extend(Heading::all_on(number, page));
        self.index.folios.extend(page.folio().map(|folio| (number, folio.to_owned().into())));
    }

    pub fn finish(self) -> Index<'static> {
        let Self { index, mut main, asides, .. } = self;
        let language = language(&main.folder.text).to_owned();
        let shift = main.folder.text.len();
        main.folder.text += &asides.folder.text;
        main.segments
            .extend(asides.segments.iter().map(|s| Segment { start: s.start + shift, ..*s }));
        main.passages
            .extend(asides.passages.iter().map(|p| Passage { start: p.start + shift, ..*p }));
        let Stream { folder, segments, passages, .. } = main;
        Index { text: folder.text.into_bytes().into(), segments, passages, language, ..index }
    }
}

impl Heading<'static> {
    pub fn all_on(number: PageNumber, page: &Page) -> impl Iterator<Item = Self> {
        page.blocks.iter().enumerate().filter_map(move |(block, part)| match &part.body {
            Body::Heading { depth, text }
                if !text.marks.iter().any(|(_, m)| *m == crate::page::Mark::Hidden) =>
            {
                Some(Self { title: text.string.clone().into(), depth: *depth, page: number, block })
            }
            _ => None,
        })
    }
}

impl Stream {
    /// Starts a passage, with a heading of this depth if it has one.
    fn open(&mut self, start: usize, depth: Option<u8>) {
        let place = self.passages.len();
        self.sections.retain(|&(outer, _)| depth.is_none_or(|depth| outer < depth));
        let under = self.sections.last().map_or(0, |(_, heading)| place - heading);
        self.sections.extend(depth.map(|depth| (depth, place)));
        self.passages.push(Passage { start, heading: 0, under });
    }

    fn add(&mut self, number: PageNumber, page: &Page, aside: bool) {
        // Where the text before this one ended, once the page has begun.
        let mut end = None;
        for (block, text) in flow::texts(page, aside) {
            let start = self.folder.push(&flow::own_words(text));
            self.folder.push("\n");
            let Some(start) = start else { continue };
            if end.is_none() {
                self.segments.push(Segment { start, page: number, aside });
            }
            let depth = match page.blocks[block].body {
                Body::Heading { depth, .. } => Some(depth),
                _ => None,
            };
            let is_heading = depth.is_some();
            let goes_on = |open: &Passage| match is_heading {
                true => end == Some(open.start + open.heading),
                false => end.is_some() && start < open.start + PASSAGE,
            };
            if !self.passages.last().is_some_and(goes_on) {
                self.open(start, depth);
            }
            end = Some(self.folder.text.len());
            if let Some(open) = self.passages.last_mut().filter(|_| is_heading) {
                open.heading = self.folder.text.len() - open.start;
            }
        }
    }
}

fn is_pictured(page: &Page) -> bool {
    let is_large = |block: &Block| matches!(block.body, Body::Figure(at) if at.area() > PICTURE);
    page.origin == Origin::Text
        && page.blocks.iter().any(is_large)
        && page.texts().map(|text| text.string.len()).sum::<usize>() < PASSAGE
}

/// The language of samples from all through a text; English where that is unclear.
fn language(text: &str) -> &'static str {
    const SAMPLES: usize = 6;
    let sample = |part: usize| {
        let from =
            (text.len() * part / SAMPLES..).find(|&at| text.is_char_boundary(at)).unwrap_or(0);
        text[from..].chars().take(LANGUAGE_SAMPLE / SAMPLES)
    };
    let samples: String = (0..SAMPLES).flat_map(sample).collect();
    whatlang::detect(&samples)
        .filter(whatlang::Info::is_reliable)
        .map_or("eng", |info| info.lang().code())
}
