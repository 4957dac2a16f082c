//! Finds the tables among a page's words.

use super::Word;
use crate::content::Graphics;
use crate::geometry::Rect;

/// A table whose cells name their words.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// Where it is.
    pub area: Rect,
    /// How many of the first rows head the columns.
    pub header_rows: u8,
    /// The cells that start in each row, as in HTML.
    pub rows: Vec<Vec<GridCell>>,
}

/// One cell of a [`Grid`].
#[derive(Clone, Debug)]
pub struct GridCell {
    /// The indices of its words, in any order.
    pub words: Vec<usize>,
    /// How many rows it covers.
    pub down: u16,
    /// How many columns it covers.
    pub across: u16,
}

/// The tables of a page. No word is in two cells.
pub fn find(_words: &[Word], _graphics: &Graphics, _page: Rect) -> Vec<Grid> {
    Vec::new()
}
