//! Finds the tables among a page's words.
//!
//! [`edges`] and [`phrases`] prepare the page. [`framed`] and then [`aligned`] propose drafts.
//! [`columns`], [`head`], [`rows`] and [`cells`] give each its structure, and [`verdict`] keeps
//! those that are tables.

mod aligned;
mod cells;
mod columns;
mod draft;
mod edges;
mod framed;
mod frames;
mod head;
mod joints;
mod lookalikes;
mod phrases;
mod placed;
mod prose;
mod rows;
#[cfg(test)]
mod tests;
mod verdict;
mod wording;

use std::cell::LazyCell;

use cells::Ruling;
use draft::{Draft, Evidence};
use edges::Edges;
use placed::Placed;
use verdict::Case;

use super::{Word, figure};
use crate::content::Graphics;
use crate::geometry::Rect;
use crate::page::is_right_to_left;

/// With this share of its words in a fixed-pitch font, a page is typed and not a listing.
const TYPEWRITTEN: f32 = 0.95;
/// The share of a table that another may overlap, since their boxes are rough.
const MOST_OVERLAP: f32 = 0.25;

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
    /// Where it is.
    pub area: Rect,
    /// How many rows it covers.
    pub down: u16,
    /// How many columns it covers.
    pub across: u16,
}

/// The tables of a page from top to bottom. No word is in two cells.
pub fn find(words: &[Word], graphics: &Graphics, page: Rect) -> Vec<Grid> {
    let (mut edges, mut order) = (Edges::of(graphics, page), Vec::new());
    let mut free = phrases::find(words, &edges, &mut order);
    let typewritten = draft::share(words.iter(), |word| word.face.mono) > TYPEWRITTEN;
    if typewritten {
        edges.add_floors(free.extract_if(.., |it| it.is_rule()).map(|rule| rule.area));
    }
    let charts = LazyCell::new(|| figure::charts(words, graphics, page));
    let mut found = Found { grids: Vec::new(), taken: vec![false; words.len()] };
    for area in framed::areas(&free, &edges) {
        let draft = framed::draft(area, &free, &edges).filter(|draft| found.leaves(draft));
        if let Some(grid) = draft.and_then(|draft| structure(&draft, &charts, typewritten)) {
            found.add(grid);
            free.retain(|phrase| !found.taken[phrase.indices[0]]);
        }
    }
    for lines in aligned::runs(&phrases::lines(free), &edges) {
        let draft = Draft::new(lines, None, &edges, Evidence::Alignment)
            .filter(|draft| found.leaves(draft));
        if let Some(grid) = draft.and_then(|draft| structure(&draft, &charts, typewritten)) {
            found.add(grid);
        }
    }
    found.grids.sort_by(|a, b| a.area.top.total_cmp(&b.area.top));
    found.grids
}

/// The tables so far, and which words are in them.
struct Found {
    grids: Vec<Grid>,
    taken: Vec<bool>,
}

impl Found {
    /// Whether a draft lies clear of them.
    fn leaves(&self, draft: &Draft) -> bool {
        let overlap = |it: &Rect| it.shared_area(&draft.area) / it.area().min(draft.area.area());
        !self.grids.iter().any(|grid| overlap(&grid.area) > MOST_OVERLAP)
    }

    fn add(&mut self, grid: Grid) {
        grid.rows
            .iter()
            .flatten()
            .flat_map(|cell| &cell.words)
            .for_each(|&it| self.taken[it] = true);
        self.grids.push(grid);
    }
}

/// The table that a draft holds, if it holds one.
fn structure(draft: &Draft, charts: &[Rect], typewritten: bool) -> Option<Grid> {
    let mut placed = Placed::new(draft, columns::find(draft)?);
    let head_lines = head::lines(&placed);
    head::widen(&mut placed, head_lines);
    head::widen_labels(&mut placed, head_lines);
    let rows = rows::find(&placed, head_lines);
    let head = rows.partition_point(|row| row.start < head_lines);
    let ruling = Ruling { placed: &placed, rows, head };
    let slots = ruling.slots();
    let case = Case { ruling: &ruling, slots: &slots, charts, typewritten };
    let mut grid = case.is_table().then(|| ruling.grid(&slots))?;
    let lettered = case.words().filter_map(|word| word.text.chars().find(|c| c.is_alphabetic()));
    if draft::share(lettered, |&letter| is_right_to_left(letter)) > 0.5 {
        grid.rows.iter_mut().for_each(|row| row.reverse());
    }
    Some(grid)
}
