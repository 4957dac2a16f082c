//! From what is drawn on a page to blocks in reading order, by geometry alone.

mod figure;
mod frame;
mod table;
mod words;

use frame::Frame;
pub use words::Word;

use crate::content::Content;
use crate::page::{Block, Body, Cell, Table, Text};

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
    let mut blocks = Vec::new();
    for turns in 0..4 {
        let (frame, mut letters) = (Frame { turns, page: content.area }, String::new());
        let words = words::find(content, frame, &mut letters);
        if words.is_empty() && turns > 0 {
            continue;
        }
        let graphics = content.graphics.mapped(|area| frame.upright(area));
        let grids = table::find(&words, &graphics, frame.area());
        for area in figure::find(&words, &graphics, &grids, frame.area()) {
            let area = frame.displayed(area);
            let region = area.scaled(1.0 / content.area.right, 1.0 / content.area.bottom);
            blocks.push(Block { body: Body::Figure(region), area });
        }
        let text = |indices: &[usize]| -> Text {
            let mut indices = indices.to_vec();
            indices.sort();
            indices.iter().map(|&index| words[index].text).collect::<Vec<_>>().join(" ").into()
        };
        let mut free = vec![true; words.len()];
        for grid in grids {
            grid.rows.iter().flatten().flat_map(|cell| &cell.words).for_each(|&w| free[w] = false);
            let cell =
                |c: &table::GridCell| Cell { text: text(&c.words), down: c.down, across: c.across };
            let rows = grid.rows.iter().map(|row| row.iter().map(cell).collect()).collect();
            let body = Body::Table(Table { header_rows: grid.header_rows, rows });
            blocks.push(Block { body, area: frame.displayed(grid.area) });
        }
        let rest: Vec<usize> = (0..words.len()).filter(|&index| free[index]).collect();
        if !rest.is_empty() {
            blocks.push(Block { body: Body::Paragraph(text(&rest)), area: content.area });
        }
    }
    blocks
}
