//! Finds the pictures and charts of a page.

use super::Word;
use super::table::Grid;
use crate::content::Graphics;
use crate::geometry::Rect;

/// Where the figures are, in points.
pub fn find(_words: &[Word], _graphics: &Graphics, _tables: &[Grid], _page: Rect) -> Vec<Rect> {
    Vec::new()
}
