//! The page model: blocks of text in reading order. Reading, searching and highlighting share it.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::geometry::Rect;

/// A page's place in its file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PageNumber(u32);

impl PageNumber {
    /// The page that has `index` pages before it.
    pub fn from_index(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    /// How many pages come before this one.
    pub fn index(self) -> usize {
        self.0.saturating_sub(1) as usize
    }

    /// The page before this one.
    pub fn previous(self) -> Option<Self> {
        self.index().checked_sub(1).map(Self::from_index)
    }
}

impl fmt::Display for PageNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// All that a page says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// Where its text came from, or why there is none.
    pub origin: Origin,
    /// Its parts, in reading order.
    pub blocks: Vec<Block>,
    /// For each bookmark that leads to the page, the block at which its section starts.
    pub anchors: Vec<usize>,
    /// Whether text outside the visible page was left out.
    pub clipped: bool,
    /// How many form fields it has.
    pub fields: usize,
    /// The files pinned to it.
    pub attachments: Vec<Attachment>,
}

/// Where a page's text came from, or why there is none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// The file holds it as text.
    #[default]
    Text,
    /// Nothing is drawn on the page.
    Blank,
    /// It is the stored data of a form whose pages only Adobe's readers can draw.
    FormData,
    /// It was read from the page's picture.
    Ocr {
        /// Tesseract's names for the languages used.
        languages: String,
        /// Whether so many words were uncertain that the picture should be looked at.
        doubtful: bool,
    },
    /// It can only be read from the page's picture, which has not been done.
    Unread(Need, Option<Obstacle>),
    /// The page could not be read, for this reason.
    Failed(String),
}

/// Why a page needs OCR.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Need {
    /// It has no text at all.
    NoText,
    /// It is a scan, and its only text is stamped on it.
    Stamped,
    /// Its text decodes to rubbish.
    Rubbish,
}

/// What kept OCR from reading a page.
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum Obstacle {
    /// No installed language is in the page's script, which holds until one is.
    #[error(
        "Tesseract has no language installed for its script, which may be {script} (on Debian: \
         apt install tesseract-ocr-{language})"
    )]
    Language {
        /// Tesseract's name for the script.
        script: String,
        /// A language that is written in it.
        language: String,
    },
    /// Tesseract failed, and may not the next time.
    #[error("Tesseract failed ({0})")]
    Failure(String),
}

/// A file embedded in a PDF.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    /// The name that the document gives it.
    pub name: String,
    /// Its size in bytes.
    pub size: u64,
}

impl Page {
    /// A page that could not be read.
    pub fn failed(why: impl fmt::Display) -> Self {
        Self { origin: Origin::Failed(why.to_string()), ..Self::default() }
    }

    /// The texts of all its blocks, in order.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.blocks.iter().flat_map(|block| block.body.texts())
    }

    /// The number printed in its running head.
    pub fn folio(&self) -> Option<&str> {
        self.blocks.iter().find_map(|block| match &block.body {
            Body::Running(text) => text.marked(&Mark::Folio).next(),
            _ => None,
        })
    }
}

/// One part of a page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// What it is, with its text.
    pub body: Body,
    /// Where it is. Known only in the worker that made it.
    #[serde(skip)]
    pub area: Rect,
}

/// What a block is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Body {
    /// A heading.
    Heading {
        /// From 1, the outermost, to 6.
        depth: u8,
        /// Its number, if any, and its title.
        text: Text,
    },
    /// Running text.
    Paragraph(Text),
    /// An item of a list.
    Item {
        /// How many lists it is nested in, from 0.
        depth: u8,
        /// Its bullet or number as printed, and what follows.
        text: Text,
    },
    /// Lines whose breaks and indentation matter.
    Code(Text),
    /// A table.
    Table(Table),
    /// A picture or chart, with its region in fractions of the page.
    Figure(Rect),
    /// Text beside the main flow, which a sentence runs past: a footnote or a margin stamp.
    Aside(Text),
    /// A header or footer that repeats from page to page.
    Running(Text),
    /// What somebody added to the page: a note, a reply, a highlight.
    Comment {
        /// Which kind it is, in our words.
        kind: String,
        /// Its author, the words it covers and what it says.
        text: Text,
    },
}

/// A grid of cells.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// How many of the first rows head the columns.
    pub header_rows: u8,
    /// The cells that start in each row, as in HTML.
    pub rows: Vec<Vec<Cell>>,
}

/// One cell of a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// What it says.
    pub text: Text,
    /// How many rows it covers.
    pub down: u16,
    /// How many columns it covers.
    pub across: u16,
}

/// The document's own words, in logical order and free of any markup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// The words.
    pub string: String,
    /// What is special about stretches of bytes.
    pub marks: Vec<(Range<u32>, Mark)>,
    /// Each word's bytes and box. Known only in the worker that made it.
    #[serde(skip)]
    pub words: Vec<(Range<u32>, Rect)>,
}

/// What is special about a stretch of text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    /// It links to this address.
    Link(String),
    /// A person looking at the page cannot see it.
    Hidden,
    /// It is the page's printed number, within a running head.
    Folio,
    /// It repeats the words that a comment covers, which search must not count twice.
    Quote,
}

impl Text {
    /// The stretches that have a mark.
    pub fn marked<'a>(&'a self, mark: &'a Mark) -> impl Iterator<Item = &'a str> {
        let ranges = self.marks.iter().filter(move |(_, has)| has == mark);
        ranges.filter_map(|(range, _)| self.part(range))
    }

    /// The stretch at a range of bytes.
    pub fn part(&self, range: &Range<u32>) -> Option<&str> {
        self.string.get(range.start as usize..range.end as usize)
    }

    /// Each character's bytes, and its even share of its word's box.
    pub fn letters(&self) -> impl Iterator<Item = (Range<usize>, Rect)> {
        self.words.iter().flat_map(|(range, area)| {
            let word = self.part(range).unwrap_or_default();
            let count = word.chars().count();
            let downwards = count > 1 && area.height() > area.width() * 1.9;
            let backwards = word.chars().any(is_right_to_left);
            let along = if downwards { area.transposed() } else { *area };
            let step = along.width() / count as f32;
            word.char_indices().enumerate().map(move |(place, (at, char))| {
                let place = if backwards { count - 1 - place } else { place };
                let left = along.left + step * place as f32;
                let letter = Rect { left, right: left + step, ..along };
                let at = range.start as usize + at;
                (at..at + char.len_utf8(), if downwards { letter.transposed() } else { letter })
            })
        })
    }
}

/// Whether a character is of a script that is written from right to left.
pub fn is_right_to_left(char: char) -> bool {
    use unicode_bidi::BidiClass::{AL, R};
    !char.is_ascii() && matches!(unicode_bidi::bidi_class(char), R | AL)
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Self { string, ..Self::default() }
    }
}

impl Body {
    /// Its text, or that of each of its cells.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        let (text, rows) = match self {
            Self::Heading { text, .. } | Self::Item { text, .. } | Self::Comment { text, .. } => {
                (Some(text), &[][..])
            }
            Self::Paragraph(text) | Self::Code(text) | Self::Aside(text) | Self::Running(text) => {
                (Some(text), &[][..])
            }
            Self::Table(table) => (None, &table.rows[..]),
            Self::Figure(_) => (None, &[][..]),
        };
        text.into_iter().chain(rows.iter().flatten().map(|cell| &cell.text))
    }
}
