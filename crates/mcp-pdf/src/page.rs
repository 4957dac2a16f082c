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
}

impl fmt::Display for PageNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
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
