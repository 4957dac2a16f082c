//! From what is drawn on a page to blocks in reading order, by geometry alone.

use crate::content::Content;
use crate::page::{Block, Body};

/// What a fixed sample of pages tells about the whole document.
#[derive(Debug, Default)]
pub struct Profile {}

impl Profile {
    /// The indices of the pages to sample in a document of `count` pages.
    pub fn sample(count: usize) -> Vec<usize> {
        (0..count.min(1)).collect()
    }

    /// Studies the sampled pages, each with its index.
    pub fn new(_sample: &[(usize, Content)]) -> Self {
        Self {}
    }
}

/// A bookmark that leads to the page being laid out.
#[derive(Clone, Copy, Debug)]
pub struct Hint<'a> {
    /// Its title.
    pub title: &'a str,
    /// Its depth in the outline, from 1.
    pub depth: u8,
    /// How far down the page it points, if it says.
    pub top: Option<f32>,
}

/// The blocks of the page at `index`, in reading order.
pub fn blocks(content: &Content, _index: usize, _profile: &Profile, _hints: &[Hint]) -> Vec<Block> {
    let string: String = content.glyphs.iter().map(|glyph| glyph.char).collect();
    let block = Block { body: Body::Paragraph(string.into()), area: content.area };
    if content.glyphs.is_empty() { Vec::new() } else { vec![block] }
}
